"""What a campaign's log holds besides its rolls, and what only many rolls together tell."""

import json
import random

import pytest

from exactdice import check
from tests.checking.campaigns import opened


def checked(lines, query=None, **options):
    return check(opened("\n".join(lines)), query, **options).json()


def rolls(count=300):
    """Mostly a single die, as in a d20 campaign: the formula, the dice and the total."""
    rng = random.Random(count)
    for _ in range(count):
        (number, sides), bonus = rng.choice([(1, 20), (1, 20), (1, 8), (2, 6)]), rng.randint(1, 5)
        dice = [rng.randint(1, sides) for _ in range(number)]
        yield f"{number}d{sides}+{bonus}", dice, sum(dice) + bonus


@pytest.mark.slow
@pytest.mark.parametrize(
    "talk",
    [
        "does 2d6 = 7 on average?",
        "roll 1d20, DC = 25",
        "the d8 gets 10 damage",
        "1d6 = 3.5 on average",
        "the d20 = cursed",
        "goblin HP 2d6 (7)",
        "I rolled a 25 on a d20",
    ],
)
def test_talk_of_dice_is_no_roll(talk):
    found = checked([f"Bo: {talk}", *("Ana: {}: {} = {}".format(*roll) for roll in rolls())])
    assert (found["verdict"], found["rolls"]) == ("consistent", 300)


def test_what_a_player_types_is_no_roll():
    def message(text, is_bot):
        return {"content": text, "author": {"isBot": is_bot}}

    answers = [message(f"{f} {dice} = {total}", True) for f, dice, total in rolls()]
    export = {"messages": [*answers, message("crit: 2d6 (4, 3) x2 = 14", False)]}
    found = checked([json.dumps(export)])
    assert (found["verdict"], found["rolls"]) == ("consistent", 300)


def test_totals_that_are_not_found_are_not_said_to_be_checked():
    notes = checked(f"{formula} {dice}" for formula, dice, _ in rolls())["notes"]
    assert any("No total was found beside the dice of 300 rolls" in note for note in notes)


@pytest.mark.slow
@pytest.mark.parametrize("heading", ["Dice", "Dice Rolled", "Breakdown", "Roll"])
def test_a_column_of_dice_is_told_by_its_sums(heading):
    rows = [f"{formula},{' '.join(map(str, dice))},{total}" for formula, dice, total in rolls()]
    assert checked([f"Formula,{heading},Total", *rows])["verdict"] == "consistent"
    found = checked([f"Formula,{heading},Total", "2d6+3,2 3,10", *rows])
    assert "Line 2, 2d6+3: the dice make 8, not 10." in found["findings"]


@pytest.mark.parametrize("cell", [lambda dice, total: len(dice), lambda dice, total: total])
def test_the_number_of_dice_and_a_copy_of_the_total_are_no_dice(cell):
    rows = [f"{formula},{cell(dice, total)},{total}" for formula, dice, total in rolls()]
    assert checked(["Formula,Dice,Total", *rows])["verdict"] == "consistent"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("headings", "row", "verdict"),
    [
        ("nat,str,prof", lambda d, n: ("1d20", f"{d},{n},2", d + n + 2), "consistent"),
        ("Modifier", lambda d, n: (f"1d20+{n}+1d1", n, d + n + 1), "consistent"),
        ("Bonus", lambda d, n: ("1d20+2", n or "-", d + 2 + n), "consistent"),
        ("Bonus", lambda d, n: ("1d20", "1d1" if n else "", d + bool(n)), "consistent"),
        ("Penalty", lambda d, n: ("1d20", n, d - n), "consistent"),
        ("Damage bonus", lambda d, n: ("1d20", n, d), "consistent"),
        ("str", lambda d, n: ("1d20", n, d + n + (d > 18)), "mismatch"),
        ("success", lambda d, n: ("1d20", n % 2, d + n % 2), "mismatch"),
    ],
)
def test_columns_that_may_be_added(headings, row, verdict):
    rng = random.Random(1)
    rows = (row(rng.randint(1, 20), rng.randint(0, 4)) for _ in range(400))
    found = checked([f"formula,{headings},total", *("{},{},{}".format(*one) for one in rows)])
    assert (found["verdict"], found["rolls"]) == (verdict, 400)
    is_left_out = any("is not added" in note for note in found["notes"])
    assert is_left_out == (headings == "Damage bonus")


