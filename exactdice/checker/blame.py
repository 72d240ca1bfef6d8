"""Where in a log to look for a mistake: in all its rolls, in rolls of one form, or in one."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from math import inf

from exactdice.checker import evidence
from exactdice.checker.diagnosis import MOST_SAMPLES, SHOWN, Diagnosis, Explanation, diagnose
from exactdice.checker.fit import log_likelihood
from exactdice.checker.kinds import Kind
from exactdice.checker.roster import Template
from exactdice.checker.sample import Sample
from exactdice.checker.verdict import ALPHA, Findings

_MOST_DIAGNOSES = 5
_CLEARLY = 4
"""As the logarithm of how many times likelier one account is than another."""

Explain = Callable[[Sequence[Sample]], Diagnosis]


def diagnosis_of(findings: Findings) -> Diagnosis:
    roster, faulty = findings.tally.roster, findings.at_fault()
    if not faulty and all(test.family == evidence.ORDER for test in findings.failed):
        return Diagnosis()
    # A loose alpha must not throw out the true explanation that often.
    explain = partial(diagnose, words=roster.our_words, alpha=min(findings.alpha, ALPHA))
    if not faulty or not findings.kinds[1:] or isinstance(roster, Template):
        return explain(findings.samples)
    found = list(islice(_by_form(faulty, findings.kinds, explain), _MOST_DIAGNOSES))
    ranked = [pair for diagnosis, _ in found for pair in enumerate(diagnosis.explanations)]
    ranked.sort(key=lambda pair: (len(pair[1].mistakes), pair[0]))
    is_whole = sum(kinds for _, kinds in found) == len(faulty)
    complete = is_whole and all(diagnosis.complete for diagnosis, _ in found)
    return Diagnosis([explanation for _, explanation in ranked[:SHOWN]], complete)


def _by_form(
    faulty: Sequence[Kind], kinds: Sequence[Kind], explain: Explain
) -> Iterator[tuple[Diagnosis, int]]:
    """Each with the number of faulty kinds that it deals with.

    Rolls that differ only in their numbers are made by one piece of code. Each may be too rare to
    tell one mistake from another, so a mistake that they share is sought too.
    """
    by_form: defaultdict[str, list[Kind]] = defaultdict(list)
    for kind in faulty:
        by_form[_form(kind)].append(kind)
    for form, off in by_form.items():
        alike = [*off, *(kind for kind in kinds if _form(kind) == form and kind not in off)]
        first = _within(off[0], explain)
        if alike[1:]:
            samples = [sample for kind in alike for sample in kind.samples][:MOST_SAMPLES]
            shared = _placed(explain(samples), alike)
            # The rival account is that one kind has a mistake, and the others are correct.
            rival = _best(first) + _if_correct(samples[len(off[0].samples) :])
            if shared.explanations and shared.explanations[0].is_shared and _best(shared) >= rival:
                yield shared, len(off)
                continue
        yield first, 1
        yield from ((_within(kind, explain), 1) for kind in off[1:])


def _within(kind: Kind, explain: Explain) -> Diagnosis:
    """Of 1d20 with any modifier, it may be only 1d20+5 that is wrong."""
    whole = _placed(explain(kind.samples), [kind])
    wrong = [s for s in kind.samples if s.faults or _if_correct([s]) == -inf]
    if not wrong or len(wrong) == len(kind.samples):
        return whole
    alone, rest = explain(wrong), _if_correct([s for s in kind.samples if s not in wrong])
    if _best(alone) + rest <= _best(whole) + _CLEARLY:
        return whole
    placed = [
        found._replace(
            roll=str(found.samples[0].question), log_likelihood=found.log_likelihood + rest
        )
        for found in alone.explanations
    ]
    return alone._replace(explanations=placed)


def _best(diagnosis: Diagnosis) -> float:
    return max((found.log_likelihood for found in diagnosis.explanations), default=-inf)


def _if_correct(samples: Sequence[Sample]) -> float:
    return sum(log_likelihood(sample.counts, sample.reported()) for sample in samples)


def _form(kind: Kind) -> str:
    return re.sub(r"[-+]?[0-9]+", "", kind.question.with_every_number())


def _placed(diagnosis: Diagnosis, kinds: Sequence[Kind]) -> Diagnosis:
    def placed(explanation: Explanation) -> Explanation:
        changed = [kind for kind in kinds if not set(kind.samples).isdisjoint(explanation.samples)]
        return explanation._replace(roll=str(changed[0].question), is_shared=len(changed) > 1)

    return diagnosis._replace(explanations=list(map(placed, diagnosis.explanations)))
