"""The part of a distribution that is worth listing."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from contextvars import ContextVar
from fractions import Fraction
from math import isqrt

from exactdice import limits
from exactdice.distribution.distribution import Distribution, results_in, stand_in
from exactdice.distribution.form import Bounds
from exactdice.distribution.odds import UNRESOLVED, Odds
from exactdice.distribution.operations import FAINT_TAIL
from exactdice.distribution.recipe import UnknownTailError
from exactdice.errors import LimitError
from exactdice.figures import exact, readable, round_number, rounded
from exactdice.report.page import Block, Table
from exactdice.series import work

UNBANDED, EVERY_ROWS = 60, 2500
"""The most results that have a row each: as a rule, and when every one is asked for."""
_ROWS = 26
_SPREAD_WORK = limits.QUERY_WORK // 10
_FAINT = Fraction(1, 2000)
_LESS_FAINT = Fraction(1, 100)
_BOUND_DECIMALS = 8

LOWER_BOUNDS = (
    "No exact fraction is within reach here, so each chance is an exact lower bound. "
    "What is left unresolved is less than one in a million million."
)
MEAN_BOUNDS = (
    "A mean that has no exact fraction within reach is given by an exact lower bound, "
    "less than a millionth under it."
)

shows_every: ContextVar[bool] = ContextVar("shows_every", default=False)
"""Whether the answer that is being written was asked for every result."""


def span(roll: Distribution, tail: Fraction, longest: int) -> range:
    """From end to end if that is short enough. Otherwise, up to a faint tail on each side.

    Tails that are too much work to reach are cut shorter.
    """
    roll = stand_in(roll)
    return work.attempt(lambda: _span(roll, tail, longest)) or _span(roll, _LESS_FAINT, longest)


def _span(roll: Distribution, tail: Fraction, longest: int) -> range:
    low, high = roll.min_result, roll.max_result
    start = roll.quantile(tail) if low is None else low
    stop = roll.quantile(1 - tail) if high is None else high
    if stop - start >= longest:
        start, stop = roll.quantile(tail), roll.quantile(1 - tail)
    return range(start, stop + 1)


def shared_span(rolls: Sequence[Distribution], longest: int) -> range:
    """The results that are worth showing for any of the rolls."""
    spans = [span(roll, _FAINT, longest) for roll in rolls]
    return range(min(shown.start for shown in spans), max(shown.stop for shown in spans))


def round_steps(shown: range, most: int) -> range:
    """About so many round numbers at most, of which the first is not above the start."""
    width = round_number(Fraction(shown.stop - shown.start, most), 1)
    return range(shown.start - shown.start % width, shown.stop, width)


def bands(
    roll: Distribution, shown: range, rows: int
) -> Iterator[tuple[str, int | None, Fraction]]:
    """Each band's label, lowest result and chance. The outer bands hold the tails."""
    roll = stand_in(roll)
    starts = round_steps(shown, rows)
    width = starts.step
    for start in starts:
        end = start + width - 1
        below, above = roll.at_most(start - 1), roll.at_least(end + 1)
        if start == starts[0] and below:
            yield f"{end} or less", None, 1 - above
        elif start == starts[-1] and above:
            yield f"{start} or more", start, 1 - below
        else:
            yield str(start) if width == 1 else f"{start} to {end}", start, 1 - below - above


def results(
    roll: Distribution, name: str, beside: tuple[str, Callable[[int], str]] = ("", lambda _: "")
) -> Iterator[Block]:
    """Each result's chance and the chance of at least that, and then the summary."""
    heading, remark = beside
    near = stand_in(roll)
    try:
        rows = [
            (
                label,
                remark(int(label)) if label == str(start) else "",
                Fraction(1) if start is None else near.at_least(start),
                chance,
            )
            for label, start, chance in _rows(near)
            if chance
        ]
        yield Table((name, heading, "at least", "chance"), rows).with_bars()
    except LimitError as error:
        yield left_out("The table", error)
    yield summary(roll, name)


