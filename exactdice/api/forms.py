"""Reading a line into the fields of a form. The page writes lines, and never reads one."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from types import ModuleType

from exactdice.games import Files, vocabulary
from exactdice.query.arguments import joined
from exactdice.query.characters import name_of
from exactdice.query.filled import Filled
from exactdice.query.groups import Group
from exactdice.query.vocabulary import Vocabulary


def filled(command: str, line: Sequence[str], with_: Files, flags: Mapping[str, object]) -> Filled:
    """For a command's words and flags. A bare query has no command."""
    words = vocabulary(with_)
    if command in ("", "odds") and not flags:
        return _roll(line[0], words)
    if command == "melee":
        return _melee(line, words)
    if command == "initiative":
        return _initiative(line, with_, words)
    for game in words.games():
        if command in game.commands and game.form:
            own: Filled = getattr(import_module(game.form), command)(line, words, **flags)
            return own._replace(game=game.name)
    return Filled()


def _form_module(game: str, words: Vocabulary) -> ModuleType | None:
    return next((import_module(g.form) for g in words.games() if g.name == game and g.form), None)


def _roll(query: str, words: Vocabulary) -> Filled:
    asked = words.asked(query)
    if asked.axes or not (module := _form_module(asked.game, words)):
        return Filled()
    question = asked.only()
    rolls = question.members if isinstance(question, Group) else [question]
    each: list[Filled] = list(map(module.roll, rolls, asked.rollers))
    names = [said.character.name if said.character else "" for said in asked.rollers]
    found = each[0]._replace(who=names[0])
    if isinstance(question, Group) and names[1:]:
        # One who lacks the skill names fewer traits than the others.
        fullest = max(each, key=lambda one: len(str(one.values.get("traits"))))
        found = Filled("Group", {**fullest.values, "rollers": names, "share": question.share()})
    return found._replace(asks=str(question), game=asked.game, title=question.title())


def _melee(line: Sequence[str], words: Vocabulary) -> Filled:
    from exactdice.query.fighters import fighters_in

    items, _ = fighters_in("melee", joined(line), words)
    size = next((place for place, item in enumerate(items) if item.is_opposed), 1)
    values = {}
    for field, side in (("one_side", items[:size]), ("other_side", items[size:])):
        names = [item.name for item in side]
        targets = {item.name: item.made.entry.target for item in side}
        values[field] = [
            {"name": n, "heads": names.count(n), "target": targets[n]} for n in targets
        ]
    asks = str([size, *((item.name, item.counts, str(item.made.entry)) for item in items)])
    return Filled("Melee", values, asks, items[0].made.game)


def _initiative(line: Sequence[str], with_: Files, words: Vocabulary) -> Filled:
    from exactdice.api.initiative import initiative

    runners = initiative(*line, with_=with_).runners
    games = [who.game for name in runners if (who := words.party.get(name_of(name)))]
    asks = str({name: runner.query for name, runner in runners.items()})
    return Filled("Initiative", {"everyone": [*runners]}, asks, games[0] if games else "")
