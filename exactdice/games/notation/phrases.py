"""The words that may stand around dice, by their meanings (see notation/syntax/speech.py)."""

from itertools import product

from exactdice.query.characters import name_of
from exactdice.query.lexicon import COMMON, VS

# Beside dice, these are notation, or they change what is asked.
_MEANINGFUL = {*"dm()=%!;", "all", "any", "only", "about", "then", "failure"}
_MEANINGFUL |= {
    "fail",
    "fails",
    "failing",
    "even",
    "straight",
    "flat",
    "full",
    "another",
    "set",
}
_FILLER = "|".join(word for word in COMMON[0].spoken.split("|") if word not in _MEANINGFUL)
_MORE = "more|higher|better|greater|over|above|up"
_LESS = "less|fewer|lower|under|below"
_BEAT = "beat|beats|beating"
_TABLE = {
    "idle": f",|{_FILLER}|mean|average|avg|totals|totalling|totaling|sum|result|score|scoring",
    "against": "against, opposed|resisted|contested by|with",
    "vs": f"{VS}|at|dif|diff|difficulty|threshold|dc|tn|ac|need|needs|needing|reach|reaches"
    "|reaching|meet|meets|meeting, target number?, armor|armour|difficulty class",
    "hit": "hit|hits|hitting",
    ">=": f"at least, no|not {_LESS} than, meet|meets|equal|equals or {_BEAT}|exceed|exceeds"
    ", more|greater|higher than or equal to",
    "<=": f"at most, no|not {_MORE} than, less|lower than or equal to",
    ">": "over|above|exceed|exceeds|exceeding, more|higher|greater|better than",
    "<": "under|below, less|lower|fewer than",
    "=": "exactly|equal|equals",
    ">= >": _BEAT,
    "<= <": "roll under",
    "or >=": f"or|and {_MORE}",
    "or <=": f"or|and {_LESS}",
    "advantage": "with|at? advantage|adv",
    "disadvantage": "with|at? disadvantage|disadv",
    "keep": ",|and? keep|keeping|take|taking the?",
    "drop": ",|and? drop|dropping|discard|discarding the?",
    "highest": "highest|best|top|higher die|dice?",
    "lowest": "lowest|worst|bottom|lower die|dice?",
    "+": "plus",
    "-": "minus",
    "*": "times",
}


def _choices(element: str) -> list[str]:
    is_optional = element.endswith("?") and not element.endswith("|?")
    return [*element[:-1].split("|"), ""] if is_optional else element.split("|")


PHRASES = {
    name_of(" ".join(words)): meaning
    for meaning, phrases in _TABLE.items()
    for phrase in phrases.split(", ")
    for words in product(*map(_choices, phrase.split()))
}
