"""Defences that are named first, and damage."""

from fractions import Fraction

import pytest

from exactdice import mage, odds, table, turn
from tests.oracles import mage as oracle
from tests.oracles.enumeration import assert_within_cut_off, chance, jointly


def plain(dice, difficulty=6):
    return oracle.nets(dice, difficulty, False)


def left_of(attack, defence):
    return jointly(lambda a, d: max(a, 0) - max(d, 0), attack, defence)


@pytest.mark.parametrize("need", [1, 3])
@pytest.mark.parametrize(
    ("defence", "dice", "difficulty"),
    [
        ("dodge 4", 4, 6),
        ("dodge 0", 0, 6),
        ("willpower 3 vs 8", 3, 8),
        ("dodge 5 undeclared after 2", 3, 6),
        ("counter basic 3 reroll never", 3, 7),
        ("counter offensive 3 reroll never", 3, 9),
    ],
)
def test_a_defence_named_first(defence, dice, difficulty, need):
    def outcome(mine, theirs):
        if "offensive" in defence and 1 <= theirs < mine:
            return "reflected"
        return "success" if theirs - max(mine, 0) < need else "botch" if mine < 0 else "failure"

    answer = odds(f"{defence} need {need} against pool 4 vs 5")
    expected = jointly(outcome, plain(dice, difficulty), plain(4, 5))
    assert {name: p for name, p in answer.outcomes.items() if p} == expected
    assert dict(answer.distribution.items()) == left_of(plain(dice, difficulty), plain(4, 5))
    assert odds(f"{defence} against pool 4 vs 5 need {need}").json() == answer.json()


def test_a_defence_under_the_revised_botch():
    found = odds("dodge 3 vs 8 botch revised against pool 2").outcomes["botch"]
    assert found == oracle.revised_botch(3, 8) * oracle.outcomes(plain(2))["success"]


def test_anti_magick_named_first():
    expected = dict.fromkeys(("botch", "failure", "success"), 0)
    for prime, p in plain(3, 8).items():
        works = oracle.outcomes(oracle.nets(3, 6 + min(max(prime, 0), 2)))["success"]
        expected["botch" if prime < 0 else "failure"] += p * works
        expected["success"] += p * (1 - works)
    assert odds("counter anti 3 quintessence 2 against arete 3").outcomes == expected


def test_either_side_of_a_defence_may_play_best():
    def stops(net):
        return chance(plain(4), lambda theirs: theirs - max(net, 0) < 2)

    defended = odds("counter basic 3 reroll best against pool 4 need 2").outcomes["success"]
    assert defended == oracle.best_success(3, 7, stops)
    attacked = odds("arete 3 reroll best against dodge 4").outcomes["success"]
    assert odds("dodge 4 against arete 3 reroll best").outcomes["success"] == 1 - attacked


def test_two_defences_are_a_plain_resisted_roll():
    assert odds("dodge 5 against willpower 4").outcomes == odds("pool 5 against pool 4").outcomes


def test_a_defence_in_a_turn_and_in_a_grid():
    expected = 1 - oracle.resisted_success(plain(4), plain(3))
    played = turn("pool 5", "duck=dodge 5 against pool 4", dex=2).json()["actions"][1]
    assert (played["name"], Fraction(played["outcomes"]["success"])) == ("duck", expected)
    assert Fraction(table("dodge 3..4 against pool 4..5").json()["cells"][0][0]) == expected


@pytest.mark.parametrize("need", [1, 2])
@pytest.mark.parametrize("firearm", [0, 1])
def test_a_weapon(firearm, need):
    def damage(successes):
        return plain(5 + firearm * successes) if successes >= need else {0: 1}

    expected = oracle.health_lost(left_of(plain(4, 7), plain(2)), damage, 2)
    attack = f"pool 5 hurt vs 7 need {need} damage 5 {'firearm' * firearm}"
    for query in (
        f"{attack} against dodge 2 soak 2",
        f"{attack} soak 2 against dodge 2",
        f"dodge 2 soak 2 against {attack}",
    ):
        answer = odds(query)
        assert dict(answer.distribution.items()) == expected
        assert answer.facts["harmed"] == 1 - expected[0]
        assert answer.facts["incapacitated"] == chance(expected, lambda levels: levels >= 7)
    hit = odds(f"pool 4 vs 7 need {need} against dodge 2").outcomes
    assert odds(f"{attack} against dodge 2").outcomes == hit


@pytest.mark.parametrize("need", [1, 2, 4])
@pytest.mark.parametrize(
    ("sphere", "bonus"), [("life 2", 0), ("forces 2", 1), ("prime 2 forces 1", 1)]
)
def test_an_effect(sphere, bonus, need):
    def damage(successes):
        counted = successes + bonus
        return {0 if successes < need or counted == 1 else 2 if counted == 2 else 2 * counted: 1}

    expected = oracle.health_lost(left_of(oracle.nets(2, 6), plain(2)), damage, 3)
    answer = odds(f"arete 2 {sphere} vulgar need {need} damage against willpower 2 soak 3")
    assert_within_cut_off(answer.distribution, expected)


def test_damage_from_python():
    left = mage.resisted(mage.pool(7), mage.pool(5))
    shot = odds("pool 7 damage 4 firearm against dodge 5 soak 3").distribution
    assert mage.damage(left, 4, firearm=True, soak=3) == shot
    bolt = odds("arete 3 forces 3 vulgar damage against soak 2").distribution
    assert mage.effect_damage(mage.arete(3, 7), forces=True, soak=2) == bolt


def test_a_blow_that_has_already_hit():
    lost = oracle.health_lost({1: Fraction(1)}, lambda _: oracle.nets(5, 6, False), 3)
    answer = odds("damage 5 soak 3")
    assert dict(answer.distribution.items()) == lost
    assert answer.outcomes == {"failure": lost[0], "success": Fraction(447347, 800000)}
    assert answer.distribution.mean() == Fraction(223663, 200000)
    for spoken in (
        "5 damage against stamina 3",
        "damage 5 stamina 3",
        answer.text().split("\n")[0],
    ):
        assert odds(spoken).query == "damage 5 soak 3"


def test_a_firearm_with_endless_tens_has_close_bounds():
    lost = oracle.health_lost(oracle.nets(1, 6), lambda left: oracle.nets(2 + left, 6, False), 1)
    answer, slack = odds("pool 1 specialty damage 2 firearm soak 1"), Fraction(1, 10**13)
    assert answer.outcomes == odds("pool 1 specialty").outcomes
    assert abs(answer.facts["harmed"] - (1 - lost[0])) < slack
    for levels in range(8):
        assert abs(answer.distribution.chance_bounds(levels, levels)[0] - lost[levels]) < slack
