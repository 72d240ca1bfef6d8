"""Logs made of lines: a table's rows, a histogram's, a roller's, or one result each."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice

from exactdice.checker.batches import remembered
from exactdice.checker.logs import histograms, roller_lines, shape, source, table_logs
from exactdice.checker.logs.notation import UNIT
from exactdice.checker.numerals import cleaned
from exactdice.checker.record import NoRollError, Record
from exactdice.checker.roster import Template
from exactdice.checker.tally import PlaceOf, Tally
from exactdice.errors import ExactDiceError
from exactdice.figures import listed, quoted

_PANDAS_FOOTER = re.compile(
    r"^(?:(?:Name|Length): .*, )?dtype: \w+ *$|^\[[0-9]+ rows x [0-9]+ columns\] *$", re.MULTILINE
)
_UNITS = re.compile(r"(?:[^\w(\[]|\([^()]*\)|\[[^\[\]]*\])+")
_JOINED = 4
_GLANCE = 300
_LONG_ROW = 100
_PIECE = 1 << 15
_SEPARATORS = re.compile(r", +|[;\t ]+|,")


def read(start: str, rest: Iterable[str], tally: Tally, place: PlaceOf = "Line {}".format) -> None:
    if _is_a_row_of_results(start, tally):
        cells = _one_to_a_line(chain([start], rest))
        start, rest, place = next(cells), cells, "Result {}".format
    if re.search(r"^Name: count, ", start, re.MULTILINE):
        tally.are_counts = True
    lines = _data_in(start, (), tally).split("\n")
    layout = shape.layout_of(lines, tally)
    above = {n: text for n, text in enumerate(lines[: layout.first], 1) if not shape.is_blank(text)}
    if above:
        which = "Line {} is" if len(above) == 1 else "Lines {} are"
        texts = listed(quoted(text, 30) for text in list(above.values())[-3:])
        tally.note(f"{which.format(listed(above))} taken as a heading: {texts}.")
    headings = [text for text in above.values() if not shape.is_underline(text)]
    if headings[1:] and _UNITS.fullmatch(headings[-1]):
        headings.pop()
    data = chain(["\n".join(lines[layout.first :])], rest)
    blocks: Iterator[str] = (_data_in(block, above.values(), tally) for block in data)

    def place_of(index: int, earlier: int = 0) -> str:
        return place(layout.first + 1 + earlier + index)

    if layout.form == shape.TABLE:
        table_logs.read(blocks, layout.delimiter, headings, tally, place_of)
        return
    tally.heading = headings[-1] if headings else ""
    is_named = tally.column is None or cleaned(tally.column) in ("1", cleaned(tally.heading))
    lacks_rolls = not tally.roster.asked and layout.form != shape.CHAT
    if not is_named or lacks_rolls or isinstance(tally.roster, Template):
        only = f"The only one is {quoted(tally.heading)}." if headings else "It has no columns."
        raise tally.lacking(None if is_named else tally.column, only)
    if layout.form == shape.HISTOGRAM:
        _read_histogram(source.lines_of(blocks), tally, place_of)
        return
    if layout.form == shape.CHAT:
        blocks = map(roller_lines.without_labels, _joined(blocks))
    reader, first = _reader(layout.form, lines[layout.first :], tally), 0
    for batch in (block.split("\n") for block in blocks):
        tally.add(batch, reader, partial(place_of, earlier=first))
        first += len(batch) - 1


def _is_a_row_of_results(start: str, tally: Tally) -> bool:
    """A row that stands alone, or is too long for a table's."""
    row, _, others = start.strip().partition("\n")
    cells = _SEPARATORS.split(row.strip("[](),; "), _LONG_ROW)
    is_long = len(cells) > (_LONG_ROW if others else 1 if tally.are_counts else 2)
    are_results = all(tally.result(cell) is not None for cell in cells[1:_LONG_ROW])
    return bool(is_long and are_results and tally.roster.asked and not tally.column)


def _one_to_a_line(blocks: Iterable[str]) -> Iterator[str]:
    """A piece of the row may end inside a cell."""
    unfinished = ""
    for block in (text[at : at + _PIECE] for text in blocks for at in range(0, len(text), _PIECE)):
        whole, _, unfinished = _SEPARATORS.sub("\n", unfinished + block).rpartition("\n")
        yield f"{whole.strip('[]()')}\n"
        source.require_short_lines(unfinished)
    yield unfinished.strip("])")


def _data_in(block: str, headings: Iterable[str], tally: Tally) -> str:
    """Less pandas' footer, and the headings that come again in logs that were joined."""
    source.require_short_lines(block)
    # One character is found many times faster than a word is.
    has_sign = ("y" in block and "dtype: " in block) or ("x" in block and " rows x " in block)
    if has_sign and _PANDAS_FOOTER.search(block):
        tally.note("Passed over the footer that pandas prints.")
        block = _PANDAS_FOOTER.sub("", block)
    for heading in (heading for heading in headings if f"{heading}\n" in block):
        block, times = re.subn(rf"(?m)^\ufeff?{re.escape(heading)}$", "", block)
        if times:
            tally.note(f"Passed over {quoted(heading, 30)} where it comes again.")
    return block


def _joined(blocks: Iterator[str]) -> Iterator[str]:
    """A line is read once in each block that holds it, and lines with dice repeat less often."""
    while joined := list(islice(blocks, _JOINED)):
        yield "".join(joined)


def _read_histogram(lines: Iterator[str], tally: Tally, place_of: PlaceOf) -> None:
    tally.note("Read each line as a result and its count.")
    for index, text in enumerate(lines):
        if row := histograms.row(text):
            tally.add_counted(Record(row[0]), row[1], place_of(index))
        elif not (shape.is_blank(text) or shape.is_underline(text.strip())):
            problem = f"{quoted(text)} is not a result and its count."
            tally.unreadable(ExactDiceError(problem), partial(place_of, index))


def _reader(form: str, start: Sequence[str], tally: Tally) -> Callable[[str], list[Record]]:
    if form == shape.PLAIN:
        return lambda text: [Record(UNIT.sub("", text))] if cleaned(text).strip(",;\t ") else []
    tally.note("Read as a roller's own lines.")

    def understood(*, in_prose: bool) -> list[Record]:
        read = partial(roller_lines.records, roster=tally.roster, in_prose=in_prose)
        return [roll for line in start[:_GLANCE] for roll in read(line) if roll.is_understood]

    terse = understood(in_prose=False)
    with_dice = 2 * sum(bool(roll.dice) for roll in terse) > len(terse)
    # The roller itself writes sentences if over a fifth of its rolls stand in one.
    in_prose = not with_dice and 5 * len(terse) < 4 * len(understood(in_prose=True))

    @remembered
    def records(text: str) -> list[Record]:
        if shape.is_blank(text):
            return []
        found = roller_lines.records(text, tally.roster, in_prose=in_prose)
        if form == shape.ROLLER:
            if with_dice and "=" in text and not re.search(r"[0-9\]].*=", text):
                raise ExactDiceError(f"{quoted(text)} shows no dice, as the others do.")
            return found if found and all(r.is_understood for r in found) else [Record(text)]
        # Among rolls that are named, one that is not may be of anything.
        if found := [r if r.text else Record(None, text=text) for r in found if r.text or r.dice]:
            return found
        raise NoRollError("it holds no roll.")

    return records
