import json
from pathlib import Path

import pytest
from pypdf import PdfReader

from exactdice import cards, odds
from exactdice.query.toml_text import DeckText

PARTY = """
[character."Inès"]
game = "mage"
arete = 3
forces = 3
prime = 2
Dexterity = 3
wits = 2
strength = 2
firearms = 4
dodge = 1
willpower = 6
"Drone piloting" = 2

[character."Old Søren"]
game = "Mage"
dex = 2
wits = 4
dodge = 2
stamina = 3

[character.Cara]
game = "tribe8"
agi = 1
psy = -1
melee = 2
dodge = 3
synthesis = 1
fighter = "sense 3+1 attack 2+1 defense 2+1 damage 9 stamina 25 hea 0"

[character."Жанна"]
game = "Tribe 8"
"сила" = 2
fighter = "sense 1 attack 1 defense 2 damage 12 wounds 15/30/60 armor 2 hea 1"
"""
CARA = "sense 3+1 attack 2+1 defense 2+1 damage 9 stamina 25 hea 0"
ZHANNA = "sense 1 attack 1 defense 2 damage 12 wounds 15/30/60 armor 2 hea 1"


@pytest.fixture
def ask(run):
    Path("party.toml").write_text(PARTY, "utf-8")
    return lambda *arguments: run(*arguments, "--with", "party.toml")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "means"),
    [
        ("Ines dex + firearms vs 6", "pool 7 vs 6"),
        ("INÈS DEXTERITY+Firearms diff 7", "pool 7 vs 7"),
        ("what are the odds of Ines's dex and firearms at difficulty 8?", "pool 7 vs 8"),
        ("Ines wits + drone-piloting + 1 wounded", "pool 5 wounded"),
        ("Ines dex firearms willpower", "pool 7 willpower"),
        ("Ines dex + firearms + willpower", "pool 7 willpower"),
        ("Ines wits + willpower", "pool 8"),
        ("Ines wits + 1 + willpower vs 7 mod +1", "pool 9 vs 7 mod +1"),
        ("Ines arete +1 mod", "arete 3 mod +1"),
        ("Ines dex + firearms mod -1 hurt", "pool 7 mod -1 hurt"),
        ("Cara melee + agi +2 modifier vs 5", "skill 2+1 mod +2 vs 5"),
        ("can Ines make dex + firearms with willpower?", "pool 7 willpower"),
        ("Ines dex + firearms difficulty +2", "pool 7 mod +2"),
        ("Ines dex + firearms +1 difficulty", "pool 7 mod +1"),
        ("Ines dex + firearms -2 wound penalty", "pool 5"),
        ("arete 4 difficulty Ines willpower + wits", "arete 4 vs 8"),
        ("Ines ritual forces need 10", "arete 3 forces 3 extended need 10"),
        ("arete 4 against Ines anti-magick", "arete 4 against counter anti 2"),
        (
            "pool 7 damage 4 against Old Soren dex + dodge, stamina",
            "pool 7 damage 4 against dodge 4 soak 3",
        ),
        ("Ines forces damage against Old Soren stamina", "arete 3 forces 3 damage soak 3"),
        ("Cara melee + agi -1 penalty vs 5", "skill 2+1 mod -1 vs 5"),
        (
            "Cara melee + agi damage against Жанна defense",
            "skill 2+1 damage 9 against defense 2 wounds 15/30/60 armor 2",
        ),
        ("Ines arete vs 7", "arete 3 vs 7"),
        ("Ines arete willpower", "arete 3 willpower"),
        ("Ines forces vulgar", "arete 3 forces 3 vulgar"),
        ("Ines casts forces 1 + prime, vulgar with witnesses", "arete 3 sphere 2 witnessed"),
        ("arete 4 against Ines willpower", "arete 4 against willpower 6"),
        ("arete 4 vs 7 vs Ines willpower", "arete 4 vs 7 against willpower 6"),
        ("arete 4 against Ines countermagick", "arete 4 against counter basic 3"),
        ("Ines counter anti against arete 4", "counter anti 2 against arete 4"),
        ("old soren dex + dodge against Ines dex + firearms", "dodge 4 against pool 7"),
        (
            "Ines dex + firearms damage strength + 1 against Old Søren dex + dodge soak",
            "pool 7 damage 3 firearm against dodge 4 soak 3",
        ),
        ("pool 5 damage 4 soak Old Soren stamina", "pool 5 damage 4 soak 3"),
        ("Ines initiative against Old Soren initiative", "dex 3 wits 2 against dex 2 wits 4"),
        ("1d20 + Ines dex vs Ines willpower + wits", "1d20+3 vs 6+2"),
        ("Ines dex + 1d10 vs 8", "3+1d10 vs 8"),
        (
            'a = 1d6 + INÈS dex; # Ines wits\nif a > 6 then "Ines dex" else "Miss"',
            'a = 1d6 + 3; if a > 6 then "Ines dex" else "Miss"',
        ),
        ("cara = 1d4; cara + cara", "cara = 1d4; cara + cara"),
        ("Cara melee + agi vs 5", "skill 2+1 vs 5"),
        ("cara Agility + melee - 1 threshold 5 fumble psy", "skill 2+1 mod -1 vs 5 fumble psy -1"),
        ("Cara agi vs 4", "attribute +1 vs 4"),
        ("Cara unskilled + psy vs 2", "skill 0-1 vs 2"),
        ("Cara synthesis + psy vs 4", "skill 1-1 vs 4 synthesis"),
        ("ЖАННА Сила vs 4", "skill 2 vs 4"),
        ("Жанна attack against Cara dodge + agi", "attack 1 against defense 3+1"),
        ("Cara attack melee + agi against Жанна defence", "attack 2+1 against defense 2"),
        (
            "Cara attack damage against Жанна defense",
            "attack 2+1 damage 9 against defense 2 wounds 15/30/60 armor 2",
        ),
        (
            "Жанна attack damage 20 against Cara dodge + agi armor 5",
            "attack 1 damage 20 against defense 3+1 stamina 25 armor 5",
        ),
        ("pool 3 vs 6", "pool 3 vs 6"),
    ],
)
def test_a_character_s_roll_is_the_plain_query(typed, means):
    assert odds(typed, with_=DeckText(PARTY)).json() == odds(means).json()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "means"),
    [
        (["compare", "Ines arete", "Ines dex"], ["compare", "arete 3", "pool 3"]),
        (["formula", "Ines arete vs 7"], ["formula", "arete 3 vs 7"]),
        (["check", "log.json", "Ines arete vs 7"], ["check", "log.json", "arete 3 vs 7"]),
        (
            ["turn", "--dex", "3", "Ines dex + firearms", "Ines dex + dodge undeclared"],
            ["turn", "--dex", "3", "pool 7", "dodge 4 undeclared"],
        ),
        (["turn", "Ines dex", "run=Ines wits"], ["turn", "--dex", "3", "pool 3", "run=pool 2"]),
        (["duel", "Cara", "vs", "Жанна"], ["duel", "Cara", "Жанна"]),
        (
            ["initiative", "ines", "Old Soren", "Bo=dex 1 wits 1"],
            ["initiative", "Inès=dex 3 wits 2", "Old Søren=dex 2 wits 4", "Bo=dex 1 wits 1"],
        ),
        (
            ["initiative", "Cara", "mod", "-1", "Foe=Жанна"],
            ["initiative", "Cara=sense 3+1 mod -1", "Foe=sense 1"],
        ),
        (["duel", "cara", "ЖАННА"], ["duel", f"Cara={CARA}", f"Жанна={ZHANNA}"]),
        (
            ["duel", "Cara damage 20 wounds 5/9/20", "Twin=Cara"],
            [
                "duel",
                "Cara=sense 3+1 attack 2+1 defense 2+1 damage 20 wounds 5/9/20",
                f"Twin={CARA}",
            ],
        ),
        (
            ["melee", "Жанна", "target", "Cara", "against", "Twin=Cara penalty 3", "Cara"],
            [
                *("melee", f"Жанна={ZHANNA} target Cara", "against"),
                *(f"Twin={CARA} penalty 3", f"Cara={CARA}"),
            ],
        ),
    ],
)
def test_every_command_knows_the_party(ask, typed, means):
    Path("log.json").write_text('{"success": 650, "failure": 250, "botch": 100}')
    assert ask(*typed, "--json").json == ask(*means, "--json").json


