"""Each format is a module with `render(deck, paper)`, loaded only when it is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING

from exactdice.figures import listed_up_to

if TYPE_CHECKING:
    from exactdice.report.deck import Deck

EXTENSIONS = {
    "text": ".txt",
    "markdown": ".md",
    "csv": ".csv",
    "json": ".json",
    "html": ".html",
    "latex": ".tex",
    "pdf": ".pdf",
}
PAPERS = ("a4", "letter", "a5")
_NO_FONT = {
    "pdf": "No font on this computer has {}, so the PDF shows a box there.",
    "latex": "LaTeX's usual fonts lack {}. Set a font that has them, or use PDF or HTML.",
}
_MOST_NAMED = 8


def render(deck: "Deck", name: str, paper: str = PAPERS[0]) -> bytes:
    made: str | bytes = import_module(f"{__name__}.as_{name}").render(deck, paper)
    if isinstance(made, bytes):
        return made
    # Excel reads a CSV as UTF-8 only when it has a byte-order mark.
    return made.encode("utf-8-sig" if name == "csv" and not made.isascii() else "utf-8")


def warnings(deck: "Deck", name: str) -> list[str]:
    """What will not print as it was typed."""
    if name not in _NO_FONT:
        return []
    lacking = sorted(set(import_module(f"{__name__}.as_{name}").missing(deck.words())))
    named = [f"{c if c.isprintable() else '?'} (U+{ord(c):04X})" for c in lacking]
    return [_NO_FONT[name].format(listed_up_to(named, _MOST_NAMED))] if lacking else []
