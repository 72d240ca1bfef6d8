"""A bot's own lines, which show any two of a roll's formula, dice and total, or all three.

3d6: [1, 4, 1] = 6; 3d6: [2, 6, 4] = 12       two rolls
Ana rolls 1d20 (13) + 5 -> 18
17:02, Ana, 1d8 (7)|2d6 (3, 3)                one roll, of 1d8+2d6
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import dropwhile
from typing import NamedTuple

from exactdice.checker.logs.notation import DICE, TERM, printed
from exactdice.checker.numerals import plain
from exactdice.checker.record import Record
from exactdice.checker.roster import Roster
from exactdice.language.printed import Printed

_ENDING = re.compile(r"(?:\s=|=\s|[\])]=|[A-Za-z]{3}=)\s*([^=]*)$")
_SETTING = re.compile(r"[A-Za-z]{3}=")
UNIT = re.compile(r"(?<=[0-9]) +(success(es)?|hits?)\.?\s*$", re.IGNORECASE)

_FACE = r"[*~]*-?[0-9]+(?:[*~!_^dhlprouv]| ?-> ?[0-9]+)*"
_FACES = rf" ?{_FACE}(?:(?:, ?| ?\+ ?| ){_FACE})* ?"
_LIST = re.compile(rf"\[{_FACES}\]|(?<![-+*/,(])(?<![-+*/,] )(?<![a-z]{{3}})\({_FACES}\)")
# An "=" inside notation, as in "f=1", has no space, bracket, word or modifier beside it.
_EQUALS = r"(?<=[\s\])])=|=(?=\s)|(?<=[a-z]{3})=|(?<=[-+][0-9])=|(?<=[-+][0-9]{2})="
_GIVES = r"[-=]>|→|:(?= +[-0-9]+ *($|[;(]))|\b(?:total|result):|\b(?:gets|got)\b"
_LAST_NUMBER = r"[-+]?[0-9]+(?:\.[0-9]+|,[0-9]+(?![0-9d]))?(?!\w|\.[0-9]| ?[-+*/] ?[0-9(\[])"
_TOTAL = re.compile(
    rf"(?:{_EQUALS}|{_GIVES})[\s`*]*(?P<total>{_LAST_NUMBER}|[a-z]+(?=[`*.\s]*$))"
    r"(?P<unit>[`*]* (?:successes|hits|(?<=\b1 )(?:success|hit))\b(?! (?:ac|points)\b))?",
    re.IGNORECASE,
)
_ADVANTAGE = r"(?:with )?(?:(?:dis)?adv\w*|dis)"
_OPERAND = (
    rf"(?:{TERM}(?: (?:{_ADVANTAGE}|(?:k[hl]?|d[hl]|i?[er]|t|f)[0-9]+)\b)*"
    r"|[a-z]*\((?:[^()]|\([^()]*\))*\)|\{[^{}]*\}[\w<>=]*|[0-9]+(?:\.[0-9]+)?\b)"
    r"(?: ?\[[a-z][^\]]*\])?"
)
_FORMULA = re.compile(
    rf"(?<![\w:.]){_OPERAND}(?: ?[-+*/] ?{_OPERAND}| ?\+ ?@?[a-z][\w.]*)*"
    rf"(?: {_ADVANTAGE}\b)?",
    re.IGNORECASE,
)
_INLINE = re.compile(rf"{TERM} ?$", re.IGNORECASE)
_MODIFIER = re.compile(r"[^-+\[]*([-+]) ?(?:[A-Za-z]+\()?([0-9]+)\)?[\s*`]*")
_ONE_GROUP = re.compile(r"([0-9]*)d[0-9]+(?: ?([-+]) ?([0-9]+))?", re.IGNORECASE)
_AFTER_DICE = re.compile(
    rf"[\s,;:|]*|{_MODIFIER.pattern}|.*\b(?:net|total|result|successes)\W*", re.IGNORECASE
)
_WORD = re.compile(r" [A-Za-z]")
_POOL_AT_DIFFICULTY = re.compile(
    r"\b(?:[2-9]|[0-9]{2})d([0-9]{1,3}),? \(?(?:vs\.?|diff\w*) ([0-9]{1,3})\b", re.IGNORECASE
)
_ASIDE = re.compile(
    r"\b(?:[DA]C|TN|target|diff(?:iculty)?)\b(?::? ?(?:\([0-9]+\)|[0-9]+\b))|\bd[0-9]+(?:-[a-z]{3,}|bot)"
    r"|\b(?:at|to) \([0-9, ]+\)",
    re.IGNORECASE,
)
"""A target, a place on the map or a bot's name, which may pass for a total, dice or a formula."""
_UNREAD_LIST = re.compile(r"\[[*~]*[0-9]+[*~!]* ?[,(\[]|\[\[[0-9]")
_UNREAD = (Printed(),)
"""Dice in some form that is not known here, such as a chain: [2, [6, 3], 4]."""
_SPELT_OUT = re.compile(r"\s*[:=] *([0-9]+(?: ?\+ ?[0-9]+)*)( ?- ?[0-9]+)?\s*")
_ANY_DICE = re.compile(r"[dD][0-9%fF]|[\[(][-0-9*~]+[,+ ]")
_NO_ROLL = r"[^dD=\n\[]"
_STAMP = re.compile(
    rf"\n(?:{_NO_ROLL}*+(?:[dD](?![0-9%fF])|\[(?![0-9]+,)))*{_NO_ROLL}*"
    r"(?<=[A-Za-z:\],]) (?=[0-9]*[dD][0-9]|\[[0-9]+,)"
)
_STAMP_OF_TOTAL = re.compile(r"^[^0-9=\n]*+[0-9][^=\n]*(?= = [^=\n]*$)", re.MULTILINE)
_PLAIN_LIST = re.compile(r"(\[[0-9]++(?:, [0-9]++)++\])")
_BARE = re.compile(r"\[([1-9][0-9]{0,8}(?:, [1-9][0-9]{0,8})+)\] = (-?[0-9]+)$", re.MULTILINE)
_LISTS_REMEMBERED = 1 << 15
_NAMES_THE_RESULT = re.compile(r"\W*$|.*\b(net|total|result|sum|successes|hits)\W*$", re.IGNORECASE)


