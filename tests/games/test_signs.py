"""A sign after dice, steps in any order, and text that nobody means as it stands."""

import random
import re
from dataclasses import replace
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

from exactdice import ExactDiceError, odds
from exactdice.errors import AmbiguousError
from exactdice.games import vocabulary
from exactdice.notation.syntax import tree
from exactdice.notation.syntax.bounds import picks_of
from exactdice.notation.syntax.canonical import program_text
from exactdice.notation.syntax.dice_parser import require_possible
from exactdice.notation.syntax.parser import Setting, read
from exactdice.notation.syntax.words import in_words
from exactdice.pools import steps
from exactdice.pools.steps import Condition, Count, Explode, Keep, Rank, Reroll, Select
from exactdice.query.ranges import ranged


def said_back(query):
    return str(vocabulary().parse(query))


def cells(query):
    return list(map(str, ranged(query, vocabulary()).questions))


def refusal(reader, query):
    with pytest.raises(AmbiguousError) as caught:
        reader(query)
    return str(caught.value)


def ways_in(message):
    return [way for _, way in re.findall(r"""write (["'])(.*?)\1\.""", message)]


READINGS = {
    "dice follow": {
        "1d20>1d20": "(1d20) > 1d20",
        "2d6 > 1d6": "(2d6) > 1d6",
        "8d6>d6": "(8d6) > 1d6",
        "8d6>(1d2)d6": "(8d6) > (1d2)d6",
        "3d6>={1d8, 1d6}kh1": "(3d6) >= {1d8, 1d6}kh1",
        "2d6>4dF": "(2d6) > 4dF",
        "1d6!>1d6": "(1d6!) > 1d6",
        "(1d4)d6>1d6": "((1d4)d6) > 1d6",
        "4d6r<2d1": "4d6r<2dl1",
        "4d6>=3d1": "4d6>=3dl1",
    },
    "spaced, after a lone die": {
        "5 + 1d20 >= 15": "(5+1d20) >= 15",
        "1d20 >= 15-3": "(1d20) >= 15-3",
        "tn = 9; 2d20kh1 >= tn": "tn = 9; (2d20kh1) >= tn",
        "{1d8, 1d6}kh1 >= 4 + 1": "({1d8, 1d6}kh1) >= 4+1",
        "{max(1d6, 1d8)} >= 4": "({max(1d6, 1d8)}) >= 4",
        "1d6 != 3": "(1d6) <> 3",
    },
    "no face or every face": {
        "2d6>=8": "(2d6) >= 8",
        "3d6 <= 10": "(3d6) <= 10",
        "1d6! >= 8": "(1d6!) >= 8",
        "5d6!!>=8": "(5d6!!) >= 8",
        "2d6r>=8": "(2d6r=1) >= 8",
        "1d20+1d4>=15": "(1d20+1d4) >= 15",
        "2d6 != 7": "(2d6) <> 7",
        "2d6>=3.5": "(2d6) >= 7/2",
        "4d6min3<=2": "(4d6min3) <= 2",
        "{1d6, 1d8}>=9": "({1d6, 1d8}) >= 9",
        "(1d4)d6 >= 7": "((1d4)d6) >= 7",
        "5d6!!6>=8": "5d6>=8!!",
        "3d6!p6<=0": "3d6<=0!p",
        "{2d6, 1d8}>=9": "{2d6, 1d8}>=9",
        "2d(1d6)>=8": "2d(1d6)>=8",
        "2d6ro<=6": "2d6ro<=6",
    },
    "against a lone die": {
        "1d20>=15": "1d20>=15",
        "1d6>=5 + 1d8>=5": "1d6>=5+1d8>=5",
        "1d6>=5 + 3d8>=5": "1d6>=5+3d8>=5",
        "5+(1d20>=15)": "5+(1d20>=15)",
    },
    "against the dice": {
        "5d10>=8+1": "5d10>=8+1",
        "3+5d10>=8": "3+5d10>=8",
        "1d6!>=5": "1d6!>=5",
        "1d6!=5": "1d6!=5",
        "2d6r!=3": "2d6r<>3",
        "(1d1)d6>=5+1": "(1d1)d6>=5+1",
        "5d10>=8 >= 2": "(5d10>=8) >= 2",
    },
    "spaced": {
        "7d10 >= 6": "7d10>=6",
        "7d10 >= 6 + 1": "7d10>=6+1",
        "6d10r1 >= 8": "6d10>=8r=1",
        "7d10! >= 6": "7d10!>=6",
        "5d10 >= 8 vs 2": "5d10>=8 vs 2",
        "(1d4+5)d6 >= 5": "(1d4+5)d6>=5",
        "5d10 >= 8 vs 1+1": "5d10>=8 vs 1+1",
        "n = 2; 5d10 >= 8 vs n": "n = 2; 5d10>=8 vs n",
        "hits = 5d10 >= 8 + 1; hits vs 3": "hits = 5d10>=8+1; hits vs 3",
    },
    "only the dice's": {
        "1+1d10>=8f=1": "1+1d10>=8f=1",
        "5d10 >= 8!": "5d10>=8!",
        "5d10>=8 f <= 0": "5d10>=8f<=0",
        "1d20cs >= 19 + 5": "1d20+5",
        "2d6|>=8": "2d6|>=8",
        "1d6!(>=8)": "1d6!(>=8)",
    },
    "between if and then": {
        "if 5d10>=8 then 1 else 0": "if 5d10 >= 8 then 1 else 0",
        "if 5d10 >= 8 >= 2 then 1 else 0": "if 5d10>=8 >= 2 then 1 else 0",
        "if 1d6 > 3 then 2d6 >= 8 else 0": "if 1d6 > 3 then (2d6) >= 8 else 0",
    },
}


