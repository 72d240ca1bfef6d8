"""Mage's usual mistakes, each as a roll that can be solved and, if it is legal, asked for."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from exactdice.distribution.distribution import Distribution
from exactdice.distribution.odds import Odds
from exactdice.errors import ExactDiceError
from exactdice.games.mage.allowed import require_allowed
from exactdice.games.mage.matchup import Matchup
from exactdice.games.mage.rules.mistakes import MISREADINGS, MISTAKES, FaultyPool
from exactdice.games.mage.rules.rolls import Roll
from exactdice.query.question import Suspect
from exactdice.query.suspects import combined, made


def suspects(question: Matchup) -> Iterator[Suspect]:
    actor, resister = question.actor, question.resister

    def suspect(names: list[str], mine: FaultyPool, theirs: FaultyPool | None) -> Suspect:
        first = _as_roll(actor, mine)
        second = _as_roll(resister, theirs) if resister and theirs else None
        query = None
        if first and (second or not resister):
            query = _query(replace(question, actor=first, resister=second))
        return Suspect(names, partial(question.odds_with, mine, theirs), query)

    for mistake in MISREADINGS:
        misread = replace(question, actor=mistake.made_in(actor))
        for one in (misread, replace(question, resister=resister and mistake.made_in(resister))):
            if one != question:
                yield Suspect([mistake.description], one.solve, _query(one))
    if not resister:
        total = f"{actor.pool().dice}d10"
        yield Suspect(["the dice are added up, and not counted"], partial(_summed, actor), total)
    mine, theirs = _faultless(actor), _faultless(resister) if resister else None
    for chosen in combined(mine, MISTAKES):
        names = [mistake.description for mistake in chosen]
        yield suspect(names, made(chosen, mine), theirs)
        # One roller usually rolls for both sides.
        if theirs and (also := replace(made(chosen, theirs), botch=theirs.botch)) != theirs:
            yield suspect([f"{name}, on both sides" for name in names], made(chosen, mine), also)
    other = "the attacker" if question.is_defence else "the resister"
    for error in MISTAKES:
        if theirs and error.made_in(theirs) != theirs:
            yield suspect([f"for {other}, {error.description}"], mine, error.made_in(theirs))


def _summed(roll: Roll) -> Odds:
    return Odds({}, roll.pool().dice @ Distribution(range(1, 11)))


def _faultless(roll: Roll) -> FaultyPool:
    return FaultyPool(**vars(roll.pool()))


def _as_roll(roll: Roll, pool: FaultyPool) -> Roll | None:
    """The roll changed so that it comes to this pool, if one does."""
    if shift := pool.difficulty - roll.final_difficulty():
        spent = roll.quintessence if roll.kind == "anti" else None
        plain = replace(roll, effect=None, mod=0, fast=False, quintessence=spent)
        # Damage depends on the Sphere's name, so there the effect stays.
        if roll.effect and roll.damage is not None:
            roll = replace(roll, mod=roll.mod + shift)
        else:
            roll = replace(plain, difficulty=pool.difficulty)
    dice = roll.dice + pool.dice - roll.pool().dice
    changed = replace(roll, dice=dice, reroll=pool.reroll, botch=pool.botch, tens=pool.tens)
    return changed if _faultless(changed) == pool else None


def _query(question: Matchup) -> str | None:
    """Its words, if the rules allow it."""
    with suppress(ExactDiceError):
        require_allowed(*question.rolls())
        return str(question)
    return None
