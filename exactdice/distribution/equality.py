"""Whether two rolls have the same chances, however each is held."""

from fractions import Fraction

from exactdice.distribution.arithmetic import Repeated
from exactdice.distribution.closed import Closed
from exactdice.distribution.form import Form
from exactdice.distribution.recipe import Recipe
from exactdice.errors import LimitError
from exactdice.series import work
from exactdice.series.series import ZERO

_TAIL = Fraction(1, 10**6)


def are_equal(left: Form, right: Form) -> bool:
    if left is right or _have_one_recipe(left, right):
        return True
    if left.ends != right.ends or _differ_in_the_middle(left, right):
        return False
    are_closed = isinstance(left, Closed) and isinstance(right, Closed)
    if None not in left.ends and left.known == right.known == 1 and not are_closed:
        return dict(left.listed().items()) == dict(right.listed().items())
    try:
        return (left.weights() - right.weights()).is_zero()
    except LimitError as error:
        unproved = (
            "These rolls agree as far as they were compared, "
            "but proving them equal is past the limit on work"
        )
        raise LimitError(work.excuse(unproved, error)) from None


def _have_one_recipe(left: Form, right: Form) -> bool:
    if not (isinstance(left, Recipe) and isinstance(right, Recipe)):
        return False
    if (type(left), left.settings) != (type(right), right.settings):
        return False
    is_symmetric = left.settings is None and type(left) is not Repeated
    orders = [right.parts, right.parts[::-1]] if is_symmetric else [right.parts]
    return len(left.parts) == len(right.parts) and any(
        all(map(_are_one_part, left.parts, parts)) for parts in orders
    )


def _are_one_part(left: Form, right: Form) -> bool:
    if left.depth == right.depth == 0:
        return are_equal(left, right)
    return left is right or _have_one_recipe(left, right)


def _differ_in_the_middle(left: Form, right: Form) -> bool:
    if left.depth == right.depth == 0:
        return (left.mean(), left.variance()) != (right.mean(), right.variance())
    shown = range(left.quantile(_TAIL), left.quantile(1 - _TAIL) + 1)
    mine, theirs = dict(left.items(shown)), dict(right.items(shown))
    doubt = 2 - left.known - right.known
    gaps = (mine.get(k, ZERO) - theirs.get(k, ZERO) for k in mine.keys() | theirs.keys())
    return any(abs(gap) > doubt for gap in gaps)