@pytest.mark.parametrize(("typed", "meant"), [p for row in READINGS.values() for p in row.items()])
def test_a_sign_is_read_by_the_first_row_that_fits(typed, meant):
    assert said_back(typed) == meant
    assert said_back(meant) == meant


@pytest.mark.parametrize(
    ("typed", "compared", "theirs"),
    [
        ("8d6>1d6", "(8d6) > 1d6", "8d6>1dl6"),
        ("8d6 > 1d6", "(8d6) > 1d6", "8d6>1dl6"),
        ("8d6r<3d2", "(8d6r=1) < 3d2", "8d6r<3dl2"),
        ("tn = 8; 5d10>=tn", "tn = 8; (5d10) >= tn", "tn = 8; count(5d10, >=tn)"),
        ("tn = 8; 1d20>=tn", "tn = 8; (1d20) >= tn", "tn = 8; count(1d20, >=tn)"),
        ("2d6 >= (2+3)", "(2d6) >= 2+3", "count(2d6, >=2+3)"),
        ("5+1d20>=15", "(5+1d20) >= 15", "5+(1d20>=15)"),
        ("1d20>=10+5", "(1d20) >= 10+5", "(1d20>=10)+5"),
        ("1d20+1d4>=3", "(1d20+1d4) >= 3", "1d20+(1d4>=3)"),
        ("2d10 >= 8", "(2d10) >= 8", "2d10>=8"),
        ("2d10 >= 8 vs 1", "(2d10) >= 8", "2d10>=8 vs 1"),
        ("5d10 >= 8 vs <=2", "(5d10) >= 8", "5d10>=8 vs <=2"),
        ("5d10 >= 8 vs <>2", "(5d10) >= 8", "5d10>=8 vs <>2"),
        ("-1d6>=5", "(-1d6) >= 5", "-(1d6>=5)"),
        ("(1d4)d6 >= 5", "((1d4)d6) >= 5", "(1d4)d6>=5"),
        ("n = 2; 2d4r<n", "n = 2; (2d4r=1) < n", "n = 2; 2d4r<2"),
        ("n = 2; 2d4!>=n", "n = 2; (2d4!) >= n", "n = 2; 2d4!>=4"),
        ("1d6! >= 5", "(1d6!) >= 5", "1d6!>=5"),
        ("7d10 >= 6 + 2", "(7d10) >= 6+2", "7d10>=6+2"),
        ("5 + 2d10 >= 6", "(5+2d10) >= 6", "5+2d10>=6"),
        ("1d6 ! = 6", "(1d6!) = 6", "1d6!"),
        ("n = 8; 5d10>=n vs 2", "n = 8; (5d10) >= n", "n = 8; count(5d10, >=n) vs 2"),
        ("1d20+1d6>=5 vs 3", "(1d20+1d6) >= 5", "1d20+(1d6>=5) vs 3"),
        ("n = 5; 2d6! >= n", "n = 5; (2d6!) >= n", "n = 5; 2d6!>=6"),
        ("2d6 != 3", "(2d6) <> 3", "2d6<>3"),
        ("2d6!=7", "(2d6) <> 7", "2d6!(=7)"),
        ("1d6!=1d6", "(1d6) <> 1d6", "1d6!=1dl6"),
        ("2d8 > 4 or 2d6 < 4", "(2d8) > 4 or (2d6) < 4", "2d8>4 or 2d6<4"),
        (
            'a = 2d6 > 4; if a then "Hit" else "no"',
            'a = (2d6) > 4; if a then "Hit" else "no"',
            'a = 2d6>4; if a then "Hit" else "no"',
        ),
    ],
)
def test_a_refusal_writes_the_roll_out_both_ways(typed, compared, theirs):
    assert list(map(said_back, ways_in(refusal(said_back, typed)))) == [compared, theirs]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("1d6! >= 1", "never end"),
        ("2d6r<=10", "never end"),
        ("3d6r(l1)", "never end"),
        ("3d6!!(h1)", "no rank"),
        ("3d6!pupto2", "no rank"),
        ("5d10>=8|!", "Count last"),
        ("4d6k(=6)kh1", "comes first"),
        ("4d6k(6)", "plain number"),
        ("if 1d6 != 6 then 1 else 0", "write <>"),
        ("if 2d6>=8 >= 1 then 1 else 0", "No face meets"),
        ("if 8d6>1d6 >= 1 then 1 else 0", "tests single dice"),
        ("count(5d6, >={5,6})", "any of them"),
        ("r = 2d6; r = {7, 11}", "r = 7 or r = 11"),
    ],
)
def test_what_has_no_reading_is_refused(typed, words):
    with pytest.raises(ExactDiceError, match=re.escape(words)):
        said_back(typed)


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("3d+2 vs 10", "3d6+2"),
        ("1d4d6", '"(1d4)d6"'),
        ("1d1d10", '"1d1+1d10"'),
        ("a = 2d6; a // 2 vs 3", "floor(x/2)"),
        ("1d20+5 # attack vs 15", '"1d20+5 vs 15"'),
        ("7 diff 6", '"pool 7 vs 6"'),
        ("7d10 difficulty 6", '"pool 7 vs 6"'),
        ("what are the odds of 7d10 difficulty 6", '"7d10 vs 6"'),
        ("roll 7d10 at a difficulty of 6", '"pool 7 vs 6"'),
        ("4d6kh3 threshold 12", '"4d6kh3 vs 12"'),
        ("3d6r1 threshold 5", '"3d6r=1 vs 5"'),
        ("(1d4)d10 difficulty 6", '"(1d4)d10 vs 6"'),
        ("d+2", "d6+2"),
        ("7 vs 6", '"1d20+7 vs 6"'),
        ("2+1 threshold 5", '"skill 2+1 vs 5"'),
        ("what are the odds of 7d10, diff 6?", '"pool 7 vs 6"'),
        ("roll 2d6+1, threshold 5", '"skill 2+1 vs 5"'),
        ("3d6+1 threshold 5", '"skill 3+1 vs 5"'),
        ("what are the odds of 2d10 >= 8?", '"what are the odds of (2d10) >= 8?"'),
    ],
)
def test_what_nobody_means_is_refused_with_what_to_write(typed, advice):
    assert advice in refusal(said_back, typed)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("4d6d1", "4d6dl1"),
        ("1d20 # attack vs 15\n+ 5", "1d20+5"),
        ("1d20 // 2 hands\nvs 9", "1d20 vs 9"),
        ("1d20 # attack vs goblin", "1d20"),
        ("3d10 difficulty 15", "3d10 vs 15"),
        ("7d10>=6 difficulty 3", "7d10>=6 vs 3"),
        ("1d20 difficulty 6", "1d20 vs 6"),
        ("2d10 dc 8", "2d10 vs 8"),
        ("3d6kh1 threshold 5", "3d6kh1 vs 5"),
        ("0 vs 1", "0 vs 1"),
        ("2d8 threshold 5", "2d8 vs 5"),
        ("'2d6 vs 7'", "2d6 vs 7"),
    ],
)
def test_their_near_neighbours_are_still_read(typed, meant):
    assert said_back(typed) == meant


