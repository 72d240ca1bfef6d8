"""Putting a bot's line into the usual order, formula first and total last, without its asides."""

import re

from exactdice.checker.logs.notation import DICE, TERM
from exactdice.checker.numerals import plain

ROLLEM = "⟵"
"""That bot answers: ` 12 ` ⟵ [4, 5] 2d6 + 3"""

_TOTAL = r"[`* ]*(?P<total>-?[0-9]+)[`* ]*"
_FORMULA = rf"(?>{TERM}(?: ?[-+] ?(?:{TERM}|[0-9]+))*(?:(?: with)? \(?(?:dis)?adv\w*\)?)?)"
_TOTAL_FIRST = re.compile(
    rf"(?:\b(?:roll(?:s|ed)|got|gets|and)(?: an?)?(?: nat(?:ural)?)?|:) {_TOTAL} "
    rf"(?:\((?P<shown>{DICE.pattern}[^()\n]*(?:\([^()\n]*\)[^()\n]*)?)\)"
    rf"|(?:on|with) (?:an? )?(?P<roll>{_FORMULA}))"
    # The number is only the dice if a total follows.
    rf"(?!(?:(?!{DICE.pattern}).)*(?:=|->|total))",
    re.IGNORECASE,
)
_ROLLEM = re.compile(rf"{_TOTAL}{ROLLEM}(?P<roll>.*)")
_DICE_FIRST = re.compile(rf"(\[[^\]]*\]) ?({TERM})", re.IGNORECASE)
_ASIDE = re.compile(
    r"\b(?:(?:hits? )?[DA]C|TN|target|diff(?:iculty)?)\b:? ?(?:\([0-9]+\)|[0-9]+\b)"
    r"|\b(?:at|to) \([0-9, ]+\)|\bd[0-9]+(?:-[a-z]{3,}|bot)"
    r"|\bd[0-9]+(?:[a-z_]\w*[:>\]]?|:)(?=(?: \(?[a-z]+\)?)* [0-9]*d[0-9])",
    re.IGNORECASE,
)
"""A target, a place on the map or a name such as D4rk, which may pass for a total or for dice."""
_SIGNS = [
    (re.compile(pattern, re.IGNORECASE), sign)
    for pattern, sign in [
        (r"(?<=[0-9\])]) ?\+ ?[a-z]{3,} ?\(\+?(-?[0-9]{1,9})\)", r" + \1"),
        (r"(?<=[-+] )([0-9]+) ?\([a-z ]+\)(?= ?[-+=])", r"\1"),
        (r",? plus (?=[0-9])", " + "),
        (r",? minus (?=[0-9])| \+ -(?=[0-9])", " - "),
        (r"\((?:with )?((?:dis)?adv(?:antage)?)\)", r"\1"),
    ]
]
_HAS_SIGN_WORDS = re.compile(r"[a-z] ?\(|\([a-z]|us [0-9]", re.IGNORECASE)
_NAMED_MODIFIER = re.compile(
    r"(?:[,|+]| with)? ?\b(?:mod|modifier|bonus)(?::? |=)([-+]?[0-9]{1,9})\b(?![0-9d])"
    r"(?=.*(?:=|->|total|result))",
    re.IGNORECASE,
)


def puts_totals_first(start: str) -> bool:
    """As in "rolled a 12 on 2d6+3". Where few lines do, they are talk and no bot's."""
    return 2 * len(_TOTAL_FIRST.findall(plain(start))) > len(DICE.findall(start))


def with_totals_last(block: str) -> str:
    return _TOTAL_FIRST.sub(r" \g<shown>\g<roll> = \g<total>;", plain(block))


def in_usual_order(line: str) -> tuple[str, int]:
    """The line, and any modifier that it gave apart, as in "Modifier: +3"."""
    if ROLLEM in line and (found := _ROLLEM.search(line)):
        return "{} = {}".format(_DICE_FIRST.sub(r"\2 \1", found["roll"]), found["total"]), 0
    for pattern, sign in _SIGNS if _HAS_SIGN_WORDS.search(line) else ():
        line = pattern.sub(sign, line)
    apart = _NAMED_MODIFIER.findall(line)
    if len(apart) != 1:
        return _ASIDE.sub(" ", line), 0
    return _ASIDE.sub(" ", _NAMED_MODIFIER.sub("", line)), int(apart[0])
