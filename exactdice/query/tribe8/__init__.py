"""Tribe 8's query words."""

from exactdice.query.games import Game
from exactdice.query.tribe8 import parser

GAME = Game(
    "Tribe 8",
    parser.FIRST_WORDS,
    parser.OTHER_WORDS,
    parser.parse,
    parser.axis,
    runner=parser.runner,
)
