"""How long the whole command takes on large questions and on rituals."""

from tests.benchmarks.section import Section, code, table
from tests.benchmarks.timing import COMMAND, fastest, process
from tests.large_queries import LARGE

RITUALS = [
    "arete 5 vs 6 extended need 30",
    "arete 5 vs 6 extended need 30 rolls 10",
    "arete 5 vs 6 extended need 30 reroll best",
]


def _row(query):
    jobs = process(COMMAND, "odds", query), process(COMMAND, "odds", query, "--json")
    return [code(query), *(f"{seconds:.2f}" for seconds in fastest(*jobs, runs=2))]


def questions():
    method = "These are whole processes, with the output discarded."
    rows = map(_row, [*LARGE, *RITUALS])
    return Section([method, table(["Query", "Text, s", "JSON, s"], rows)])
