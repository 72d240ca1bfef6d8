"""Groups and tries, against every way that their dice can fall."""

import re
from fractions import Fraction

import pytest

from exactdice import ExactDiceError, odds, table
from exactdice.games import vocabulary
from tests.oracles import mage, tribe8
from tests.oracles.enumeration import chance, every_way, gathered, jointly
from tests.oracles.tribe8 import FAILED

WORDS = vocabulary()
PARTY = """
[character.Ana]
game = "tribe8"
notice = 2
per = 1
[character.Bo]
game = "tribe8"
notice = 1
per = 0
"""


def counted(members, other):
    """The chance of each (number who succeed, any mishap). Members see `other`."""

    def tally(*outcomes):
        return outcomes.count("success"), "botch" in outcomes or "fumble" in outcomes

    return gathered(
        (case, p * q)
        for rolled, p in other.items()
        for case, q in jointly(tally, *(member(rolled) for member in members)).items()
    )


def assert_counted(query, cases, need, cut_off=0):
    answer = odds(query)
    (mishap,) = answer.facts.values()
    pairs = [
        (answer.outcomes["success"], chance(cases, lambda case: case[0] >= need)),
        (mishap, chance(cases, lambda case: case[1])),
        *(
            (answer.distribution.exactly(k), chance(cases, lambda c, k=k: c[0] == k))
            for k in range(5)
        ),
    ]
    assert all(0 <= found - expected <= cut_off for found, expected in pairs)
    assert list(answer.outcomes) == ["failure", "success"]


def attack(dice, need=1, rerolls=False):
    def outcome(net, resistance):
        return "botch" if net < 0 else "success" if net - max(resistance, 0) >= need else "failure"

    nets = mage.nets(dice, 6, rerolls)
    return lambda other: gathered((outcome(net, other), p) for net, p in nets.items())


def defence(dice, need):
    def outcome(net, threat):
        return "success" if threat - max(net, 0) < need else "botch" if net < 0 else "failure"

    nets = mage.nets(dice, 6, False)
    return lambda other: gathered((outcome(net, other), p) for net, p in nets.items())


def skill(level, bonus, edge, *, psy=None, need=0, defense=False, draws_win=False):
    def outcome(mine, theirs):
        if need and mine != FAILED:
            return "success" if mine - tribe8.total(theirs) >= need else "failure"
        return tribe8.opposed(mine, theirs, (level, bonus), edge, defense)

    def given(theirs):
        mine = tribe8.results(level, bonus).items()
        cases = gathered(((outcome(m, theirs), tribe8.total(theirs)), p) for m, p in mine)
        return tribe8.with_fumbles(cases, psy, draws_win)

    return given


@pytest.mark.parametrize(
    ("query", "members", "other", "need"),
    [
        ("pool 3 2 of 4", [attack(3)] * 4, 0, 2),
        ("pool 4 all of 3 against pool 3", [attack(4)] * 3, 3, 3),
        ("pool 4 need 2 any of 2 against dodge 2", [attack(4, 2)] * 2, 2, 1),
        ("dodge 3 2 of 3 against pool 4 need 2", [defence(3, 2)] * 3, 4, 2),
        ("2 of pool 2, pool 4, pool 2 against pool 3", [attack(2), attack(4), attack(2)], 3, 2),
        ("any of pool 2, dodge 3 against pool 3", [attack(2), defence(3, 1)], 3, 1),
    ],
)
def test_a_mage_group(query, members, other, need):
    assert_counted(query, counted(members, mage.nets(other, 6, False)), need)


def test_a_group_where_both_sides_reroll_without_end():
    cases = counted([attack(2, rerolls=True)] * 3, mage.nets(2, 7))
    assert_counted("arete 2 2 of 3 against counter basic 2", cases, 2, Fraction(1, 10**14))


