"""House rule: each extra six is worth +1 or a roll on the critical table."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from exactdice.distribution.cases import Cases
from exactdice.distribution.distribution import Distribution, as_roll, looping
from exactdice.errors import ExactDiceError
from exactdice.games.tribe8.rules.dice import SIX, Hand, gathered
from exactdice.series import work
from exactdice.solve.chains import endings

WAYS = ("plus", "table", "best")
PLUS = 1
SIXTH = Fraction(1, SIX)
REROLL = None
"""In place of a bonus, the lowest die may be rerolled. A six is then a new extra six."""


class Row(NamedTuple):
    name: str
    bonus: int | None
    effect: str
    runs_on: bool = False


TABLE = (
    Row("luck", REROLL, "reroll the lowest die"),
    Row("speed", 0, "half the time, or +1 initiative"),
    Row("style", +1, "onlookers are impressed"),
    Row("insight", 0, "a second result, or pick the hit location"),
    Row("trance", +1, "a mild special effect"),
    Row("river", +2, "+1 more for each six in a row", runs_on=True),
)


def sixes_in_a_row() -> Distribution:
    return looping(ends=[0] * (SIX - 1), repeats=[1])


def second_result(total: int) -> int:
    """Insight's."""
    return max(total - 2, 1)


def spent(hand: Hand) -> Hand:
    """With no extra six left, the other dice no longer matter."""
    return Hand(hand.extra_sixes - 1, hand.other_dice) if hand.extra_sixes > 1 else Hand()


def table_roll(hand: Hand) -> Iterator[tuple[Row, Hand, Fraction]]:
    """An extra six, if there is one, goes on the table: the row, the hand left and the chance."""
    left = spent(hand)
    for row in TABLE if hand.extra_sixes else ():
        if row.bonus is REROLL and hand.other_dice:
            yield row, Hand(hand.extra_sixes, hand.other_dice - 1), SIXTH * SIXTH
            yield row, left, SIXTH * (1 - SIXTH)
        else:
            yield row, left, SIXTH


class Progress(NamedTuple):
    """Where the table stands, after some dice that were thrown for it."""

    hand: Hand
    rows: tuple[Row, ...] = ()
    gained: int = 0
    is_running: bool = False
    """Whether the river's next die is still to come."""
    is_rerolling: bool = False
    """Whether luck's is."""

    def after(self, face: int) -> "Progress":
        (extra_sixes, other_dice), rows, gained, is_running, is_rerolling = self
        if is_running:
            return Progress(self.hand, rows, gained + (face == SIX), is_running=face == SIX)
        if is_rerolling:
            return Progress(
                Hand(extra_sixes + (face == SIX), other_dice - (face == SIX)), rows, gained
            )
        if not extra_sixes:
            raise ExactDiceError(
                f'The {face} after "then" is a die too many: no extra six is left.'
            )
        row, hand = TABLE[face - 1], Hand(extra_sixes - 1, other_dice)
        rerolls = row.bonus is REROLL and other_dice > 0
        return Progress(hand, (*rows, row), gained + (row.bonus or 0), row.runs_on, rerolls)

    def hands(self) -> dict[Hand, Fraction]:
        """The chance of each, once luck's die has fallen."""
        if not self.is_rerolling:
            return {self.hand: Fraction(1)}
        return gathered((self.after(face).hand, SIXTH) for face in range(1, SIX + 1))

    def bonus(self) -> Distribution:
        """What the rows that have come add up to."""
        return sixes_in_a_row() + self.gained if self.is_running else as_roll(self.gained)


def _rows_with_a_bonus(
    hands: Iterable[tuple[Hand, Fraction]], unseen: Row | None, each: int = 1
) -> Cases[int]:
    """So much for each, when the table is always taken. Ways that meet `unseen` are lost."""

    def step(state: tuple[Hand, int]) -> Cases[tuple[Hand, int]] | None:
        hand, rows = state
        rolls = (roll for roll in table_roll(hand) if roll[0] != unseen)
        moves = (((left, rows + each * (row.bonus is not REROLL)), p) for row, left, p in rolls)
        return Cases.of(gathered(moves)) if hand.extra_sixes else None

    return endings(Cases.of({(hand, 0): p for hand, p in hands}), step).mapped(lambda end: end[1])


@work.cached(16)
def table_bonus(hands: frozenset[tuple[Hand, Fraction]], unseen: Row | None = None) -> Distribution:
    """What the table adds when it is always taken: so many rows with a bonus, each like another.

    It may be given that one row is `unseen`.
    """
    one_row = Distribution.mix(
        (sixes_in_a_row() + row.bonus if row.runs_on else row.bonus, 1)
        for row in TABLE
        if row.bonus is not None and row != unseen
    )
    return Distribution(_rows_with_a_bonus(hands, unseen).ways) @ one_row


def row_chances(hands: Mapping[Hand, Fraction]) -> dict[Row, Fraction]:
    """The chance of seeing each row at least once, when the table is always taken."""
    missed = {row: _rows_with_a_bonus(hands.items(), row, 0).chances() for row in TABLE}
    return {row: sum(hands.values(), Fraction(0)) - missed[row].get(0, 0) for row in TABLE}
