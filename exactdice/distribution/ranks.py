"""Keeping some dice of a pool of fixed size, when each die may be endless."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from itertools import pairwise
from math import comb

from exactdice.distribution.closed import Closed
from exactdice.distribution.dealing import at_least, deal
from exactdice.distribution.form import Finite, constant
from exactdice.distribution.growing_pool import GrowingPool
from exactdice.errors import LimitError
from exactdice.series import polynomials, recurrences, work
from exactdice.series.expansion import multiplied_out, total_degree
from exactdice.series.series import Denominator, Series
from exactdice.series.weights import Weights

_CHAIN_A_RANK, _CHAIN_AT_MOST = Fraction(13, 5), Fraction(13)
"""About the chain's work over its growth, for dice of 2 to 1,000 sides."""
_MANY_DICE, _KEPT_FOR_ONE = 20, 8


def kept_sum(die: Weights, dice: int, ranks: range) -> Weights:
    """Roll so many dice and add up those in the given ranks, where the highest has rank 0.

    A die that is endless only below has been mirrored by the caller.
    """
    if len(ranks) in (0, dice):
        return die ** len(ranks)
    low, high = die.end(-1), die.end(1)
    if low is None:
        raise LimitError("Keeping dice has no closed form if they are endless both ways.")
    if high is not None:
        listed = Finite.of(dict(die.items()))
        return (
            _without_few(listed, dice, ranks, int)
            or kept_scores(listed, dice, ranks, int).weights()
        )
    from_zero = die.times(1, -low)
    kept = _by_chain(from_zero, dice, ranks) or _by_recurrence(from_zero, dice, ranks)
    return kept.times(1, low * len(ranks))


def kept_scores(die: Finite, dice: int, ranks: range, score: Callable[[int], int]) -> Finite:
    """The same for a finite die, where each kept die adds its score."""
    if not ranks:
        return constant(0)
    if weights := _without_few(die, dice, ranks, score):
        return Closed(weights).listed()
    faces = [(score(face), ways) for face, ways in zip(die.results, die.ways, strict=True)]
    # Dealing carries the dice that it has passed over, so start at the end with fewer of those.
    if ranks.stop < dice - ranks.start:
        return Finite.counted(deal(faces[::-1], die.all_ways, dice, ranks)[0])
    return Finite.counted(deal(faces, die.all_ways, dice, from_other_end(ranks, dice))[0])


def _without_few(
    die: Finite, dice: int, ranks: range, score: Callable[[int], int]
) -> Weights | None:
    """Where a large pool loses a few dice at one end, only those are dealt. The rest is a power."""
    highest, lowest = ranks.start, dice - ranks.stop
    scores = list(map(score, die.results))
    if dice < _MANY_DICE or (highest and lowest) or (highest + lowest) * _KEPT_FOR_ONE > dice:
        return None
    if max(scores) - min(scores) > 2 * len(scores):
        return None
    terms = (highest + lowest) * len(scores) * dice * (max(scores) - min(scores) + 8)
    work.expect(work.products(16 * terms, dice * die.all_ways.bit_length()))
    return GrowingPool([dict(die.items())], [dice], {}, 0).drop(lowest, highest, score)


def kept_mean(die: Finite, dice: int, ranks: range) -> Fraction:
    """The mean of that sum, with no dealing: rank r is past a face if more than r dice are."""
    size = dice * die.all_ways.bit_length()
    terms = min(ranks.stop, dice - ranks.start)
    work.spend(
        work.products(len(die.results) * len(ranks) * (terms + 4), size // 2, size // dice)
        + work.products(len(die.results) * len(ranks), size // 3, size // 3)
    )
    total = 0
    for (lower, face), under in zip(pairwise(die.results), die.ways_before[1:], strict=False):
        past = sum(at_least(rank + 1, dice, die.all_ways - under, under) for rank in ranks)
        total += (face - lower) * past
    return len(ranks) * die.results[0] + work.fraction(total, die.all_ways**dice)


def _by_chain(die: Weights, dice: int, ranks: range) -> Weights | None:
    """The fast path, for a die that either stops low or jumps past all of that and starts afresh.

    The dice that jump outrank the rest, so the state is how many are still exploding.
    """
    denominator = multiplied_out(die.upper_denominator().items())
    jump = polynomials.degree(denominator)
    if polynomials.stride(denominator) != jump:
        return None
    again = Fraction(-denominator[-1], denominator[0])
    stops = die.between(0, jump - 1)
    if not (die - die.times(again, jump) - stops).is_zero():
        return None
    stopped = stops.times(1 / (1 - again))
    growth = ((dice - ranks.start) ** 4 - len(ranks) ** 4) * jump * jump.bit_length()
    work.expect(int(growth * min(len(ranks) * _CHAIN_A_RANK, _CHAIN_AT_MOST)))

    @cache
    def among(count: int) -> Weights:
        """The kept part of the highest `count` dice, given that they all got this far."""

        def jumping(jumpers: int) -> Weights:
            chance = comb(count, jumpers) * again**jumpers * (1 - again) ** (count - jumpers)
            return Weights.point(jump * len(range(ranks.start, min(ranks.stop, jumpers))), chance)

        def rest(jumpers: int) -> Weights:
            below = range(max(ranks.start - jumpers, 0), min(ranks.stop, count) - jumpers)
            return kept_sum(stopped, count - jumpers, below)

        if count <= ranks.start:
            return Weights.point(0)
        if not ranks.start and count <= ranks.stop:
            return die**count
        leaving = [jumping(j) * among(j) * rest(j) for j in range(count)]
        parts = Weights.sum(leaving).rising
        return Weights([Series.sum(parts)]) * jumping(count).repeated()

    return [among(count) for count in work.paced(range(ranks.start, dice + 1))][-1]


def _by_recurrence(die: Weights, dice: int, ranks: range) -> Weights:
    """For any die: the sum's denominator follows from the die's, and its first terms fix the rest.

    While the i highest dice climb together, each step adds as much as are kept among them.
    """
    single = die.upper_denominator()
    base = multiplied_out(single.items())
    # With the top of the pool kept, all but the last kept die climb on their own.
    alone = 0 if ranks.start else ranks.stop - 1
    groups = {i: min(i, ranks.stop) - ranks.start for i in range(ranks.start + alone + 1, dice + 1)}
    order = sum(recurrences.symmetric_degree(base, i) * gain for i, gain in groups.items())
    work.expect(work.products(order**2 * len(ranks) // 2, order))
    bottom = Counter({factor: power * alone for factor, power in single.items() if alone})
    # The largest comes first, so that one past the limit on work is refused at once.
    for i, gain in reversed(groups.items()):
        bottom[polynomials.stretch(recurrences.of_symmetric_power(base, i), gain)] += 1
    denominator: Denominator = bottom
    count = total_degree(denominator.items()) + len(ranks) * die.core().stop + 1
    chances = dict(die.items(range(count)))
    ways, out_of = polynomials.over_common_denominator(list(chances.values()))
    faces = list(zip(chances, ways, strict=True))
    sums, all_ways = deal(faces, out_of, dice, from_other_end(ranks, dice), below=count)
    first = [work.fraction(sums.get(total, 0), all_ways) for total in range(count)]
    return Weights([Series.continuing(first, denominator, 0)])


def from_other_end(ranks: range, dice: int) -> range:
    return range(dice - ranks.stop, dice - ranks.start)
