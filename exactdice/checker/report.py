"""The report of a check: the answer, what is off, the likely mistakes, and how the log was read."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice

from exactdice import limits
from exactdice.checker import evidence, significance
from exactdice.checker.blame import diagnosis_of
from exactdice.checker.cells import Cell
from exactdice.checker.evidence import Test
from exactdice.checker.expectation import chances_of
from exactdice.checker.fit import Fit
from exactdice.checker.verdict import ENOUGH_ROLLS, Findings
from exactdice.doors import door
from exactdice.figures import capitalized, counted, listed_up_to, rounded
from exactdice.report.page import Bar, Block, Page, Table
from exactdice.report.report import Report
from exactdice.series import work

_ROWS = 40
_KINDS = 15
_NAMED = 5
_BAR_WIDTH = 14
_ONE_SKIPPED_IN = 20
_ASTONISHING = Fraction(1, 10**6)


class Check(Report):
    def __init__(self, findings: Findings) -> None:
        self.findings, self.verdict, self.rolls = findings, findings.verdict, findings.rolls
        self.diagnosis = diagnosis_of(findings)
        self._only = findings.samples[0] if len(findings.samples) == 1 else None
        totals = (test for test in findings.tests if test.family == evidence.TOTALS)
        self._totals = next(totals, None) if self._only else None

    def page(self) -> Page:
        findings = self.findings
        blocks: list[Block] = [list(self._what_is_off())]
        shown = self._totals or next((test for test in findings.failed if test.fit), None)
        if shown and shown.fit:
            caption = "" if self._only else f"{capitalized(_subject(shown))}:"
            blocks += [caption, _cells_table(shown, findings)]
        blocks += [
            list(self._mistakes()),
            "" if self._only else _kinds_table(findings),
            list(self._assurance()),
            self.notes(),
        ]
        # A screen sets the verdict apart, above the title.
        answer = self._answer()
        return Page(capitalized(answer), blocks, heading=f"{capitalized(self.verdict)}: {answer}")

    def data(self) -> dict[str, object]:
        findings = self.findings
        fit = self._totals.fit if self._totals and self._totals.fit else Fit({}, [], 1.0)
        return {
            "query": str(self._only.question) if self._only else None,
            "verdict": self.verdict,
            "rolls": self.rolls,
            "p_value": float(findings.p_value),
            "alpha": findings.alpha,
            "impossible": fit.impossible,
            "cells": [
                {"result": cell.label, "chance": cell.chance, "observed": cell.observed}
                for cell in fit.cells
            ],
            "suspects": [
                {"description": found.description, "p_value": float(found.p_value)}
                | ({"query": found.query} if found.query else {})
                | ({"group": found.roll} if found.roll else {})
                for found in self.diagnosis.explanations
            ],
            "skipped": findings.skipped,
            "groups": [
                {"query": str(kind.question), "rolls": kind.rolls, "verdict": verdict}
                for kind, verdict in findings.groups()
            ],
            "findings": list(self._what_is_off()),
            "notes": self.notes(),
        }

    def _answer(self) -> str:
        findings, rolls = self.findings, counted(self.rolls, "roll")
        if self._only:
            rolls += f" against {self._only.question}"
        elif self.rolls:
            rolls += f" of {counted(len(findings.kinds), 'kind')}"
        p_value = f"{_p(findings.p_value)}, alpha {findings.alpha:g}"
        if _ONE_SKIPPED_IN * findings.skipped > (every := self.rolls + findings.skipped):
            share = 100 * findings.skipped // every
            rolls += f", with {findings.skipped:,} more ({share}% of all) skipped"
        if self.verdict == "inconclusive" and findings.is_much_unread:
            return f"too much of the log could not be read, which leaves {rolls}."
        if self.verdict == "inconclusive" and self.rolls >= ENOUGH_ROLLS:
            return f"the order is plainly not random in {rolls}."
        if self.verdict == "inconclusive":
            return f"a verdict needs {ENOUGH_ROLLS} rolls, and the log has {rolls}."
        if self.verdict == "consistent":
            return f"no fault was found in {rolls} ({p_value})."
        off = [] if self._only else [str(kind.question) for kind in findings.at_fault()]
        where = f"the fault is in {listed_up_to(off, _NAMED)}; " if off else ""
        if findings.contradictions or any(t.fit and t.fit.impossible for t in findings.failed):
            return f"{where}this log of {rolls} holds what a correct roller can never give."
        return f"{where}a correct roller is seldom as far off as these {rolls} ({p_value})."

    def _what_is_off(self) -> Iterator[str]:
        findings = self.findings
        if findings.contradictions:
            yield f"The printed dice contradict {counted(findings.contradictions, 'roll')}."
            for place, sample, description in findings.tally.faults:
                if sample.faults and sample in findings.samples:
                    yield f"{place}, {sample.question}: {description}."
        yield from islice(self._impossible(), 2 * _NAMED)
        worst: dict[str, Test] = {}
        for test in findings.failed:
            if not (test.fit and test.fit.impossible):
                worst.setdefault(_subject(test), test)
        for subject, test in islice(worst.items(), 2 * _NAMED):
            yield f"{capitalized(subject)} {self._how(test)} ({_p(test.p_value)})."

    def _impossible(self) -> Iterator[str]:
        for test in self.findings.failed:
            for sample in test.kind.samples if test.kind and not test.die else ():
                chances = chances_of(sample.counts, sample.reported())
                if never := [result for result, chance in chances.items() if not chance]:
                    place = sample.first_seen.get(never[0])
                    where = f" {place} has the first {never[0]}." if place else ""
                    results = listed_up_to(never, _NAMED)
                    yield f"The log holds {results}, which {sample.question} can never give.{where}"

    def _how(self, test: Test) -> str:
        if test.family == evidence.ORDER and self.findings.order:
            return f"is not random: {self.findings.order.description}"
        if not test.fit:
            return "fit a faulty die far better" if test.die else "are off when taken together"
        off = _off(test, self.findings)
        many = [cell.label for cell in off if cell.observed > cell.chance * test.size]
        few = [cell.label for cell in off if cell.observed < cell.chance * test.size]
        ways = {"too many": many, "too few": few}
        return "are off, with " + ", and ".join(
            f"{way} of {listed_up_to(labels, _NAMED)}" for way, labels in ways.items() if labels
        )

    def _mistakes(self) -> Iterator[str]:
        findings, (explanations, complete) = self.findings, self.diagnosis
        if explanations:
            yield "Mistakes that would explain this log, the fewest first:"
        elif findings.at_fault() or any(t.family == evidence.TOGETHER for t in findings.failed):
            yield "None of the usual mistakes fits this log, alone or in pairs."
        for number, found in enumerate(explanations[:_NAMED], 1):
            rolls = f"{found.roll} and rolls like it" if found.is_shared else found.roll
            mistake = f"in {rolls}, {found.description}" if rolls else found.description
            yield f"{number}. {capitalized(mistake)}."
            if found.query:
                yield f"   It fits: {found.query}"
        if not complete:
            yield work.excuse("Not every mistake was tried, since that is slow at this size")

    def _assurance(self) -> Iterator[str]:
        """What a log that passes does and does not show."""
        if self.verdict != "consistent":
            return
        tests = [test for test in self.findings.tests if test.fit and len(test.fit.cells) > 1]
        test = self._totals or max(tests, key=lambda test: test.size, default=None)
        yield "A sample is never proof."
        if test and test.fit and len(test.fit.cells) > 1:
            alpha = self.findings.alpha * test.share
            error = float(f"{100 * significance.detectable_error(test.fit.cells, alpha):.2g}")
            yield (
                f"In {_subject(test)}, an error of about {error:g} percentage points in one "
                "result's chance would be caught nine times in ten. A smaller one can slip through."
            )
        if self._totals and (fit := self._totals.fit):
            rarest = min(fit.chances, key=fit.chances.__getitem__)
            if fit.chances[rarest] * self.rolls < _ASTONISHING:
                yield f"The result {rarest} is possible, but comes in under one log in a million."

    def notes(self) -> list[str]:
        findings, tally = self.findings, self.findings.tally
        notes = [*self._order(), *tally.notes]
        if findings.is_excused:
            notes.append("Some results are too few, but the lines not understood may hold them.")
        for (reason, is_a_roll), skipped in tally.skipped.items():
            verb, first = "Skipped" if is_a_roll else "Passed over", "from" if skipped > 1 else "at"
            records, place = counted(skipped, "record"), tally.first_skipped[reason]
            notes.append(f"{verb} {records}, {first} {place[0].lower()}{place[1:]}: {reason}")
        if bare := sum(sample.without_total for sample in findings.samples):
            notes.append(
                f"No total was found beside the dice of {counted(bare, 'roll')}, so a wrong sum "
                "would not show there."
            )
        if unfollowed := [str(s.question) for s in findings.samples if s.is_unfollowed]:
            notes.append(
                f"Of {listed_up_to(unfollowed, _NAMED)} no total is worked out again: the "
                "printed dice cannot all be followed."
            )
        if untold := [str(s.question) for s in findings.samples if s.rolls and not s.counts]:
            notes.append(
                f"Of {listed_up_to(untold, _NAMED)} the totals are not tested: a game system "
                "made them in its own way, or they do not all follow from the dice."
            )
        return notes

    def _order(self) -> Iterator[str]:
        findings, order = self.findings, self.findings.order
        counts = any(test.family == evidence.ORDER for test in findings.tests)
        # Loaded dice seem to follow each other too, so a failed log gets no such note.
        if order and order.p_value < findings.alpha and not counts and self.verdict != "mismatch":
            harmless = "That is harmless if the log was sorted. If it was not, "
            yield (
                f"Neighbouring rolls depend on each other: {order.description} "
                f"({_p(order.p_value)}). {'' if findings.is_patterned else harmless}"
                f"{door().option('order')} counts it as a fault."
            )
        if counts and findings.rolls > limits.ORDERED_ROLLS:
            yield f"Order is tested in the first {limits.ORDERED_ROLLS:,} rolls."


def _p(p_value: float) -> str:
    return f"p = {p_value:.2g}" if p_value else "p < 1e-300"


def _subject(test: Test) -> str:
    roll = test.kind.question if test.kind else None
    if test.die:
        return f"the faces of the {test.die.removeprefix('1')}" + (f" in {roll}" if roll else "")
    if test.family == evidence.ORDER:
        return "the order of the rolls"
    return f"the results of {roll}" if roll else "the results of all the rolls"


def _off(test: Test, findings: Findings) -> list[Cell]:
    """The cells that are off by more than chance, or failing that the one that is off the most."""
    if not test.fit or test.p_value >= findings.alpha or findings.rolls < ENOUGH_ROLLS:
        return []
    cells = test.fit.cells
    limit = significance.outlying(findings.alpha, len(cells))
    off = [cell for cell in cells if abs(significance.deviation(cell, test.size)) > limit]
    if off or test.fit.impossible:
        return off
    return [max(cells, key=lambda cell: abs(significance.deviation(cell, test.size)))]


def _cells_table(test: Test, findings: Findings) -> Table:
    assert test.fit
    rolls, off, cells = test.size, _off(test, findings), list(test.fit.cells)
    seen = test.kind.counts if test.kind and not test.die else {}
    impossible = [Cell(str(r), Fraction(0), seen[r]) for r in test.fit.impossible if r in seen]
    if len(cells) > _ROWS:
        shown = {*off[: _ROWS // 2], *cells[:: 2 * len(cells) // _ROWS]}
        cells = [cell for cell in cells if cell in shown]
    first = "result" if len(cells) == len(test.fit.cells) else "some results"
    cells += impossible[:_NAMED]
    tallest = max(max(cell.chance * rolls, Fraction(cell.observed or 1)) for cell in cells)
    rows = []
    for cell in cells:
        expected = cell.chance * rolls
        mark = "< too many" if cell.observed > expected else "< too few"
        mark = "< impossible" if not cell.chance else mark if cell in off else ""
        bars = [Bar(size / tallest, _BAR_WIDTH) for size in (expected, cell.observed)]
        rows.append((cell.label, rounded(expected, 1), bars[0], str(cell.observed), bars[1], mark))
    return Table((first, "expected", "", "observed", "", ""), rows)


def _kinds_table(findings: Findings) -> Table:
    said = {"mismatch": "< off", "consistent": "no fault", "inconclusive": "no fault, but few"}
    groups = sorted(findings.groups(), key=lambda group: group[1] != "mismatch")
    rows = [(str(kind.question), f"{kind.rolls:,}", said[v]) for kind, v in groups[:_KINDS]]
    if rest := groups[_KINDS:]:
        rolls = sum(kind.rolls for kind, _ in rest)
        rows.append((counted(len(rest), "other"), f"{rolls:,}", ""))
    return Table(("roll, less any modifier", "rolls", ""), rows)
