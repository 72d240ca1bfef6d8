"""Best play: dice are rerolled one at a time, and only while that makes success likelier."""

from collections import Counter
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from exactdice import limits
from exactdice.distribution.cases import Cases, sure
from exactdice.distribution.distribution import Distribution, d
from exactdice.games.mage.rules.d10 import Die
from exactdice.series import work
from exactdice.solve.play import Play, Turn

WAYS = ("always", "never", "best")


class Table(NamedTuple):
    """What lies before the player."""

    net: int
    rerolls: int


Tables = Cases[Table]


class BestPlay(NamedTuple):
    net: Distribution
    policy: Mapping[Table, str]
    """Whether to "stop" or "reroll", wherever best play can get to and success is still open."""


@work.cached(16)
def first_throw(dice: int, die: Die, difficulty: int) -> Tables:
    limits.at_most(dice, limits.BEST_REROLL_DICE, "The pool for best play")
    last = d(face.score(difficulty) for face in die if not face.may_reroll)
    again = d([face.score(difficulty) for face in die if face.may_reroll] or [0])
    return Cases.of(
        {
            Table(net, rerolls): chance * share
            for rerolls, chance in (dice @ d(int(face.may_reroll) for face in die)).items()
            for net, share in (rerolls @ again + (dice - rerolls) @ last).items()
        }
    )


@work.cached(16)
def _changes(die: Die, difficulty: int) -> Tables:
    counts = Counter(Table(face.score(difficulty), 0 if face.may_reroll else -1) for face in die)
    del counts[Table(0, 0)]  # Such a face changes nothing, so whoever rerolled would reroll again.
    return Cases(counts)


def after_one(table: Table, die: Die, difficulty: int) -> Tables:
    """Where one reroll leads."""
    changes = _changes(die, difficulty).ways.items()
    return Cases({Table(table.net + net, table.rerolls + more): n for (net, more), n in changes})


def best_rerolls(
    start: Tables, die: Die, difficulty: int, success_at: Callable[[int], Fraction]
) -> BestPlay:
    """`success_at` gives the chance of success with a final net, and must reach 1."""
    success_at = cache(success_at)
    settled = cache(lambda net: success_at(net) == 1)

    def turn(table: Table) -> Turn[Table, str] | None:
        if not table.rerolls or settled(table.net):
            return None
        return Turn(
            {"stop": sure(Table(table.net, 0)), "reroll": after_one(table, die, difficulty)}
        )

    merged = start.mapped(lambda table: Table(table.net, 0) if settled(table.net) else table)
    play = Play(merged, turn, lambda table: success_at(table.net))
    return BestPlay(Distribution(play.endings.mapped(lambda table: table.net).ways), play.policy)
