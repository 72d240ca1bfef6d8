"""Modifiers, dice on the table, advice, and how all of Mage's words go together."""

import random
import re
import subprocess
import sys
from collections import Counter
from fractions import Fraction
from functools import cache

import pytest

from exactdice import ExactDiceError, check, compare, mage, odds, table, turn
from tests.oracles import mage as oracle
from tests.oracles.enumeration import assert_within_cut_off, chance, every_way, jointly


@pytest.mark.parametrize(
    ("query", "dice", "difficulty"),
    [
        ("pool 6 mod +2", 6, 8),
        ("pool 6 mod -5", 6, 2),
        ("pool 6 mod 5", 6, 10),
        ("arete 3 vs 4 mod -4", 3, 2),
        ("arete 3 vs 10 fast mod -1", 3, 10),
        ("arete 3 sphere 1 mod +5", 3, 7),
        ("arete 3 sphere 3 vulgar mod -2 quintessence 2", 3, 4),
        ("arete 3 sphere 1 mod -3", 3, 3),
        ("arete 3 sphere 2 mod +4 fast quintessence 3", 3, 7),
        ("arete 3 prime 2 time 3 witnessed", 3, 8),
        ("counter basic 3 mod +1 crippled", 3, 8),
        ("counter anti 3 mauled", 1, 8),
        ("arete 3 crippled", 3, 6),
        ("pool 6 bruised", 6, 6),
        ("pool 6 hurt", 5, 6),
        ("willpower 6 injured", 5, 6),
        ("dodge 6 wounded undeclared after 1", 3, 6),
        ("pool 4 crippled", 0, 6),
    ],
)
def test_modifiers_and_wounds(query, dice, difficulty):
    rerolls = query.startswith(("arete", "counter basic"))
    assert odds(query).outcomes == oracle.outcomes(oracle.nets(dice, difficulty, rerolls))


@pytest.mark.parametrize(
    ("query", "rerolls", "bug"),
    [
        ("pool 3 specialty", True, None),
        ("pool 3 tens double", False, "double"),
        ("arete 3 tens double", True, "double"),
        ("pool 3 specialty tens double reroll never", False, "double"),
    ],
)
def test_specialties_and_double_tens(query, rerolls, bug):
    assert_within_cut_off(odds(query).distribution, oracle.nets(3, 6, rerolls, bug))


@pytest.mark.parametrize(
    ("words", "difficulty", "botched", "otherwise"),
    [("coincidental", 5, 2, 0), ("vulgar", 6, 3, 1), ("witnessed", 7, 6, 1)],
)
def test_mean_paradox(words, difficulty, botched, otherwise):
    botch = oracle.outcomes(oracle.nets(3, difficulty))["botch"]
    expected = botch * botched + (1 - botch) * otherwise
    assert odds(f"arete 3 mind 2 {words}").facts["mean_paradox"] == expected
    assert "%" not in table(f"arete 2..3 mind 2 {words}", show="mean_paradox").text()


def best_from(net, tens, difficulty, wins):
    """The chance of success if the dice are kept, and if one ten is rerolled."""

    def again(net, tens):
        faces = range(1, 11)
        return sum(value(net + (f >= difficulty) - (f == 1), tens - (f != 10)) for f in faces) / 10

    @cache
    def value(net, tens):
        return Fraction(max(wins(net), again(net, tens) if tens and wins(net) < 1 else 0))

    return wins(net), again(net, tens)


@pytest.mark.parametrize("resisters", [0, 3])
@pytest.mark.parametrize("need", [1, 3])
@pytest.mark.parametrize(
    ("faces", "net", "tens"), [("10 9 2", 2, 1), ("10 10 1", 1, 2), ("1 10 1", -1, 1)]
)
def test_dice_on_the_table(faces, net, tens, need, resisters):
    def wins(net):
        return chance(oracle.nets(resisters, 6, False), lambda r: net - max(r, 0) >= need)

    keep, reroll = best_from(net, tens, 9, wins)
    query = f"arete 3 vs 9 need {need} rolled {faces} against pool {resisters}"
    answer = odds(query)
    assert answer.outcomes["success"] == max(keep, reroll)
    first_line = answer.text().splitlines()[0]
    assert first_line.startswith("Reroll" if reroll > keep else "Keep")
    shown = [Fraction(figure) / 100 for figure in re.findall(r"([0-9.]+)%", first_line)]
    for figure, exact in zip(shown, sorted([keep, reroll], reverse=True), strict=True):
        assert abs(figure - exact) <= Fraction(1, 10**4)
    always = jointly(lambda more: net + more, oracle.nets(tens, 9))
    assert_within_cut_off(mage.arete(3, 9, rolled=map(int, faces.split())), always)


