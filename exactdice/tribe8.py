"""The public name of `games/tribe8/library.py`, with the fights that the games share."""

from exactdice.api.duel import duel as duel
from exactdice.api.melee import melee as melee
from exactdice.games.tribe8.library import *  # noqa: F403