@pytest.mark.parametrize(
    ("typed", "means"),
    [
        ("Ines dex + firearms + 0..2 vs 5..6", "pool 7..9 vs 5..6"),
        ("Cara melee + agi + 0..1 vs 4", "skill 2+1 mod +0..+1 vs 4"),
    ],
)
def test_a_range_is_added_to_a_character_s_traits(ask, typed, means):
    assert (
        ask("table", typed, "--json").json["cells"] == ask("table", means, "--json").json["cells"]
    )


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("Ines dex + firarms", 'firarms" is not understood'),
        ("Ines dex firarms", '"firarms" is not understood'),
        ("Ines dexterty + firearms", '"dexterty" is not understood'),
        ("Ines forcs vulgar", '"forcs" is not understood'),
        ("Old Soren dex + firearms", "The file gives dex, wits, dodge and stamina."),
        ("Cara meele + agi vs 4", '"meele" is not understood'),
        ("Inez dex + firearms", '"Inez" is not understood'),
        ("Soren dex + dodge", '"Soren" is not understood'),
        ("Ines dex + firearms and dodge", '"dodge"'),
        ("Ines dex + firearms -1 hurt", "itself takes off 1 die"),
        ("Old Soren dex damage 4 soak", 'soak" could'),
        ("Ines vs 6", "needs a trait"),
        ("Ines dex 4", "Inès has 3"),
        ("Ines forces 4", "Inès has 3"),
        ("Ines arete + dex", "rolled alone"),
        ("Cara melee + dodge vs 4", "one skill and one attribute"),
        ("Ines dex against Cara agi", "two games cannot meet"),
    ],
)
def test_a_slip_is_pointed_at(ask, typed, cause):
    assert cause in ask("odds", typed).refusal


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[character.Bo]\ndex = 2", 'game = "mage"'),
        ('[character.Bo]\ngame = "mage"\ndex = "2"', "a whole number"),
        ('[character.Bo]\ngame = "mage"\ndex = 2.5', "a whole number"),
        ('[character.Bo]\ngame = "mage"\ndex = 2\nDexterity = 3', "are one trait"),
        ('[character.Bo]\ngame = "tribe8"\nfigther = "sense 1"', 'Did you mean "fighter"'),
        ('[character.Pool]\ngame = "mage"', "a query word"),
        ('[character.Zoe]\ngame = "mage"\n[character."Zoé"]\ngame = "mage"', "Two characters"),
        ('[character.Zoé]\ngame = "mage"', "goes in quotes"),
        ("[character.Bo]\ngame = mage", "Text goes in quotes"),
        ('[character.Bo]\ngame = "mage"\ndex: 3', "in place of the colon"),
        ('[character.Bo]\ngame = "tribe8"\nagi = −1', "plain hyphen"),
        ('[character.Bo]\ngame = "tribe8"\nmelee = 2+1', "one whole number"),
        ('[character.Bo]\ngame = "mage"\ndex = 2\ndex = 3\n', "given twice"),
        ('[character.Bo]\ngame = "mage"\nplayer = "Sam"', "To keep a note"),
        ('[character.Al]\ngame = "mage"\n[charcter.Bo]\ngame = "mage"', 'mean "character"'),
        ('[[character]]\nname = "Bo"', "[character.Ines]"),
        ('[characters.Bo]\ngame = "mage"', 'Did you mean "character"'),
    ],
)
def test_a_fault_in_the_file_is_named(run, text, cause):
    Path("bad.toml").write_text(text, "utf-8")
    for command in (["odds", "1d6", "--with"], ["cards"]):
        refusal = run(*command, "bad.toml").refusal
        assert "bad.toml" in refusal and cause in refusal


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ("Carra", 'Did you mean "Cara"'),
        ("Nobody", 'named "Nobody"'),
        ("Ines", "Mage character"),
    ],
)
def test_a_fighter_who_is_not_in_the_file_is_pointed_at(ask, other, cause):
    assert cause in ask("duel", "Жанна", other).refusal


