"""Tribe 8, first edition (the Silhouette system), with its house rules."""

from exactdice.games.tribe8 import plain_words
from exactdice.query.game import Game

GAME = Game(
    "Tribe 8",
    plain_words.FIRST_WORDS,
    plain_words.OTHER_WORDS,
    examples=[
        "odds skill 3+1 vs 6",
        "odds skill 3+1 crit table against defense 2+1",
        "odds skill 3+1 vs 8 rolled 6 6 2",
        "odds attack 3+1 damage 12 against defense 2 stamina 30",
        'initiative "Ash=sense 3+1" "Cy=sense 2"',
        'duel "Ash=sense 3+1 attack 3+1 defense 2+1 damage 12 stamina 25" \\\n'
        '    "Cy=sense 2 attack 2+2 defense 2 damage 15 wounds 15/30/60 hea 1"',
        'melee "Ash=sense 3 attack 3 defense 2 damage 12 stamina 25" \\\n'
        '    "Bo=sense 2 attack 2 defense 2 damage 10 stamina 25 penalty 1" against \\\n'
        '    "Cy=sense 2 attack 2+2 defense 2 damage 15 stamina 30 target Bo"',
        "melee Ash sense 3 attack 3+1 defense 3 damage 12 stamina 25 against \\\n"
        "    2 Thugs sense 1 attack 1 defense 1 damage 6 stamina 20",
        "melee Ash sense 3 attack 3+1 defense 3 damage 12 stamina 25 crit table against \\\n"
        "    1..4 Thugs sense 1 attack 1 defense 1 damage 8 stamina 20",
        "table skill 0..6 vs 2..8 --show fumble -o fumbles.pdf",
        "cards tribe8 --format html -o cards",
    ],
    tables=f"{__name__}.table",
    own_words=("skill", "attribute", "sense"),
    characters=f"{__name__}.characters",
    cards=f"{__name__}.cards",
    fights=f"{__name__}.fighters",
    form=f"{__name__}.form",
)
