"""The cells of an .xlsx workbook, as text.

Every part is streamed, within a limit. openpyxl would hold all the styles at a hundred times their
size, and a kilobyte for each row, so it only tells dates and columns.
"""

import posixpath
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any
from xml.etree.ElementTree import Element, XMLPullParser
from zipfile import ZipFile

from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import from_excel

from exactdice import limits

_VALUE, _FORMULA, _TEXT, _ROW, _SHEET, _FORMATS, _STYLES = (
    f"{{http://schemas.openxmlformats.org/spreadsheetml/2006/main}}{tag}"
    for tag in ("v", "f", "t", "row", "sheet", "numFmts", "cellXfs")
)
_LINK = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_MOST_ROWS = 1 << 20
_LONGEST_FORMAT = 255
_CHUNK = 1 << 14

Elements = Iterator[tuple[str, Element]]
"""Each with its parent's tag."""


def sheets_of(file: IO[bytes]) -> dict[str, Iterator[list[str]]]:
    """Each visible sheet's rows by its title. An empty row is an empty list."""
    archive = ZipFile(file)
    book = _links(archive, "")["officeDocument"]
    links, texts, date_styles = _links(archive, book), list[str](), set[str]()
    if strings := links.get("sharedStrings"):
        items = _part(archive, strings, 1, limits.WORKBOOK_TEXT_BYTES)
        texts = [_words(item) for _, item in items]
    if styles := links.get("styles"):
        date_styles = _date_styles(_part(archive, styles, 2))
    sheets = {
        sheet.attrib["name"]: links[sheet.attrib[_LINK]]
        for _, sheet in _part(archive, book, 2)
        if sheet.tag == _SHEET and sheet.get("state", "visible") == "visible"
    }
    limits.at_most(len(sheets), limits.SHEETS, "The number of sheets")
    return {title: _rows(archive.open(part), texts, date_styles) for title, part in sheets.items()}


def _links(archive: ZipFile, part: str) -> dict[str, str]:
    """The parts that this one refers to and that are there, by their id and also by their type."""
    folder, name = posixpath.split(part)
    links, present = {}, set(archive.namelist())
    for _, link in _part(archive, posixpath.join(folder, "_rels", f"{name}.rels"), 1):
        target = posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
        if target in present:
            links[link.attrib["Id"]] = links[posixpath.basename(link.attrib["Type"])] = target
    return links


def _date_styles(elements: Elements) -> set[str]:
    """A cell names its style by its place, and a style names a number format."""
    is_date = {str(number): is_date_format(code) for number, code in BUILTIN_FORMATS.items()}
    found, place = set[str](), 0
    for section, element in elements:
        number = element.get("numFmtId", "0")
        if section == _FORMATS:
            is_date[number] = is_date_format(element.get("formatCode", "")[:_LONGEST_FORMAT])
        elif section == _STYLES:
            found.update([str(place)] if is_date.get(number) else [])
            place += 1
    return found


def _rows(sheet: IO[bytes], texts: list[str], date_styles: set[str]) -> Iterator[list[str]]:
    number = 0
    for row in (element for _, element in _elements(sheet, 2) if element.tag == _ROW):
        last, number = number, int(row.get("r") or number + 1)
        yield from [[]] * limits.at_most(number - last - 1, _MOST_ROWS, "A run of empty rows")
        cells: list[str] = []
        column = 0
        for cell in row:
            letters = cell.get("r", "").rstrip("0123456789")
            column = column_index_from_string(letters) if letters else column + 1
            if len(cell) and (text := _text(cell, texts, date_styles)):
                cells += [""] * (column - 1 - len(cells))
                cells.append(text)
        limits.at_most(sum(map(len, cells)), limits.LINE_LENGTH, "The length of a row")
        yield cells


def _text(cell: Element, texts: list[str], date_styles: set[str]) -> str:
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
    if kind == "s" and value:
        return texts[int(value)]
    return _words(cell) if kind == "inlineStr" else " ".join(value.split())


def _words(text: Element) -> str:
    """On one line, and without the guide to pronunciation that Japanese text may carry."""
    for guide in text.findall("{*}rPh") if len(text) > 1 else ():
        guide.clear()
    return " ".join("".join([part.text or "" for part in text.iter(_TEXT)]).split())


def _part(
    archive: ZipFile, name: str, depth: int, limit: int = limits.WORKBOOK_PART_BYTES
) -> Elements:
    # zipfile never unpacks more than the size that is declared.
    limits.at_most(archive.getinfo(name).file_size, limit, f"The size of the workbook's {name}")
    return _elements(archive.open(name), depth)


def _elements(part: IO[bytes], depth: int) -> Elements:
    """Those so far below the root. The tree is built a little at a time, and emptied as it goes."""
    parser: Any = XMLPullParser(["start", "end"])
    path, waiting = list[Element](), 0
    while chunk := part.read(_CHUNK):
        parser.feed(chunk)
        waiting += len(chunk)
        for event, element in parser.read_events():
            if event == "start":
                path.append(element)
                continue
            path.pop()
            if len(path) == depth:
                yield path[-1].tag, element
            if 0 < len(path) <= depth:
                path[-1].remove(element)
                waiting = 0
        limits.at_most(waiting, limits.WORKBOOK_ROW_BYTES, "The size of one row, text or style")
    parser.close()
