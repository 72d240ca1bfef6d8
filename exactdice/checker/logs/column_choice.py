"""Telling which column of a table holds what, from its heading and a sample of its cells."""

import re
from collections.abc import Sequence

from exactdice import limits
from exactdice.checker.logs import column_sums, shape
from exactdice.checker.logs.column_sums import MODIFIER_NAMES
from exactdice.checker.logs.columns import COUNT_NAMES, FLAG_NAMES, INDEX_NAMES, Column, Roles, Rows
from exactdice.checker.logs.notation import DICE, KEEPS
from exactdice.checker.logs.remarks import CHANGES, CRITICAL
from exactdice.checker.logs.rows import RowReader
from exactdice.checker.meanings import LONG_RUN
from exactdice.checker.numerals import cleaned
from exactdice.checker.roster import Template
from exactdice.checker.sample import Sample
from exactdice.checker.tally import Tally
from exactdice.doors import door
from exactdice.errors import ExactDiceError
from exactdice.figures import did_you_mean, listed, listed_up_to, quoted

_MAYBE_COUNT_NAMES = r"n|times|observed|rolls|number"
_TOTAL_NAMES = r"(.*\b)?(total|result|net|value|sum|successes|outcome)\b.*"
_RESULT_NAMES = r"(.*[._])?(result|net|sum|value|successes|outcome)"
_TARGET_NAMES = r"diff|difficulty|threshold|vs"
_ADVANTAGE_NAMES = r"(.*[\W_])?(dis|(dis)?adv(antage)?)(\W.*)?"
_REMARK_NAMES = r"(note|comment|remark|description|reason|label)s?"
_SETTING_NAMES = r"pool|sides|diff|difficulty"
_MOST_DICE = 100
_MODES = 4
_LISTED = 30
_INDEX = f"|{INDEX_NAMES}"
"""R and pandas leave the heading of their row numbers empty."""

Pair = tuple[Column, Column]


def choose(header: list[str] | None, rows: Rows, tally: Tally, wanted: str | None) -> RowReader:
    """From a sample of the rows. Where two readings are possible, it asks and does not guess."""
    width = len(header) if header else max(map(len, rows))
    limits.at_most(width, limits.COLUMNS, "The number of columns")
    columns = [Column(i, header[i].strip() if header else None, rows, tally) for i in range(width)]
    asked = None if wanted is None else _wanted(columns, wanted)
    roles = _what_was_rolled(columns, asked, tally)
    filled = len(roles["formulas"].cells) if "formulas" in roles else len(rows)
    roles |= _single_dice(columns, asked)
    query = None if "formulas" in roles else tally.roster.asked
    if not asked and (dice := _percentile_dice(columns, query)):
        asked, roles["units"] = dice
    others = [c for c in columns if c not in roles.values()]
    free = [c for c in others if not ("formulas" in roles and c.named(MODIFIER_NAMES))]
    usable = [c for c in free if 2 * len(c.values) > filled or c.could_count(filled)]
    pairs = _results_and_counts(usable, asked, filled)
    if pair := _count_table(pairs, asked, tally, len(usable) == 2, bool(roles)):
        asked, roles["counts"] = pair
        tally.note(f"Read column {asked.label} as results and {pair[1].label} as their counts.")
    else:
        asked = asked or _results(columns, free, usable, tally)
        if asked.is_distinct and any(column.are_percentages() for column in free):
            raise ExactDiceError(
                "The table gives each result's share, and a test needs to know how often it came. "
                'Add a column headed "count".'
            )
        tally.note(f"Read column {asked.label}, one roll a row.")
    roles = {"results": asked, **roles}
    spare = [c for c in others if c not in roles.values()]
    if "counts" not in roles:
        padded = [[*row, *[""] * (width - len(row))] for row in rows]
        roles |= column_sums.parts(padded, roles, spare, tally.roster)
    roles |= _what_changes_the_roll(spare, query)
    for role, column in roles.items():
        if (what := role.split()[0]) not in ("results", "counts", "die") and what[0] != "@":
            tally.note(f"Column {column.label} holds the {what}.")
    for column in (c for c in spare if c not in free and c not in roles.values() and any(c.values)):
        tally.note(
            f"Column {column.label} is not added, since the totals fit better without it. If it "
            "should be, the roller drops it."
        )
    tally.heading = asked.name or ""
    return RowReader(roles, tally)


