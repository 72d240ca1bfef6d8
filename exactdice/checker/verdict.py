"""One verdict from all the evidence in a log."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from exactdice.checker import evidence, meanings, tens_die
from exactdice.checker.evidence import Test
from exactdice.checker.expectation import chances_of
from exactdice.checker.fit import fit
from exactdice.checker.kinds import Kind, kinds_of
from exactdice.checker.order import Dependence, dependence, is_sorted
from exactdice.checker.record import NotTestableError
from exactdice.checker.sample import Sample
from exactdice.checker.tally import Fault, Tally
from exactdice.doors import door
from exactdice.figures import quoted
from exactdice.query.question import solved

ALPHA = 0.001
ENOUGH_ROLLS = 100

_ONE_UNREAD_IN = 4
_PLAINLY = 1e-6


@dataclass(frozen=True)
class Findings:
    tally: Tally
    samples: Sequence[Sample]
    kinds: Sequence[Kind]
    tests: Sequence[Test]
    """Each p-value allows for all the other tests."""
    order: Dependence | None
    alpha: float

    @property
    def rolls(self) -> int:
        return sum(sample.rolls for sample in self.samples)

    @property
    def contradictions(self) -> int:
        return sum(sample.faults for sample in self.samples)

    @property
    def faults(self) -> list[Fault]:
        faulty = [sample for sample in self.samples if sample.faults]
        return [fault for fault in self.tally.faults if fault.sample in faulty]

    @property
    def p_value(self) -> float:
        return 0.0 if self.contradictions else min((t.p_value for t in self.tests), default=1.0)

    @cached_property
    def is_excused(self) -> bool:
        """The results that are too few may well stand in the lines that were not understood."""
        missing = self.tally.not_understood
        fits = [t.fit for t in self.tests if t.fit and t.p_value < self.alpha]
        return bool(missing and fits) and all(
            not fit.impossible and fit.p_value_with(missing) >= self.alpha for fit in fits
        )

    @property
    def failed(self) -> list[Test]:
        """The worst first. In too short a log, only an impossible result fails a test."""
        enough = self.rolls >= ENOUGH_ROLLS and not self.is_excused
        failed = [
            test
            for test in self.tests
            if (test.p_value < self.alpha and enough) or (test.fit and test.fit.impossible)
        ]
        return sorted(failed, key=lambda test: test.p_value)

    @property
    def skipped(self) -> int:
        return self.tally.unread + self.tally.roster.left_out

    @property
    def is_much_unread(self) -> bool:
        unread = self.tally.unread
        return self.is_excused or (unread > 0 and _ONE_UNREAD_IN * unread >= self.rolls + unread)

    @cached_property
    def is_patterned(self) -> bool:
        """Its order is plainly not random, and not because it was sorted."""
        is_plain = self.order is not None and self.order.p_value < min(self.alpha, _PLAINLY)
        return is_plain and not is_sorted(self.tally.sequence)

    @property
    def verdict(self) -> str:
        verdict = _verdict(bool(self.contradictions or self.failed), self.rolls)
        is_open = verdict == "consistent" and (self.is_much_unread or self.is_patterned)
        return "inconclusive" if is_open else verdict

    def at_fault(self) -> list[Kind]:
        """A die that is off overall, and in no one roll, is laid to every roll that uses it."""
        failed = self.failed
        placed = {test.die or str(test.kind.question) for test in failed if test.kind}
        dice = {test.die for test in failed if test.die} - placed
        return [
            kind
            for kind in self.kinds
            if any(test.kind is kind for test in failed)
            or any(sample.faults for sample in kind.samples)
            or not dice.isdisjoint(kind.faces())
        ]

    def groups(self) -> list[tuple[Kind, str]]:
        faulty = {id(kind) for kind in self.at_fault()}
        return [(kind, _verdict(id(kind) in faulty, kind.rolls)) for kind in self.kinds]


def _verdict(is_faulty: bool, rolls: int) -> str:
    if is_faulty:
        return "mismatch"
    return "consistent" if rolls >= ENOUGH_ROLLS else "inconclusive"


def weighed(tally: Tally, alpha: float, *, with_order: bool) -> Findings:
    samples = tally.roster.tested(tally.notes)
    for sample in samples:
        sample.drop_unfair_evidence()
    tens_die.settle(tally)
    meanings.settle(tally, samples)
    findings = _tested(tally, samples, alpha, with_order)
    blamed = (sample for kind in findings.at_fault() for sample in kind.samples)
    if misread := [sample for sample in blamed if _is_another_dialect(sample, tally, alpha)]:
        return _tested(tally, [s for s in samples if s not in misread], alpha, with_order)
    return findings


def _is_another_dialect(sample: Sample, tally: Tally, alpha: float) -> bool:
    """Skips a roll that is sound as some other roller means its formula, and says which."""
    for dialect, question in tally.roster.other_readings(sample):
        odds = sample.reported(solved(question))
        is_other = chances_of(sample.counts, odds) != chances_of(sample.counts, sample.reported())
        examples = [*sample.faulty, *sample.sound]
        if any(sample.fault_in(question.worked(r.dice), r.result) for r in examples):
            continue
        if (is_other or sample.faulty) and fit(sample.counts, odds).p_value >= alpha:
            reason = (
                f"{quoted(sample.formula)} fits only if it means {question}. If it does, "
                f"{door().add('dialect', dialect)}."
            )
            place = partial(next, iter(sample.first_seen.values()), "The start")
            tally.unreadable(NotTestableError(reason), place, sample.rolls)
            return True
    return False


def _tested(tally: Tally, samples: Sequence[Sample], alpha: float, with_order: bool) -> Findings:
    kinds = kinds_of(samples)
    tests = [*evidence.of_totals(kinds), *evidence.of_faces(kinds, tally.roster.our_words)]
    order = dependence(tally.sequence, kinds)
    if with_order and order:
        tests.append(Test(evidence.ORDER, order.p_value))
    return Findings(tally, samples, kinds, evidence.shared(tests), order, alpha)
