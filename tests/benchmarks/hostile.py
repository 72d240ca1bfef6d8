"""How long costly queries take to refuse: python -m tests.benchmarks.hostile [FIRST LAST]

Each is asked as text and as JSON, in a process of its own with a cap on memory and time.
"""

import os
import resource
import sys

from exactdice import ExactDiceError, odds
from tests.hostile_queries import NAMED, hostile

MEMORY_CAP, SECONDS_CAP = 500 * 2**20, 10
TRIES, SLOW = 5, 0.7
ENDINGS = {0: "answered", 2: "refused"}


def ask(query, form):
    """How it ended, its CPU time, and its peak memory in MB."""
    if not (child := os.fork()):
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_CAP, SECONDS_CAP))
        status = 1
        try:
            getattr(odds(query), form)()
            status = 0
        except ExactDiceError:
            status = 2
        except BaseException as error:
            print(f"{query}: {error!r}", flush=True)
        os._exit(status)
    _, status, usage = os.wait4(child, 0)
    ending = ENDINGS.get(os.waitstatus_to_exitcode(status), "crashed")
    return ending, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def best_of(query, form):
    """A slow refusal is timed again, since a shared machine's speed varies."""
    runs = [ask(query, form)]
    while len(runs) < TRIES and runs[-1][0] == "refused" and runs[-1][1] > SLOW:
        runs.append(ask(query, form))
    return min(runs)


def main():
    odds("1d6! vs 2").text()
    seeds = range(*map(int, sys.argv[1:] or [200]))
    queries = [*(() if seeds.start else NAMED), *map(hostile, seeds)]
    runs = [(*best_of(query, form), query) for query in queries for form in ("text", "json")]
    for ending in ("answered", "refused", "crashed"):
        ended = [run for run in runs if run[0] == ending]
        print(f"{len(ended)} {ending}, in at most {max([0, *(run[2] for run in ended)])} MB")
        for _, seconds, megabytes, query in sorted(ended, reverse=True)[:5]:
            print(f"  {seconds:.2f} s  {megabytes} MB  {query[:70]}")


if __name__ == "__main__":
    main()
