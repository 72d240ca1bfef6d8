"""Working a total out again from the dice that a roller printed.

Rollers sort dice, mark them in their own ways or not at all, so only the faces are believed. The
rules say which of them count. Where that is open, every possible total is allowed: of 2d6ro<3, the
faces 1, 2 and 5 make 6 or 7.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import islice, pairwise, product

from exactdice.errors import ExactDiceError
from exactdice.figures import counted
from exactdice.games.notation.checking.parts import (
    fixed_dice,
    number_of,
    step_of,
    sum_of,
)
from exactdice.notation.evaluate.solving import Solution
from exactdice.notation.syntax.bounds import meets, picks_of
from exactdice.notation.syntax.canonical import canonical, die
from exactdice.notation.syntax.modifiers import is_done_to_each, place_in_stage
from exactdice.notation.syntax.results import Results
from exactdice.notation.syntax.tree import (
    Block,
    Call,
    Dice,
    Expression,
    Group,
    If,
    Name,
    Number,
    Pick,
    Program,
    Text,
    is_function,
    numbers_on,
    rewritten,
    walk,
)
from exactdice.pools.steps import Clamp, Count, Explode, Keep, Rank, Reroll, Select
from exactdice.query.printed import Printed, Working
from exactdice.series.work import Budget

# In these, dice are thrown some other number of times than once each.
_UNFOLLOWED = ("choose", "oppose", "repeat", "draw", "each")
_MOST_READINGS = 200
_REMEMBERED = 2048

Pool = tuple[int, ...]
"""The dice that count, or the number that they come to."""


class Worker:
    def __init__(self, program: Program) -> None:
        nodes = list(walk(roll := program.result))
        found = [fixed_dice(node) for node in nodes if isinstance(node, Dice)]
        is_alone = not (program.definitions or program.other)
        can_follow = is_alone and all(found) and all(map(_is_thrown_once, nodes))
        self._groups = [group for group in found if group and can_follow]
        self._sum = sum_of(roll if is_alone else Number(0))
        self._sizes = [
            sum(isinstance(node, Dice) for node in walk(term)) for _, term in self._sum.terms
        ]
        self._term_value = lru_cache(_REMEMBERED)(self._solved_term)
        self._known = lru_cache(_REMEMBERED)(self._worked)

    def worked(self, dice: Sequence[Printed]) -> Working | None:
        # Order never matters, and sorted dice repeat far more often.
        return self._known(tuple(Printed(tuple(sorted(d.faces)), *d[1:]) for d in dice))

    def _worked(self, dice: Sequence[Printed]) -> Working | None:
        if len(dice) != len(self._groups):
            return None
        parts = list(map(_working, self._groups, dice))
        known = [part for part in parts if part]
        if len(known) < len(parts):
            return None
        readings = list(islice(product(*(pools for pools, _ in known)), _MOST_READINGS + 1))
        totals = set(map(self._total, readings)) if len(readings) <= _MOST_READINGS else {None}
        faulty = next((working for _, working in known if working.fault), Working())
        return Working(
            () if None in totals else [total for total in totals if total is not None],
            [throw for _, working in known for throw in working.throws],
            faulty.fault,
            faulty.miscounted,
        )

    def _total(self, pools: Sequence[Pool]) -> int | None:
        total, start = self._sum.modifier, 0
        for index, ((sign, term), size) in enumerate(
            zip(self._sum.terms, self._sizes, strict=True)
        ):
            own, start = tuple(pools[start : start + size]), start + size
            value = sum(own[0]) if isinstance(term, Dice) else self._term_value(index, own)
            if value is None:
                return None
            total += sign * value
        return total

    def _solved_term(self, index: int, pools: Sequence[Pool]) -> int | None:
        """The term with its dice fixed is a roll like any other, and has one result."""
        left = iter(pools)

        def fixed(node: Expression) -> Expression:
            if not isinstance(node, Dice):
                return node
            members = tuple(map(Number, next(left)))
            return members[0] if len(members) == 1 else Group(members)

        term = Program((), rewritten(self._sum.terms[index][1], fixed))
        try:
            with Budget():
                return Solution(Results(term)).odds.distribution.min_result
        except ExactDiceError:
            return None


def _is_thrown_once(node: Expression) -> bool:
    if isinstance(node, Group):
        return len(node.members) > 1  # A group of one holds its dice.
    return not (
        isinstance(node, If | Block | Call | Name | Text | Pick) or is_function(node, *_UNFOLLOWED)
    )


def _can_follow(dice: Dice) -> bool:
    """Whether single dice are changed in the usual order, before any is kept or dropped."""
    for step in dice.steps:
        if not (isinstance(step, Keep | Select) or is_done_to_each(step)):
            return False
    last = place_in_stage(Keep())
    return all(a < b or a == b == last for a, b in pairwise(map(place_in_stage, dice.steps)))


def _working(group: Dice, printed: Printed) -> tuple[Collection[Pool], Working] | None:
    """Every pool that these faces may come to, and what they say of the dice."""
    number, faces, shown = number_of(group), numbers_on(group.faces), printed.faces
    name, explode, reroll = die(faces), step_of(group, Explode), step_of(group, Reroll)
    if printed.value is not None:
        if number > 1 or group.steps:
            return [(printed.value,)], Working()
        shown = (printed.value,)
    if not _can_follow(group) or (explode and reroll) or (number and not shown):
        return None
    if not printed.complete and _is_no_list_of_dice(group, shown):
        return None
    # Rollers print a compounded, lowered or bounded die in different ways, and not as it fell.
    if step_of(group, Clamp) or (explode and (explode.compound or explode.penetrate)):
        shown = tuple(_bounded(face, group) for face in shown)
        is_sure = not reroll and (not explode or explode.compound)
        return ([_counted(shown, group)], Working()) if is_sure and len(shown) == number else None
    if strange := [face for face in shown if face not in faces]:
        if explode and not printed.complete and strange[0] > faces[-1]:
            return None  # an explosion that is printed as one number
        return [_counted(shown, group)], Working(fault=f"a {name} cannot show {strange[0]}")
    selects = step_of(group, Keep) or step_of(group, Select)
    if selects and not printed.complete and len(shown) < number:
        return None  # only the dice that were kept
    hides_rerolls = reroll and not printed.complete
    throws = [] if hides_rerolls else [(f"1{name}", shown)]
    pools = {
        _counted(standing, group) for standing in _standing(group, printed._replace(faces=shown))
    }
    if pools:
        return pools, Working(throws=throws)
    fault = f"{canonical(group)} cannot come to the {counted(len(shown), 'die', 'dice')} "
    fault += ", ".join(map(str, shown[:20]))
    is_miscounted = len(shown) < number or not (explode or reroll)
    return [_counted(shown, group)], Working((), throws, fault, is_miscounted)


def _is_no_list_of_dice(group: Dice, shown: Sequence[int]) -> bool:
    """One number for several dice is some total, and two for a d100 are its tens and its units."""
    if number_of(group) == 1 and len(group.faces) == 100 and not group.steps:
        return len(shown) == 2 and shown[0] <= 10
    return len(shown) == 1 < number_of(group)


def _standing(group: Dice, printed: Printed) -> Iterator[Sequence[int]]:
    """The dice that were not rerolled. Nothing, if the rules cannot throw these faces."""
    number, reroll = number_of(group), step_of(group, Reroll)
    shown, added = printed.faces, len(printed.faces) - number
    again = reroll or step_of(group, Explode)
    trigger = picks_of(again, group.faces) if again else ()
    met = sorted(face for face in shown if meets(trigger, face))
    if not (again and again.once):
        is_possible = added == len(met)
    else:
        # Each die that went again met the condition, and what came next may meet it too.
        is_hidden = reroll is not None and not printed.complete and not added
        is_possible = is_hidden or (added <= min(len(met), number) and len(met) <= 2 * added)
    if is_possible and reroll:
        others = [face for face in shown if not meets(trigger, face)]
        yield from ([*others, *left] for left in _choices(met, len(met) - added))
    elif is_possible:
        yield shown


def _choices(faces: Sequence[int], size: int) -> Iterator[tuple[int, ...]]:
    """Every different way to take so many of these sorted faces."""
    if not size or len(set(faces)) == 1:
        yield tuple(faces[:size])
        return
    alike = faces.count(faces[0])
    for taken in range(max(0, size - len(faces) + alike), min(alike, size) + 1):
        yield from ((*faces[:taken], *rest) for rest in _choices(faces[alike:], size - taken))


def _bounded(face: int, group: Dice) -> int:
    for step in group.steps:
        face = step.of(face) if isinstance(step, Clamp) else face
    return face


def _counted(standing: Sequence[int], group: Dice) -> Pool:
    kept = sorted(standing, reverse=True)
    for step in group.steps:
        if isinstance(step, Keep):
            kept = [kept[rank] for rank in step.ranks(len(kept))]
        elif isinstance(step, Select):
            kept = _selected(kept, step)
        elif isinstance(step, Count):
            kept = [sum(map(step.score, kept))]
    return tuple(kept)


def _selected(ranked: Sequence[int], select: Select) -> list[int]:
    """Among equal dice, ranks overlap all that they can."""
    picked = Counter(face for face in ranked if meets(select.picks, face))
    for rank in (pick for pick in select.picks if isinstance(pick, Rank)):
        picked |= Counter((ranked if rank.end == "highest" else ranked[::-1])[: rank.amount])
    return sorted((Counter(ranked) - picked if select.drops else picked).elements(), reverse=True)
