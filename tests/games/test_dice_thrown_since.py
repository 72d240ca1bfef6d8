"""`rolled ... then ...`, against real dice whose first throws are known."""

from fractions import Fraction

import pytest

from exactdice import ExactDiceError, odds
from tests.oracles import mage, tribe8
from tests.oracles.enumeration import assert_within_cut_off, every_way


def scripted(roll, faces):
    """A roller that shows these faces first."""
    left = list(faces)
    return lambda sides: left.pop(0) if left else roll(sides)


def spaced(faces):
    return " ".join(map(str, faces))


@pytest.mark.parametrize("then", [(4,), (10,), (1, 8), (10, 1), (10, 10, 7)])
def test_mage_rerolls_go_on_from_those_made(then):
    def net(roll):
        again = scripted(roll, then)
        return 2 + mage.die(again, 7) + mage.die(again, 7)

    answer = odds(f"arete 3 vs 7 reroll always rolled 10 10 2 then {spaced(then)}")
    assert_within_cut_off(answer.distribution, every_way(net, 7))


@pytest.mark.parametrize("thrown", [(6, 6, 2), (6, 6, 6), (6, 6, 6, 3)])
@pytest.mark.parametrize("then", [(1,), (1, 6), (1, 4), (2,), (6,), (6, 6), (6, 6, 3), (5,)])
def test_the_table_goes_on_from_the_dice_thrown(thrown, then):
    def total(roll):
        return tribe8.result(scripted(roll, then), len(thrown), 1, table=True, thrown=thrown)

    query = f"skill {len(thrown)}+1 vs 8 crit table rolled {spaced(thrown)} then {spaced(then)}"
    assert_within_cut_off(odds(query).distribution, every_way(total, 5))


@pytest.mark.parametrize(("row", "dice"), [(1, 1), (6, 1), (3, 0)])
def test_best_play_in_a_row_is_the_mean_over_its_next_die(row, dice):
    def success(*then):
        return odds(f"skill 4 vs 9 rolled 6 6 6 2 then {spaced(then)}").outcomes["success"]

    if dice:
        assert success(row) == sum(success(row, face) for face in range(1, 7)) / 6
    else:
        best = tribe8.best_play(3, lambda result: (result + 1 > 9, result + 1 == 9), (6, 6, 2))
        assert success(row) == best[0] > 0


@pytest.mark.parametrize(
    ("query", "success"),
    [
        ("arete 3 vs 7 need 3 rolled 10 7 2 then 4", 0),
        ("arete 3 vs 7 need 4 rolled 10 7 2 then 10", Fraction(2, 5)),
        ("arete 3 vs 7 need 4 showing 10, 7 and 2, then 10, then 8", 1),
        ("skill 3+1 vs 8 rolled 6 6 2 then 6 3", 1),
        ("skill 3+1 vs 9 rolled 6 6 2 then 6", Fraction(1, 6)),
        ("skill 3 vs 6 crit plus rolled 6 6 2 then 1", Fraction(1, 6)),
        ("skill 1+2 against skill 2-1 rolled 6 6 then 3", Fraction(1, 3)),
    ],
)
def test_known_values(query, success):
    assert odds(query).outcomes["success"] == success


def test_the_answer_names_each_row_and_the_second_result():
    answer = odds("skill 3+1 vs 7 rolled 6 6 6 then 4 6 2")
    text = " ".join(answer.text().split())
    assert answer.json()["rows"] == ["insight", "river"]
    assert text.startswith("The table gave insight (") and "and river (" in text
    assert "below the total, is 7." in text and "own example, it is 5." in text
    assert odds("skill 2 vs 7 rolled 6 6 then 2 crit table").facts["speed"] == 1


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ("arete 3 rolled 10 7 2 then 4 10", "no ten is left"),
        ("pool 3 rolled 10 7 2 then 4", "no ten is rerolled"),
        ("arete 3 then 4", 'goes with "rolled"'),
        ("arete 2 rolled 10 7 then 4 book", "By the book"),
        ("skill 3 vs 5 then 4", 'goes with "rolled"'),
        ("skill 3 vs 5 rolled 6 5 2 then 4", "no extra six is left"),
        ("skill 2 vs 5 rolled 6 6 then 1 6", "no extra six is left"),
        ("skill 2 vs 5 rolled 6 6 then river", '"then 6"'),
        ("skill 2 vs 5 rolled 6 6 and got speed", '"then 2"'),
        ("skill 2 vs 5 rolled 6 6 then 7", "from 1 to 6"),
        ("skill 2 vs 5 rolled 6 6 then 3 book", "no critical table"),
    ],
)
def test_it_is_refused_with_the_reason(query, reason):
    with pytest.raises(ExactDiceError, match=reason):
        odds(query)
