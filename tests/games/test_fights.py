"""What the fights of both games share: simulations, known figures, and ranges of head counts."""

from fractions import Fraction

import pytest
from scipy.stats import binomtest

import exactdice
from exactdice import limits
from tests.games import test_mage_fights as mage
from tests.games import test_tribe8_melees as tribe8
from tests.games.test_mage_fights import BRAWLER, CASTER, GUNMAN, sides
from tests.games.test_tribe8_duels import BRUTE
from tests.oracles import fights as oracle

HERO = {**BRUTE, "sense": (3, 1), "attack": (4, 1), "defense": (3, 1), "damage": 14, "hea": -1}
WEAK = {**BRUTE, "attack": (2, 0), "hea": -2}
LUCKY = {**WEAK, "crit": True, "attack": (4, -1)}


def aimed(fighters, *targets):
    return [{**one, "target": to} for one, to in zip(fighters, targets, strict=True)]


SIMULATED = {
    "a Tribe 8 duel": sides([HERO], [{**HERO, "sense": (2, 2), "armor": 5}]),
    "criticals": sides([{**HERO, "crit": True}], [{**LUCKY, "damage": 25}] * 2),
    "the book": sides([HERO], [{**BRUTE, "damage": 25}] * 2, book=True),
    "a Tribe 8 gang": sides([HERO], [BRUTE] * 3),
    "a Tribe 8 ring": aimed(sides([WEAK, LUCKY], [WEAK, WEAK]), 2, 3, 1, 0),
    "a Mage duel": sides([CASTER], [GUNMAN]),
    "a Mage gang": sides([{**GUNMAN, "damage": 7, "soak": 4}], [BRAWLER] * 3),
    "Mage, two against two": sides([CASTER, GUNMAN], [BRAWLER, GUNMAN]),
    "a Mage ring": aimed(sides([CASTER, GUNMAN], [GUNMAN, CASTER], levels=4), 2, 3, 1, 0),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SIMULATED)
def test_a_fight_agrees_with_a_simulation(name):
    fighters, fights = SIMULATED[name], 2000
    game, play = (
        (mage, oracle.mage_round) if "dex" in fighters[0] else (tribe8, oracle.tribe8_round)
    )
    found, ends = game.fought(fighters), oracle.simulated(play, fighters, fights, seed=1)
    assert 0.05 < found.wins[0] < 0.95
    for end, chance in zip(tribe8.ENDS, [*found.wins, found.both_down], strict=False):
        assert binomtest(ends[end], fights, float(chance)).pvalue > 0.001


KNOWN = [
    (
        [
            "duel",
            "A=dex 2 wits 3 arete 3 forces 3 vulgar damage soak 2",
            "B=dex 2 wits 2 attack 4 damage 3 soak 3",
        ],
        {
            "round": {
                "A": {"unhurt": 0.6704914298357, "wounded": 0.3295085701643, "down": 0.0},
                "B": {"unhurt": 0.4826888875, "wounded": 0.44541747315, "down": 0.07189363935},
            },
            "wins": {"A": 0.9700025167392, "B": 0.0291065093274},
            "both_down": 0.0008909739335,
            "stalemate": 0.0,
        },
    ),
    (
        [
            "duel",
            "A=dex 2 wits 3 arete 3 forces 3 vulgar damage reroll never soak 2",
            "B=dex 2 wits 2 attack 4 damage 3 soak 3",
        ],
        {
            "round": {
                "A": {"unhurt": 0.6633350974505, "wounded": 0.3366649025495, "down": 0.0},
                "B": {"unhurt": 0.4959, "wounded": 0.4673, "down": 0.0368},
            },
            "wins": {"A": 0.9617303312107, "B": 0.037255067852},
            "both_down": 0.0010146009373,
            "stalemate": 0.0,
        },
    ),
    (
        [
            "duel",
            "A=dex 4 wits 3 attack 8 damage 4 firearm dodge 7 soak 3",
            "B=dex 2 wits 2 attack 6 damage 5 dodge 4 soak 3",
        ],
        {
            "round": {
                "A": {"unhurt": 0.794305866464, "wounded": 0.205694133536, "down": 0.0},
                "B": {
                    "unhurt": 0.4849921943335,
                    "wounded": 0.5112285989189,
                    "down": 0.0037792067476,
                },
            },
            "wins": {"A": 0.9199534138096, "B": 0.0794408824167},
            "both_down": 0.0006057037737,
            "stalemate": 0.0,
        },
    ),
    (
        [
            "melee",
            "A=dex 4 wits 3 attack 8 damage 4 firearm dodge 7 soak 3",
            "against",
            "B=dex 2 wits 2 attack 6 damage 5 soak 3",
            "C=dex 2 wits 2 attack 6 damage 5 soak 3",
        ],
        {
            "round": {
                "A": {
                    "unhurt": 0.3847035680334,
                    "wounded": 0.6087458960044,
                    "down": 0.0065505359621,
                },
                "B": {
                    "unhurt": 0.3756411276458,
                    "wounded": 0.6173657403255,
                    "down": 0.0069931320286,
                },
                "C": {"unhurt": 1.0, "wounded": 0.0, "down": 0.0},
            },
            "wins": [0.2802570417749, 0.7185311192104],
            "both_down": 0.0012118390147,
            "stalemate": 0.0,
        },
    ),
    (
        [
            "duel",
            "A=sense 3+1 attack 3+1 defense 2+1 damage 12 wounds 13/25/50 hea 0 crit table",
            "B=sense 2+0 attack 2+2 defense 2+0 damage 15 wounds 15/30/60 hea 1",
        ],
        {"wins": {"A": 0.4709690057105, "B": 0.526056320834}, "both_down": 0.0029746734555},
    ),
    (
        [
            "melee",
            "Cara=sense 3+1 attack 3+1 defense 2+1 damage 12 wounds 13/25/50 hea 0",
            "against",
            "1..3 Thugs=sense 1+0 attack 1+0 defense 1+0 damage 8 wounds 13/25/50 hea 0",
        ],
        {
            "counts": [1, 2, 3],
            "fights": [
                {"wins": [0.987719667394, 0.0121325550018]},
                {"wins": [0.9082401454955, 0.0914916637998]},
                {"wins": [0.7158046770823, 0.2838716229029]},
            ],
        },
    ),
]


