"""A roll with one of its numbers wrong, in any game: the query says the numbers."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

from exactdice import limits
from exactdice.checker.ranks import spans
from exactdice.checker.sample import Sample
from exactdice.errors import ExactDiceError
from exactdice.query.question import Question
from exactdice.query.vocabulary import Vocabulary
from exactdice.series.work import Share

_NUMBER = re.compile(r'"[^"]*"|\{[^}]*\}|([-+]?[0-9]+)')
_PADDING = re.compile(r"\+0(?= |$)")
_NEAR = 6
_MOST_NUMBERS = 8
_REAL_DICE = (2, 3, 4, 6, 8, 10, 12, 20, 30, 100)
_NOUNS = {
    "dice": "number of dice",
    "pool": "number of dice",
    "sides": "number of sides",
    "kept": "number of dice kept",
    "dropped": "number of dice dropped",
    "successes needed": "number of successes needed",
    "rolls": "number of rolls",
}


class Number(NamedTuple):
    before: str
    written: str
    after: str
    name: str = ""
    """Such as "the difficulty"."""
    plausible: Container[int] = ()
    """The values that someone could have meant."""

    def query(self, change: int) -> str:
        value = int(self.written) + change
        return f"{self.before}{value:{'+' if self.written[0] in '+-' else ''}}{self.after}"

    def axis(self, words: Vocabulary) -> str:
        """What a grid would call it, were it a range."""
        last = self.written.lstrip("-") if self.after.startswith("d") else self.written
        return words.asked(f"{self.before}{self.written}..{last}{self.after}").axes[0].name

    def in_context(self) -> str:
        """Such as 'the 3 in "ro<3"'."""
        signs = re.split(r"[0-9\s(),]", self.before)[-1].lstrip("+-")
        following = re.split(r"(?!d[0-9]|[0-9*/])", self.after, maxsplit=1)[0]
        if signs or following:
            return f'the {self.written} in "{signs}{self.written}{following}"'
        return f'the {self.written} after "{self.before.strip()}"'


def numbers_in(question: Question, words: Vocabulary) -> dict[tuple[str, int], Number]:
    """Each by its axis, and by how many of that axis come before it."""
    query = question.with_every_number()
    is_padded = query != str(question)
    numbers: dict[tuple[str, int], Number] = {}
    latest: dict[str, int] = {}
    for found in _NUMBER.finditer(query):
        with suppress(ExactDiceError, IndexError):
            after = query[found.end() :]
            after = _PADDING.sub("", after, count=1) if is_padded else after
            number = Number(query[: found.start()], found[1] or "", after)
            if number.written and len(numbers) < _MOST_NUMBERS:
                axis = number.axis(words)
                if axis in ("dice", "number") and number.written[0] in "+-":  # an operator
                    number = Number(number.before + number.written[0], number.written[1:], after)
                latest[axis] = int(number.written)
                place = axis, sum(axis == earlier for earlier, _ in numbers)
                numbers[place] = number._replace(plausible=_plausible(axis, latest))
    alike = Counter(axis for axis, _ in numbers)
    return {
        (axis, place): number._replace(name=_name(number, axis, place, alike[axis]))
        for (axis, place), number in numbers.items()
    }


def _name(number: Number, axis: str, place: int, alike: int) -> str:
    """Of several modifiers, the last is the whole roll's."""
    is_the_one = alike == 1 or (axis == "modifier" and place == alike - 1)
    if axis in ("face", "number") or not is_the_one:
        return number.in_context()
    side, opposing, noun = axis.rpartition("opposing ")
    return f"the {side}{opposing}{_NOUNS.get(noun, noun)}"


def _plausible(axis: str, latest: Mapping[str, int]) -> Container[int]:
    """Nobody means an 11 on a d10, a d13, or to keep five dice of four."""
    if axis == "sides":
        return _REAL_DICE
    if axis not in ("dice", "face", "kept", "dropped", "number"):
        return range(-limits.NUMBER, limits.NUMBER)
    most = latest.get({"face": "sides", "kept": "dice", "dropped": "dice"}.get(axis, ""))
    return range(min(latest[axis], 1), most + 1 if most and latest[axis] <= most else limits.NUMBER)


def changes(number: Number, sample: Sample, words: Vocabulary) -> Iterator[int]:
    """Every small change, and those far ones that would centre the roll on its results."""
    lean = cache(partial(_lean, number, sample, words))
    found = {change for size in range(1, _NEAR + 1) for change in (size, -size)}
    for near in (_NEAR, -_NEAR):
        start = lean(near)
        if start is None or start * (lean(0) or 0) <= 0 or abs(start) > abs(lean(0) or 0):
            continue
        # Double the change until it overshoots, and then halve the gap.
        far = 2 * near
        while abs(far) < limits.SIDES and (lean(far) or 0) * start > 0:
            near, far = far, 2 * far
        while abs(far - near) > 1:
            middle = (near + far) // 2
            near, far = (middle, far) if (lean(middle) or 0) * start > 0 else (near, middle)
        found.update(range(far - _NEAR // 2, far + _NEAR // 2 + 1))
    meant = (change for change in found - {0} if int(number.written) + change in number.plausible)
    yield from sorted(meant, key=abs)


def _lean(number: Number, sample: Sample, words: Vocabulary, change: int) -> float | None:
    """Above 0 if the results are high for the changed roll. None if there is no such roll."""
    try:
        with Share(limits.QUERY_WORK // 4):
            odds = sample.reported(words.parse_strictly(number.query(change)).solve())
    except ExactDiceError:
        return None
    return sum(sample.counts[r] * span.lead for r, span in spans(sample.counts, odds).items())