def share(test, *sides):
    throws = list(product(*(range(1, n + 1) for n in sides)))
    return Fraction(sum(test(*throw) for throw in throws), len(throws))


@pytest.mark.parametrize(
    ("typed", "chance"),
    [
        ("2d6 >= 8", share(lambda a, b: a + b >= 8, 6, 6)),
        ("2d6>=8", share(lambda a, b: a + b >= 8, 6, 6)),
        ("1d20>=15", Fraction(6, 20)),
        ("2d20kh1>=15", 1 - Fraction(14, 20) ** 2),
        ("5 + 1d20 >= 15", Fraction(11, 20)),
        ("1d6! >= 8", Fraction(1, 6) * Fraction(5, 6)),
        ("1d20 > 1d20", share(lambda a, b: a > b, 20, 20)),
        ("2d10 >= 8 vs 2", Fraction(3, 10) ** 2),
        ("hit = 1d20 >= 15-3; (if hit then 1d8 else 0) vs 1", Fraction(9, 20)),
        ("2d6 vs ={7, 11}", share(lambda a, b: a + b in (7, 11), 6, 6)),
        ("count(2d6, ={5,6}) vs 2", Fraction(1, 9)),
        ("count(2d6, {5,6}) vs 2", Fraction(1, 9)),
        ("size(only(2d6, <>{1,2})) vs 2", Fraction(4, 9)),
    ],
)
def test_the_chance_is_that_of_the_reading(typed, chance):
    assert odds(typed).outcomes["success"] == chance


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2d6 >= 2..12", [f"(2d6) >= {n}" for n in range(2, 13)]),
        ("1d6! >= 1..7", [f"(1d6!) >= {n}" for n in range(1, 8)]),
        ("1..2d6 >= 6..7", [f"({a}d6) >= {b}" for a in (1, 2) for b in (6, 7)]),
        ("1..3d10>=8+1", ["(1d10>=8)+1", "2d10>=8+1", "3d10>=8+1"]),
        ("1..2d10 >= 8 vs 2", ["1d10>=8 vs 2", "2d10>=8 vs 2"]),
        ("1d6>=6..7", ["1d6>=6", "(1d6) >= 7"]),
    ],
)
def test_a_grid_has_one_reading(typed, meant):
    assert cells(typed) == meant


