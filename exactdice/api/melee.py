"""Two sides of fighters: one round and the finish, or the finish for each of a range of counts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from exactdice import limits, progress
from exactdice.figures import exact, listed, percent, printable
from exactdice.games import Files, vocabulary
from exactdice.query.arguments import Arguments
from exactdice.query.fighters import Lineup, of_melee
from exactdice.query.fought import Fought, after_a_round, finished
from exactdice.report.page import Block, Cell, Glance, Headline, Page, Table
from exactdice.report.report import Report
from exactdice.series import work

_SPREAD_OUT = (
    'It costs most when many strike at one enemy, so spread them out with "target", '
    "try fewer fighters"
)


def _wins(first: str, *others: str) -> str:
    owner = f"{first}'" if first.endswith("s") else f"{first}'s"
    return f"{owner} side wins" if others else f"{first} wins"


@dataclass(frozen=True)
class Melee(Fought):
    sides: Sequence[Sequence[str]]
    wins: Sequence[Fraction] | None
    opening: Block = field(repr=False)

    def winners(self) -> list[str]:
        return [_wins(*side) for side in self.sides]

    def first_round(self) -> Table:
        rows: list[list[Cell]] = [[name, *ends.values()] for name, ends in self.round.items()]
        return Table(("after one round", *self.round[self.sides[0][0]]), rows)

    def glance(self) -> Glance:
        wins = zip(self.winners(), self.wins or (), strict=False)
        return Glance([Headline(name, percent(p), exact(p), "even") for name, p in wins])

    def page(self) -> Page:
        blocks = [
            self.listing(),
            self.opening,
            self.first_round(),
            *self.finish([*zip(self.winners(), self.wins or (), strict=False)], "all down"),
        ]
        title = " against ".join(listed(map(printable, side)) for side in self.sides)
        return Page(title, blocks, rulings=self.rulings)


@dataclass(frozen=True)
class FairFights(Report):
    counts: Sequence[int]
    fights: Sequence[Melee]
    counted: str
    """The name of those whose head count varies."""

    @property
    def fairest(self) -> int | None:
        """Of the fights that were finished, the count at which the sides' chances are nearest."""
        fights = zip(self.counts, self.fights, strict=True)
        gaps = {count: abs(one.wins[0] - one.wins[1]) for count, one in fights if one.wins}
        return min(gaps, key=gaps.__getitem__, default=None)

    def page(self) -> Page:
        fights, largest = dict(zip(self.counts, self.fights, strict=True)), self.fights[-1]
        rows: list[Sequence[Cell]] = [
            (str(count), *fight.wins, fight.both_down or Fraction(), fight.stalemate or Fraction())
            for count, fight in fights.items()
            if fight.wins
        ]
        header = ("how many", *largest.winners(), "all down", "stalemate")
        blocks: list[Block] = [largest.listing()]
        if fairest := self.fairest:
            chances = " to ".join(map(percent, fights[fairest].wins or ()))
            verdict = f"The fairest is {fairest} {printable(self.counted)}, at {chances}."
            leads = {one.wins[0] > one.wins[1] for one in self.fights if one.wins}
            verdict += " The same side leads in every row." if len(leads) == 1 < len(rows) else ""
            blocks += ["Fought to the finish:", Table(header, rows), verdict]
        for count, fight in fights.items():
            blocks += [] if fight.wins else [f"With {count}, unfinished:", fight.first_round()]
        return Page(self._title(), blocks, rulings=largest.rulings)

    def _title(self) -> str:
        first, last = self.counts[0], self.counts[-1]
        sides = [[*side] for side in self.fights[-1].sides]
        for side in (side for side in sides if self.counted in side):
            place = side.index(self.counted)
            side[place : place + last] = [f"{first} to {last} {self.counted}"]
        return " against ".join(listed(map(printable, side)) for side in sides)

    def data(self) -> dict[str, object]:
        fights = [fight.data() for fight in self.fights]
        return {"counts": self.counts, "fights": fights, "fairest": self.fairest}


def _melee(lineup: Lineup, first_round: Mapping[str, Mapping[str, Fraction]]) -> Melee:
    ending, rulings = finished(lineup)
    wins, both_down, stalemate = ending or (None, None, None)
    figures, opening = lineup.figures, lineup.stage.opening
    return Melee(figures, first_round, both_down, stalemate, rulings, lineup.sides, wins, opening)


@work.metered
def melee(
    *fighters_and_against: Arguments, with_: Files = (), effort: int = 1
) -> Melee | FairFights:
    """A fight between two sides of "NAME=FIGHTER": two lists, or all with "against" between.

    With a range of head counts, as in "1..5 Thug", it is fought for each count.
    """
    with work.Budget(limits.FIGHT_WORK), work.doing("even one round of this fight", _SPREAD_OUT):
        lineups, counts, counted = of_melee(fighters_and_against, vocabulary(with_))
        with progress.counting(sum(len(lineup.figures) for lineup in lineups), "fighter"):
            first_rounds = list(map(after_a_round, lineups))
        fights = list(map(_melee, lineups, first_rounds))
    return FairFights(list(counts), fights, counted) if counts else fights[0]
