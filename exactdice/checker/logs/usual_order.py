"""Putting a bot's line into the usual order, formula first and total last, without its asides."""

import re

from exactdice.checker.logs.notation import DICE, TERM

ROLLEM = "⟵"
"""That bot answers: ` 12 ` ⟵ [4, 5] 2d6 + 3"""

_TOTAL = r"[`* ]*(?P<total>-?[0-9]+)[`* ]*"
_TOTAL_FIRST = re.compile(
    rf"\b(?:roll(?:s|ed)|got|gets)(?: an?)? {_TOTAL} (?:(\()|(?:on|with) (?:an? )?)"
    rf"(?P<roll>{DICE.pattern}.*?)(?(2)\))[.!]?$",
    re.IGNORECASE | re.MULTILINE,
)
_ROLLEM = re.compile(rf"{_TOTAL}{ROLLEM}(?P<roll>.*)")
_DICE_FIRST = re.compile(rf"(\[[^\]]*\]) ?({TERM})", re.IGNORECASE)
_ASIDE = re.compile(
    r"\b(?:(?:hits? )?[DA]C|TN|target|diff(?:iculty)?)\b:? ?(?:\([0-9]+\)|[0-9]+\b)"
    r"|\b(?:at|to) \([0-9, ]+\)|\bd[0-9]+(?:-[a-z]{3,}|bot)"
    r"|\bd[0-9]+[a-z_]\w*(?=[:>\]]?(?: [a-z]+)* [0-9]*d[0-9])",
    re.IGNORECASE,
)
"""A target, a place on the map or a name such as D4rk, which may pass for a total or for dice."""
_NAMED_MODIFIER = re.compile(
    r"(?<=[0-9\])]) ?\+ ?[a-z]{3,} ?\(([-+]?[0-9]{1,9})\)"
    r"|,? (?:plus|mod|modifier|bonus):? ([-+]?[0-9]{1,9})\b(?=.*(?:=|->|total|result))",
    re.IGNORECASE,
)


def puts_totals_first(start: str) -> bool:
    """As in "rolled a 12 on 2d6+3". Where few lines do, they are talk and no bot's."""
    return 2 * len(_TOTAL_FIRST.findall(start)) > len(DICE.findall(start))


def with_totals_last(block: str) -> str:
    return _TOTAL_FIRST.sub(r"\g<roll> = \g<total>", block)


def in_usual_order(line: str) -> str:
    if ROLLEM in line and (found := _ROLLEM.search(line)):
        line = "{} = {}".format(_DICE_FIRST.sub(r"\2 \1", found["roll"]), found["total"])
    line = _NAMED_MODIFIER.sub(lambda found: f" {int(found[1] or found[2]):+}", line)
    return _ASIDE.sub(" ", line)
