"""Polynomials in a few marks, of which only the wanted powers are kept.

The powers of all the marks are the bytes of one integer, so that multiplying two terms adds their
keys. Each coefficient is a packed polynomial in x. With a power, every lower one is wanted too.
"""

from functools import reduce

from exactdice.series import packed

Marked = dict[int, int]


def key(*powers: int) -> int:
    return int.from_bytes(bytes(powers), "little")


def powers(marks: int, count: int) -> bytes:
    return marks.to_bytes(count, "little")


def product(left: Marked, right: Marked, wanted: set[int], onto: Marked | None = None) -> Marked:
    total = dict(onto or {})
    for step, second in right.items():
        for start, first in left.items() if second else ():
            if first and (marks := start + step) in wanted:
                total[marks] = total.get(marks, 0) + packed.multiply(first, second)
    return total


def power(base: Marked, exponent: int, wanted: set[int]) -> Marked:
    """By the recurrence in expansion.py, which divides by the term with no marks."""
    plain = base.get(0, 0)
    if not plain:
        return reduce(lambda so_far, _: product(so_far, base, wanted), range(exponent - 1), base)
    steps = [(step, ways) for step, ways in base.items() if step and ways]
    found = {0: packed.power(plain, exponent)}
    for marks in sorted(wanted)[1:]:
        total = sum(
            ((exponent + 1) * step - marks) * packed.multiply(found[marks - step], ways)
            for step, ways in steps
            if marks - step in found
        )
        if total:
            found[marks] = packed.divide(total, marks * plain)
    return found
