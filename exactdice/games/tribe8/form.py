"""What a Tribe 8 question puts in the fields of form.toml."""

from exactdice.games.tribe8.characters import figures
from exactdice.games.tribe8.question import TestQuestion
from exactdice.games.tribe8.rolled import next_die
from exactdice.query.filled import Filled
from exactdice.query.lexicon import Side
from exactdice.query.question import Question


def roll(question: Question, said: Side) -> Filled:
    if not isinstance(question, TestQuestion):
        return Filled()
    test, who = question.test, said.character
    actor, other, blow = test.actor, test.other, test.damage
    values = {name: getattr(actor, name) for name in ("skill", "attribute", "crit", "take")} | {
        # Her wounds are in the modifier already, and the field holds only the rest.
        "mod": actor.modifier + (figures(who).penalty if who else 0),
        "threshold": test.threshold or None,
        "margin": test.need,
        "traits": [fill.name for fill in said.every("skill", "attribute") if fill.name],
        "thrown": [*map(str, actor.rolled + actor.then)],
    }
    if other:
        values |= {"their_skill": other.skill, "their_attribute": other.attribute}
    if blow:
        values |= {"damage": blow.multiplier, "stamina": blow.wounds[1], "armor": blow.armor}
    forms = {
        "Attack": not who and (blow or actor.kind == "attack"),
        "Opposed": other,
        "Roll": who,
        "Attribute" if actor.kind == "attribute" else "Skill": True,
    }
    form = next(name for name, fits in forms.items() if fits)
    return Filled(form, values, dice=actor.dice, takes_more=bool(next_die(actor) or actor.hands()))