@pytest.mark.parametrize(
    ("typed", "ways"),
    [
        ("2d6>=2..12", ["(2d6) >= 2..12", "2d6|>=2..12"]),
        ("1..5d10 >= 8", ["(1..5d10) >= 8", "1..5d10>=8"]),
        ("2..5d10 >= 8 vs 1..3", ["(2..5d10) >= 8", "2..5d10>=8 vs 1..3"]),
        ("0..2+1d20>=15", ["(0..2+1d20) >= 15", "0..2+(1d20>=15)"]),
        ("1d6!>=5..8", ["(1d6!) >= 5..8", "1d6!(>=5..8)"]),
    ],
)
def test_a_grid_with_two_readings_is_refused(typed, ways):
    assert ways_in(refusal(cells, typed)) == ways
    assert all(map(cells, ways))


def test_a_grid_does_not_lose_its_target_in_a_comment():
    assert "lost in the comment" in refusal(cells, "1d20+0..5 # attack vs 15")


@pytest.mark.parametrize(
    ("logged", "meant"),
    [
        ("2d6 >= 8", "2d6|>=8"),
        ("2d10 >= 8", "2d10>=8"),
        ("5+1d20>=15", "5+(1d20>=15)"),
        ("8d6>1d6", "8d6>1dl6"),
        ("1d6!>=8", "1d6!(>=8)"),
        ("1d20+5 # attack vs 15", "1d20+5"),
    ],
)
def test_a_formula_in_a_log_is_read_as_its_roller_reads_it(logged, meant):
    assert str(vocabulary().for_logs(None).parse(logged)) == meant


