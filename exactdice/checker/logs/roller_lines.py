"""A roller's own lines. Each roll is wholly understood, or is counted as not understood.

    line    = roll, ...
    roll    = [label] formula [working] [gives total] [remark]    Ana: 3d6: [1, 4, 1] = 6, ouch
            | [label] "rolled" total "on" formula [working]       Ana rolled a 9 on 2d6+3
    formula = what the notation's parser reads, perhaps with each group's faces after it
    working = lists of faces and arithmetic, but no words

With a query, a line may leave out its formula. The patterns here match the kinds of tokens.
"""

import re
from itertools import pairwise

from exactdice.checker.expectation import result_in
from exactdice.checker.logs.line_tokens import CRITICAL, Tokens, tokens_of
from exactdice.checker.logs.notation import DICE, modifier_of, printed, size_of
from exactdice.checker.numerals import plain
from exactdice.checker.record import Record
from exactdice.checker.roster import Roster
from exactdice.query.printed import Printed

_TERM = r"\(*o?\(*(?:dl?|n)t*\)*"
_SUM = re.compile(rf"{_TERM}(?:o{_TERM})*")
_WORDS = re.compile(r"(?:[^lcgGpd]*[wn)])?")
_WORKING = re.compile(r"[^wdT]*")
_ENDS = r"(?!\(?o[ndl(])"
_TOTALS = [re.compile(rf"{gives}(o?n){_ENDS}") for gives in (".*G", ".*?g", ".*?c")]
_OUTCOME = re.compile(r".*[gc](w)x?$")
_NEXT_ROLL = re.compile(
    rf"d.*?(?:[gGc]o?n{_ENDS}l?(?=[^gG]*d)|(?=T[^d]*d))|d.*?lp(?=[^gG]*d[^gG]*$)"
)
_NEXT_RESULT = re.compile(rf".*?[gG]o?n{_ENDS}(?=[,p][^gG]*[gG]o?n)")

_ADVANTAGE = re.compile(r"\b(?:dis|(?:dis)?adv(?:antage)?)\b", re.IGNORECASE)
# Outside the formula, these may have changed the roll.
_CHANGES = re.compile(
    rf"{_ADVANTAGE.pattern}|\b(?:half|halved|doubled|twice|resist\w*|plus|minus|times)\b"
    r"|\bx ?[0-9]\b|\b[0-9] ?x\b",
    re.IGNORECASE,
)
_KEEPS = re.compile(r"[0-9]k|adv|dis", re.IGNORECASE)
_POOL_AT_DIFFICULTY = re.compile(r"(?!1d)[0-9]+d[0-9]+\W+(?:vs|diff|tn|target)", re.IGNORECASE)
_UNIT = re.compile(r"success(es)?$|(successes|hits)\b(?! [AD]C)", re.IGNORECASE)
_DASH = re.compile(r"[0-9]+ - [0-9]*d")
"""In "Player 4 - 1d20", it may or may not be a minus."""
_CHAIN = re.compile(r".\[|->")
_DICE_FIRST = re.compile(rf"(\[[^\]]*\]) ?({DICE.pattern}\S*)")
_MARKUP = re.compile(r"\*\*|~~|`")
_BARE = re.compile(r"\[([1-9][0-9]{0,8}(?:, [1-9][0-9]{0,8})+)\] = (-?[0-9]+)")
_LABEL = re.compile(
    rf"^(?:(?!{DICE.pattern}|{CRITICAL}|{_CHANGES.pattern})(?:\w++|[^\w\n=⟵]))*[:,\]] "
    r"(?=[0-9]*d[0-9])",
    re.IGNORECASE | re.MULTILINE,
)


def without_labels(block: str) -> str:
    """Takes off times and names, since each different line is read on its own."""
    return block if "⟵" in block else _LABEL.sub("", block)


def records(line: str, roster: Roster, *, in_prose: bool = False) -> list[Record]:
    """The rolls on a line. A sentence that shows no dice is talk, unless the roller writes so."""
    if bare := _BARE.fullmatch(line):
        return [Record(bare[2], dice=(Printed(tuple(map(int, bare[1].split(", ")))),))]
    line = _MARKUP.sub("", plain(line)).strip()
    tokens = tokens_of(_DICE_FIRST.sub(r"\2 \1", line) if "⟵" in line else line)
    if "d" in tokens.kinds:
        parts = _cut(tokens, _NEXT_ROLL)
        return [roll for part in parts if (roll := _in_notation(part, roster, in_prose))]
    parts = _cut(tokens, _NEXT_RESULT)
    if len({part.kinds.strip(",pon") for part in parts}) > 1:
        parts = [tokens]  # "net = 2, net = 0" is two rolls, and "sum = 22, net = 2" is one
    return [roll for part in parts if (roll := _in_words(part, roster))]


def _cut(tokens: Tokens, up_to: re.Pattern[str]) -> list[Tokens]:
    ends = [found.end() for found in up_to.finditer(tokens.kinds)]
    return [tokens.part(*span) for span in pairwise([0, *ends, len(tokens.kinds)])]


def _at_total(tokens: Tokens, roster: Roster) -> tuple[Tokens, str | None, Tokens]:
    """The working, the total and the remark."""
    for pattern in (*_TOTALS, _OUTCOME):
        if found := pattern.match(tokens.kinds):
            total = tokens.part(*found.span(1)).text
            if pattern is not _OUTCOME or result_in(total, roster.names):
                return tokens.part(0, found.start(1) - 1), total, tokens.part(found.end(1))
    return tokens, None, tokens.part(0, 0)


