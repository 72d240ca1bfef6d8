"""The report of a verification."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from exactdice.checker.expectation import Result
from exactdice.checker.verify.paths import shown
from exactdice.checker.verify.verdict import Comparison
from exactdice.figures import counted, percent, quoted, readable
from exactdice.query.question import Question
from exactdice.report.page import Page, Table
from exactdice.report.report import Report

_ROWS = 16


class Verification(Report):
    def __init__(self, question: Question, comparison: Comparison) -> None:
        self.question, self.comparison, self.verdict = question, comparison, comparison.verdict()

    def page(self) -> Page:
        result = self.comparison
        exact, found = result.exact, result.found
        marks = dict.fromkeys(result.too_rare, "< too rare")
        marks |= {r: "< too likely" if exact[r] else "< impossible" for r in result.too_likely}
        worst = sorted(exact, key=lambda r: (r not in marks, -max(exact[r], found.get(r, 0))))
        listed = sorted(worst[:_ROWS])
        rows = [(str(r), exact[r], found.get(r, Fraction(0)), marks.get(r, "")) for r in listed]
        table = Table(("some results" if worst[_ROWS:] else "result", "exact", "found", ""), rows)
        name = result.replaced
        given = name and f"The random source was given as {quoted(name)}, in place of its default."
        title = f"{counted(result.paths, 'path')} followed, against {self.question}"
        return Page(title, [table, list(_verdict(result)), given])

    def data(self) -> dict[str, object]:
        result = self.comparison
        found: dict[str, object] = {
            "query": str(self.question),
            "verdict": self.verdict,
            "unexplored": result.unexplored,
            "paths": result.paths,
        }
        if result.doubt:
            found["doubt"] = result.doubt
        if self.verdict == "mismatch":
            culprit = _culprit(result)
            found["mismatch"] = {
                "result": culprit,
                "exact": result.exact[culprit],
                "found": result.found[culprit],
                "dice": [d if type(d) is int else str(d) for d in result.witnesses[culprit]],
            }
        return found


def _size(chance: Fraction) -> str:
    """A chance that may be far too small for a percentage."""
    if chance >= Fraction(1, 10_000):
        return percent(chance)
    return f"{Decimal(chance.numerator) / chance.denominator:.1e}"


def _culprit(result: Comparison) -> Result:
    exact, found = result.exact, result.found
    return max(result.too_likely, key=lambda r: (not exact[r], found[r] - exact[r]))


def _verdict(result: Comparison) -> Iterator[str]:
    left = f"Paths with a chance of {_size(result.unexplored)} in all were not followed."
    if result.verdict() == "proved":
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
    elif result.verdict() == "consistent" and result.doubt:
        yield f"Consistent: no fault was found. That is no proof, since {result.doubt}."
        yield left if result.unexplored else "Every path was followed."
    elif result.verdict() == "consistent":
        yield f"Consistent: no fault was found. {left} No result can be off by more than that."
    elif result.verdict() == "inconclusive":
        yield f"Inconclusive: no fault so far. {left} Try a smaller pool, or raise --paths."
    else:
        culprit = _culprit(result)
        exact, found = result.exact[culprit], result.found[culprit]
        if exact:
            sizes = readable(found), readable(exact)
            fractions = " ({}, not {})".format(*sizes) if all(sizes) else ""
            excess = _size(found - exact) + (" or more" if result.unexplored else "")
            yield f"Mismatch: the result {culprit} is too likely, by {excess}{fractions}."
        else:
            yield f"Mismatch: it returns {culprit}, which this roll can never give."
        yield f"Dice that lead to {culprit}: {shown(result.witnesses[culprit])}."
        if never := [r for r in result.too_rare if r not in result.found]:
            missed = max(never, key=result.exact.__getitem__)
            yield f"No path that was followed gives {missed}, though the roll can."
