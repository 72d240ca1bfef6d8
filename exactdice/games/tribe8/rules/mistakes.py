"""The mistakes that Tribe 8 dice rollers make. Each alters one line of the dice or the roll."""

from exactdice import limits
from exactdice.distribution.distribution import Distribution
from exactdice.distribution.mistakes import Mistake
from exactdice.distribution.odds import Odds
from exactdice.games.tribe8.rules.dice import SIX, Dice
from exactdice.games.tribe8.rules.rolls import Roll

MISTAKES: tuple[Mistake[Roll], ...] = (
    Mistake("extra sixes are ignored", "plain_sixes", lambda _: limits.DICE),
    Mistake("the first six is counted as an extra six too", "plain_sixes", lambda _: 0),
    Mistake("there is no automatic failure: ones count as a 1", "failing_face", lambda _: None),
    Mistake("bonuses are added to an automatic failure", "failure_gets_bonus", lambda _: True),
    Mistake("an unskilled roll keeps the higher die", "unskilled", lambda _: (max, any)),
    Mistake(
        "an unskilled roll keeps the higher die, and fails only on two ones",
        "unskilled",
        lambda _: (max, all),
    ),
    Mistake("the total has no floor at zero", "lowest_total", lambda _: None),
    Mistake("the skill is one too high", "skill", lambda roll: roll.skill + 1),
    Mistake("the skill is one too low", "skill", lambda roll: roll.skill - 1),
    Mistake("the modifier is one too high", "modifier", lambda roll: roll.modifier + 1),
    Mistake("the modifier is one too low", "modifier", lambda roll: roll.modifier - 1),
    Mistake("the attribute is left out", "attribute", lambda _: 0),
    Mistake("every automatic failure is a fumble", "fumble", lambda _: "always"),
)


def summed(roll: Roll) -> Odds:
    """What a roller gives that adds up the dice, in place of keeping the highest."""
    return Odds({}, roll.dice @ Distribution(range(1, SIX + 1)) + roll.bonus)


def possible(roll: Roll) -> bool:
    """No skill is below 0, an attribute test has none, and dice on the table settle it."""
    if roll.rolled and len(roll.rolled) != roll.dice:
        return False
    return roll.skill == 0 if roll.kind == "attribute" else roll.skill >= 0


def by_the_rules(roll: Roll) -> bool:
    """Whether the dice are the game's own, so that a query can describe the roll."""
    return all(getattr(roll, line) == rule for line, rule in vars(Dice()).items())