def _in_words(tokens: Tokens, roster: Roster) -> Record | None:
    """A roll that is named as a game's query, such as "arete 4 vs 8", or is not named at all."""
    named = (tokens.part(found.start()) for found in re.finditer("(?=wo?n)", tokens.kinds))
    query = next((part for part in named if roster.opens_query(part.part(0, 1).text)), None)
    words, rest = query.split(_WORDS) if query else (None, tokens)
    formula = words.text if words and not roster.is_a_label(words.text) else ""
    working, total, remark = _at_total(rest, roster)
    if total is None or not (formula or re.search("[gG]", rest.kinds)):
        return None
    is_a_setting = "l" not in working.kinds and re.search("[gG]o?n", working.kinds + remark.kinds)
    if is_a_setting or re.match(",?n", remark.kinds):
        return Record(None, text=tokens.text)
    lists = re.search(r"l+(?=(?:\(?on\)?)*[,pg]*$)", working.kinds)
    groups = map(printed, working.part(*lists.span()).each("l") if lists else ())
    # One number in brackets may as well be the row's number.
    dice = tuple(group for group in groups if group.faces[1:] or formula)
    return Record(total, formula, dice, text=tokens.text if formula else "")


def _in_notation(tokens: Tokens, roster: Roster, in_prose: bool) -> Record | None:
    """None where dice are only spoken of, or asked for."""
    start, end = next(found.span() for found in _SUM.finditer(tokens.kinds) if "d" in found[0])
    opens = tokens.kinds.count("(", start, end) > tokens.kinds.count(")", start, end)
    start += opens or tokens.part(start).text.startswith("- ")  # as in "Ana - 1d20"
    label, named, rest = tokens.part(0, start), tokens.part(start, end), tokens.part(end)
    formula = "".join(named.each("dno()")).replace("|", "+")
    unread = Record(None, text=tokens.text)
    words, after = rest.split(_WORDS)
    if words.kinds and roster.is_query(worded := f"{formula} {words.text}"):
        formula, rest = worded, after
    working, total, remark = _at_total(rest, roster)
    if is_first := total is None and re.search(r"T\(?$", label.kinds):
        total = re.findall("-?[0-9]+", label.each("T")[-1])[0]
        working, remark = rest.split(_WORKING)
    if total is None and "l" not in named.kinds and not re.search("[lngGc]", rest.kinds):
        return unread if "T" in label.kinds else None

    lists = named.each("l") + working.each("l") or remark.part(0, 1).each("l")
    aside = f"{label.text} {rest.text}"
    changes = _CHANGES.search(_ADVANTAGE.sub("", aside) if _KEEPS.search(formula) else aside)
    is_whole = _WORKING.fullmatch(working.kinds) and not (changes or _DASH.match(named.text))
    has_sign = tokens.kinds[start] == "o" and (formula[0] != "-" or label.kinds.endswith("w"))
    if not is_whole or has_sign or re.match(r"\(?o?[dn]$|\(?od", remark.kinds):
        return unread
    formula, dice, is_repeated = _with_working(formula, lists, working, total)
    is_doubtful = not is_repeated or bool(re.match(",?n|[gG]o?n", remark.kinds))
    if _POOL_AT_DIFFICULTY.match(formula) or (_UNIT.match(remark.text) and size_of(formula)):
        is_sum = len(dice) == 1 and str(sum(dice[0].faces)) == total and size_of(formula) != 1
        formula += "" if is_sum else " successes"  # by a rule that the line does not give
    if not any(group.faces for group in dice):
        is_led_in = not label.kinds.endswith("w") or label.text.lower().endswith(
            ("rolls", "rolled")
        )
        is_prose = is_first or not is_led_in or remark.text[:1].islower()
        if total is None or is_doubtful or "?" in remark.text or (is_prose and not in_prose):
            return unread
    # In "1d20+5 (18)", the number may be the die or the total.
    if (
        total is None
        and "l" not in named.kinds
        and modifier_of(formula)
        and "n" not in working.kinds
    ):
        if not dice[0].faces[1:]:
            return unread
    # A critical hit may double the total, and not say so.
    is_doubtful |= bool(re.search(CRITICAL, tokens.line, re.IGNORECASE)) and "d20" not in formula
    return Record(total, formula, dice, text=tokens.text, is_doubtful=is_doubtful)


def _with_working(
    formula: str, lists: list[str], working: Tokens, total: str | None
) -> tuple[str, tuple[Printed, ...], bool]:
    """The formula, its dice, and whether the working does no more than repeat the formula."""
    dice = tuple(Printed() if _CHAIN.search(faces) else printed(faces) for faces in lists)
    if lists and not all(group.faces for group in dice):
        dice = (Printed(),)
    is_bare = DICE.fullmatch(formula)
    if is_bare and re.fullmatch(r"[^no]*l[,p]?\(?on\)?[^lno]*", working.kinds):
        formula += "".join(working.each("on"))  # "1d20: [13]+5"
    elif len(lists) == 1 and "+" in lists[0]:  # "2d6+3: 4+2+3", where the 3 is no die
        faces = dice[0].faces
        formula += f"+{faces[-1]}" if is_bare and len(faces) - 1 == size_of(formula) else ""
        is_added = str(sum(faces)) == total or len(faces) - 1 == size_of(formula)
        if is_added and modifier_of(formula) == f"+{faces[-1]}":
            dice = (Printed(faces[:-1]),)
        elif not size_of(formula):
            return formula, dice, False
    constants = tokens_of(formula).each("n")
    is_listed = all(faces[0] == "[" for faces in lists[len(DICE.findall(formula)) :])
    return formula, dice, is_listed and working.each("n") in ([], constants)
