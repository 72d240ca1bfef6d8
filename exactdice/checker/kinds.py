"""Rolls that differ only by a modifier are one kind, and are tested together."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from exactdice.checker.expectation import Result, are_names
from exactdice.checker.sample import Sample
from exactdice.distribution.odds import Odds
from exactdice.query.question import Question, solved


class Kind(NamedTuple):
    question: Question
    samples: Sequence[Sample]
    counts: Mapping[Result, int]
    """Less each roll's modifier."""
    odds: Odds

    @property
    def rolls(self) -> int:
        return sum(sample.rolls for sample in self.samples)

    def modifier_in(self, sample: Sample) -> int:
        return 0 if sample.question is self.question else sample.question.without_modifier()[1]

    def faces(self) -> dict[str, Counter[Result]]:
        faces: defaultdict[str, Counter[Result]] = defaultdict(Counter)
        for sample in self.samples:
            for die, thrown in sample.faces.items():
                faces[die] += thrown
        return faces


def kinds_of(samples: Sequence[Sample]) -> list[Kind]:
    """The commonest first."""
    kinds: list[Kind] = []
    members: defaultdict[str, list[tuple[Sample, Question, int]]] = defaultdict(list)
    for sample in samples:
        if len(samples) == 1 or sample.floor is not None or are_names(sample.counts):
            kinds.append(Kind(sample.question, [sample], sample.counts, sample.reported()))
        else:
            question, modifier = sample.question.without_modifier()
            members[str(question)].append((sample, question, modifier))
    for alike in members.values():
        counts: Counter[Result] = Counter()
        for sample, _, modifier in alike:
            counts.update({int(result) - modifier: n for result, n in sample.counts.items()})
        first, question, modifier = alike[0]
        odds = first.reported(solved(question) if modifier else None)
        kinds.append(Kind(question, [sample for sample, _, _ in alike], counts, odds))
    return sorted(kinds, key=lambda kind: -kind.rolls)
