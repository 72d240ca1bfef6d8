"""The report of a verification."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction

from exactdice.checker.expectation import Result
from exactdice.checker.verify.paths import shown
from exactdice.figures import counted, percent, quoted, readable
from exactdice.query.question import Question
from exactdice.report.page import Page, Table
from exactdice.report.report import Report

_ROWS = 16


@dataclass(frozen=True)
class Verification(Report):
    question: Question
    verdict: str = field()
    paths: int
    unexplored: Fraction
    found: Mapping[Result, Fraction]
    exact: Mapping[Result, Fraction]
    """For the results that were found, and for those that are missed beyond doubt."""
    witnesses: Mapping[Result, Sequence[object]]
    doubt: str
    """Why even a search of every path is no proof."""
    leeway: Fraction
    """How far off the exact chances may be."""
    replaced: str
    """The optional argument in whose place the source was given."""
    has_memory: bool
    """The same dice were seen to lead two ways, as `doubt` tells."""

    def too_likely(self) -> list[Result]:
        """Paths only add, so a result that has passed its exact chance is wrong for certain."""
        return [r for r, chance in self.found.items() if chance > self.exact[r] + self.leeway]

    def too_rare(self) -> list[Result]:
        unseen = self.unexplored + self.leeway
        return [r for r, p in self.exact.items() if self.found.get(r, 0) + unseen < p]

    def page(self) -> Page:
        marks = dict.fromkeys(self.too_rare(), "< too rare")
        marks |= {r: "< too likely" if self.exact[r] else "< impossible" for r in self.too_likely()}
        worst = sorted(
            self.exact,
            key=lambda r: (r not in marks, -max(self.exact[r], self.found.get(r, 0))),
        )
        rows = [
            (str(r), self.exact[r], self.found.get(r, Fraction(0)), marks.get(r, ""))
            for r in sorted(worst[:_ROWS])
        ]
        first = "result" if len(worst) <= _ROWS else "some results"
        given = f"The random source was given as {quoted(self.replaced)}, in place of its default."
        return Page(
            f"{counted(self.paths, 'path')} followed, against {self.question}",
            [
                Table((first, "exact", "found", ""), rows),
                list(_verdict(self)),
                given if self.replaced else "",
            ],
        )

    def data(self) -> dict[str, object]:
        found: dict[str, object] = {
            "query": str(self.question),
            "verdict": self.verdict,
            "unexplored": self.unexplored,
            "paths": self.paths,
        }
        if self.doubt:
            found["doubt"] = self.doubt
        if self.verdict == "mismatch":
            culprit = _culprit(self)
            found["mismatch"] = {
                "result": culprit,
                "exact": self.exact[culprit],
                "found": self.found[culprit],
                "dice": [die if type(die) is int else str(die) for die in self.witnesses[culprit]],
            }
        return found


def _size(chance: Fraction) -> str:
    """A chance that may be far too small for a percentage."""
    if chance >= Fraction(1, 10_000):
        return percent(chance)
    return f"{Decimal(chance.numerator) / chance.denominator:.1e}"


def _culprit(result: Verification) -> Result:
    return max(
        result.too_likely(), key=lambda r: (not result.exact[r], result.found[r] - result.exact[r])
    )


def _verdict(result: Verification) -> Iterator[str]:
    left = f"Paths with a chance of {_size(result.unexplored)} in all were not followed."
    if result.verdict == "proved":
        yield (
            "Proved, for one call from a fresh start: every path was followed, and every result "
            "has exactly the right chance."
        )
        yield "Many calls in a row showed no memory, though one that acts rarely could be missed."
    elif result.has_memory:
        yield f"Inconclusive: its calls differ, since {result.doubt}."
        yield (
            "So it has a memory or another source of chance, and these figures are not those of "
            'any one call. Test its log with "exactdice check --order".'
        )
    elif result.verdict == "consistent" and result.doubt:
        yield f"Consistent: no fault was found. That is no proof, since {result.doubt}."
        yield left if result.unexplored else "Every path was followed."
    elif result.verdict == "consistent":
        yield f"Consistent: no fault was found. {left} No result can be off by more than that."
    elif result.verdict == "inconclusive":
        yield f"Inconclusive: no fault so far. {left} Try a smaller pool, or raise --paths."
    else:
        culprit = _culprit(result)
        exact, found = result.exact[culprit], result.found[culprit]
        if exact:
            sizes = readable(found), readable(exact)
            fractions = " ({}, not {})".format(*sizes) if all(sizes) else ""
            excess = (
                f"{_size(found - exact)} or more" if result.unexplored else _size(found - exact)
            )
            yield f"Mismatch: the result {culprit} is too likely, by {excess}{fractions}."
        else:
            yield f"Mismatch: it returns {culprit}, which this roll can never give."
        yield f"Dice that lead to {culprit}: {shown(result.witnesses[culprit])}."
        never = [r for r in result.too_rare() if r not in result.found]
        if never:
            missed = max(never, key=result.exact.__getitem__)
            yield f"No path that was followed gives {missed}, though the roll can."
