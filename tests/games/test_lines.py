"""A line as it is typed means what its items mean when each is in quotes."""

import re
import shlex
from pathlib import Path

import pytest

import exactdice

FRAIL = "sense 1 attack 2 defense 1 damage 20 stamina 10 hea -4"
COMMAS = "sense 1, attack 2, defense 1, damage 20, stamina 10, hea -4"
PARTY = f"""
[character.Ines]
game = "mage"
arete = 4
dex = 2
wits = 3
wounded = true

[character."Old Tom"]
game = "mage"
dex = 1
wits = 1

[character.Cara]
game = "tribe8"
fighter = "{FRAIL} armor 3"

[character.Wolf]
game = "tribe8"
fighter = "{FRAIL}"
"""


@pytest.fixture
def ask(run):
    Path("party.toml").write_text(PARTY)
    return lambda *arguments: run(*arguments, "--with", "party.toml")


@pytest.mark.parametrize(
    ("line", "items"),
    [
        ("compare arete 4 vs 6, arete 3 vs 5", ["arete 4 vs 6", "arete 3 vs 5"]),
        ("compare arete 4 vs 6 vs pool 5 vs 6", ["arete 4 vs 6", "pool 5 vs 6"]),
        ("compare arete 3, need 2, arete 4", ["arete 3 need 2", "arete 4"]),
        ("compare arete 3; need 2, arete 4", ["arete 3", "arete 4 need 2"]),
        (
            "compare arete 3 against willpower 5 vs arete 4 against willpower 5",
            ["arete 3 against willpower 5", "arete 4 against willpower 5"],
        ),
        ("compare max(1d6, 1d8), {1d4, 1d6}kh1 or 1d8", ["max(1d6, 1d8)", "{1d4, 1d6}kh1", "1d8"]),
        ("compare x = 1d6; x + x, 2d6", ["x = 1d6; x + x", "2d6"]),
        ("compare old: 2d6, New=1d12 and 3d4", ["2d6", "1d12", "3d4"]),
        ("compare 2d6 1d12", ["2d6", "or", "1d12"]),
        ("compare pool 1..2, arete 1..2", ["pool 1..2", "arete 1..2"]),
        (
            "turn arete 4, focused, dodge 7 then firearms 8",
            ["arete 4 focused", "dodge 7", "pool 8"],
        ),
        ("turn dodge 7 against pool 5", ["--dex", "1", "dodge 7 against pool 5"]),
        ("turn dex 3, 2 firearms 8", ["--dex", "3", "pool 8", "pool 8"]),
        ("turn dex 2 arete 4 focused, pool 7", ["--dex", "2", "arete 4 focused", "pool 7"]),
        ("turn shoot=pool 8 dodge=dodge 7", ["shoot=pool 8", "dodge=dodge 7"]),
        ("turn Ines arete focused, dodge 7", ["arete 4 focused wounded", "dodge 7 wounded"]),
        ("initiative dex 4, wits 3, dex 2, wits 2", ["A=dex 4 wits 3", "B=dex 2 wits 2"]),
        ("initiative dex 4 wits 3 vs A=5", ["B=dex 4 wits 3", "A=dex 2 wits 3"]),
        ("initiative Ana=1d10+7 Bo=5", ["Ana=dex 4 wits 3", "Bo=dex 2 wits 3"]),
        ("initiative Ana 7 Жанна dex 2 wits 2", ["Ana=dex 4 wits 3", "Жанна=dex 2 wits 2"]),
        ("initiative Ana: 7, Thug 2=4", ["Ana=dex 4 wits 3", "Thug 2=dex 2 wits 2"]),
        ("initiative Ana=7, 2 Rats=4", ["Ana=dex 4 wits 3", *["Rats=dex 2 wits 2"] * 2]),
        ("initiative Ana=7 Rat x2=4", ["Ana=dex 4 wits 3", *["Rat=dex 2 wits 2"] * 2]),
        ("initiative Ines 2 old toms", ["Ines=dex 2 wits 3", *["Old Tom=dex 1 wits 1"] * 2]),
        ("initiative Ash sense 3, mod -1, Cy sense 2", ["Ash=sense 3 mod -1", "Cy=sense 2"]),
        (f"duel {COMMAS}, armor 2, {COMMAS}", [f"A={FRAIL} armor 2", f"B={FRAIL}"]),
        (f"duel Cy {FRAIL} conscious vs 2 vs Wolf", [f"Cy={FRAIL} conscious vs 2", "Wolf"]),
        ("melee Cara against 2 Wolves", [f"Cara={FRAIL} armor 3", "vs", *[f"Wolf={FRAIL}"] * 2]),
        (
            f"melee Cara target Thug 2 against 2 Thug {FRAIL}",
            ["Cara target Thug 2", "against", f"Thug={FRAIL}", f"Thug={FRAIL}"],
        ),
    ],
)
def test_a_line_means_its_items(ask, line, items):
    command, *words = line.split()
    meant = ask(command, *items, "--json").json
    for arguments in (words, [" ".join(words)]):
        assert ask(command, *arguments, "--json").json == meant


