import io
import random

import pytest

from exactdice import check

VAMPIRE = "p = 6d10; count(p, >=6) + 2*floor(count(p, =10)/2)"


def checked(query, roll):
    """`roll` is given a function that throws so many dice of so many sides."""
    rng = random.Random(1)
    lines = (roll(lambda n, sides: rng.choices(range(1, sides + 1), k=n)) for _ in range(1000))
    return check(io.BytesIO("\n".join(map(str, lines)).encode()), query)


def hits(dice, face):
    return sum(die >= face for die in dice)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "roll", "named", "fitting"),
    [
        (VAMPIRE, lambda d: hits(d(6, 10), 6), "/2) is left out", "p = 6d10; count(p, >=6)"),
        ("1d8+2d6+3", lambda d: sum(d(1, 8)) + 3, "the term 2d6 is left out", "1d8+3"),
        ("1d20-1d4", lambda d: sum(d(1, 20) + d(1, 4)), "1d4 is added", "1d20+1d4"),
        ("3d6+2", lambda d: sum(d(1, 16)) + 4, "one flat draw", "1d16+4"),
        ("1d6", lambda d: sum(d(1, 7)), "one past its highest face", "1d7"),
        ("2d6", lambda d: sum(d(1, 12)), "one flat draw from 1", "1d12"),
        ("1d20+5", lambda d: max(d(2, 20)) + 5, "has advantage", "2d20kh1+5"),
        ("1d20", lambda d: min(d(2, 20)), "has disadvantage", "2d20kl1"),
        ("p = 4d6; sum(highest(p, 2))", lambda d: sum(d(4, 6)), "added up", "p = 4d6; sum(p)"),
        ("p = 5d10; count(p, >=8)", lambda d: sum(d(5, 10)), "added up", "p = 5d10; sum(p)"),
        ("max(1d8, 1d6)", lambda d: sum(d(1, 8) + d(1, 6)), "added up", "1d8+1d6"),
        ("6d10>=8", lambda d: hits(d(6, 10), 6), 'the 8 in ">=8" is too low by 2', "6d10>=6"),
        ("1d8-2d6", lambda d: sum(d(1, 8)) - sum(d(4, 6)), '"2d6" is too high by 2', "1d8-4d6"),
        ("max(1, 1d20-5)", lambda d: max(1, *d(1, 20), 9) - 8, "-5 after", "max(1, 1d20-8)"),
        ("arete 4 vs 6", lambda d: f"{(x := d(4, 10))} = {sum(x)}", "added up", "4d10"),
        ("skill 3 vs 5", lambda d: f"{(x := d(3, 6))} = {sum(x)}", "added up", "3d6"),
        ("skill 2+1 vs 5", lambda d: sum(d(2, 6)) + 1, "added up", "2d6+1"),
        (
            "pool 4 vs 6 willpower",
            lambda d: hits(x := d(4, 10), 6) - x.count(1),
            "Willpower adds no success",
            "pool 4 vs 6",
        ),
    ],
)
def test_the_mistake_is_named_and_nothing_else(query, roll, named, fitting):
    (suspect,) = checked(query, roll).json()["suspects"]
    assert named in suspect["description"] and suspect["query"] == fitting


@pytest.mark.parametrize(
    ("query", "roll"),
    [("6d10>=6", lambda d: hits(d(6, 11), 6)), ("1d6", lambda d: sum(d(1, 17)))],
)
def test_no_die_is_made_up(query, roll):
    queries = [suspect.get("query", "") for suspect in checked(query, roll).json()["suspects"]]
    assert not [query for query in queries if "d11" in query or "d17" in query]


def test_the_first_sentence_names_the_roll_that_is_off():
    found = checked(None, lambda d: f"1d20+3 = {max(d(2, 20)) + 3}\n2d6 = {sum(d(2, 6))}")
    assert found.text().startswith("Mismatch: the fault is in 1d20;")
