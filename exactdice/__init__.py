"""Exact odds for tabletop dice: fractions, never samples or cut-offs."""

from exactdice.errors import ExactDiceError, LimitError
from exactdice.version import VERSION

TYPE_CHECKING = False  # `typing` is slow to import, and the command is not guarded until this ends.

__version__ = VERSION
__all__ = [
    "Answer",
    "Distribution",
    "ExactDiceError",
    "LimitError",
    "cards",
    "check",
    "compare",
    "d",
    "duel",
    "formula",
    "initiative",
    "mage",
    "melee",
    "odds",
    "rule",
    "rules",
    "table",
    "tribe8",
    "tune",
    "turn",
    "verify",
]

if TYPE_CHECKING:
    from exactdice import mage, tribe8
    from exactdice.api.cards import cards
    from exactdice.api.check import check
    from exactdice.api.compare import compare
    from exactdice.api.duel import duel
    from exactdice.api.formula import formula
    from exactdice.api.initiative import initiative
    from exactdice.api.melee import melee
    from exactdice.api.odds import odds
    from exactdice.api.rule import rule
    from exactdice.api.rules import rules
    from exactdice.api.table import table
    from exactdice.api.tune import tune
    from exactdice.api.verify import verify
    from exactdice.distribution.distribution import Distribution, d
    from exactdice.games.mage.turn import turn
    from exactdice.query.answer import Answer
else:
    _HOMES = {
        "Answer": "query.answer",
        "Distribution": "distribution.distribution",
        "d": "distribution.distribution",
    }

    def __getattr__(name: str) -> object:
        # Each name loads on first use, so that one question does not wait for them all.
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from importlib import import_module

        from exactdice import api

        if name in _HOMES:
            found = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
            return found
        return import_module(f"{__name__}.{name}") if name in api.GAMES else api.function(name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
