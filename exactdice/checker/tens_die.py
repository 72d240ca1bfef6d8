"""A d10 whose faces are marked 00 to 90."""

from collections import Counter

from exactdice.checker.tally import Tally

_FACES = {0: 10} | {10 * face: face for face in range(1, 10)}


def settle(tally: Tally) -> None:
    """Only the whole log tells it from a d10 that is far off."""
    sample = tally.roster.asked
    if not sample or str(sample.question) != "1d10" or not sample.counts.keys() <= _FACES.keys():
        return
    if len(sample.counts) > 2:
        sample.counts = Counter({_FACES[int(mark)]: n for mark, n in sample.counts.items()})
        tally.sequence = [(s, _FACES.get(int(mark), mark)) for s, mark in tally.sequence]
        tally.note("Read as a tens die: 10 to 90 are 1 to 9, and 00 is 10.")
