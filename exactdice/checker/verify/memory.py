"""Looking for a memory in a simulator: the same dice must always lead the same way.

Take a d6 that gives a 6 after twenty rolls without one. Each of its six paths is right when it is
run once. Fed a 1 again and again, it strays from that path on the 21st call.

This can find a memory, and never rule one out.
"""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from time import monotonic

from exactdice.checker.verify.paths import Path, Roll, Search, shown

_CALLS = 20_000
_SHORT_RUN = 30
_FRESH_STARTS = 20
_SECONDS = 2
"""A slow function is called less often."""

# Made here, since no other generator may be drawn from while a simulator runs.
_SHUFFLE = Random(0).choices(range(_CALLS), k=_CALLS // 4)


def sign_of_memory(search: Search, roll: Roll, restarted: Callable[[], Roll | None]) -> str:
    """How a call differed from an earlier one with the same dice, or nothing."""
    deadline = monotonic() + _SECONDS
    for path in _in_a_row(search.examples):
        if difference := _difference(path, search.replayed(roll, path), "a later call"):
            return difference
        if monotonic() > deadline:
            break
    # Only the first path of the search had a fresh start.
    deadline = monotonic() + _SECONDS
    for path in search.examples[:_FRESH_STARTS]:
        if monotonic() > deadline or not (fresh := restarted()):
            break
        if difference := _difference(path, search.replayed(fresh, path), "a fresh start"):
            return difference
    return ""


def _in_a_row(paths: Sequence[Path]) -> Iterator[Path]:
    """Short streaks of each path, then all of them mixed, then long streaks."""
    yield from (path for path in paths for _ in range(_SHORT_RUN))
    yield from (paths[place % len(paths)] for place in _SHUFFLE)
    yield from (path for path in paths for _ in range(_CALLS // len(paths)))


def _difference(first: Path, again: Path | None, when: str) -> str:
    if again and (again.result, again.chances) == (first.result, first.chances):
        return ""
    is_same_way = again and again.chances == first.chances
    other = f"gave {again.result}" if again and is_same_way else "drew its dice in another way"
    return (
        f"after drawing {shown(first.dice) or 'nothing'} it gave {first.result}, but {when} {other}"
    )
