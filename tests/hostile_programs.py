"""Programs that a stranger might send: costly ones, and sound ones with pieces changed."""

import re

from tests.house_rule_questions import QUESTIONS
from tests.oracles.programs import Programs

_PIECES = """
    if then else and or not vs against ; , ( ) { } [ ] " ' # // /* = <> != < >= + - * / % ^ ! !! !o
    d d6 1d3 2d4! 2d3!! 1d3!>=2 0 1 2 -1 .5 "a" "" d{"a","b"} kh1 dl1 ro u min2 cs f=1 n1 p r ..
    choose( max( floor( round( sum( size( count( only( each( join( repeat( draw( sets( highest(
    given {1:4,2:3} {"a":2,1} d{1:5,6}
    lowest( nth( matches( run( wins( cancel( without( é ≥ \u0301 \x00 ٣ ²
""".split()  # noqa: SIM905
_LARGE = ["20", "99", "1000", "100000", "50d20", "1000d1000", "20d6!", "9d10!!", "{1:10^9}"]


def mangled(random, small=False):
    if small or random.random() < 0.5:
        text = Programs(random, endless=random.random() < 0.3).program()[0]
    else:
        text = random.choice(QUESTIONS)["query"]
    tokens = re.findall(r'"[^"]*"|[0-9]*d[0-9]+|\w+\(?|[<>=]+|.', text)
    for _ in range(random.randint(1, 2)):
        place, new = (
            random.randrange(len(tokens)),
            random.choice(_PIECES + ([] if small else _LARGE * 4)),
        )
        # Like in place of like gets past the parser, and so tries the evaluator.
        alike = [n for n, old in enumerate(tokens) if _kind(old) == _kind(new)]
        if alike and random.random() < 0.8:
            tokens[random.choice(alike)] = new
        else:
            tokens[place : place + random.randint(0, 1)] = [new]
    return "".join(tokens)


def _kind(token):
    if token.endswith("("):
        return "function"
    return "value" if re.match(r'-?[0-9]|d[0-9{]|\{.|\.5|"|[npr][0-9]*$', token) else "sign"


def _chain(length, step):
    return "; ".join(step.format(this=n + 1, last=n) for n in range(length))


