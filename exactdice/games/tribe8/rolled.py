"""Dice that lie on the table: the +1 or the critical table, and the odds either way."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from exactdice.distribution.odds import Odds
from exactdice.figures import listed, percent
from exactdice.games.tribe8 import wording
from exactdice.games.tribe8.rules.criticals import second_result
from exactdice.games.tribe8.rules.rolls import Roll
from exactdice.games.tribe8.rules.tests import Test
from exactdice.report.page import Block, Table

_PLUS, _TABLE = "take the +1", "roll on the table"


def next_die(roll: Roll) -> str:
    """The die that a row of the table still waits for, if there is one."""
    so_far = roll.progress()
    return (
        "the river's next die" * so_far.is_running
        + "the die that luck rerolls" * so_far.is_rerolling
    )


def rows_so_far(test: Test) -> Iterator[str]:
    """Each row that has come, and insight's second result."""
    for roll, totals in zip(test.rolls, (test.mine, test.theirs), strict=False):
        if rows := roll.progress().rows:
            whose = "The table" if roll is test.actor else "For the other side, the table"
            yield f"{whose} gave {listed(f'{row.name} ({row.effect})' for row in rows)}."
        if any(row.name == "insight" for row in rows):
            least, most = totals.otherwise.min_result or 0, totals.otherwise.max_result
            second = f"{second_result(least)}{' or more' * (least != most)}"
            yield f"Insight's second result, two steps below the total, is {second}."
            if test.threshold:
                second = str(second_result(test.threshold))
                yield f"Counted from the Threshold, as in the rule's own example, it is {second}."


def choices(test: Test) -> dict[str, Odds]:
    """The odds for each thing that the player may do with an extra six."""
    roll = test.actor
    if test.book or next_die(roll) or not (roll.rolled and roll.hands()):
        return {}
    if test.can_play_best:
        ways = [replace(roll, crit="best", first=first) for first in ("plus", "table")]
    else:
        ways = [replace(roll, crit=crit) for crit in ("plus", "table")]
    plus, table = (replace(test, actor=way).odds() for way in ways)
    return {_PLUS: plus, _TABLE: table}


def what_to_do(test: Test, odds: Odds, ways: Mapping[str, Odds]) -> Iterator[str]:
    if not ways:
        yield _no_choice(test, odds)
        return
    plus, table = (ways[way].outcomes for way in (_PLUS, _TABLE))
    outcome = "draw" if plus["success"] == table["success"] else "success"
    aim = "to succeed" if outcome == "success" else "to draw"
    with_plus, with_table = percent(plus[outcome]), percent(table[outcome])
    if table[outcome] > plus[outcome]:
        yield f"Roll on the table: {with_table} {aim}, against {with_plus} with the +1."
    elif table[outcome] < plus[outcome]:
        yield f"Take the +1: {with_plus} {aim}, against {with_table} on the table."
    else:
        yield f"Take the +1: {percent(plus['success'])} to succeed, the same as on the table."
        yield "The +1 adds more on average, so roll only if you want the table's other effects."
    if not test.can_play_best:
        yield "That is for every extra six alike, since the other side has no highest total."
    elif any(hand.extra_sixes > 1 for hand in test.actor.hands()):
        yield "That is for the first extra six, with best play of the others."
    if test.damage:
        yield "That is for the hit alone. The chance of each wound follows."


def _no_choice(test: Test, odds: Odds) -> str:
    if test.mine.automatic_failure:
        fumble = percent(odds.outcomes["fumble"])
        return f"Nothing to choose: this is an automatic failure, {fumble} to be a fumble."
    if die := next_die(test.actor):
        return f"Throw {die}: {percent(odds.outcomes['success'])} to succeed."
    total = test.mine.otherwise.max_result
    sure = [f"a {name}" for name, chance in odds.outcomes.items() if chance == 1]
    verdict = sure[0] if sure else f"{percent(odds.outcomes['success'])} to succeed"
    why = "by the book" if test.book else "with no extra six" + " left" * bool(test.actor.then)
    return f"Nothing to choose, {why}: the total is {total}, {verdict}."


def either_way(test: Test, ways: Mapping[str, Odds]) -> Iterator[Block]:
    rows: list[list[str | Fraction]] = []
    for way, odds in ways.items():
        wounds = [chance for hit, chance in test.hits(odds).items() if hit in wording.WOUNDS]
        rows.append([way, odds.outcomes["success"], odds.outcomes["draw"], *wounds])
    if rows:
        names = wording.WOUNDS.values() if test.damage else ()
        yield Table(("if you", "success", "draw", *names), rows)
