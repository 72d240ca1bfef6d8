"""How long fights take."""

from exactdice import melee
from tests.benchmarks.section import Section, prose, table
from tests.benchmarks.timing import fastest

FIGHTERS = {
    "A": "sense 3+1 attack 3+1 defense 2+1 damage 12 stamina 25",
    "B": "sense 2 attack 2 defense 2 damage 10 stamina 25",
    "C": "sense 1+1 attack 2+1 defense 1+1 damage 14 stamina 30",
    "D": "sense 2 attack 3+1 defense 2 damage 8 stamina 25",
    "W": "sense 2 attack 2+2 defense 2 damage 15 stamina 30 hea 1",
    "X": "sense 2+1 attack 3 defense 2 damage 11 stamina 25",
    "Y": "sense 3 attack 2+1 defense 3 damage 9 stamina 25 hea 1",
    "Z": "sense 1 attack 1+1 defense 2 damage 13 stamina 25",
    "K": "sense 3+1 attack 3+1 defense 2+1 damage 12 stamina 25 crit table",
    "L": "sense 2 attack 2+2 defense 2 damage 15 stamina 30 hea 1 crit table",
    "G": "dex 4 wits 3 attack 8 damage 4 firearm dodge 7 soak 3",
    "M": "dex 2 wits 3 arete 3 forces 3 vulgar damage soak 2",
    "S": "dex 3 wits 2 attack 6 damage 5 dodge 4 soak 3",
    "T": "dex 2 wits 2 attack 6 damage 5 firearm soak 3",
}
# A second letter is that fighter's target. A head count stands before an x.
FIGHTS = {
    "1 against 1": ("A", "W"),
    "1 against 1, both with criticals": ("K", "L"),
    "1 against 1 to 6 alike": ("A", "1..6xW"),
    "1 with criticals against 1 to 6 alike": ("K", "1..6xW"),
    "2 against 2": ("A B", "W X"),
    "2 against 2, in pairs": ("AW BX", "WA XB"),
    "2 against 2, in a ring": ("AW BX", "WB XA"),
    "3 against 2": ("A B C", "W X"),
    "3 against 3": ("A B C", "W X Y"),
    "3 against 3, in pairs": ("AW BX CY", "WA XB YC"),
    "3 against 3, in a ring": ("AW BX CY", "WB XC YA"),
    "4 against 4": ("A B C D", "W X Y Z"),
    "4 against 6 alike": ("A B C D", "6xZ"),
    "Mage, 1 against 1": ("G", "M"),
    "Mage, 1 against 1 to 6 alike": ("G", "1..6xS"),
    "Mage, 2 against 2": ("G M", "S T"),
    "Mage, 2 against 2, in pairs": ("GS MT", "SG TM"),
}


def side(letters):
    return [
        f"{heads} {name}={FIGHTERS[name]} {' '.join(f'target {one}' for one in target)}"
        for heads, _, (name, *target) in (word.rpartition("x") for word in letters.split())
    ]


def row(name):
    fought = []
    (seconds,) = fastest(lambda: fought.append(melee(*map(side, FIGHTS[name]))), runs=1)
    largest = getattr(fought[0], "fights", fought)[-1]
    return [name, "to the finish" if largest.wins else "one round", f"{seconds:.2f}"]


def fights():
    method = """
        Each fight is run once, and is Tribe 8's unless it says Mage. In *pairs*, each fighter
        targets the one who targets them; in a *ring*, each targets the next."""
    return Section([prose(method), table(["Fight", "Answered", "Seconds"], map(row, FIGHTS))])
