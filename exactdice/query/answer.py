"""The odds of one roll, for a program, as text and as JSON."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from contextvars import copy_context
from fractions import Fraction
from types import MappingProxyType
from typing import TypeVar

from exactdice import limits
from exactdice.distribution.distribution import (
    Distribution,
    require_within_reach,
    results_in,
    stand_in,
)
from exactdice.distribution.odds import Odds
from exactdice.errors import LimitError
from exactdice.figures import quoted
from exactdice.query.question import Question, solved, titled, working_out
from exactdice.report.page import Glance, Page, chances_table
from exactdice.report.report import Report
from exactdice.report.result_table import (
    LOWER_BOUNDS,
    if_cheap,
    left_out,
    mean_bounds,
    mean_data,
    mean_if_in_reach,
    median_of,
    shown_chances,
    shows_every,
    span,
)
from exactdice.series.work import Budget, doing

_LISTED_TAIL = Fraction(1, 10**9)
_LISTED_RESULTS = 2500
_LISTED_BITS = 12_000_000
_FEW_RESULTS = 100
_FAR_APART = 100_000
"""Over a longer span than this, the gaps between results do not count toward the listing."""
_NO_NUMBERS = {"distribution": {}, "below": Fraction(0), "above": Fraction(0)}
_UNLISTED: dict[str, object] = {"distribution": {}, "below": None, "above": None}

Extra = TypeVar("Extra")


class Answer(Report):
    """The exact odds of one query."""

    __slots__ = ("_effort", "_every", "_game", "_is_used", "_odds", "_question", "_warnings")

    def __init__(
        self,
        question: Question,
        odds: Odds,
        game: str = "",
        warnings: Sequence[str] = (),
        *,
        every: bool = False,
    ) -> None:
        self._question, self._odds, self._game, self._warnings = question, odds, game, warnings
        self._every, self._is_used = every, False

    @property
    def query(self) -> str:
        """The query in canonical form."""
        return str(self._question)

    @property
    def outcomes(self) -> Mapping[str, Fraction]:
        """The chance of each outcome, from worst to best. They add up to 1."""
        return MappingProxyType({} if self._odds.joint else self._odds.outcomes)

    @property
    def fields(self) -> tuple[str, ...]:
        """The names of its results, if it has several."""
        return self._odds.joint.fields if self._odds.joint else ()

    @property
    def joint(self) -> Mapping[tuple[int | str, ...], Fraction]:
        """The chance of each combination of several results."""
        return MappingProxyType(self._odds.joint.chances if self._odds.joint else {})

    @property
    def distribution(self) -> Distribution:
        """Where the results are only names, asking for it is an error."""
        return self._odds.distribution

    @property
    def rulings(self) -> tuple[str, ...]:
        """The rulings that this answer depends on."""
        return (*self._warnings, *self._question.policy(), *self._closing_rulings())

    def _closing_rulings(self) -> list[str]:
        bounded = [LOWER_BOUNDS] if self._odds.unresolved else []
        return [*bounded, *self._question.rulings()]

    @property
    def facts(self) -> Mapping[str, int | Fraction]:
        """Further figures by name."""
        with self.resumed(), Budget(), working_out(self._question):
            return MappingProxyType(self._question.facts(self._odds))

    def __repr__(self) -> str:
        return f"<Answer to {self.query!r}>"

    def _unused_solution(self) -> tuple[Question, Odds]:
        """The question and its odds, solved again if they have been printed before.

        A roll keeps what it has worked out, so the text could afford more after the JSON.
        """
        is_used, self._is_used = self._is_used, True
        if not is_used:
            return self._question, self._odds
        question = self._question.anew()
        with self.resumed():
            return question, prepared(question)

    def page(self) -> Page:
        return copy_context().run(self._page)

    def _page(self) -> Page:
        shows_every.set(self._every)
        question, odds = self._unused_solution()
        if odds.outcomes:
            details = _affordable(
                lambda: question.details(odds), limits.QUERY_WORK // 2, "The table"
            )
        else:
            # The table is the whole answer, so it has a whole allowance.
            with Budget(), working_out(question):
                details = list(question.details(odds))
        return Page(
            titled(question, self._game),
            details,
            warnings=self._warnings,
            summary="" if odds.joint else chances_table(reversed(shown_chances(odds).items())),
            advice=_affordable(lambda: question.advice(odds), question.allowance, "The advice"),
            lead=_affordable(lambda: question.lead(odds), question.allowance, "The advice"),
            policy=question.policy(),
            rulings=self._closing_rulings(),
            stakes=self._stakes,
        )

    def _stakes(self) -> list[str]:
        with Budget(), working_out(self._question):
            return list(self._question.stakes(self._odds))

    def glance(self) -> Glance:
        from exactdice.query.glance import glance_at

        return glance_at(self._question, self._odds)

    def data(self) -> dict[str, object]:
        question, odds = self._unused_solution()
        numbers = odds.numbers
        # The mean comes first, since a closed form that it finds makes the listing cheap.
        means, lacking = mean_if_in_reach(numbers) if numbers else (None, [])
        try:
            with doing(f"the list of results of {quoted(self.query)}"):
                listing = _listing(numbers) if numbers else _NO_NUMBERS
        except LimitError as error:
            if not (odds.outcomes or means):
                raise
            listing, lacking = _UNLISTED, [*lacking, left_out("The list of results", error)]
        return {
            "query": self.query,
            "game": self._game,
            "outcomes": self.outcomes,
            **mean_data(means),
            **listing,
            "median": numbers and if_cheap(lambda: median_of(numbers)),
            "variance": numbers and if_cheap(numbers.variance),
            "rulings": [*self.rulings, *lacking],
            "facts": self.facts,
            **question.data(odds),
        }


def prepared(question: Question) -> Odds:
    """A question's odds, with as much worked out as shows that they can be printed."""
    odds = solved(question)
    if not odds.outcomes:
        # Nothing has been worked out yet, and a roll that is too big must be refused here.
        with Budget(), working_out(question):
            require_within_reach(odds.distribution)
        with doing(f"the mean of {quoted(str(question))}"):
            mean_bounds(odds.distribution)
    return odds


