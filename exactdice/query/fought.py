"""What the reports of a duel and of a melee share."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction

from exactdice import limits, progress
from exactdice.errors import LimitError
from exactdice.figures import listed
from exactdice.query.fighters import Lineup
from exactdice.report.page import Block, chances_table
from exactdice.report.report import Report
from exactdice.series import work
from exactdice.solve.fights.fight import Ending

_TOO_LARGE = "This fight is too large to finish exactly, so only its first round is given"


@dataclass(frozen=True)
class Fought(Report):
    """Its fields are its keys. Those of the finish are None if that was past the allowance."""

    fighters: Mapping[str, str]
    """The figures that each fought with."""
    round: Mapping[str, Mapping[str, Fraction]]
    both_down: Fraction | None
    stalemate: Fraction | None
    rulings: Sequence[str]

    def data(self) -> dict[str, object]:
        return {key.name: getattr(self, key.name) for key in fields(self) if key.repr}

    def listing(self) -> list[str]:
        """A line for each set of figures, with all who have it."""
        figures = self.fighters
        return [
            f"{listed(name for name in figures if figures[name] == some)}: {some}"
            for some in dict.fromkeys(figures.values())
        ]

    def finish(self, wins: Sequence[tuple[str, Fraction]], nobody: str) -> Iterator[Block]:
        if self.both_down is not None and self.stalemate is not None:
            yield "Fought to the finish:"
            yield chances_table([*wins, (nobody, self.both_down), ("stalemate", self.stalemate)])


def after_a_round(lineup: Lineup, wounds: Mapping[int, str] = {}) -> dict[str, dict[str, Fraction]]:
    """Everyone's chance of each condition. `wounds` names each new harm, if they are told apart."""
    found, fallen = {}, lineup.stage.fallen
    keys = ["unhurt", *(wounds.values() or ["wounded"]), *fallen.values()]
    for who, name in enumerate(lineup.figures):
        found[name] = chances = dict.fromkeys(keys, Fraction(0))
        start = lineup.stage.combatants[who].harms[0]
        for (end,), chance in lineup.fight.first_round(who).items():
            standing = "unhurt" if end == start else wounds.get(end - start, "wounded")
            chances[fallen.get(end, standing)] += chance
        progress.advance()
    return found


def finished(lineup: Lineup) -> tuple[Ending | None, list[str]]:
    """The ending, and the rulings, of which the first says why if there is none."""
    try:
        return lineup.fight.ending(), [*lineup.stage.rulings]
    except LimitError as error:
        excuse = work.excuse(_TOO_LARGE, error)
        if excuse == f"{_TOO_LARGE}.":
            excuse += f" Even {limits.EFFORT} times the work would be too little."
        return None, [excuse, *lineup.stage.rulings]
