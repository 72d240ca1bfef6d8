"""Seeded random programs, beside evaluators that only ever roll the dice."""

from fractions import Fraction
from random import Random

import pytest

from exactdice import ExactDiceError, LimitError, odds
from tests.oracles import decisions
from tests.oracles.programs import Programs, TooLong, chances, given


def playable(seeds, endless, make=Programs.program, most_paths=1000):
    for seed in seeds:
        text, play = make(Programs(Random(seed), endless))
        try:
            yield text, chances(play, most_paths, Fraction(1, 2000) if endless else 0)
        except TooLong:
            continue


@pytest.mark.slow
@pytest.mark.parametrize("first", range(0, 200, 50))
def test_finite_programs_agree_with_trying_every_roll(first):
    programs = list(playable(range(first, first + 50), endless=False))
    assert len(programs) > 30
    for text, expected in programs:
        answer = odds(text)
        assert dict(answer.distribution.items()) == expected, text
        again = odds(answer.query)
        assert (again.query, again.distribution) == (answer.query, answer.distribution)


@pytest.mark.slow
def test_hands_from_one_deck_agree_with_dealing_every_card():
    programs = list(playable(range(30), False, Programs.deal, 2000))
    assert len(programs) > 10
    for text, expected in programs:
        assert dict(odds(text).distribution.items()) == expected, text


@pytest.mark.slow
@pytest.mark.parametrize("fields", [0, 2, 3])
def test_given_and_several_results_agree_with_trying_every_roll(fields):
    answered = 0
    for text, found in playable(range(50), False, lambda programs: programs.with_test(fields)):
        chance, expected = given(found)
        try:
            answer = odds(text)
        except ExactDiceError as refusal:
            is_empty = not chance and "never holds" in str(refusal)
            assert is_empty or "must use a named roll" in str(refusal), text
            continue
        answered += 1
        assert answer.facts == {"given": chance}, text
        assert dict(answer.joint if fields else answer.distribution.items()) == expected, text
        assert odds(answer.query).query == answer.query
    assert answered > 15


@pytest.mark.slow
@pytest.mark.parametrize("first", range(200, 300, 50))
def test_endless_programs_agree_with_all_but_the_faintest_rolls(first):
    answered, programs = 0, list(playable(range(first, first + 50), endless=True))
    for text, least in programs:
        try:
            roll = odds(text).distribution
        except LimitError as refusal:
            assert "--effort" in str(refusal), text
            continue
        answered, faint = answered + 1, 1 - sum(least.values())
        for result, chance in least.items():
            low, high = roll.chance_bounds(result, result)
            assert chance <= high and low <= chance + faint, text
    assert len(programs) > 30 and 20 * answered >= 19 * len(programs)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(60))
def test_rules_that_go_round_agree_with_playing_many_rounds(seed):
    text, moves = decisions.loop(Random(seed))
    if decisions.may_never_end(moves):
        with pytest.raises(ExactDiceError, match="never end"):
            odds(text)
        return
    roll, least = odds(text).distribution, decisions.unrolled(moves, 40)
    faint = 1 - sum(least.values())
    assert all(p <= roll.exactly(result) <= p + faint for result, p in least.items())


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize(
    ("goal", "worth", "shift"),
    [
        ("", lambda result, foe: result, 0),
        (" vs 3", lambda result, foe: result >= 3, 0),
        (" vs <=foe", lambda result, foe: result <= foe, 0),
        (" against foe", lambda result, foe: result > foe, 1),
    ],
)
def test_choices_agree_with_looking_ahead(seed, goal, worth, shift):
    text, play = decisions.choice(Random(seed))
    plays = {
        foe: play({"foe": (foe,)}, lambda result, foe=foe: worth(result, foe)) for foe in (1, 2, 3)
    }
    answer = odds(f"foe = 1d3; {text}{goal}")
    assert dict(answer.distribution.items()) == decisions.mixed(
        {result - shift * foe: p for result, p in found.items()} for foe, found in plays.items()
    )
    if goal:
        wins = (p * worth(k, foe) for foe, found in plays.items() for k, p in found.items())
        assert answer.outcomes["success"] == sum(wins) / 3
