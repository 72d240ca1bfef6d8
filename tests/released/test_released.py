"""The two promises: what a release answered and what it stored keep working.

Each line of a release's .jsonl file holds a command, its exit code and `pins.pinned` of its JSON,
as that release gave them. A line changes only to correct a wrong result, or with a step in the
changelog. The folder of that name has the files that those commands read.
"""

import doctest
import json
import shutil

import pytest

from tests.oracles.subsets import only_as_in
from tests.released.pins import FOLDER, answer, pinned

RECORDS = [
    (release.stem, *json.loads(line))
    for release in sorted(FOLDER.glob("*.jsonl"))
    for line in release.read_text("utf-8").splitlines()
]


@pytest.fixture
def stored(release, tmp_path, monkeypatch):
    shutil.copytree(FOLDER / release, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("exactdice.games.marked", [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("release", "command", "status", "pins"), RECORDS, ids=[f"{r[0]} {r[1][:70]}" for r in RECORDS]
)
def test_a_released_command_keeps_its_keys_and_figures(stored, command, status, pins):
    found_status, found = answer(command)
    assert (found_status, only_as_in(pins, pinned(found))) == (status, pins)


def test_the_rules_keep_their_keys():
    _, games = answer("rules")
    assert {"mage", "tribe8", "notation"} <= set(games)
    assert {"Pools", "Casting", "Arete rerolls", "Countermagick"} <= set(games["mage"])
    assert {"source", "text", "example"} <= set(games["tribe8"]["Tests"][0])


@pytest.mark.slow
@pytest.mark.parametrize("release", sorted(path.stem for path in FOLDER.glob("*.txt")))
def test_a_released_manual_s_python_examples(stored, release):
    examples = FOLDER / f"{release}.txt"
    result = doctest.testfile(str(examples), False, optionflags=doctest.ELLIPSIS, encoding="utf-8")
    assert result.attempted and not result.failed