def test_a_log_of_spaced_counts_is_checked_as_counts(run):
    counts = [0] * 49 + [1] * 42 + [2] * 9
    random.Random(1).shuffle(counts)
    Path("log.csv").write_text("formula,total\n" + "".join(f"2d10 >= 8,{n}\n" for n in counts))
    ran = run("check", "log.csv")
    assert ran.status == 0
    assert "2d10>=8" in ran.out


STORED = """\
[rule.sound]
roll = "2d6+1"

[rule.doubtful]
title = "roll = 2"
roll = "2d10 >= 8"

[rule.caller]
roll = "1 + doubtful()"

[[card]]
title = "Mixed"
[[card.grid]]
title = "Sound grid"
query = "sound vs 7..9"
[[card.grid]]
title = "Lost grid"
query = "2d6>=2..12"
"""


def test_only_the_doubtful_rule_of_a_file_is_refused(run):
    Path("house.toml").write_text(STORED)
    assert run("odds", "sound vs 13", "--with", "house.toml").status == 0
    for query in ("doubtful", "caller vs 2"):
        message = run("odds", query, "--with", "house.toml").refusal
        assert "house.toml, line 6" in message
        assert ways_in(message) == ["(2d10) >= 8", "2d10>=8"]


def test_only_the_doubtful_grid_of_a_deck_is_left_out(run):
    Path("house.toml").write_text(STORED)
    ran = run("cards", "house.toml", "-o", ".", "--format", "text")
    assert ran.status == 0
    assert "Left out line 18" in ran.prose
    cards = Path("house.txt").read_text()
    assert "Sound grid" in cards
    assert "Lost grid" not in cards


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("4d6kh3!", (Explode(), Keep(highest=3))),
        ("4d6kh3|!", (Keep(highest=3), Explode())),
        ("5d6kh3|dl1", (Keep(highest=3), Keep(drop_lowest=1))),
        ("5d6kh3dl1", (Keep(highest=3, drop_lowest=1),)),
        ("3d4ro(l1)", (Reroll((Rank("lowest", 1),), once=True),)),
        ("1d6!(=1,=6)", (Explode((Condition("=", 1), Condition("=", 6))),)),
        ("4d6k(=6)", (Select((Condition("=", 6),)),)),
        ("4d3d(h1,l1)", (Select((Rank("highest", 1), Rank("lowest", 1)), drops=True),)),
        ("6d10!>=9upto2", (Explode((Condition(">=", 9),), most=2),)),
        ("4d6!|>=5", (Explode(), Count(Condition(">=", 5)))),
    ],
)
def test_stages_picks_and_caps_are_steps(typed, meant):
    assert read(typed, Setting()).at(()).program.result.steps == meant


