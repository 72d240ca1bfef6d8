"""The language of house rules, sentence by sentence."""

from fractions import Fraction
from random import Random

import pytest

from exactdice import ExactDiceError, LimitError, compare, odds, table
from tests.hostile_programs import mangled
from tests.oracles.programs import chances, group

MOVE = 'r = 2d6+1; if r >= 10 then "Hit" else if r >= 7 then "7..9" else "miss"'


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("a = 1d6; a + a", "2*1d6"),
        ("f() = 1d6; f() + f()", "2d6"),
        ("f(x) = x - x; f(1d6)", "0"),
        ("Attack = 1d20; ATTACK + 1;", "1d20+1"),
        ("dégât = 1d4; урон = degat; урон", "1d4"),
        ("a = 1d4; (a = 1d6; a) + a", "1d4+1d6"),
        ("f() = g() + 1; a = 1d4; g() = a; f() - a", "1"),
        ("1 + if 1d2 = 1 then 0 else 1 + 1", "2*1d2-1"),
        ("if 2d6>=8 then 1 else 0", "(2d6) >= 8"),
        ("if (2d6>=7+1) and not (1d2 == 3) then 1 else 0", "(2d6) >= 8"),
        ("if 1d6!>=8 then 1 else 0", "(1d6!) >= 8"),
        ("if 5d10>=8 >= 2 then 1 else 0", "count(5d10, >=8) >= 2"),
        ("if max(5d10>=8, 0) then 1 else 0", "count(5d10, >7) != 0"),
        ("5d10>=8+1", "1+count(5d10, >=8)"),
        ("not 1d2-1 or 0 = 1 and 1 = 1", "1d2-1"),
        ("(1-1)d6 + highest(0d6) + nth(1d6, 2) + size(lowest(2d6, 9))", "2"),
        ("size(3d6!) - size(3d6!!)", "3d6=6!"),
        ("size(4d6kh3) + size(5d10>=8)", "4"),
        ("n = 2; 2d(n+2)", "2d4"),
        ("{2d6+2d6}kh3", "4d6kh3"),
        ("{3d6+2}kh2", "3d6kh2+2"),
        ("{1d20+5}>=15", "1d20>=10"),
        ("min({1d6!, 1d6!, 1d6!}kh2, 40)", "min(3d6!!kh2, 40)"),
        ("sum(draw(2, d2)) + sum(draw(1, d2, 9)) + sum(draw(1, d1))", "4+1d2"),
        ("4d4u", "10"),
        ("1d6u=6", "1d6"),
        ('count(2d{"", "hit hit", "hit edge"}, "hit")', "2d3-2"),
        ("3d6sa+1d20cs>18cf<3 [fire] /* a; b */ # if it's 1..2\n+ 1 // then", "3d6+1d20+1"),
        ("2^3^2 + -2^2 + round(-5/2) + round(5/2) + -7%3", "510"),
        ("floor(1d6*1.5)", "floor(1d6*3/2)"),
        ("f(r) = r + (if r = 6 then f(1d6) else 0); sum(each(3d6, f))", "3d6!"),
        ("f(n) = if n = 0 then 0d6 else join(1d6, f(n-1)); highest(f(3), 2)", "3d6kh2"),
        ("f(n) = if n < 2 then 1d2 else f(n-1) + f(n-2); f(5)", "8d2"),
        ("f(n) = if n = 0 then 0 else max(f(n-1), 1d6); f(300)", "300d6kh1"),
        ("g(n) = if n then (if 1d2 = 1 then g(n) + g(0) else 0) else 1; g(1)", "1d2=2!"),
        ("f() = if 1d2 = 1 then 0 else 1d6! + f(); f()", "(1d2=2!)d6!"),
        ("a = 1d6!; b = 1d6!; max(a, b) - min(a, b)", "abs(1d6!-1d6!)"),
        ("a = 1d6!; b = 1d8!; if a > b then a - b else 0", "max(1d6!-1d8!, 0)"),
    ],
)
def test_two_ways_to_write_one_rule(first, second):
    answer = odds(first)
    assert answer.distribution == odds(second).distribution
    assert odds(answer.query).query == answer.query


