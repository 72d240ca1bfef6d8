"""Which mistakes would explain a log: a game's usual ones, or a wrong number in the roll."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from math import inf, log
from typing import NamedTuple

from exactdice import limits
from exactdice.checker import ranks, variations
from exactdice.checker.expectation import Result, chances_of
from exactdice.checker.fit import fit, log_likelihood
from exactdice.checker.sample import Sample
from exactdice.distribution.odds import Odds
from exactdice.errors import ExactDiceError, LimitError
from exactdice.query.question import Question
from exactdice.query.vocabulary import Vocabulary
from exactdice.series.work import Budget, Share

SHOWN = 8
MOST_SAMPLES = 80

_DIAGNOSIS_WORK = 5 * limits.QUERY_WORK
_NO_BETTER = 2
_FAR_WORSE = 12
"""These two are logarithms of how many times likelier one account of the log is than another."""

Mistakes = tuple[str, ...]


class Faulty(NamedTuple):
    """One roll, as a roller with some mistakes would make it."""

    solve: Callable[[], Odds]
    query: str | None
    long_shot: int = 1
    """How much less likely a slip it is: the number of values tried, times how far off it is."""
    number: str = ""
    """Which number of the roll is wrong, if this is not one of the usual mistakes."""


class Explanation(NamedTuple):
    mistakes: Sequence[str]
    query: str | None
    p_value: float
    log_likelihood: float
    mends_faults: bool
    """Under it, the printed dice no longer contradict anything."""
    samples: Sequence[Sample]
    """Those that it changes."""
    number: str
    roll: str = ""
    """Which of a mixed log's rolls it explains, if not all."""
    is_shared: bool = False
    """It explains other rolls of that form too."""

    @property
    def description(self) -> str:
        return "; and ".join(self.mistakes)


class Diagnosis(NamedTuple):
    explanations: Sequence[Explanation] = ()
    """Fewest mistakes first, and then the likeliest."""
    complete: bool = True


def diagnose(samples: Sequence[Sample], words: Vocabulary, alpha: float) -> Diagnosis:
    """The same mistakes must explain every one of these samples, which come largest first."""
    samples = [sample for sample in samples if sample.counts or sample.faulty][:MOST_SAMPLES]
    if not samples:
        return Diagnosis()
    trial, found, complete = _Trial(samples, words), list[Explanation](), True
    with Budget():
        accounts = _accounts(samples, words)
    with Budget(_DIAGNOSIS_WORK) as budget:
        for mistakes, rolls in sorted(accounts.items(), key=lambda account: len(account[0])):
            if any(set(known.mistakes) < set(mistakes) for known in found):
                continue
            try:
                with Share():
                    explanation = trial.explanation(mistakes, rolls)
            except ExactDiceError as error:
                explanation, complete = None, complete and not isinstance(error, LimitError)
            if explanation and explanation.p_value >= alpha:
                found.append(explanation)
            if budget.left < budget.allowance // 50:
                complete = False
                break
    found = [known for known in found if known.mends_faults] or found
    best = max((known.log_likelihood for known in found), default=0)
    # Many accounts may pass the tests, and only the likelihood tells them apart.
    found = [known for known in found if known.log_likelihood > best - _FAR_WORSE]
    found.sort(key=lambda known: (len(known.mistakes), -known.log_likelihood))
    worth_saying = [known for known in found if not any(_outdoes(other, known) for other in found)]
    return Diagnosis(worth_saying[:SHOWN], complete)


def _outdoes(one: Explanation, other: Explanation) -> bool:
    """Whether it is likelier, and also simpler or the same number with a better value."""
    if one.log_likelihood <= other.log_likelihood:
        return False
    if len(one.mistakes) != len(other.mistakes):
        return len(one.mistakes) < len(other.mistakes)
    return bool(other.number) and one.number in ("", other.number)


def _accounts(samples: Sequence[Sample], words: Vocabulary) -> dict[Mistakes, dict[Sample, Faulty]]:
    """Every set of mistakes, with the rolls that it changes."""
    accounts: dict[Mistakes, dict[Sample, Faulty]] = {}
    changes: dict[tuple[str, int], tuple[str, list[int]]] = {}
    for sample in samples:
        for mistakes, solve, query in sample.question.suspects():
            accounts.setdefault(tuple(mistakes), {})[sample] = Faulty(solve, query)
    for sample in samples:
        # Of two numbers that explain a log equally, the later is the target, and is named.
        for place, number in reversed(variations.numbers_in(sample.question, words).items()):
            if place not in changes:
                changes[place] = number.name, list(variations.changes(number, sample, words))
            name, tried = changes[place]
            for change in tried:
                mistake = f"{name} is too {'high' if change > 0 else 'low'} by {abs(change)}"
                query = number.query(change)
                long_shot = len(tried) * abs(change)
                faulty = Faulty(partial(_solved, query, words), query, long_shot, name)
                accounts.setdefault((mistake,), {}).setdefault(sample, faulty)
    return accounts


