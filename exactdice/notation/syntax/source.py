"""A query in plain spelling, with no comments, and its named outcomes and ranges set aside."""

import re
import unicodedata

from exactdice import limits
from exactdice.errors import ExactDiceError
from exactdice.figures import printable, quoted
from exactdice.notation.syntax.ranges import Range, pattern
from exactdice.query.spelling import plain

QUOTE = '"'
"""What stands in the text for a named outcome."""

_DOUBLE, _SINGLE = '"\u201c\u201d\u201e', "'\u2018\u2019\u201a"
_COMMENT = r"#[^\n\r]*|(?<!\S)//[^\n\r]*|/\*.*?\*/|\[[^\]\n]*\]"
# A name ends on its own line, so that a dropped quotation mark is blamed on that line.
_NAMED = (
    rf"[{_DOUBLE}][^{_DOUBLE}\n]*[{_DOUBLE}]|\u00ab[^\u00bb\n]*\u00bb"
    rf"|[{_SINGLE}](?:[^{_SINGLE}\n]|(?<=[^\W\d])[{_SINGLE}](?=[^\W\d]))*[{_SINGLE}]"
)
_APOSTROPHE = rf"(?<=[^\W\d])(?<!then)(?<!else)(?<!vs)[{_SINGLE}](?:(?=[^\W\d])|(?<=s.))"
_FACES = r"(?<![^\W\d])[dD]\s*\["
_LETTER = r"(?:[-!$%&(-.0-9:-CE-Z_a-ce-z{}]|[dD](?!\s*\[))"
_RUN = rf"{_LETTER}+(?: {_LETTER}+)*(?![^\x00-\x7f])"
"""Text that needs nothing but lower case."""


class Source:
    """`starts` has the place in the typed query of each character of `text`, and of its end."""

    def __init__(self, typed: str, has_blanks: bool = False) -> None:
        self.typed, self.last_comment = typed, ""
        """`last_comment` is the one that runs to the end of the last line."""
        self.named: dict[int, str] = {}
        self.starts: list[int] = []
        self._letters: list[str] = []
        named = _NAMED if set(typed).intersection(f"{_DOUBLE}{_SINGLE}\u00ab") else "(?!)"
        parts = rf"(?s){_FACES}|({_APOSTROPHE})|({named})|({_COMMENT})|({_RUN})|."
        for found in re.finditer(parts, typed):
            if found[0] == " " or found[1]:
                self._add(" ", found.start())
            elif found[4]:
                self._letters += found[4].lower()
                self.starts += range(*found.span())
            elif found[2]:
                self.named[len(self._letters)] = _outcome(found[2][1:-1])
                self._add(QUOTE, found.start())
            elif found[3]:
                if not (found[3].startswith(("[", "/*")) or typed[found.end() :].strip()):
                    self.last_comment = found[3].strip()
                self._add(" ", found.start())
            elif found[0] in _DOUBLE + _SINGLE:
                problem = "A quotation mark is opened but never closed"
                raise self.error(problem, *found.span()).as_ambiguous()
            elif not (unicodedata.combining(found[0][0]) and self._after_letter()):
                marked = typed[found.start() : found.end() + 1]
                is_marked = len(marked) == 2 and unicodedata.combining(marked[1])
                letter = unicodedata.normalize("NFC", marked)[0] if is_marked else found[0]
                self._add(plain(letter) or " ", found.start())
        if self._letters[-1:] == [" "]:
            del self._letters[-1], self.starts[-1]
        self.starts.append(len(typed))
        written, ranges = "".join(self._letters), pattern(has_blanks)
        self.ranges = {one.start(): Range(*one.groups("")) for one in ranges.finditer(written)}
        self.text = ranges.sub(lambda one: (one[1] or "1").zfill(len(one[0])), written)
        """In it, a range looks like any number, so that whatever looks ahead passes over it."""

    def _after_letter(self) -> bool:
        return bool(self._letters) and (self._letters[-1].isalpha() or self._letters[-1] == ">")

    def _add(self, letters: str, start: int) -> None:
        if letters != " " or self._letters[-1:] not in ([], [" "]):
            self._letters += letters
            self.starts += [start for _ in letters]

    def letters(self) -> list[str]:
        """What stands for each character of the text, with its outcomes and ranges put back."""
        letters = [*self._letters]
        for place, outcome in self.named.items():
            letters[place] = in_quotes(outcome)
        return letters

    def one_line(self) -> str:
        return "".join(self.letters())

    def error(self, problem: str, start: int, end: int, advice: str = "") -> ExactDiceError:
        """A fault between these places of the typed query."""
        rest, whole = self.typed[start:], quoted(self.typed)
        if not rest.strip():
            place = f"at the end of {whole}"
        elif "\n" in self.typed.strip():
            line = self.typed.count("\n", 0, start) + 1
            place = f"in line {line}, at {quoted(rest.splitlines()[0], 30)}"
        else:
            place = f"at {quoted(rest, 20)} in {whole}"
        error = ExactDiceError(f"{problem} {place}. {advice}".strip())
        error.span = start, end
        return error


def _outcome(text: str) -> str:
    limits.at_most(len(text), limits.OUTCOME_LENGTH, "The length of a named outcome")
    return printable(unicodedata.normalize("NFC", text))


def in_quotes(text: str) -> str:
    if set(text).isdisjoint(_DOUBLE):
        return f'"{text}"'
    return f"'{text}'" if "\u00bb" in text else f"\u00ab{text}\u00bb"


def unwrapped(typed: str) -> str:
    """Without the quotes round a whole query, which some shells pass on."""
    for marks in (_DOUBLE, _SINGLE):
        wrapped = rf"(\s*)[{marks}]([^{marks}]*)[{marks}]\s*"
        if typed.lstrip()[:1] in marks and (found := re.fullmatch(wrapped, typed)):
            return f"{found[1]} {found[2]}"
    return typed
