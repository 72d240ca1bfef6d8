"""Logs of one roll, beside release 1.0.0: python -m tests.benchmarks.plain_logs

It needs the git history, from which it takes that release.
"""

import io
import os
import random
import resource
import subprocess
import sys
import tarfile
import tempfile

from tabulate import tabulate

from tests.manual import ROOT

RELEASE = "d2326d9"
QUERY = "3d6"
SHORT, LONG, TRIES = 200_000, 3_200_000, 5
SHAPES = {
    "one result a line": ("", "{total}\n", ""),
    "CSV": ("roll,total\n", "{row},{total}\n", ""),
    "JSON array": ("[10", ", {total}", "]"),
    "JSON Lines": ("", '{{"roll": {row}, "total": {total}}}\n', ""),
    "`[4, 1, 3] = 8`": ("", "{dice} = {total}\n", ""),
    "the same, after a time": ("", "12:{row:08} Ana {dice} = {total}\n", ""),
}


def write(path, shape, rolls):
    rng, (start, record, end) = random.Random(1), SHAPES[shape]
    with open(path, "w") as file:
        file.write(start)
        for row in range(rolls):
            dice = rng.choices(range(1, 7), k=3)
            file.write(record.format(row=row, dice=dice, total=sum(dice)))
        file.write(end)


def seconds(tree, log):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    command = [sys.executable, "-m", "exactdice", "check", log, QUERY]
    environment = os.environ | {"PYTHONPATH": str(tree)}
    subprocess.run(command, cwd=tree, env=environment, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def best(trees, log, shape, rolls):
    """The trees take turns, so that a slow spell of the machine falls on both."""
    write(log, shape, rolls)
    tries = [[seconds(tree, log) for tree in trees] for _ in range(TRIES)]
    return [min(times) for times in zip(*tries, strict=True)]


def main():
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", RELEASE, "exactdice"], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder)
        trees, log, rows = (ROOT, folder), os.path.join(folder, "log"), []
        for shape in sys.argv[1:] or SHAPES:
            short, long = (best(trees, log, shape, rolls) for rolls in (SHORT, LONG))
            rates = [(b - a) * 10**6 / (LONG - SHORT) for a, b in zip(short, long, strict=True)]
            rows.append([shape, *(f"{time:.2f} s" for time in (*short, *rates))])
    header = ["Shape", f"{SHORT:,} rolls", "1.0.0", "Each further million", "1.0.0"]
    print(tabulate(rows, header, "github"))


if __name__ == "__main__":
    main()
