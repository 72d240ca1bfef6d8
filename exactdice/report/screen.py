"""A report as the web page's JSON. Every figure is already text, so the page works nothing out."""

from fractions import Fraction
from itertools import chain
from math import ceil, floor

from exactdice.figures import exact, percent, round_number, rounded
from exactdice.report.page import Bar, Block, Cell, Chart, Figure, Fixed, Glance, Table, cell_text
from exactdice.report.report import Report

Shown = dict[str, object]

_MOST_LINES, _MOST_GAPS = 16, 5


def view(report: Report, *, at_least: bool = False) -> Shown:
    # The glance comes first, so the page is the same whether or not one was asked for before.
    with report.resumed():
        above, page = report.glance(), report.page()
        stakes = page.stakes() if above.headlines else ()
        if at_least and above.at_least:
            above = above._replace(chart=above.at_least())
    summary = "" if above.replaces_summary else page.summary
    urgent = [*page.lead, *page.warnings]
    advice = [*urgent, *page.policy, *page.advice]
    blocks = ["" if above.headlines else advice, summary, *page.blocks, [*page.rulings]]
    shown: Shown = {"title": page.title, "blocks": list(filter(None, map(_block, blocks)))}
    if above.headlines:
        advice = [line for line in advice if line not in stakes]
        shown |= {"advice": advice, "decides": bool(urgent)} | _given(stakes=stakes)
    shown |= _given(verdict=report.verdict, shows=page.shows, hasCurves=bool(above.at_least))
    return shown | _glance(above)


def glance(report: Report) -> Shown:
    """The figures and their chart, which may be ready well before the advice."""
    with report.resumed():
        above = report.glance()
    return _glance(above) if above.headlines else {}


def _given(**parts: object) -> Shown:
    return {name: part for name, part in parts.items() if part}


def _glance(above: Glance) -> Shown:
    figures = [headline._asdict() for headline in above.headlines]
    return _given(figures=figures, chart=above.chart and _chart(above.chart))


def _chart(chart: Chart) -> Shown:
    """Nothing for lines that have one point each, or are too many to tell apart."""
    if chart.is_lines and (len(chart.labels) < 2 or len(chart.series) > _MOST_LINES):
        return {}
    figures = [Fraction(0), *chain(*chart.series.values())]
    marks = _marks(min(figures), max(figures)) if chart.is_lines else []
    low, high = min([*figures, *marks]), max([*figures, *marks])

    def point(figure: Fraction) -> Shown:
        text = percent(figure) if chart.is_chance else rounded(figure)
        return {"height": _length((figure - low) / (high - low or 1)), "text": text}

    def mark(figure: Fraction) -> Shown:
        text = f"{float(figure * 100):g}%" if chart.is_chance else f"{float(figure):,g}"
        return point(figure) | {"text": text}

    return {
        "kind": "lines" if chart.is_lines else "rows" if chart.is_named else "columns",
        **{name: getattr(chart, name) for name in ("axis", "labels", "figure", "key")},
        "series": [{"name": n, "points": [*map(point, s)]} for n, s in chart.series.items()],
        "marks": [*map(mark, marks)],
    }


def _marks(low: Fraction, high: Fraction) -> list[Fraction]:
    """A few round figures that span these two."""
    step = round_number((high - low) / _MOST_GAPS, Fraction(1, 10_000))
    return [step * n for n in range(floor(low / step), ceil(high / step) + 1)]


def _block(block: Block) -> Shown:
    match block:
        case Table():
            return _table(block) if block.rows else {}
        case Fixed(text):
            return {"kind": "fixed", "lines": text.split("\n")}
    lines = [block] if isinstance(block, str) else block
    return {"kind": "text", "lines": lines} if block else {}


def _table(table: Table) -> Shown:
    columns = table.columns()
    return {
        "kind": "table",
        "caption": table.caption,
        "header": [column.name for column in columns if table.header],
        "rows": list(zip(*(map(_cell, column.cells) for column in columns), strict=True)),
        "words": [column.has_words() for column in columns],
        **_given(grid=bool(table.caption)),
    }


def _cell(cell: Cell) -> Shown:
    shown: Shown = {"text": cell_text(cell)}
    match cell:
        case Bar(share):
            shown["bar"] = _length(share)
        case Figure(_, value, shade):
            shown |= {"exact": exact(value), "shade": shade}
        case Fraction() if cell:
            shown["exact"] = exact(cell)
    return shown


def _length(share: Fraction) -> float:
    return round(float(share), 3)
