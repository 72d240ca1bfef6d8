"""Dice notation that also knows the rules which files keep."""

import re
from functools import lru_cache, partial

from exactdice.errors import AmbiguousError, ExactDiceError, prefixed
from exactdice.figures import quoted
from exactdice.games.notation import parser
from exactdice.notation.syntax import grammar as syntax
from exactdice.notation.syntax.names import Names, Rule, objection
from exactdice.notation.syntax.parser import Draft, Kept, Setting
from exactdice.notation.syntax.results import Results
from exactdice.notation.syntax.source import Source
from exactdice.notation.syntax.traps import traps
from exactdice.notation.syntax.tree import Block, Definition, Name, Number, Program
from exactdice.query.game import Game, Grammar
from exactdice.query.kept_rules import KeptRule
from exactdice.query.spelling import plain


def with_rules(game: Game, rules: tuple[KeptRule, ...]) -> Game:
    kept, ours = _read(rules), game.grammar
    assert ours is not None

    def claims(query: str) -> bool:
        return ours.claims(query) or not kept.rules.keys().isdisjoint(
            re.findall(r"\w+", plain(query))
        )

    logged = Grammar(claims, partial(parser.asked, kept=kept, as_logged=True))
    return game._replace(
        grammar=Grammar(claims, partial(parser.asked, kept=kept)),
        as_logged=lambda game: game._replace(grammar=logged),
    )


@lru_cache(maxsize=8)
def _read(rules: tuple[KeptRule, ...]) -> Kept:
    known = {rule.name: Rule(rule.name, rule.takes, is_kept=True) for rule in rules}
    # Until a rule is read, and if it is in doubt, it is a name that could have any value.
    definitions = {name: Definition(name, (), Name("")) for name in known}
    unread, grammars, doubts = Kept(known, tuple(definitions.values())), {}, {}
    for rule in rules:
        try:
            with prefixed(f"The rule {quoted(rule.name)}"):
                definitions[rule.name], grammars[rule.name] = _definition(rule, unread)
        except AmbiguousError as doubt:
            doubts[rule.name] = f"{rule.place}: {doubt}"  # Its file still opens.
    read = tuple(definitions.values())
    for node, problem, advice in traps(Results(Program(read, Number(0)))):
        for name, grammar in grammars.items():
            if id(node) in grammar.places:
                with prefixed(f"The rule {quoted(name)}"):
                    raise grammar.error_at(node, problem, advice)
    return Kept(known, read, {rule.name: rule.title for rule in rules}, doubts)


def _definition(rule: KeptRule, others: Kept) -> tuple[Definition, syntax.Grammar]:
    if problem := objection(rule.name, rule.takes):
        raise ExactDiceError(f"{problem}.")
    names = Names(others.rules, f"#{rule.name}")
    parameters = names.enter(rule.takes)
    draft = Draft(Source(rule.roll), Setting(others), names=names)
    program = draft.one_reading().program
    if program.target or program.other or draft.scan.source.ranges:
        raise ExactDiceError('A kept roll has no "vs", "against" or range: those go in the query.')
    if program.given or program.minimize:
        raise ExactDiceError('A kept roll has no "given" or "minimize": those go in the query.')
    body = Block(program.definitions, program.result) if program.definitions else program.result
    return Definition(rule.name, parameters, body), draft.grammar
