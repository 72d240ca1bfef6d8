from fractions import Fraction
from itertools import permutations
from math import prod

import pytest

from tests.oracles import mage as oracle


def turn(run, *actions, dex=3):
    return run("turn", "--dex", dex, *actions, "--json").json


@pytest.mark.parametrize(
    ("actions", "dice", "willpower"),
    [
        (["pool 4", "dodge 7", "pool 8"], [2, 4, 4], 0),
        (["pool 4", "dodge 7", "pool 8", "dodge 7 undeclared"], [2, 4, 4, 4], 1),
        (["dodge 7 undeclared", "pool 4", "dodge 7", "pool 8"], [4, 2, 4, 4], 1),
        (["pool 5", "dodge 7 undeclared", "counter basic 5 undeclared"], [5, 6, 3], 2),
        (["pool 5 willpower", "dodge 7 undeclared strict willpower"], [5, 5], 3),
        (["pool 5", "pool 2 willpower", "dodge 2 undeclared"], [4, 0, 0], 0),
        (["counter unweave 4", "pool 5"], [3, 3], 0),
        (["arete 4"], [4], 0),
    ],
)
def test_dice_and_willpower(run, actions, dice, willpower):
    found = turn(run, *actions)
    assert [action["dice"] for action in found["actions"]] == dice
    assert found["willpower"] == willpower


def test_an_action_with_no_dice_fails_without_a_botch(run):
    outcomes = turn(run, "pool 5", "pool 2 willpower")["actions"][1]["outcomes"]
    assert outcomes == {"botch": "0", "failure": "1", "success": "0"}


@pytest.mark.parametrize(
    ("magick", "difficulty"),
    [("vs 6", 7), ("vs 6 fast", 7), ("vs 10", 10), ("sphere 2 vulgar fast quintessence 1", 6)],
)
def test_focus_is_fast_casting_and_counts_once(run, magick, difficulty):
    assert (
        turn(run, f"arete 4 {magick} focused", "pool 6")["actions"][0]["difficulty"] == difficulty
    )


def test_all_succeed_and_the_best_order(run):
    resister = oracle.nets(2, 6, False)
    chances = {
        "pool 8 vs 6": lambda lost: oracle.outcomes(oracle.nets(8 - lost, 6, False))["success"],
        "pool 6 vs 7 against pool 2 vs 6": lambda lost: oracle.resisted_success(
            oracle.nets(6 - lost, 7, False), resister
        ),
        "arete 5 vs 6 focused": lambda lost: oracle.outcomes(oracle.nets(5 - lost, 7))["success"],
    }
    dodge = oracle.outcomes(oracle.nets(4, 6, False))["success"]

    def all_succeed(order):
        return dodge * prod(chances[action](2 + place) for place, action in enumerate(order))

    found = turn(run, *chances, "dodge 7 undeclared")
    best = max(permutations(chances), key=all_succeed)
    assert Fraction(found["all_succeed"]) == all_succeed(chances)
    assert found["better_order"] == {"actions": list(best), "all_succeed": str(all_succeed(best))}
    assert "A better order is" in run("turn", "--dex", 3, *chances).out
    assert turn(run, *best)["better_order"] is None


@pytest.mark.parametrize(
    ("actions", "rule"),
    [
        (["pool 5", "pool 5", "dodge 5"], "at most Dexterity"),
        (["arete 4", "pool 5"], "whole turn"),
        (["arete 4", "dodge 5 undeclared"], "whole turn"),
        (["arete 4 focused"], "focus through"),
        (["arete 4 focused", "dodge 5 undeclared"], "focus through"),
        (["arete 4 focused", "arete 3 focused"], "focus through"),
        (["pool 5", "counter offensive 3 undeclared"], "Offensive Countermagick must be declared"),
        (["pool 5", "counter unweave 3 undeclared"], "Unweaving must be declared"),
        (["pool 5 undeclared"], "Only a dodge or countermagick"),
        (["counter basic 3 focused", "pool 5"], "needs no focus"),
        (["skill 3 vs 5"], "Mage rolls"),
        ([], "at least one action"),
    ],
)
def test_an_illegal_turn_names_its_rule(run, actions, rule):
    assert rule in run("turn", "--dex", 2, *actions).refusal
