"""A chart as a picture. Its scale is worked out here, and chart.typ draws it."""

from collections.abc import Iterable
from fractions import Fraction
from math import ceil, floor
from os import PathLike
from pathlib import Path

from exactdice import limits
from exactdice.errors import ExactDiceError
from exactdice.figures import printable, quoted, round_number, rounded
from exactdice.files import write_all
from exactdice.report.page import Chart
from exactdice.report.typeset import typeset

_GRIDLINES = 7


def image_format(file: str | PathLike[str]) -> str:
    extension = Path(file).suffix.lower()
    if extension not in (".svg", ".png"):
        raise ExactDiceError(
            f"A plot's file ends in .svg or .png, and {quoted(str(file))} does not."
        )
    return extension[1:]


def heading(title: str) -> str:
    """Someone's title, fit to print."""
    limits.at_most(len(title := printable(title)), limits.TEXT_LENGTH, "The length of the title")
    return title


def write_chart(file: str | PathLike[str] | None, chart: Chart) -> None:
    if file is None:
        raise ExactDiceError("--at-least and --title are for a chart: add --plot FILE.png.")
    marks = _gridlines(figure for figures in chart.series.values() for figure in figures)
    scale, unit = (100, "%") if chart.is_chance else (1, "")
    texts = [rounded(mark * scale, 2).rstrip("0").rstrip(".").replace("-", "−") for mark in marks]
    series = [
        {"name": name, "heights": [float((f - marks[0]) / (marks[-1] - marks[0])) for f in figures]}
        for name, figures in chart.series.items()
    ]
    data = chart._asdict() | {"gridlines": [text + unit for text in texts], "series": series}
    write_all({Path(file): typeset("chart.typ", data, image_format(file))})


def _gridlines(figures: Iterable[Fraction]) -> list[Fraction]:
    """Round numbers that take in the figures, and 0."""
    low, *_, high = sorted([Fraction(0), *figures])
    step = round_number((high - low) / _GRIDLINES, Fraction(1, 100))
    return [step * n for n in range(floor(low / step), max(ceil(high / step), not low) + 1)]
