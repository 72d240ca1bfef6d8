"""Choices in programs: what they are worth, how ties are broken, and what the answer advises."""

import pickle
from fractions import Fraction
from random import Random

import pytest

from exactdice import Distribution, ExactDiceError, compare, odds, table
from exactdice.series import work
from exactdice.solve import policy_iteration
from tests.benchmarks import play_by_hand
from tests.game_programs import CHANCE_BOX, UPPER_SECTION, YAHTZEE, pig
from tests.oracles.decisions import Game

THREES = (
    "g(n) = if n = 0 then 0 else (p = (n)d{0,1,2,4,5,6}; "
    "choose some k of p: if size(k) = 0 then 99 else sum(k) + g(n - size(k))); g(5) minimize"
)
HUNT = (
    "hunt(hp) = if hp <= 0 then 1 else choose(if 1d6 = 1 then 0 else hunt(hp - 1d{0,1,1}), "
    "if 1d4 = 1 then 0 else hunt(hp - 1d{0,2,3})); hunt(7) vs 1"
)
PIG_TURN = "t(n) = if n >= 30 then n else choose(n, (r = 1d6; if r = 1 then 0 else t(n + r))); "
PIG_TURN_MEAN = Fraction(492303203, 60466176)
REROLL = "p = 2d6; choose some k of p: sum(k) + (2 - size(k))d6"
GOALS = {
    "": (True, lambda result: result, max),
    " minimize": (True, lambda result: result, min),
    " vs 2": (False, lambda result: int(result >= 2), max),
}


def worth(answer):
    return answer.outcomes["success"] if answer.outcomes else answer.distribution.mean()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (f"{YAHTZEE}turn(5d6, 2) vs 5", "347897/7558272"),
        (f"{YAHTZEE}turn({{6,6,3,2,1}}, 2) vs 5", "113/3888"),
        (f"{CHANCE_BOX}turn(5d6, 2)", "70/3"),
        (THREES, "504205555/80621568"),
        (HUNT, "35/117"),
        ("p = 3d6; oppose some k of p: sum(k) + (3 - size(k))d6 vs 11", "449/2592"),
        (f"{PIG_TURN}t(0) + t(0) - 1", 2 * PIG_TURN_MEAN - 1),
        (f"{PIG_TURN}g(n) = if n = 0 then 0 else t(0) + g(n - 1); g(5)", 5 * PIG_TURN_MEAN),
        ("1d6! + choose(1d6!, 4)", "42/5"),
        ("a = 1d6!; oppose(a, 4)", "3"),
        ("choose(1d6 > 2, 1d6 > 4) minimize", "1/3"),
        ('choose one x of {"sword", "axe"}: if x = "axe" then 1d8 else 1d6', "9/2"),
        ('choose one x of 2d6: if x = 6 then "hit" else "miss" vs ="hit"', "11/36"),
        ("a = 1d6; choose(a, 1d6) given a > 2", "37/8"),
        ("a = 1d6!; choose(a, 1d6!) given a > 2", "59/10"),
        (
            'a = 1d4; choose(if a > 3 then "x" else "y", if 1d2 = 1 then "x" else "y") '
            'given a > 1 vs "x"',
            "2/3",
        ),
        (
            'f() = (r = 1d6!; if r = 1 then "x" else choose(if r > 9 then "y" else "x", f())); '
            'f() vs "y"',
            "1/3",
        ),
    ],
)
def test_games_are_worth_what_was_worked_out_apart(query, expected):
    assert worth(odds(query)) == Fraction(expected)


@pytest.mark.slow
def test_two_boxes_and_pig_agree_with_plain_python():
    answer = odds(f"{UPPER_SECTION}game({{2,5}})")
    assert worth(answer) == play_by_hand.upper_section([2, 5])
    assert sum(k * p for k, p in answer.distribution.items()) == worth(answer)
    assert worth(odds(pig(22, 4), effort=10)) == play_by_hand.pig(22, 4)


@pytest.mark.parametrize("goal", GOALS)
@pytest.mark.parametrize("seed", range(30))
def test_best_play_is_the_best_of_every_policy(seed, goal, monkeypatch):
    """Every other game is solved with no hasty rounds, as one would be that went in circles."""
    if seed % 2:
        monkeypatch.setattr(policy_iteration, "_HASTY_ROUNDS", 0)
    adds, of_ending, best = GOALS[goal]
    game = Game(Random(seed), adds)
    if (expected := game.worth(of_ending, best)) is None:
        with pytest.raises(ExactDiceError, match="may never end"):
            odds(game.text + goal)
    else:
        assert worth(odds(game.text + goal)) == expected


def test_a_loop_with_an_endless_roll_in_view_has_bounds():
    """Stopping at 10 or more, against a 1, gives 1/12 over 1/12 + 1/6."""
    answer = odds("f() = (r = 1d6!; if r = 1 then 0 else choose(r, f())); f() vs 10")
    assert 0 <= Fraction(1, 3) - answer.outcomes["success"] < 1e-11


def test_an_endless_roll_that_is_added_is_the_one_that_was_seen():
    added = odds("a = 1d6!; a + choose(a, 4)").distribution
    assert dict(added.items(0, 14)) == {
        **dict.fromkeys([5, 6, 7, 8, 10], Fraction(1, 6)),
        14: Fraction(1, 36),
    }