@pytest.mark.parametrize(
    ("query", "members", "other"),
    [
        ("skill 2+1 any of 3 against skill 2+1", [skill(2, 1, (2, 1))] * 3, (2, 1)),
        ("skill 2-3 any of 3 against skill 1-2", [skill(2, -3, (1, -2))] * 3, (1, -2)),
        ("skill 1-3 any of 2 against skill 2-3", [skill(1, -3, (2, -3))] * 2, (2, -3)),
        ("attack 2-2 any of 2 against defense 1", [skill(2, -2, 0, defense=True)] * 2, (1, 0)),
        ("skill 1-2 need 1 any of 2 against skill 1", [skill(1, -2, 0, need=1)] * 2, (1, 0)),
        (
            "skill 1 fumble psy -2 any of 3 against skill 1",
            [skill(1, 0, (1, 0), psy=-2)] * 3,
            (1, 0),
        ),
        (
            "skill 0 fumble psy 1 any of 2 against skill 2 draws win",
            [skill(0, 0, (2, 0), psy=1, draws_win=True)] * 2,
            (2, 0),
        ),
        (
            "any of skill 1+1, skill 2, skill 3 against skill 2",
            [skill(1, 1, (2, 0)), skill(2, 0, (2, 0)), skill(3, 0, (2, 0))],
            (2, 0),
        ),
    ],
)
def test_a_tribe_8_group_against_one_roll(query, members, other):
    assert_counted(query, counted(members, tribe8.results(*other)), 1)


@pytest.mark.parametrize(
    "query",
    [
        "arete 3 reroll best against pool 3",
        "pool 4 willpower against counter offensive 2",
        "dodge 3 botch revised against pool 4",
        "arete 3 against willpower 2 rolled 7 3",
        "skill 3 crit best against skill 2+1",
        "skill 3 crit table against skill 3 crit table",
        "defense 1-1 against attack 1-1",
        "skill 2 take average against skill 2 ties standard",
    ],
)
def test_a_group_of_one_is_the_roll_itself(query):
    alone, group = odds(query).outcomes, odds(f"{query} any of 1")
    assert group.outcomes["success"] == alone["success"]
    assert [*group.facts.values()] == [alone.get("botch", alone.get("fumble"))]


def test_tries_stop_at_a_success_or_a_botch():
    def tries(roll):
        for made in (1, 2):
            net = mage.die(roll, 7, rerolls=False)
            if net - max(mage.die(roll, 6, rerolls=False), 0) > 0 or net < 0:
                return "success" if net > 0 else "botch", made
        return "failure", 2

    cases, answer = every_way(tries), odds("pool 1 vs 7 tries 2 against pool 1")
    assert answer.outcomes == gathered((end, p) for (end, _), p in cases.items())
    assert dict(answer.distribution.items()) == gathered((n, p) for (_, n), p in cases.items())


@pytest.mark.parametrize(
    ("query", "name", "value"),
    [
        ("skill 1+1 vs 5 any of 4", "success", "65/81"),
        ("skill 1+1 vs 5 any of 4", "any_fumble", "178991/1679616"),
        ("pool 5 vs 7 tries 3", "success", "359674227101/400000000000"),
        ("pool 5 vs 7 tries 3", "botch", "155316015071/1600000000000"),
        ("pool 5 vs 7 tries 3", "failure", "239483061/64000000000"),
        ("pool 6 all of 3 against pool 4", "success", "0.2653699582281"),
        ("skill 1 vs 5 tries 2", "fumble", Fraction(1, 36) * (1 + Fraction(29, 36))),
        ("1d20 vs 11 2 of 3", "success", "1/2"),
        ("all of 1d4, max(1d2, 1d2) vs 2", "success", "9/16"),
        ("two tries, 1d6 vs 6", "success", "11/36"),
    ],
)
def test_known_values(query, name, value):
    answer = odds(query)
    assert abs({**answer.outcomes, **answer.facts}[name] - Fraction(value)) < Fraction(1, 10**13)


def test_a_range_stands_for_the_size_or_a_shared_target():
    def cells(query):
        return [[Fraction(cell) for cell in row] for row in table(query).json()["cells"]]

    sixths = [[1 - Fraction(vs, 6) ** size for size in (1, 2)] for vs in (4, 5)]
    assert cells("skill 1 vs 4..5 any of 1..2") == cells("1d6 vs 5..6 tries 1..2") == sixths
    assert cells("1..2 of 1d2, 1d4 vs 2..3") == [[Fraction(7, 8), 0.5], [Fraction(3, 8), 0]]