def assert_near(found, known):
    if isinstance(known, float):
        assert float(Fraction(found)) == pytest.approx(known, abs=1e-12)
    elif isinstance(known, int):
        assert found == known
    else:
        for key in known if isinstance(known, dict) else range(len(known)):
            assert_near(found[key], known[key])


@pytest.mark.parametrize(("arguments", "known"), KNOWN)
def test_figures_that_were_worked_out_separately(run, arguments, known):
    assert_near(run(*arguments, "--json").json, known)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hero", "thug"),
    [
        (tribe8.words(HERO), tribe8.words(WEAK)),
        (mage.words(GUNMAN), mage.words({**BRAWLER, "levels": 5})),
    ],
    ids=["Tribe 8", "Mage"],
)
def test_each_row_of_a_range_is_that_fight(hero, thug):
    def fight(count):
        return exactdice.melee([f"{count} Thug={thug}", f"Boss={thug} target Ash"], f"Ash={hero}")

    found, each = fight("1..3"), [fight(count) for count in (1, 2, 3)]
    assert found.json()["counts"] == [1, 2, 3]
    assert found.json()["fights"] == [one.json() for one in each]
    gaps = [abs(one.wins[0] - one.wins[1]) for one in each]
    assert found.json()["fairest"] == gaps.index(min(gaps)) + 1
    assert found.text().startswith("1 to 3 Thug and Boss against Ash")
    assert f"The fairest is {found.fairest} Thug" in found.text()
    leads = [one.wins[0] > one.wins[1] for one in each]
    assert ("same side leads" in " ".join(found.text().split())) == (leads[0] == leads[-1])


@pytest.mark.parametrize(
    "line", [["duel", "B={}"], ["melee", "against", "2 B={}"], ["melee", "against", "1..2 B={}"]]
)
def test_past_the_allowance_a_fight_gives_its_first_round(run, monkeypatch, line):
    monkeypatch.setattr(limits, "FIGHT_WORK", 45 * 10**6)
    command, *others = (word.format(mage.words(GUNMAN)) for word in line)
    arguments = command, f"A={mage.words(GUNMAN)}", *others
    printed = run(*arguments).prose
    assert "after one round" in printed and "--effort" in printed
    assert "too large" not in run(*arguments, "--effort", 50).prose


def test_a_target_may_be_absent_from_some_rows_of_a_range():
    hero, thug = mage.words(GUNMAN), mage.words({**BRAWLER, "levels": 5})
    one, two = exactdice.melee(f"Ash={hero} target Thug 2", f"1..2 Thug={thug}").fights
    assert one == exactdice.melee(f"Ash={hero}", f"Thug={thug}")
    assert two == exactdice.melee(f"Ash={hero} target Thug 2", f"2 Thug={thug}")


def test_a_question_mark_is_no_head_count(run):
    assert "1..5" in run("melee", f"A={tribe8.THUG}", "against", f"? B={tribe8.THUG}").refusal


def test_a_head_count_is_a_range_only_in_a_melee(run):
    thug = tribe8.THUG
    assert "For more, use melee" in run("duel", f"A={thug}", f"1..2 B={thug}").refusal
    assert "range of head counts" in run("initiative", "A=sense 2", "1..2 B=sense 1").refusal


@pytest.mark.parametrize("heads", ["2", "1..2"])
def test_a_head_count_may_stand_before_the_quotes(run, heads):
    ash, thug = (f"{name}=dex 2 wits 2 attack 5 damage 4" for name in ("Ash", "Thug"))
    apart = run("melee", ash, "against", heads, thug, "--json").json
    assert apart == run("melee", ash, "against", f"{heads} {thug}", "--json").json
