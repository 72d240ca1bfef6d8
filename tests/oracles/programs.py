"""Random programs, each with its text and a function that plays it with real dice.

The function is given `pick`, which chooses one of some values. Trying every way in which the
picks can fall gives the exact chances. A pool is a list, and nothing is ever worked out cleverly.
"""

import operator
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import reduce
from math import ceil, floor

SIGNS = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class TooLong(Exception):
    pass


class TooFaint(Exception):
    pass


def chances(play, most_paths=3000, faintest=0):
    """Paths that grow fainter than the given chance are left out."""
    found, left = Counter(), [()]
    for _ in range(most_paths):
        path, depth, ways = list(left.pop()), 0, 1

        def pick(values, path=path):
            nonlocal depth, ways
            ways *= len(values)
            if faintest and ways * faintest > 1:
                raise TooFaint
            if depth == len(path):
                left.extend((*path, other) for other in range(1, len(values)))
                path.append(0)
            depth += 1
            return values[path[depth - 1]]

        with suppress(TooFaint):
            found[play(pick)] += Fraction(1, ways)
        if not left:
            return found
    raise TooLong


def total(value):
    return sum(value) if isinstance(value, list) else value


def as_pool(value):
    return sorted(value, reverse=True) if isinstance(value, list) else [value]


def longest_run(pool):
    runs = (next(n for n in range(99) if face + n not in pool) for face in pool)
    return max(runs, default=0)


def half_away(value):
    return floor(abs(value) + Fraction(1, 2)) * (1 if value >= 0 else -1)


ARITHMETIC = {
    "({} + {})": operator.add,
    "({} - {})": operator.sub,
    "max({}, {})": max,
    "min({}, {})": min,
    **{f"(({{}}) {sign} ({{}}))": lambda a, b, f=f: int(f(a, b)) for sign, f in SIGNS.items()},
}
FINITE_ARITHMETIC = {
    "({} * {})": operator.mul,
    "abs({} - {})": lambda a, b: abs(a - b),
    "floor({} / (abs({}) + 1))": lambda a, b: a // (abs(b) + 1),
    "ceil({} / 2 + {})": lambda a, b: ceil(Fraction(a, 2) + b),
    "round(({} - {}) / 2)": lambda a, b: half_away(Fraction(a - b, 2)),
    "({} % (abs({}) + 2))": lambda a, b: a % (abs(b) + 2),
    "(({}) > 2 and not ({}) = 1)": lambda a, b: int(a > 2 and b != 1),
    "(({}) < 2 or ({}) = 3)": lambda a, b: int(a < 2 or b == 3),
}
# In a template, P is a pool, N a number, and K a count from 0 to 2.
READERS = {
    "sum(P)": sum,
    "size(P)": len,
    "count(P, >=2)": lambda p: sum(face >= 2 for face in p),
    "count(P, =1)": lambda p: p.count(1),
    "nth(P, 2)": lambda p: [*p, 0, 0][1],
    "sum(highest(P))": lambda p: sum(p[:1]),
}
FINITE_READERS = {
    "count(P, <N)": lambda p, n: sum(face < n for face in p),
    "count(P, ={1, N})": lambda p, n: sum(face in (1, n) for face in p),
    "count(P, <>{2, 3})": lambda p: sum(face not in (2, 3) for face in p),
    "matches(P)": lambda p: max(Counter(p).values(), default=0),
    "run(P)": longest_run,
    "wins(P, P)": lambda p, q: sum(a > b for a, b in zip(p, q, strict=False)),
}
MAKERS = {
    "join(P, P)": operator.add,
    "highest(P, K)": lambda p, k: p[:k],
    "lowest(P, K)": lambda p, k: p[::-1][:k],
    "join(only(P, >1))": lambda p: [face for face in p if face > 1],
}
FINITE_MAKERS = {
    "join(only(P, <>N))": lambda p, n: [face for face in p if face != n],
    "join(sets(P, 2))": lambda p: [face for face in set(p) if p.count(face) >= 2],
    "cancel(P, P)": lambda p, q: list((Counter(p) - Counter(q)).elements()),
    "without(P, P)": lambda p, q: [face for face in p if face not in q],
    "{N, N, N}kh2": lambda *members: sorted(members)[1:],
    "{2:K, 3, 1:2}": lambda k: [2] * k + [3, 1, 1],
    "{join(P) + join(P)}dl1": lambda p, q: sorted(p + q)[1:],
}
MODIFIERS = ["", "", "", "kh1", "dl1", "min2", "max2", "ro=1", "!o", "!!o", "u", "uo", "min2ro=2"]
ENDLESS_MODIFIERS = ["", "!", "!", "!!", "!!", "!p", "!>=2", "min2!", "!!p"]


