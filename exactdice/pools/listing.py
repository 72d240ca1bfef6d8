"""Every way for a small pool to fall, as the dice that it then shows."""

from collections.abc import Callable
from math import comb, prod
from typing import cast

from exactdice.distribution.cases import Cases, one_of_each, sure
from exactdice.pools import dispatch
from exactdice.pools.pool import (
    NOBODY,
    Cancel,
    Face,
    Growing,
    Pool,
    Shown,
    Thrown,
    fixed_size,
    most_dice,
    nodes,
    simplified,
)
from exactdice.pools.readings import Listing


def most_throws(pool: Pool) -> int | None:
    """A bound on their number, or None if the pool is endless or something is known of it."""
    throws = 1
    for node in nodes(pool):
        if isinstance(node, Growing) or (isinstance(node, Shown) and not node.is_plain):
            return None
        if isinstance(node, Thrown):
            if node.tag or node.is_endless:
                return None
            throws *= comb(node.size + len(node.die.ways) - isinstance(node.number, int), node.size)
    return throws


def throws_of(pool: Pool, faces: Callable[[Pool], set[Face]]) -> int:
    """A bound on the different dice that a finite pool can show, whatever it is made from."""
    size, kinds = most_dice(pool), len(faces(pool))
    if isinstance(pool, Cancel):
        return min(comb(size + kinds, size), prod(throws_of(part, faces) for part in pool.parts))
    return (
        1
        if isinstance(pool, Shown)
        else comb(size + kinds - (fixed_size(pool) is not None and kinds > 0), size)
    )


class Lister:
    """It remembers what it has listed."""

    def __init__(self) -> None:
        self._known: dict[Pool, Cases[Shown]] = {}
        self._every: dict[Pool, Pool] = {}

    def throws(self, pool: Pool) -> Cases[Shown]:
        if pool not in self._known:
            self._known[pool] = cast(Cases[Shown], self._throws(pool))
        return self._known[pool]

    def _throws(self, pool: Pool) -> Cases[Pool | int]:
        if isinstance(pool, Shown):
            return sure(pool)
        if isinstance(pool, Thrown) and pool.number == 1:
            return pool.die.mapped(lambda face: Shown({face: 1}))
        if isinstance(pool, Thrown):
            listing = Listing(pool.tagged((NOBODY, 0)), {f: f for f in pool.die.ways}, pool.size)
            return dispatch.joint([listing]).mapped(lambda values: values[0])
        parts = one_of_each(map(self.throws, pool.parts))
        return parts.mapped(lambda shown: self._shared(simplified(pool.with_parts(shown))), 50)

    def _shared(self, throw: Pool) -> Pool:
        """Equal throws are one object, which is the quickest to look up."""
        return self._every.setdefault(throw, throw)