def fighter_file(traits, line):
    Path("bo.toml").write_text(f'[character.Bo]\ngame = "tribe8"\n{traits}\nfighter = "{line}"')


@pytest.mark.slow
@pytest.mark.parametrize(
    ("traits", "line"),
    [
        ("hea = 1\narmor = 4\nstamina = 25", "sense 3+1 attack 2-1 defense 2 damage 9"),
        ("armor = 9", "sense 3+1 attack 2-1 defense 2 damage 9 stamina 25 armor: 4 hea 1"),
        ("", "Combat Sense 3 PER +1, attack 2 AGI -1, dodge 2, DM x9, stamina 25, armour 4, hea 1"),
    ],
)
def test_every_command_reads_a_fighter_alike(run, traits, line):
    fighter_file(traits, line)
    plain = "Bo=sense 3+1 attack 2-1 defense 2 damage 9 stamina 25 armor 4 hea 1"
    for typed, means in [
        (["duel", "Bo", f"Cy={CARA}"], ["duel", plain, f"Cy={CARA}"]),
        (["initiative", "Bo", "Cy=sense 2"], ["initiative", "Bo=sense 3+1", "Cy=sense 2"]),
        (
            ["odds", "Bo attack damage against Bo defense"],
            ["odds", "attack 2-1 damage 9 against defense 2 stamina 25 armor 4"],
        ),
    ]:
        assert run(*typed, "--with", "bo.toml", "--json").json == run(*means, "--json").json


