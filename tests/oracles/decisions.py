"""Random rules that go round, and random choices, each worked out in the plainest way."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product

from tests.oracles.programs import SIGNS


def loop(random):
    """A rule's text, and for each of its states the (amount added, next state) on each face."""
    size, sign = random.randint(1, 4), random.choice([1, 1, -1])
    moves = [
        [(sign * random.randint(0, 2), random.choice([None, *range(size)])) for _ in range(3)]
        for _ in range(size)
    ]

    def written(added, after):
        forms = [f"{added} + f({after})", f"f({after}) - {-added}", f"g({after}, {added})"]
        return str(added) if after is None else random.choice(forms)

    def branches(name, options):
        *tested, last = options
        return "".join(f"if {name} = {n} then ({o}) else " for n, o in enumerate(tested)) + last

    states = [branches("r", [written(*move) for move in faces]) for faces in moves]
    return f"f(s) = (r = 1d3-1; {branches('s', states)}); g(s, n) = n + f(s); f(0)", moves


def unrolled(moves, rounds):
    """The chance of each total among the games that end within so many rounds."""
    ended, going = Counter(), Counter({(0, 0): Fraction(1)})
    for _ in range(rounds):
        before, going = going, Counter()
        for (state, total), chance in before.items():
            for added, after in moves[state]:
                if after is None:
                    ended[total + added] += chance / 3
                else:
                    going[after, total + added] += chance / 3
    return ended


def may_never_end(moves):
    def reached(state):
        found = {state}
        for _ in moves:
            found |= {after for s in found if s is not None for _, after in moves[s]}
        return found

    return any(None not in reached(state) for state in reached(0) - {None})


def choice(random, names=("foe",), depth=3):
    """Its text, and the chances under best play, given the names and what each result is worth."""
    kind = random.choice(["name", "name", "choose", "choose", "pick", "if"]) if depth else "end"
    if kind == "name":
        name, (dice, values) = f"n{depth}", random.choice(list(_NAMED.items()))
        text, play = choice(random, (*names, name), depth - 1)
        return f"({name} = {dice}; {text})", lambda seen, worth: mixed(
            play({**seen, name: value}, worth) for value in values
        )
    name = random.choice(names)
    who, best = random.choice([("choose", max), ("choose", max), ("oppose", min)])

    def best_of(options, worth):
        return best(options, key=lambda found: sum(p * worth(k) for k, p in found.items()))

    if kind == "pick":
        how, picked = random.choice(["one", "some"]), f"k{depth}"
        text, play = choice(random, (*names, picked), depth - 1)
        return f"({who} {how} {picked} of join({name}, 2): {text})", lambda seen, worth: best_of(
            [play({**seen, picked: k}, worth) for k in picks(how, (*seen[name], 2))], worth
        )
    if kind == "end":
        sides, times = random.randint(1, 4), random.randint(-1, 1)
        return f"1d{sides} + {times}*highest({name})", lambda seen, _: mixed(
            {face + times * max(seen[name], default=0): 1} for face in range(1, sides + 1)
        )
    (first, one), (second, other) = (choice(random, names, depth - 1) for _ in range(2))
    if kind == "if":
        sign = random.choice(list(SIGNS))
        return f"(if {name} {sign} 3 then {first} else {second})", lambda seen, worth: (
            one if SIGNS[sign](sum(seen[name]), 3) else other
        )(seen, worth)
    return f"{who}({first}, {second})", lambda seen, worth: best_of(
        (one(seen, worth), other(seen, worth)), worth
    )


def picks(how, pool):
    """In the order that breaks ties."""
    if how == "one":
        return [(member,) for member in sorted(set(pool))]
    parts = {k for n in range(len(pool) + 1) for k in combinations(sorted(pool, reverse=True), n)}
    return sorted(parts, key=lambda part: (len(part), part), reverse=True)


_NAMED = {"1d3": [(1,), (2,), (3,)], "2d2": [(1, 1), (1, 2), (2, 1), (2, 2)]}


def mixed(options):
    options, found = list(options), Counter()
    for option in options:
        for result, chance in option.items():
            found[result] += Fraction(chance, len(options))
    return found


class Game:
    """A random game that goes round, which is solved by trying every policy against every reply.

    `throws[state]` has, for each throw, whether the opponent picks and the options. An option is
    a list of equally likely moves, each of which is (amount added, next state or None).
    """

    def __init__(self, random, adds):
        self._random, self._adds, self._size = random, adds, random.randint(1, 3)
        texts, self.throws = zip(*(self._state() for _ in range(self._size)), strict=True)
        self.text = "".join(f"f{n}() = {text}; " for n, text in enumerate(texts)) + "f0()"

    def _move(self):
        random = self._random
        after = random.choice([None, *range(self._size)])
        added = random.randint(-1, 3) if after is None or self._adds else 0
        if after is None:
            return str(added), (added, None)
        forms = [f"{added} + f{after}()", f"f{after}() - {-added}"] if added else [f"f{after}()"]
        return random.choice(forms), (added, after)

    def _option(self):
        (first, one), (second, other) = self._move(), self._move()
        if self._random.random() < 0.25:
            return first, [one]
        return f"(if 1d3 = 1 then {first} else {second})", [one, other, other]

    def _state(self):
        random = self._random
        who, how = random.choice(["choose", "oppose"]), random.choice(["", "one", "some"])
        texts, options = zip(*(self._option() for _ in range(3)), strict=True)
        if not how:
            return f"{who}({', '.join(texts)})", [(who == "oppose", options)]
        pool, throws = random.choice(_POOLS[how])
        body = f"if sum(k) % 3 = 0 then {texts[0]} else if sum(k) % 3 = 1 then {texts[1]}"
        offers = [{sum(k) % 3 for k in picks(how, throw)} for throw in throws]
        return f"{who} {how} k of {pool}: {body} else {texts[2]}", [
            (who == "oppose", [options[n] for n in offer]) for offer in offers
        ]

    def worth(self, of_ending, best):
        """None if some way of playing may never end. `best` is max or min."""
        turns = [turn for throws in self.throws for turn in throws]
        replies = {}
        for policy in product(*(range(len(options)) for _, options in turns)):
            taken = iter([options[n] for n, (_, options) in zip(policy, turns, strict=True)])
            moves = [mixed(_shares(next(taken)) for _ in throws) for throws in self.throws]
            if may_never_end(moves):
                return None
            own = tuple(n for n, (opposed, _) in zip(policy, turns, strict=True) if not opposed)
            replies.setdefault(own, []).append(_value(moves, of_ending))
        return best(map(min if best is max else max, replies.values()))


_POOLS = {
    "one": [("2d2", _NAMED["2d2"]), ("{1d3, 3}", [(1, 3), (2, 3), (3, 3)])],
    "some": [("1d2", [(1,), (2,)]), ("{1, 2}", [(1, 2)])],
}


def _shares(moves):
    return {move: Fraction(count, len(moves)) for move, count in Counter(moves).items()}


def _value(moves, of_ending):
    """Of state 0. Each other state in turn is put in terms of the rest, and None holds a sum."""
    rows = [Counter() for _ in moves]
    for row, chances in zip(rows, moves, strict=True):
        for (added, after), chance in chances.items():
            row[None] += chance * (of_ending(added) if after is None else added)
            row.update({} if after is None else {after: chance})
    for state in reversed(range(len(rows))):
        leaving = 1 - rows[state].pop(state, 0)
        solved = {after: share / leaving for after, share in rows[state].items() if leaving}
        for row in rows[:state]:
            chance = row.pop(state, 0)
            row.update({after: chance * share for after, share in solved.items()})
    return solved[None]