def _solved(query: str, words: Vocabulary) -> Odds:
    return words.parse_strictly(query).solve()


class _Trial:
    def __init__(self, samples: Sequence[Sample], words: Vocabulary) -> None:
        self._samples, self._words = samples, words
        self._correct = {s: log_likelihood(s.counts, s.reported()) for s in samples}
        self._predictions: set[object] = set()

    def explanation(self, mistakes: Mistakes, rolls: Mapping[Sample, Faulty]) -> Explanation | None:
        """None if the log rules it out, or if an earlier account predicts just the same."""
        odds: dict[Sample, Odds] = {}
        likelihood = gain = 0.0
        for sample in self._samples:
            odds[sample] = sample.reported(rolls[sample].solve() if sample in rolls else None)
            own = log_likelihood(sample.counts, odds[sample])
            likelihood, gain = likelihood + own, gain + own - self._correct[sample]
            if own == -inf or gain < -_FAR_WORSE:
                return None
        questions = {sample: self._question(faulty) for sample, faulty in rolls.items()}
        faults = list(self._faults_left(questions))
        mends_faults = bool(faults) and None not in faults and any(s.faults for s in self._samples)
        prediction = tuple(tuple(chances_of(s.counts, o).values()) for s, o in odds.items())
        is_better = mends_faults or gain > _NO_BETTER
        if any(faults) or prediction in self._predictions or not is_better:
            return None
        self._predictions.add(prediction)
        p_values = [fit(sample.counts, faulty).p_value for sample, faulty in odds.items()]
        if p_values[1:]:
            p_values.append(ranks.evenness([(s.counts, faulty) for s, faulty in odds.items()]))
        for die, faces in self._faces(questions).items():
            p_values.append(fit(faces, _solved(die, self._words)).p_value)
        question, first = next(iter(questions.values())), next(iter(rolls.values()))
        likelihood -= log(first.long_shot)
        p_value = min(min(p_values) * len(p_values), 1)
        query = str(question) if question else None
        return Explanation(
            mistakes, query, p_value, likelihood, mends_faults, list(rolls), first.number
        )

    def _question(self, faulty: Faulty) -> Question | None:
        with suppress(ExactDiceError):
            return self._words.parse_strictly(faulty.query) if faulty.query else None
        return None

    def _faults_left(self, questions: Mapping[Sample, Question | None]) -> Iterator[str | None]:
        """Of each example of printed dice, if the roll were as suspected. None is unknown."""
        for sample in self._samples:
            question = questions.get(sample, sample.question)
            for reading in (*sample.faulty, *sample.sound):
                working = question.worked(reading.record.dice) if question else None
                # Where neither count of dice fits, the roller may print them in a way of its own.
                was_miscounted = reading.working and reading.working.miscounted
                if working is None or (working.miscounted and was_miscounted):
                    yield None
                else:
                    yield sample.fault_in(working, reading.result)

    def _faces(self, questions: Mapping[Sample, Question | None]) -> dict[str, Counter[Result]]:
        """The printed faces, by the die that the suspected rolls would have thrown for them."""
        faces: defaultdict[str, Counter[Result]] = defaultdict(Counter)
        for sample, question in questions.items():
            for old, new in _dice_as_suspected(sample, question):
                faces[new] += sample.faces[old]
        return faces


def _dice_as_suspected(sample: Sample, question: Question | None) -> set[tuple[str, str]]:
    """Each of the sample's dice with the one in its place, if that is plain."""
    # With a fault in it, only some of a sample's faces were counted.
    if not question or not sample.sound or sample.faults or sample.is_unfollowed:
        return set()
    was, now = sample.sound[0].working, question.worked(sample.sound[0].record.dice)
    if not (was and now and len(was.throws) == len(now.throws)):
        return set()
    dice = {(old, new) for (old, _), (new, _) in zip(was.throws, now.throws, strict=True)}
    return dice if len(dice) == len(dict(dice)) else set()