def _affordable(
    make: Callable[[], Iterable[Extra]], allowance: int, name: str
) -> list[Extra | str]:
    made: list[Extra | str] = []
    try:
        with Budget(allowance):
            made.extend(make())
    except LimitError as error:
        made.append(left_out(name, error))
    return made


def _worth_listing(roll: Distribution) -> tuple[int, int]:
    """All but the faintest tails, or the middle of a roll whose fractions would fill megabytes."""
    shown = span(roll, _LISTED_TAIL, _LISTED_RESULTS)
    middle = median_of(roll)
    reach = _LISTED_BITS // max(roll.exactly(middle).denominator.bit_length(), 250) // 2
    results = results_in(roll, shown) if shown.stop - shown.start > _FAR_APART else shown
    place = bisect_left(results, middle)
    low = shown[0] if place <= reach else results[place - reach]
    return low, shown[-1] if place + reach >= len(results) else results[place + reach]


def _from_an_end(roll: Distribution, results: int) -> tuple[int, int]:
    """The cheapest listings, which spare a roll that has outcomes from being refused."""
    if roll.min_result is None and roll.max_result is not None:
        return roll.max_result - results + 1, roll.max_result
    start = roll.min_result or 0
    return start, start + results - 1


def _listing(roll: Distribution) -> dict[str, object]:
    """The shortest comes first, so that a long try at a full listing never ends in a refusal."""
    near = stand_in(roll)
    with Budget(is_hurried=True):
        shortest = _listed(roll, *_from_an_end(near, 1))
    with suppress(LimitError), Budget(limits.LISTING_WORK):
        return _listed(roll, *_worth_listing(near))
    with suppress(LimitError), Budget():
        return _listed(roll, *_from_an_end(near, _FEW_RESULTS))
    return shortest


def _listed(roll: Distribution, low: int, high: int) -> dict[str, object]:
    near, known = stand_in(roll), 1 - roll.unresolved
    chances, below = dict(near.items(low, high)), near.at_most(low - 1)
    if not roll.unresolved:
        return {"distribution": chances, "below": below, "above": near.at_least(high + 1)}
    return {
        "distribution": {result: chance * known for result, chance in chances.items()},
        "below": below * known,
        "above": 1 - near.at_most(high) * known,
        "unresolved": roll.unresolved,
    }
