"""Numbers that are no results: row numbers, counts, a tens die's marks, or 1 and 0 for yes and no.

Only the whole log tells, so these are put right once it has been read.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from exactdice.checker.expectation import YES_OR_NO, Result
from exactdice.checker.numerals import cleaned
from exactdice.checker.sample import Sample
from exactdice.checker.tally import Tally
from exactdice.doors import door
from exactdice.errors import ExactDiceError
from exactdice.figures import counted, quoted
from exactdice.query.game import SUCCESS

LONG_RUN = 30

_YES_OR_NO_HEADING = re.compile(r"(?:(?:is|was)[ _]?)?(.*?)\??")
_TENS: dict[Result, Result] = {10 * face % 100: face for face in range(1, 11)}
_SUCCEEDED = ("succeeded", "successful", "hit", "pass", "passed", "won", "win")


def settle(tally: Tally, samples: Sequence[Sample]) -> None:
    asked, seen = tally.roster.asked, {result for sample in samples for result in sample.counts}
    if asked and str(asked.question) == "1d10" and seen <= _TENS.keys() and len(seen) > 2:
        _rename(tally, samples, _TENS)
        tally.note("Read as a tens die: 10 to 90 are 1 to 9, and 00 is 10.")
    results = [result for _, result in tally.sequence]
    if tally.are_counts and results:
        _as_counts(tally, results)
        return
    if asked and results:
        if only_row_numbers(results, tally.roster.likely):
            raise ExactDiceError(
                f"The log only counts up to {results[-1]}: its results are missing."
            )
        if _look_like_counts(results, tally.roster.likely):
            tally.note(
                "These numbers were read as rolls, but look like how often each result came. "
                f"If they are, {door().add('counts')}."
            )
    if seen and (seen <= {0, 1} or seen <= {*YES_OR_NO}):
        _as_yes_or_no(tally, samples, are_numbers=seen <= {0, 1})


def only_row_numbers(values: Sequence[Result | None], likely: range) -> bool:
    """Whether they count up from 0 or 1, to well past what the roll could give."""
    if len(values) < LONG_RUN or values[0] not in (0, 1) or values[-1] in likely:
        return False
    start = int(values[0] == 1)
    return list(values) == list(range(start, start + len(values)))


def _look_like_counts(results: Sequence[Result], likely: range) -> bool:
    if len(results) > len(likely) or not all(isinstance(r, int) and r >= 0 for r in results):
        return False
    return len(results) > 1 and 3 * sum(result not in likely for result in results) >= len(results)


def _as_counts(tally: Tally, counts: Sequence[Result]) -> None:
    sample = tally.roster.asked
    if sample is None or not all(isinstance(n, int) and n >= 0 for n in counts):
        raise ExactDiceError(
            f"{door().option('counts')} needs a query, and a list of whole numbers, 0 or more."
        )
    roll = sample.reported().distribution
    low, high, last = roll.min_result, roll.max_result, len(counts) - 1
    # A list may be indexed by the result, and so start with some that cannot come.
    starts_at_zero = low is not None and 0 < low <= last and not any(counts[:low])
    first = 0 if (low, high) == (1, last) or (starts_at_zero and high in (None, last)) else low
    if first is None or high not in (None, first + last):
        raise ExactDiceError(
            f'It is unclear which results of "{sample.question}" these {len(counts):,} counts '
            "are of. Give one for each result from the lowest up, or write each result beside its "
            "count."
        )
    sample.counts = Counter({result: int(n) for result, n in enumerate(counts, first) if n})
    sample.rolls, sample.first_seen = sample.counts.total(), {}
    tally.sequence.clear()
    tally.note(f"Read {counted(len(counts), 'count')}, of the results from {first} up.")


def _as_yes_or_no(tally: Tally, samples: Sequence[Sample], *, are_numbers: bool) -> None:
    heading = _YES_OR_NO_HEADING.sub(r"\1", cleaned(tally.heading).rpartition(".")[2], count=1)
    outcomes = samples[0].odds.outcomes
    outcome = SUCCESS if heading in _SUCCEEDED and heading not in outcomes else heading
    if outcome not in outcomes:
        if are_numbers and not all(map(_may_be_yes_or_no, samples)):
            if outcome == SUCCESS:
                raise ExactDiceError(
                    f"The column {quoted(tally.heading)} says whether each roll succeeded, "
                    'and the query has no target: add "vs".'
                )
            if outcomes:
                tally.note(
                    "The log holds only 0 and 1. If they say whether each roll succeeded, head "
                    'them "success".'
                )
        return
    for sample in samples:
        sample.outcome = outcome
    _rename(tally, samples, {0: YES_OR_NO[0], 1: YES_OR_NO[1]})
    yes, no = (1, 0) if are_numbers else ("true", "false")
    tally.note(f"Read {yes} as {outcome}, and {no} as any other outcome.")


def _may_be_yes_or_no(sample: Sample) -> bool:
    roll = sample.reported().distribution
    return (roll.min_result, roll.max_result) == (0, 1)


def _rename(tally: Tally, samples: Sequence[Sample], names: Mapping[Result, Result]) -> None:
    for sample in samples:
        sample.counts = Counter({names.get(r, r): n for r, n in sample.counts.items()})
        sample.first_seen = {names.get(r, r): at for r, at in sample.first_seen.items()}
    tally.sequence = [(sample, names.get(r, r)) for sample, r in tally.sequence]
