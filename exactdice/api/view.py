"""What the web page needs besides the public functions."""

from exactdice.errors import ExactDiceError
from exactdice.games import Files, vocabulary
from exactdice.query.grid import UnchosenError
from exactdice.report.report import Report
from exactdice.report.screen import glance, view

__all__ = ["Report", "UnchosenError", "command_for", "glance", "in_our_notation", "view"]


def in_our_notation(query: str, dialect: str) -> str:
    return str(vocabulary((), dialect).asked(query).only())


def command_for(query: str, with_: Files, dialect: str | None) -> str:
    """The one that answers a bare query."""
    words = vocabulary(with_, dialect)
    try:
        return "table" if words.asked(query).axes else "odds"
    except ExactDiceError:
        from exactdice.query.tuning_words import offer_tune, spoken

        if spoken(query, words):
            return "tune"
        offer_tune(query, words)
        raise
