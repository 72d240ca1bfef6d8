"""What the tests hand to the page."""

import json
import random

PARTY = """\
# The Thursday table
[character."Inès"]
game = "mage"
arete = 3
forces = 3
dex = 3  # raised in May
wits = 2
firearms = 4
willpower = 6

[character.Bo]
game = "mage"
arete = 2
dex = 2
wits = 4

[character.Cara]
game = "tribe8"
agi = 1
melee = 2
fighter = "sense 3+1 attack 2+1 defense 2+1 damage 9 stamina 25 hea 0"

[character.Menka]
game = "tribe8"
fighter = "sense 2+0 attack 3+1 defense 2+0 damage 12 wounds 13/25/50 hea 0"
"""

WOUNDED_PARTY = """\
[character."Inès"]
game = "mage"
arete = 3
forces = 4
Dexterity = 3
wits = 2
firearms = 4
dodge = 2
stamina = 2
willpower = 6
attack = "dex + firearms"
damage = 4
levels = 4

[character.Thug]
game = "mage"
dex = 2
wits = 2
brawl = 2
attack = "dex + brawl"
damage = 3

[character.Cara]
game = "tribe8"
agi = 1
per = 1
notice = 2
melee = 2
penalty = 1
fighter = "sense 3+1 attack 2+1 defense 2+1 damage 9 stamina 25 hea 0"

[character."Old Menka"]
game = "tribe8"
per = 0
fighter = "sense 2+0 attack 3+1 defense 2+0 damage 12 wounds 13/25/50 hea 0"
"""

MARKUP = "<img src=x onerror=alert(1)>"

HEAVY = "150..199d100 vs 7500..7549"
"""A grid that is within the limits, and takes far longer than any test waits."""


def log_of(sides, rolls=600):
    """A bot's lines for 1d6, from a die that really has so many sides."""
    dice = random.Random(sides)
    faces = (dice.randint(1, sides) for _ in range(rolls))
    return "".join(f"1d6: [{face}] = {face}\n" for face in faces).encode()


def foundry_log(faces):
    def message(number, face):
        die = {"class": "Die", "number": 1, "faces": 6, "results": [{"result": face}]}
        roll = {"class": "Roll", "formula": "1d6", "terms": [die], "total": face}
        return {"_id": f"m{number}", "timestamp": number, "rolls": [json.dumps(roll)]}

    return "".join(f"{json.dumps(message(*entry))}\n" for entry in enumerate(faces)).encode()
