"""What can be picked from a pool, in the order that breaks ties."""

from collections import Counter
from collections.abc import Mapping
from math import prod
from typing import cast

from exactdice import limits
from exactdice.distribution.tails import Tangled
from exactdice.errors import ExactDiceError
from exactdice.notation.evaluate.values import Members, Named, Value
from exactdice.pools.pool import Face, Shown
from exactdice.series import work

Picks = Mapping[Members, Value]
"""Each pick, and what the name then stands for."""


def members_of(pool: Shown) -> Members:
    if not pool.is_plain:
        raise Tangled
    size = limits.at_most(sum(pool.counts.values()), limits.DICE, "The size of a pool to pick from")
    work.spend(work.SLOT * size)
    faces = sorted(pool.counts, key=lambda face: (isinstance(face, str), face))
    return cast(Members, tuple([face for face in faces for _ in range(pool.counts[face])]))


def single_members(members: Members) -> Picks:
    """The lowest first."""
    if not members:
        raise ExactDiceError(
            "One member is to be picked from a pool that can be empty. "
            "Say what happens then, as in if size(p) = 0 then 0 else choose one x of p: x."
        )
    return {(m,): Named(m) if isinstance(m, str) else m for m in members}


def parts_of(members: Members) -> Picks:
    """Those with most members first, and of those, the one whose highest members are higher."""
    counts = Counter(members)
    number = prod([count + 1 for count in counts.values()])
    work.spend(work.outcomes(number) + work.SLOT * number * len(members) // 4)
    parts: list[Members] = [()]
    for face, count in counts.items():
        parts = [(face,) * taken + part for taken in range(count + 1) for part in parts]
    return dict(map(_rising, sorted(parts, key=len)[::-1]))


@work.cached(4096)
def _rising(part: Members) -> tuple[Members, Shown]:
    """Equal parts of different pools share one object."""
    return part[::-1], Shown(Counter[Face](part))