@pytest.mark.parametrize(
    "query",
    [
        "arete 3 vs 7 rolled 10 7 7{} against counter basic 1",
        "arete 3 vs 7 need 2 rolled 10 7 2{} against counter basic 3",
        "counter basic 3 rolled 10 8 8{} against arete 1",
        "pool 3 specialty rolled 10 8 8{} damage 3 firearm against dodge 1 specialty",
    ],
)
def test_without_best_play_the_odds_are_those_of_the_advice(query):
    habits = [odds(query.format(f" reroll {way}")) for way in ("always", "never")]
    better = max(habits, key=lambda habit: -habit.outcomes["failure"])
    answer = odds(query.format(""))
    assert answer.outcomes == better.outcomes
    assert answer.text().startswith("Keep" if better is habits[1] else "Reroll")
    assert "against 0%" not in answer.text()


@pytest.mark.parametrize(
    ("query", "outcome"),
    [
        ("pool 3 rolled 10 1 1", "botch"),
        ("pool 3 rolled 10 1 1 botch revised", "failure"),
        ("arete 3 rolled 5 1 2 botch revised", "botch"),
        ("arete 3 rolled 5 3 2 botch revised", "failure"),
        ("arete 3 rolled 5 1 1 willpower", "success"),
        ("pool 4 hurt need 2 tens double rolled 10, 2, 3", "success"),
        ("dodge 2 rolled 7 3 against pool 2 rolled 8 2", "success"),
        ("arete 2 rolled 7 6 against counter anti 2 rolled 8 9", "failure"),
    ],
)
def test_dice_that_leave_no_choice(query, outcome):
    answer = odds(query)
    assert answer.outcomes[outcome] == 1
    assert answer.text().startswith("Nothing to reroll")


def rerolls_by(sentence, net, tens):
    """What a player would do who had only the sentence to go by."""

    def among(text, number):
        for part in text.replace("or more", "to 99").replace("below", "-99 below").split(" or "):
            ends = [int(end) for end in re.findall(r"-?\d+", part)]
            if ends[0] <= number <= ends[-1] - ("below" in part):
                return True
        return False

    clauses = [clause.partition(" with ") for clause in sentence.split("; or ")]
    return any(among(nets, net) and (not held or among(held, tens)) for nets, _, held in clauses)


@pytest.mark.parametrize(
    ("difficulty", "resisters", "theirs"),
    [(6, 5, 6), (10, 6, 4), (10, 8, 6), (10, 7, 2), (9, 8, 9)],
)
def test_following_the_advice_is_best_play(run, difficulty, resisters, theirs):
    query = f"arete 4 vs {difficulty} reroll best against pool {resisters} vs {theirs}"
    sentence = re.search(r"while your net is (.*?): ", run("odds", query).prose)[1]
    resister = oracle.nets(resisters, theirs, False)

    def score(face):
        return (face >= difficulty) - (face == 1)

    @cache
    def value(net, tens):
        if tens and rerolls_by(sentence, net, tens):
            return sum(value(net + score(f), tens - (f != 10)) for f in range(1, 11)) / 10
        return chance(resister, lambda r: net > max(r, 0))

    def throw(roll):
        faces = [roll([1, 2, 2, 2, 2, 6, 6, 6, 9, 10]) for _ in range(2)]
        return sum(map(score, faces)), faces.count(10)

    tables = jointly(lambda a, b: (a[0] + b[0], a[1] + b[1]), every_way(throw), every_way(throw))
    assert sum(p * value(*start) for start, p in tables.items()) == odds(query).outcomes["success"]


def test_no_cost_of_a_botch_where_none_can_happen():
    assert "botch costs" not in odds("arete 3 sphere 2 vulgar willpower").text()
    assert "botch on action" not in turn("arete 3 sphere 2 willpower", dex=1).text()
    assert "botch on action" in turn("arete 3 sphere 2", dex=1).text()


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("arete 3 against pool 5 willpower", '"against willpower 5"'),
        ("arete 3 against pool 5 vs 8 willpower", '"against willpower 5 vs 8"'),
        ("pool 5 willpower against arete 3", '"willpower 5"'),
        ("pool 5 mod +1", "harder"),
        ("arete 2 forces 3", "Warning"),
    ],
)
def test_an_answer_says_how_it_was_read(query, said):
    assert said in " ".join(odds(query).rulings)


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("arete 3 extended", "extended need 10"),
        ("arete 3 rolls 3", 'goes with "extended"'),
        ("arete 3 extended need 5 against pool 2", "resisted"),
        ("dodge 3 against arete 3 extended need 5", "resisted"),
        ("arete 3 extended need 5 damage", "single roll"),
        ("arete 3 damage 4", "no number"),
        ("pool 3 damage", "number of dice"),
        ("dodge 3 damage 4", "on the attack"),
        ("pool 3 against pool 3 damage 4", "for the attack"),
        ("pool 3 against dodge 3 soak 2", 'goes with "damage"'),
        ("pool 3 damage 2 soak 1 against dodge 3 soak 2", "both sides"),
        ("dodge 3 need 1 against pool 3 need 2", "cannot both hold"),
        ("pool 5 hurt wounded", "cannot both hold"),
        ("pool 5 forces 2", "casting"),
        ("arete 3 rolled 10 7", "3 dice"),
        ("arete 2 rolled 10 0", "from 1 to 10"),
        ("arete 2 rolled 10 7 against counter anti 3", "before the effect"),
        ("counter basic 3 reroll best against arete 3", "highest result"),
        ("arete 3 willpower 5", "against willpower 5"),
        ("counter anti 3 specialty", "no rerolls"),
    ],
)
def test_refused_with_the_reason(run, query, reason):
    assert reason in run("odds", query).refusal


