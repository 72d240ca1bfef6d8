import json
import random
import subprocess
import sys
from fractions import Fraction
from pathlib import Path
from random import randint
from random import random as unit

import numpy
import pytest

import exactdice
from exactdice import ExactDiceError
from exactdice.testing import assert_matches
from tests.oracles import mage

ARETE = """
def roll(rng):
    net = 0
    for _ in range({dice}):
        for depth in range({cap}):
            face = rng.randint(1, 10)
            net += (face >= 6) - (face == 1)
            if face < 10:
                break
    return net
"""
STREAK = """
def roll(r):
    face, kept = r.randint(1, 6), {kept}
    kept["ones"] = kept.get("ones", 0) + 1 if face == 1 else 0
    return 6 if kept["ones"] > 500 else face
"""
NUMPY = numpy.random.RandomState(1)
RARELY = """
import {module}
def roll(r):
    face = r.randint(1, 6)
    return 1 if r.randint(1, 50) == 7 and not {call} else face
"""


def verify(run, source, query, *flags):
    Path("bot.py").write_text(source)
    return run("verify", "bot.py:roll", query, *flags)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "query"),
    [
        ("def roll(r): return r.randint(1, 6) + r.randrange(1, 7)", "2d6"),
        ("import random\ndef roll(): return sum(random.choices(range(1, 7), k=2))", "2d6"),
        (
            "from random import choice\nprint(choice('ab'))\n"
            "def roll(): print(1); return choice([-1, 0, 1])",
            "dF",
        ),
        ("import random\ndef roll(sides=4, rng=random): return rng.randint(1, sides)", "1d4"),
        ("def roll(r): return r.choices([1, 2, 3], [2, 0, 1])[0]", "d{1,1,3}"),
        ("def roll(r): return r.sample([1, 2, 3], 2)[1]", "1d3"),
        ("def roll(r): return 'Success' if r.randint(1, 6) > 4 else 'failure'", "1d6 vs 5"),
        (ARETE.format(dice=3, cap=1), "pool 3 vs 6"),
        ("def roll(r): return r.randint(1, 10) >= 6", "pool 1 vs 6"),
        ("import random\nrandom.seed(1)\ndef roll(r=None): return r.randint(1, 6)", "1d6"),
        (
            "from random import *\ndef roll(advantage=None):\n"
            "    return max(randint(1, 4) for _ in range(2 if advantage else 1))",
            "1d4",
        ),
        (
            "import random, tempfile, types\nOWN = random.SystemRandom()\ntempfile.mktemp()\n"
            "SIDES = types.MappingProxyType({'d4': 4})\n"
            "def roll(rng=None): return (rng or OWN).randint(1, SIDES['d4'])",
            "1d4",
        ),
        (
            "import random\nclass Dice(random.Random): pass\n"
            "def roll(rng=Dice()): return rng.randint(1, 4)",
            "1d4",
        ),
        ("from random import *\ndef roll(bonus=None): return randint(1, 4) + (bonus or 0)", "1d4"),
        ("import numpy\ndef roll(r): return r.choices([1, 2], numpy.array([2, 1]))[0]", "d{1,1,2}"),
        (
            "import numpy, random\nDICE = 2\n"
            "def roll(): return numpy.sum([random.randint(1, 4) for _ in range(DICE)])",
            "2d4",
        ),
        (
            "import enum, logging, threading\nlog, lock = logging.getLogger(), threading.Lock()\n"
            "class Die(enum.Enum):\n    D4 = 4\nTABLE = {'d4': (Die.D4, lambda n: n)}\n"
            "def roll(r):\n    log.debug('rolling')\n    die, same = TABLE['d4']\n"
            "    with lock: return same(r.randint(1, die.value))",
            "1d4",
        ),
    ],
)
def test_proved(run, source, query):
    done = verify(run, source, query, "--json")
    assert (done.status, done.json["verdict"], done.json["unexplored"]) == (0, "proved", "0")


def test_a_function_is_verified_without_a_file():
    assert exactdice.verify(lambda rng: rng.randint(1, 6), "1d6").verdict == "proved"
    assert exactdice.verify(lambda: random.randint(0, 5), "1d6").verdict == "mismatch"
    assert exactdice.verify(lambda: randint(1, 6), "1d6").verdict == "proved"
    assert exactdice.verify(lambda: round(unit() * 5) + 1, "1d6").verdict == "mismatch"
    assert exactdice.verify(lambda: int(unit() * 6) + 1, "1d6").verdict == "consistent"
    assert unit.__self__ is randint.__self__