def group(pick, number, sides, modifier):
    faces = range(1, sides + 1)
    dice = [pick(faces) for _ in range(number)]
    dice = [max(die, 2) for die in dice] if "min2" in modifier else dice
    dice = [min(die, 2) for die in dice] if "max2" in modifier else dice
    if "!" in modifier:
        runs = [[die] for die in dice]
        for run in runs:
            last = run[0]
            while last >= (2 if ">=2" in modifier else sides) and not ("o" in modifier and run[1:]):
                last = pick(faces)
                run.append(last - ("p" in modifier))
        dice = [sum(run) for run in runs] if "!!" in modifier else sum(runs, [])  # noqa: RUF017
    if "ro=" in modifier:
        dice = [pick(faces) if die == int(modifier[-1]) else die for die in dice]
    for place in range(len(dice)) if "u" in modifier else ():
        if dice[place] in dice[:place]:
            dice[place] = pick([f for f in faces if "uo" in modifier or f not in dice[:place]])
    dice.sort()
    return dice[-1:] if modifier == "kh1" else dice[1:] if modifier == "dl1" else dice


def drawn(pick, number, pool):
    bag = list(pool)
    return [bag.pop(pick(range(len(bag)))) for _ in range(min(number, len(bag)))]


def given(found):
    """From the chances of pairs of a test and a result, those of the test and of each result."""
    held = {result: chance for (holds, result), chance in found.items() if holds}
    chance = sum(held.values())
    return chance, {result: p / chance for result, p in held.items()}