@pytest.mark.parametrize(
    ("spoken", "plain"),
    [
        ("at least one of 4, skill 2 vs 5", "skill 2+0 vs 5 any of 4"),
        ("does anyone of 4 guards notice, skill 2+1 vs 5", "skill 2+1 vs 5 any of 4"),
        ("5 dice at difficulty 7, three tries", "pool 5 vs 7 tries 3"),
        ("2 or more out of 5 players, arete 3", "arete 3 vs 6 2 of 5"),
        ("pool 6 against pool 4 3 of 3", "pool 6 vs 6 all of 3 against pool 4 vs 6"),
        ("any of Ana notice + per, Bo notice vs 5", "any of skill 2+1 vs 5; skill 1+0 vs 5"),
        ("does any of Ana, Bo notice + per vs 5", "any of skill 2+1 vs 5; skill 1+0 vs 5"),
        ("all of pool 4 vs 7, pool 5 at +1", "all of pool 4 vs 7; pool 5 vs 6 mod +1"),
        ("any of arete 1, pool 2 book", "any of arete 1 vs 6 reroll never; pool 2 vs 6"),
        ("both Ana and Bo notice + per vs 5", "all of skill 2+1 vs 5; skill 1+0 vs 5"),
        ("either Ana or Bo notice + per vs 5", "any of skill 2+1 vs 5; skill 1+0 vs 5"),
        ("any of Ana notice + per, and Bo notice vs 5", "any of skill 2+1 vs 5; skill 1+0 vs 5"),
        ("pool 5, more than 2 of 4", "pool 5 vs 6 3 of 4"),
        ("pool 5 vs 7 three times in a row", "pool 5 vs 7 all of 3"),
        ("pool 5 at least once in 3 tries", "pool 5 vs 6 tries 3"),
        ("any of 4 dice, 5 dice at difficulty 8", "any of pool 4 vs 8; pool 5 vs 8"),
    ],
)
def test_it_is_read_and_reads_back(spoken, plain, tmp_path):
    (party := tmp_path / "party.toml").write_text(PARTY)
    question = vocabulary([party]).parse(spoken)
    assert str(question) == str(WORDS.parse(plain)) == str(WORDS.parse(question.title())) == plain


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("pool 5 5 of 4", "5 of 4 cannot succeed"),
        ("pool 5 any of 101", "the limit is 100"),
        ("pool 5 any of 3 tries 2", "cannot both hold"),
        ("pool 5 none of 4", "lists each number"),
        ("pool 5, exactly 2 of 4", "lists each number"),
        ("pool 5, at most 2 of 4", "lists each number"),
        ("skill 2 vs 5, any of 4 without fumbling", "lists each number"),
        ("pool 5, 2 successes in 3 tries", "gathered"),
        ("pool 5 need 3 tries 3, spend 1 willpower", "a point on every roll"),
        ("pool 5 not all of 4", "not understood"),
        ("any of 4 fail, pool 5", "at least so many succeed"),
        ("only 1 of 4, pool 5", "at least so many succeed"),
        ("pool 5, any of 4 without botching", "at least so many succeed"),
        ("pool 5, all of 4 botch", "at least so many succeed"),
        ("skill 2 against any of 4 skill 2", "the first roll's"),
        ("arete 2 rolled 10 3 any of 2", "one throw"),
        ("skill 2 tries 2 against skill 2 rolled 6 3", "one throw"),
        ("pool 5 damage 3 any of 2", 'leave out "damage"'),
        ("attack 2 damage 9 tries 2 against defense 1 stamina 25", 'leave out "damage"'),
        ("arete 3 any of 2 against counter anti 2", "Anti-Magick"),
        ("counter offensive 3 any of 2 against arete 2", "reflection"),
        ("dodge 3 any of 2 against arete 2 reroll best", "reroll best"),
        ("arete 3 extended need 5, 3 tries", "one ritual"),
        ("dex 3 wits 2 any of 2", "no part in initiative"),
        ("any of pool 4, skill 2 vs 5", "of one game"),
        ("any of pool 4 against pool 2, pool 4 against pool 3", "the same roll"),
        ("any of pool 1..3, pool 4 vs 6", "one that all share"),
        ("2d6 any of 3", "needs a target"),
        ("2d6 against 2d6 any of 3", "give a target"),
    ],
)
def test_it_is_refused_with_the_reason(query, reason):
    with pytest.raises(ExactDiceError, match=re.escape(reason)):
        odds(query)


def test_a_turn_holds_no_group(run):
    assert "an action is one" in run("turn", "pool 5 any of 3", "dodge 4").err
