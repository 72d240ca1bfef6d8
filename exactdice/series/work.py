"""A meter that every costly step pays into before it starts, and the price of each kind of step."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from copy import copy
from fractions import Fraction
from functools import lru_cache, wraps
from math import isqrt
from typing import NamedTuple, ParamSpec, TypeVar, cast

from exactdice import limits
from exactdice.errors import LimitError, require_whole
from exactdice.figures import round_number
from exactdice.files import sparing_inputs

SLOT = 100
"""One place in a list of coefficients, even if it holds 0."""
OUTCOME = 1500
"""One result of a new list of them."""
SEARCH = 4000
"""Two searches through a sorted list of outcomes."""
PAIR = 200
"""One pair of results that are combined, before any arithmetic."""
CASES = 1500
"""One new set of cases, before any of its values."""
POOL = 3000
"""One new pool, before any of its faces."""
FACE = 500
"""One face of a pool whose dice are known."""
SERIES = 12_000
"""One new series, with the fractions and tuples that go into it."""
MOVE = 4500
"""One state of a chain or a game, or one move from it, that a rule has to work out."""

NEVER = 10**40
"""A step that no effort pays for, such as one that needs too much memory."""

_WORD_BITS = 30
_PACE_SETTERS = 3
_HEADROOM = 3
"""More steps follow the one that is refused, so the effort to try is this many times its need."""

Found = TypeVar("Found")
Step = TypeVar("Step")
Given = ParamSpec("Given")


class WorkError(LimitError):
    """A refusal for work, which names the costly step, and an effort to try if any could do."""

    def __init__(self, steps: int) -> None:
        super().__init__(steps)
        self.steps = steps
        """The work that was asked for."""
        self.step: str | None = None
        """Words for the costly step, which follow "Working out"."""
        self.advice = "Try fewer dice or smaller numbers"
        self.place = ""
        budget = _current.get()
        whole = max(budget.allowance if budget else left(), 1)
        self.least_effort = (whole - left() + steps) * effort() // whole + 1
        """No smaller effort would pay for this step and those before it."""
        self.is_in_a_call = _call.get() is not None
        """False if a Distribution was asked directly, where there is no effort to give."""
        if not self.is_in_a_call:
            self.least_effort = NEVER

    def __str__(self) -> str:
        more = offer(self.least_effort)
        return (
            f"{self.place}Working out {self.step or 'this'} exactly is past the limit on work. "
            f"{self.advice}{more and ', or '}{more}."
        )

    def at(self, place: str) -> "WorkError":
        placed = copy(self)
        if place != self.step:
            placed.place = f"{place}: {self.place}"
        return placed


def offer(least_effort: int) -> str:
    """Words that offer a round effort, or none if the largest would be too little."""
    from exactdice.doors import door

    if least_effort > limits.EFFORT:
        return ""
    return door().more_effort(min(round_number(_HEADROOM * least_effort, 10), limits.EFFORT))


def excuse(sentence: str, cause: LimitError | int | None = None) -> str:
    """End a sentence on what was left undone, with an offer of more effort if that could help.

    The cause is the refusal, or the least effort that would do.
    """
    if isinstance(cause, LimitError):
        cause = cause.least_effort if isinstance(cause, WorkError) else NEVER
    more = offer(cause or effort() + 1)
    return f"{sentence}{more and ': '}{more}."


class Budget:
    """A context in which work past the allowance is refused. Each thread has its own.

    The allowance is given as at an effort of 1.
    """

    def __init__(self, allowance: int = limits.QUERY_WORK, *, is_hurried: bool = False) -> None:
        self.left = self.allowance = allowance * effort()
        self.is_hurried = is_hurried
        """Whether a better route is tried only if it is quick."""
        self.is_on_reserve = False

    def __enter__(self) -> "Budget":
        self._token = _current.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        _current.reset(self._token)


class Share(Budget):
    """One step of a larger job, which may have a budget of its own that pays for the step too."""

    def __enter__(self) -> Budget:
        self._whole = _current.get()
        self._granted = self.left = min(self.left, self._whole.left) if self._whole else self.left
        return super().__enter__()

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        if self._whole:
            self._whole.left -= self._granted - self.left


_current: ContextVar[Budget | None] = ContextVar("budget", default=None)


class _Call(NamedTuple):
    effort: int
    caches: dict[object, object]
    """The cache of each function that is `cached`."""


_call: ContextVar[_Call | None] = ContextVar("call", default=None)


def effort() -> int:
    """How many times the usual allowances, and the usual limit on states, this call has."""
    current = _call.get()
    return current.effort if current else 1


@contextmanager
def call(asked_effort: int) -> Iterator[None]:
    """One public call, with empty caches. A call within another has at least the other's effort."""
    require_whole(asked_effort, "The effort", 1, limits.EFFORT)
    token = _call.set(_Call(max(asked_effort, effort()), {}))
    try:
        with sparing_inputs():
            yield
    except MemoryError:
        raise LimitError("This is past the limit of the machine's memory.") from None
    finally:
        _call.reset(token)


