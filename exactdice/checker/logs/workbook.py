"""The cells of an .xlsx workbook, as text.

openpyxl finds the sheets, their shared texts and their date styles. Its own rows are not used: they
take four times as long, and it keeps a kilobyte for each row that a spreadsheet program saved.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import IO
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser, fromstring

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import Stylesheet
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import from_excel
from openpyxl.xml.constants import ARC_STYLE, MAX_ROW, SHEET_MAIN_NS

from exactdice import limits

_VALUE, _FORMULA, _TEXT, _DATA = (
    f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("v", "f", "t", "sheetData")
)
_CHUNK = 1 << 14


def sheets_of(file: IO[bytes]) -> dict[str, Iterator[list[str]]]:
    """Each visible sheet's rows by its title. An empty row is an empty list."""
    book = ExcelReader(file, read_only=True, keep_links=False)
    book.read_manifest()
    book.read_strings()
    book.read_workbook()
    date_styles = set[str]()
    if ARC_STYLE in book.valid_files:
        styles = Stylesheet.from_tree(fromstring(book.archive.read(ARC_STYLE)))
        date_styles = set(map(str, styles.date_formats))
    return {
        sheet.name: _rows(book.archive.open(part.target), book.shared_strings, date_styles)
        for sheet, part in book.parser.find_sheets()
        if part.target in book.valid_files and sheet.state == "visible"
    }


def _rows(
    sheet: IO[bytes], texts: Sequence[str], date_styles: Collection[str]
) -> Iterator[list[str]]:
    number = 0
    for row in _row_elements(sheet):
        last, number = number, int(row.get("r") or number + 1)
        yield from [[]] * limits.at_most(number - last - 1, MAX_ROW, "A run of empty rows")
        cells: list[str] = []
        column = 0
        for cell in row:
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) if letters else column + 1
            if len(cell) and (text := _text(cell, texts, date_styles)):
                cells += [""] * (column - 1 - len(cells))
                cells.append(text)
        yield cells


def _text(cell: Element, texts: Sequence[str], date_styles: Collection[str]) -> str:
    kind, value = cell.get("t", "n"), cell.findtext(_VALUE, "")
    if kind == "n":
        if not value and cell.find(_FORMULA) is not None:
            return "formula not saved with its value"
        if value and cell.get("s", "0") in date_styles:
            with suppress(OverflowError, ValueError):
                return str(from_excel(float(value)))
        return value
    if kind == "b":
        return "TRUE" if value == "1" else "FALSE"
    if kind == "inlineStr":
        value = "".join([part.text or "" for part in cell.iter(_TEXT)])
    return " ".join((texts[int(value)] if kind == "s" and value else value).split())


def _row_elements(sheet: IO[bytes]) -> Iterator[Element]:
    """The tree is built a little at a time, and each finished row is taken out of it."""
    builder = TreeBuilder()
    holder, parser = builder.start("holder", {}), XMLParser(target=builder)
    while chunk := sheet.read(_CHUNK):
        parser.feed(chunk)
        for data in holder.iterfind(f"*/{_DATA}"):
            yield from data[:-1]
            del data[:-1]
    parser.close()
    yield from holder.iterfind(f"*/{_DATA}/*")
