"""What each column of a table holds: results, their counts, formulas, dice or a query's numbers."""

import re
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from exactdice.checker.expectation import Result
from exactdice.checker.logs import roller_lines, shape
from exactdice.checker.logs.notation import DICE, printed
from exactdice.checker.meanings import LONG_RUN
from exactdice.checker.numerals import cleaned, count_of, whole_number
from exactdice.checker.record import NoRollError, Record
from exactdice.checker.roster import Template
from exactdice.checker.tally import PlaceOf, Tally
from exactdice.errors import ExactDiceError
from exactdice.figures import did_you_mean, listed, listed_up_to, quoted

_COUNT_NAMES = r"counts?|freq|frequency|occurrences|tally|counta? (of|-) .*"
_MAYBE_COUNT_NAMES = r"n|times|observed|rolls|number"
_INDEX_NAMES = r"#|i|id|idx|index|no\.?|row|line|trial|run"
_TOTAL_NAMES = r"(.*\b)?(total|result|net|value|sum|successes|outcome)\b.*"
_DICE_NAMES = r"(.*[. _])?(dice|faces|rolls|results|values)"
_RESULT_NAMES = r"(.*[._])?(result|net|sum|value|successes|outcome)"
_MODIFIER_NAMES = r"(.*\b)?(mod|modifier|bonus)s?"
_TARGET_NAMES = r"diff|difficulty|threshold|vs"
_TYPING = re.compile(r"^[/!]r\w* | *#.*|: .*")
_WORDS_AFTER_DICE = re.compile(r"(?<=[0-9])( [a-z]{3,})+$", re.IGNORECASE)
_HAS_MODIFIER = re.compile(r"[-+] ?[0-9]+$|^[0-9]+ ?\+")
_PLAIN_DICE = re.compile(r"([0-9]*)d([0-9]+)", re.IGNORECASE)
_DICE_CELL = re.compile(r"\s*(\[[-0-9, ]+\]\s*|[\[(]?-?[0-9]+([,; +]+-?[0-9]+)+[\])]?\s*)+")
_MOST_DICE = 100
_LISTED = 30


class _Column(NamedTuple):
    place: int
    name: str | None
    cells: Sequence[str]
    """Those that are not blank."""
    values: Sequence[Result]

    @property
    def label(self) -> str:
        return quoted(self.name) if self.name else str(self.place + 1)

    def named(self, names: str) -> bool:
        return self.name is not None and bool(re.fullmatch(names, cleaned(self.name)))

    def counts(self) -> list[int]:
        return [count for count in map(count_of, self.cells) if count is not None]

    def could_count(self, rows: int) -> bool:
        negative = any(isinstance(value, int) and value < 0 for value in self.values)
        return 2 * len(self.counts()) > rows and (not negative or self.named(_COUNT_NAMES))

    def are_percentages(self) -> bool:
        return bool(self.cells) and all(cell.rstrip(") ").endswith("%") for cell in self.cells)

    def distinct(self) -> bool:
        return len(set(self.values)) == len(self.values)

    def within(self, likely: range) -> bool:
        return all(isinstance(value, str) or value in likely for value in self.values)

    def numbers_rows(self) -> bool:
        """It counts up from 0 or 1, or it only rises or falls for longer than dice would."""
        numbers = [value for value in self.values if isinstance(value, int)]
        steps = {b - a for a, b in pairwise(numbers)}
        if len(numbers) >= LONG_RUN:
            return min(steps) > 0 or max(steps) < 0
        return bool(numbers) and steps <= {1} and (numbers[0] in (0, 1) or self.named(_INDEX_NAMES))


