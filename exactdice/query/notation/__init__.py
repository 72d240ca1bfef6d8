"""Dice notation as query words."""

import re
from typing import TYPE_CHECKING

from exactdice.query.games import Game
from exactdice.query.notation import parser

if TYPE_CHECKING:
    from exactdice.query.letters import Symbolic


def _lettered(text: str) -> "Symbolic | None":
    from exactdice.query.notation.letters import lettered

    return lettered(text)


GAME = Game(
    "dice notation",
    parser.FUNCTIONS,
    ("vs", "against"),
    parser.parse,
    parser.axis,
    opening=re.compile(r"[-+(.0-9]|[a-z]? ?d ?([0-9%{\[-]|f|[a-z]\b)|d$"),
    lettered=_lettered,
)
