"""What can be picked from a pool, in the order that breaks ties."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from math import prod
from typing import cast

from exactdice import limits
from exactdice.distribution.tails import Tangled
from exactdice.errors import ExactDiceError
from exactdice.notation.evaluate.values import Members, Named, Value
from exactdice.pools.pool import Face, Shown
from exactdice.series import work

Picks = Sequence[tuple[Members, Value]]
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
    return [((m,), Named(m) if isinstance(m, str) else m) for m in dict.fromkeys(members)]


def parts_of(members: Members) -> Picks:
    """Those with most members first, and of those, the one whose highest members are higher."""
    counts = Counter[Face](reversed(members))
    number = prod([count + 1 for count in counts.values()])
    work.spend(work.outcomes(number) + work.SLOT * number * len(members))
    takings = product(*[range(count, -1, -1) for count in counts.values()])
    faces = tuple(counts)
    return [_part(faces, taken) for taken in sorted(takings, key=sum, reverse=True)]


@work.cached(4096)
def _shared(members: Members) -> tuple[Members, Shown]:
    """Equal parts of different pools are one object, which is the quickest to look up."""
    return members, Shown(Counter[Face](members))


def _part(faces: Sequence[Face], taken: Sequence[int]) -> tuple[Members, Shown]:
    falling = [face for face, count in zip(faces, taken, strict=True) for _ in range(count)]
    return _shared(cast(Members, tuple(reversed(falling))))
