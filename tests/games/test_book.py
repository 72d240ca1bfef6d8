"""`book` turns the house rules off."""

from fractions import Fraction

import pytest

from exactdice import compare, odds
from tests.oracles import mage


@pytest.mark.parametrize(
    ("query", "means"),
    [
        ("arete 2 vs 7 book", "arete 2 vs 7 reroll never"),
        ("arete 2 vs 7 RAW", "arete 2 vs 7 reroll never"),
        ("raw odds of arete 2 vs 7", "arete 2 vs 7"),
        ("pool 4 specialty book", "pool 4 specialty"),
        ("arete 3 book against counter basic 2", "arete 3 reroll never against counter basic 2"),
        ("arete 3 against arete 2 book", "arete 3 reroll never against arete 2 reroll never"),
        ("by the book, arete 3 against arete 2", "arete 3 against arete 2 book"),
        ("arete 2 vs 7 not book", "arete 2 vs 7"),
        ("skill 1 vs 4 no house rules", "skill 1 vs 4 fumble always"),
        ("skill 2 against skill 1 book", "skill 2 against skill 1 ties standard fumble always"),
        ("skill 2 vs 6 rolled 6 6 book", "skill 2 vs 6 rolled 6 6 crit plus fumble always"),
    ],
)
def test_it_means(query, means):
    assert odds(query).query == odds(means).query


@pytest.mark.parametrize("words", ["book", "ties standard"])
def test_in_initiative_all_who_share_a_phase_act_at_once(words, run):
    found = run("initiative", f"A=sense 2 {words}", "B=sense 1", "--json").json
    # The higher of two dice is k in 2k - 1 ways, but two sixes are a 7, which B cannot reach.
    ahead = sum((2 * k - 1) * (k - 1) for k in range(1, 7)) + 1
    assert found["first"]["A"] == str(Fraction(ahead, 6**3))
    assert found["tie"] == found["shares_phase"]["A"] == str(Fraction(35, 6**3))


def test_arete_is_an_ordinary_pool():
    outcomes = odds("arete 2 vs 7 book").outcomes
    assert outcomes == mage.outcomes(mage.nets(2, 7, rerolls=False))
    assert outcomes["success"] == Fraction(14, 25)


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("arete 3 vs 7 need 3 rolled 10 7 2", "Reroll a ten"),
        ("arete 3 forces 2 damage", "Reroll every ten"),
        ("skill 3+1 vs 8 rolled 6 6 2", "Roll on the table"),
        ("skill 3 vs 7", "Best play"),
        ("skill 3 vs 4", "take average"),
    ],
)
def test_no_house_rule_is_advised(query, advice):
    assert advice in odds(query).text()
    assert advice not in odds(f"{query} book").text()


@pytest.mark.parametrize(
    ("query", "book"),
    [
        ("arete 2 vs 6", "arete 2 vs 6 reroll never"),
        ("arete 2 reroll best any of 3", "arete 2 reroll never any of 3"),
        ("skill 2 vs 4 take average", "skill 2 vs 4 fumble always"),
        ("skill 3 crit table against skill 2", "skill 3 against skill 2 book"),
    ],
)
def test_compare_sets_a_roll_beside_the_book(query, book, run):
    assert compare(query, book=True).json() == compare(query, book).json()
    text = run("compare", *query.split(), "--book").out
    assert text.startswith("A (house rules): ") and "\nB (book): " in text


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (["odds", "arete 3 reroll best book"], "is a house rule"),
        (["odds", "skill 2 vs 4 take average book"], "is a house rule"),
        (["odds", "dodge 7 undeclared after 2 book"], "house rule for a turn"),
        (["turn", "pool 5", "dodge 4 book"], "house rule for a turn"),
        (["odds", "dex 3 wits 2 book"], "Wits + Alertness"),
        (["initiative", "dex 3 wits 2 book", "dex 2 wits 2"], "Wits + Alertness"),
        (["compare", "dex 3 wits 2", "--book"], "Wits + Alertness"),
        (["compare", "2d6", "--book"], "no house rule"),
    ],
)
def test_it_is_refused_with_the_reason(arguments, reason, run):
    done = run(*arguments)
    assert done.status == 2 and reason in done.err
