"""Spotting dice notation and lists of dice in a roller's text. The games say what they mean."""

import re

from exactdice.query.printed import Printed

DICE = re.compile(r"(?<![a-z0-9_#@])[0-9]*d(?:[0-9]+|%|f(?![a-z]{2}))", re.IGNORECASE)
UNIT = re.compile(r"(?<=[0-9]) +(success(es)?|hits?)\.?\s*$", re.IGNORECASE)
KEEPS = re.compile(r"[0-9]k|adv|dis", re.IGNORECASE)
"""The formula has its advantage in it already."""
FATE_FACES = re.compile(r"\[[-+0](?:,? [-+0])+\]|\([-+0](?:,? [-+0])+\)")

_ONE_GROUP = re.compile(r"([0-9]*)d[0-9]+(?: ?([-+]) ?([0-9]+))?", re.IGNORECASE)
_PERCENTILE = {"00": "100"}
_FACE = re.compile(r"(?:-?[0-9]+\W{0,3} -> )*(-?[0-9]{1,9})")


def printed(text: str, *, complete: bool = False) -> Printed:
    """The numbers in a list such as "~~6~~, **20**". Of "1 -> 3", the die that counts is 3."""
    if FATE_FACES.fullmatch(text):
        return Printed(tuple("-0+".index(face) - 1 for face in re.findall("[-+0]", text)), complete)
    return Printed(
        tuple(int(_PERCENTILE.get(face, face)) for face in _FACE.findall(text)), complete
    )


def size_of(formula: str) -> int | None:
    """The number of dice in a roll of one plain group, with or without a modifier."""
    group = _ONE_GROUP.fullmatch(formula)
    return int(group[1] or 1) if group else None


def without_modifier(
    formula: str, dice: tuple[Printed, ...], total: str | None
) -> tuple[Printed, ...]:
    """In "1d20+5 (3+5)" and in "2d6+3 = 7 + 3 = 10", the last number is no die."""
    group, faces = _ONE_GROUP.fullmatch(formula), dice[0].faces if len(dice) == 1 else ()
    if not (group and faces[1:]) or f"{faces[-1]:+}" != f"{group[2]}{group[3]}":
        return dice
    is_added = len(faces) - 1 == size_of(formula) or str(sum(faces)) == total
    return (Printed(faces[:-1]),) if is_added else dice
