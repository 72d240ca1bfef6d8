"""The value that every rule computes with."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from math import ceil, floor
from typing import Any, NamedTuple

from exactdice.distribution import notebook, operations
from exactdice.distribution.cases import sure
from exactdice.distribution.closed import Closed, checked
from exactdice.distribution.equality import are_equal
from exactdice.distribution.form import Finite, Form, constant
from exactdice.distribution.recipe import Deferred, Estimated, Recipe, Truncated, UnknownTailError
from exactdice.errors import ExactDiceError, LimitError, require_whole
from exactdice.series import work
from exactdice.series.weights import Weights

_MEAN_WIDTH = Fraction(1, 10**6)
_MEAN_UNIT = 10**8
_MOST_LISTED = 100_000


class Comparison(NamedTuple):
    """The chances that one roll is less than, equal to and greater than another."""

    less: Fraction
    equal: Fraction
    greater: Fraction


class Distribution:
    """An immutable, exact distribution over the integers, which may be endless on either side.

    Build one from faces, or from results with whole or fractional weights. Every operand is an
    independent roll, so `a + a` is two rolls and `2 * a` is one roll doubled.
    """

    __slots__ = ("_form",)
    _form: Form

    def __new__(cls, results: Mapping[int, Fraction | int] | Iterable[int]) -> Distribution:
        weights = results if isinstance(results, Mapping) else Counter(_results(results))
        _results(weights)
        total = _total_weight(weights.values())
        if len(weights) > max(_MOST_LISTED, (max(weights) - min(weights)) // 2):
            return _held_as(Closed(Weights.of(weights).times(1 / total)))
        return _held_as(Finite.of(weights))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("A Distribution cannot be changed.")

    def __reduce__(self) -> tuple[object, ...]:
        return _held_as, (self._form,)

    @staticmethod
    def mix(parts: Iterable[tuple[Distribution | int, Fraction | int]]) -> Distribution:
        """One of several rolls, each picked in proportion to its weight."""
        parts = list(parts) if isinstance(parts, Iterable) else [parts]
        if not all(isinstance(part, Sequence) and len(part) == 2 for part in parts):
            raise ExactDiceError("A mixture is a list of (roll, weight) pairs.")
        total = _total_weight([weight for _, weight in parts])
        forms = [(_form_of(roll), weight / total) for roll, weight in parts]
        return _held_as(operations.mix(*zip(*(pair for pair in forms if pair[1]), strict=True)))

    @staticmethod
    def from_icepool(die: Any) -> Distribution:
        if not hasattr(die, "denominator") or not hasattr(die, "items"):
            raise ExactDiceError(f"from_icepool takes an icepool.Die, not {type(die).__name__}.")
        return Distribution({int(k) if isinstance(k, bool) else k: w for k, w in die.items()})

    def to_icepool(self, *, cutoff: int | None = None) -> Any:
        """An `icepool.Die`. An endless tail needs a cutoff, and is piled up at ±cutoff."""
        open_below, open_above = self.min_result is None, self.max_result is None
        cut = self
        if open_below or open_above:
            if cutoff is None:
                raise ExactDiceError(
                    "This roll is endless and an icepool die is not: give a cutoff."
                )
            require_whole(cutoff, "The cutoff", 0)
            cut = self.clamp(-cutoff if open_below else None, cutoff if open_above else None)
        import icepool

        return icepool.Die(finite_of(cut).cases.ways)

    # Chances

    def exactly(self, result: int) -> Fraction:
        return self._exact().at(require_whole(result, "A result"))

    def at_most(self, result: int) -> Fraction:
        return self._exact().up_to(require_whole(result, "A result"))

    def at_least(self, result: int) -> Fraction:
        return 1 - self._exact().up_to(require_whole(result, "A result") - 1)

    def compare(self, other: Distribution | int) -> Comparison:
        lead = self - other
        return Comparison(lead.at_most(-1), lead.exactly(0), lead.at_least(1))

    @property
    def unresolved(self) -> Fraction:
        """How far apart `chance_bounds` are: 0, unless no exact chance is within easy reach."""
        return 1 - self._form.known

    def chance_bounds(
        self, low: int | None = None, high: int | None = None
    ) -> tuple[Fraction, Fraction]:
        """Exact bounds on the chance of a result from low to high. None leaves that side open."""
        roll = stand_in(self)
        chance = Fraction(1) if high is None else roll.at_most(high)
        if low is not None:
            chance = max(chance - 1 + roll.at_least(low), Fraction(0))
        least = chance * self._form.known
        return least, least + self.unresolved

    def _exact(self) -> Form:
        if self._form.known == 1:
            return self._form
        with _or_else("chances", "chance_bounds"):
            return Closed(self._form.weights())

    def mean(self) -> Fraction:
        with _or_else("mean", "mean_between"):
            return self._form.mean()

    def mean_between(self) -> tuple[Fraction, Fraction]:
        """The mean twice if it is within easy reach, or else bounds under a millionth apart."""
        low, high = self._form.mean_between(_MEAN_WIDTH / 5)
        if low != high:
            low = Fraction(floor(low * _MEAN_UNIT), _MEAN_UNIT)
            high = Fraction(ceil(high * _MEAN_UNIT), _MEAN_UNIT)
        if high - low >= _MEAN_WIDTH:
            raise LimitError("Finding this roll's mean to a millionth is past the limits.")
        return low, high

    def variance(self) -> Fraction:
        return self._form.variance()

    def quantile(self, share: Fraction | float | str) -> int:
        """The lowest result r with at_most(r) >= share. A float is read as it prints."""
        try:
            wanted = share if isinstance(share, Fraction) else Fraction(str(share))
        except (ValueError, ZeroDivisionError):
            raise ExactDiceError(f"A quantile needs a number, not {share!r}.") from None
        if not 0 < wanted < 1:
            end = self.min_result if wanted == 0 else self.max_result if wanted == 1 else None
            if end is None:
                raise ExactDiceError(f"This roll has no quantile at {share}.")
            return end
        shares = {(wanted - self.unresolved) / self._form.known, wanted / self._form.known}
        results = {self._form.quantile(share) if 0 < share < 1 else None for share in shares}
        found = results.pop()
        return self._exact().quantile(wanted) if results or found is None else found

    @property
    def min_result(self) -> int | None:
        """The lowest possible result, or None if there is no lowest."""
        return self._form.low

    @property
    def max_result(self) -> int | None:
        """The highest possible result, or None if there is no highest."""
        return self._form.high

    def items(
        self, low: int | None = None, high: int | None = None
    ) -> Iterator[tuple[int, Fraction]]:
        """The possible results in order, with their chances. An endless side needs a bound."""
        low = self.min_result if low is None else require_whole(low, "A bound")
        high = self.max_result if high is None else require_whole(high, "A bound")
        if low is None or high is None:
            raise ExactDiceError("This roll is endless, so its results cannot all be listed.")
        return self._exact().items(range(low, high + 1))

    # Arithmetic

    def __add__(self, other: Distribution | int) -> Distribution:
        return _held_as(operations.add(self._form, _form_of(other)))

    __radd__ = __add__

    def __neg__(self) -> Distribution:
        return self * -1

    def __abs__(self) -> Distribution:
        return _held_as(operations.size(self._form))

    def __sub__(self, other: Distribution | int) -> Distribution:
        return self + -as_roll(other)

    def __rsub__(self, other: int) -> Distribution:
        return -self + other

    def __mul__(self, other: Distribution | int) -> Distribution:
        if isinstance(other, Distribution):
            return _held_as(operations.multiply(self._form, other._form))
        return _held_as(operations.scale(self._form, require_whole(other, "A multiplier")))

    __rmul__ = __mul__

    def __floordiv__(self, divisor: int) -> Distribution:
        """Divide and round down. `-(-roll // n)` rounds up."""
        if _divisor(divisor) < 0:
            return -self // -divisor
        return _held_as(operations.divide(self._form, divisor))

    def __mod__(self, divisor: int) -> Distribution:
        """The remainder, which has the divisor's sign."""
        if _divisor(divisor) < 0:
            return -(-self % -divisor)
        return _held_as(operations.remainder(self._form, divisor))

    def __rmatmul__(self, count: int) -> Distribution:
        """The sum of so many rolls."""
        return _held_as(operations.power(self._form, require_whole(count, "The number of dice", 0)))

    def __matmul__(self, other: Distribution | int) -> Distribution:
        """Roll this, and add up that many of the other."""
        if self.min_result is None:
            raise ExactDiceError("The number of dice must be 0 or more, and this has no lowest.")
        require_whole(self.min_result, "The number of dice", 0)
        return _held_as(operations.repeat(self._form, _form_of(other)))

    def maximum(self, other: Distribution | int) -> Distribution:
        return _held_as(operations.highest(self._form, _form_of(other)))

    def minimum(self, other: Distribution | int) -> Distribution:
        return -(-self).maximum(-as_roll(other))

    def clamp(self, low: int | None = None, high: int | None = None) -> Distribution:
        """Results below low count as low, and those above high as high."""
        if low is not None:
            require_whole(low, "A bound")
        if high is not None:
            require_whole(high, "The top", low)
        return _held_as(operations.clamp(self._form, low, high))

    # Dice

    def map(self, rule: Callable[[int], Distribution | int]) -> Distribution:
        """Replace each result of a finite roll by a number or by another roll."""
        outcomes: dict[int, Any] = {result: rule(result) for result, _ in self.items()}
        if any(isinstance(outcome, Distribution) for outcome in outcomes.values()):
            return Distribution.mix((outcomes[result], chance) for result, chance in self.items())
        _results(outcomes.values())
        return _held_as(finite_of(self).mapped(outcomes.__getitem__))

    def explode(
        self,
        on: Iterable[int] | None = None,
        *,
        score: Callable[[int], int] | None = None,
        penetrate: bool = False,
    ) -> Distribution:
        """Roll again and add, without end, on the given results or else on the highest.

        With `score`, each roll adds its score in place of its face. With `penetrate`, each roll
        after the first shows one less.
        """
        if on is None and self.max_result is None:
            raise ExactDiceError("An endless roll has no highest result: say which ones explode.")
        again = self._only([self.max_result or 0] if on is None else on)

        def scored(faces: Weights, less: int) -> Weights:
            if score is None:
                return faces.times(1, -less)
            scores = ((require_whole(score(k - less), "A score"), p) for k, p in faces.items())
            return Weights.gathered(scores)

        if score and None in (self.min_result, self.max_result):
            raise ExactDiceError("Only a finite roll can be scored face by face.")
        stop, less = weights_of(self) - again, int(penetrate)
        later = scored(again, less).repeated() * scored(stop, less)
        return _held_as(Closed(scored(stop, 0) + scored(again, 0) * later if penetrate else later))

    def reroll(self, on: Iterable[int], *, once: bool = False) -> Distribution:
        """Roll afresh on the given results, until there is another or just once."""
        again = set(_results(on))
        if isinstance(self._form, Finite) and not again.issuperset(self._form.results):
            die = self._form.cases
            others = die.given(lambda result: result not in again)
            once_more = die.then(lambda result: die if result in again else sure(result))
            return _held_as(Finite(once_more if once else others))
        whole, rerolled = weights_of(self), self._only(again)
        stop, chance = whole - rerolled, Weights.point(0, rerolled.total())
        return _held_as(Closed(stop + chance * whole if once else stop * chance.repeated()))

    def keep_highest(self, dice: int, keep: int = 1, *, skip: int = 0) -> Distribution:
        """Roll so many, pass over the `skip` highest, and add up the next `keep`."""
        require_whole(dice, "The number of dice", 0)
        require_whole(skip, "The number skipped", 0)
        kept = range(skip, min(skip + require_whole(keep, "The number kept", 0), dice))
        return _held_as(operations.keep(self._form, dice, kept))

    def keep_lowest(self, dice: int, keep: int = 1, *, skip: int = 0) -> Distribution:
        """Roll so many, pass over the `skip` lowest, and add up the next `keep`."""
        return -(-self).keep_highest(dice, keep, skip=skip)

    def _only(self, results: Iterable[int]) -> Weights:
        return Weights.of({result: self.exactly(result) for result in _results(results)})

    # As a value

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Distribution):
            return NotImplemented
        return are_equal(self._form, other._form)

    def __hash__(self) -> int:
        form = self._form
        if form.low is None or form.high is None or form.known < 1:
            return hash(form.ends)
        return hash((form.ends, form.at(form.low), form.at(form.high)))

    def __repr__(self) -> str:
        return notebook.summary(self._form, work.attempt(self.mean_between))

    def _repr_html_(self) -> str:
        return notebook.table(self._form)


