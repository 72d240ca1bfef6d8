"""What a game must say of a fighter: when they strike, and what a blow does to them.

In a round, everyone strikes one enemy once, the greatest standing first. Those with equal
standings strike at once. Standings that begin with the same number share a phase.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple, Self

from exactdice.distribution.race import Standing

EDGE, DOWN, DEAD = 16, 32, 33
"""Between rounds, a fighter's condition is DOWN, DEAD, or the harm that they have taken, which
never heals. EDGE is added if their last stroke gave them an edge for one round."""


class Body(NamedTuple):
    """A fighter within a round."""

    harm: int = 0
    note: int = 0
    """Whatever else the game must remember until the round is over."""
    down: int = 0
    """DOWN or DEAD, for one who no longer strikes or is struck."""


class Stroke(NamedTuple):
    """All that a blow's effect turns on, beside who strikes it."""

    penalty: int = 0
    edge: int = 0
    """EDGE, if it gives the striker one."""


class Combatant(ABC):
    """One object stands for all who are alike."""

    harms: Sequence[int]
    """All with which they may begin a round. The first is that with which they begin the fight."""
    worst_blow: int
    """The most that one blow can weigh on their own stroke in that round, as so much harm."""
    edges: Mapping[int, Fraction] = {0: Fraction(1)}
    """The chance that a stroke gives them each edge."""

    @abstractmethod
    def turns(self, condition: int, is_first: bool) -> Mapping[Standing, Fraction]:
        """The chance of each standing in a round."""

    @abstractmethod
    def penalty(self, body: Body) -> int | None:
        """On a stroke that is made now, or None if none can be."""

    @abstractmethod
    def ways(self, striker: Self, stroke: Stroke) -> int:
        """In how many ways a blow at this fighter is counted, whatever their body."""

    @abstractmethod
    def struck(self, body: Body, met: Body, striker: Self, stroke: Stroke) -> Mapping[Body, int]:
        """The ways to each body. All blows that fall at once meet the same body, `met`."""

    def after_phase(self, body: Body) -> Mapping[Body, int]:
        """Its ways are among those of the blows before it."""
        return {body: 1}
