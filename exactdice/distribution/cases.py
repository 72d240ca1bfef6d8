"""The one finite map of weights: values of any kind, each with a whole number of ways."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from math import gcd, lcm
from typing import Generic, TypeVar

from exactdice.series import work
from exactdice.series.polynomials import over_common_denominator

Case = TypeVar("Case", bound=Hashable, covariant=True)
Other = TypeVar("Other", bound=Hashable)
Result = TypeVar("Result", bound=Hashable)


class Cases(Generic[Case]):
    """Unlike an icepool die's, its values need not sort, and one costs a microsecond to make.

    Where the faint tail of an endless roll was not followed, the ways add up to less than
    `all_ways`. Every operation carries that loss on, so each chance stays a lower bound.
    """

    __slots__ = ("all_ways", "kinds", "ways")

    def __init__(self, ways: Mapping[Case, int], all_ways: int | None = None) -> None:
        self.ways = ways
        self.all_ways = sum(ways.values()) if all_ways is None else all_ways
        self.kinds: set[type] = set(map(type, ways))
        work.spend(work.CASES + work.PAIR * len(ways))

    @staticmethod
    def of(chances: Mapping[Other, Fraction]) -> Cases[Other]:
        """From chances, which add up to 1 or less."""
        whole, common = over_common_denominator(list(chances.values()))
        return Cases({case: n for case, n in zip(chances, whole, strict=True) if n}, common)

    @property
    def lost(self) -> int:
        """The ways that were not followed."""
        return self.all_ways - sum(self.ways.values())

    def without_loss(self) -> Cases[Case]:
        """As if the ways that were followed were all that there are."""
        return Cases(self.ways)

    def chances(self) -> dict[Case, Fraction]:
        shares = {ways: work.fraction(ways, self.all_ways) for ways in set(self.ways.values())}
        return {case: shares[ways] for case, ways in self.ways.items()}

    def given(self, test: Callable[[Case], bool]) -> Cases[Case]:
        """Only those that pass the test, which may be none."""
        return Cases({case: ways for case, ways in self.ways.items() if test(case)})

    def mapped(self, rule: Callable[[Case], Result], steps: int = 1) -> Cases[Result]:
        """`steps` is how long the rule is."""
        pay_for(len(self.ways), steps)
        found: dict[Result, int] = {}
        for case, ways in self.ways.items():
            result = rule(case)
            found[result] = found.get(result, 0) + ways
        return Cases(found, self.all_ways)

    def combined(self, rule: Callable[[Case, Other], Result], other: Cases[Other]) -> Cases[Result]:
        """The rule applied to one value of each."""
        pairs = len(self.ways) * len(other.ways)
        slowness = 1 if self.kinds == other.kinds == {int} else 3
        pay_for_pairs(pairs * slowness, self.all_ways, other.all_ways)
        found: dict[Result, int] = {}
        theirs = other.ways.items()
        for mine, ways in self.ways.items():
            for their, their_ways in theirs:
                result = rule(mine, their)
                found[result] = found.get(result, 0) + ways * their_ways
            if len(found) > _MANY:
                work.expect(work.outcomes(len(found)))
        return Cases(found, self.all_ways * other.all_ways)

    def then(self, rule: Callable[[Case], Cases[Result]]) -> Cases[Result]:
        """Each value leads on to cases of its own."""
        return mixed([(rule(case), ways) for case, ways in self.ways.items()], self.all_ways)


_MANY = 10_000


def sure(case: Other) -> Cases[Other]:
    return Cases({case: 1}, 1)


def one_of_each(parts: Iterable[Cases[Other]]) -> Cases[tuple[Other, ...]]:
    """The parts are independent."""
    found: Cases[tuple[Other, ...]] = sure(())
    for part in parts:
        found = found.combined(lambda earlier, last: (*earlier, last), part)
    return found


def pay_for(values: int, steps: int) -> None:
    """For following a rule of so many steps, once for each of so many values."""
    work.spend(values * (work.CASES // 4 + work.SLOT * steps))


def pay_for_pairs(pairs: int, ways: int, other_ways: int) -> None:
    sizes = ways.bit_length(), other_ways.bit_length()
    work.spend(work.PAIR * pairs + work.products(pairs, *sizes))


def mixed(parts: Sequence[tuple[Cases[Other], int]], all_ways: int) -> Cases[Other]:
    """One of several, each picked in so many of all the ways."""
    if len(parts) == 1 and parts[0][1] == all_ways:
        return parts[0][0]
    merged: dict[Cases[Other], int] = {}
    for part, times in parts:
        merged[part] = merged.get(part, 0) + times
    common = lcm(*[part.all_ways for part in merged])
    count, size = sum([len(part.ways) for part in merged]), common.bit_length()
    work.spend(
        work.products(2 * count, size, size // 4) + work.fractions(1, size) * len(merged) // 4
    )
    found: dict[Other, int] = {}
    for part, times in merged.items():
        factor = times * (common // part.all_ways)
        for case, ways in part.ways.items():
            found[case] = found.get(case, 0) + ways * factor
    all_ways *= common
    if (shared := gcd(all_ways, *found.values())) > 1:
        return Cases({case: ways // shared for case, ways in found.items()}, all_ways // shared)
    return Cases(found, all_ways)


def mixed_by_chance(parts: Iterable[tuple[Cases[Other], Fraction]]) -> Cases[Other]:
    options, chances = zip(*(part for part in parts if part[1]), strict=True)
    whole, common = over_common_denominator(chances)
    return mixed(list(zip(options, whole, strict=True)), common)