class RandomTrees:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.pick, self.between = self.chance.choice, self.chance.randint

    def sign(self):
        return self.pick(list(steps.COMPARISONS))

    def condition(self):
        return Condition(self.sign(), self.between(-1, 8))

    def picks(self, least):
        def one():
            return self.pick([self.condition()] * 3 + [Rank(self.pick(["highest", "lowest"]), 1)])

        return tuple(one() for _ in range(self.between(least, 2)))

    def steps(self, kinds):
        def flag():
            return self.chance.random() < 0.3

        cap = self.pick([None, None, 2])
        choices = [
            Keep(self.between(0, 2), self.pick([None, 2]), self.between(0, 1)),
            Keep(drop_lowest=1),
            Select(self.picks(1), flag()),
            steps.Clamp(self.pick(["min", "max"]), self.between(-1, 7)),
            Explode(self.picks(0), flag(), flag(), flag(), cap),
            Reroll(self.picks(0), flag(), cap),
            steps.Unique(self.pick([None, self.condition()]), flag()),
        ][:kinds]
        count = Count(self.condition(), self.condition() if flag() else None)
        some = self.chance.choices(choices, k=self.pick([0, 0, 1, 1, 2, 4]))
        return (*some, *[count][: self.between(0, 1)])

    def dice(self):
        number = self.pick([*map(tree.Number, [1, 1, 2, 5]), tree.Dice(tree.Number(1), (1, 2))])
        dice = tree.Dice(number, self.pick([(1, 2, 3, 4, 5, 6), (-1, 0, 1), (2, 5)]), self.steps(7))
        try:
            require_possible(dice)
        except ExactDiceError:
            return self.dice()
        return dice

    def roll(self, depth):
        def part():
            return self.roll(depth - 1)

        if not depth:
            return self.dice() if self.between(0, 3) else tree.Number(self.between(1, 9))
        match self.between(0, 7):
            case 0 | 1:
                return tree.Arithmetic(self.pick("+-*^"), (self.roll(0), part()))
            case 2:
                return tree.Arithmetic("+", (tree.Negative(self.dice()), part()))
            case 3:
                return self.comparison(depth)
            case 4:
                return tree.If(((self.comparison(depth), part()),), self.roll(0))
            case 5:
                return tree.Group((self.dice(), part()), self.steps(3))
            case 6:
                return tree.Function("max", (part(), part()))
        return part()

    def comparison(self, depth):
        left, right = self.roll(depth - 1), self.roll(depth - 1)
        return tree.Comparison(self.sign(), left, right)


def with_faces_named(node):
    """The same roll, with the face that explodes or is rerolled always written in."""
    if not isinstance(node, tree.Dice):
        return node
    named = (
        replace(step, on=picks_of(step, node.faces)) if isinstance(step, Explode | Reroll) else step
        for step in node.steps
    )
    return replace(node, steps=tuple(named))


def test_any_tree_reads_back_as_itself():
    for seed in range(2000):
        roll = RandomTrees(seed).roll(seed % 4)
        text = program_text(tree.Program((), roll))
        again = read(text, Setting()).at(()).program.result
        assert tree.rewritten(again, with_faces_named) == tree.rewritten(roll, with_faces_named)
        assert in_words(again) == in_words(roll)


def test_nodes_of_two_kinds_differ_though_their_fields_are_equal():
    assert tree.Text("a") != tree.Name("a")
    assert len({tree.Text("a"), tree.Text("a"), tree.Name("a")}) == 2


def test_a_kept_rule_with_a_target_is_refused_whatever_it_calls(run):
    Path("house.toml").write_text(
        '[rule.one]\nroll = "1d6"\n[rule.two]\nroll = "one() + 5d10 >= 8 vs 2"\n'
    )
    assert 'has no "vs"' in run("odds", "one", "--with", "house.toml").refusal
