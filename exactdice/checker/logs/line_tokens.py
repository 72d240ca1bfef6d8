"""A line of a roller's own, cut into tokens. Each kind is a letter, so a grammar is a regex.

    Ana  :  1d20  (13)  +  5  ->  18
    w    c  d     l     o  n  g   n

d  dice with their modifiers    l  a list of faces    n  a number    o  an operator
g  gives, such as "="           G  a named "total"    c  a colon     T  "rolled a 9 on"
t  a [tag]                      w  any other word     p  ";" or "|"  x  any other sign
"""

import re
from typing import NamedTuple

from exactdice.checker.logs.notation import DICE, FATE_FACES
from exactdice.checker.logs.remarks import CRITICAL

_TERM = rf"{DICE.pattern}(?:[a-z0-9!<>]|(?<![0-9 ])=|=(?=[0-9]+[a-z!<>:]))*"
_FACE = r"-?[0-9]{1,9}[*!_^dhlprouv]{0,4}"
_FACES = rf" ?{_FACE}(?:(?:, ?| ?\+ ?| | ?-> ?){_FACE})* ?"
_NO_OPERATOR = r"(?<![-+*/(])(?<![-+*/] )"
_ROLLED = r":? ?[-+*(\[] ?(?:[0-9]|d[0-9])|: [0-9]+\b"
"""What follows dice, and does not follow a name such as D4rk."""
_NAME_ENDS = r"(?:[:>\]]| rolls| rolled) (?:[!/]?\w+ )*"
_KINDS = [
    # These come with some results only, so to count their lines as unread would bias the rest.
    ("", rf"{CRITICAL}|\b(?:nat(?:ural)? ?(?:20|1)|hit|miss|explode[ds])\b(?! on| ?[-+])"),
    ("", r"[\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]|[!\"]"),
    ("w", rf"d[0-9]++(?:_\w*|\w*+(?!{_ROLLED})(?=[^=]*{_NAME_ENDS}{DICE.pattern}))"),
    ("w", r"(?<![-+])[0-9]+(?::[0-9]{2})+|[0-9]{4}-[0-9]{2}-[0-9]{2}"),
    ("T", r"(?:roll(?:s|ed)|got|and) (?:an? )?-?[0-9]+ (?:(?:on|with) (?:an? )?|(?=\([0-9]*d))"),
    ("T", r"-?[0-9]+ *⟵"),
    ("d", rf"(?:[a-z]+\((?=[^)]*{DICE.pattern})(?:[^()]|\([^()]*\))*\)|{_TERM})"),
    ("d", rf"\{{(?=[^}}]*{DICE.pattern})[^{{}}]*\}}[\w<>=]*"),
    ("l", rf"\[(?:{_FACES})?\]|{_NO_OPERATOR}\({_FACES}\)|\[(?:[-0-9, ]|\[[-0-9, \[]*\]+)+\]"),
    ("l", FATE_FACES.pattern),
    ("l", r"(?<=[:=>] )[0-9]{1,9}(?:(?:(?: ?\+ ?|,? )[0-9]{1,9})+|(?= ?-))(?=(?: ?- ?[0-9]+)? ?=)"),
    ("t", rf"\[(?![^\]]*{DICE.pattern})[a-z][^\[\]]*\]"),
    ("t", r"(?<=[-+] [0-9] )\((?!dis|adv)[a-z]+\)"),
    ("G", r"(?:for a )?(?:total|result|net|sum|successes)(?: of| is| ?[:=])?(?= ?-?[0-9])"),
    ("g", r"[-=]>|[=→⇒\uff1e]"),
    (
        "c",
        r":|(?:dice|faces|roll(?:s|ed)?|results?)(?= ?[:=]? ?[\[(]-?[0-9])|(?:and )?g(?:ets|ot)\b",
    ),
    ("c", r"(?:mod|modifier|bonus)(?=:? [-+])"),
    ("n", r"[0-9]+(?:\.[0-9]+)?(?!\w)"),
    ("o", rf"[-+*/×]|[<>]=?(?= ?[0-9]+\b)|(?<=\))\|(?={DICE.pattern})"),
    ("w", r"\w+"),
    ("p", r"[;|]"),
    ("(", r"\("),
    (")", r"\)"),
    (",", r","),
    ("x", r"\S"),
]
_TOKEN = re.compile("(?! )(?:" + "|".join(f"({p})" for _, p in _KINDS) + ")", re.IGNORECASE)


class Tokens(NamedTuple):
    line: str
    kinds: str
    spans: list[tuple[int, int]]

    @property
    def text(self) -> str:
        return self.line[self.spans[0][0] : self.spans[-1][1]] if self.spans else ""

    def part(self, start: int, end: int | None = None) -> "Tokens":
        return Tokens(self.line, self.kinds[start:end], self.spans[start:end])

    def split(self, opening: re.Pattern[str]) -> tuple["Tokens", "Tokens"]:
        """Those at the start whose kinds match, and the rest."""
        end = found.end() if (found := opening.match(self.kinds)) else 0
        return self.part(0, end), self.part(end)

    def each(self, kinds: str) -> list[str]:
        pairs = zip(self.kinds, self.spans, strict=True)
        return [self.line[start:end] for kind, (start, end) in pairs if kind in kinds]


def tokens_of(line: str) -> Tokens:
    found = [(_KINDS[(m.lastindex or 0) - 1][0], m.span()) for m in _TOKEN.finditer(line)]
    return Tokens(line, "".join(kind for kind, _ in found), [span for kind, span in found if kind])