class Columns:
    """The columns that are read, by what they hold. The results come first."""

    def __init__(self, roles: dict[str, _Column], tally: Tally) -> None:
        self._roles, self._tally = list(roles), tally
        self.places = [column.place for column in roles.values()]
        self.has_counts, self.has_formulas = "counts" in roles, "formulas" in roles
        filled = len(roles["formulas"].cells) if self.has_formulas else 0
        self._names_every_roll = 10 * filled >= 9 * len(roles["results"].cells) and filled > 0

    def add_columns(self, cells: Sequence[Sequence[str]], place_of: PlaceOf) -> None:
        """The cells of each of `places`."""
        if not cells[1:]:
            self._tally.add_cells(cells[0], place_of)
        elif not self.has_counts:
            self._tally.add(list(zip(*cells, strict=True)), self._records, place_of)
        for index, row in enumerate(zip(*cells, strict=True)) if self.has_counts else ():
            try:
                (record,) = self._records(row)
            except ExactDiceError as error:
                self._tally.unreadable(error, partial(place_of, index))
            else:
                self._tally.add_counted(record, row[self._roles.index("counts")], place_of(index))

    def _records(self, row: Sequence[str]) -> list[Record]:
        cells = dict(zip(self._roles, row, strict=True))
        formula, roster = cells.get("formulas", "").strip(), self._tally.roster
        is_blank = not cells["results"].strip() or (self._names_every_roll and roster.asked)
        if self.has_formulas and not formula and is_blank:
            raise NoRollError("it holds no roll.")
        formula = _TYPING.sub("", formula)
        if roster.asked and DICE.search(formula) and not roster.is_query(formula):
            formula = _WORDS_AFTER_DICE.sub("", formula)
        if cells.get("targets", "").strip() and not DICE.search(formula):
            formula += "" if " vs " in formula else f" vs {_number(cells['targets'])}"
        if isinstance(roster, Template):
            formula = roster.filled({name: _number(cells[f"@{name}"]) for name in roster.columns})
        elif cells.get("modifiers", "").strip() and not _HAS_MODIFIER.search(formula):
            formula += f"{_number(cells['modifiers']):+}"
        single = " ".join(cell for role, cell in cells.items() if role.startswith("die "))
        groups = re.split(r"\]\W*\[", cells.get("dice", single))
        dice = tuple(map(printed, groups)) if all(map(_shows_numbers, groups)) else ()
        return [Record(cells["results"], formula, roller_lines.without_modifier(formula, dice))]


def _shows_numbers(text: str) -> bool:
    return bool(re.fullmatch(r"[-0-9,; +\[\]()]*[0-9][\]) ]*", text))


def _number(cell: str) -> int:
    number = whole_number(cell)
    if number is None:
        raise ExactDiceError(f"the query needs a whole number, and gets {quoted(cell)}.")
    return number


def lacking(tally: Tally, column: str | None, instead: str) -> ExactDiceError:
    """The error for a log without a column that is needed."""
    if column is None and isinstance(tally.roster, Template):
        column = tally.roster.columns[0]
    if column is not None:
        return ExactDiceError(f"The log has no column {quoted(column)}. {instead}")
    return ExactDiceError("The log does not say what was rolled: give a query after its name.")


def choose(
    header: Sequence[str] | None, rows: Sequence[Sequence[str]], tally: Tally, wanted: str | None
) -> Columns:
    """From a sample of the rows. Where two readings are possible, it asks and does not guess."""
    width = len(header) if header else max(map(len, rows))
    everything = [_column(index, header, rows, tally) for index in range(width)]
    asked = None if wanted is None else _wanted(everything, wanted)
    roles = _what_was_rolled(everything, asked, tally)
    filled = len(roles["formulas"].cells) if "formulas" in roles else len(rows)
    roles |= _single_dice(everything, asked)
    free = [c for c in everything if c not in roles.values()]
    usable = [c for c in free if 2 * len(c.values) > filled or c.could_count(filled)]
    counters = [c for c in usable if c.could_count(filled) and c is not asked]
    if pair := _count_table(usable, counters, asked, tally, is_keyed=bool(roles)):
        asked, roles["counts"] = pair
        tally.note(f"Read column {asked.label} as results and {pair[1].label} as their counts.")
    else:
        asked = asked or _results(everything, free, usable, tally)
        if asked.distinct() and any(column.are_percentages() for column in free):
            raise ExactDiceError(
                "The table gives each result's share, and a test needs to know how often it came. "
                'Add a column headed "count".'
            )
        tally.note(f"Read column {asked.label}, one roll a row.")
        roles |= _dice([c for c in free if c is not asked])
    if "modifiers" in roles and not _holds_modifiers(asked, roles, rows):
        del roles["modifiers"]
    for role in ("formulas", "modifiers", "targets", "dice"):
        if role in roles:
            tally.note(f"Column {roles[role].label} holds the {role}.")
    tally.heading = asked.name or ""
    return Columns({"results": asked, **roles}, tally)


