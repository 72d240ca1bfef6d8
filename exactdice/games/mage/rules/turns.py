"""House rules for a turn: who goes first, what may stand together, and the best order."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from exactdice.distribution.cases import Cases, sure
from exactdice.distribution.distribution import Distribution, d
from exactdice.errors import ExactDiceError
from exactdice.games.mage.rules.rolls import Roll
from exactdice.solve.play import Play, Turn

Left = frozenset[int] | None
"""The actions that have no place yet, or None once one has failed."""


def initiative(dexterity: int, wits: int) -> Distribution:
    """A character's initiative total. The highest goes first."""
    return d(10) + dexterity + wits


def placed(dexterity: int, rolls: Sequence[Roll]) -> list[Roll]:
    """The same rolls, each told its place in a legal turn."""
    declared = [roll for roll in rolls if not roll.undeclared]
    _require_legal(dexterity, rolls, declared)
    places = iter(range(1, len(declared) + 1))
    others = iter(range(len(declared), len(rolls)))
    return [
        replace(roll, after=next(others))
        if roll.undeclared
        else replace(roll, action=(next(places), len(declared)))
        for roll in rolls
    ]


def _require_legal(dexterity: int, rolls: Sequence[Roll], declared: Sequence[Roll]) -> None:
    if len(declared) > dexterity:
        raise ExactDiceError(
            f"A character declares at most Dexterity actions: this turn declares {len(declared)} "
            f"with Dexterity {dexterity}."
        )
    magick = [roll for roll in declared if roll.kind == "arete"]
    if len(rolls) > 1 and not all(roll.focused for roll in magick):
        raise ExactDiceError(
            "Magick takes the whole turn unless it is focused through another action, "
            "so no other action, declared or undeclared, can stand beside it."
        )
    has_focus = any(roll.kind in ("pool", "dodge", "willpower") for roll in declared)
    if any(roll.focused for roll in magick) and not has_focus:
        raise ExactDiceError(
            "Focused magick needs another declared action to focus through, such as a pool."
        )


def best_order(success: Sequence[Sequence[Fraction]]) -> tuple[list[int], Fraction]:
    """The order in which all most likely succeed, given each action's chance in each place.

    Places are filled from the last, and among equal orders the nearest to the declared one wins.
    """

    def turn(left: Left) -> Turn[Left, int] | None:
        if not left:
            return None
        chances = {action: success[action][len(left) - 1] for action in sorted(left, reverse=True)}
        return Turn({a: Cases.of({left - {a}: p, None: 1 - p}) for a, p in chances.items()})

    start: Cases[Left] = sure(frozenset(range(len(success))))
    play = Play(start, turn, lambda left: Fraction(left is not None))
    return list(play.policy.values())[::-1], play.worth