def exploding(pick, sides=4):
    return sum(group(pick, 1, sides, "!"))


def paired(rule):
    return lambda pick: rule(exploding(pick), exploding(pick, 3))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "play"),
    [
        ("if a = 1 and b = 1 then 0 else max(a, b)", paired(lambda a, b: max(a, b) * (a + b > 2))),
        (
            "if a = 1 then 9 else (a > b) - (a < b)",
            paired(lambda a, b: 9 if a == 1 else (a > b) - (a < b)),
        ),
        ("max(a, b) + a", paired(lambda a, b: max(a, b) + a)),
        ("a*a + min(a, b)", paired(lambda a, b: a * a + min(a, b))),
        ("if a % 2 then a > 6 else 5", paired(lambda a, b: a > 6 if a % 2 else 5)),
        (
            "count({a, b}, >=5) + count({1, 6}, <a)",
            paired(lambda a, b: (a > 4) + (b > 4) + (a > 1) + (a > 6)),
        ),
        (
            "if a < 3 then 0 else matches({a, 3, 5})",
            paired(lambda a, b: (a > 2) * (1 + (a in (3, 5)))),
        ),
        (
            "if a = 1 then 0 else run({a, 6})",
            paired(lambda a, b: (a > 1) * (1 + (a in (5, 7)))),
        ),
        ("if a < 3 then 0 else wins({a}, {3})", paired(lambda a, b: int(a > 3))),
        ("if a > 2 then (a)d1 + b else 0", paired(lambda a, b: (a + b) * (a > 2))),
        (
            "f(hp) = if hp <= 0 then 0 else 1 + f(hp - 1d4!); min(f(6), 2)",
            lambda pick: 1 + (exploding(pick) < 6),
        ),
    ],
)
def test_named_endless_rolls(text, play):
    roll, least = (
        odds(f"a = 1d4!; b = 1d3!; {text}").distribution,
        chances(play, 9999, Fraction(1, 10**6)),
    )
    faint = 1 - sum(least.values())
    assert faint < Fraction(1, 1000)
    assert all(p <= roll.exactly(int(result)) <= p + faint for result, p in least.items())


def test_means_of_endless_rolls_that_depend_on_each_other():
    # An exploding d6 has the mean 21/5 and the variance 266/25.
    assert odds("a = 1d6!; a*a").distribution.mean() == Fraction(266 + 441, 25)
    lowest = odds("min(1d4!, 1d6!, 1d8!)").distribution.mean()
    kept = odds("{1d4!, 1d6!, 1d8!}kh2").distribution
    assert kept.mean() == Fraction(10, 3) + Fraction(21, 5) + Fraction(36, 7) - lowest
    assert kept.at_most(2) == Fraction(1, 4 * 6 * 8)


@pytest.mark.parametrize(
    ("query", "success"),
    [
        ("1d100 vs <=45", "9/20"),
        ("1d6 vs =3", "1/6"),
        ('p = d{"", "armed"}; count(p, "armed") - count(p, "unarmed") vs 1', "1/2"),
        ("count(6d10, >1d10) vs 6", str(sum(Fraction(n, 10) ** 6 for n in range(10)) / 10)),
        ('a() = d{"", "s", "s s"}; count(repeat(2, a()), "s") vs 2', "6/9"),
        ('count({d{"", "s"}, d{"s", "s s"}}, "s") vs 2', "3/4"),
        ("1d6 vs !=3", "5/6"),
        ("1d20+5>=15", "11/20"),
        ("a = 1d4; f() = a > 3; f()", "1/4"),
        ("skill = 1d2; 1d4 vs <=skill", "3/8"),
        ("difficulty = 5; 1d6 vs difficulty", "1/3"),
        ("a = 1d6; a + 1 against a", "1"),
        ("if 1d2 = 1 then 9 else 1d4 vs 4", "5/8"),
        (f'{MOVE} vs ="Hit"', "5/18"),
        ('\'if 1d2 = 1 then "a" else "b" vs <>"a"\'', "1/2"),
        ("2d6 vs ={7, 11}", "8/36"),
        ("r = 1d6; n = 1d2; r vs <>{n, 2}", "3/4"),
    ],
)
def test_targets(query, success):
    assert odds(query).outcomes["success"] == Fraction(success)


