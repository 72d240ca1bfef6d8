"""What a player goes by when they choose: names, sums of them, and what is read of their pools."""

from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import suppress

from exactdice.distribution.tails import Tangled, Undecided
from exactdice.errors import ExactDiceError
from exactdice.notation.evaluate.code import Coder, Sure
from exactdice.notation.evaluate.scope import Shared, Unread
from exactdice.notation.evaluate.terms import Operation, Pattern, Tally, Term, Variable
from exactdice.notation.evaluate.values import Seen, Value
from exactdice.notation.syntax.tree import Expression, Name, shown


def in_view(
    terms: Sequence[Term], used: Set[str], code: Coder
) -> Callable[[Sequence[Value]], Seen]:
    """A function of the values of the names that are used, in the order of the names."""
    inside = (part for term in terms for part in term.walk() if part.names and part.names <= used)
    codes = [(term.node, code(term)) for term in inside if _is_telling(term)]
    readers = [(node, found.value) for node, found in codes if node and isinstance(found, Sure)]
    order = sorted(used)

    def seen(values: Sequence[Value]) -> Iterator[tuple[Expression, Value]]:
        names = dict(zip(order, values, strict=True))
        yield from [(Name(name), value) for name, value in names.items() if shown(name)]
        for node, reader in readers:
            # What no option has needed to know is left unread.
            with suppress(Unread, Undecided, Shared, Tangled, ExactDiceError):
                yield node, reader(names)

    return lambda values: tuple(seen(values))


def _is_telling(term: Term) -> bool:
    if isinstance(term, Operation) and term.name == "+" and len(term.names) > 1:
        return all(isinstance(part, Variable | Operation) for part in term.walk())
    return isinstance(term, Tally | Pattern)