def made_alike(block: str, roster: Roster) -> str:
    """Without what makes lines differ, and so be read one by one: stamps, and the dice's order."""
    if not (_BARE.match(block) or roster.has_words(block)):
        if not _ANY_DICE.search(block):
            return _STAMP_OF_TOTAL.sub("0", block)
        block = _STAMP.sub("\n", f"\n{block}")[1:]
    parts = _PLAIN_LIST.split(block)
    parts[1::2] = map(_sorted, parts[1::2])
    return "".join(parts)


@lru_cache(_LISTS_REMEMBERED)
def _sorted(faces: str) -> str:
    return f"[{', '.join(sorted(faces[1:-1].split(', ')))}]"


def ending(line: str) -> str | None:
    """What follows the last "=", unless that is notation (f=1) or one of several settings."""
    found = _ENDING.search(line[-80:])
    if not found or len(_SETTING.findall(line)) > 1:
        return None
    return UNIT.sub("", found[1])


class _Roll(NamedTuple):
    working: str
    """What stands before the total."""
    total: str | None
    counts_successes: bool = False

    def shows_dice(self) -> bool:
        return bool(DICE.search(self.working) or _LIST.search(self.working))


def records(line: str, roster: Roster) -> list[Record]:
    """An empty list for a line with no roll."""
    if bare := _BARE.fullmatch(line):
        return [Record(bare[2], dice=(Printed(tuple(map(int, bare[1].split(", ")))),))]
    line = plain(line).strip()
    if not DICE.search(line) and (found := roster.query_in(line)):
        query, rest = found
        rolls = _rolls(rest) or list(_totals(rest))[:1]
        return [_record(*roll)._replace(formula=query) for roll in rolls]
    pool = _POOL_AT_DIFFICULTY.search(line)
    is_counted = bool(pool and int(pool[2]) <= int(pool[1]))
    line = _ASIDE.sub(" ", line)
    if rolls := _rolls(line):
        return [_record(working, total, counts or is_counted) for working, total, counts in rolls]
    if not line.rstrip('"').endswith((")", "]")):
        return []
    parts = [_record(*_Roll(part, None)) for part in line.split(";")]
    return [_with_total(record) for record in parts if record.formula and record.dice]


def _with_total(record: Record) -> Record:
    """In "3d6+2 (13)", one number stands for the whole roll."""
    faces = record.dice[0].faces
    if len(faces) == 1 < (_size(record.formula) or 0):
        return Record(str(faces[0]), record.formula)
    return record


def _totals(line: str) -> Iterator[_Roll]:
    # The arrow in "(1 -> 3)" gives no total.
    hidden = _LIST.sub(lambda found: "]".rjust(len(found[0])), line) if "->" in line else line
    start = 0
    for found in _TOTAL.finditer(hidden):
        working, start = line[start : found.start()], found.end()
        is_remark = found["total"].isalpha() or _WORD.match(line, found.end("total"))
        if not working.strip() and is_remark and found.start() > len(working):
            continue  # "= 14 -> miss", or "= 12 -> 11 HP left"
        # In "3d6 = 11 (3, 6, 2)" the dice come last.
        if "," in line[start:] and _LIST.fullmatch(line[start:].strip()) and "[" not in working:
            working += "" if _LIST.search(working) else f":{line[start:]}"
        yield _Roll(working, found["total"], bool(found["unit"]))


