"""One verdict from all the evidence in a log."""

from collections.abc import Sequence
from functools import partial

from exactdice.checker import evidence, meanings
from exactdice.checker.evidence import Test
from exactdice.checker.expectation import chances_of
from exactdice.checker.fit import fit
from exactdice.checker.kinds import Kind, kinds_of
from exactdice.checker.order import dependence, is_sorted
from exactdice.checker.record import NotTestableError
from exactdice.checker.sample import Sample
from exactdice.checker.tally import Tally
from exactdice.doors import door
from exactdice.figures import quoted
from exactdice.query.question import solved

ALPHA = 0.001
ENOUGH_ROLLS = 100

_ONE_UNREAD_IN = 4
_PLAINLY = 1e-6


class Findings:
    def __init__(self, tally: Tally, samples: Sequence[Sample], alpha: float, with_order: bool):
        self.tally, self.samples, self.alpha = tally, samples, alpha
        self.rolls = sum(sample.rolls for sample in samples)
        self.contradictions = sum(sample.faults for sample in samples)
        self.kinds = kinds = kinds_of(samples)
        self.order = order = dependence(tally.sequence, kinds)
        tests = [*evidence.of_totals(kinds), *evidence.of_faces(kinds, tally.roster.our_words)]
        tests += [Test(evidence.ORDER, order.p_value)] if with_order and order else []
        self.tests = tests = evidence.shared(tests)
        """Each p-value allows for all the other tests."""
        self.p_value = 0.0 if self.contradictions else min((t.p_value for t in tests), default=1.0)

        self.is_excused = self._may_be_in_unread_rolls()
        # In too short a log, only an impossible result fails a test.
        bar = alpha if self.rolls >= ENOUGH_ROLLS and not self.is_excused else 0
        failed = (
            test for test in tests if test.p_value < bar or (test.fit and test.fit.impossible)
        )
        self.failed = sorted(failed, key=lambda test: test.p_value)

        unread = sum(records for (_, is_a_roll), records in tally.skipped.items() if is_a_roll)
        self.skipped = unread + tally.roster.left_out
        self.is_much_unread = self.is_excused or _ONE_UNREAD_IN * unread >= self.rolls + unread > 0
        is_plain = order is not None and order.p_value < min(alpha, _PLAINLY)
        self.is_patterned = is_plain and not is_sorted(tally.sequence)
        """Its order is plainly not random, and not because it was sorted."""
        is_open = self.rolls < ENOUGH_ROLLS or self.is_much_unread or self.is_patterned
        self.verdict = _verdict(bool(self.contradictions or self.failed), is_open)

    def _may_be_in_unread_rolls(self) -> bool:
        """Whether the rolls that were not understood could hold the results that are too few."""
        missing = self.tally.not_understood
        fits = [t.fit for t in self.tests if t.fit and t.p_value < self.alpha]
        return bool(missing and fits) and all(
            not fit.impossible and fit.p_value_with(missing) >= self.alpha for fit in fits
        )

    def at_fault(self) -> list[Kind]:
        """A die that is off overall, and in no one roll, is laid to every roll that uses it."""
        placed = {test.die or str(test.kind.question) for test in self.failed if test.kind}
        dice = {test.die for test in self.failed if test.die} - placed
        return [
            kind
            for kind in self.kinds
            if any(test.kind is kind for test in self.failed)
            or any(sample.faults for sample in kind.samples)
            or not dice.isdisjoint(kind.faces())
        ]

    def groups(self) -> list[tuple[Kind, str]]:
        faulty = {id(kind) for kind in self.at_fault()}
        return [(k, _verdict(id(k) in faulty, k.rolls < ENOUGH_ROLLS)) for k in self.kinds]


def _verdict(is_faulty: bool, is_open: bool) -> str:
    return "mismatch" if is_faulty else "inconclusive" if is_open else "consistent"


def weighed(tally: Tally, alpha: float, *, with_order: bool) -> Findings:
    samples = tally.roster.tested(tally.notes)
    for sample in samples:
        sample.drop_unfair_evidence()
    meanings.settle(tally, samples)
    findings = Findings(tally, samples, alpha, with_order)
    blamed = (sample for kind in findings.at_fault() for sample in kind.samples)
    if misread := [sample for sample in blamed if _is_another_dialect(sample, tally, alpha)]:
        return Findings(tally, [s for s in samples if s not in misread], alpha, with_order)
    return findings


def _is_another_dialect(sample: Sample, tally: Tally, alpha: float) -> bool:
    """Skips a roll that is sound as some other roller means its formula, and says which."""
    for dialect, question in tally.roster.other_readings(sample):
        odds = sample.reported(solved(question))
        is_other = chances_of(sample.counts, odds) != chances_of(sample.counts, sample.reported())
        examples = [*sample.faulty, *sample.sound]
        if any(sample.fault_in(question.worked(r.record.dice), r.result) for r in examples):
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
