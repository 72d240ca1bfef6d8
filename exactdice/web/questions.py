"""Putting the page's question to the public function that answers it."""

import re
from typing import NamedTuple

from exactdice import api
from exactdice.api import in_memory
from exactdice.api.view import Report, UnchosenError, command_for
from exactdice.errors import ExactDiceError
from exactdice.web import lines

_BLAMED = re.compile(r'"([^"]+)"|, not (-?[0-9]+)\.')


class MisplacedError(ExactDiceError):
    """An error, with the query that it is in and the stretch of that query to mark."""

    def __init__(self, error: ExactDiceError, number: int, typed: str, read: str) -> None:
        super().__init__(str(error))
        self.place: dict[str, object] = {"query": number}
        if span := span_of(error, typed, read):
            self.place["span"] = span


def span_of(error: ExactDiceError, typed: str, read: str) -> tuple[int, int] | None:
    """The error's own place, or else that of the words it first quotes, if they stand once."""
    if (span := error.span) and (start := typed.find(read)) >= 0:
        return start + span[0], start + span[1]
    blamed = _BLAMED.search(str(error))
    words = re.escape(blamed[1] or blamed[2]) if blamed else "(?!)"
    found = list(re.finditer(rf"(?<!\w){words}(?!\w)", typed, re.I))
    return found[0].span() if len(found) == 1 else None


class Question(NamedTuple):
    """Several queries are compared."""

    queries: tuple[str, ...]
    party: str
    dialect: str
    show: str
    want: str
    """Wants for `tune`, with commas between."""


def asked(question: Question) -> Report:
    if len(question.queries) == 1:
        return _one(question, 0)
    try:
        typed = list(map(lines.effort_of, question.queries))
        most = max((effort for _, effort in typed), default=1)
        return _run(lines.Line("compare", [query for query, _ in typed], {}), question, most)
    except ExactDiceError:
        # A fault in one of them is better told by itself, where it can be marked.
        for number in range(len(question.queries)):
            _one(question, number)
        raise


def _one(question: Question, number: int) -> Report:
    read = text = question.queries[number]
    try:
        query, effort = lines.effort_of(text)
        line = lines.read(query)
        read = line.words[0] if len(line.words) == 1 else "\0"
        return _run(line, question, effort)
    except ExactDiceError as error:
        raise MisplacedError(error, number, text, read) from None


def _run(line: lines.Line, question: Question, effort: int) -> Report:
    with_, dialect = in_memory.with_(question.party), question.dialect or None
    wants = [want for want in question.want.split(",") if want.strip()]
    command = line.command or ("tune" if wants else command_for(line.words[0], with_, dialect))
    chosen = {"dialect": dialect, "show": question.show, "want": wants}
    options = {name: chosen[name] for name in lines.flags()[command] if chosen.get(name)}
    try:
        return api.function(command)(
            *line.words, **(line.options | options), with_=with_, effort=effort
        )
    except UnchosenError as unchosen:
        # The menu of figures comes with a grid, so the page needs one to begin with.
        return _run(line, question._replace(show=unchosen.best), effort)
