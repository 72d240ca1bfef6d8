"""A roll that is held as a recipe on other rolls, and worked out only as far as it is asked.

A recipe makes its window from windows of its parts. That is exact wherever the result only grows,
or only shrinks, with a part: every value of the part past some point is then as good as any other.
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from fractions import Fraction
from functools import partial
from math import prod

from exactdice.distribution.closed import Closed
from exactdice.distribution.form import Bounds, Ends, Envelope, Finite, Form, constant
from exactdice.errors import LimitError
from exactdice.series import work
from exactdice.series.weights import Weights

_FIRST_WIDTH = 24


class Recipe(Form):
    has_mean_of_parts = False
    """Whether its mean follows from the means of its parts, with no window."""

    def __init__(self, *parts: Form, settings: object = None) -> None:
        """The settings are all else that two recipes of one kind, on the same parts, differ in."""
        self.parts, self.settings = parts, settings
        self.depth = 1 + max(part.depth for part in parts)
        self.known = prod((part.known for part in parts), start=Fraction(1))
        self._ends: Ends | None = None
        self._widest: tuple[int, int, Finite | Closed] | None = None
        self._closed: Closed | None = None
        self._too_little_work, self._closing_work = -1, 0
        self._is_too_long_to_list = False
        self._means: dict[Fraction, Bounds] = {}

    @abstractmethod
    def _find_ends(self) -> Ends: ...

    @abstractmethod
    def _find_window(self, low: int, high: int) -> Finite:
        """Both bounds lie within the ends, and differ."""

    @abstractmethod
    def _find_weights(self) -> Weights: ...

    @property
    def ends(self) -> Ends:
        if self._ends is None:
            self._ends = self._find_ends()
        return self._ends

    def window(self, low: int, high: int) -> Finite:
        return self._source(low, high).window(low, high)

    def at(self, result: int) -> Fraction:
        return self._source(result - 1, result + 1).at(result)

    def up_to(self, result: int) -> Fraction:
        return self._source(result, result + 1).up_to(result)

    def items(self, shown: range) -> Iterator[tuple[int, Fraction]]:
        return self._source(shown.start - 1, shown.stop).items(shown) if shown else iter(())

    def _source(self, low: int, high: int) -> Finite | Closed:
        """What answers for this window. The widest so far is kept."""
        low, high = self.within_ends(low), self.within_ends(high)
        if low == high:
            return constant(low)
        if self._widest and not self._is_too_long_to_list:
            first, last, found = self._widest
            if isinstance(found, Closed) or (first <= low and high <= last):
                return found
            # The next question is likely to lie a little further out again.
            spare = (last - first) // 8
            low = first if low >= first else self.within_ends(min(low, first - spare))
            high = last if high <= last else self.within_ends(max(high, last + spare))
        low, high = self._as_cheap(low, high)
        found = self._cheapest(low, high)
        self._widest = low, high, found
        return found

    def _cheapest(self, low: int, high: int) -> Finite | Closed:
        """A narrow window is cheapest from the parts, and a wide one from a closed form."""
        window = partial(self._find_window, low, high)
        if self.known < 1:
            return window()
        is_endless = None in self.ends
        if is_endless and (quick := work.if_quick(window)):
            return quick
        return work.either(partial(self._closed_over, low, high), window, try_first=is_endless)

    def _closed_over(self, low: int, high: int) -> Finite | Closed:
        """The closed form, with its terms worked out as far as this window."""
        closed = self.closed()
        for end in (low, high):
            closed.up_to(end)
        return closed

    def _as_cheap(self, low: int, high: int) -> tuple[int, int]:
        """The widest window that costs no more than this one."""
        return low, high

    def closed(self) -> Closed:
        if self._closed is None:
            allowance = work.left()
            if allowance <= self._too_little_work:
                raise work.WorkError(self._closing_work)
            try:
                self._closed = Closed(self._find_weights())
            except LimitError as error:
                self._too_little_work = allowance
                asked = error.steps if isinstance(error, work.WorkError) else work.NEVER
                self._closing_work = max(asked, allowance + 1)
                raise
        return self._closed

    def weights(self) -> Weights:
        return self.closed().weights()

    def quantile(self, share: Fraction) -> int:
        if self.low is not None and self.high is not None:
            if not self._is_too_long_to_list:
                with suppress(LimitError):
                    return self._source(self.low, self.high).quantile(share)
            self._is_too_long_to_list = True
            return self._bisected(self.low, self.high, share)
        anchor = next((end for end in self.ends if end is not None), 0)
        low, high, _ = self._widest or (anchor - _FIRST_WIDTH, anchor + _FIRST_WIDTH, None)
        while True:
            low, high = self.within_ends(low), self.within_ends(high)
            found = self._source(low, high)
            if isinstance(found, Closed):
                return found.quantile(share)
            result = min(max(found.quantile(share), low), high)
            if result == high != self.high:
                high += _further(found, anchor, high, 1 - share, 1)
            elif result == low != self.low:
                low -= _further(found, anchor, low, share, -1)
            else:
                return result

    def _bisected(self, low: int, high: int, share: Fraction) -> int:
        """A quantile of too many results to list, from windows that each hold two."""
        while low < high:
            middle = (low + high) // 2
            if self.up_to(middle) < share:
                low = middle + 1
            else:
                high = middle
        return low

    def mean(self) -> Fraction:
        return self._exact().mean()

    def variance(self) -> Fraction:
        return self._exact().variance()

    def _exact(self) -> Form:
        if self.low is None or self.high is None or self.known < 1:
            return self.closed()
        return self._source(self.low, self.high)

    def mean_between(self, slack: Fraction) -> Bounds:
        if slack not in self._means:
            self._means[slack] = self._find_mean(slack)
        return self._means[slack]

    def _find_mean(self, slack: Fraction) -> Bounds:
        near, error = work.either(
            lambda: (self.mean(), Fraction(0)), lambda: self._near_mean(slack)
        )
        return near - error, near + error

    def _near_mean(self, slack: Fraction) -> tuple[Fraction, Fraction]:
        """A number, and the most that the mean can be from it."""
        bulk, moved = self.bulk(slack)
        return bulk.mean(), moved

    def envelope(self, share: Fraction) -> Envelope:
        """This holds for a result that is never larger than its largest part."""
        sizes, overshoots = zip(*(part.envelope(share) for part in self.parts), strict=True)
        return Envelope(max(sizes), sum(overshoots, Fraction(0)))


def _further(found: Finite, anchor: int, edge: int, tail: Fraction, direction: int) -> int:
    """How much further out the tail should be this faint, going by how fast it has been fading.

    It is only a guess at the next window to try.
    """

    def halvings(result: int) -> int:
        below = found.ways_up_to(result - 1 if direction > 0 else result)
        beyond = found.all_ways - below if direction > 0 else below
        return found.all_ways.bit_length() - beyond.bit_length()

    width = max(abs(edge - anchor), _FIRST_WIDTH)
    stretch = width // 3
    faded = halvings(edge) - halvings(edge - direction * stretch)
    missing = tail.denominator.bit_length() - tail.numerator.bit_length() + 2 - halvings(edge)
    guess = stretch * missing // faded if faded > 1 else width // 2
    return min(max(guess, width // 8), width * 3 // 2)


class Estimated(Recipe):
    """A recipe whose windows cannot be exact, and the same on parts that have lost their tails."""

    def __init__(self, true: Recipe, stand_in: Form, known: Fraction) -> None:
        super().__init__(true)
        self._true, self._stand_in, self.known = true, stand_in, known

    def _find_ends(self) -> Ends:
        return self._true.ends

    def _find_window(self, low: int, high: int) -> Finite:
        return self._stand_in.window(low, high)

    def _cheapest(self, low: int, high: int) -> Finite | Closed:
        return self._find_window(low, high)

    def _find_weights(self) -> Weights:
        return self._true.weights()

    def mean(self) -> Fraction:
        return self._true.mean() if self._true.has_mean_of_parts else super().mean()

    def variance(self) -> Fraction:
        return self._true.variance() if self._true.has_mean_of_parts else super().variance()

    def _find_mean(self, slack: Fraction) -> Bounds:
        if self._true.has_mean_of_parts:
            return self._true.mean_between(slack)
        near, error = self._near_mean(slack)
        return near - error, near + error


class Truncated(Recipe):
    """A roll that was followed until next to nothing was left. Of that rest, nothing is known."""

    def __init__(self, followed: Form, known: Fraction) -> None:
        super().__init__(followed)
        self.known = known * followed.known

    def _find_ends(self) -> tuple[None, None]:
        return None, None

    def _find_window(self, low: int, high: int) -> Finite:
        return self.parts[0].window(low, high)

    def quantile(self, share: Fraction) -> int:
        return self.parts[0].quantile(share)

    def _find_weights(self) -> Weights:
        raise UnknownTailError

    def _find_mean(self, slack: Fraction) -> Bounds:
        raise UnknownTailError

    def envelope(self, share: Fraction) -> Envelope:
        raise UnknownTailError


class Deferred(Recipe):
    """A roll that is not even made until it is asked about. Its mean may be known without it."""

    def __init__(self, make: Callable[[], Form], mean: Fraction | None) -> None:
        super().__init__(constant(0), settings=make)
        self._make, self._mean = make, mean
        self._made: Form | None = None
        self._refused: tuple[int, LimitError] | None = None

    def __reduce__(self) -> tuple[object, ...]:
        """What is pickled is the roll, and not the means of making it."""
        return copy, (self._roll(),)

    def _roll(self) -> Form:
        """It is not tried again with no more work than has been too little."""
        if self._made is None:
            allowance = work.left()
            if self._refused and allowance <= self._refused[0]:
                raise self._refused[1]
            try:
                self._made = self._make()
            except LimitError as error:
                self._refused = allowance, error
                raise
        return self._made

    def _find_ends(self) -> Ends:
        return self._roll().ends

    def _find_window(self, low: int, high: int) -> Finite:
        return self._roll().window(low, high)

    def _find_weights(self) -> Weights:
        return self._roll().weights()

    def mean(self) -> Fraction:
        return self._roll().mean() if self._mean is None else self._mean

    def variance(self) -> Fraction:
        return self._roll().variance()

    def envelope(self, share: Fraction) -> Envelope:
        return self._roll().envelope(share)


class UnknownTailError(LimitError):
    """No more work would give this figure."""

    def __init__(self) -> None:
        super().__init__(
            "This roll was followed until less than one in a million million was left, so it has "
            "bounds on its chances, but no closed form and no exact mean."
        )
