"""The public name of `games/mage/library.py`, with the fights that the games share."""

from exactdice.api.duel import duel as duel
from exactdice.api.melee import melee as melee
from exactdice.games.mage.library import *  # noqa: F403