def _rolls(line: str) -> list[_Roll]:
    """Of all that looks like a total on a line, what ends a roll."""
    totals = list(_totals(line))
    if not any(total.shows_dice() for total in totals):
        # "net = 2, net = 0" is two rolls, and "seed = 4, net = 2" one.
        labels = {total.working.strip(" ;,|") for total in totals}
        return totals if len(labels) == 1 and totals[1:] else []
    rolls: list[_Roll] = []
    for total in totals:
        if total.shows_dice():
            rolls.append(total)
        elif rolls and _NAMES_THE_RESULT.match(total.working):
            rolls[-1] = total._replace(working=rolls[-1].working)
    return rolls


def _record(working: str, total: str | None, counts_successes: bool) -> Record:
    first = DICE.search(working)
    lists = list(_LIST.finditer(working, first.end() if first else 0))
    dice = tuple(printed(found[0]) for found in lists)
    if any("->" in found[0] for found in lists) or _UNREAD_LIST.search(_LIST.sub("", working)):
        # Where the dice stand inside the formula, that cannot be told from them either.
        head = working[: working.index("[")] if "[" in working else ""
        return Record(total, _formula(head)[0] if first and ":" in head else "", _UNREAD)
    if not first:
        # One number in brackets may as well be the row's number.
        is_dice = lists and _AFTER_DICE.fullmatch(working, lists[-1].end()) and dice[-1].faces[1:]
        groups = dropwhile(lambda group: not group.faces[1:], dice)
        return Record(total, dice=tuple(groups) if is_dice else ())
    if lists and _INLINE.search(working, first.start(), lists[0].start()):
        bare = working[: first.end()] + _LIST.sub("", working[first.end() :])
        formula, after = _formula(re.sub(rf" *\| *(?={DICE.pattern})", "+", bare))
    else:
        formula, after = _formula(working[: lists[0].start()] if lists else working)
        formula, dice = _with_working(formula, working[lists[-1].end() :] if lists else after, dice)
    if lists and "+" in lists[0][0] and (size := _size(formula)) == len(dice[0].faces) - 1:
        formula += f"+{dice[0].faces[size]}" if DICE.fullmatch(formula) else ""
    dice = without_modifier(formula, dice)
    is_pool = _size(formula) != 1 and not re.search("[-+<>=]|t[0-9]", formula)
    if counts_successes and is_pool:
        formula += " successes"  # by a rule that the line does not give
    return Record(total, formula, dice)


def _size(formula: str) -> int | None:
    """The number of dice in a roll of one plain group, with or without a modifier."""
    group = _ONE_GROUP.fullmatch(formula)
    return int(group[1] or 1) if group else None


def without_modifier(formula: str, dice: tuple[Printed, ...]) -> tuple[Printed, ...]:
    """In "1d20+5 (3+5)", the 5 is no die."""
    group, faces = _ONE_GROUP.fullmatch(formula), list(dice[0].faces if len(dice) == 1 else ())
    if group and group[2] and len(faces) - 1 == _size(formula):
        with suppress(ValueError):
            faces.remove(int(group[2] + group[3]))
            return (Printed(tuple(faces)),)
    return dice


def _formula(text: str) -> tuple[str, str]:
    """The first sum that holds dice, and what follows it."""
    text = " ".join(text.replace("`", "").replace("**", "").split())
    first = DICE.search(text)
    # In "Player 4 - 1d20" the dash is no minus.
    text = text[text.rfind(" - ", 0, first.start()) + 1 :] if first else text
    found = next((f for f in _FORMULA.finditer(text) if DICE.search(f[0])), None)
    return (found[0], text[found.end() :]) if found else (text, "")


def _with_working(
    formula: str, after: str, dice: tuple[Printed, ...]
) -> tuple[str, tuple[Printed, ...]]:
    """In "1d20: [13]+5" and "2d6: 4+2+5", the modifier shows only in the working."""
    is_bare = DICE.fullmatch(formula) and (dice or not _SPELT_OUT.fullmatch(after))
    if is_bare and (modifier := _MODIFIER.fullmatch(after.replace("plus", "+"))):
        return formula + modifier[1] + modifier[2], dice
    if dice or not (
        (group := _ONE_GROUP.fullmatch(formula)) and (spelt := _SPELT_OUT.fullmatch(after))
    ):
        return formula, dice
    numbers, size = printed(spelt[1]).faces, int(group[1] or 1)
    added = "".join(f"+{number}" for number in numbers[size:]) + (spelt[2] or "").replace(" ", "")
    if not size <= len(numbers) <= size + 1 or (group[2] and added != group[2] + group[3]):
        return formula, dice
    return formula if group[2] else formula + added, (Printed(numbers[:size]),)