@pytest.mark.parametrize(
    ("line", "offers"),
    [
        ("compare arete 3 or 4 vs 7", [["arete 3 vs 7", "arete 4 vs 7"]]),
        (
            "compare pool 3 with and without willpower",
            [["pool 3 with willpower", "pool 3 without willpower"]],
        ),
        ("compare 2d6 or 3d4 vs 7", [["2d6 vs 7", "3d4 vs 7"], ["2d6", "3d4 vs 7"]]),
        (
            "compare arete 3 vs pool 4 vs pool 5",
            [["arete 3 vs pool 4", "pool 5"], ["arete 3", "pool 4 vs pool 5"]],
        ),
        ("turn dex 3 firearms 4", [["dex 3", "firearms 4"], ["pool 7 vs 6"]]),
    ],
)
def test_a_doubtful_line_is_refused_with_lines_that_work(ask, line, offers):
    command, *words = line.split()
    refusal = ask(command, *words).refusal
    found = [shlex.split(offer) for offer in re.split(f"(?:Try|Say|or) {command} ", refusal)[1:]]
    assert found == offers
    assert all(ask(command, *offer).status == 0 for offer in offers)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("compare 2d6 + 1d4", "two or more"),
        ("compare 2d6 vs 7", "two or more"),
        ("compare " + "1d6, " * 9, "limit is 8"),
        ("turn pool 5, dodge 7 blah, pool 3", 'Action 2: "blah"'),
        ("turn dex 1, pool 5, dodge 7", "with Dexterity 1"),
        ("turn Ines arete focused, dodge 7, pool 5", "with Dexterity 2"),
        ("initiative Ana=7 mod -1 Bo=5", '"mod -1"'),
        ("initiative Ana=7 wunded Bo=5", '"wunded"'),
        ("initiative Ana=7, 0 Rats=3", "head count"),
        ("initiative Ana=7, 50 Rats=3", "limit is 50"),
        ("initiative " + "1 " * 200, "limit is 50"),
        ("initiative " + "x" * 25_001, "limit is 25,000"),
        ("duel Cara Wolff", 'Did you mean "Wolf"'),
        ("duel Cara Ines", "Mage character"),
        ("initiative Cara against 1..5 Wolf", "range of head counts"),
    ],
    ids=lambda text: text[:40],
)
def test_a_bad_line_is_refused(ask, line, cause):
    assert cause in ask(*line.split()).refusal


def test_a_turn_says_what_dexterity_it_needs():
    turn = exactdice.turn("pool 5, pool 6, dodge 7 undeclared")
    assert "needs Dexterity 2" in turn.text()
    assert turn.json()["dexterity_needed"] == 2


@pytest.mark.parametrize("name", ["Tom, and Jerry", "O'Neil (boss)", "#1", "vs", "Dex", 'Al "Ace"'])
def test_a_quoted_name_may_hold_anything(name):
    assert list(exactdice.initiative({"Bo": "5", name: "7"}).json()["first"]) == ["Bo", name]


@pytest.mark.parametrize("command", ["duel", "melee"])
def test_a_fight_prints_its_figures(ask, command):
    figures = "sense 1+0 attack 2+0 defense 1+0 damage 23 wounds 5/10/20 hea -4 armor 3"
    line = command, "Cara damage +3 against Wolf"
    assert ask(*line, "--json").json["fighters"]["Cara"] == figures
    assert f"Cara: {figures}" in ask(*line).prose
