"""Mage: The Ascension, second edition, with its house rules."""

from exactdice.games.mage import plain_words
from exactdice.query.game import Command, Game

GAME = Game(
    "Mage",
    plain_words.FIRST_WORDS,
    plain_words.OTHER_WORDS,
    examples=[
        "odds arete 4 vs 6",
        "odds arete 3 vs 6 reroll best against pool 5 vs 6",
        "odds arete 3 vs 7 extended need 10 rolls 5",
        "odds pool 7 damage 4 firearm against dodge 5 soak 3",
        "odds arete 3 vs 7 need 3 rolled 10 7 2",
        'turn --dex 3 "arete 4 vs 6 focused" "pool 8 vs 6" "dodge 7 undeclared"',
        "turn arete 4 focused, dodge 7, firearms 8",
        "initiative dex 4 wits 3 vs dex 2 wits 2",
        'initiative "Ana=dex 4 wits 3" "Bo=dex 2 wits 3"',
        'duel "Ana=dex 2 wits 3 arete 3 forces 3 vulgar damage soak 2" \\\n'
        '    "Bo=dex 3 wits 2 attack 6 damage 4 dodge 5 soak 3"',
        'melee "Ana=dex 4 wits 3 attack 8 damage 4 firearm dodge 7 soak 3" against \\\n'
        '    "1..3 Thugs=dex 2 wits 2 attack 4 damage 3 soak 3"',
        "tune 'arete 3 vs ?' --want 50%",
        "table arete 1..10 vs 3..10",
        "cards mage",
        "cards mage --copy",
        "check rolls.csv arete 4 vs 6",
        "check rolls.txt.gz arete 4 vs 6 --floor 0",
        "verify bot.py:roll arete 2 vs 6",
        "formula arete n vs d",
        "compare arete 4 vs 6, arete 3 vs 5",
        'compare "arete 3 vs 9 reroll never" "arete 3 vs 9"',
        'compare "pool 1..6 vs 6..10" "arete 1..6 vs 6..10"',
        "rules mage",
    ],
    tables=f"{__name__}.table",
    own_words=("arete", "pool", "counter"),
    letters=f"{__name__}.letters",
    characters=f"{__name__}.characters",
    cards=f"{__name__}.cards",
    fights=f"{__name__}.fighters",
    form=f"{__name__}.form",
    commands={
        "turn": Command(
            "a Mage turn of several actions",
            ("ACTION", "a query or NAME=QUERY, in quotes or with commas between"),
            {"dex": "the Dexterity to check against (default: the character's, if any)"},
        )
    },
)
