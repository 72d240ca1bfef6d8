"""When to do what, in one sentence, from the cases in which each thing is done."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import groupby

from exactdice.distribution.tails import Bound, Open
from exactdice.figures import listed
from exactdice.notation.evaluate.values import Value
from exactdice.notation.syntax.canonical import canonical
from exactdice.notation.syntax.tree import Text
from exactdice.pools.pool import Shown

Row = tuple[Mapping[str, Value], str]
"""What the player sees, and the words for what they take."""

_MOST_OPTIONS, _MOST_REPEATS = 6, 6


def rule_for(rows: Sequence[Row], who: str, verb: str) -> str | None:
    """The last of the rows is what is done otherwise. None if no short rule can cover them."""
    *others, last = dict.fromkeys(option for _, option in rows)
    if not others:
        return f"{who}always {verb} {last}"
    if len(others) >= _MOST_OPTIONS or not _is_settled(rows, names := _telling(rows)):
        return None
    clauses = [f"{o} when {', or when '.join(_clauses(rows, names, o))}" for o in others]
    return "; ".join([*(f"{who}{verb} {c}" for c in clauses), f"otherwise {who}{verb} {last}"])


def _telling(rows: Sequence[Row]) -> list[str]:
    """As few of the things seen as settle the choice, with the most varied last."""
    names = list(dict.fromkeys(name for seen, _ in rows for name in seen))
    names.sort(key=lambda name: len({seen.get(name) for seen, _ in rows}))
    for name in list(names):
        rest = [other for other in names if other != name]
        if rest and _is_settled(rows, rest):
            names = rest
    return names


def _is_settled(rows: Sequence[Row], names: Sequence[str]) -> bool:
    """Whether these things settle what is taken."""
    pairs = {(tuple(map(seen.get, names)), option) for seen, option in rows}
    return len(pairs) == len(dict(pairs))


def _clauses(rows: Sequence[Row], names: Sequence[str], option: str) -> list[str]:
    """An empty clause is one that always holds."""
    taken = {chosen == option for _, chosen in rows}
    if len(taken) == 1 or not names:
        return [""] if True in taken else []
    name, *rest = names
    by_value = defaultdict[Value | None, list[Row]](list)
    for row in rows:
        by_value[row[0].get(name)].append(row)
    values = sorted(by_value, key=_order)
    stretches = defaultdict[tuple[str, ...], list[str]](list)
    for inner, run in groupby(values, lambda v: tuple(_clauses(by_value[v], rest, option))):
        stretches[inner].append(stretch(list(run), values))
    return [
        f"{name} is {listed(said, 'or')}" + (f" and {clause}" if clause else "")
        for inner, said in stretches.items()
        for clause in inner
    ]


def _order(value: Value | None) -> tuple[int, Bound | str]:
    if isinstance(value, Open):
        return 0, value.low
    return (0, value) if isinstance(value, int | Fraction) else (1, said(value))


def said(value: Value | None) -> str:
    if isinstance(value, Shown):
        counts = sorted(value.counts.items(), key=lambda pair: _order(pair[0]))
        if sum(value.counts.values()) > len(counts) + _MOST_REPEATS:
            return f"{{{', '.join(f'{said(face)}:{count}' for face, count in counts)}}}"
        return f"{{{', '.join(said(face) for face, count in counts for _ in range(count))}}}"
    if isinstance(value, Open):
        return f"{value.low} or more" if isinstance(value.low, int) else f"{value.high} or less"
    if isinstance(value, str):
        return canonical(Text(str(value)))
    return "anything" if value is None else str(value)


def stretch(run: Sequence[Value | None], values: Sequence[Value | None]) -> str:
    low, high = run[0], run[-1]
    is_inner_pair = len(run) == 2 and low is not values[0] and high is not values[-1]
    if len(run) == 1 or is_inner_pair or any(_order(value)[0] for value in run):
        return listed(map(said, run), "or")
    if high is values[-1]:
        return f"{_order(low)[1]} or more"
    top = high.high if isinstance(high, Open) else high
    return f"{top} or less" if low is values[0] else f"{_order(low)[1]} to {top}"
