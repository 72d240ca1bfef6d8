"""Adding up the dice in given ranks of a pool, by dealing out one face at a time.

Take the lower two of 3d3, and deal the 1s first. In 7 of the 27 throws two or more dice show a 1:
those are finished, with a sum of 2. One die does in 3 ways, and that is carried on. Then deal the
2s. After one 1, a 2 is among the other two dice in 3 ways, which makes 9 throws with a sum of 3.
All that is carried from face to face is how many of the kept dice are dealt, and their sum.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from math import comb, gcd, lcm

from exactdice.series import work

Faces = Sequence[tuple[int, int]]
"""Each face's score and its ways, in the order in which ranks are counted."""
_Face = tuple[int, int, int, int]


def deal(
    faces: Faces, out_of: int, dice: int, ranks: range, below: int | None = None, caution: int = 1
) -> tuple[dict[int, int], int]:
    """The ways to each sum, and the ways in all.

    With `below`, only the sums under it are sought. The scores must then rise from 0 or more,
    and the faces that are too high to matter may be left out. The work is paid for `caution` times.
    """
    skipped, kept = ranks.start, len(ranks)
    steps = list(_in_low_terms(faces, out_of))
    work.spend(_cost(steps, dice, ranks, below, caution))
    carried: dict[int, dict[int, int]] = {dealt: defaultdict(int) for dealt in range(1, kept)}
    finished: dict[int, int] = defaultdict(int)
    common = 1
    for score, before, ways, grown in steps:
        room = [None if below is None else below - score * (kept - j) for j in range(kept)]
        if grown != common:
            finished = _scaled(finished, (grown // common) ** dice, None)
        later = grown - before - ways
        for dealt in reversed(carried):
            if not carried[dealt]:
                continue
            factor = (grown // common) ** (skipped + dealt)
            sums = carried[dealt] = _scaled(carried[dealt], factor, room[dealt])
            left, short = dice - skipped - dealt, kept - dealt
            placed = 1
            for more in range(1, short if sums else 0):
                placed = placed * ways * (left - more + 1) // more
                _add(carried[dealt + more], sums, score * more, placed)
            if sums:
                _add(finished, sums, score * short, at_least(short, left, ways, later))
        common = grown
        if below is None or score * kept < below:
            # The first kept die shows this face. Either some kept dice do, or all of them.
            everyone = at_least(skipped + 1, dice, before + ways, later)
            everyone -= at_least(skipped + 1, dice, before, ways + later)
            for dealt in carried:
                so_far = skipped + dealt
                entering = comb(dice, so_far) * at_least(dealt, so_far, ways, before)
                carried[dealt][score * dealt] += entering
                everyone -= entering * later ** (dice - so_far)
            finished[score * kept] += everyone
    return dict(finished), common**dice


def deal_unlike(dice: Sequence[Mapping[int, int]], ranks: range, most: int) -> dict[int, int]:
    """The ways to each sum of unlike dice, where a sum that is sure to reach `most` counts as that.

    What is carried is which dice are dealt, as the bits of a number.
    """
    size = sum(sum(die.values()).bit_length() for die in dice)
    work.expect(work.products(sum(map(len, dice)) * 2 ** len(dice), size))
    carried: dict[int, dict[int, int]] = defaultdict(lambda: defaultdict(int), {0: {0: 1}})
    for face in sorted({face for die in dice for face in die}):
        for place, die in enumerate(dice):
            for dealt in [d for d in carried if not d >> place & 1] if face in die else ():
                rank, into = dealt.bit_count(), carried[dealt | 1 << place]
                gain = face if rank in ranks else 0
                top = most - face * len(range(max(rank + 1, ranks.start), ranks.stop))
                steps = work.products(5 * len(carried[dealt]), size, size // len(dice))
                work.spend(work.MOVE + steps)
                for total, so_far in carried[dealt].items():
                    into[min(total + gain, top) if rank in ranks else total] += so_far * die[face]
    return dict(carried[2 ** len(dice) - 1])


def at_least(hits: int, dice: int, hit: int, miss: int) -> int:
    """The ways for so many dice or more to hit, given the ways for one to hit and to miss."""
    if hits > dice - hits + 1:
        return _few(dice - hits + 1, dice, miss, hit)
    return int((hit + miss) ** dice) - _few(hits, dice, hit, miss)


def _few(hits: int, dice: int, hit: int, miss: int) -> int:
    """The ways for fewer than so many to hit."""
    total, term = 0, 1
    for count in range(hits):
        total = total * miss + term
        term = term * hit * (dice - count) // (count + 1)
    return int(total * miss ** (dice - hits + 1))


def _in_low_terms(faces: Faces, out_of: int) -> Iterator[_Face]:
    """Each face's score, the ways before it and its own, over the least denominator so far.

    An endless die's low faces have short fractions, and most of the work is done on those.
    """
    common, before = 1, 0
    for score, ways in faces:
        common = lcm(common, out_of // gcd(ways, out_of))
        unit = out_of // common
        yield score, before // unit, ways // unit, common
        before += ways


def _scaled(sums: dict[int, int], factor: int, below: int | None) -> dict[int, int]:
    if factor == 1 and below is None:
        return sums
    return defaultdict(int, {k: n * factor for k, n in sums.items() if below is None or k < below})


def _add(into: dict[int, int], sums: dict[int, int], gain: int, ways: int) -> None:
    for total, so_far in sums.items():
        into[total + gain] += so_far * ways


def _cost(steps: Sequence[_Face], dice: int, ranks: range, below: int | None, caution: int) -> int:
    """All the work to come, from the most sums that can be carried at each face."""
    kept, total = len(ranks), 0
    scores: set[int] = set()
    low = high = steps[0][0]
    stride, size = 0, 0

    def most_sums(dealt: int) -> int:
        in_span = dealt * (high - low) // max(stride, 1) + 1
        if in_span <= len(scores) * dealt:
            return in_span
        return min(in_span, comb(len(scores) + dealt - 1, dealt))

    for score, _, _, common in steps:
        growth, size = common.bit_length() - size, common.bit_length()
        whole = dice * size
        if growth and scores:
            total += work.products(
                min(most_sums(kept), below or most_sums(kept)), whole, dice * growth
            )
        if below is None or score * kept < below:
            terms = min(ranks.start, dice - ranks.start) + kept * min(kept, ranks.start + 1) // 2
            total += work.products(4 * terms, whole // 2, size)
            total += work.products(2 * kept + 4, whole // 3, whole // 3)
        for dealt in range(1, kept if scores else 0):
            short, placed = kept - dealt, ranks.start + dealt
            sums = (
                most_sums(dealt) if below is None else min(most_sums(dealt), below - score * short)
            )
            if sums > 0:
                so_far = placed * size + min(dice, placed * dice.bit_length())
                total += work.products(short * (sums + 8), so_far, size * short // 2)
                total += work.products(sums + 2, so_far, max(whole - so_far, 0) + placed * growth)
        total += work.fractions(kept)
        work.expect(total * caution)
        scores.add(score)
        low, high, stride = min(low, score), max(high, score), gcd(stride, score - steps[0][0])
    return total * caution