COSTLY = [
    "f(n) = if 1d6 = 6 then n else f(n+1); f(0)",
    "f(n) = if n = 0 then 0 else f(n+1d3-2); f(5)",
    "f(a, b, c) = if a > 99 then b else f(a+1d20, b+1d20, c+1d20); f(0, 0, 0)",
    "f(n) = if n <= 0 then 0 else 1 + f(n - 1d1000 + 1); f(5000)",
    "f(n) = if n <= 0 or n >= 900 then 0 else 1 + f(n + 1d21 - 11); f(450)",
    "f(n) = if n <= 0 or n >= 3000 then n else f(n + 1d21 - 11); f(450)",
    "f(n) = if 1d1000 = 1 then 0 else 100000*1d1000 + f(1 - n); f(0)",
    "f() = if 1d1000 = 1 then 0 else 10^29 + f(); f()",
    "f(n) = if n = 0 then 1d1000 else max(f(n-1), f(n-1)) + 1; f(9000)",
    "f(m, n) = if m = 0 then n+1 else if n = 0 then f(m-1, 1) else f(m-1, f(m, n-1)); f(4, 2)",
    "f(n) = if n = 0 then 1 else f(n-1) + f(n-1); f(9000)",
    "f(n) = if n = 0 then 1d6 else f(n-1) + f(n-1); f(60)",
    "f(p) = if size(p) > 900 then 0 else f(join(p, 1d6)); f(0d6)",
    "f(t) = if t > 9000 then t else choose(t, f(t + 1d100)); f(0)",
    "f(t) = if t > 99 then 0 else f(t + 1d6! - 1d6!); f(0)",
    "matches(1000d1000)",
    "run(200d100)",
    "wins(1000d1000, 1000d1000)",
    "sum(cancel(100d20, 100d20))",
    "count(1000d1000, >500) + sum(draw(1000, d1000, 1000))",
    "p = 1000d1000; sum(p) + count(p, =1)",
    "p = 30d20; f(x) = count(p, =x); sum(each(p, f))",
    "p = 100d6!!; if count(p, =1) then sum(highest(p, 50)) >= 99999 else lowest(p)",
    "{" + ", ".join(f"9d{sides}" for sides in range(2, 60)) + "}kh3",
    "matches(join(" + ", ".join(f"1d{sides}" for sides in range(2, 70)) + "))",
    "{" + ", ".join(f"1d{sides}!" for sides in range(2, 40)) + "}kh9",
    "sum(repeat(1000, sum(repeat(1000, sum(repeat(1000, 1d1000))))))",
    "(1000d1000)d(1d1000)",
    "(1d1000)d(1d1000)kh5",
    "1000d1000uo",
    "500d1000ukh3",
    "1000d1000!okh500",
    "1000d1000min2!kh3",
    "a = 1d1000; b = 1d1000; c = 1d1000; a*b*c + max(a, b, c)",
    "a = 1d2!; a >= 100000 and a <> 5",
    "a = 1d2!; a = 10^29 or a = 3",
    "a = 1d6!; b = 1d6!; c = 1d6!; e = 1d6!; a+b+c+e >= 999 and a+e > 2 and b+c > 2",
    "a = 1d6!; b = 1d6!; c = 1d6!; max(a, b) + max(b, c) + max(a, c)",
    "a0 = 1d6!; " + _chain(40, "a{this} = max(a{last}*a{last}, a{last}+1)") + "; a40 > 9",
    "a0 = 1d6!; " + _chain(40, "a{this} = floor(a{last}/2) + floor(a{last}/3)") + "; a40",
    "p0 = 2d6; " + _chain(60, "p{this} = join(p{last}, p{last})") + "; matches(p60)",
    "p0 = 2d6; " + _chain(50, "p{this} = cancel(p{last}, lowest(p{last}))") + "; sum(p50)",
    "f0(x) = x + 1d2; " + _chain(50, "f{this}(x) = f{last}(f{last}(x))") + "; f50(0)",
    "f0(p) = sum(p); "
    + _chain(40, "f{this}(p) = f{last}(p) + f{last}(p) + size(p)")
    + "; f40(2d6)",
    "a0 = 9; " + _chain(80, "a{this} = a{last}*a{last}") + "; a80",
    "1d100^1d100",
    "1d1000/1d1000 + 1d1000/1d999",
    "floor(1d6!/99991)%99989",
    # Endless programs, which are followed to bounds.
    "a = 1d1000!; b = 1d1000!; if a > b then a else 0 vs 500",
    "a = 1d100!>=2; b = 1d100!>=2; if a > b then a*b else a%7 vs 500",
    "a = 1d6!; b = 1d6!; c = 1d6!; e = 1d6!; if a*b > c*e then a*c else b*e vs 20",
    "matches(100d100!!) vs 3",
    "run(30d20!>=2) vs 9",
    "(1d6!)d(1d6!+1)! vs 30",
    "f(n) = if 1d1000 = 1 then n else f(n + 1d6!); f(0) vs 5000",
    "f(n) = if n = 0 then 0 else 1 + f(n + 2*1d2 - 3); f(1) vs 100",
    "f() = if 1d2 = 1 then 1 else f() + f(); f() vs 50",
    "f(p) = if matches(p) >= 9 then size(p) else f(join(p, 1d20!)); f(0d6) vs 50",
    # Big pools, read by many ranks.
    "p = 1000d1000; highest(p) - lowest(p)",
    "p = 2d1000; highest(p) * lowest(p)",
    "p = 1000d2; nth(p, 1) + nth(p, 500) - nth(p, 1000)",
    "p = 100d100; " + " + ".join(f"nth(p, {rank})" for rank in range(1, 100, 3)),
    "p = 40d20; " + " * ".join(f"nth(p, {rank})" for rank in range(1, 40, 4)),
    "p = 24d12; " + " + ".join(f"{3**rank}*nth(p, {rank})" for rank in range(1, 11)),
    "p = repeat(200, 4d6kh3); " + " - ".join(f"nth(p, {rank})" for rank in range(1, 200, 9)),
    "p = 50d10!!; nth(p, 2) + nth(p, 25) - nth(p, 49) vs 20",
    "p = join(" + ", ".join(f"3d{sides}" for sides in range(2, 40)) + "); nth(p, 9) - nth(p, 90)",
    "a = 40d40; b = 40d40; nth(cancel(a, b), 9) - nth(cancel(b, a), 9)",
]
