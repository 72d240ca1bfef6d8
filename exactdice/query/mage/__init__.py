"""Mage's query words."""

from typing import TYPE_CHECKING

from exactdice.query.games import Game
from exactdice.query.mage import parser

if TYPE_CHECKING:
    from exactdice.query.letters import Symbolic


def _lettered(text: str) -> "Symbolic | None":
    from exactdice.query.mage.letters import lettered

    return lettered(text)


GAME = Game(
    "Mage",
    parser.FIRST_WORDS,
    parser.OTHER_WORDS,
    parser.parse,
    parser.axis,
    runner=parser.runner,
    lettered=_lettered,
)
