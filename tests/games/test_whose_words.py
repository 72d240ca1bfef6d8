"""A word goes to the roll, the person and the figure that it is said of, or is refused."""

import pytest

from exactdice import duel, turn
from exactdice.errors import ExactDiceError
from exactdice.games import vocabulary

PARTY = """
[character.Thug]
game = "mage"
dex = 3
stamina = 2
firearms = 4
dodge = 3
attack = "dex + firearms"
damage = 4
levels = 2

[character.Halos]
game = "tribe8"
agi = 1
melee = 3
dodge = 2
sense = 1
attack = "melee + agi"
defense = "dodge + agi"
damage = 12
stamina = 4
penalty = 1
"""


@pytest.fixture
def party(tmp_path):
    (tmp_path / "party.toml").write_text(PARTY)
    return [tmp_path / "party.toml"]


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("arete 4 fast casting +1", "arete 4 fast"),
        ("arete 4 fast casting (+1 difficulty)", "arete 4 fast"),
        ("pool 6 tn +2", "pool 6 mod 2"),
        ("pool 6 at +2 dice", "pool 8"),
        ("pool 5 need an 8", "pool 5 vs 8"),
        ("pool 5 need 8s", "pool 5 vs 8"),
        ("pool 6, target is wounded, against dodge 5", "pool 6 against dodge 5 wounded"),
        ("pool 6 against a wounded guard dodge 5", "pool 6 against dodge 5 wounded"),
        ("skill 3+1 vs 6 +1 dice", "skill 4+1 vs 6"),
        ("skill 3 against skill 2 crit best", "skill 3 crit best against skill 2"),
        ("skill 3 against skill 2 no alternate ties", "skill 3 against skill 2 ties standard"),
        ("Thug attack 2", "pool 5 hurt"),
        ("Thug attack at 7", "pool 7 vs 7 hurt"),
        ("Thug attack no penalties", "pool 7"),
        ("pool Thug dex + firearms", "pool 7 hurt"),
        ("Thug attack damage against Thug stamina", "pool 7 hurt damage 4 firearm soak 2"),
        ("1d20 - Halos penalty", "1d20-1"),
    ],
)
def test_it_means(party, said, meant):
    words = vocabulary(party)
    assert str(words.parse(said)) == str(words.parse(meant))


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ("pool 6 against dodge 5 and I am wounded", "more than one reading"),
        ("pool 6 against dodge 4 with a specialty", "more than one reading"),
        ("pool 6 against dodge 4 and I get +2 dice", "more than one reading"),
        ("pool 6 against dodge 4, my difficulty is 7", "more than one reading"),
        ("7 dice to hit a wounded guard", "does not make this roll"),
        ("attack 3+1 vs 5 the target has a deep wound", "does not make this roll"),
        ("arete 3 quintessence 2 (-2 difficulty)", "count twice"),
        ("Halos attack vs 5 -1 for wounds", "could add to a penalty"),
        ("pool 5 +2 penalty", "would add dice"),
        ("pool 5 +1 success", "could be dice"),
        ("Thug attack +2 damage", "only after an attack"),
        ("skill 3 vs 4" + " +1" * 160, "too many readings"),
        ("Halos attack +3 damage against Halos defense", "could be a modifier"),
        ("pool 5 without willpower and specialty", "not understood"),
        ("any of 4 dodge", '"dodge" needs its number'),
        ("5 dice all succeed", '"all" is not understood'),
        ("pool 5 specialty m20", "not understood"),
        ("Thug damage", "Thug needs a trait"),
        ("Halos attack against Thug dodge 2", "two games cannot meet"),
        ("Thug brawl", "dodge and damage.$"),
    ],
)
def test_it_is_refused(party, said, cause):
    with pytest.raises(ExactDiceError, match=cause):
        vocabulary(party).parse(said)


def test_her_attack_is_not_dropped_from_a_turn(party):
    with pytest.raises(ExactDiceError):
        turn("Thug attack, dodge", with_=party)


def test_a_fighter_who_names_her_skill_keeps_its_attribute(party):
    named, meant = (duel(f"Halos {roll} +1", "Halos", with_=party) for roll in ("melee", "attack"))
    assert named.json() == meant.json()
