"""What a Mage question puts in the fields of form.toml."""

from collections.abc import Sequence

from exactdice.games.mage.actions import planned
from exactdice.games.mage.question import RollQuestion
from exactdice.games.mage.sums import Sums
from exactdice.query.arguments import Arguments
from exactdice.query.filled import Filled
from exactdice.query.lexicon import Side
from exactdice.query.question import Question
from exactdice.query.vocabulary import Vocabulary

_NUMBERS = ("need", "mod", "quintessence", "rolls", "damage", "soak")
_OPTIONS = ("willpower", "specialty", "fast", "steady", "firearm", "reroll", "botch", "wound")


def roll(question: Question, said: Side) -> Filled:
    if not isinstance(question, RollQuestion):
        return Filled()
    actor, other, who = question.actor, question.resister, said.character
    pool, sums = actor.pool(), Sums(said, actor.damage is not None)
    values = {name: getattr(actor, name) for name in (*_NUMBERS, *_OPTIONS)} | {
        "arete" if actor.kind == "arete" else "pool": actor.dice,
        "difficulty": actor.base_difficulty(),
        "goal": actor.need,
        "traits": sums.names,
        "thrown": [*map(str, actor.rolled + actor.then)],
    }
    if other:
        values |= {f"their_{other.kind}": other.dice, "need": max(actor.need, other.need)}
    if effect := actor.effect:
        spheres = [name for name, level in effect.named if level == effect.sphere]
        values |= {"sphere": effect.sphere, "spheres": spheres[:1], "manner": effect.vulgarity}
    forms = {
        "Ritual": actor.extended,
        "Spell": actor.effect,
        "Arete": actor.kind == "arete",
        "Attack": actor.damage is not None,
        "Roll" if who else "Pool": True,
    }
    form = next(name for name, fits in forms.items() if fits)
    return Filled(form, values, dice=pool.dice, takes_more=pool.can_reroll() and actor.may_reroll)


def turn(line: Sequence[Arguments], words: Vocabulary, dex: int | None = None) -> Filled:
    plan = planned(line, dex, words)
    asks = str([plan.dexterity, *plan.names, *map(str, plan.actions)])
    return Filled("Turn", {"actions": plan.texts}, asks, who=plan.owner.name if plan.owner else "")
