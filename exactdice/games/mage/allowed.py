"""Refusing the rolls that the rules forbid, or say nothing of."""

from dataclasses import replace

from exactdice.errors import ExactDiceError
from exactdice.figures import counted
from exactdice.games.mage.rules.countermagick import KINDS
from exactdice.games.mage.rules.resisted import require_highest_result
from exactdice.games.mage.rules.rolls import Roll


def require_allowed(actor: Roll, resister: Roll | None = None) -> None:
    _require_fitting(actor)
    if resister:
        _require_fitting(resister)
        _require_contest(actor, resister)


def _require_fitting(roll: Roll) -> None:
    kind, has_damage = roll.kind, roll.damage is not None
    spends = roll.quintessence is not None and kind != "anti"
    casting = {"A Sphere": roll.effect, '"fast"': roll.fast, '"focused"': roll.focused}
    for word, value in {**casting, '"quintessence"': spends}.items():
        if value and kind != "arete":
            why = ": countermagick needs no focus and has its own difficulty"
            raise ExactDiceError(f'{word} is for casting with "arete"{why * (kind in KINDS)}.')
    for word, is_given, other, has_other in (
        ("then", roll.then, "rolled", roll.rolled),
        ("strict", roll.strict, "undeclared", roll.undeclared),
        ("after", roll.after is not None, "undeclared", roll.undeclared),
        ("rolls", roll.rolls, "extended", roll.extended),
        ("steady", roll.steady, "extended", roll.extended),
        ("firearm", roll.firearm, "damage", has_damage),
        ("soak", roll.soak is not None, "damage", has_damage),
    ):
        if is_given and not has_other:
            raise ExactDiceError(f'"{word}" goes with "{other}".')
    if roll.undeclared and kind in KINDS and not KINDS[kind].may_be_undeclared:
        raise ExactDiceError(f"{KINDS[kind].name} must be declared; it cannot be undeclared.")
    if roll.undeclared and kind not in (*KINDS, "dodge"):
        raise ExactDiceError("Only a dodge or countermagick can be undeclared.")
    if roll.action and roll.undeclared:
        raise ExactDiceError('An undeclared action has no place in the order: use "after".')
    if roll.action and roll.action[0] > roll.action[1]:
        raise ExactDiceError("There is no action {} of {}.".format(*roll.action))
    if kind == "anti" and (roll.reroll != "never" or roll.specialty):
        raise ExactDiceError("Anti-Magick is rolled with Prime, which has no rerolls.")
    if roll.extended and has_damage:
        raise ExactDiceError(
            'The rules give damage for a single roll, so "damage" cannot stand beside "extended".'
        )
    if has_damage and not roll.is_attack:
        raise ExactDiceError('"damage" goes on the attack, which is a "pool" or "arete" roll.')
    if roll.firearm and kind == "arete":
        raise ExactDiceError('An effect\'s damage comes from its successes, with no "firearm".')


def require_listed_dice(roll: Roll) -> None:
    if roll.rolled and len(roll.rolled) != roll.pool().dice:
        raise ExactDiceError(
            f'This roll has {counted(roll.pool().dice, "die", "dice")}, and "rolled" lists '
            f"{len(roll.rolled)}. List each die of the first throw, "
            'and any rerolls after "then".'
        )
    for made, face in enumerate(roll.then if roll.rolled else ()):
        if not replace(roll, then=roll.then[:made]).pool().can_reroll():
            why = "no ten is left to reroll" if roll.reroll != "never" else "no ten is rerolled"
            raise ExactDiceError(f'The {face} after "then" is one reroll too many: {why}.')


def require_repeatable(actor: Roll, resister: Roll | None, *, with_opponent: bool) -> None:
    """In a group the opponent rolls once, and in tries again each time."""
    rolls = [actor, *filter(None, [resister])]
    if any(roll.rolled for roll in rolls[: 1 + with_opponent]):
        raise ExactDiceError('"rolled" is one throw, and a group or tries are several.')
    if any(roll.damage is not None for roll in rolls):
        raise ExactDiceError('A group or tries count only successes, so leave out "damage".')
    if resister and actor.kind == "offensive":
        raise ExactDiceError("A reflection is counted apart from success: name the effect first.")
    if resister and not with_opponent and "anti" in (actor.kind, resister.kind):
        raise ExactDiceError("Anti-Magick is one roll against one caster, so it takes no group.")
    if resister and not with_opponent and resister.reroll == "best":
        raise ExactDiceError('Against a group, the other side cannot play "reroll best".')


def _require_contest(actor: Roll, resister: Roll) -> None:
    defends = actor.defends_against(resister)
    attack, defence = (resister, actor) if defends else (actor, resister)
    if actor.extended or resister.extended:
        raise ExactDiceError(
            'The rules do not say how a ritual is resisted, so "extended" cannot stand beside '
            '"against". Add the resister\'s successes to "need".'
        )
    if attack.kind in ("anti", "offensive"):
        raise ExactDiceError(
            f"{KINDS[attack.kind].name} is rolled against an effect, as in "
            f'"arete 4 against counter {attack.kind} {attack.dice}".'
        )
    if resister.botch != "classic" or defence.need != 1 or defence.focused:
        raise ExactDiceError(
            '"need", "botch" and "focused" are for the actor: put them before "against".'
        )
    if defence.damage is not None:
        raise ExactDiceError('"damage" is for the attack: put that roll before "against".')
    if defence.kind == "anti" and attack.rolled and not defence.rolled:
        raise ExactDiceError(
            'Anti-Magick is rolled before the effect, so give its "rolled" too, or leave it out '
            "and give the raised difficulty."
        )
    if resister.reroll == "best" and (not defends or actor.reroll == "best"):
        raise ExactDiceError('In a resisted roll, "reroll best" is open to the actor alone.')
    for mine, other in ((actor, resister), (resister, actor)):
        if mine.reroll == "best":
            require_highest_result(other.pool())
    if resister.focused:
        require_place(resister)


def require_place(roll: Roll) -> None:
    shares_turn = roll.action is not None and roll.action[1] > 1
    if roll.focused and not shares_turn:
        raise ExactDiceError(
            '"focused" needs the rest of its turn: use "exactdice turn" or add "action 1 of 2".'
        )
    if roll.kind == "arete" and shares_turn and not roll.focused:
        raise ExactDiceError('Magick takes the whole turn unless it is "focused".')
