"""From a request to its answer, both as JSON. Nothing here opens a file or runs a user's code."""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from exactdice import api, limits
from exactdice.api import in_memory
from exactdice.api.forms import filled
from exactdice.api.view import Report, glance, in_our_notation, view
from exactdice.doors import through
from exactdice.errors import ExactDiceError, require_choice
from exactdice.web import lines, questions
from exactdice.web.controls import Controls

Reply = dict[str, object]

_SWITCHES = ("skip_unreadable", "order", "counts")
_ACTIONS = ("read", "put", "edit", "remove", "wound", "add", "replace")
_CONTROLS = Controls()


class Request(NamedTuple):
    """scripts/types.d.ts says which of these each job takes. A file comes as base64."""

    job: str = ""
    queries: list[str] = []  # noqa: RUF012
    party: str = ""
    dialect: str = ""
    show: str = ""
    want: str = ""
    at_least: bool = False
    effort: int = 1
    format: str = ""
    paper: str = api.PAPERS[0]
    deck: str = ""
    file: str = ""
    name: str = ""
    files: list[str] = []  # noqa: RUF012
    names: list[str] = []  # noqa: RUF012
    column: str = ""
    switches: list[str] = []  # noqa: RUF012
    action: str = "read"
    table: str = ""
    rename: str = ""
    text: str = ""
    by: int = 0
    keys: dict[str, object] = {}  # noqa: RUF012

    def report(self) -> Report:
        texts = self.party, self.dialect, self.show, self.want
        report, offered = _asked(questions.Question(tuple(self.queries), *texts), self.effort)
        _CONTROLS.offered_effort = offered
        return report


@lru_cache(maxsize=1)
def _asked(question: questions.Question, effort: int) -> tuple[Report, int]:
    """With the effort that it offers. A glance is followed by a request for the whole answer."""
    return questions.asked(question), _CONTROLS.offered_effort


def respond(text: str | bytes, effort: int = 1) -> str:
    """A request may ask for more effort than this, and a reply may offer more."""
    _CONTROLS.offered_effort = 0
    with through(_CONTROLS):
        reply = _reply(text, effort)
    offered = _CONTROLS.offered_effort
    return json.dumps(reply | {"effort": offered} if offered else reply)


def _reply(text: str | bytes, effort: int) -> Reply:
    try:
        request = _read(text)
        with api.call(max(effort, request.effort)):
            return _JOBS[require_choice(request.job, "The job", _JOBS)](request)
    except questions.MisplacedError as error:
        return {"error": str(error), **error.place}
    except ExactDiceError as error:
        return {"error": str(error)}


def _read(text: str | bytes) -> Request:
    limits.at_most(len(text), limits.REQUEST_BYTES, "The size of the request")
    try:
        request = Request(**json.loads(text))
    except (ValueError, TypeError, RecursionError):
        raise ExactDiceError("The request is not one that the page sends.") from None
    for name, value in request._asdict().items():
        kind = type(Request._field_defaults[name])
        if type(value) is not kind or (kind is list and {*map(type, value)} - {str}):
            raise ExactDiceError(f'The request\'s "{name}" is of the wrong kind.')
    return request


def _content(file: str) -> bytes:
    try:
        return b64decode(file, validate=True)
    except ValueError:
        raise ExactDiceError("The file did not arrive whole.") from None


def _file(made: in_memory.Made) -> Reply:
    return {"name": made[0], "content": b64encode(made[1]).decode()}


def _ask(request: Request) -> Reply:
    return view(request.report(), at_least=request.at_least)


def _glance(request: Request) -> Reply:
    return glance(request.report())


def _form(request: Request) -> Reply:
    command, words, options = lines.read("".join(request.queries[:1]))
    return filled(command, words, in_memory.with_(request.party), options)._asdict()


def _translate(request: Request) -> Reply:
    return {"text": in_our_notation("".join(request.queries[:1]), request.dialect)}


def _table(request: Request) -> Reply:
    return _file(in_memory.file_of_table(request.report(), request.format))


_remembered_cards = lru_cache(maxsize=8)(in_memory.file_of_cards)


def _cards(request: Request) -> Reply:
    return _file(_remembered_cards(request.deck, request.party, request.format, request.paper))


def _check(request: Request) -> Reply:
    if not 0 < len(request.files) == len(request.names):
        raise ExactDiceError("The file did not arrive whole.")
    log = in_memory.log_of([*zip(request.names, map(_content, request.files), strict=True)])
    query = [query for query in request.queries[:1] if query.strip()]
    switches = {require_choice(name, "The switch", _SWITCHES): True for name in request.switches}
    options = {"column": request.column or None, "dialect": request.dialect or None, **switches}
    return view(api.function("check")(log, *query, with_=in_memory.with_(request.party), **options))


def _party(request: Request) -> Reply:
    # An export fetches the TOML writer only when a party is changed.
    from exactdice.web import party

    text, action = request.party, require_choice(request.action, "The action", _ACTIONS)
    if action in ("add", "replace"):
        other = request.text or in_memory.deck_text(_content(request.file))
        text = party.loaded(text, other, replaces=action == "replace")
    elif action == "wound":
        text = party.wounded(text, request.name, request.by)
    elif action != "read":
        text = party.edited(text, action, request.table, request.name, request.rename, request.keys)
    return {"party": party.described(text), "losses": party.losses(request.party, text)}


def _excerpt(request: Request) -> Reply:
    from exactdice.web.party import excerpt

    return {"text": excerpt(request.party, request.queries)}


_JOBS: dict[str, Callable[[Request], Reply]] = {
    "ask": _ask,
    "glance": _glance,
    "form": _form,
    "translate": _translate,
    "table": _table,
    "cards": _cards,
    "check": _check,
    "party": _party,
    "excerpt": _excerpt,
}


def warm_up() -> None:
    """Load what the first questions need."""
    for example in api.examples("odds"):
        for job in ("form", "ask"):
            respond(json.dumps({"job": job, "queries": [example]}))
