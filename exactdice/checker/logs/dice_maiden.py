"""Dice Maiden's answers, in its older form and its newer one.

    Ana Request: `[2d20 k1 + 5]` Roll: `[18, 6]` Result: `23`
    **Ana** Request: `2d20 k1 + 5` Roll: `[18, 6]` ~~[6]~~ = **23**

The older multiplies before it adds, and the newer works from left to right. A set of rolls, such
as `6 4d6 k3`, has the request on one line and each roll on a later one.
"""

import re

from exactdice import limits
from exactdice.checker.logs.notation import printed
from exactdice.checker.record import OURS, NotTestableError, Record
from exactdice.figures import quoted

SET_LINE = re.compile(r"\**Set [0-9]+\**: |`?\[.*\]`? Result: |Result: `?-?[0-9]+`?$")

_MARKS = re.compile(r"~~\[[^\]]*\]~~|`|\*\*")
_REQUEST = re.compile(r"Request: (\[?)(?:/roll )?(.*?) ?\]?(?= Rolls?:| Result:| = |$)(.*)")
_TOTAL = re.compile(r"(?:Result:|=) (-?[0-9]+)\b(?! damage)")
_DICE = re.compile(r"\[[^\[\]]*\](?:, \[[^\[\]]*\])*")
_FLAGS_AND_SETS = re.compile(r"^(?:(?:p|s|nr|ul) +)*(?:[0-9]+ +(?![-+*/] ))?(?:\([a-z ]+\) *)?")
_MODIFIER = re.compile(r" *(ie|e|kl|k|d|irg|ir|rg|r|tl|t|f)([0-9]*)")
_GROUP = re.compile(rf"([0-9]*d(?:[0-9]+|%|f))((?:{_MODIFIER.pattern})*)")
# Those that both versions have, and mean alike.
_ALIASES = {
    r"\+d(\d+)": r"2d\1 k1",
    r"-d(\d+)": r"2d\1 kl1",
    r"\+d%": "2d10 kl1 * 10 + 1d10 - 10",
    r"-d%": "2d10 k1 * 10 + 1d10 - 10",
    r"dd(\d)(\d)": r"1d\1 * 10 + 1d\2",
    "age": "2d6 + 1d6",
    "attack|skill|save": "1d20",
    "dndstats": "4d6 k3",
    r"(\d+)cod": r"\1d10 t8 ie10",
    r"(\d+)cod([89])": r"\1d10 t8 ie\2",
    r"(\d+)wod(\d+)": r"\1d10 t\2 f1",
    r"(\d+)wh(\d+)\+": r"\1d6 t\2",
    r"(\d+)yz": r"\1d6 t6",
    r"sr(\d+)": r"\1d6 t5",
    r"snm(\d+)": r"\1d6 t4 ie6",
    r"sp(\d+)": r"\1d10 t8 ie10",
    r"sp(\d+)t(\d+)": r"\1d10 t\2 ie10",
    r"ex(\d+)": r"\1d10 t7 t10",
    r"ex(\d+)t(\d+)": r"\1d10 t\2 t10",
}
# In the order in which we write them, where a count's condition cannot be taken for another's.
_OURS = {
    "t": ">=",
    "tl": "<=",
    "f": "f<=",
    "ie": "!>=",
    "e": "!o>=",
    "ir": "r<=",
    "r": "ro<=",
    "irg": "r>=",
    "rg": "ro>=",
    "k": "kh",
    "kl": "kl",
    "d": "dl",
}


def records(earlier: str, text: str) -> list[Record]:
    earlier, text = (_MARKS.sub("", line).partition(" Reason:")[0] for line in (earlier, text))
    if not (request := _REQUEST.search(earlier or text)):
        return []
    answer = text if earlier else request[3]
    # The older form sets a group's explosions apart as "[6], [1]", and its groups as "[6][1]".
    total, groups = _TOTAL.search(answer), _DICE.findall(answer)
    if not (total or groups or "Roll: " in answer):
        return []
    is_short = len(request[2]) <= limits.QUERY_LENGTH
    formula = is_short and _translated(_spelt_out(request[2]), is_older=bool(request[1]))
    if not formula:
        raise NotTestableError(f"Dice Maiden's {quoted(request[2])} has no sure meaning here.")
    dice = () if "df" in formula else tuple(map(printed, groups))  # Fudge dice show as signs.
    return [Record(total and total[1], formula, dice, OURS, text=answer)]


def _spelt_out(request: str) -> str:
    roll = _FLAGS_AND_SETS.sub("", request.partition("!")[0].strip().lower())
    for alias, meaning in _ALIASES.items():
        if found := re.match(rf"(?:{alias})(?=(?: ?[-+] ?[0-9d]+)*$)", roll):
            return found.expand(meaning) + roll[found.end() :]
    return roll


def _translated(roll: str, *, is_older: bool) -> str | None:
    """None for a game's own rules, and for a mixture that the bot reads in some way of its own."""
    groups, outline = list(_GROUP.finditer(roll)), _GROUP.sub("d", roll).replace(" ", "")
    codes = {code for group in groups for code, _ in _MODIFIER.findall(group[2])}
    doubts = [
        not re.fullmatch(r"[-+*/()0-9]*d[-+*/()0-9d]*", outline),
        groups[1:] and groups[-1][2] and groups[-1].end() == len(roll),  # It may apply to all.
        codes & {"e", "ie"} and codes & {"r", "ir", "rg", "irg"},
        codes & {"t", "tl"} and not re.fullmatch(r"d([-+][0-9]+)*", outline),
        re.search(r"-.*[*/].*[-+]" if is_older else r"[()]|^([0-9]+\W){2}|-.*/|^\W", outline),
        is_older and re.search(r"/.*[*/]|\*.*/|\(.*/|/\(", outline),
    ]
    if any(doubts):
        return None
    if is_older:
        return re.sub(r"[^-+()]+/[^-+()]+", r"floor(\g<0>)", _GROUP.sub(_group, roll))
    formula, *rest = re.split(r" *([-+*/]) *", roll)
    for sign, term in zip(rest[::2], rest[1::2], strict=True):
        formula = f"{formula}{sign}{term}" if sign in "+-" else f"({formula}){sign}{term}"
        formula = f"floor({formula})" if sign == "/" else formula
    return _GROUP.sub(_group, formula)


def _group(group: re.Match[str]) -> str:
    modifiers = sorted(_MODIFIER.findall(group[2]), key=lambda found: list(_OURS).index(found[0]))
    if [code for code, _ in modifiers] == ["t", "t"]:
        return f"(p = {group[1]}; {'+'.join(f'count(p, >={n})' for _, n in modifiers)})"
    return group[1] + "".join(
        _OURS[code] + number if number else _OURS[code].removesuffix(">=")
        for code, number in modifiers
    )
