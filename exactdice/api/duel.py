"""A melee of two, where one round brings each fighter one blow at most."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from exactdice import limits
from exactdice.figures import percent, printable
from exactdice.games import Files, vocabulary
from exactdice.query.arguments import Arguments
from exactdice.query.fighters import of_duel
from exactdice.query.fought import Fought, after_a_round, finished
from exactdice.report.page import Page, Table
from exactdice.series import work
from exactdice.solve.fights.combatant import DEAD


@dataclass(frozen=True)
class Duel(Fought):
    wins: Mapping[str, Fraction] | None
    both_dead: Fraction | None = field(repr=False)
    """After one round, in a game that tells the dead from the down."""
    captions: Mapping[str, str] = field(repr=False)

    def page(self) -> Page:
        names = [printable(name) for name in self.round]
        first, second = self.round.values()
        rows = [(self.captions.get(key, key), first[key], second[key]) for key in first]
        dead = self.both_dead
        blocks = [
            self.listing(),
            Table(("after one round", *names), rows),
            "" if dead is None else f"Both are dead after one round: {percent(dead)}.",
            *self.finish([(f"{n} wins", p) for n, p in (self.wins or {}).items()], "both down"),
        ]
        return Page(" against ".join(names), blocks, rulings=self.rulings)

    def data(self) -> dict[str, object]:
        return super().data() | ({} if self.both_dead is None else {"both_dead": self.both_dead})


@work.metered
def duel(*two: Arguments, with_: Files = (), effort: int = 1) -> Duel:
    """A fight between two of one game, each given as "NAME=FIGHTER", or both in one line."""
    with work.Budget(limits.FIGHT_WORK), work.doing("even one round of this duel"):
        _, figures, stage, fight = lineup = of_duel(two, vocabulary(with_))
        first_round = fight.first_round(0, 1)
        conditions = after_a_round(lineup, {harm: key for harm, (key, _) in stage.wounds.items()})
        ending, rulings = finished(lineup)
    return Duel(
        *(figures, conditions, ending and ending.both_down, ending and ending.stalemate, rulings),
        wins=ending and dict(zip(figures, ending.wins, strict=True)),
        both_dead=first_round.get((DEAD, DEAD), Fraction(0)) if DEAD in stage.fallen else None,
        captions=dict(stage.wounds.values()),
    )
