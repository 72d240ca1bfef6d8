"""From a query in our own notation to what it asks."""

import re
from contextlib import suppress
from functools import cache
from itertools import product

from exactdice.errors import AmbiguousError, ExactDiceError, LimitError
from exactdice.figures import quoted
from exactdice.games.notation import DICE, GAME
from exactdice.games.notation.question import question_for
from exactdice.notation.syntax.parser import Kept, Setting, read, source_of
from exactdice.query.asked import Asked
from exactdice.query.characters import Party
from exactdice.query.question import Question, solved
from exactdice.query.spelling import is_program, plain

_BARE_DIVISION = r"(?!.*(floor|ceil|round))[^#]*[0-9)] ?/ ?[0-9(]"
_NO_RULES = Kept()


def asked(
    typed: str,
    party: Party,
    is_spoken: bool,
    has_blanks: bool = False,
    *,
    kept: Kept = _NO_RULES,
    as_logged: bool = False,
) -> Asked[Question]:
    """An error says whose notation the roll may be, or else offers the part that was read."""
    setting = Setting(kept, party, as_logged=as_logged, has_blanks=has_blanks)
    try:
        try:
            return _asked(typed, setting)
        except ExactDiceError as error:
            is_final = isinstance(error, LimitError | AmbiguousError) or is_program(typed)
            if is_final or not is_spoken or not _has_a_roll(typed, kept):
                raise
        setting = _spoken(setting)
        return _asked(typed, setting)
    except ExactDiceError as error:
        if isinstance(error, LimitError) or is_program(typed):
            raise
        from exactdice.games.notation.dialect import with_roller_hint

        raise (with_roller_hint(typed, error) or _with_offer(typed, setting, error)) from None


def _has_a_roll(typed: str, kept: Kept) -> bool:
    text = plain(typed)
    return bool(re.search(DICE, text) or kept.rules.keys() & re.findall(r"\w+", text))


def _spoken(setting: Setting) -> Setting:
    """The name of a kept rule is never mere talk."""
    from exactdice.games.notation.phrases import PHRASES

    rules = setting.kept.rules
    return setting._replace(phrases={w: m for w, m in PHRASES.items() if w[0] not in rules})


def _asked(typed: str, setting: Setting) -> Asked[Question]:
    (axes, cells), text = read(typed, setting), source_of(typed, setting.has_blanks).one_line()

    @cache
    def at(*cell: int) -> Question:
        return question_for(cells(cell), "" if axes else text, setting.kept.titles)

    is_divided = "/" in text and re.match(_BARE_DIVISION, text) and not is_program(typed)
    if is_divided and not any(axis.is_open for axis in axes):
        # Only its results show that a division is not whole, and some rollers round it.
        for cell in product(*(axis.values for axis in axes)):
            solved(at(*cell))
    return Asked(GAME.name, axes, lambda values: at(*values), text)


def _with_offer(typed: str, setting: Setting, error: ExactDiceError) -> ExactDiceError:
    """To an error that only says where the reading stopped, add what would work."""
    from exactdice.doors import door

    if error.span and str(error).endswith(f"{quoted(typed)}."):
        advice = f'Try "2d6+3 vs 10". {door().command("rules")} lists the words.'
        with suppress(ExactDiceError):
            before = _asked(typed[: error.span[0]].rstrip("+-*/ "), setting)
            advice = (
                f'The part before it reads as "{before.text if before.axes else before.only()}".'
            )
        error.args = (f"{error} {advice}",)
    return error