def test_a_default_source_is_replaced_only_by_its_like(run):
    assert 'given as "rng"' in verify(run, "def roll(rng=None): return rng.randint(1, 6)", "d6").out
    assert_matches(lambda rng=NUMPY: rng.randint(1, 7), "1d6")
    with pytest.raises(AssertionError, match="too few of 6"):
        assert_matches(lambda rng=NUMPY: rng.randint(1, 6), "1d6")


def test_the_rounding_of_a_float_is_no_fault(run):
    source = "def roll(r): return r.random() < 1 - 19 * 0.05"
    assert verify(run, source, "1d20 vs 20", "--json").json["verdict"] == "consistent"
    assert verify(run, source.replace("0.05", "0.050001"), "1d20 vs 20").status == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "doubt"),
    [
        (STREAK.format(kept="vars(r)"), "a later call gave 6"),
        (STREAK.format(kept="globals()"), "a later call gave 6"),
        (STREAK.format(kept="vars(roll)"), "a later call gave 6"),
        (
            "import itertools\ncalls = itertools.count(1)\n"
            "def roll(r): return max(r.randint(1, 6), 6 * (next(calls) % 10_000 == 0))",
            "a later call gave 6",
        ),
        (
            "last = []\ndef roll(r):\n    last.append(r.randint(1, 6))\n"
            "    return 1 if last[-3:] == [6, 2, 5] else last[-1]",
            "a later call gave 1",
        ),
        (
            "dry = 0\ndef roll(r):\n    global dry\n"
            "    face = 6 if dry >= 20 else r.randint(1, 6)\n"
            "    dry = 0 if face == 6 else dry + 1\n    return face",
            "another way",
        ),
        (
            "seen = [0] * 6\ndef roll(r):\n"
            "    (face,) = r.choices(range(6), [1 + (n < max(seen) - 9) for n in seen])\n"
            "    seen[face] += 1\n    return face + 1",
            "another way",
        ),
        (
            "calls = []\ndef roll(r):\n    calls.append(face := r.randint(1, 6))\n"
            "    return 6 if calls == [1] else face",
            "a fresh start gave 6",
        ),
        (
            "import numpy\nown = numpy.random.RandomState(0)\n"
            "def roll(r): return max(r.randint(1, 6), 6 * (own.rand() < 0.001))",
            "a later call gave 6",
        ),
    ],
)
def test_a_call_that_differs_from_an_earlier_one(run, source, doubt):
    done = verify(run, source, "1d6", "--json")
    assert (done.status, done.json["verdict"]) == (3, "inconclusive")
    assert doubt in done.json["doubt"]


def test_dice_that_are_rolled_as_the_file_loads(run):
    source = "import random\nB = random.random() < 1e-9\ndef roll(r): return r.randint(1, 6) + B"
    found = verify(run, source, "1d6", "--json").json
    assert found["verdict"] == "consistent" and "as it loads" in found["doubt"]


def test_a_proof_says_what_it_is_about(run):
    source = "import os\nos.mkdir('only_once')\ndef roll(r): return r.randint(1, 6)"
    assert "Proved, for one call from a fresh start" in verify(run, source, "1d6").prose