def _holds_modifiers(
    results: _Column, roles: dict[str, _Column], rows: Sequence[Sequence[str]]
) -> bool:
    """Whether the results include the modifier: as more of them can, or else by the heading."""
    lead = 0
    for row in rows:
        formula, total, modifier = (
            "".join(row[c.place : c.place + 1])
            for c in (roles["formulas"], results, roles["modifiers"])
        )
        dice, result = _PLAIN_DICE.fullmatch(formula.strip()), whole_number(total)
        if dice and result is not None:
            possible = range(int(dice[1] or 1), int(dice[1] or 1) * int(dice[2]) + 1)
            lead += (result - (whole_number(modifier) or 0) in possible) - (result in possible)
    return lead > 0 or (results.named(_TOTAL_NAMES) and lead > -len(rows) // 20)


def _column(
    index: int, header: Sequence[str] | None, rows: Sequence[Sequence[str]], tally: Tally
) -> _Column:
    cells = [row[index] for row in rows if index < len(row) and row[index].strip()]
    values = [result for result in map(tally.result, cells) if result is not None]
    return _Column(index, header[index].strip() if header else None, cells, values)


def _labels(columns: Sequence[_Column]) -> str:
    return listed_up_to([column.label for column in columns], _LISTED)


def _wanted(columns: Sequence[_Column], wanted: str) -> _Column:
    loosely = re.escape(cleaned(wanted)).replace("_", "[_ ]")
    named = [c for c in columns if c.name == wanted] or [c for c in columns if c.named(loosely)]
    if len(named) > 1:
        places = listed((c.place + 1 for c in named), "or")
        raise ExactDiceError(f"Several columns are named {quoted(wanted)}: use --column {places}.")
    found = named or [c for c in columns if str(c.place + 1) == wanted]
    if not found:
        raise ExactDiceError(
            f"There is no column {quoted(wanted)}. "
            f"The columns are {_labels(columns)}."
            + did_you_mean(wanted, [c.name for c in columns if c.name])
        )
    return found[0]


def _what_was_rolled(
    columns: Sequence[_Column], asked: _Column | None, tally: Tally
) -> dict[str, _Column]:
    if isinstance(tally.roster, Template):
        return {f"@{name}": _wanted(columns, name) for name in tally.roster.columns}
    if tally.roster.asked and asked and not asked.named(_TOTAL_NAMES):
        return {}  # such as the bare d20 of each roll, whatever was added to it

    def score(column: _Column) -> tuple[bool, int]:
        is_named = column.named(shape.FORMULA_NAMES) and not column.values
        formulas = sum(shape.is_formula(cell, tally.roster) for cell in column.cells)
        return is_named, formulas if 2 * formulas > len(column.cells) else 0

    best = max(columns, key=score)
    if not any(score(best)):
        if not tally.roster.asked:
            raise lacking(tally, None, "")
        return {}
    is_worded = not any(map(DICE.search, best.cells))
    role, names = ("targets", _TARGET_NAMES) if is_worded else ("modifiers", _MODIFIER_NAMES)
    beside = sorted((c for c in columns if c.named(names)), key=lambda c: len(c.label))
    return {"formulas": best, role: beside[0]} if beside else {"formulas": best}


def _dice(columns: Sequence[_Column]) -> dict[str, _Column]:
    found = [
        column
        for column in columns
        if column.named(_DICE_NAMES)
        and 2 * sum(bool(_DICE_CELL.fullmatch(cell)) for cell in column.cells) > len(column.cells)
    ]
    return {"dice": found[0]} if len(found) == 1 else {}


def _single_dice(columns: Sequence[_Column], asked: _Column | None) -> dict[str, _Column]:
    """Columns headed d1, d2 and so on, beside a total."""
    found = [c for c in columns if c.named(r"(d|die|dice)[ _]?[0-9]+")]
    in_turn = all(c.named(rf"\D+{number}") for number, c in enumerate(found, 1))
    totals = [c for c in ([asked] if asked else columns) if c.named(_TOTAL_NAMES)]
    return {f"die {c.place}": c for c in found} if found[1:] and in_turn and totals else {}


def _results(
    everything: Sequence[_Column], free: Sequence[_Column], usable: Sequence[_Column], tally: Tally
) -> _Column:
    others = [c for c in usable if not _is_index(c, usable, tally.roster.likely, len(everything))]
    # With nothing readable, reading the one other column names the line that is at fault.
    others = others or [c for c in free if c not in usable]
    if len(free) < len(everything):
        # A column of totals is taken even if it is unreadable, so that no other stands in for it.
        totals = [c for c in free if c.named(r"(.*[._])?(total|final)") and c.cells]
        plain = totals, [c for c in others if c.named(_RESULT_NAMES)]
        others = next(filter(None, plain), others)
        if others[1:] and not any(c.named("roll") for c in others):
            readable = [c for c in others if c in usable]
            numbers = [c for c in readable if all(isinstance(v, int) for v in c.values)]
            others = [c for c in numbers or readable if c.named(_TOTAL_NAMES)]
    if len(others) != 1:
        raise ExactDiceError(
            f"It is unclear which column holds the results. The columns are {_labels(everything)}: "
            "choose one with --column, or add --counts if one holds how often each result came. "
            "If every number is a result, put one on each line."
        )
    return others[0]


def _is_index(column: _Column, usable: Sequence[_Column], likely: range, width: int) -> bool:
    if column.numbers_rows():
        # A short run such as 1 to 6 could as well be the results in a table of counts.
        may_be_counted = column.name is None and any(
            c.could_count(len(column.cells)) for c in usable if c is not column
        )
        return width > 1 and not (may_be_counted and column.within(likely))
    return column.named(_INDEX_NAMES) and len(usable) > 1 and not column.within(likely)


def _count_table(
    usable: Sequence[_Column],
    counters: Sequence[_Column],
    asked: _Column | None,
    tally: Tally,
    *,
    is_keyed: bool,
) -> tuple[_Column, _Column] | None:
    """The column of results and that of their counts, if there is just one such pair."""
    pairs = [
        (values, counts)
        for counts in counters
        for values in ([asked] if asked else usable)
        if values is not counts and values.values
        if asked or len(usable) <= 2 or not (values.name == "" or values.named(_INDEX_NAMES))
    ]
    if tally.are_counts:
        headed = [p for p in pairs if p[1].named(f"{_COUNT_NAMES}|{_MAYBE_COUNT_NAMES}")]
        fitting = headed or [p for p in pairs if p[0].within(tally.roster.likely)][:1] or pairs
        if len(fitting) != 1:
            raise ExactDiceError(
                '--counts needs a column of results and one of counts. Head the counts "count", '
                "and name the results with --column."
            )
        return fitting[0]
    likely, are_two = tally.roster.likely, len(usable) == 2
    fitting = [p for p in pairs if _are_counted(*p, likely, are_two and not is_keyed, bool(asked))]
    fitting = [p for p in fitting if p[1].named(_COUNT_NAMES)] or ([] if is_keyed else fitting)
    if len(fitting) == 1:
        return fitting[0]
    for _, counts in pairs if asked else ():
        if counts.named(_COUNT_NAMES):
            tally.note(f"Column {counts.label} is not taken as a weight. If it is, add --counts.")
    return None


def _are_counted(
    values: _Column, counts: _Column, likely: range, are_alone: bool, is_asked: bool
) -> bool:
    long_index = values.numbers_rows() and len(values.values) >= LONG_RUN
    if long_index and not values.within(likely) and counts.within(likely):
        return False
    if counts.named(_COUNT_NAMES):
        # Where results repeat, a small "count" may as well be the number of dice.
        are_weights = max(counts.counts()) > _MOST_DICE or (values.named("value") and not is_asked)
        return values.distinct() or (are_alone and are_weights and not counts.numbers_rows())
    if counts.named(_MAYBE_COUNT_NAMES):
        return values.distinct() and (
            isinstance(values.values[0], str) or not counts.numbers_rows()
        )
    # With no heading to go by, the counts must be too large to be results.
    large = len(counts.values) < 2 or not (counts.within(likely) or counts.numbers_rows())
    plausible = values.distinct() and values.within(likely) and not is_asked
    return (
        are_alone and plausible and large and not (values.name == "" or values.named(_INDEX_NAMES))
    )
