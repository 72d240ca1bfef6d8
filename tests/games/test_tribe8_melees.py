import random
from fractions import Fraction

import pytest

import exactdice
from exactdice import limits, progress
from tests.games.test_tribe8_duels import BRUTE, PAIRS, words
from tests.oracles import tribe8 as oracle
from tests.oracles.enumeration import chance

THUG = words(BRUTE)
CONDITIONS = ("unhurt", "wounded", "unconscious", "dead")
ENDS = (True, False), (False, True), (False, False), (True, True)


def fought(fighters):
    sides = [{}, {}]
    for who, fighter in enumerate(fighters):
        extras = [f"{word} {fighter[word]}" for word in ("penalty", "total") if word in fighter]
        extras += ["crit table"] * ("crit" in fighter) + ["book"] * ("book" in fighter)
        if "target" in fighter:
            extras.append(f"target F{fighter['target']}")
        sides[fighter["side"]][f"F{who}"] = " ".join([words(fighter), *extras])
    return exactdice.melee(*sides)


def start_of(fighters):
    return tuple(fighter.get("penalty", 0) for fighter in fighters)


def assert_first_round(found, fighters):
    start = start_of(fighters)
    states = oracle.melee_round(fighters, start, first_round=True)
    for who, conditions in enumerate(found.round.values()):

        def name(state, who=who):
            if isinstance(state[who], str):
                return state[who]
            return "unhurt" if state[who] == start[who] else "wounded"

        assert conditions == {c: chance(states, lambda s, c=c: name(s) == c) for c in CONDITIONS}


def random_fight(seed, sizes, healths, rolled=0.3):
    pick, fighters = random.Random(seed), []
    for side, size in enumerate(sizes):
        enemies = range(sizes[0]) if side else range(sizes[0], sum(sizes))
        for _ in range(size):
            fighter = {
                "side": side,
                "sense": pick.choice([(1, 0), (1, 0), (1, -3), (0, 0), (2, 0)]),
                "attack": (pick.randint(0, 2), pick.randint(0, 2)),
                "defense": (pick.randint(0, 2), pick.randint(-1, 0)),
                "damage": pick.choice([6, 13, 20]),
                "wounds": (13, 25, 50),
                "hea": pick.choice(healths),
                "armor": pick.choice([0, 5]),
                "conscious": pick.choice([1, 1, 2]),
                "penalty": pick.choice([0, 0, 1]),
            }
            if pick.random() < 0.5:
                fighter["target"] = pick.choice(enemies)
            if pick.random() < rolled:
                fighter["total"] = pick.choice([0, 4, 4])
            fighters.append(fighter)
    return fighters


@pytest.fixture
def first_round_only(monkeypatch):
    def refuse(*_, **__):
        raise exactdice.LimitError("Too large.")

    monkeypatch.setattr("exactdice.solve.fights.fight.Fight.ending", refuse)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    ("sizes", "rolled"), [((2, 1), 0), ((2, 2), 0.3), ((1, 3), 0.3), ((3, 2), 0.8), ((3, 3), 1)]
)
def test_one_round_against_brute_force(first_round_only, seed, sizes, rolled):
    fighters = random_fight(seed, sizes, [-2, 0, 1], rolled)
    assert_first_round(fought(fighters), fighters)


