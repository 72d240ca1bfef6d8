"""The pool that a group of dice leaves, step by step.

A pool is kept as a few kinds of like dice for as long as it can be. After `5d10!>=9`, it is five
dice that show 1 to 8 and a negative binomial number that show 9 or 10. Only a step that picks dice
by rank needs the very dice.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial, reduce
from math import comb
from operator import or_

from exactdice.distribution.cases import Cases, mixed, one_of_each, pay_for, sure
from exactdice.distribution.distribution import Distribution
from exactdice.distribution.rolled import cases_of, distribution_of
from exactdice.distribution.tails import Open, Tangled
from exactdice.errors import ExactDiceError
from exactdice.pools.one_die import Thrower, adds_dice, explosions, is_by_face, picked_faces
from exactdice.pools.pool import (
    NO_DICE,
    Cancel,
    Die,
    Face,
    Growing,
    Join,
    Kept,
    Only,
    Pool,
    Shown,
    Thrown,
    joined,
    least_dice,
    like_dice,
    nodes,
    number_of,
    simplified,
)
from exactdice.pools.steps import Clamp, Explode, Keep, Picks, Rank, Reroll, Select, Step, Unique

Listed = Callable[[Pool], Cases[Shown]]
"""Gives the very dice that a pool can show."""
Like = tuple[int | Distribution, Die]
Parted = tuple[int | Distribution, Die, Die]
"""So many dice, the faces that meet a test, and the others."""


def together(pools: Sequence[Cases[Pool]]) -> Cases[Pool]:
    found: Cases[Pool] = sure(NO_DICE)
    for more in pools:
        found = found.combined(lambda *pair: joined(pair), more)
    return found


def so_many(number: int | Distribution, die: Die) -> Cases[Pool]:
    """Where tails are being cut, an endless number of dice loses its own."""
    if Open in die.kinds:
        die = cases_of(distribution_of(die))
    if isinstance(number, Distribution) and Open not in (numbers := cases_of(number)).kinds:
        followed = distribution_of(numbers.without_loss())
        return mixed(
            [(like_dice(followed, die), numbers.all_ways - numbers.lost)], numbers.all_ways
        )
    return like_dice(number, die)


class Group:
    """Dice of one kind, and the steps on them."""

    def __init__(self, faces: tuple[int, ...], listed: Listed) -> None:
        self._faces, self._thrower, self._listed = faces, Thrower(faces), listed

    def pools(self, number: int | Distribution, steps: Sequence[Step]) -> Cases[Pool]:
        """Dice that add dice are left as `Growing`, for which there are closed forms."""
        count = next((n for n, step in enumerate(steps) if not is_by_face(step)), len(steps))
        while count and isinstance(steps[count - 1], Select):
            count -= 1
        if (isinstance(number, Distribution) or number) and any(map(adds_dice, steps[:count])):
            return self._after(sure(Growing(number, self._faces, (*steps[:count],))), steps[count:])
        return self.grown(number, steps)

    def grown(self, number: int | Distribution, steps: Sequence[Step]) -> Cases[Pool]:
        return self._after(so_many(number, self._thrower.plain), steps)

    def _after(self, pools: Cases[Pool], steps: Sequence[Step]) -> Cases[Pool]:
        for step in steps:
            pools = pools.then(partial(self._step, step))
        return pools

    def _step(self, step: Step, pool: Pool) -> Cases[Pool]:
        pay_for(1, 100)
        if isinstance(step, Keep):
            return sure(simplified(Kept(pool, step)))
        if isinstance(step, Select) and is_by_face(step):
            return sure(simplified(Only(pool, self._thrower.test(step))))
        if isinstance(step, Unique):
            return self._unique(pool, step)
        assert isinstance(step, Clamp | Explode | Reroll | Select)
        if isinstance(step, Explode) and step.once and step.most is not None:
            ranks = [pick.amount for pick in step.on if isinstance(pick, Rank)]
            if min(max(ranks, default=0), least_dice(pool)) >= step.most:
                # The cap is reached whatever the dice show, so they need not be listed.
                return together([sure(pool), so_many(step.most, self._thrower.plain)])
        if not isinstance(step, Clamp) and Rank in map(type, _picks(step)):
            return self._listed(pool).then(partial(self._by_rank, step))
        assert not isinstance(step, Select)
        return self._kinds(pool).then(lambda kinds: self._by_face(step, _like_dice(kinds)))

    def _kinds(self, pool: Pool) -> Cases[Pool]:
        """The same as some kinds of like dice."""

        def plain(part: Pool) -> Cases[Pool]:
            if isinstance(part, Only) and isinstance(dice := part.parts[0], Thrown):
                kept = dice.die.given(lambda face: part.fact(face) > 0)
                others = dice.die.given(lambda face: face not in kept.ways)
                if isinstance(dice.number, int) and not (dice.is_endless or dice.is_dealt):
                    return _shares(dice.size, kept, others).then(lambda n: so_many(n, kept))
            is_like = isinstance(part, Shown) or (isinstance(part, Thrown) and not part.is_dealt)
            return sure(part) if is_like else self._listed(part)

        def parted(whole: Pool) -> Cases[Pool]:
            return together([plain(part) for part in _parts(whole)])

        return expanded(pool, self._listed).then(parted)

    # Steps that go by a die's face

    def _by_face(self, step: Clamp | Explode | Reroll, dice: Sequence[Like]) -> Cases[Pool]:
        thrower = self._thrower
        if isinstance(step, Clamp) or (is_by_face(step) and not adds_dice(step)):
            return together([so_many(number, thrower.after(die, [step])) for number, die in dice])
        parts = [(number, *thrower.parted(die, step)) for number, die in dice]
        if isinstance(step, Explode) and step == Explode(step.on) and len(dice) == 1:
            number, die = dice[0]
            if isinstance(number, int) and die.ways == thrower.plain.ways:
                return self._added(step, number)  # A first die is then like any added one.
        if isinstance(step, Reroll):
            return self._capped_reroll(step, parts)
        found = _all_parted(parts, keeps_met=True)
        return found.then(lambda pair: together([sure(pair[0]), self._added(step, pair[1])]))

    def _added(self, step: Explode, runs: int) -> Cases[Pool]:
        """Every run of added dice ends in one that does not explode, after any number that do."""
        go, stop = self._thrower.fresh(step)
        if step.most is not None:
            rolls = _capped(runs, step.most, go, stop)
            return rolls.then(lambda n: together([so_many(n[0], go), so_many(n[1], stop)]))
        if not (runs and go.ways):
            return so_many(runs, stop)
        more = explosions(Fraction(go.all_ways, go.all_ways + stop.all_ways), runs)
        return together([so_many(runs, stop), so_many(more, go)])

    def _capped_reroll(self, step: Reroll, parts: Sequence[Parted]) -> Cases[Pool]:
        """Dice are rerolled in the order thrown, so those that are passed over are like any."""
        thrower, waiting = self._thrower, [met for _, met, _ in parts if met.ways]
        (go, stop), again = thrower.fresh(step), thrower.parted(thrower.plain, step)[0]
        if any(met.chances() != (again if go.ways else waiting[0]).chances() for met in waiting):
            raise ExactDiceError(
                "Which dice a limited reroll takes depends on the order in which they were "
                "rolled, which is known here only for the first modifier."
            )

        def rerolled(pair: tuple[Pool, int]) -> Cases[Pool]:
            rest, runs = pair
            left = waiting[0] if waiting else stop
            return _capped(runs, step.most or 0, go, stop).then(
                lambda n: together([sure(rest), so_many(n[1], stop), so_many(runs - n[1], left)])
            )

        return _all_parted(parts, keeps_met=False).then(rerolled)

    # Steps that need the very dice

    def _by_rank(self, step: Explode | Reroll | Select, pool: Shown) -> Cases[Pool]:
        chosen, plain = picked(pool, _picks(step)), self._thrower.plain
        number, rest = sum(chosen.counts.values()), simplified(Cancel((pool, chosen)))
        if isinstance(step, Select):
            return sure(rest if step.drops else chosen)
        if isinstance(step, Reroll):
            return together([sure(rest), so_many(number, plain)])
        if step.once:
            added = number if step.most is None else min(number, step.most)
            return together([sure(pool), so_many(added, plain)])
        if len(step.on) > 1:
            raise ExactDiceError(
                "Dice that explode without end by rank cannot also explode on another condition."
            )
        return self._pushing_in(step, pool, number)

    def _pushing_in(self, step: Explode, pool: Shown, number: int) -> Cases[Pool]:
        """A new die explodes if it pushes an older one out of the highest or the lowest."""

        def onward(larger: Shown) -> Cases[Pool]:
            new = simplified(Cancel((picked(larger, step.on), picked(pool, step.on))))
            return self._pushing_in(step, larger, sum(_shown(new).counts.values()))

        if not number:
            return sure(pool)
        larger = together([sure(pool), so_many(number, self._thrower.plain)])
        return larger.then(self._listed).then(onward)

    def _unique(self, pool: Pool, step: Unique) -> Cases[Pool]:
        if pool == NO_DICE:
            return sure(pool)
        (number, die), *others = (
            _like_dice(pool) if isinstance(pool, Thrown | Shown) else [(0, None)]
        )
        if others or die is None or not isinstance(number, int) or Open in die.kinds:
            raise ExactDiceError(
                "Which dice repeat an earlier one depends on the order in which they were rolled, "
                "so unique dice cannot also explode, or be kept first."
            )
        plain = self._thrower.plain
        is_fair = die.ways == plain.ways and die.all_ways == len(die.ways)
        if is_fair and step == Unique() and number <= die.all_ways:
            return sure(Thrown(number, die, is_dealt=True))

        def with_another(earlier: Pool) -> Cases[Pool]:
            def repeats(face: Face) -> bool:
                is_tested = not step.on or step.on.holds(number_of(face))
                return is_tested and face in _shown(earlier).counts

            fresh = plain if step.once else plain.given(lambda face: not repeats(face))
            if not fresh.ways and any(map(repeats, die.ways)):
                raise ExactDiceError(
                    "This roll can never end: there are too few faces to be unique."
                )
            last = die.then(lambda face: fresh if repeats(face) else sure(face))
            return last.mapped(lambda face: joined([earlier, Shown({face: 1})]), 60 + number)

        pools: Cases[Pool] = sure(NO_DICE)
        for _ in range(number):
            pools = pools.then(with_another)
        return pools


def expanded(pool: Pool, listed: Listed) -> Cases[Pool]:
    """The pool with like dice in place of those that grow."""
    if isinstance(pool, Growing):
        return Group(pool.faces, listed).grown(pool.number, pool.steps)
    if not any(isinstance(node, Growing) for node in nodes(pool)):
        return sure(pool)
    return one_of_each(expanded(part, listed) for part in pool.parts).mapped(pool.with_parts, 50)


def _parts(pool: Pool) -> Sequence[Pool]:
    if isinstance(pool, Only) and isinstance(pool.parts[0], Join):
        return [simplified(Only(part, pool.test)) for part in pool.parts[0].parts]
    return pool.parts if isinstance(pool, Join) else [pool]


def _like_dice(pool: Pool) -> list[Like]:
    dice: list[Like] = []
    for part in _parts(pool):
        if isinstance(part, Thrown):
            dice.append((part.number, part.die))
        else:
            dice += [(count, sure(face)) for face, count in _shown(part).counts.items()]
    return dice


def _shown(pool: Pool) -> Shown:
    if not (isinstance(pool, Shown) and pool.is_plain):
        raise Tangled
    return pool


def _picks(step: Explode | Reroll | Select) -> Picks:
    return step.picks if isinstance(step, Select) else step.on


def picked(pool: Shown, picks: Picks) -> Shown:
    """The dice that any of these picks."""
    ranks = [pick for pick in picks if isinstance(pick, Rank)]
    keeps = [Keep(r.amount) if r.end == "highest" else Keep(None, r.amount) for r in ranks]
    parts: list[Pool] = [Kept(pool, keep) for keep in keeps]
    if not ranks or len(ranks) < len(picks):
        parts.append(Only(pool, picked_faces(picks)))
    found = [_shown(simplified(part)) for part in parts]
    return Shown(reduce(or_, [Counter(s.counts) for s in found])) if found[1:] else found[0]


def _shares(number: int, met: Die, others: Die) -> Cases[int]:
    """How many of so many dice show the first faces."""
    pay_for(number, number // 8)
    ways = (
        comb(number, k) * met.all_ways**k * others.all_ways ** (number - k)
        for k in range(number + 1)
    )
    return Cases({k: count for k, count in enumerate(ways) if count})


def _all_parted(parts: Sequence[Parted], *, keeps_met: bool) -> Cases[tuple[Pool, int]]:
    """Like dice as two kinds each, with the number that are of a first kind."""
    found: Cases[tuple[Pool, int]] = sure((NO_DICE, 0))
    for part in parts:
        pairs = _parted(part, keeps_met)
        found = found.combined(lambda a, b: (joined([a[0], b[0]]), a[1] + b[1]), pairs)
    return found


def _parted(part: Parted, keeps_met: bool) -> Cases[tuple[Pool, int]]:
    number, met, others = part
    if not met.ways:
        return so_many(number, others).mapped(lambda pool: (pool, 0))
    if not isinstance(number, int):
        if number.max_result is None:
            raise Tangled
        return cases_of(number).then(lambda n: _parted((number_of(n), met, others), keeps_met))

    def with_so_many(count: int) -> Cases[tuple[Pool, int]]:
        kinds = [so_many(count * keeps_met, met), so_many(number - count, others)]
        return together(kinds).mapped(lambda pool: (pool, count), 100)

    return _shares(number, met, others).then(with_so_many)


def _capped(runs: int, most: int, go: Die, stop: Die) -> Cases[tuple[int, int]]:
    """How many new dice go on and how many stop, until every run has stopped or none is left."""
    one = _shares(1, go, stop)

    def roll(counts: tuple[int, int]) -> Cases[tuple[int, int]]:
        gone, stopped = counts
        return (
            sure(counts) if stopped == runs else one.mapped(lambda g: (gone + g, stopped + 1 - g))
        )

    found = sure((0, 0))
    for _ in range(most if go.ways else min(most, runs)):
        found = found.then(roll)
    return found
