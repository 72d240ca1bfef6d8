"""One verdict from all the evidence in a log."""

from collections.abc import Sequence
from dataclasses import dataclass

from exactdice.checker import evidence, meanings
from exactdice.checker.evidence import Test
from exactdice.checker.kinds import Kind, kinds_of
from exactdice.checker.order import Dependence, dependence
from exactdice.checker.sample import Sample
from exactdice.checker.tally import Fault, Tally

ALPHA = 0.001
ENOUGH_ROLLS = 100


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

    @property
    def failed(self) -> list[Test]:
        """The worst first. In too short a log, only an impossible result fails a test."""
        enough = self.rolls >= ENOUGH_ROLLS
        failed = [
            test
            for test in self.tests
            if (test.p_value < self.alpha and enough) or (test.fit and test.fit.impossible)
        ]
        return sorted(failed, key=lambda test: test.p_value)

    @property
    def verdict(self) -> str:
        return _verdict(bool(self.contradictions or self.failed), self.rolls)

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
    meanings.settle(tally, samples)
    kinds = kinds_of(samples)
    tests = [*evidence.of_totals(kinds), *evidence.of_faces(kinds, tally.roster.our_words)]
    order = dependence(tally.sequence, kinds)
    if with_order and order:
        tests.append(Test(evidence.ORDER, order.p_value))
    return Findings(tally, samples, kinds, evidence.shared(tests), order, alpha)
