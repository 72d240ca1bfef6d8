"""What goes beside a Mage roll's outcomes: the three ways to reroll, and which to choose."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby
from math import ceil

from exactdice.distribution.distribution import Distribution
from exactdice.distribution.odds import Odds
from exactdice.figures import listed, percent, rounded
from exactdice.games.mage.matchup import EVERY, KEEP, ONE, Matchup
from exactdice.games.mage.rules.pools import Pool
from exactdice.games.mage.rules.rerolls import BestPlay
from exactdice.report.page import Block, Table
from exactdice.series import work

_ROWS = 8
_RARE = Fraction(1, 100)
_BEST_COLUMN_DICE = 12
_BEST_ADVICE_DICE = 30
_COLUMNS = {"always": "always reroll", "never": "never", "best": "best play"}
_WHILE_SHORT = "Reroll a ten only while you are short of the successes you need"


def at_least(matchup: Matchup, odds: Odds) -> Iterator[Block]:
    pool, net = matchup.actor.pool(), odds.distribution
    if not pool.dice or (pool.rolled and not matchup.choices):
        return
    needs = _needs(pool, net)
    if not matchup.actor.may_reroll:
        yield Table(("at least", "chance"), [(str(k), net.at_least(k)) for k in needs])
        return
    nets = {way: matchup.played(way, odds).distribution for way in ("always", "never")}
    columns = {way: [nets[way].at_least(k) for k in needs] for way in nets}
    # Best play's work grows about as the cube of the dice.
    least_effort = ceil(Fraction(max(2 * pool.dice, needs[-1]), 2 * _BEST_COLUMN_DICE) ** 3)
    too_large = least_effort > work.effort()
    if matchup.best_is_open() and not too_large:
        pools = (replace(pool, need=k, reroll="best") for k in needs)
        columns["best"] = [matchup.odds_with(best).outcomes["success"] for best in pools]
    yield Table(
        ("at least", *map(_COLUMNS.get, columns, columns)),
        list(zip(map(str, needs), *columns.values(), strict=True)),
    )
    if matchup.best_is_open() and too_large:
        slow = "The column for best play is left out, since it is slow at this size"
        yield work.excuse(slow, least_effort)


def let_through(matchup: Matchup, odds: Odds) -> Iterator[Block]:
    """For a defence, the successes that the other roll is left with."""
    assert matchup.resister
    left = odds.distribution if matchup.actor.kind == "anti" else -odds.distribution
    rows = [(str(k), left.at_least(k)) for k in _needs(matchup.resister.pool(), left)]
    yield Table(("successes let through, at least", "chance"), rows)


def chance(matchup: Matchup, odds: Odds, way: str) -> Fraction:
    """The chance that the actor plays for, with this way of rerolling."""
    return matchup.wins(matchup.played(way, odds))


def advice(matchup: Matchup, odds: Odds) -> Iterator[str]:
    pool = matchup.actor.pool()
    if not pool.dice or not matchup.has_choice() or (pool.rolled and not matchup.choices):
        return
    if not matchup.best_is_open():
        always, never = chance(matchup, odds, "always"), chance(matchup, odds, "never")
        if always != never and not pool.rolled:
            better = "Rerolling every ten" if always > never else "Rerolling no tens"
            yield (
                f"{better} is the better habit here: {percent(max(always, never))}, against "
                f"{percent(min(always, never))}."
            )
        yield "Best play is worked out only against a roll with a highest result."
    elif pool.reroll != "best" and max(pool.dice, pool.need) > _BEST_ADVICE_DICE:
        plain = matchup.resister is None or matchup.resister.kind == "anti"
        yield f"{_WHILE_SHORT}." if plain else 'For best play, add "reroll best".'
    elif (best := chance(matchup, odds, "best")) > chance(matchup, odds, "never"):
        play = matchup.best_play()
        yield f"{policy(play, pool) if play else _WHILE_SHORT}: {percent(best)}."
    elif not pool.rolled:
        yield "Rerolling a ten cannot help here, so keep your dice."


def policy(play: BestPlay, pool: Pool) -> str:
    """Best play as one sentence. Numbers of tens at which it is the same share a clause."""
    groups: list[tuple[int, dict[int, str]]] = []
    for tens in sorted({table.rerolls for table in play.policy}):
        choices = {table.net: how for table, how in play.policy.items() if table.rerolls == tens}
        if groups and all(groups[-1][1].get(net, how) == how for net, how in choices.items()):
            groups[-1][1].update(choices)
        else:
            groups.append((tens, choices))
    net = "your net before Willpower" if pool.willpower else "your net"
    if "reroll" not in play.policy.values():
        return "Keep your dice"
    if len(groups) == 1:
        return f"Reroll a ten only while {net} is {_nets(groups[0][1])}"
    clauses = []
    for (fewest, choices), (stop, _) in zip(groups, [*groups[1:], (0, {})], strict=True):
        held = f"{fewest} or more" if not stop else _run(range(fewest, stop))
        if "reroll" in choices.values():
            clauses.append(
                f"{_nets(choices)} with {held} {'ten' if held == '1' else 'tens'} unspent"
            )
    return f"Reroll a ten only while {net} is {'; or '.join(clauses)}"


def _nets(choices: Mapping[int, str]) -> str:
    """The nets at which to reroll. One that is not among the choices cannot come up."""
    runs = [list(run) for how, run in groupby(sorted(choices), choices.get) if how == "reroll"]
    lowest = min(choices)

    def span(low: int, high: int) -> str:
        if low == lowest:
            return f"below {high + 1}"
        return f"exactly {low}" if low == high else f"from {low} to {high}"

    return " or ".join(span(run[0], run[-1]) for run in runs)


def _run(numbers: range) -> str:
    return f"{numbers[0]} to {numbers[-1]}" if len(numbers) > 2 else listed(numbers, "or")


def what_to_do(matchup: Matchup, odds: Odds) -> Iterator[str]:
    chances = {name: matchup.wins(either) for name, either in matchup.choices.items()}
    if not chances:
        pool = matchup.actor.pool()
        net = "a net before Willpower" if pool.willpower else "a net"
        why = "Nothing to reroll" if not pool.can_reroll() else "No advice on this side's tens"
        won = " The roll is won." * (matchup.wins(odds) == 1)
        yield f"{why}: the dice show {net} of {pool.table().net}.{won}"
        return
    keep, reroll = chances[KEEP], chances[ONE if ONE in chances else EVERY]
    what = "a ten" if ONE in chances else "every ten"
    kept, rerolled = percent(keep), percent(reroll)
    if reroll > keep:
        yield f"Reroll {what}: {rerolled} to succeed, against {kept} if you keep the dice."
    else:
        won = ", since the roll is won" * (keep == 1)
        yield f"Keep the dice{won}: {kept} to succeed, against {rerolled} if you reroll {what}."


def either_way(matchup: Matchup) -> Iterator[Block]:
    if matchup.choices:
        names = list(matchup.choices[KEEP].outcomes)[::-1]
        rows: list[list[str | Fraction]] = []
        for choice, odds in matchup.choices.items():
            mean = rounded(odds.distribution.mean_between()[0])
            rows.append([choice, *map(odds.outcomes.__getitem__, names), mean])
        yield Table(("if you", *names, f"mean {matchup.result_name()}"), rows)


def _needs(pool: Pool, net: Distribution) -> Sequence[int]:
    """The numbers of successes worth a row: the likely ones, and the one that was asked for."""
    low = max(net.quantile(_RARE), 1) if pool.dice > _BEST_COLUMN_DICE else 1
    high = max(net.quantile(1 - _RARE), low + 4)
    step = (high - low) // (_ROWS + 2) + 1
    return sorted({*range(low, high + 1, step), pool.need})
