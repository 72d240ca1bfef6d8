"""Every word is used, or the question is refused: seeded questions in both games."""

import re
from functools import cache
from random import Random

import pytest

from exactdice import ExactDiceError
from exactdice.games import vocabulary

WORDS = vocabulary()

# Each part is in the plain form first, and then as it is spoken. No part is what holds unsaid.
GROUPS = ["any of {k}", "all of {k}", "2 of 5", "2 out of {d}", "tries {k}", "{k} attempts"]
MAGE_ROLLS = [
    ["arete {n}", "{n} arete", "enlightenment {n}"],
    ["pool {n}", "{n} dice"],
    ["dex {n} + brawl {m}", "{n} strength plus {m} melee"],
]
MAGE_OPTIONS = [
    ["vs {d}", "at difficulty {d}", "diff {d}"],
    ["mod +{m}", "+{m} difficulty", "at +{m}"],
    ["need {k}", "{k} successes", "at least {k}"],
    ["willpower", "spending willpower", "wp"],
    ["specialty", "speciality"],
    ["tens double", "double tens"],
    ["botch revised", "revised botches"],
    ["wounded", "mauled"],
    ["fast", "fast casting"],
    ["quintessence {m}", "{m} quint"],
    ["forces {m} vulgar", "mind {m} witnessed", "sphere {m} vulgar"],
    ["reroll best", "best play"],
    ["extended need {k}", "extended need {k} rolls {d}", "ritual needing {k} steady"],
    ["damage {k} soak {m}", "damage", "{k} damage, firearm"],
    ["action 1 of {k}", "action 2 of 2 focused"],
    ["rolled 10 7 2", "rolled 9 4", "rolled 10 10 2 then 10 4"],
    GROUPS,
    ["book"],
]
MAGE_OTHERS = [
    *(f"against {kind} {{m}}" for kind in ("pool", "dodge", "willpower", "counter sphere")),
    "against counter anti {m} quintessence {k}",
    "against dodge {n} undeclared strict after {m}",
    "against pool {n} vs {d} mod -1 specialty willpower hurt",
    "against arete {m} reroll never",
]
TRIBE_ROLLS = [
    ["skill {n}+{m}", "skill {n} agi -{m}", "archery {n}/+{m}"],
    ["attack {n}-{m}", "defense {n}+{m}", "sense {n}+{m}"],
    ["attribute +{m}", "psy -{m}", "unskilled +{m}"],
]
TRIBE_OPTIONS = [
    ["mod -{m}", "at +{m}", "light wound"],
    ["crit table", "critical", "crit best"],
    ["fumble psy {m}", "fumble always"],
    ["take average", "taking high", "take high bare"],
    ["need {k}", "margin {k}"],
    ["draws win", "ties standard"],
    ["synthesis", "combat"],
    ["damage {d} stamina 2{m}", "damage {d} wounds 12/2{m}/50 armor {m}"],
    ["rolled 6 6 2", "rolled 6 3", "rolled 6 6 2 then 6 6", "rolled 6 6 then 4"],
    GROUPS,
    ["book"],
]
TRIBE_OTHERS = [
    *["vs {d}", "threshold {d}"] * 3,
    *(f"against {kind} {{n}}+{{m}}" for kind in ("skill", "defense", "attack")),
    "against skill {n}-{m} mod +1 crit table",
    "against skill {n}+{m} take average",
]
GAMES = {
    "Mage": (MAGE_ROLLS, MAGE_OPTIONS, ["", "", "", "", *MAGE_OTHERS]),
    "Tribe 8": (TRIBE_ROLLS, TRIBE_OPTIONS, TRIBE_OTHERS),
}
# Each says only what the words beside it already do, as "casting" does in "fast casting".
IMPLIED = {
    "against",
    "at",
    "casting",
    "counter",
    "difficulty",
    "mod",
    "of",
    "out",
    "plus",
    "spending",
    "table",
}
# A trait counts by its number, whatever it is called.
TRAITS = {"agi", "archery", "brawl", "dex", "melee", "pool", "skill"}


def read(text):
    try:
        return WORDS.parse(text)
    except ExactDiceError:
        return None


@cache
def accepted(game):
    rolls, options, others = GAMES[game]
    random, found = Random(game), {}
    while len(found) < 150:
        chosen = [random.choice(rolls), *random.sample(options, random.randint(0, 4))]
        parts = [*map(random.choice, chosen), random.choice(others)]
        parts = [
            part.format(
                n=random.randint(2, 5),
                m=random.randint(1, 3),
                k=random.randint(2, 4),
                d=random.choice([4, 5, 7, 8]),
            )
            for part in filter(None, parts)
        ]
        text = ", ".join(parts)
        if question := read(text):
            found[text] = parts, question
    return found


@pytest.mark.parametrize("game", GAMES)
def test_a_title_and_a_query_read_back(game):
    for _, question in accepted(game).values():
        for again in (str(question), question.title(), f"{question.title()} ({game})"):
            asked = WORDS.asked(again)
            assert (asked.game, str(asked.only())) == (game, str(question)), again
        assert read(question.title()).title() == question.title()


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_every_number_and_word_matters(game):
    answered = 0
    for text, (_, question) in accepted(game).items():
        for found in re.finditer("[0-9]+|[a-z]+", text):
            word = found[0]
            others = ["", str(int(word) + 1)] if word.isdigit() else ["zzyzx"]
            others += [""] * (word.isalpha() and word not in IMPLIED)
            for other in others:
                changed = f"{text[: found.start()]}{other}{text[found.end() :]}"
                answered += (asked := read(changed)) is not None
                is_restated = "book" in text and word in ("fumble", "always", "ties", "standard")
                assert asked != question or word in TRAITS or is_restated, (text, changed)
    assert answered > 300


@pytest.mark.parametrize("denial", ["no", "not", "without"])
@pytest.mark.parametrize("game", GAMES)
def test_a_denied_option_is_never_on(game, denial):
    answered = 0
    for parts, question in list(accepted(game).values())[:80]:
        for place in range(1, len(parts)):
            denied = read(
                ", ".join([*parts[:place], f"{denial} {parts[place]}", *parts[place + 1 :]])
            )
            assert denied != question, (parts, place)
            if denied and " " not in parts[place]:
                answered += 1
                without = read(", ".join([*parts[:place], *parts[place + 1 :]]))
                # With dice on the table, best play is the default, and "no critical" is not that.
                assert str(denied) == str(without) or "rolled" in str(denied), (parts, place)
    assert answered


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_refusal_quotes_what_was_typed_and_offers_what_works(game):
    random = Random(game)
    for text in list(accepted(game))[:60]:
        words = text.upper().split()
        words.insert(random.randint(1, len(words)), "Gloomily")
        typed = " ".join([*words, "Zzyzx"])
        try:
            WORDS.parse(typed)
        except ExactDiceError as error:
            message, (start, end) = str(error), error.span
        else:
            pytest.fail(typed)
        problem, advice = re.split(r'(?<=")\. ', message, maxsplit=1)
        assert all(said in typed for said in re.findall('"(.*?)"', problem)), message
        assert typed[start:end] in problem, message
        offers = [said for said in re.findall('"(.*?)"', advice) if said != "exactdice rules"]
        assert offers and all(map(read, offers)), message


def test_a_word_that_picks_a_game_at_once_is_in_no_other_table():
    for game in WORDS.games():
        for other, table in WORDS.tables("QUESTION").items():
            known = {*table.words, *(name[0] for name in table.names)}
            assert other == game.name or known.isdisjoint(game.own_words)