def test_named_outcomes(run):
    answer = run(
        "odds", "if 1d6 > 6 then “Never; #1” else if 1d2 = 1 then ‘Don’t’ else 'go'", "--json"
    ).json
    assert answer["outcomes"] == {"Never; #1": "0", "Don’t": "1/2", "go": "1/2"}
    assert (answer["mean"], answer["distribution"]) == (None, {})
    assert "no numbers" in run("formula", MOVE).refusal


def test_named_outcomes_in_grids_comparisons_and_plots(run, tmp_path):
    ranged = MOVE.replace("+1;", "+stat;").replace("r = ", "stat = -1..1; r = ", 1)
    every = table(ranged).json()
    assert (every["columns"], every["cells"][2]) == (
        ["Hit", "7..9", "miss"],
        ["5/18", "4/9", "5/18"],
    )
    assert table(ranged, show="hit").json()["cells"] == [["1/12"], ["1/6"], ["5/18"]]
    assert "stat" in table(ranged).text()
    assert "Say which outcome" in run("table", ranged.replace("2d6", "2..3d6")).refusal
    both = compare(MOVE, MOVE.replace("+1", "+2"), plot=tmp_path / "moves.svg")
    assert both.json()["differences"][0]["outcomes"]["Hit"] == "5/36"
    assert "+13.89" in both.text() and (tmp_path / "moves.svg").stat().st_size


def test_the_rule_is_said_back(run):
    prose = run("odds", "p = 3d6; if count(p, =6) >= 2 then 1 else highest(p) vs <=3").prose
    assert "p is 3 dice of 6 sides. If the number of dice in p that show 6 is 2 or more" in prose
    assert "otherwise, the highest die of p. A success on 3 or less." in prose


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("a = 1d20; choose(a, 1d20) vs 15", "Take a when a is 15 or more; otherwise take 1d20."),
        ("a = 1d6!; choose(a, 1d6!)", "Take a when a is 5 or more; otherwise take 1d6!."),
        ("choose(1d6, 1d8, 1d8)", "Always take 1d8."),
        ("choose(1d6, 1d8) vs 9", "Always take 1d6."),
        ("p = 2d6; choose(sum(p), highest(p)+1d6)", "Take sum(p) when"),
        ("f(t) = if t > 9 then 0 else choose(t, f(t+1d6)); f(0)", "Take t when t is 5 or more"),
    ],
)
def test_an_answer_says_when_to_take_which(run, query, advice):
    assert advice in run("odds", query).prose
    assert any(advice in ruling for ruling in odds(query).rulings)


