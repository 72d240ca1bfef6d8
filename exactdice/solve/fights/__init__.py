"""Fights between two sides, in any game.

A game says what a round is, as a `combatant`. `fate` finds what a round does to one fighter,
`rings` joins everyone's fates into the round, and `fight` follows the rounds to the finish.
"""
