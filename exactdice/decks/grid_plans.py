"""What a [[card.grid]] may say, and the questions that it asks."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from exactdice import limits
from exactdice.decks.lists import lines_of
from exactdice.errors import ExactDiceError, prefixed, require_whole
from exactdice.figures import listed
from exactdice.query.ranges import Ranged, ranged, require_alike
from exactdice.query.toml_keys import checked, one_line
from exactdice.query.vocabulary import Vocabulary

_GRID = {
    **dict.fromkeys(["title", "query", "minus", "show", "also", "rows", "columns"], str),
    **dict.fromkeys(["caption", "also_caption", "blank"], str),
    **dict.fromkeys(["row", "headings"], list),
    "decimals": int,
    **dict.fromkeys(["advice", "merge"], bool),
    "choose": dict,
}
_ROW = {**dict.fromkeys(["label", "query", "show", "note"], str), "queries": list}

Ways = Mapping[str, Ranged]
"""A query for each way to play it, by name. Where there is no choice, the one way has no name."""


class RowPlan(NamedTuple):
    label: str
    parts: Sequence[Ways]
    """One whose range makes the columns, or one for each heading. A blank cell has no ways."""
    show: str | None
    note: str

    def asked(self) -> list[Ranged]:
        return [asked for ways in self.parts for asked in ways.values()]


class GridPlan(NamedTuple):
    place: str
    options: Mapping[str, Any]
    ways: Ways
    minus: Ranged | None
    rows: Sequence[RowPlan]

    def cells(self) -> int:
        parts = [*self.ways.values(), self.minus, *(a for row in self.rows for a in row.asked())]
        return sum(len(part.questions) for part in parts if part)


def grid_plan(place: str, data: object, words: Vocabulary) -> GridPlan:
    options = _lowered(checked(data, _GRID, "a [[card.grid]]"))
    require_whole(options.get("decimals", 0), '"decimals"', 0, 6)
    if ("query" in options) == bool(options.get("row")):
        raise ExactDiceError(
            'A grid needs either a "query" or some [[card.grid.row]], and not both.'
        )
    if "minus" in options and ("also" in options or "query" not in options):
        raise ExactDiceError('"minus" goes with "query", and not with "also".')
    if "choose" in options and (len(options["choose"]) < 2 or options.keys() & {"minus", "also"}):
        raise ExactDiceError('"choose" takes two ways or more, and no "minus" or "also".')
    limits.at_most(len(options.get("choose", {})), limits.COMPARED, "The number of ways to choose")
    options["headings"] = lines_of(options.get("headings", []), "headings")
    if "row" in options and "query" not in options:
        return GridPlan(place, options, {}, None, _rows(options, words))
    if options["headings"]:
        raise ExactDiceError('"headings" go with rows that have "queries".')
    if "merge" in options:
        raise ExactDiceError('"merge" goes with [[card.grid.row]].')
    ways = _ways(options["query"], options, words)
    minus = ranged(options["minus"], words) if "minus" in options else None
    if minus:
        require_alike(ways[""], minus)
    return GridPlan(place, options, ways, minus, [])


def _lowered(options: dict[str, Any]) -> dict[str, Any]:
    return options | {key: options[key].lower() for key in ("show", "also") if key in options}


def _ways(query: str, grid: Mapping[str, Any], words: Vocabulary) -> Ways:
    ways = {
        one_line(name, "choose"): ranged(f"{query}\n{one_line(more, 'choose')}".strip(), words)
        for name, more in grid.get("choose", {"": ""}).items()
    }
    first, *others = ways.values()
    for other in others:
        require_alike(first, other)
    return ways


def _rows(grid: Mapping[str, Any], words: Vocabulary) -> list[RowPlan]:
    limits.at_most(len(grid["row"]), limits.GRID_SIDE, "The number of rows")
    rows = []
    for number, row in enumerate(grid["row"], 1):
        with prefixed(f"row {number}"):
            rows.append(_row(row, grid, words))
    asked = [one for row in rows for one in row.asked()]
    if len({len(one.axes) for one in asked}) > 1:
        raise ExactDiceError("Either every row's query has a range, or none has.")
    names = list(dict.fromkeys(axis.name for one in asked for axis in one.axes))
    if len(names) > 1 and "columns" not in grid:
        raise ExactDiceError(
            f"The rows range over different things ({listed(names)}), but share their columns. "
            'If that is meant, name the columns with "columns".'
        )
    columns = {value for one in asked for axis in one.axes for value in axis.values}
    limits.at_most(len(columns), limits.GRID_SIDE, "The number of columns")
    return rows


def _row(data: object, grid: Mapping[str, Any], words: Vocabulary) -> RowPlan:
    headings = grid["headings"]
    needed, unwanted = ("queries", "query") if headings else ("query", "queries")
    if isinstance(data, dict) and unwanted in data:
        raise ExactDiceError('A row has "queries" if its grid has "headings", or else a "query".')
    options = _lowered(checked(data, _ROW, "a [[card.grid.row]]", required=["label", needed]))
    queries = lines_of(options[needed], needed)
    if headings and (len(queries) != len(headings) or not any(queries)):
        raise ExactDiceError('"queries" needs a query for each heading, or "" for a blank cell.')
    parts = [_ways(query, grid, words) if query else {} for query in queries]
    show = options.get("show", grid.get("show"))
    row = RowPlan(options["label"], parts, show, options.get("note", ""))
    ranges = max(len(asked.axes) for asked in row.asked())
    if ranges and headings:
        raise ExactDiceError('Each of "queries" is one cell, so it can have no range.')
    if ranges > 1:
        raise ExactDiceError("A row's query has at most one range, which makes the columns.")
    return row