@pytest.mark.parametrize("action", ["pool 5 extended need 3", "pool 2 rolled 7 8"])
def test_what_a_turn_cannot_hold(run, action):
    assert "exactdice odds" in run("turn", "--dex", "2", action, "dodge 3").refusal


def test_named_actions():
    played = turn("Shoot [b]=pool 8", "dodge 7", {"Kick": "pool 4"}, dex=3)
    assert [action["name"] for action in played.json()["actions"]] == ["Shoot [b]", None, "Kick"]
    assert "1. Shoot [b]: Pool 8" in played.text()
    assert "3 (Kick)" in played.text()


ROLLS = ["arete 2", "arete 2 forces 1 life 2", "pool 2", "dodge 2", "willpower 2"]
ROLLS += [f"counter {kind} 2" for kind in ("basic", "anti", "offensive")]
OPTIONS = ["need 2", "reroll best", "reroll never", "botch revised", "willpower", "specialty"]
OPTIONS += ["tens double", "mod -1", "hurt", "rolled 10 1", "rolled 3 7", "extended need 3"]
OPTIONS += ["extended need 2 rolls 2", "damage", "damage 2 soak 1", "damage 1 firearm"]


@pytest.mark.slow
def test_any_mixture_is_refused_or_answered_whole():
    chosen, answered = random.Random(13), 0
    for _ in range(600):
        sides = [
            " ".join([chosen.choice(ROLLS), *chosen.sample(OPTIONS, chosen.randrange(4))])
            for _ in range(chosen.randint(1, 2))
        ]
        try:
            answer = odds(" against ".join(sides))
        except ExactDiceError:
            continue
        answered += 1
        assert sum(answer.outcomes.values()) == 1 and min(answer.outcomes.values()) >= 0
        assert odds(answer.query).json() == answer.json()
        assert "left out" not in answer.text()
    assert answered > 200


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("arete 3 extended need 4..5 rolls 2..3", ["successes needed", "rolls allowed"]),
        ("pool 5 damage 3..4 soak 0..1", ["damage dice", "soak"]),
        ("arete 3 forces 1..2 mod -1..1", ["Forces", "modifier"]),
        ("arete 3 rolled 10 7 1..2 against willpower 2..3", ["die rolled", "opposing Willpower"]),
    ],
)
def test_ranges(query, names):
    text = table(query).text() + compare(query, f"{query} willpower").text()
    assert all(name in text for name in names)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "rolled"),
    [
        ("arete 2 extended need 3 rolls 6", "arete 2 vs 6 extended need 3 rolls 6 steady"),
        ("pool 4 damage 3 firearm soak 1", "pool 4 vs 6 damage 3 soak 1"),
        ("arete 3 forces 2 damage", "arete 3 sphere 2 coincidental damage"),
        ("arete 3 forces 2 damage", "arete 3 forces 2 coincidental mod +1 damage"),
        ("pool 5 mod +1", "pool 5 vs 6 mod -1"),
        ("pool 5 wounded", "pool 5 vs 6"),
        ("pool 4", "pool 4 vs 6 tens double"),
        ("dodge 3 against pool 3", "dodge 3 vs 6 against pool 4 vs 6"),
        ("arete 2 reroll best against pool 2", "arete 2 vs 6 reroll best against pool 3 vs 6"),
    ],
)
def test_the_checker_names_the_mistake(query, rolled):
    counts = {k: round(p * 20_000) for k, p in odds(rolled).distribution.items(-9, 30)}
    found = check(list(Counter(counts).elements()), query).json()
    assert found["suspects"][0]["query"] == rolled


def test_a_plain_roll_loads_no_ritual_and_no_damage():
    script = "import sys, exactdice; exactdice.odds('arete 4').text(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert not re.search(r"mage\S*\.(ritual|attack|damage|suspects)", loaded)
