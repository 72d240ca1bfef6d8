"""Rules that ask only which dice are equal, and never what they show.

Such a rule gives the same for {1, 1, 4} as for {6, 6, 2}, so it is followed once for "a pair and an
odd die". The 462 throws of 6d6 have just 11 such shapes.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence, Set
from typing import TypeVar

from exactdice.notation.evaluate.code import Names
from exactdice.notation.evaluate.lowering import Body
from exactdice.notation.evaluate.terms import (
    Branch,
    Choose,
    Invoke,
    Let,
    Make,
    Pattern,
    Tally,
    Term,
    Throw,
    Variable,
)
from exactdice.notation.evaluate.values import Use, Value, are_seen
from exactdice.pools.pool import Shown

Found = TypeVar("Found")

_BLIND_MAKERS = ("join", "sets", "cancel", "without")
_BLIND_TERMS = (Throw, Make, Variable, Let, Branch, Invoke)


def ignores_faces(main: Term, bodies: Mapping[Use, Body]) -> bool:
    """Whether the faces of its pools could be shuffled, and no result change."""
    terms = terms_of(main, bodies)
    names = {term.name for term in terms if isinstance(term, Variable) and term.is_pool}
    if not names or any(isinstance(term, Choose) for term in terms):
        return False
    pools = [body.term for use, body in bodies.items() if use.as_pool]
    for term in terms:
        wanted = list(_blind_pools(term, names, bodies))
        is_own_roll = isinstance(term, Tally) and isinstance(term.parts[0], Throw)
        if not is_own_roll and any(part.is_pool and part not in wanted for part in term.parts):
            return False
        pools += wanted
    # A number that stands for a pool is a die with that very face.
    if not all(pool.is_pool and type(pool) in _BLIND_TERMS for pool in pools):
        return False
    throws = [pool for pool in pools if isinstance(pool, Throw)]
    return (
        all(pool.how in _BLIND_MAKERS for pool in pools if isinstance(pool, Make))
        and all(_is_fair(throw) for throw in throws)
        and len({throw.faces for throw in throws}) == 1
    )


def rerolls(main: Term, bodies: Mapping[Use, Body]) -> bool:
    """Whether a number of dice is worked out. Then shapes are cheaper than readings."""
    return any(isinstance(term, Throw) and term.names for term in terms_of(main, bodies))


def terms_of(main: Term, bodies: Mapping[Use, Body]) -> list[Term]:
    return [term for root in (main, *(b.term for b in bodies.values())) for term in root.walk()]


def _blind_pools(term: Term, names: set[str], bodies: Mapping[Use, Body]) -> Iterator[Term]:
    """The parts that it takes as pools without looking at their faces."""
    match term:
        case Make() if term.how in _BLIND_MAKERS:
            yield from term.parts[: term.pools]
        case Tally(how="size") | Pattern(name="matches"):
            yield term.parts[0]
        case Branch(is_pool=True):
            yield from term.parts[1:]
        case Let():
            yield from term.parts[0 if term.name in names else 1 : 2 if term.is_pool else 1]
        case Invoke() if type(term) is Invoke:
            given = zip(bodies[term.use].parameters, term.parts, strict=True)
            yield from (part for name, part in given if name in names)


def _is_fair(throw: Throw) -> bool:
    return not (throw.steps or throw.parts[1:]) and len(set(throw.faces)) == len(throw.faces)


def once_per_shape(run: Callable[[Names], Found], used: Set[str]) -> Callable[[Names], Found]:
    known: dict[Hashable, Found] = {}
    order = sorted(used)

    def remembered(names: Names) -> Found:
        values = tuple([names[name] for name in order])
        if not are_seen(values):
            return run(names)
        if (key := _shape(values)) not in known:
            known[key] = run(names)
        return known[key]

    return remembered


def _shape(values: Sequence[Value]) -> tuple[Hashable, ...]:
    """What is left of values that are all seen, when the faces lose their names."""
    pools = [value.counts for value in values if type(value) is Shown]
    others = [None if type(value) is Shown else value for value in values]
    if len(pools) == 1:
        return *others, *sorted(pools[0].values())
    faces = {face for counts in pools for face in counts}
    return *others, *sorted([tuple([counts.get(face, 0) for counts in pools]) for face in faces])