def d(faces: int | Iterable[int]) -> Distribution:
    """A fair die with so many sides, or with the given faces."""
    if isinstance(faces, Iterable):
        return Distribution(faces)
    return Distribution(range(1, require_whole(faces, "The number of sides", 1, 10**7) + 1))


def looping(ends: Sequence[int], repeats: Sequence[int]) -> Distribution:
    """A fair die whose faces each add a score, and then end the roll or have it rolled again."""
    rounds = Weights.loop(Counter(repeats), out_of=len(ends) + len(repeats))
    return _held_as(Closed(Weights.of(Counter(ends)) * rounds))


def weights_of(roll: Distribution | int) -> Weights:
    """The closed form. A LimitError says that none is in reach."""
    return _form_of(roll).weights()


def finite_of(roll: Distribution) -> Finite:
    if None in roll._form.ends:
        raise ExactDiceError("This roll is endless, so its results cannot all be listed.")
    return roll._exact().listed()


def results_in(roll: Distribution, shown: range) -> Sequence[int]:
    """The possible results among those shown, and for a closed form the others too."""
    if isinstance(roll._form, Closed):
        return shown
    return list(roll._form.window(shown.start - 1, shown.stop).ways_in(shown))


def as_roll(roll: Distribution | int) -> Distribution:
    return _held_as(_form_of(roll))


