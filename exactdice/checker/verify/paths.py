"""Following a simulator's paths, likeliest first, and adding up their exact chances."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import chain, count
from time import monotonic
from typing import NamedTuple

from exactdice.checker.simulator import as_cell
from exactdice.checker.verify.draws import UNREPEATABLE, Draws, Refused, Weighted

DEEPEST = 200
"""No path branches after so many draws, so one exploding die does not take the whole budget."""

_EXAMPLES = 100
_SHOWN_DICE = 40

Rarity = int | Fraction
"""One over a chance, which for fair dice is a whole number and so quick to compare."""


Roll = Callable[[], object]


class Path(NamedTuple):
    picks: Sequence[int]
    dice: Sequence[object]
    chances: Sequence[int | Sequence[Fraction]]
    """For each draw, its number of equal options, or the chance of each."""
    result: str


class Search:
    def __init__(self, roll: Roll, draws: Draws) -> None:
        self._roll, self._draws = roll, draws
        self._rarities: defaultdict[str, Counter[Rarity]] = defaultdict(Counter)
        self._order = count()
        # A path's picks, a depth, and the equally likely picks not yet tried there.
        self._waiting: list[tuple[Rarity, int, Sequence[int], int, Iterator[int]]] = []
        self.paths = self.calls = 0
        self.started = monotonic()
        self.rarest: Rarity = 1
        """Of the paths that were followed."""
        self.witnesses: dict[str, Sequence[object]] = {}
        """For each result, the draws of the first path that gave it."""
        self.examples: list[Path] = []
        """The first paths, and the first to each of the first results."""

    def follow(self, is_enough: Callable[["Search"], bool]) -> None:
        self._run((), 1)
        while self._waiting and not is_enough(self):
            rarity, _, picks, depth, untried = self._waiting[0]
            pick = next(untried, None)
            if pick is None:
                heapq.heappop(self._waiting)
            else:
                self._run((*picks[:depth], pick), rarity)

    def replayed(self, roll: Roll, path: Path) -> Path | None:
        """Where the same picks lead now. None if they no longer fit the draws."""
        try:
            return self._latest(self._result(roll, path.picks), path.dice)
        except Refused:
            if self._draws.refusal != UNREPEATABLE:
                raise
        self._draws.refusal = ""
        return None

    def _latest(self, result: str, dice: Sequence[object]) -> Path:
        chances = [o.chances if isinstance(o, Weighted) else len(o) for o in self._draws.options]
        return Path(self._draws.picks, dice, chances, result)

    def _result(self, roll: Roll, script: Sequence[int]) -> str:
        draws = self._draws
        draws.play(script)
        value = roll()
        self.calls += 1
        if draws.refusal or len(draws.options) < len(script):
            draws.refuse(draws.refusal or UNREPEATABLE)
        return str(value) if type(value) is int and abs(value) < 10**18 else as_cell(value)

    def _run(self, script: Sequence[int], rarity: Rarity) -> None:
        result = self._result(self._roll, script)
        picks = self._draws.picks
        for depth in range(len(script), len(picks)):
            options, pick = self._draws.options[depth], picks[depth]
            if isinstance(options, Weighted):
                for other, chance in enumerate(options.chances):
                    if other != pick:
                        self._wait(rarity / chance, picks, depth, iter([other]))
                rarity /= options.chances[pick]
            else:
                rarity *= len(options)
                self._wait(rarity, picks, depth, chain(range(pick), range(pick + 1, len(options))))
            self.rarest = max(self.rarest, rarity)
        self._rarities[result][rarity] += 1
        is_new = result not in self.witnesses
        if is_new:
            self.witnesses[result] = self._draws.drawn()
        if self.paths < _EXAMPLES or (is_new and len(self.witnesses) <= _EXAMPLES):
            self.examples.append(self._latest(result, self._draws.drawn()))
        self.paths += 1

    def _wait(
        self, rarity: Rarity, picks: Sequence[int], depth: int, untried: Iterator[int]
    ) -> None:
        if depth < DEEPEST:
            heapq.heappush(self._waiting, (rarity, next(self._order), picks, depth, untried))

    def found(self) -> dict[str, Fraction]:
        """The exact chance of the paths that gave each result."""
        return {
            result: sum((Fraction(n) / rarity for rarity, n in paths.items()), Fraction(0))
            for result, paths in self._rarities.items()
        }


def shown(dice: Sequence[object]) -> str:
    return ", ".join(map(str, dice if len(dice) <= _SHOWN_DICE else [*dice[:_SHOWN_DICE], "..."]))
