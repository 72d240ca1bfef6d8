import tracemalloc
from fractions import Fraction

import pytest

from exactdice import mage, odds
from exactdice.games.mage.rules.mistakes import FaultyPool
from exactdice.games.mage.rules.rituals import Ritual
from tests.oracles import mage as oracle
from tests.oracles.enumeration import chance

ENDINGS = ("botch", "failure", "success")


@pytest.mark.slow
@pytest.mark.parametrize("rolls", [1, 2, 6])
@pytest.mark.parametrize(
    ("query", "dice", "difficulty", "rules"),
    [
        ("arete 2 vs 7", 2, 7, {}),
        ("arete 1 vs 10", 1, 10, {}),
        ("arete 3 vs 8 steady", 3, 8, {"steady": True}),
        ("arete 3 vs 8 botch revised", 3, 8, {"revised": True}),
        ("arete 2 vs 9 willpower", 2, 9, {"spend": True}),
        ("arete 2 mind 2 vulgar mod +1", 2, 7, {}),
        ("counter unweave 2", 2, 8, {}),
        ("pool 5 vs 7 wounded", 3, 7, {"arete": False}),
        ("pool 2 specialty", 2, 6, {"steady": True}),
    ],
)
def test_a_ritual_played_roll_by_roll(query, dice, difficulty, rules, rolls):
    played = oracle.ritual(dice, difficulty, 5, rolls, **rules)
    answer = odds(f"{query} extended need 5 rolls {rolls}")
    assert answer.outcomes == {end: chance(played, lambda c, e=end: c[0] == e) for end in ENDINGS}
    for made in range(rolls + 2):
        assert answer.distribution.exactly(made) == chance(played, lambda c, m=made: c[1] == m)


@pytest.mark.slow
@pytest.mark.parametrize("steady", [False, True])
def test_a_ritual_with_no_limit(steady):
    played = oracle.ritual(2, 8, 4, 60, steady=steady)
    answer = odds(f"arete 2 vs 8 extended need 4 {'steady' if steady else ''}")
    unfinished = played["failure", 60]
    assert answer.outcomes["failure"] == 0 < unfinished < Fraction(1, 10**6)
    assert 0 < answer.outcomes["success"] - chance(played, lambda c: c[0] == "success") < unfinished
    for made in range(60):
        assert answer.distribution.exactly(made) == chance(played, lambda c, m=made: c[1] == m)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "rules"),
    [("", {}), ("steady", {"steady": True}), ("botch revised", {"revised": True})],
)
@pytest.mark.parametrize("difficulty", [6, 9])
def test_best_play_for_the_whole_ritual(words, rules, difficulty):
    query = f"arete 2 vs {difficulty} extended need 4 reroll best {words}"
    limited = odds(f"{query} rolls 3").outcomes["success"]
    assert limited == oracle.best_ritual(2, difficulty, 4, 3, **rules)
    gap = odds(query).outcomes["success"] - oracle.best_ritual(2, difficulty, 4, 50, **rules)
    assert 0 < gap < Fraction(1, 10**4)


@pytest.mark.parametrize(("faces", "advice"), [((10, 3), "Reroll"), ((10, 10), "Keep")])
def test_dice_on_the_table_in_a_ritual(faces, advice):
    need = 6 if advice == "Reroll" else 2
    answer = odds(f"arete 2 vs 7 extended need {need} rolls 2 rolled {faces[0]} {faces[1]}")
    assert answer.outcomes["success"] == oracle.best_ritual(2, 7, need, 2, first=faces)
    assert answer.text().startswith(advice)


def test_paradox_is_earned_once():
    answer = odds("arete 3 forces 2 witnessed extended need 5")
    assert answer.facts["mean_paradox"] == 1 + 5 * answer.outcomes["botch"]


def test_a_ritual_with_no_dice_is_not_tried():
    answer = odds("pool 2 crippled extended need 3")
    assert (answer.outcomes["failure"], answer.distribution.mean()) == (1, 0)


def test_a_ritual_from_python():
    found = mage.ritual(3, 7, need=5, rolls=3, reroll="best")
    answer = odds("arete 3 vs 7 extended need 5 rolls 3 reroll best")
    assert (found.outcomes, found.distribution) == (answer.outcomes, answer.distribution)


@pytest.mark.slow
def test_a_long_ritual_is_within_the_limits_and_a_huge_one_is_refused(run):
    assert "left out" not in run("odds", "arete 5 extended need 30").prose
    assert "limit" in run("odds", "arete 1000 extended need 100000").refusal


@pytest.mark.parametrize(
    "words",
    [
        "arete 10 extended need 1000",
        "arete 10 extended need 1000 rolls 3",
        "arete 5 extended need 60 rolls 1000",
        "arete 10 extended need 1000 reroll best",
        "arete 10 extended need 3 rolls 100000 reroll best",
        "pool 1 extended need 100000",
    ],
)
def test_a_ritual_that_is_too_long_is_refused_in_little_memory(run, words):
    run("odds", "arete 1 extended need 2")
    tracemalloc.start()
    try:
        assert "limit on work" in run("odds", words).refusal
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


def test_best_play_with_a_floor_at_zero_never_botches():
    pool = FaultyPool(2, reroll="best", need=3, floored=True)
    assert Ritual(pool, None, steady=False).odds().outcomes["success"] == 1


@pytest.mark.parametrize(
    ("query", "rolls", "slack"),
    [("rolls 3", 3, 0), ("", 80, Fraction(1, 10**9))],
)
def test_the_rolls_that_a_success_takes(query, rolls, slack):
    ends = oracle.ritual(2, 6, 3, rolls, arete=False)
    won = {made: p for (end, made), p in ends.items() if end == "success"}
    mean = Fraction(sum(made * p for made, p in won.items()), sum(won.values()))
    answer = odds(f"pool 2 extended need 3 {query}")
    assert abs(answer.facts["mean_rolls_to_succeed"] - mean) <= slack


def test_the_text_leads_with_the_rolls_that_a_success_takes():
    answer = odds("arete 3 vs 7 extended need 5 rolls 3")
    assert round(answer.facts["mean_rolls_to_succeed"], 13) == Fraction("2.6364268025854")
    assert answer.text().index("takes 2.64 rolls") < answer.text().index("rolls is 2.61")
    assert "mean_rolls_to_succeed" not in odds("pool 1 extended need 3 rolls 2").facts


def test_the_rolls_that_best_play_takes_to_succeed():
    first, both = (oracle.best_ritual(1, 6, 2, rolls) for rolls in (1, 2))
    facts = odds("arete 1 extended need 2 rolls 2 reroll best").facts
    # A lone die rerolls its ten on the first roll, whether or not there is a second.
    assert facts["mean_rolls_to_succeed"] == (first + 2 * (both - first)) / both