def metered(function: Callable[Given, Found]) -> Callable[Given, Found]:
    """Make each use of a public function one `call`. It must take the keyword `effort`."""

    @wraps(function)
    def in_a_call(*arguments: Given.args, **keywords: Given.kwargs) -> Found:
        with call(cast(int, keywords.get("effort", 1))):
            return function(*arguments, **keywords)

    return in_a_call


def cached(size: int) -> Callable[[Callable[Given, Found]], Callable[Given, Found]]:
    """An `lru_cache` that lasts for one `call`, for anything that is or holds metered work.

    A Distribution keeps what it has worked out. Were it to outlive a call, the next would get
    that work free, and be answered where a fresh process refuses.
    """

    def decorate(function: Callable[Given, Found]) -> Callable[Given, Found]:
        @wraps(function)
        def recall(*arguments: Given.args, **keywords: Given.kwargs) -> Found:
            current = _call.get()
            if current is None:
                return function(*arguments, **keywords)
            if function not in current.caches:
                current.caches[function] = lru_cache(size)(function)
            remembering = cast("Callable[Given, Found]", current.caches[function])
            return remembering(*arguments, **keywords)

        return recall

    return decorate


@contextmanager
def doing(words: str, advice: str = "") -> Iterator[None]:
    """Name the step in a refusal for work, unless a smaller step within it has been named."""
    try:
        yield
    except WorkError as error:
        if error.step is None:
            error.step, error.advice = words, advice or error.advice
        raise


def left() -> int:
    """The most work that the next step may take."""
    budget = _current.get()
    return budget.left if budget else limits.LIBRARY_STEP_WORK * effort()


def expect(steps: int) -> None:
    """Refuse now if so many steps are sure to come and cannot be paid for."""
    if steps > left():
        raise WorkError(steps)


def attempt(job: Callable[[], Found]) -> Found | None:
    """Try the better of two routes, within one allowance, and give None if it is too long.

    If a failed try uses that up, the other route gets a fifth of the try back, once.
    """
    budget = _current.get()
    if budget is None:
        with Budget():
            return attempt(job)
    if budget.is_on_reserve:
        return None
    if budget.is_hurried:
        return if_quick(job)
    before = budget.left
    try:
        return job()
    except LimitError:
        if budget.left < (reserve := (before - budget.left) // 5):
            budget.left, budget.is_on_reserve = reserve, True
        return None


def either(
    better: Callable[[], Found], other: Callable[[], Found], try_first: bool = True
) -> Found:
    """Try the better route, then the other. If that is too long too, the first gets the rest."""
    if try_first and (found := attempt(better)) is not None:
        return found
    try:
        return other()
    except LimitError as too_long:
        try:
            return better()
        except LimitError as also:
            if isinstance(too_long, WorkError) and isinstance(also, WorkError):
                too_long.least_effort = min(too_long.least_effort, also.least_effort)
        raise too_long from None


def if_quick(job: Callable[[], Found]) -> Found | None:
    """The job's result, or None if it takes more than a small part of an allowance."""
    with suppress(LimitError), Share(limits.QUERY_WORK // 10, is_hurried=True):
        return job()
    return None


def paced(steps: Sequence[Step]) -> Iterator[Step]:
    """Steps that get no cheaper, which are refused once a few show the rest to be too long."""
    costs = []
    for step in steps:
        before = left()
        yield step
        costs.append(before - left())
        if len(costs) >= _PACE_SETTERS:
            expect(min(costs[-_PACE_SETTERS:]) * (len(steps) - len(costs)) * 9 // 10)


def spend(steps: int) -> None:
    budget = _current.get()
    if budget and steps <= budget.left:
        budget.left -= steps
    else:
        expect(steps)


def fraction(top: int, bottom: int) -> Fraction:
    """The fraction in lowest terms, paid for."""
    spend(fractions(2, bottom.bit_length() if top else 0))
    return Fraction(top, bottom)


def power(base: int, exponent: int) -> int:
    """The power, paid for."""
    size = exponent * (base.bit_length() - 1) // 4
    spend(products(1, size, size))
    return int(base**exponent)


def slots(count: int) -> int:
    """The steps in laying out so many coefficients. Memory has a limit even where work has none."""
    return SLOT * count if count <= limits.COEFFICIENTS else NEVER


def outcomes(count: int) -> int:
    """The same for the results in a list."""
    return OUTCOME * count if count <= limits.LISTED_RESULTS else NEVER


def products(count: int, bits: int, other_bits: int = 0) -> int:
    """The steps in multiplying integers of these sizes, and adding up, so many times."""
    words, other_words = bits // _WORD_BITS + 1, other_bits // _WORD_BITS + 1
    return count * (90 + 3 * (words + other_words) + 3 * words * other_words // 2)


def long_product(bits: int, other_bits: int) -> int:
    """The steps in one product of integers so long that Python splits them, as Karatsuba did."""
    short, long = sorted((bits // _WORD_BITS + 1, other_bits // _WORD_BITS + 1))
    return fractions(1) + long * (4 + min(short, 8 * isqrt(short)))


def fractions(count: int, bits: int = 0) -> int:
    """The steps in so many operations on fractions, each of which seeks a common divisor."""
    words = bits // _WORD_BITS
    return count * (1500 + 120 * words + 3 * words * words // 2)