CUP = """
import argparse, collections, random
parser = argparse.ArgumentParser()
parser.parse_args()
Throw = collections.namedtuple("Throw", "total dice")
class Cup:
    def __init__(self, dice, rng=None):
        self.dice, self.rng, self.totals = dice, rng or random.Random(), []
    def throw(self, sides=6):
        return sum(self.rng.randint(1, sides) for _ in range(self.dice))
    def never_twice(self):
        self.totals.append(self.throw())
        return self.totals[-1] + (self.totals[-2:-1] == self.totals[-1:])
def throw(rng):
    dice = [rng.randint(1, 6), rng.randint(1, 6)]
    return Throw(sum(dice), dice)
def named(): return {"total": throw(random).total + len(parser.parse_known_args()[1])}
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "query", "verdict"),
    [
        ("Cup(2).throw", "2d6", "proved"),
        ("Cup(dice=2).throw(4)", "2d4", "proved"),
        ("Cup(2).never_twice", "2d6", "inconclusive"),
        ("throw()[0]", "2d6", "proved"),
        ("throw().dice[-1]", "1d6", "proved"),
        ("throw().total", "1d11+1", "mismatch"),
        ("named()['total']", "2d6", "proved"),
    ],
)
def test_a_method_or_a_part_in_a_file_with_arguments_of_its_own(run, name, query, verdict):
    Path("bot.py").write_text(CUP)
    assert run("verify", f"bot.py:{name}", query, "--json").json["verdict"] == verdict


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("Cup(2).thro", 'Did you mean "throw"'),
        ("Cup.throw", "Cup(2).throw"),
        ("throw()[2]", 'The Throw has no "[2]"'),
        ("throw()[0] + 1", "plain values"),
        ("throw", "Name a part"),
        ("named", "Name a part"),
        ("parser", "not a function"),
    ],
)
def test_a_method_or_a_part_that_is_not_there(run, name, cause):
    Path("bot.py").write_text(CUP)
    assert cause in run("verify", f"bot.py:{name}", "2d6").refusal


@pytest.mark.slow
@pytest.mark.parametrize(
    ("die", "chances"),
    [
        ("int(random() * 6) + 1", [1] * 6),
        ("math.floor(1 + 6 * random())", [1] * 6),
        ("math.ceil(random() * 6)", [1] * 6),
        ("random() * 60 // 10 + 1", [1] * 6),
        ("int(uniform(1, 7))", [1] * 6),
        ("6 - int(random() / (1 / 6))", [1] * 6),
        ("round(random() * 5) + 1", [1, 2, 2, 2, 2, 1]),
        ("int(random() * 100) % 6 + 1", [17, 17, 17, 17, 16, 16]),
        ("int(random() * 4 - 1.5) + 2", [1, 4, 2, 1]),
        ("1 if (u := random()) < 0.1 else 2 if u <= 0.1 + 0.2 else 3", [1, 2, 7]),
        ("int((u := random()) * 2) + int(u * 4) + 1", [1, 1, 0, 1, 1]),
        ("choices([1, 2], [0.1, 0.9])[0]", [1, 9]),
    ],
)
def test_dice_made_of_floats(run, monkeypatch, die, chances):
    monkeypatch.setattr("exactdice.checker.verify.memory._SECONDS", 0.02)
    source = f"import math\nfrom random import *\ndef roll(): return {die}"
    faces = [str(face) for face, times in enumerate(chances, 1) for _ in range(times)]
    found = verify(run, source, f"d{{{','.join(faces)}}}", "--json").json
    assert (found["verdict"], found["unexplored"]) == ("consistent", "0")
    assert verify(run, source, "1d6").status == (0 if chances == [1] * 6 else 1)


@pytest.mark.parametrize(
    ("parameters", "call"),
    [
        ("dice, sides, rng=random", "(2, 4)"),
        ("rng, dice, sides", "(2, 4)"),
        ("dice, sides, rng", "(2, sides=4)"),
        ("dice, sides=4, label=None, rng=random", "(2, label='a:b')"),
    ],
)
def test_arguments(run, parameters, call):
    body = "sum(rng.randint(1, sides) for _ in range(dice))"
    Path("bot.py").write_text(f"import random\ndef pool({parameters}): return {body}")
    assert run("verify", f"bot.py:pool{call}", "2d4", "--json").json["verdict"] == "proved"
    assert "plain values" in run("verify", "bot.py:pool(open('x'))", "2d4").refusal
    assert "those arguments" in run("verify", "bot.py:pool(size=1)", "2d4").refusal


def test_a_search_whose_end_is_in_sight_goes_past_the_usual_budget(run, monkeypatch):
    monkeypatch.setattr("exactdice.checker.verify.verdict.USUAL_PATHS", 50)
    assert verify(run, ARETE.format(dice=3, cap=1), "pool 3", "--json").json["verdict"] == "proved"
    assert verify(run, ARETE.format(dice=3, cap=99), "arete 3", "--json").json["paths"] < 20_000


def test_an_endless_roller_is_consistent_up_to_what_was_not_followed(run):
    done = verify(run, ARETE.format(dice=2, cap=10**9), "arete 2", "--paths", 2000, "--json")
    assert (done.status, done.json["verdict"]) == (0, "consistent")
    # The 1,701 likeliest paths are those with five tens or fewer, which leave 6.4e-6.
    assert 0 < Fraction(done.json["unexplored"]) < Fraction(1, 100_000)


def test_rerolling_until_a_face_is_gone(run):
    source = "def roll(r):\n    while (face := r.randint(1, 6)) == 1: pass\n    return face"
    assert verify(run, source, "1d6r", "--json").json["verdict"] == "consistent"


def test_a_large_pool_is_inconclusive(run):
    done = verify(run, ARETE.format(dice=9, cap=99), "arete 9", "--paths", 500)
    assert done.status == 3 and "smaller pool" in done.prose


def test_rerolls_capped_at_six_deep_are_caught_with_their_dice(run):
    done = verify(run, ARETE.format(dice=1, cap=7), "arete 1", "--json")
    fault = done.json["mismatch"]
    assert (done.status, fault["result"], fault["dice"][:6]) == (1, 7, [10] * 6)
    assert (Fraction(fault["found"]), Fraction(fault["exact"])) == (
        Fraction(5, 10**7),
        mage.nets(1, 6)[7],
    )
    assert (
        "Dice that lead to 7: 10, 10, 10, 10, 10, 10, "
        in run("verify", "bot.py:roll", "arete 1").out
    )


def test_an_impossible_result(run):
    assert (
        "returns 0, which this roll can never give"
        in verify(run, "def roll(r): return r.randrange(6)", "1d6").prose
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("notation", "query", "verdict"),
    [
        ("4d6kh3", "4d6kh3", "proved"),
        ("1d6e6", "1d6!", "consistent"),
        ("2d6ro1", "2d6r", "mismatch"),
    ],
)
def test_a_roller_that_we_did_not_write(run, notation, query, verdict):
    source = f"import d20\ndef roll(): return d20.roll({notation!r}).total"
    assert verify(run, source, query, "--json").json["verdict"] == verdict


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def roll(r): return int(r.random() ** 2 * 6) + 1", "floats"),
        ("def roll(r): return int(3 * (r.random() + r.random())) + 1", "floats"),
        ("def roll(r): return round(r.gauss(3.5, 1))", "floats"),
        (
            "def roll(r):\n    try: return float(r.uniform(1, 6))\n    except: return 1",
            "floats",
        ),
        ("def roll(r): return r.choice({1, 2, 3, 4, 5, 6})", "TypeError"),
        ("def roll(r): return r.choice(dict.fromkeys(range(1, 7), 1))", "KeyError"),
        ("def roll(r): return r.choice(n + 1 for n in range(6))", "TypeError"),
        ("def roll(r): return r.choices({1, 2, 3, 4, 5, 6}, [1] * 6)[0]", "TypeError"),
        ("def roll(r): return r.choices(range(1, 7), [0] * 6)[0]", "ValueError"),
        ("def roll(r): return r.sample({1, 2, 3, 4, 5, 6}, 1)[0]", "TypeError"),
        ("def roll(r): return r.randrange(6, step=2) + 1", "TypeError"),
        ("def roll(r): return r.randint(1, 6.5)", "Error"),
        ("def roll(r):\n    r.setstate(r.getstate())\n    return r.randint(1, 6)", "state"),
        (RARELY.format(module="secrets", call="secrets.randbelow(10**9)"), "secrets"),
        (RARELY.format(module="os", call="os.urandom(4) != b'0000'"), "urandom"),
        (RARELY.format(module="random", call="random.Random().random() < 0.999"), "of its own"),
        ("def roll(r): return 6 // (r.randint(1, 6) - 3)", "ZeroDivisionError at line 1"),
        ("def roll(r): raise SystemExit(0)", "SystemExit"),
        ("def roll(r):\n    while True: r.randint(1, 6)", "never return"),
        ("def roll(r): r.randint(1, 6)", '"None" is not a whole number'),
        ("def roll(r): return r.randint(1, 6) / 2", "not a whole number"),
        (
            "import random\nown = random.Random(1)\ndef roll(): return own.randint(1, 6)",
            "of its own",
        ),
        ("def roll(r): r.seed(1); return r.randint(1, 6)", "seeds"),
        ("def roll(dice): return sum(range(dice))", "fills the argument in"),
        ("def roll(r): return r.randint(1, 6) > 4", 'add "vs"'),
        ("class Die:\n    def roll(self): return 1\nroll = Die.roll", "is a method"),
        ("async def roll(r): return 1", "async"),
        ("def roll(dice, sides): return 1", "dice, sides"),
        ("def rol(r): return 1", 'Did you mean "rol"'),
        ("def roll(:", "SyntaxError"),
    ],
)
def test_a_simulator_that_cannot_be_followed(run, source, cause):
    before = random.randint
    assert cause in verify(run, source, "1d6").refusal
    assert random.randint == before


@pytest.mark.slow
def test_a_loop_that_never_draws(tmp_path):
    (tmp_path / "bot.py").write_text("def roll():\n    while True: pass")
    command = [sys.executable, "-m", "exactdice", "verify", f"{tmp_path / 'bot.py'}:roll", "1d6"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2 and "did not return" in done.stderr


def test_a_dataclass_in_the_file_and_a_neighbouring_module(run):
    Path("sides_of_the_die.py").write_text("SIDES = 4")
    source = (
        "from dataclasses import dataclass\nfrom sides_of_the_die import SIDES\n"
        "@dataclass\nclass Die:\n    sides: 'int'\n"
        "def roll(r): return r.randint(1, Die(SIDES).sides)"
    )
    assert json.loads(verify(run, source, "1d4", "--json").out)["verdict"] == "proved"


def test_a_roller_inside_a_package(run):
    Path("dicebot").mkdir()
    Path("dicebot/__init__.py").write_text("SIDES = 4")
    Path("dicebot/roller.py").write_text(
        "import dicebot\nfrom . import SIDES\ndef roll(r): return r.randint(1, SIDES)"
    )
    assert run("verify", "dicebot/roller.py:roll", "1d4", "--json").json["verdict"] == "proved"


def arete(rng, rerolls=True):
    return sum(mage.die(lambda sides: rng.randint(1, sides), 6, rerolls) for _ in range(4))


def test_assert_matches_passes_a_right_roller_and_leaves_random_alone():
    state = random.getstate()
    assert_matches(arete, "arete 4 vs 6")
    assert_matches(lambda: randint(1, 6), "1d6")
    assert_matches(lambda rng: arete(rng) > 0, "arete 4 vs 6")
    assert_matches([1] * 100 + [2] * 100, "1d2")
    assert_matches({"success": 490, "failure": 410, "botch": 100}, "arete 1")
    assert random.getstate() == state


@pytest.mark.slow
def test_assert_matches_fails_with_the_same_report_every_time():
    reports = set()
    for _ in range(2):
        with pytest.raises(AssertionError, match="arete 4 vs 6 reroll never") as failure:
            assert_matches(lambda: arete(random, rerolls=False), "arete 4 vs 6")
        reports.add(str(failure.value))
    assert len(reports) == 1


def test_assert_matches_takes_numpy_values():
    faces = numpy.random.RandomState(0).randint(1, 7, 3000)
    assert_matches(faces, "1d6")
    assert_matches(faces >= 5, "1d6", vs=numpy.int64(5))
    assert_matches(dict(zip(*numpy.unique(faces, return_counts=True), strict=True)), "1d6")
    assert_matches(lambda r: numpy.bool_(r.random() < 0.5), "1d2 vs 2", rolls=numpy.int32(500))


class Series:
    """As much of pandas' as is used: its items are values, and its keys are an index."""

    def __init__(self, pairs, name):
        self.pairs, self.name = dict(pairs), name
        self.keys = self.pairs.keys

    def __getitem__(self, key):
        return self.pairs[key]

    def __iter__(self):
        return iter(self.pairs.values())


def test_a_series_holds_results_or_their_counts():
    counts = {3: 51, 1: 49, 2: 50}
    assert_matches(Series(counts, "count"), "1d3")
    assert_matches(Series(counts, None), "1d3", counts=True)
    assert_matches([49, 50, 51], "1d3", counts=True)
    assert_matches(Series({2 * row: row // 50 + 1 for row in range(150)}, "count"), "1d3")


def test_assert_matches_does_not_pass_too_few_or_unreadable_results():
    with pytest.raises(AssertionError, match="Inconclusive"):
        assert_matches([1, 2], "1d2")
    with pytest.raises(ExactDiceError, match="None"):
        assert_matches([1, None], "1d2")
