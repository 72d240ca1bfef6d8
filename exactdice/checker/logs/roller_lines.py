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
from exactdice.checker.logs.line_tokens import Tokens, tokens_of
from exactdice.checker.logs.notation import DICE, FATE_FACES, printed, size_of, without_modifier
from exactdice.checker.logs.remarks import CHANGES, CRITICAL, may_change
from exactdice.checker.numerals import plain
from exactdice.checker.record import Record
from exactdice.checker.roster import Roster
from exactdice.query.printed import Printed

_LONGEST = 5000
"""Enough for a thousand faces. The time to read a line grows faster than its length."""
_TERM = r"\(*o?\(*(?:dl?|n)t*\)*"
_SUM = re.compile(rf"{_TERM}(?:o{_TERM})*")
_WORDS = re.compile(r"(?:[^lcgGpd]*[wn)])?")
_WORKING = re.compile(r"[^wdT]*")
_ENDS = r"(?!l?\(?o[ndl(]|lgo?n)"
_TOTALS = [re.compile(rf"{gives}(o?n){_ENDS}") for gives in (".*G", ".*?g", ".*?c")]
_MODIFIER_LAST = re.compile(r"[^no]*l[,pc]*\(?on\)?[^lno]*")
"""As in "1d20: [13]+5"."""
_OUTCOME = re.compile(r".*[gc](w)x?$")
_NEXT_ROLL = re.compile(
    rf"d.*?(?:[gGc]o?n{_ENDS}l?(?=[^gG]*d)|(?=T[^d]*d))|d.*?lp(?=[^gG]*d[^gG]*$)"
)
_NEXT_RESULT = re.compile(rf".*?[gG]o?n{_ENDS}(?=[,p][^gG]*[gG]o?n)")

_POOL = re.compile(r"(?!1d)[0-9]+d[0-9]+(?P<target> (?:vs|diff|tn|target).*)?", re.IGNORECASE)
_SUCCESSES = re.compile(r"\b(1 (success|hit)|successes|[0-9] hits)\b(?! [AD]C)", re.IGNORECASE)
_SENTENCE = re.compile(r"(?<!rolls)(?<!rolled)(?<=[a-z])$")
_UNCLEAR = re.compile(r"[0-9]+ - [0-9]*d|.* [<>]")
"""The dash of "Player 4 - 1d20" may be a minus, and "1d100 <= 40" may give its die or a 1."""
_ASIDE = re.compile(r"\(-?[0-9]+\)")
_SPELT_OUT = re.compile(r"^[0-9]|\+")
_OF_THE_TARGET = {"vs", "dc", "ac", "tn", "success", "failure"}
"""Words after a total that cannot have changed it."""
_CHAIN = re.compile(r".\[|->")
_DICE_FIRST = re.compile(rf"(\[[^\]]*\]) ?({DICE.pattern}\S*)")
_MARKUP = re.compile(r"\*\*|~~|`")
_BARE = re.compile(r"\[([1-9][0-9]{0,8}(?:, [1-9][0-9]{0,8})+)\] = (-?[0-9]+)")
_NAME_OR_DICE = re.compile(r"d[0-9]+(?!adv|dis)[a-z]{2,}\b", re.IGNORECASE)
"""Such as D4rk, which is also a d4 with a reroll and a keep."""
_LABEL_ASIDE = r"(?-i:\([a-z])"
"""As in "Ana (blessed): 1d20"."""
_LABEL = re.compile(
    rf"^(?:(?!{DICE.pattern}|{CRITICAL}|{CHANGES}|{_LABEL_ASIDE}|\w+\()(?:\w++|[^\w\n={{]))*"
    r"(?:[:,\]]|(?<= rolls)|(?<= rolled)) (?=[0-9]*d[0-9])",
    re.IGNORECASE | re.MULTILINE,
)


def without_labels(block: str) -> str:
    """Takes off times and names, since each different line is read on its own."""
    return block if "⟵" in block else _LABEL.sub("", block)


def records(line: str, roster: Roster, *, in_prose: bool = False) -> list[Record]:
    """The rolls on a line. A sentence that shows no dice is talk, unless the roller writes so."""
    if len(line) > _LONGEST:
        return [Record(None, text=line)] if DICE.search(line) else []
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
    """A roll that is named as a game's query, such as "pool 4 vs 8", or is not named at all."""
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
    groups = _dice(working.part(*lists.span()).each("l") if lists else [])
    # One number in brackets may as well be the row's number.
    dice = tuple(group for group in groups if len(group.faces) != 1 or formula)
    return Record(total, formula, dice, text=tokens.text if formula else "")


