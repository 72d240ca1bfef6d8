"""The rulings that an answer about Mage rolls rests on."""

from collections.abc import Iterator

from exactdice.games.mage.rules.countermagick import KINDS
from exactdice.games.mage.rules.pools import USUAL_DIFFICULTY
from exactdice.games.mage.rules.rolls import Roll
from exactdice.games.mage.wording import SPHERE_WARNING

_SPENT = 'After a pool, "willpower" spends a point for one more success.'


def of_rolls(actor: Roll, resister: Roll | None) -> Iterator[str]:
    if actor.willpower:
        yield "Willpower adds one success to a net of at least 0, so there is no botch."
    elif actor.botch == "revised":
        yield 'A botch is no success and at least one 1 (for second edition, drop "botch revised").'
    else:
        yield 'A botch is more ones than successes (for later editions, add "botch revised").'
    if resister:
        yield from _of_contest(actor, resister)
    for roll in filter(None, (actor, resister)):
        yield from _of_dice(roll)
        yield from _of_losses(roll)
        if not roll.pool().dice and not (roll is actor and actor.defends_against(resister)):
            yield (
                "An action with no dice is not tried: it fails, with no botch and no Willpower "
                "spent."
            )


def _of_contest(actor: Roll, resister: Roll) -> Iterator[str]:
    defends = actor.defends_against(resister)
    defence = actor if defends else resister
    if defends:
        yield (
            "The defence is named first, so success is that the other roll does not succeed, and "
            "a botch counts only if the other roll gets through."
        )
        if not defence.pool().dice:
            yield "A defence with no dice is not tried, but the other roll may fail by itself."
    if defence.kind == "anti":
        yield (
            "Each net success of Anti-Magick adds 1 to the caster's difficulty, up to 10, and the "
            'caster knows it before rolling (to cap the rise, add "quintessence").'
        )
    elif defends:
        yield "The defence's net, never below 0, comes off the other roll's."
    else:
        yield "The resister's net, never below 0, comes off the actor's; a botch is judged first."
    if defence.kind == "offensive":
        yield "An effect with a net of 1 or more is reflected by a counter with a higher net."
        if defends:
            yield "A reflection stops the effect too, and is counted apart from success."
    if actor.reroll == "best" and resister.kind != "anti" and not resister.rolled:
        yield "The actor chooses rerolls without seeing the resister's dice."
    if resister.reroll == "best" and actor.kind != "anti" and not actor.rolled:
        yield "The attacker chooses rerolls without seeing the defence's dice."
    if resister.kind == "pool" and resister.willpower:
        yield _SPENT
        yield f'For a roll of Willpower, ask "against {_as_willpower(resister)}".'
    elif actor.kind == "pool" and actor.willpower and resister.kind == "arete":
        yield _SPENT
        yield f'To resist with a roll of Willpower, begin with "{_as_willpower(actor)}".'


def _as_willpower(roll: Roll) -> str:
    is_usual = roll.base_difficulty() == USUAL_DIFFICULTY
    return f"willpower {roll.dice}" if is_usual else f"willpower {roll.dice} vs {roll.difficulty}"


def warnings(roll: Roll) -> Iterator[str]:
    if roll.effect and roll.effect.sphere > roll.dice:
        yield SPHERE_WARNING


def _of_dice(roll: Roll) -> Iterator[str]:
    if roll.kind in KINDS:
        if roll.reroll == "always":
            yield 'Countermagick rolled with Arete rerolls tens (to stop it, add "reroll never").'
        if roll.base_difficulty() == KINDS[roll.kind].difficulty:
            yield 'Countermagick difficulties rest on one source (to change one, add "vs").'
    yield from warnings(roll)
    if roll.mod:
        limit = "All modifiers together stay within 3, and the difficulty within 3 to 10."
        yield '"mod" adds to the difficulty, so a plus makes the roll harder. ' + (
            limit if roll.effect else "The difficulty stays within 2 to 10."
        )
    if roll.specialty and roll.reroll != "never":
        yield 'A specialty rerolls tens just as Arete does (to stop it, add "reroll never").'
    if roll.tens == "double" and roll.reroll != "never":
        yield 'A double ten is still rerolled (to stop it, add "reroll never").'


def _of_losses(roll: Roll) -> Iterator[str]:
    if roll.wound and (roll.rolls_arete or roll.damage is not None):
        yield "Wounds take no dice from Arete, damage or soak."
    if roll.undeclared:
        reading = 'and one for itself ("strict")' if roll.strict else '(for one more, add "strict")'
        yield (
            "An undeclared action costs a Willpower point and loses a die for each declared action "
            f"and each earlier undeclared one {reading}."
        )