class Programs:
    def __init__(self, random, endless=False):
        self.random, self.endless, self.count = random, endless, 0

    def program(self):
        text, play = self.block({}, 3, self.number)
        return text[1:-1], lambda pick: total(play(pick, {}))

    def with_test(self, fields=0):
        """It plays to whether the test holds, and the result or a tuple of so many."""

        def ending(scope, depth):
            name = self.some(scope, "number", "pool") or "0"
            (limit, bound), *parts = (self.number(scope, 1) for _ in range(1 + max(fields, 1)))
            named = ", ".join(f"f{place}: {text}" for place, (text, _) in enumerate(parts))
            text = f"({named})" if fields else parts[0][0]

            def play(pick, names):
                values = tuple(total(part(pick, names)) for _, part in parts)
                holds = total(names.get(name, 0)) >= total(bound(pick, names))
                return holds, values if fields else values[0]

            return f"{text} given {name} >= ({limit})", play

        text, play = self.block({}, 3, ending)
        return text[1:-1], lambda pick: play(pick, {})

    def deal(self):
        """Hands from one deck, each from what some of the earlier hands have left."""
        deck = [
            face for face in range(1, self.random.choice([4, 6, 7])) for _ in range(1 + face % 2)
        ]
        text = f"deck = {{{', '.join(f'{f}:{n}' for f, n in Counter(deck).items())}}}; "
        hands = {}
        for size in self.random.choice([(2, 2), (2, 1, 1), (3, 1), (1, 2, 1), (2, 9)]):
            gone = [hand for hand in hands if self.random.random() < 0.85]
            rest = self.random.choice(
                [
                    reduce("cancel({}, {})".format, gone, "deck"),
                    f"cancel(deck, join({', '.join(['{1:0}', *reversed(gone)])}))",
                ]
            )
            hands[name := self.fresh()] = min(size, 2) if len(deck) > 5 and size > 3 else size, gone
            text += f"{name} = draw({hands[name][0]}, {rest}); "
        result, last = self.block(dict.fromkeys(hands, "pool"), 2, self.number)

        def play(pick):
            names = {}
            for name, (size, gone) in hands.items():
                left = Counter(deck) - Counter(card for hand in gone for card in names[hand])
                names[name] = drawn(pick, size, left.elements())
            return total(last(pick, names)) + 10 * max(names[name], default=0)

        return f"{text}{result} + 10*highest({name})", play

    def fresh(self):
        self.count += 1
        return f"n{self.count}"

    def block(self, scope, depth, result):
        scope, texts, steps = dict(scope), [], []
        for _ in range(self.random.randint(1, 3 if depth > 2 else 1)):
            name, kind = self.fresh(), self.random.choice(["number", "pool", "pool", "rule"])
            if kind == "rule":
                takes, gives = self.fresh(), self.random.choice(["number", "pool"])
                text, play = getattr(self, gives)({**scope, takes: "pool"}, depth - 1)
                texts.append(f"{name}({takes}) = {text}; ")
                kind = f"rule of {gives}"
                steps.append((name, self.closure(takes, play)))
            else:
                text, play = getattr(self, kind)(scope, self.random.randint(0, 1))
                texts.append(f"{name} = {text}; ")
                steps.append((name, play))
            scope[name] = kind
        text, last = result(scope, depth)

        def play(pick, names):
            for name, step in steps:
                names = {**names, name: step(pick, names)}
            return last(pick, names)

        return f"({''.join(texts)}{text})", play

    def closure(self, takes, play):
        return lambda pick, names: lambda value: play(pick, {**names, takes: value})

    def some(self, scope, *kinds):
        names = [name for name, kind in scope.items() if kind in kinds]
        return self.random.choice(names) if names else None

    def filled(self, table, finite, scope, depth):
        template, rule = self.random.choice(
            list((table if self.endless else table | finite).items())
        )
        template, parts = template.replace("{}", "N"), []
        text = ""
        for letter in template:
            part = letter
            if letter == "K":
                part = str(amount := self.random.randint(0, 2))
                parts.append(lambda pick, names, amount=amount: amount)
            elif letter in "PN":
                make, read = (self.pool, as_pool) if letter == "P" else (self.number, total)
                part, play = make(scope, depth - 1)
                parts.append(lambda pick, names, play=play, read=read: read(play(pick, names)))
            text += part
        return text, lambda pick, names: rule(*[part(pick, names) for part in parts])

    def either(self, scope, depth, kind):
        """What numbers and pools have in common, or None."""
        make, choice = getattr(self, kind), self.random.random()
        if depth > 0 and choice < 0.15:
            (test, holds), (first, then), (second, otherwise) = (
                part(scope, depth - 1) for part in (self.number, make, make)
            )
            text = f"(if {test} >= 2 then {first} else {second})"
            return text, lambda *on: (then if total(holds(*on)) >= 2 else otherwise)(*on)
        if depth > 1 and choice < 0.22:
            return self.block(scope, depth - 1, make)
        if depth > 0 and choice < 0.4 and (rule := self.some(scope, f"rule of {kind}")):
            text, play = self.pool(scope, depth - 1)
            return f"{rule}({text})", lambda pick, names: names[rule](play(pick, names))
        kinds = ("pool",) if kind == "pool" else ("number", "pool")
        if (depth <= 0 or choice > 0.9) and choice > 0.2 and (name := self.some(scope, *kinds)):
            return name, lambda pick, names: names[name]
        return None

    def number(self, scope, depth):
        if found := self.either(scope, depth, "number"):
            return found
        if depth <= 0:
            value = self.random.randint(0, 4)
            return self.dice() if value < 2 else (str(value), lambda pick, names: value)
        if self.random.random() < 0.45:
            return self.filled(READERS, FINITE_READERS, scope, depth)
        return self.filled(ARITHMETIC, FINITE_ARITHMETIC, scope, depth)

    def pool(self, scope, depth):
        if found := self.either(scope, depth, "pool"):
            return found
        choice = self.random.random()
        if depth <= 0:
            return self.cards() if choice < 0.1 else self.dice()
        if choice < 0.1:
            text, play = self.number(scope, depth - 1)
            return f"repeat(2, {text} + 1d1)", lambda *on: [total(play(*on)) + 1 for _ in "ab"]
        if choice < 0.2:
            text, play = self.number(scope, depth - 1)
            count = f"(min(2, max(0, {text})))d2"
            return count, lambda pick, n: group(pick, min(2, max(0, total(play(pick, n)))), 2, "")
        if choice < 0.35 and not self.endless:
            (text, play), number = self.pool(scope, depth - 1), self.random.randint(0, 3)
            return f"draw({number}, join({text}))", lambda pick, names: drawn(
                pick, number, as_pool(play(pick, names))
            )
        if choice < 0.65 and not self.endless and (rule := self.some(scope, "rule of number")):
            text, play = self.pool(scope, depth - 1)
            return f"each({text}, {rule})", lambda pick, names: [
                total(names[rule](die)) for die in as_pool(play(pick, names))
            ]
        return self.filled(MAKERS, FINITE_MAKERS, scope, depth)

    def dice(self):
        number, sides = self.random.choice([(1, 2), (1, 3), (1, 4), (2, 2), (2, 3), (3, 3)])
        if self.endless:
            number, sides = self.random.choice([(1, 3), (1, 4), (2, 3)])
        modifier = self.random.choice(ENDLESS_MODIFIERS if self.endless else MODIFIERS)
        return f"{number}d{sides}{modifier}", lambda pick, _: group(pick, number, sides, modifier)

    def cards(self):
        if self.random.random() < 0.3:
            return "2d{1:2, 3}", lambda pick, _: [pick([1, 1, 3]) for _ in range(2)]
        text = self.random.choice(["draw(2, d3, 2)", "draw(2, {1:2, 2:2, 3, 3})"])
        return text, lambda pick, _: drawn(pick, 2, [1, 1, 2, 2, 3, 3])