def _in_notation(tokens: Tokens, roster: Roster, in_prose: bool) -> Record | None:
    """None where dice are only spoken of, or asked for."""
    label, named, rest = _at_formula(tokens)
    formula = "".join(named.each("dno()")).replace("|", "+")
    words, after = rest.split(_WORDS)
    if words.kinds and roster.is_query(worded := f"{formula} {words.text.strip('()')}"):
        formula, rest = worded, after
    working, total, remark = _at_total(rest, roster)
    if is_total_first := total is None and re.search(r"T\(?$", label.kinds):
        total = re.findall("-?[0-9]+", label.each("T")[-1])[0]
        working, remark = rest.split(_WORKING)
    if not (total or "l" in named.kinds or "T" in label.kinds or re.search("[lngGc]", rest.kinds)):
        return None
    if DICE.fullmatch(formula) and _MODIFIER_LAST.fullmatch(named.kinds + working.kinds):
        formula += "".join(working.each("on"))
    lists = named.each("l") + working.each("l")
    lists = lists or [faces for faces in remark.part(0, 1).each("l") if not _ASIDE.match(faces)]
    dice = _dice(lists[:1] + [faces for faces in lists[1:] if not faces[0].isdigit()])
    is_spelt_out = any(_SPELT_OUT.search(faces) and not FATE_FACES.match(faces) for faces in lists)
    if is_spelt_out and DICE.findall(formula)[1:] and [str(sum(d.faces)) for d in dice] == [total]:
        lists, dice, is_spelt_out = [], (), False  # Nothing says which number is which group's.
    dice = without_modifier(formula, dice, total) if is_spelt_out else dice
    if _counts_successes(formula, dice, total, tokens.line):
        formula += " successes"  # by a rule that the line does not give

    # Numbers that the formula does not account for are harmless only if the dice make the total.
    has_other_numbers = bool(
        working.each("n") not in ([], tokens_of(formula).each("n"))
        or re.match("[,gG]?o?n", remark.kinds)
        or (is_spelt_out and (lists[1:] or len(dice[0].faces) not in (1, size_of(formula))))
    )
    if any(group.faces for group in dice):
        # In "1d20+5 (18)" the number may be the total, and in "1d20 (9) (-1)" it is no die.
        groups = len(DICE.findall(formula)) if total or "l" in named.kinds else 0
        is_clear = not any(map(_ASIDE.match, lists[groups:]))
    else:
        is_prose = is_total_first or remark.text[:1].islower() or _SENTENCE.search(label.text)
        is_clear = bool(total) and not (has_other_numbers or (is_prose and not in_prose))
        is_clear = is_clear and "?" not in remark.text
    is_clear = is_clear and bool(_WORKING.fullmatch(working.kinds))
    if not is_clear or _is_changed(formula, label, named, rest):
        return Record(None, text=tokens.text)
    may_be_doubled = "d20" not in formula and re.search(CRITICAL, tokens.line, re.IGNORECASE)
    left_over = {*map(str.lower, remark.each("wt"))} - _OF_THE_TARGET
    is_doubtful = has_other_numbers or bool(
        may_be_doubled or left_over or re.search(_LABEL_ASIDE, label.text)
    )
    return Record(total, formula, dice, text=tokens.text, is_doubtful=is_doubtful)


def _at_formula(tokens: Tokens) -> tuple[Tokens, Tokens, Tokens]:
    """The label, the first sum that holds dice, and the rest."""
    start, end = next(found.span() for found in _SUM.finditer(tokens.kinds) if "d" in found[0])
    opens = tokens.kinds.count("(", start, end) > tokens.kinds.count(")", start, end)
    start += opens or tokens.part(start).text.startswith("- ")  # as in "Ana - 1d20"
    return tokens.part(0, start), tokens.part(start, end), tokens.part(end)


def _is_changed(formula: str, label: Tokens, named: Tokens, rest: Tokens) -> bool:
    """Whether the formula may be only a part of the roll, as in "STR + 1d20" or "half of 8d6"."""
    aside = " ".join([label.text, *named.each("t"), rest.text])
    is_joined = named.kinds[0] == "o" and (formula[0] != "-" or label.kinds.endswith("w"))
    is_unclear = _UNCLEAR.match(named.text) or _NAME_OR_DICE.match(named.text)
    return bool(is_joined or may_change(formula, aside) or is_unclear)


def _counts_successes(
    formula: str, dice: tuple[Printed, ...], total: str | None, line: str
) -> bool:
    is_the_sum = len(dice) == 1 and str(sum(dice[0].faces)) == total
    pool = _POOL.fullmatch(formula)
    return bool(pool and (pool["target"] or _SUCCESSES.search(line)) and not is_the_sum)


def _dice(lists: list[str]) -> tuple[Printed, ...]:
    """Chains, such as [2, [6, 3], 4], are not followed."""
    return (Printed(),) if any(map(_CHAIN.search, lists)) else tuple(map(printed, lists))
