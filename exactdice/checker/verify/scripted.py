"""A `random.Random` whose chance comes from a script.

CPython's own methods run on top of `_randbelow`, `getrandbits` and `random`, so whatever they
refuse is refused here in the same words. A method is replaced only for arguments that CPython
takes, to note the face that was drawn and to save time.
"""

from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import Any

from exactdice.checker.simulator import unwrapped
from exactdice.checker.verify.draws import Draws, Option, Weighted
from exactdice.checker.verify.uniform import Uniform, meant

_WIDEST = 1 << 32
_REAL_RANDOM, _REAL_SEED = Random.random, Random.seed


class Scripted(Random):
    def __init__(self, draws: Draws) -> None:
        self._draws, self._draw = draws, draws.draw
        self.is_loading = True
        """While a file loads, whatever it rolls for itself is plain chance."""
        self.rolled_while_loading = False
        super().__init__()
        _REAL_SEED(self, 0)

    def _refuse(self, doing: str) -> None:
        if not self.is_loading:
            self._draws.refuse(f"it {doing} while it rolls, so its dice may not be random")

    def seed(self, a: object = None, version: int = 2) -> None:
        if a is not None:
            self._refuse("seeds the random source")

    def getstate(self) -> tuple[int, ...]:
        self._refuse("saves the random source's state")
        return super().getstate()

    def setstate(self, state: object) -> None:
        self._refuse("sets the random source's state")

    def random(self) -> Any:
        if self.is_loading:
            self.rolled_while_loading = True
            return _REAL_RANDOM(self)
        self._draws.uses_floats = True
        return Uniform(self._draws, [0, 1, 1, 0])

    def _randbelow(self, n: int) -> int:
        if self.is_loading:
            return int(Fraction(self.random()) * n)
        if n > _WIDEST:
            self._draws.refuse("it draws among more numbers at once than can be followed")
        return self._draw(range(n))

    def getrandbits(self, k: int, /) -> int:
        return self._randbelow(1 << k)

    def randint(self, a: int, b: int) -> int:
        if type(a) is type(b) is int and 0 <= b - a < _WIDEST and not self.is_loading:
            return self._draw(range(a, b + 1))
        return super().randint(a, b)

    def randrange(self, *numbers: Any, **named: Any) -> int:
        return self._noted(super().randrange(*numbers, **named))

    def choice(self, seq: Any) -> Any:
        return self._noted(super().choice(seq))

    def _noted(self, value: Option) -> Option:
        """CPython drew a place among the options. A report wants what stood there."""
        if not self.is_loading:
            self._draws.faces[len(self._draws.options) - 1] = value
        return value

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        if self.is_loading:
            return super().choices(population, weights, cum_weights=cum_weights, k=k)
        weights = list(weights) if hasattr(weights, "__iter__") else weights
        super().choices(population, weights, cum_weights=cum_weights, k=0)  # for its errors
        if weights is None and cum_weights is None:
            return [self.choice(population) for _ in range(k)]
        given = list(map(unwrapped, cum_weights if weights is None else weights))
        if any(isinstance(w, float) and not w.is_integer() for w in given) and len(set(given)) > 1:
            self._draws.uses_floats = True
        exact = [Fraction(meant(weight)) for weight in given]
        steps = [b - a for a, b in pairwise([Fraction(0), *exact])] if weights is None else exact
        if min(steps) < 0:
            self._draws.refuse("it gives choices() a negative weight")
        places = Weighted(list(enumerate(steps)))
        return [self._noted(population[self._draw(places)]) for _ in range(k)]