def test_a_player_sees_no_dice_inside_the_options():
    # Against one d2, p wins half the time on a 2 and never on a 1.
    assert odds("p = 1d2; choose(wins(p, 1d2), (1d4) = 1) vs 1").outcomes["success"] == Fraction(
        3, 8
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("tn = 8; 5d10>=tn", "count(5d10, >=tn)"),
        ("p = 5d10; p>=8 vs 2", "count(p, >=8) vs 2"),
        ("if 1d6!=6 then 1 else 0", "1d6 <> 6"),
        ("r = 2d6; r = 7 or 11", "r = 7 or r = 11"),
        ("a = 1d6; b = 1d6; a or b = 6", "r = 7 or r = 11"),
        ("highest(1d20, 1d20)", "max(1d20, 1d20)"),
        ('r = if 1d2 = 1 then "hit" else "miss"; r = "hti"', '"hit" or "miss"'),
        ('count(3d{"hit", "miss"}, "hits")', '"hit" and "miss"'),
        ("r = 2d6; 7 <= r <= 9", "r >= 7 and r <= 9"),
        ("s = 4d6kh3; repeat(6, s)", "s() = 4d6kh3; repeat(6, s())"),
        ("matches(3d6+2d8)", "join(3d6, 2d8)"),
        ("p = 3d6+2d8; highest(p)", "join(3d6, 2d8)"),
        ("p = 7d10; sets(p, 2) vs 2", "size(...)"),
        ("only(5d10, >=8) vs 2", "sum(...)"),
        ("7//2", "floor(7/2)"),
        ("x = 1d6\nx + 1", 'ends in ";"'),
        ("x = 1d6\ny = 2d6; x + y", '";" is missing before the definition in line 2'),
        ("hit = 1d6; hitt", 'Did you mean "hit"?'),
        ("n = 3; nd6", "(n)d6"),
        ("a = 1; a = 2; a", "already defined"),
        *((f"{name} = 1; 2", "cannot be a name") for name in ("if", "v", "run", "d", "d6", "dF")),
        ("f(x) = x; f", "Write f(x)"),
        ("f(x) = x; f(1, 2)", "takes 1 argument"),
        ("f() = g(); b = f(); a = 1d6; g() = a; b", 'before "a"'),
        ('if 1d2 = 1 then "a"', '"else"'),
        ('if 1d2 = 1 then "a" else 0', "all numbers or all names"),
        ('x = "a"; x + 1', "used as a number"),
        (f'{MOVE} vs ="hit"', 'It can be "Hit"'),
        (f"{MOVE} against 1d6", "neither higher nor lower"),
        ('2d{"a", "b"}', "no sum"),
        ('count(2d{"a", "b"}, "A")', 'The symbols are "a" and "b"'),
        ("(1d4-2)d6", "must be 0 or more"),
        ("1d6%(1d2-1)", "Division by zero"),
        ("draw(14, d13)", "deck of 13"),
        ("5d4u", "never end"),
        ("1 + choose(1, 2) vs 3", "where the result does"),
        ("x = choose(1, 2); x", "where the result does"),
        ('choose("a", "b")', "needs a target"),
        ("f() = choose(1d6, f()); f()", "may never end"),
        ("f() = if 1d2 = 1 then 1 else f() + f(); f()", "only one such call"),
        ("f() = if 1d2 = 1 then 1 else f() + f(); f()", "only one such call"),
        ("f(n) = if n = 1 then 0 else f(n); f(1d2)", 'never end: no roll leads out of "f(2)"'),
    ],
)
def test_refusals_say_what_to_write(run, query, advice):
    assert advice in run("odds", query).refusal


def test_an_error_knows_its_place():
    query = "# für ≥ zwei\nA = 1d6;  a ≥ Bonus"
    with pytest.raises(ExactDiceError) as refusal:
        odds(query)
    assert query[slice(*refusal.value.span)] == "Bonus"


@pytest.mark.slow
@pytest.mark.parametrize(
    "query",
    [
        "f(n) = if 1d1000 = 6 then n else f(n+1); f(0)",
        "f(n, x) = if n then f(n-1, x*x) else x; f(99, 9)",
        "9^9^9",
        "a = 1; " + "a+" * 1000 + "a",
        "a = 1d6; " + "if a then 1 else " * 110 + "a" + "%2" * 50,
        "matches(1000d1000)",
    ],
)
def test_limits(query):
    with pytest.raises(LimitError):
        odds(query)


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, 600, 200))
def test_mangled_programs_are_answered_or_refused(first):
    answered = 0
    for seed in range(first, first + 200):
        try:
            answer = odds(text := mangled(Random(seed), small=True))
        except ExactDiceError as error:
            assert str(error).endswith((".", "?")) and "\n" not in str(error), text
        else:
            answered += 1
            assert odds(answer.query).outcomes == answer.outcomes, text
    assert answered >= 15