def test_a_fighter_s_penalty_comes_off_every_total(run):
    fighter_file("melee = 2", f"{CARA} penalty 2")
    assert odds("Bo melee + 1 vs 4", with_="bo.toml").query == "skill 2+0 mod -1 vs 4"
    assert odds("Bo melee vs 4 with a +3 bonus", with_="bo.toml").query == "skill 2+0 mod +1 vs 4"
    assert odds("Bo attack vs 4", with_="bo.toml").query == "attack 2+1 mod -2 vs 4"


def test_no_word_of_a_fighter_goes_unread(run):
    fighter_file("", f"{CARA} armr 10")
    for command in (["odds", "Bo defense vs 4", "--with"], ["cards"]):
        refusal = run(*command, "bo.toml").refusal
        assert '"armr"' in refusal and "armor 10" in refusal and "Figures" not in refusal


def test_one_roll_has_one_row_however_its_traits_are_spelt():
    party = PARTY.replace("strength = 2", 'rolls = ["Dexterity + dodge", "wits diff 8"]')
    by_title = {card["title"]: card for card in cards(DeckText(party)).json()["decks"][0]["cards"]}
    (together,) = by_title["Mage, side by side"]["grids"]
    assert together["cells"][together["rows"].index("Dexterity + Dodge")] == 2 * [
        str(odds("pool 4").outcomes["success"])
    ]


@pytest.mark.slow
def test_the_party_gets_a_page_and_each_character_their_own(ask):
    found = ask("cards", "party.toml", "--json").json
    by_title = {card["title"]: card for card in found["decks"][0]["cards"]}
    (together,) = by_title["Mage, side by side"]["grids"]
    assert together["columns"] == ["Inès", "Old Søren"]
    assert together["cells"][together["rows"].index("Dexterity + Firearms")] == [
        str(odds("pool 7").outcomes["success"]),
        str(odds("Old Søren dex", with_="party.toml").outcomes["success"]),
    ]
    for name, row, query in [
        ("Inès", "Dexterity + Firearms", "pool 7 vs {}"),
        ("Cara", "AGI + Melee", "skill 2+1 vs {}"),
    ]:
        (grid,) = (grid for grid in by_title[name]["grids"] if row in grid["rows"])
        expected = [str(odds(query.format(n)).outcomes["success"]) for n in grid["columns"]]
        assert grid["cells"][grid["rows"].index(row)] == expected
    pages = [page.extract_text() for page in PdfReader("party.pdf").pages]
    assert len(pages) == 5 and all(name in pages[0] for name in ("Inès", "Cara"))


def test_a_deck_s_own_cards_see_its_characters_and_no_other_deck_does(run):
    own = '[[card]]\ntitle = "T"\ngrid = [{ query = "Ines arete vs 6..7" }]\n'
    (grid,) = cards(DeckText(own + PARTY)).json()["decks"][0]["cards"][0]["grids"]
    assert grid["cells"] == [[str(odds(f"arete 3 vs {n}").outcomes["success"])] for n in (6, 7)]
    Path("own.toml").write_text(own)
    Path("party.toml").write_text(PARTY, "utf-8")
    assert "own.toml" in run("cards", "party.toml", "own.toml").refusal


def test_the_starter_party_works_as_it_is(run):
    assert run("cards", "party", "--copy").out == "Wrote my-party.toml\n"
    assert run("cards", "my-party.toml", "--format", "json").status == 0
    titles = [card["title"] for card in json.loads(Path("my-party.json").read_text())["cards"]]
    assert titles[2:] == ["Ines", "Old Tom", "Cara", "Menka"]
    assert "left as it is" in run("cards", "party", "--copy").refusal