def summary(roll: Distribution, name: str) -> list[str]:
    """The mean, and the median and standard deviation where they are cheap."""
    means, lacking = mean_if_in_reach(roll)
    median, variance = if_cheap(lambda: median_of(roll)), if_cheap(roll.variance)
    spread = [] if median is None else [f"median is {median}"]
    spread += [f"standard deviation is {rounded(root(variance))}"] if variance else []
    mean = [f"The mean {name} is {_mean_in_words(*means)}."] if means else lacking
    return [*mean, f"The {', and the '.join(spread)}."] if spread and variance != 0 else mean


def if_cheap(find: Callable[[], int | Fraction]) -> int | Fraction | None:
    """On a small allowance of its own, so that it neither slows an answer nor gets it refused."""
    with suppress(LimitError), work.Budget(_SPREAD_WORK, is_hurried=True):
        return find()
    return None


def median_of(roll: Distribution) -> int:
    return roll.quantile(Fraction(1, 2))


def root(variance: int | Fraction) -> Fraction:
    """The standard deviation, rounded down at the eighth decimal."""
    unit = 10**_BOUND_DECIMALS
    return Fraction(isqrt(int(variance * unit**2)), unit)


def left_out(name: str, error: LimitError) -> str:
    return work.excuse(f"{name} is left out, since it is slow at this size", error)


def _rows(roll: Distribution) -> Iterable[tuple[str, int | None, Fraction]]:
    """Bands, unless the results are few."""
    most = EVERY_ROWS if shows_every.get() else UNBANDED
    shown = span(roll, _FAINT, most)
    is_whole = (shown[0], shown[-1]) == (roll.min_result, roll.max_result)
    if is_whole and not (few := results_in(roll, shown))[most:]:
        return [(str(result), result, roll.exactly(result)) for result in few]
    return bands(roll, shown, most if shows_every.get() else _ROWS)


def mean_bounds(roll: Distribution) -> Bounds | None:
    """None if no work would give them.

    A long search for the exact mean waits until there are bounds, and has its own allowance.
    """
    try:
        with work.Budget(is_hurried=True):
            low, high = roll.mean_between()
    except UnknownTailError:
        return None
    if low != high:
        with suppress(LimitError), work.Budget():
            low = high = roll.mean()
    return low, high


def mean_if_in_reach(roll: Distribution) -> tuple[Bounds | None, list[str]]:
    """The mean, or else a sentence that says why not: chances are not refused for want of it."""
    try:
        if means := mean_bounds(roll):
            return means, []
        return None, [
            f"Among the throws that were followed, the mean is {rounded(followed_mean(roll))}. "
            "The true mean is not known, since the unresolved rest could be anything."
        ]
    except LimitError as error:
        return None, [left_out("The mean", error)]


def followed_mean(roll: Distribution) -> Fraction:
    """The mean of a roll without what is unresolved, and with tails as faint as that folded in."""
    near = stand_in(roll)
    with work.Budget():
        return near.clamp(near.quantile(FAINT_TAIL), near.quantile(1 - FAINT_TAIL)).mean()


def _mean_in_words(low: Fraction, high: Fraction) -> str:
    if low != high:
        ends = f"{rounded(low, _BOUND_DECIMALS)} and {rounded(high, _BOUND_DECIMALS)}"
        return f"{rounded(low)}. It has no exact fraction within reach, and lies between {ends}"
    if low.denominator == 1:
        return exact(low)
    return f"{rounded(low)} (exactly {exact(low)})" if readable(low) else rounded(low)


def mean_data(bounds: Bounds | None) -> dict[str, object]:
    low, high = bounds or (None, None)
    return {"mean": low} if low == high else {"mean": None, "mean_between": [low, high]}


def shown_chances(odds: Odds) -> dict[str, Fraction]:
    """The outcomes for reading. A lower bound of 0 must not pass for the impossible."""
    return {name: p or odds.outcomes.get(UNRESOLVED, p) for name, p in odds.outcomes.items()}
