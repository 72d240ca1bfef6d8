"""Three games as a programmer would solve them: memoised functions, in fractions."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product


def _yahtzee(score):
    """The worth of a turn, as a function of the boxes that are open."""

    @cache
    def throws(dice):
        ways = Counter(tuple(sorted(throw)) for throw in product(range(1, 7), repeat=dice))
        return [(throw, Fraction(count, 6**dice)) for throw, count in ways.items()]

    @cache
    def keeps(dice):
        return {kept for size in range(6) for kept in combinations(dice, size)}

    @cache
    def thrown(boxes, dice, left):
        if not left:
            return score(boxes, dice)
        return max(keeping(boxes, kept, left - 1) for kept in keeps(dice))

    @cache
    def keeping(boxes, kept, left):
        return sum(
            chance * thrown(boxes, tuple(sorted(kept + new)), left)
            for new, chance in throws(5 - len(kept))
        )

    return lambda boxes: keeping(boxes, (), 2) if boxes else 0


def yahtzee_turn():
    return _yahtzee(lambda _, dice: int(len(set(dice)) == 1))("yahtzee")


def upper_section(boxes=range(1, 7)):
    def score(boxes, dice):
        return max(box * dice.count(box) + game(boxes - {box}) for box in boxes)

    game = _yahtzee(score)
    return game(frozenset(boxes))


def pig(goal=22, sides=4):
    """The chance that the side to move wins. Each pair of scores is two equations."""

    def turn(mine, theirs, bust):
        """With the best play if a 1 is worth `bust`: a + b * bust, as (a, b)."""

        @cache
        def rolling(held):
            a, b = Fraction(0), Fraction(1)
            for more in range(held + 2, held + sides + 1):
                gain, risk = deciding(more)
                a, b = a + gain, b + risk
            return a / sides, b / sides

        @cache
        def deciding(held):
            if mine + held >= goal:
                return 1, 0
            (a, b), holding = rolling(held), 1 - wins(theirs, mine + held)
            return (a, b) if a + b * bust >= holding else (holding, 0)

        return rolling(0)

    @cache
    def both(mine, theirs):
        guess = Fraction(1, 2), Fraction(1, 2)
        while True:
            (a, b), (c, d) = turn(mine, theirs, 1 - guess[1]), turn(theirs, mine, 1 - guess[0])
            first = (a + b * (1 - c - d)) / (1 - b * d)
            if guess == (guess := (first, c + d * (1 - first))):
                return guess

    def wins(mine, theirs):
        return both(mine, theirs)[0] if mine <= theirs else both(theirs, mine)[1]

    return wins(0, 0)