def _what_changes_the_roll(spare: Sequence[Column], query: Sample | None) -> Roles:
    """Such a column is used. Beside one query for every row it may not be, and is asked about."""
    is_kept, found = query and KEEPS.search(str(query.question)), {}
    for column in (c for c in spare if not query or len(set(c.cells)) > 1 or c.has_blanks):
        words = set(map(cleaned, column.cells))
        is_mode = len(words) <= _MODES and words & {"advantage", "disadvantage", "adv"}
        is_advantage = is_mode or column.named(_ADVANTAGE_NAMES)
        is_remark = column.named(_REMARK_NAMES) and re.search(f"{CHANGES}|{CRITICAL}", str(words))
        if (is_advantage and is_kept) or (query and column.values and column.named(_SETTING_NAMES)):
            raise column.unused()
        if is_advantage or is_remark or column.named(FLAG_NAMES):
            found[f"{'advantage' if is_advantage else 'remarks'} {column.place}"] = column
    return found


def _percentile_dice(columns: Sequence[Column], query: Sample | None) -> list[Column]:
    """The tens and the units of a d100, where no column adds them up."""
    found = [c for names in ("tens?", "units?|ones") for c in columns if c.named(names)]
    is_d100 = query and str(query.question) == "1d100" and len(found) == 2
    return found if is_d100 and not any(c.named(_TOTAL_NAMES) for c in columns) else []


def _labels(columns: Sequence[Column]) -> str:
    return listed_up_to([column.label for column in columns], _LISTED)


def _wanted(columns: Sequence[Column], wanted: str) -> Column:
    loosely = re.escape(cleaned(wanted)).replace("_", "[_ ]")
    named = [c for c in columns if c.name == wanted] or [c for c in columns if c.named(loosely)]
    if len(named) > 1:
        places = listed((c.place + 1 for c in named), "or")
        advice = f"use {door().option('column')} {places}"
        raise ExactDiceError(f"Several columns are named {quoted(wanted)}: {advice}.")
    found = named or [c for c in columns if str(c.place + 1) == wanted]
    if not found:
        raise ExactDiceError(
            f"There is no column {quoted(wanted)}. "
            f"The columns are {_labels(columns)}."
            + did_you_mean(wanted, [c.name for c in columns if c.name])
        )
    return found[0]


def _what_was_rolled(columns: Sequence[Column], asked: Column | None, tally: Tally) -> Roles:
    if isinstance(tally.roster, Template):
        return {f"@{name}": _wanted(columns, name) for name in tally.roster.columns}
    if tally.roster.asked and asked and not asked.named(_TOTAL_NAMES):
        return {}  # such as the bare d20 of each roll, whatever was added to it

    def score(column: Column) -> tuple[bool, int]:
        is_named = column.named(shape.FORMULA_NAMES) and not column.values
        formulas = sum(shape.is_formula(cell, tally.roster) for cell in column.cells)
        return is_named, formulas if 2 * formulas > len(column.cells) else 0

    scores = {column: score(column) for column in columns}
    # Of an attack's formula and its damage's, a total goes with the last before it.
    before = [c for c in reversed(columns[: asked.place if asked else 0]) if any(scores[c])]
    best = max(before, key=lambda c: scores[c][0], default=max(columns, key=scores.__getitem__))
    if not any(scores[best]):
        if not tally.roster.asked:
            raise tally.lacking(None, "")
        return {}
    is_worded = not any(map(DICE.search, best.cells))
    targets = [c for c in columns if c.named(_TARGET_NAMES)] if is_worded else []
    return {"formulas": best, "targets": targets[0]} if targets else {"formulas": best}


def _single_dice(columns: Sequence[Column], asked: Column | None) -> Roles:
    """Columns headed d1, d2 and so on, beside a total."""
    found = [c for c in columns if c.named(r"(d|die|dice)[ _]?[0-9]+")]
    in_turn = all(c.named(rf"\D+{number}") for number, c in enumerate(found, 1))
    totals = [c for c in ([asked] if asked else columns) if c.named(_TOTAL_NAMES)]
    return {f"die {c.place}": c for c in found} if found[1:] and in_turn and totals else {}


