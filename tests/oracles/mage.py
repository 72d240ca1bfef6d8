"""Mage, one die at a time, with the bugs that a roller may be given."""

from fractions import Fraction
from functools import cache

from tests.oracles.enumeration import chance, every_way, gathered, jointly, summed

DEPTH = 16
"""A die that is cut off here has a net of 15 or more, so low nets of small pools are exact."""


def die(roll, difficulty, rerolls=True, bug=None):
    net, rerolled = 0, False
    while True:
        face = roll(10) - (bug == "0 to 9")
        if face >= difficulty + (bug == ">") or (rerolled and bug == "rerolls succeed"):
            net += 2 if face == 10 and bug == "double" else 1
        elif face == 1 and bug != "no cancel" and not (rerolled and bug == "rerolls don't cancel"):
            net -= 1
        if face != 10 or not rerolls or (rerolled and bug == "one reroll"):
            return net
        rerolled = True


@cache
def nets(dice, difficulty, rerolls=True, bug=None):
    return summed(every_way(lambda roll: die(roll, difficulty, rerolls, bug), DEPTH), dice)


def outcomes(net, need=1):
    botch, short = chance(net, lambda n: n < 0), chance(net, lambda n: n < need)
    return {"botch": botch, "failure": short - botch, "success": 1 - short}


def revised_botch(dice, difficulty):
    def botches(roll):
        faces = [roll(10) for _ in range(dice)]
        return max(faces) < difficulty and 1 in faces

    return every_way(botches)[True]


def resisted_success(actor, resister, need=1):
    """Exact if the resister is finite, and otherwise too high by at most what was cut off."""
    return 1 - jointly(lambda a, r: a - max(r, 0) < need, actor, resister)[True]


def best_success(dice, difficulty, wins):
    """Expectimax over the faces, where wins(net) is the chance of success with a final net."""

    def score(face):
        return (face >= difficulty) - (face == 1)

    @cache
    def value(net, tens):
        if not tens or wins(net) == 1:
            return wins(net)
        again = sum(value(net + score(f), tens - (f != 10)) for f in range(1, 11))
        return max(wins(net), Fraction(again, 10))

    def throw(roll):
        faces = [roll(10) for _ in range(dice)]
        return sum(map(score, faces)), faces.count(10)

    return sum(p * value(*table) for table, p in every_way(throw).items())


def floored(net):
    return gathered((max(value, 0), p) for value, p in net.items())
