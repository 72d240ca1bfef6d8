"""What goes beside a Tribe 8 test's outcomes: the critical table, and what to do."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from exactdice.distribution.odds import Odds
from exactdice.figures import listed, percent
from exactdice.games.tribe8 import rolled, wording
from exactdice.games.tribe8.rules.critical_choice import Plan
from exactdice.games.tribe8.rules.rolls import Roll
from exactdice.games.tribe8.rules.tests import Test
from exactdice.report.page import Block, Table

_INSIGHT = (
    "Insight's second result is two steps below the total, and at least 1. The rule's own "
    "example counts from the Threshold instead (7 gives 5)."
)
_CHOICES = {"plus": "take +1", "table": "take the table"}
_NUMBERS = dict(enumerate(["two", "three", "four", "five", "six", "seven", "eight", "nine"], 2))
_TAKES = {
    "average": "If unhurried and unthreatened, take average",
    "high": "With twenty times the usual time, where a fumble would do no serious harm, take high",
}
_ADVISED_SKILL = 10
_LATER_CASES = 4


def critical_rows(roll: Roll) -> Iterator[Block]:
    if any((chances := roll.rows_seen()).values()) or (chances and not roll.rolled):
        rows = [
            (f"{face} {row.name}", chance, f"{row.bonus or 0:+}", row.effect)
            for face, (row, chance) in enumerate(chances.items(), 1)
        ]
        yield Table(("table row", "seen", "total", "other effect"), rows)
        yield _INSIGHT


def wounds(test: Test, odds: Odds) -> Iterator[Block]:
    if test.damage:
        hits = test.hits(odds)
        margins = test.damage.margins() if test.damage.multiplier else []
        least = dict(zip(wording.WOUNDS, (str(max(m, test.need)) for m in margins), strict=False))
        rows = [(wording.WOUNDS.get(hit, hit), least.get(hit, ""), p) for hit, p in hits.items()]
        yield Table(("the defender", "from a margin of", "chance"), rows).with_bars()


def certain_take(test: Test) -> Iterator[str]:
    roll = test.actor
    is_barred = test.book or test.damage or roll.in_combat or roll.synthesis
    if not (is_barred or test.other or roll.rolled or roll.take):
        for take, advice in _TAKES.items():
            if replace(test, actor=replace(roll, take=take)).odds().outcomes["success"] == 1:
                yield f"{advice}: success is then certain."
                return


def extra_sixes(test: Test, success: Fraction) -> Iterator[str]:
    """Best play, when it was asked for or when it does better than the way that was."""
    roll = test.actor
    too_slow = roll.crit != "best" and roll.level > _ADVISED_SKILL
    if roll.take or too_slow or test.book or rolled.next_die(roll) or not test.can_play_best:
        return
    best = test if roll.crit == "best" else replace(test, actor=replace(roll, crit="best"))
    plan = best.mine.plan
    if plan is None:
        if roll.crit != "plus" and not roll.rolled:
            yield "This roll can have no extra six, so there is nothing to choose."
    elif roll.rolled:
        if roll.crit == "best" and plan.later:
            yield f"For any later extra six, {_later_choices(plan, roll.bonus)}"
    elif roll.crit == "best":
        after = " That is for the first extra six. After it, "
        later = after + _later_choices(plan, roll.bonus) if plan.later else ""
        yield f"Best play: {_first_choices(plan)}.{later}"
    elif (chance := best.odds().outcomes["success"]) > success:
        later = " It also says what to do with the later ones." if plan.later else ""
        yield f'Best play ("crit best") makes it {percent(chance)}: {_first_choices(plan)}.{later}'


def _first_choices(plan: Plan) -> str:
    runs = [(choice, [n + 1 for n in run]) for choice, run in groupby(plan.first, plan.first.get)]
    if len(runs) == 1 and len(plan.first) > 1 and not plan.later and runs[0][0] == "plus":
        return "always take +1"
    return "; ".join(
        f"with {_counts(sixes)}{'' if index else ' sixes'} {_CHOICES[str(choice)]}"
        for index, (choice, sixes) in enumerate(runs)
    )


def _counts(numbers: Sequence[int]) -> str:
    first, last = (_NUMBERS.get(n, str(n)) for n in (numbers[0], numbers[-1]))
    return first if first == last else f"{first} {'or' if len(numbers) == 2 else 'to'} {last}"


def _early_pluses(plan: Plan) -> list[tuple[int, int]] | None:
    """Each result and number of extra sixes at which to take +1, if a sentence can hold them."""
    later = {(at.result, at.hand.extra_sixes, choice) for at, choice in plan.later.items()}
    pluses = sorted((result, left) for result, left, choice in later if choice == "plus")
    depends_on_more = any((*case, "table") in later for case in pluses)
    return None if depends_on_more or len(pluses) > _LATER_CASES else pluses


def _later_choices(plan: Plan, bonus: int) -> str:
    opening, pluses = "take +1 once the +1s left would make success certain", _early_pluses(plan)
    if pluses is None:
        return "roll on the table at the totals listed above, and otherwise take +1."
    if not pluses:
        return f"{opening}, and the table until then."
    cases = [f"at a total of {result + bonus} with {left} left" for result, left in pluses]
    return f"{opening}, and also {listed(cases)}; otherwise take the table."


def later_table(test: Test) -> Iterator[Block]:
    """Where best play rolls on the table after the first extra six, if that is no short story."""
    plan = test.mine.plan
    if plan is None or _early_pluses(plan) is not None:
        return
    totals = defaultdict[int, dict[int, list[int]]](dict)
    for at, choice in sorted(plan.later.items()):
        where = totals[at.hand.extra_sixes].setdefault(at.hand.other_dice, [])
        if choice == "table":
            where.append(at.result + test.actor.bonus)
    rows = [
        (str(left), _runs(list(others)), _runs(where))
        for left, by_dice in sorted(totals.items())
        for where, others in groupby(sorted(by_dice), by_dice.__getitem__)
        if where
    ]
    yield Table(("extra sixes left", "other dice", "roll on the table at a total of"), rows)


def _runs(numbers: Sequence[int]) -> str:
    """As in "2 to 4, 7"."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0])]
    return ", ".join(f"{run[0]} to {run[-1]}" if run[1:] else str(run[0]) for run in runs)