def from_weights(weights: Weights) -> Distribution:
    return _held_as(Closed(checked(weights)))


def given(roll: Distribution, low: int | None, high: int | None) -> Distribution:
    """The roll, on the condition that it lies from low to high. None leaves that side open."""
    exact = _held_as(roll._exact())
    if not exact.chance_bounds(low, high)[0]:
        raise ExactDiceError("A distribution needs at least one possible result.")
    return _held_as(operations.given(exact._form, low, high))


def kept_among(rolls: Sequence[Distribution], ranks: range) -> Distribution:
    """The sum of some ranks, but not all, of one roll of each, where the highest has rank 0."""
    return _held_as(operations.keep_unlike([roll._form for roll in rolls], ranks))


def truncated(followed: Distribution, known: Fraction) -> Distribution:
    """A roll that is `followed` with the chance `known`, and otherwise may be anything."""
    return followed if known == 1 else _held_as(Truncated(followed._form, known))


def deferred(make: Callable[[], Distribution], mean: Fraction | None) -> Distribution:
    """A roll that leaves nothing unresolved, and is made only once more than its mean is asked."""
    return _held_as(Deferred(lambda: make()._form, mean))


def require_within_reach(roll: Distribution) -> None:
    """Refuse a roll whose median is too much work. The price of a plain sum is known beforehand."""
    if isinstance(roll._form, Deferred):
        return  # Its mean is an answer by itself.
    series = roll._form.weights().polynomial() if isinstance(roll._form, Closed) else None
    if not series or series.price() > work.left() // 2:
        stand_in(roll).quantile(Fraction(1, 2))