def ring_of_four(fighter):
    return [{**fighter, "side": who // 2, "target": to} for who, to in enumerate([2, 3, 1, 0])]


@pytest.mark.slow
@pytest.mark.parametrize(
    "fighters",
    [
        ring_of_four({**BRUTE, "sense": (1, 0)}),
        [{**BRUTE, "sense": (1, 0), "side": side} for side in (0, 1, 1, 1)],
        # All in one phase, each faster than the next: killed twice over, and still striking.
        [
            {**BRUTE, "sense": (skill, 0), "side": side, "total": 5, "damage": 25}
            for skill, side in [(4, 0), (3, 0), (2, 0), (1, 1)]
        ],
    ],
    ids=["a ring of four", "a gang in a true tie", "one phase"],
)
def test_special_rounds_against_brute_force(first_round_only, fighters):
    assert_first_round(fought(fighters), fighters)


@pytest.mark.slow
@pytest.mark.parametrize(
    "fighters",
    [
        random_fight(1, (2, 1), [-2]),
        random_fight(2, (1, 2), [-3, -2]),
        random_fight(3, (2, 2), [-3]),
        ring_of_four({**BRUTE, "sense": (1, 0), "hea": -4}),
        [{**BRUTE, "side": side, "damage": damage} for side, damage in [(0, 0), (0, 2), (1, 2)]],
    ],
    ids=["two on one", "one on two", "two on two", "a ring of four", "often a stalemate"],
)
def test_to_the_finish_against_brute_force(fighters):
    assert_ending(fought(fighters), oracle.melee_ending(fighters, start_of(fighters)))


def assert_ending(found, ending):
    assert [*found.wins, found.both_down, found.stalemate] == [ending.get(s, 0) for s in ENDS]


FRAIL = {**BRUTE, "sense": (1, 0), "damage": 25, "wounds": (13, 50, 75), "hea": -3}


@pytest.mark.slow
@pytest.mark.parametrize(
    "fighters",
    [
        [{**FRAIL, "side": 0, "crit": True, "attack": (3, 0)}, {**FRAIL, "side": 1, "crit": True}],
        [{**FRAIL, "side": 0, "hea": -4}, *[{**FRAIL, "side": 1, "crit": True, "hea": -4}] * 2],
    ],
    ids=["a duel", "a gang"],
)
def test_criticals_against_brute_force(fighters):
    # After four sixes in the river, the blow kills whatever the defense and penalties.
    assert_ending(fought(fighters), oracle.critical_ending(fighters, river=4))


@pytest.mark.parametrize("sides", [(0, 1), (0, 1, 1)])
def test_the_book_against_brute_force(sides):
    fighters = [{**FRAIL, "side": side, "sense": (1, who)} for who, side in enumerate(sides)]
    fighters[-1]["book"] = True
    found = fought(fighters)
    assert_first_round(found, fighters)
    assert_ending(found, oracle.melee_ending(fighters, start_of(fighters)))


def test_by_the_book_a_shared_phase_has_no_order(run):
    quick = THUG.replace("sense 2", "sense 3")
    assert "1 5 A with B" in run("melee", f"A={THUG} total 5", f"B={quick} total 5 book").prose


@pytest.mark.parametrize("name", PAIRS)
def test_a_melee_of_two_is_the_duel(run, name):
    first, second = (f"{n}={words(fighter)}" for n, fighter in zip("AB", PAIRS[name], strict=True))
    duel = run("duel", first, second, "--json").json
    melee = run("melee", first, "against", second, "--json").json
    assert melee["wins"] == list(duel["wins"].values())
    assert (melee["both_down"], melee["stalemate"]) == (duel["both_down"], duel["stalemate"])
    for who, conditions in duel["round"].items():
        wounded = Fraction(conditions.pop("light")) + Fraction(conditions.pop("deep"))
        assert melee["round"][who] == {**conditions, "wounded": str(wounded)}


def test_a_duel_takes_a_penalty_and_a_total():
    fighters = [{**BRUTE, "side": 0, "penalty": 2, "total": 4}, {**BRUTE, "side": 1}]
    duel = exactdice.duel({"A": f"{THUG} penalty 2 total 4", "B": THUG})
    states = oracle.melee_round(fighters, (2, 0), first_round=True)
    assert duel.round["A"]["light"] == chance(states, lambda state: state[0] == 3)
    assert duel.wins["A"] == oracle.melee_ending(fighters, (2, 0))[True, False]


@pytest.mark.slow
def test_a_fight_too_large_to_finish_gives_its_first_round(run):
    first = [f"A{n}={THUG} target B{n}" for n in range(3)]
    second = [f"B{n}={THUG} target A{n}" for n in range(3)]
    found = run("melee", *first, "against", *second, "--json").json
    assert (found["wins"], found["both_down"], found["stalemate"]) == (None, None, None)
    assert "too large" in found["rulings"][0] and "--effort" in found["rulings"][0]
    assert found["round"]["A2"] == exactdice.melee(first[:1], second[:1]).json()["round"]["A0"]
    assert "Fought to the finish" not in run("melee", *first, "against", *second).out


def test_a_round_that_is_too_large_is_refused(run, monkeypatch):
    monkeypatch.setattr(limits, "FIGHT_WORK", 10**7)
    crowd = [f"B{n}={THUG.replace('damage 9', f'damage {n}')}" for n in range(5, 30)]
    assert "spread them out" in run("melee", f"A={THUG}", "against", *crowd).refusal


def test_a_fight_reports_its_progress(monkeypatch):
    steps = []
    monkeypatch.setattr(progress, "advance", lambda: steps.append(1))
    exactdice.melee(f"A={THUG}", f"B={THUG}")
    assert len(steps) > 5 * 5


def test_the_phases_are_shown_when_every_total_is_given(run, first_round_only):
    quick = THUG.replace("sense 2", "sense 3")
    ours, theirs = [f"A={THUG} total 6", f"B={THUG} total 5"], [f"C={quick} total 5"]
    assert "2 5 C, then B" in run("melee", *ours, "against", *theirs).prose
    assert "who acts" not in run("melee", *ours, "against", f"C={quick}").prose


def test_fighters_of_one_name_are_told_apart(run, first_round_only):
    names = ["Thug", "Thug", "Thug 2"]
    first = run("initiative", *(f"{name}=sense 1" for name in names), "--json").json["first"]
    assert list(first) == ["Thug", "Thug 3", "Thug 2"]
    found = exactdice.melee([f"Thug={THUG} target Thug 3"], [f"Thug={THUG} target thug"] * 2)
    assert found.json()["sides"] == [["Thug"], ["Thug 2", "Thug 3"]]
    assert found.round["Thug 2"]["unhurt"] == 1 > found.round["Thug 3"]["unhurt"]


def test_a_duel_between_namesakes():
    assert list(exactdice.duel([f"Thug={THUG}"] * 2).wins) == ["Thug", "Thug 2"]


@pytest.mark.parametrize(
    ("name", "said"),
    [("Zoë the Bold", "ZOE the bold"), ("Маша", "маша"), ("Al 2", "al 2"), ("Total", "total")],
)
def test_a_target_may_have_any_name(first_round_only, name, said):
    found = exactdice.melee({"A": f"target {said} {THUG}"}, {"Al": THUG, name: THUG})
    assert found.round["Al"]["unhurt"] == 1 > found.round[name]["unhurt"]


def test_a_melee_may_be_many_arguments(run):
    whole = [f"A={THUG} target B", "against", f"B={THUG}"]
    assert run("melee", *" ".join(whole).split()) == run("melee", *whole)
    assert run("melee", whole[0], "VS", whole[2]) == run("melee", *whole)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([f"A={THUG}", f"B={THUG}", f"C={THUG}"], 'one "against"'),
        ([f"A={THUG}", "against"], 'one "against"'),
        ([f"A={THUG}", "against", f"B={THUG}", "against", f"C={THUG}"], 'one "against"'),
        ([f"A={THUG} target C", f"C={THUG}", "against", f"B={THUG}"], 'an enemy: "B"'),
        ([f"A={THUG} target B 2", "against", f"B={THUG}"], 'an enemy: "B"'),
        ([f"A={THUG} target B target C", "against", f"B={THUG}", f"C={THUG}"], "both hold"),
        ([f"A={THUG} target b", "against", f"B={THUG}", f"b={THUG}"], 'may be "B" or "b"'),
        ([f"A={THUG} penalty 5", "against", f"B={THUG}"], "down before the fight"),
        ([f"A={THUG} total -1", "against", f"B={THUG}"], '"-1"'),
        ([f"A={THUG} penalty 0..2", "against", f"B={THUG}"], "range"),
        ([f"A={THUG} traget B", "against", f"B={THUG}"], '"traget B"'),
        ([f"1..2 A={THUG}", "against", f"1..5 B={THUG}"], "Only one head count"),
        ([f"A={THUG}", "against", f"0..5 B={THUG}"], "1 or more"),
        ([f"A={THUG} crit best", "against", f"B={THUG}"], "not played in a fight"),
        ([f"A={THUG} crit table", "against", f"B={THUG}", "book"], '"book" turns off'),
    ],
)
def test_a_bad_melee_is_refused(run, arguments, cause):
    assert cause in run("melee", *arguments).refusal
