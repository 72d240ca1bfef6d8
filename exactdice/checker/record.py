"""One roll as a log holds it. Every reader gives these."""

import re
from decimal import Decimal
from typing import NamedTuple

from exactdice.errors import ExactDiceError
from exactdice.query.printed import Printed

OURS = ""
"""The dialect of a formula that its reader has already put into our notation."""

_TIEBREAKER = re.compile(r"(?<=[0-9])(?<![d.])\.[0-9]+(?=\s*(\[[^\]]*\])?\s*(&\{tracker\}\s*)?$)")
_LAST_TERM = re.compile(r"([-+])[\s(]*[0-9]+$")
_DECIMAL = re.compile(r"-?[0-9]{1,15}([.,][0-9]+)?")


class Record(NamedTuple):
    total: str | None
    """As it is written. None when only the dice are."""
    formula: str = ""
    dice: tuple[Printed, ...] = ()
    dialect: str | None = None
    """None unless the shape of the log tells."""
    only_faces: bool = False
    """A game system made the total in its own way, so only the dice with `sides` are tested."""
    text: str = ""
    """The roll as it stands in free text, which may be cut short."""
    is_doubtful: bool = False
    """Something beside the formula may have changed the total, so a wrong one proves nothing."""

    @property
    def is_understood(self) -> bool:
        return not self.text or self.total is not None or bool(self.dice)

    def without_tiebreaker(self) -> "Record":
        """Initiative is often 1d20+3+0.14, and the decimal is no part of the roll."""
        decimal = _TIEBREAKER.search(self.formula)
        if not decimal or not _DECIMAL.fullmatch(self.total or ""):
            return self
        formula = self.formula[: decimal.start()]
        if not (term := _LAST_TERM.search(formula)):
            return self
        total = Decimal(str(self.total).replace(",", ".")) - Decimal(term[1] + decimal[0])
        return self._replace(formula=formula, total=str(round(total, 6)))


class MixedKindsError(ExactDiceError):
    """Passing over such results, such as every named outcome among numbers, would bias the test."""


class NotTestableError(ExactDiceError):
    """A record that was read, but holds a roll that cannot be tested. It never stops a check."""


class NotUnderstoodError(NotTestableError):
    """Its result may be the reason, so the rolls that are left may be no fair sample."""


class NoRollError(NotTestableError):
    """A record with nothing in it to test, such as a sum with no dice."""
