"""Bags and decks, conditions, and several results of one throw."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product
from math import comb

import pytest

from exactdice import ExactDiceError, check, compare, formula, odds, table

DECK = f"deck = {{{', '.join(f'{rank}:4' for rank in range(1, 14))}}}; "
RISK = (
    'p = 2d6; r = 1d6; (tier: if p + r >= 12 then "hit" else if p + r >= 9 then "partial" '
    'else "miss", burnt: r = 1)'
)
ENDLESS = "a = 1d6!; b = 1d6!; "


@pytest.mark.parametrize(
    ("query", "success"),
    [
        (
            "pull(bag) = (t = draw(1, bag); if t = 9 then 2 + pull(cancel(bag, t)) else t); "
            "pull({9:4, 0:6, -1:5, -2:3}) vs 1",
            "28/153",
        ),
        (
            'pull(bag) = (t = draw(1, bag); if t = "bless" then 2 + pull(cancel(bag, t)) else t); '
            'pull({"bless":4, 0:6, -1:5, -2:3}) vs 1',
            "28/153",
        ),
        (
            "deal(n, bag) = if n = 0 then 1 else (h = draw(2, bag); if sum(h) = 11 then 0 else "
            "deal(n-1, cancel(bag, h))); deal(4, {1:4, 10:16, 0:32}) vs 1",
            "2152938421/2633883525",
        ),
        ('h = draw(3, {"hit":5, "hit hit":2, "miss":4}); count(h, "hit") vs 3', "79/165"),
        ("p = 5d6; count(p, ={5,6}) vs 2", "131/243"),
        ("a = 1d6!; a given a > 6 vs 10", "1/2"),
        ("a = 1d6!; a vs 10 given a > 6", "1/2"),
        ("r = 1d6; choose(r, 1d6) given r > 2 vs 5", "2/3"),
        ("a = 1d4; b = 1d4; a against b given a > 2", "5/8"),
        ('bag = {"x":2, "y":2}; t = draw(1, bag); t = draw(1, cancel(bag, t))', "1/3"),
        ('bag = {"x":2, 1:2, 2}; draw(1, bag) <> draw(1, bag)', "16/25"),
        (
            't = draw(1, {"fail",1,2,3,4,5,6,7,8,9,10,11,12,13}); if t = "fail" then 0 else t vs 7',
            "1/2",
        ),
        ("h = draw(5, d13, 4); count(h, =1) given count(h, =1) >= 1 vs 2", "2257/18472"),
    ],
)
def test_worked_chances(query, success):
    answer = odds(query)
    assert answer.outcomes["success"] == Fraction(success)
    assert odds(answer.query).query == answer.query


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("3d{1:5, 2:3, 6}kh2", "3d{1,1,1,1,1,2,2,2,6}kh2"),
        ("1d{1:99, 2:0, 3}", "1 + 2*(1d100>=100)"),
        ("n = 2; {1:n+1, 5, 2:0}", "8"),
        ("{1:4, 10:16}kh3", "30"),
        ("size(draw(10^9, {1:3}))", "3"),
        ("size({1:10^9})", "10^9"),
        ("draw(2, 4d6)", "2d6"),
        ("matches(draw(3, {1:2, 2:2, 3:2}))", "matches(draw(3, d3, 2))"),
        ('bag = {"hit", "miss":2}; count(repeat(3, draw(1, bag)), "hit")', "3d3=1"),
        ("given = 1d6; given given given > 3", "1d3+3"),
        (
            "one = 1; of = 2; some = 3; minimize = 4; oppose(a) = a; oppose(one+of+some+minimize)",
            "10",
        ),
        ("r = 1d6; high() = r > 3; r given high()", "1d3+3"),
        ("a = 1d6!; a given a > 6", "6+1d6!"),
        ("a = 1d3; b = 1d3; floor(2/(a-b)) given a > b", "1d{1,2,2}"),
    ],
)
def test_two_ways_to_write_one_roll(first, second):
    answer = odds(first)
    assert answer.distribution == odds(second).distribution == odds(answer.query).distribution


def test_the_chance_of_what_is_given_is_a_fact():
    answer = odds("p = 3d20; nth(p, 2) given lowest(p) < 8")
    assert answer.data()["mean"] == Fraction(7606, 829)
    assert answer.facts == {"given": Fraction(5803, 8000)}
    assert "72.54%" in answer.text()


def test_a_condition_on_two_endless_rolls_is_exact():
    # Two such dice tie with the chance 5 (1/36 + 1/36^2 + ...) = 1/7, so one is higher in 3/7.
    die = {6 * n + r: Fraction(1, 6 ** (n + 1)) for n in range(4) for r in range(1, 6)}
    higher = {
        a: p * sum(q for b, q in die.items() if b < a) * 7 / 3 for a, p in die.items() if a > 1
    }
    answer = odds(ENDLESS + "a given a > b vs 10")
    assert answer.facts == {"given": Fraction(3, 7)}
    assert dict(answer.distribution.items(high=23)) == higher
    assert answer.outcomes["failure"] == sum(p for a, p in higher.items() if a < 10)
    assert odds(ENDLESS + "10 - a given a > b").distribution.exactly(3) == higher[7]


def test_a_rare_condition_leaves_as_little_unresolved_as_any_roll():
    answer = odds("p = 2d6!!; matches(p) given lowest(p) > 60")
    assert answer.facts == {"given": Fraction(1, 6**20)}
    low, high = answer.distribution.chance_bounds(2, 2)
    assert low <= Fraction(1, 7) <= high < low + Fraction(1, 10**12)


def test_hands_from_a_full_deck_are_dealt_within_the_usual_work():
    hands = DECK + "a = draw(13, deck); b = draw(13, cancel(deck, a)); "
    assert odds(hands + "(mine: count(a, =1), yours: count(b, =1))").joint == {
        (m, y): Fraction(comb(13, m) * comb(13, y) * comb(26, 4 - m - y), comb(52, 4))
        for m in range(5)
        for y in range(5 - m)
    }
    hands = DECK + "a = draw(5, deck); b = draw(5, cancel(deck, a)); "
    both_fours = Fraction(13 * 12 * 44 * 43, comb(52, 5) * comb(47, 5))
    assert odds(hands + "matches(a) + matches(b) vs 8").outcomes["success"] == both_fours


@pytest.mark.parametrize(
    "choice",
    [
        "choose(sum(hand), sum(draw(2, cancel(deck, hand))))",
        "choose one x of {0, 1}: if x then sum(hand) else sum(draw(2, cancel(deck, hand)))",
        "swap(rest) = choose(sum(hand), sum(draw(2, rest))); swap(cancel(deck, hand))",
    ],
)
def test_the_player_does_not_see_cards_that_are_drawn_after_the_choice(choice):
    hands = list(combinations(range(1, 9), 2))
    best = [max(sum(hand), Fraction(36 - sum(hand), 3)) for hand in hands]
    answer = odds(f"deck = {{1,2,3,4,5,6,7,8}}; hand = draw(2, deck); {choice}")
    assert answer.distribution.mean() == Fraction(sum(best), len(hands))


def test_two_results_are_a_cross_table_with_margins():
    ways = Counter(
        ("hit" if sum(dice) >= 12 else "partial" if sum(dice) >= 9 else "miss", int(dice[0] == 1))
        for dice in product(range(1, 7), repeat=3)
    )
    answer = odds(RISK)
    data = answer.data()
    assert data["fields"] == ["tier", "burnt"]
    assert data["joint"] == [
        {"values": list(values), "chance": Fraction(ways[values], 216)} for values in sorted(ways)
    ]
    assert (data["outcomes"], data["distribution"], data["mean"]) == ({}, {}, None)
    rows = [line.split() for line in answer.text().splitlines()]
    assert ["hit", "36.11%", "1.39%", "37.50%"] in rows
    assert ["any", "83.33%", "16.67%", "100%"] in rows


def test_a_bounded_part_of_an_endless_roll_is_one_of_several_results():
    assert odds("a = 1d2!; (low: min(a, 3), odd: a > 3)").joint == {
        (1, 0): Fraction(1, 2),
        (3, 0): Fraction(1, 4),
        (3, 1): Fraction(1, 4),
    }


def test_several_results_in_grids_and_comparisons():
    ranged = "p = 1..2d2; (total: p, top: highest(p))"
    for show, cells in (("top 2", ["1/2", "3/4"]), ("total 4 & top 2", ["0", "1/4"])):
        (grid,) = table(ranged, show=show).deck.cards[0].grids
        assert [row[0] for row in grid.cells] == list(map(Fraction, cells))
    (grid,) = table(ranged).deck.cards[0].grids
    assert len(grid.columns) == 5 and [sum(row) for row in grid.cells] == [1, 1]
    with pytest.raises(ExactDiceError, match="never"):
        table(ranged, show="top 3")
    (gain,) = compare("(a: 1d2, b: 1)", "(a: 1d4, b: 1)").data()["differences"]
    assert gain["outcomes"]["a 1 & b 1"] == Fraction(-1, 4)


def test_what_needs_one_result_refuses_several(tmp_path):
    (log := tmp_path / "rolls.csv").write_text("hit,1\nmiss,0\n")
    for ask in (lambda: formula(RISK), lambda: check(log, RISK)):
        with pytest.raises(ExactDiceError, match="several"):
            ask()


def test_a_kept_rule_may_have_several_results(tmp_path):
    (file := tmp_path / "rules.toml").write_text(
        '[rule.pair]\ntakes = ["n"]\nroll = "r = 1d(n); (roll: r, top: r = n)"\n'
    )
    half = Fraction(1, 2)
    assert odds("pair 2", with_=file).joint == {(1, 0): half, (2, 1): half}
    with pytest.raises(ExactDiceError, match="stand alone"):
        odds("pair(2) + 1", with_=file)


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("{1d6:3}", "no dice in it"),
        ("f() = 1d6; {1:f()}", "no dice in it"),
        ("n = 2; size({1:n-3})", "0 or more"),
        ("d{1:0}", "needs a face"),
        ("d{1:10^9}", "plain numbers"),
        ("draw(10^9, {1:10^9, 2:10^9})", "limit is 1,000"),
        ("{1:10^5, 1d6!, 1d8!}kh2", "limit on work"),
        ("a = 1d6!; (x: min(a, 10^20), y: 1)", "limit"),
        ("draw(3, d2)", "deck of 2"),
        ("draw(2, {1:3}, 2)", "one plain die"),
        ("draw(2, 2d6 + 1d8)", "join"),
        ('t = draw(1, {"hit":3, "miss"}); t = "hti"', "No face has"),
        ("s = {5, 6}; count(5d6, =s)", "stands for its total"),
        ("count(5d6, ={5:2})", "no counts"),
        ("2d6 given 2d6 >= 7", "r = 2d6; r given r >= 7"),
        ("tn = 7; 2d6 given (2d6) >= tn", "named roll"),
        ("f() = 2d6; f() given f() >= 7", "named roll"),
        ("a = 1d6!; a given a = 6", "never holds"),
        ("a = 2d3!!; a given a >= join(a, a)", "never holds"),
        ("a = 1d6; a given a > 1 given a > 2", "stands once"),
        ("a = 1d6; (a given a > 3) + 1", "stands once"),
        ("(a: 1d6)", "2 to 4"),
        ("(a: 1, b: 2, c: 3, d: 4, e: 5)", "2 to 4"),
        ("(a: 1d6, a: 1d6)", "name of its own"),
        ("(a: 1d6, b: 1d6) vs 3", "no target"),
        ("(a: choose(1d6, 3), b: 1d6)", "no choice"),
        ("(a: 1d6!, b: 1d6)", "must be finite"),
        ('r = 1d6; (a: if r > 3 then "x" else 2, b: r)', "all numbers or all names"),
        ("1 + (a: 1d6, b: 1d6)", "outermost"),
        ("choose(1d6, 3) vs 3 minimize", "takes no target"),
    ],
)
def test_refusals_say_why(query, reason):
    with pytest.raises(ExactDiceError) as refusal:
        odds(query)
    assert reason in str(refusal.value)