def test_a_total_goes_with_the_formula_before_it():
    table = ["Attack roll,Attack total,Damage roll,Damage total", "1d20+5,18,1d8+3,4"]
    assert checked(table, column="Damage total")["query"] == "1d8+3"
    assert checked(table, column="Attack total")["query"] == "1d20+5"


def test_roll20_s_successes_and_tiebreaker():
    def archive(formula, total):
        roll = f'<div class="formula">rolling {formula}</div><div class="rolled">{total}</div>'
        return [f'<html><div class="message rollresult">{roll}</div></html>']

    for page in (archive("6d10>7", "4 Successes"), archive("1d20+2.14[INIT] &{tracker}", "9.14")):
        assert (checked(page)["rolls"], checked(page)["skipped"]) == (1, 0)


@pytest.mark.parametrize(("may_repeat", "verdict"), [(True, "consistent"), (False, "mismatch")])
def test_order_within_one_kind_of_roll(may_repeat, verdict):
    rng, lines, last = random.Random(2), [], 0
    for _ in range(1000):
        last = rng.choice([face for face in range(1, 21) if may_repeat or face != last])
        bonus = rng.randint(1, 9)
        lines += [f"1d20+{bonus} = {last + bonus}", f"1d100 = {rng.randint(1, 100)}"]
    assert checked(lines, order=True)["verdict"] == verdict


@pytest.mark.slow
@pytest.mark.parametrize("with_dice", [True, False])
@pytest.mark.parametrize(
    ("more_dice", "harder", "named"),
    [(2, 0, "number of dice is too high by 2"), (0, 2, "the difficulty is too high by 2")],
)
def test_a_mistake_that_many_rare_rolls_share(more_dice, harder, named, with_dice):
    rng, lines = random.Random(3), []
    for _ in range(900):
        pool, difficulty = rng.randint(2, 6), rng.randint(4, 7)
        dice = rng.choices(range(1, 11), k=pool + more_dice)
        net = sum(face >= difficulty + harder for face in dice) - dice.count(1)
        lines.append(f"pool {pool} vs {difficulty}: {dice if with_dice else ''} = {net}")
    assert named in checked(lines)["suspects"][0]["description"]


def test_a_mistake_in_one_roll_is_not_spread_over_its_like():
    rng = random.Random(6)
    lines = [f"1d20 = {rng.randint(1, 19)}" for _ in range(500)]
    lines += [f"1d12 = {rng.randint(1, 12)}" for _ in range(80)]
    first = checked(lines)["suspects"][0]
    assert (first["group"], first["query"]) == ("1d20", "1d19")


@pytest.mark.slow
def test_a_modifier_that_is_dropped_in_one_formula_only():
    lines = [f"{f}: {dice} = {total - 5 * (f == '1d20+5')}" for f, dice, total in rolls()]
    first = checked(lines)["suspects"][0]
    assert (first["group"], first["description"]) == ("1d20+5", "the modifier is dropped")


def test_a_suspect_must_fit_the_printed_faces():
    rng = random.Random(4)
    throws = [rng.choices(range(1, 7), [3, 3, 3, 3, 3, 7], k=2) for _ in range(250)]
    found = checked(f"2d6+4: {dice} = {sum(dice) + 4}" for dice in throws)
    assert (found["verdict"], found["suspects"]) == ("mismatch", [])


def test_a_tribe_8_roller_that_leaves_the_attribute_out():
    rng, lines = random.Random(5), []
    for _ in range(300):
        dice, attribute = rng.choices(range(1, 7), k=2), rng.randint(1, 3)
        total = {(1, 1): 0, (6, 6): 7}.get(tuple(dice), max(dice))
        lines.append(f"skill 2+{attribute} vs 5 = {total}")
    assert checked(lines)["suspects"][0]["description"] == "the attribute is left out"
