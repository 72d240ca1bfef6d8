"""Fantasy Grounds' chatlog.html, where a roll is the bracket after a message's text.

    <font color="#660066">Ana: [DAMAGE] Spark [TYPE: fire (1d10=4)]</font> [1d10 = 4]<br />
    <font color="#660066">Ana: [ATTACK (M)] Axe [ADV] [DROPPED 7]</font> [g20+5 = 17]<br />

A die's letter may be its colour. With advantage, the formula shows only the die that was kept.
"""

import re
from collections.abc import Iterable, Iterator

from exactdice.checker.logs import web_pages
from exactdice.checker.record import OURS, NotTestableError, Record
from exactdice.checker.tally import Tally
from exactdice.figures import quoted

SIGNS = re.compile(r"<b>(?:Chat log|Session) started at |<font color=.*</font> \[.* = ")
_CUT = re.compile(r"<(font)\b")
_WHO_AND_WHAT = re.compile(r"[^>]*>([^:<]*)[:<].*?/font>\s*\[([^\]=]*[a-zA-Z][^\]=]*)", re.DOTALL)
_ROLL = re.compile(r"\s*\[(.*?) ?= ?(-?[0-9]+)\]\s*")
_TERM = r"(?:[0-9]*[dgrpby](?:[0-9]+|F)(?:[kd][hl]?[0-9]+)?|[0-9]+)"
_SUM = re.compile(rf"-?{_TERM}(?:[-+]{_TERM})*")
_TENS_AND_UNITS = re.compile(r"d100\+[0-9]*d10\b")
_TAG = re.compile(r"\[([A-Z]{2,})\b")
_REROLLED = re.compile(r"\[(?:REROLL|LUCK|RELIABLE|MIN\b)")
# A penalty die is taken away, but the formula shows it as added.
_CHANGED = re.compile(r"\[(?:MAX|MANUAL|AVERAGE|TAKE|(?:MIS)?FORTUNE|EFFECTS [^\]]*-[0-9]*d[0-9])")
_HARMLESS = re.compile(
    "ATTACK|DAMAGE|HEAL|SAVE|CHECK|SKILL|INIT|DEATH|CONCENTRATION|RECOVERY|TABLE|TOWER|TYPE"
    "|CRITICAL|EFFECTS|MOD|PROF|HALF|ADV|DIS|DROPPED|SUCCESS|FAILURE|STATUS"
)


def read(blocks: Iterable[str], tally: Tally) -> None:
    tally.note("Read as Fantasy Grounds' chat log, which shows each roll's total but no dice.")
    tally.add_all(_rolls(blocks), _records)


def _rolls(blocks: Iterable[str]) -> Iterator[tuple[str, tuple[str, bool]]]:
    """Each with whether its player is known to reroll it.

    Only the rolls that were changed have a tag, but those that are left are no fair sample.
    """
    rerolled: set[tuple[str, ...]] = set()
    for number, _, html in web_pages.pieces(blocks, _CUT):
        if roll := _WHO_AND_WHAT.match(html):
            if _REROLLED.search(html):
                rerolled.add(roll.groups())
            yield f"Line {number}", (html, roll.groups() in rerolled)


def _records(message: tuple[str, bool]) -> list[Record]:
    html, is_rerolled = message
    if is_rerolled or _CHANGED.search(html):
        raise NotTestableError("the ruleset changes its dice in a way that it does not show.")
    runs = web_pages.runs(html)
    end = next((at for at, run in enumerate(runs) if run.tag == "/font"), 0)
    roll = _ROLL.fullmatch(runs[end].text)
    formula = roll[1].replace(" ", "") if roll else ""
    # In the older program, a d100 beside a d10 may be only a tens die.
    if not roll or not _SUM.fullmatch(formula) or _TENS_AND_UNITS.search(formula):
        raise NotTestableError(f"{quoted(runs[end].text.strip())} has no sure meaning here.")
    tags = _TAG.findall("".join(run.text for run in runs[:end]))
    formula = re.sub("[grpby]", "d", re.sub(r"(?<=[0-9])(d[0-9]+)d(?=[0-9])", r"\1dl", formula))
    if ("ADV" in tags) != ("DIS" in tags) or "DROPPED" in tags:
        kept = "2d20kh1" if "ADV" in tags else "2d20kl1"
        formula, d20s = re.subn(r"\b1?d20\b", kept, formula)
        if d20s != 1 or ("ADV" in tags) == ("DIS" in tags):
            raise NotTestableError("it does not say which of its dice were dropped.")
    is_doubtful = not all(map(_HARMLESS.fullmatch, tags))
    return [Record(roll[2], formula, dialect=OURS, is_doubtful=is_doubtful)]
