"""The one place that picks an algorithm for a pool. It goes by the pool, not by its spelling.

| What is asked | Of | Algorithm |
|---|---|---|
| a total | like dice | a power of one die's generating function |
| | like dice, some kept | `Distribution.keep_highest`, or for scores, dealing |
| | dice that add dice, some kept | `kept_growing` |
| | unlike rolls, the best kept | a product of cumulative chances |
| | unlike endless rolls, some kept | `kept_among` |
| readings | each die on its own | one sum, with a digit for each reading |
| | three ranks or more, or ranks of unlike dice | icepool, unless the job is small |
| | anything else | `sweep` |
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from math import ceil, floor
from operator import add
from typing import cast

from exactdice.distribution import ranks
from exactdice.distribution.cases import Cases, sure
from exactdice.distribution.distribution import Distribution, as_roll, finite_of, kept_among
from exactdice.distribution.form import Finite
from exactdice.distribution.rolled import cases_of, distribution_of
from exactdice.pools import by_icepool, kept_growing
from exactdice.pools.one_die import FACE_VALUE, Scoring, Thrower, scored
from exactdice.pools.pool import (
    Face,
    Growing,
    Join,
    Kept,
    Only,
    Pool,
    Ranked,
    Shown,
    Thrown,
    descending,
    least_dice,
    nodes,
    number_of,
    sources,
)
from exactdice.pools.readings import Listing, Read, Score, SomeReading, Within
from exactdice.pools.steps import Keep
from exactdice.pools.sweep import sweep
from exactdice.series import work

LikeRolls = tuple[int, Distribution]
"""So many of one die."""

_SMALL_JOB = 10_000_000
"""Up to this price the sweep is as quick as icepool, and needs no import."""
_BIT = 2
"""The work in each bit of a number that is kept as a key."""


def total(pool: Pool, scoring: Scoring = FACE_VALUE) -> Distribution | None:
    """The worth of a pool that nothing else looks at, or None if it has to be read."""
    tags = [node.tag for node in nodes(pool) if isinstance(node, Thrown) and node.tag]
    return _total(pool, scoring) if len(set(tags)) == len(tags) else None


def _total(pool: Pool, scoring: Scoring) -> Distribution | None:
    match pool:
        case Shown(is_plain=True):
            return as_roll(sum([count * scoring.score(f) for f, count in pool.counts.items()]))
        case Thrown(is_dealt=False):
            return pool.number @ scored(pool.die, scoring)
        case Growing():
            thrower = Thrower(pool.faces)
            return pool.number @ thrower.total(thrower.plain, pool.steps, scoring)
        case Only():
            return _total(pool.parts[0], scoring._replace(filters=(pool.test, *scoring.filters)))
        case Join():
            rolls = [roll for part in pool.parts if (roll := _total(part, scoring)) is not None]
            return reduce(add, rolls) if len(rolls) == len(pool.parts) else None
        case Kept():
            return _kept(pool.parts[0], pool.keep, scoring)
    return None


def _kept(pool: Pool, keep: Keep, scoring: Scoring) -> Distribution | None:
    if isinstance(pool, Kept) and (both := pool.keep.then(keep, least_dice(pool.parts[0]))):
        return _kept(pool.parts[0], both, scoring)
    if isinstance(pool, Growing):
        return kept_growing.kept_total(pool, keep, scoring)
    if (dice := _like_rolls(pool)) is None:
        return None
    size = sum(number for number, _ in dice)
    kept = keep.ranks(size)
    if len(kept) in (0, size):
        return _total(pool, scoring) if kept else as_roll(0)
    if len(dice) == 1:
        return _kept_of_like(*dice[0], kept, scoring)
    if scoring != FACE_VALUE:
        return None
    if kept == range(1):
        return reduce(Distribution.maximum, [die.keep_highest(number) for number, die in dice])
    if kept == range(size - 1, size):
        return reduce(Distribution.minimum, [die.keep_lowest(number) for number, die in dice])
    if all(None not in (die.min_result, die.max_result) for _, die in dice):
        return None
    work.spend(work.CASES * size)
    return kept_among([die for number, die in dice for _ in range(number)], kept)


def _kept_of_like(
    number: int, die: Distribution, kept: range, scoring: Scoring
) -> Distribution | None:
    if scoring == FACE_VALUE:
        return die.keep_highest(number, len(kept), skip=kept.start)
    if scoring.test is not None and (cuts := scoring.cuts()):
        # All faces beyond the tests count and sort alike.
        die = die.clamp(ceil(min(cuts)) - 1, floor(max(cuts)) + 1)
    if None in (die.min_result, die.max_result) or die.unresolved:
        return None
    return distribution_of(ranks.kept_scores(finite_of(die), number, kept, scoring.score).cases)


def _like_rolls(pool: Pool) -> list[LikeRolls] | None:
    """Its kinds of die, if it is a fixed number of dice with numbers on them."""
    dice: list[LikeRolls] = []
    for part in pool.parts if isinstance(pool, Join) else [pool]:
        match part:
            case Shown(is_plain=True):
                dice += [(count, as_roll(number_of(f))) for f, count in part.counts.items()]
            case Thrown(number=int(), is_dealt=False) if str not in part.die.kinds:
                dice.append((part.size, distribution_of(part.die)))
            case _:
                return None
    return dice


def joint(readings: Sequence[SomeReading], known: Sequence[Read] = ()) -> Cases[tuple[Read, ...]]:
    """The readings' joint chances. The dice are finite, and each source has a tag.

    If the first readings' results are known, those with other results may be left out.
    """
    scores = [r.score() if isinstance(r, Within) else r for r in readings if isinstance(r, Score)]
    distinct, found = list(dict.fromkeys(scores)), None
    if len(scores) == len(readings):
        # Two listings have far too many joint values to find them all.
        is_few = sum(isinstance(score, Listing) for score in distinct) < 2
        if is_few and all(_are_plain_dice(part) for score in distinct for part in score.parts):
            found = _added(distinct)
        elif len(distinct) == 1 and (totals := _by_rank(scores[0], scores[0] in readings)):
            found = totals.mapped(lambda value: (value,))
    if found is None:
        return sweep(readings, known)
    places = list(zip(readings, map(distinct.index, scores), strict=True))

    def results(totals: tuple[int, ...]) -> tuple[Read, ...]:
        return tuple([reading.result(totals[place]) for reading, place in places])

    return found.mapped(results, 10 * len(readings))


def read_shown(reading: SomeReading) -> Read:
    """A reading of dice that are all known."""
    shown = [part.counts for part in reading.parts if isinstance(part, Shown)]
    if len(shown) < len(reading.parts):
        ((value,),) = sweep([reading]).ways
        return value
    faces, state = descending({face for counts in shown for face in counts}), reading.start
    for face, fact in zip(faces, reading.facts(faces), strict=True):
        state = reading.step(state, fact, [counts.get(face, 0) for counts in shown])
    return reading.result(state)


def _are_plain_dice(pool: Pool) -> bool:
    return isinstance(pool, Thrown) and isinstance(pool.number, int) and not pool.is_dealt


def _added(scores: Sequence[Score]) -> Cases[tuple[int, ...]]:
    """Where each die scores on its own, its scores are the digits of one number, and those add."""
    digits = defaultdict[Pool, dict[Face, int]](dict)
    places, unit = [], 1
    for score in scores:
        low = high = 0
        for part, table in zip(score.parts, score.scores, strict=True):
            size = cast(Thrown, part).size
            low, high = low + size * min(0, *table.values()), high + size * max(0, *table.values())
            for face, worth in table.items():
                digits[part][face] = digits[part].get(face, 0) + worth * unit
        places.append((unit, low, high - low + 1))
        unit *= high - low + 1
    found = sure(-sum(unit * low for unit, low, _ in places))
    for source in sources(*digits):
        die = source.die.mapped(lambda face, own=digits[source]: own.get(face, 0))  # type: ignore[misc]
        if len(scores) == 1 and type(scores[0]) is Score:
            sums = cast(Cases[int], cases_of(source.size @ distribution_of(die)))
            found = found.combined(add, sums)
        else:
            for _ in work.paced(range(source.size)):
                # A listing has a digit for each face, so its numbers may be very long.
                work.spend(len(found.ways) * len(die.ways) * unit.bit_length() * _BIT)
                found = found.combined(add, die)
    return found.mapped(
        lambda n: tuple([n // unit % span + low for unit, low, span in places]), len(places)
    )


def _by_rank(score: Score, is_wanted_whole: bool) -> Cases[int] | None:
    """For a score of some ranks of one pool of fixed size."""
    parts = [part for part in score.parts if isinstance(part, Ranked)]
    if len(parts) < len(score.parts) or len({part.parts[0] for part in parts}) != 1:
        return None
    (pool,) = parts[0].parts
    dice = sources(pool)
    if list(pool.parts or [pool]) != dice or type(pool) not in (Join, Thrown):
        return None
    if not all(map(_are_plain_dice, dice)) or not all(part.is_plain for part in parts):
        return None
    size = sum(some.size for some in dice)
    kept = [range(size)[part.start : part.stop] for part in parts]
    if len(parts) == len(dice) == 1:
        die, table = Finite(cast(Cases[int], dice[0].die)), score.scores[0]
        return ranks.kept_scores(die, size, kept[0], lambda face: table.get(face, 0)).cases
    if len(dice) == 1 and len(parts) == 2:
        return None  # The sweep is twice as fast here.
    faces = [number_of(face) for face in {face for some in dice for face in some.die.ways} if face]
    weights = [0] * size
    for some, table in zip(kept, score.scores, strict=True):
        weight = table.get(faces[0], 0) // faces[0] if faces else 0
        if table != {face: weight * face for face in faces}:
            return None
        for rank in some:
            weights[rank] += weight
    price = by_icepool.price(dice, weights) if is_wanted_whole else None
    if price is None or not _SMALL_JOB < price <= work.left() // 3:
        return None
    work.spend(price)
    return by_icepool.weighted_sum(dice, weights)
