"""Exact numbers, lists and names as people read them."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import count
from typing import TypeVar

Number = TypeVar("Number", int, Fraction)

_READABLE = 31
_REORDERING = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
"""Embeddings, overrides and isolates, which would turn round the figures after a name too."""


def exact(value: Fraction | int) -> str:
    """The fraction in lowest terms, however long: Decimal has no limit on digits, as int has."""
    top = str(Decimal(value.numerator))
    return top if value.denominator == 1 else f"{top}/{Decimal(value.denominator)}"


def readable(value: Fraction) -> str:
    """The exact fraction, or nothing if it is too long to read or says no more than 0% or 100%."""
    if value.denominator == 1 or value.denominator.bit_length() > 4 * _READABLE:
        return ""
    return exact(value) if len(exact(value)) <= _READABLE else ""


def rounded(value: Fraction | int, decimals: int = 2) -> str:
    """The value to so many decimals, with halves rounded away from zero."""
    units = (abs(value) * 10**decimals * 2 + 1) // 2
    digits = str(units).zfill(decimals + 1)
    text = f"{digits[:-decimals]}.{digits[-decimals:]}" if decimals else digits
    return f"-{text}" if value < 0 and units else text


def round_number(least: Fraction | int, unit: Number) -> Number:
    """The first of 1, 2, 5, 10, 20, ... units that is no less than the least."""
    steps = (digit * unit * int(10**zeros) for zeros in count() for digit in (1, 2, 5))
    return next(step for step in steps if step >= least)


def percent(chance: Fraction, decimals: int = 2) -> str:
    """A percentage that is 0% only for the impossible and 100% only for the certain."""
    if chance in (0, 1):
        return f"{chance * 100}%"
    step = Fraction(1, 10**decimals)
    if chance * 100 < step / 2:
        return f"<{rounded(step, decimals)}%"
    if chance * 100 >= 100 - step / 2:
        return f">{rounded(100 - step, decimals)}%"
    return f"{rounded(chance * 100, decimals)}%"


def signed(change: Fraction, decimals: int = 2) -> str:
    """A difference with its sign, which is 0 only when there is none."""
    if not change:
        return "0"
    step = Fraction(1, 10**decimals)
    size = rounded(abs(change), decimals)
    if abs(change) < step / 2:
        size = f"<{rounded(step, decimals)}"
    return ("+" if change > 0 else "-") + size


def points(change: Fraction, decimals: int = 2) -> str:
    """A change in a chance, in percentage points."""
    size = percent(abs(change), decimals).removesuffix("%")
    return ("+" if change > 0 else "-") + size if change else size


def capitalized(text: str) -> str:
    """Unlike str.capitalize, this leaves the other letters as they are."""
    return text[0].upper() + text[1:]


def counted(number: int, one: str, many: str = "") -> str:
    """As in "1 die" and "3 dice"."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def those(applies: Mapping[str, object]) -> list[str]:
    """The texts whose conditions hold."""
    return [text for text in applies if applies[text]]


def listed(items: Iterable[object], last: str = "and") -> str:
    """As in "a, b and c"."""
    *first, final = map(str, items)
    return f"{', '.join(first)} {last} {final}" if first else final


def listed_up_to(items: Sequence[object], most: int) -> str:
    """As in "a, b and 3 more"."""
    return listed(items if len(items) <= most else [*items[:most], f"{len(items) - most:,} more"])


def quoted(text: str, width: int = 60) -> str:
    """Someone's text, fit to stand inside a one-line message."""
    shown = "".join(letter if letter.isprintable() else "?" for letter in " ".join(text.split()))
    return f'"{shown}"' if len(shown) <= width else f'"{shown[: width - 3]}..."'


def printable(text: str) -> str:
    """Someone's text on one line, without the control characters that a terminal would obey."""
    return "".join(
        letter
        for letter in " ".join(text.split())
        if unicodedata.category(letter) not in ("Cc", "Cs") and letter not in _REORDERING
    )


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, or nothing if none is near."""
    from difflib import get_close_matches

    nearest = get_close_matches(word, [c for c in choices if c != word], n=1, cutoff=0.6)
    return f' Did you mean "{nearest[0]}"?' if nearest else ""