@pytest.mark.parametrize(
    ("query", "picks"),
    [
        ("choose one x of {3, 1, 2}: 0", [[1], [2], [3]]),
        ("choose some k of {1, 2, 2}: 0", [[1, 2, 2], [2, 2], [1, 2], [2], [1], []]),
        ("oppose some k of {1, 2}: 0", [[1, 2], [2], [1], []]),
        ("choose(1d6, 4, 1d7)", [2, 3, 1]),
        ("choose(1d6, 4, 1d7) minimize", [1, 2, 3]),
        ("oppose(1d6, 4, 3)", [3, 1, 2]),
        ("choose(5, (a = 1d6!; choose(a, 4)))", [2, 1]),
    ],
)
def test_options_are_ranked_and_equals_keep_their_order(query, picks):
    assert [option["pick"] for option in odds(query).json()["options"]] == picks


def test_an_option_is_worth_the_whole_result():
    assert odds("10 + choose(1d6, 3) minimize").json()["options"] == [
        {"pick": 2, "worth": "13"},
        {"pick": 1, "worth": "27/2"},
    ]
    answer = odds(f"{YAHTZEE}turn({{6,6,3,2,1}}, 1) vs 5")
    assert answer.json()["options"][0] == {"pick": [6, 6], "worth": "1/216"}
    assert "{6, 6}" in answer.text()


@pytest.mark.parametrize(
    "query",
    [
        REROLL,
        "a = 1d6; choose(1d6, 3) vs a",
        "a = 1d6!; choose(a, a + 1)",
        f"{PIG_TURN}g(n) = if n = 0 then choose(1, 2) else t(0) + g(n - 1); g(1)",
    ],
)
def test_no_options_are_listed_after_a_roll(query):
    assert "options" not in odds(query).json()


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        (REROLL, "Always pick each member that is 4 or more."),
        ("choose one x of 3d6: x", "Always pick the highest."),
        ("oppose one x of 3d6: x", "The opponent always picks the lowest."),
        (
            "t(n) = (r = 1d6; if r = 1 then 0 else if n>40 then n else choose(n+r, t(n+r))); t(0)",
            "Take n+r when n+r is 20",
        ),
        (f"{YAHTZEE}turn(5d6, 1) vs 5", "pick {6} of {1, 2, 3, 4, 6}"),
        (f"{YAHTZEE}turn(5d6, 1) vs 5", "as in turn({1,2,3,4,5}, 1)."),
        ("p = 3d6; choose some k of p: sum(k) = 7", "as in p = {1, 2, 3}."),
        (f"{PIG_TURN}t(0)", "Take n when n is 20 or more; otherwise take another go."),
        (pig(6, 4), 'In the rule "mine", always take another go. In the rule "theirs", the'),
        (
            THREES.replace("g(5)", "g(3)"),
            'end with "n = 3; p = {0, 1, 2}; choose some k of p: ..."',
        ),
    ],
)
def test_the_answer_says_what_to_do(query, advice):
    assert advice in " ".join(odds(query).rulings)


def test_a_listing_that_is_too_much_work_is_left_out(monkeypatch):
    def too_long(*_):
        raise work.WorkError(work.left() + 1)

    monkeypatch.setattr("exactdice.notation.evaluate.strategy.total", too_long)
    answer = odds(THREES)
    data = answer.json()
    assert (data["mean"], data["distribution"]) == ("504205555/80621568", {})
    assert any("list of results is left out" in ruling for ruling in data["rulings"])
    assert "The table is left out" in answer.text()


@pytest.mark.parametrize(
    ("goal", "expected"),
    [
        ("choose(a, 1d4) against 1d4", {"success": "1/2", "draw": "1/4", "failure": "1/4"}),
        ("choose(a, 1d4) given a > 1 vs 3", {"success": "5/6", "failure": "1/6"}),
        ('choose(if a > 2 then "x" else "y", "y") vs "x"', {"success": "1/2", "failure": "1/2"}),
    ],
)
def test_no_goal_needs_the_listing(goal, expected, monkeypatch):
    """A 1 or a 2 is thrown again. Against a d4 that wins 6 and draws 4 times in 16."""

    def too_long(*_):
        raise work.WorkError(work.left() + 1)

    monkeypatch.setattr("exactdice.notation.evaluate.strategy.Strategy.results", too_long)
    assert odds(f"a = 1d4; {goal}").json()["outcomes"] == expected


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("choose one x of only(2d6, >3): x", "can be empty"),
        ("f(p) = choose some k of p: if sum(k) = 2 then 1 else f(p); f(1d2)", "may never end"),
        ("choose two k of 4d6: sum(k)", 'Expected "one" or "some"'),
        ("f() = oppose(1d6, 1 + f()); f()", "may never end"),
        ("f() = choose(1, if 1d6 = 1 then f() + f() else 0); f()", "only one such call"),
        ("f() = if 1d6 > 1 then 0 else choose(1, f()) + choose(2, f()); f()", "only one such call"),
        ("choose some k of {1:500, 2:500, 3:500}: sum(k)", "limit"),
    ],
)
def test_refusals_give_the_reason(run, query, reason):
    assert reason in run("odds", query).refusal


def test_results_that_were_put_off_are_a_roll_like_any_other():
    roll = odds("a = 1d2; choose(a, 1d2)").distribution
    assert pickle.loads(pickle.dumps(roll)) == roll == Distribution({1: 1, 2: 3})
    assert ((roll + roll).at_least(4), roll.variance()) == (Fraction(9, 16), Fraction(3, 16))


def test_choices_work_in_grids_and_comparisons():
    """For two sixes, each die has two tries: (11/36)^2 is 9.3%."""
    assert "9.3" in table(f"{REROLL} vs 11..12").text()
    assert "8.50" in compare([REROLL, "2d6"]).text()
