"""Mage's query words."""

from exactdice.query.games import Game
from exactdice.query.mage import parser

GAME = Game(
    "Mage",
    parser.FIRST_WORDS,
    parser.OTHER_WORDS,
    parser.parse,
    parser.axis,
    runner=parser.runner,
    letters=f"{__name__}.letters",
)