def stand_in(roll: Distribution) -> Distribution:
    """A roll with nothing unresolved, whose chances times 1 - unresolved are lower bounds."""
    form = roll._form
    return (
        _held_as(Estimated(form, form, Fraction(1)))
        if roll.unresolved and isinstance(form, Recipe)
        else roll
    )


def _form_of(roll: Distribution | int) -> Form:
    return (
        roll._form if isinstance(roll, Distribution) else constant(require_whole(roll, "A result"))
    )


def _divisor(divisor: int) -> int:
    if require_whole(divisor, "A divisor") == 0:
        raise ExactDiceError("Division by zero.")
    return divisor


@contextmanager
def _or_else(figure: str, method: str) -> Iterator[None]:
    advice = f"Try fewer dice, or in Python ask {method}()"
    try:
        yield
    except work.WorkError as error:
        if not error.is_in_a_call:
            error.step, error.advice = f"this roll's {figure}", advice
        raise
    except UnknownTailError:
        raise
    except LimitError:
        raise LimitError(
            f"No exact fraction for this roll's {figure} is within the limits. {advice}."
        ) from None


def _held_as(form: Form) -> Distribution:
    roll = object.__new__(Distribution)
    object.__setattr__(roll, "_form", form)
    return roll


def _results(results: Iterable[int]) -> list[int]:
    if not isinstance(results, Iterable):
        raise ExactDiceError(f"Expected a collection of results, such as [5, 6], not {results!r}.")
    return [require_whole(result, "A result") for result in results]


def _total_weight(weights: Iterable[Fraction | int]) -> Fraction:
    weights = list(weights)
    for weight in weights:
        if not isinstance(weight, int | Fraction) or weight < 0:
            raise ExactDiceError(f"A weight must be an int or Fraction, 0 or more, not {weight!r}.")
    if not any(weights):
        raise ExactDiceError("A distribution needs at least one possible result.")
    return Fraction(sum(weights))