def _results(
    columns: Sequence[Column], free: Sequence[Column], usable: Sequence[Column], tally: Tally
) -> Column:
    others = [c for c in usable if not _is_index(c, usable, len(columns))]
    # With nothing readable, reading the one other column names the line that is at fault.
    others = others or [c for c in free if c not in usable]
    if len(free) < len(columns):
        # A column of totals is taken even if it is unreadable, so that no other stands in for it.
        totals = [c for c in free if c.named(r"(.*[._])?(total|final)") and c.cells]
        plain = totals, [c for c in others if c.named(_RESULT_NAMES)]
        others = next(filter(None, plain), others)
        if others[1:] and not any(c.named("roll") for c in others):
            readable = [c for c in others if c in usable]
            numbers = [c for c in readable if c.numbers == c.values]
            others = [c for c in numbers or readable if c.named(_TOTAL_NAMES)]
    if others[1:] and (query := tally.roster.asked) and query.odds.numbers:
        others = [c for c in others if _may_be_the_roll(c, query)]
    if len(others) != 1:
        raise ExactDiceError(
            f"It is unclear which column holds the results. The columns are {_labels(columns)}: "
            f"choose one with {door().option('column')}, or {door().add('counts')} if one holds "
            "how often each result came. If every number is a result, put one on each line."
        )
    return others[0]


def _may_be_the_roll(column: Column, query: Sample) -> bool:
    """It spreads as the roll does, or is headed as if a faulty roller had filled it."""
    numbers, roll = column.numbers, query.reported().distribution
    if len(numbers) < LONG_RUN or column.named(f"{_TOTAL_NAMES}|rolls?|{COUNT_NAMES}"):
        return True
    is_spread = min(numbers) <= roll.quantile("1/4") <= roll.quantile("3/4") <= max(numbers)
    return is_spread and 10 * column.strays <= len(numbers) and numbers != sorted(numbers)


def _is_index(column: Column, usable: Sequence[Column], width: int) -> bool:
    if column.numbers_rows():
        # A short run such as 1 to 6 could as well be the results in a table of counts.
        is_counted = any(c.could_count(len(column.cells)) for c in usable if c is not column)
        return width > 1 and not (is_counted and column.name is None and not column.strays)
    return column.named(INDEX_NAMES) and len(usable) > 1 and column.strays > 0


def _results_and_counts(usable: Sequence[Column], asked: Column | None, rows: int) -> list[Pair]:
    """Every pair of columns that could be those of a table of counts."""
    counters = [c for c in usable if c.could_count(rows)]
    results = [asked] if asked else [c for c in usable if not (usable[2:] and c.named(_INDEX))]
    return [(r, counts) for counts in counters for r in results if r is not counts and r.values]


def _count_table(
    pairs: Sequence[Pair], asked: Column | None, tally: Tally, are_two: bool, is_keyed: bool
) -> Pair | None:
    """The column of results and that of their counts, if there is just one such pair."""
    if tally.are_counts:
        headed = [p for p in pairs if p[1].named(f"{COUNT_NAMES}|{_MAYBE_COUNT_NAMES}")]
        fitting = headed or [p for p in pairs if not p[0].strays][:1] or pairs
        if len(fitting) != 1:
            raise ExactDiceError(
                f"{door().option('counts')} needs a column of results and one of counts. Head the "
                f'counts "count", and name the results with {door().option("column")}.'
            )
        return fitting[0]
    fitting = [p for p in pairs if _are_counted(*p, are_two and not is_keyed, bool(asked))]
    fitting = [p for p in fitting if p[1].named(COUNT_NAMES)] or ([] if is_keyed else fitting)
    if len(fitting) == 1:
        return fitting[0]
    for _, counts in pairs if asked else ():
        if counts.named(COUNT_NAMES):
            advice = door().add("counts")
            tally.note(f"Column {counts.label} is not taken as a weight. If it is, {advice}.")
    return None


def _are_counted(results: Column, counts: Column, are_alone: bool, is_asked: bool) -> bool:
    is_long_index = results.numbers_rows() and len(results.values) >= LONG_RUN
    if is_long_index and results.strays and not counts.strays:
        return False
    if counts.named(COUNT_NAMES):
        # Where results repeat, a small "count" may as well be the number of dice.
        are_weights = max(counts.counts) > _MOST_DICE or (results.named("value") and not is_asked)
        return results.is_distinct or (are_alone and are_weights and not counts.numbers_rows())
    if counts.named(_MAYBE_COUNT_NAMES):
        return results.is_distinct and not (results.numbers and counts.numbers_rows())
    # With no heading to go by, the counts must be too large to be results.
    are_large = len(counts.values) < 2 or (counts.strays > 0 and not counts.numbers_rows())
    are_results = results.is_distinct and not (results.strays or results.named(_INDEX))
    return are_alone and are_large and are_results and not is_asked
