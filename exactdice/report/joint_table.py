"""Several results of one throw, as a cross-table with its margins."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from exactdice.distribution.odds import Joint
from exactdice.doors import door
from exactdice.figures import capitalized, listed, rounded
from exactdice.report.page import Block, Cell, Table

_MOST_CELLS, _MOST_COLUMNS, _MOST_LISTED = 1000, 24, 100

Margin = dict[int | str, Fraction]


def joint_tables(joint: Joint) -> Iterator[Block]:
    """More than two results, or two with very many values, are listed by combination."""
    margins = [_margin(joint, place) for place in range(len(joint.fields))]
    narrow, wide, *others = sorted(map(len, margins))
    if others or narrow > _MOST_COLUMNS or narrow * wide > _MOST_CELLS:
        yield from _listing(joint)
    else:
        yield _crossed(joint, *margins)
    means = [
        f"{rounded(sum((int(value) * p for value, p in margin.items()), Fraction(0)))} for {name}"
        for name, margin in zip(joint.fields, margins, strict=True)
        if isinstance(next(iter(margin)), int) and sum(margin.values()) == 1
    ]
    yield f"The mean is {listed(means)}." if means else ""


def _margin(joint: Joint, place: int) -> Margin:
    """The chances of one result alone."""
    chances = defaultdict[int | str, Fraction](Fraction)
    for values, chance in joint.chances.items():
        chances[values[place]] += chance
    return chances if isinstance(next(iter(chances)), str) else dict(sorted(chances.items()))


def _crossed(joint: Joint, rows: Margin, columns: Margin) -> Table:
    """The first result runs down the side, unless the second is too wide for the top."""
    order = -1 if len(columns) > max(len(rows), _MOST_COLUMNS // 4) else 1
    (down, across), (rows, columns) = joint.fields[::order], (rows, columns)[::order]
    body: list[list[Cell]] = [
        [str(row), *(joint.chances.get((row, c)[::order], Fraction(0)) for c in columns), chance]
        for row, chance in rows.items()
    ]
    body.append(["any", *columns.values(), sum(columns.values(), Fraction(0))])
    return Table((down, *(f"{across} {column}" for column in columns), "any"), body)


def _listing(joint: Joint) -> Iterator[Block]:
    likeliest = set(sorted(joint.chances, key=joint.chances.__getitem__)[-_MOST_LISTED:])
    rows: list[list[Cell]] = [
        [*map(str, values), p] for values, p in joint.chances.items() if values in likeliest
    ]
    yield Table((*joint.fields, "chance"), rows).with_bars()
    if len(rows) < len(joint.chances):
        whole = capitalized(door().option("json"))
        yield f"These are the likeliest of {len(joint.chances):,} combinations. {whole} has all."
