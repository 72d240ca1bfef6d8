"""Whether each roll depends on the one before it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from math import isqrt, sqrt
from operator import itemgetter
from typing import NamedTuple

from exactdice.checker import significance
from exactdice.checker.cells import LEAST_EXPECTED
from exactdice.checker.expectation import Result
from exactdice.checker.kinds import Kind
from exactdice.checker.ranks import Span, spans
from exactdice.checker.sample import Sample
from exactdice.checker.tally import Rolled

_MOST_BINS = 20
_ONE_WAY = 0.6

Step = tuple[int, Span]
"""A kind of roll, by its number, and where the result lies among that roll's."""
Pairs = Mapping[tuple[Step, Step], int]


class Dependence(NamedTuple):
    p_value: float
    description: str


def is_sorted(sequence: Sequence[Rolled]) -> bool:
    """Whole or in blocks: equal results stand together, and the others mostly go one way."""
    by_roll: defaultdict[Sample, list[Result]] = defaultdict(list)
    for sample, result in sequence:
        by_roll[sample].append(result)
    pairs = [pair for results in by_roll.values() for pair in pairwise(results)]
    rises = sum(a < b for a, b in pairs)  # type: ignore[operator]
    changes = sum(a != b for a, b in pairs)
    if changes < len(set(sequence)):
        return True
    # Pairs of equal results that would be neighbours by chance.
    by_chance = sum(n * (n - 1) / len(by_roll[s]) for (s, _), n in Counter(sequence).items())
    is_one_way = max(rises, changes - rises) >= _ONE_WAY * changes or len(set(sequence)) == 2
    return is_one_way and len(pairs) - changes > by_chance


def dependence(sequence: Sequence[Rolled], kinds: Sequence[Kind]) -> Dependence | None:
    """The strongest of several signs, with a p-value that allows for looking at them all.

    A roll is set beside the one just before, and beside the last of its own kind.
    """
    step_of: dict[Rolled, Step] = {}
    for number, kind in enumerate(kinds):
        span_of = spans(kind.counts, kind.odds)
        for sample in kind.samples:
            modifier = kind.modifier_in(sample)
            for result in sample.counts:
                bare = result - modifier if isinstance(result, int) else result
                step_of[sample, result] = number, span_of[bare]
    steps = list(filter(None, map(step_of.get, sequence)))
    neighbours = alike = Counter(pairwise(steps))
    if not neighbours:
        return None
    if kinds[1:]:
        by_kind = pairwise(sorted(steps, key=itemgetter(0)))
        alike = Counter((a, b) for a, b in by_kind if a[0] == b[0])
    signs = [_repeats(alike), _trend(neighbours), _pattern(neighbours)]
    if kinds[1:] and alike:
        for p_value, description in (_trend(alike), _pattern(alike)):
            signs.append(Dependence(p_value, f"among rolls of one kind, {description}"))
    # Of several signs that are all beyond doubt, the first is the plainest.
    p_value, description = min(signs, key=lambda sign: max(sign.p_value, 1e-12))
    return Dependence(min(p_value * len(signs), 1.0), description)


def _repeats(pairs: Pairs) -> Dependence:
    chances = sum(pairs.values())
    seen = sum(n for (a, b), n in pairs.items() if a == b)
    expected = sum(n * span.width for ((_, span), _), n in pairs.items())
    p_value = significance.binomial(seen, chances, expected / chances) if chances else 1.0
    return Dependence(
        p_value, f"a result comes twice running {seen:,} times, where {expected:,.0f} are expected"
    )


def _trend(pairs: Pairs) -> Dependence:
    products = sum(n * a.lead * b.lead for ((_, a), (_, b)), n in pairs.items())
    spread = sqrt(sum(n * a.lead**2 for ((_, a), _), n in pairs.items()) / 12)
    return Dependence(
        significance.normal(products / spread) if spread else 1.0,
        f"a high roll tends to be followed by a {'high' if products > 0 else 'low'} one",
    )


def _pattern(pairs: Pairs) -> Dependence:
    """After a roll from any one bin, the next should fall evenly into all of them."""
    seen = {span for pair in pairs for _, span in pair}
    bins = min(_MOST_BINS, len(seen), isqrt(sum(pairs.values()) // LEAST_EXPECTED))
    shares = {span: span.shares(bins) for span in seen} if bins > 1 else {}
    rows: defaultdict[int, defaultdict[int, float]] = defaultdict(lambda: defaultdict(float))
    for ((_, a), (_, b)), n in pairs.items() if shares else ():
        row = rows[int((a.lead + 0.5) * bins)]
        for index, share in shares[b]:
            row[index] += n * share
    full = [row for row in rows.values() if sum(row.values()) >= LEAST_EXPECTED * bins / 2]
    cells = [(row[index], sum(row.values()) / bins) for row in full for index in range(bins)]
    p_value = significance.chi_squared(cells, len(full) * (bins - 1)) if full else 1.0
    return Dependence(p_value, "which results come depends on the roll before")
