"""Counts with a percentage or a bar beside them, such as "-2: 245 (1.23%)"."""

import re

from exactdice.checker.numerals import plain

_DECORATION = re.compile(
    r"[(\[]? *[<>~]?[0-9]+(?:[.,][0-9]+)? ?% *[)\]]?|[#*+█▉▊▋▌▍▎▏■∎▇▓▒░]+(?![0-9])|={2,}"
    r"|(?<=[0-9]) ?\b(?:times?|rolls?)\b(?!.*[:=>])|(?<=[0-9])x\b",
    re.IGNORECASE,
)
_ROW = re.compile(
    r"\s*(?:[a-z ]+ (?=[-+0-9]))?([-+]?\w+)\s*(?:[-=]>|[:=|→\t ])[\s|:(\[-]*?"
    r"([0-9]+(?:[,.' ][0-9]{3})*)[\s|,)\]-]*",
    re.IGNORECASE,
)


def row(line: str) -> tuple[str, str] | None:
    """The result and its count."""
    found = _ROW.fullmatch(_DECORATION.sub("", plain(line)))
    return (found[1], found[2]) if found else None


def is_decorated(line: str) -> bool:
    return bool(_DECORATION.search(line) and row(line))
