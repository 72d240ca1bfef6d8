"""What best play tells the player to do: a rule if a short one fits, or else the first decision."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import groupby, islice
from typing import cast

from exactdice import limits
from exactdice.errors import LimitError
from exactdice.figures import capitalized, listed, percent, quoted, readable, rounded
from exactdice.games.notation.conditions import Row, rule_for, said, stretch
from exactdice.notation.evaluate.choosing import Player
from exactdice.notation.evaluate.strategy import Decision, Strategy
from exactdice.notation.evaluate.values import Choice, Members, Option, Seen, Value
from exactdice.notation.syntax.canonical import canonical
from exactdice.notation.syntax.results import Results
from exactdice.notation.syntax.tree import (
    Call,
    Expression,
    Name,
    Pick,
    children,
    is_choice,
    shown,
    walk,
)
from exactdice.pools.pool import Face, Pool, Shown
from exactdice.report.page import Block, Table
from exactdice.report.result_table import left_out
from exactdice.series import work

_LONGEST_OPTION, _LONGEST_RULE = 24, 220
_MOST_DECISIONS, _MOST_RULES = 5000, 4
_LIKELIEST, _OPTIONS_SHOWN, _OPTIONS_LISTED = 4, 5, 100
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")

Taken = tuple[Mapping[str, Value], Decision]
"""A decision, and what was seen when it was made."""


class Advice:
    def __init__(self, results: Results, player: Player) -> None:
        self._results, self._player = results, player
        self._homes = {
            id(node): rule.name
            for rule in results.definitions.values()
            for node in walk(rule.value)
            if is_choice(node)
        }
        """The rule in which each choice is written."""

    @cached_property
    def sentences(self) -> Sequence[str]:
        try:
            with work.Budget(limits.PROGRAM_WORK):
                return list(self._sentences())
        except LimitError as error:
            return [left_out("The advice", error)]

    def data(self) -> Mapping[str, object]:
        best = self._ranking[:_OPTIONS_LISTED]
        options = [{"pick": o if isinstance(o, int) else list(o), "worth": w} for o, w in best]
        return {"options": options} if options else {}

    def options(self, *, is_mean: bool) -> Iterator[Block]:
        """A table of the best, if nothing is rolled before the first choice."""
        if not (self._ranking and self._player.whole_strategy):
            return
        ((choice, _),) = self._player.whole_strategy.first_decisions
        rows = [
            (self._words(choice, option), (rounded if is_mean else percent)(worth), readable(worth))
            for option, worth in self._ranking[:_OPTIONS_SHOWN]
        ]
        whose = "the opponent's " if choice.is_opposed else ""
        count = f" of {len(self._ranking):,}" if len(self._ranking) > len(rows) else ""
        yield Table((f"{whose}best options{count}", "mean" if is_mean else "success", ""), rows)

    @cached_property
    def _ranking(self) -> Sequence[tuple[Option, Fraction]]:
        with work.Budget(limits.LIBRARY_STEP_WORK):
            found = strategy.ranking() if (strategy := self._player.whole_strategy) else []
        # A choice that was made with an endless roll in view has kept only its best option.
        return [] if len(found) == 1 and self._player.has_judged_early else found

    def _sentences(self) -> Iterator[str]:
        """A rule for each choice that is written. If any would be long, the first decision too."""
        strategies = [*self._player.strategies, *self._player.side_strategies]
        made = ((s, decision) for s in strategies for decision in s.decisions())
        reached = list(islice(made, _MOST_DECISIONS))
        by_node = defaultdict[int, list[Taken]](list)
        for strategy, decision in reached if len(reached) < _MOST_DECISIONS else ():
            by_node[id(decision.choice.node)].append(_taken(strategy, decision))
        written = (node for node in self._results.reached if id(node) in by_node)
        rules = [(node, self._rule(by_node[id(node)])) for node in written]
        short = [(node, rule) for node, rule in rules if rule][:_MOST_RULES]
        if reached and len(short) < max(len(rules), 1):
            yield from self._first_decision(strategies)
        for node, rule in short:
            yield capitalized(f"{self._place(node)}, {rule}." if rules[1:] else f"{rule}.")

    def _place(self, node: Expression) -> str:
        home = self._homes.get(id(node))
        if home and [*self._homes.values()].count(home) == 1:
            return f"in the rule {quoted(shown(home))}"
        return f"at {_shortened(node)}"

    def _first_decision(self, strategies: Sequence[Strategy]) -> Iterator[str]:
        playing = [s for s in self._player.strategies if s.first_decisions]
        playing = playing or [s for s in strategies if s.first_decisions][:1]
        chances = [(p, s, decision) for s in playing for decision, p in s.first_decisions.items()]
        chances.sort(key=lambda first: -first[0])
        choice, option = chances[0][2]
        if self._ranking:
            yield f"First, {self._act(choice, option)}. To see a later decision, start from there."
            return
        firsts = [_taken(s, d) for _, s, d in chances if d.choice.node is choice.node]
        if rule := self._rule(firsts):
            yield f"At the first decision, {rule}."
        else:
            which = ", in the likeliest cases" if len(chances) > _LIKELIEST else ""
            yield f"The first decision{which}: {'; '.join(self._cases(firsts))}."
        yield f"To rank the options in one case, put the thrown dice in{self._example(choice)}."

    def _example(self, choice: Choice) -> str:
        """How to make this choice the first thing that happens."""
        values = {cast(Name, name).name: v for name, v in _names_in(choice) if _is_sayable(v)}
        if isinstance(choice.node, Pick):
            pool, thrown = choice.node.pool, _pool(cast(Members, choice.pool))
            if not isinstance(pool, Name):
                return f", as in {said(thrown)} for {_shortened(pool)}"
            values[pool.name] = thrown
        program = self._results.program
        for name, takes, _ in (*program.definitions, *program.kept):
            if takes and set(takes) == values.keys():
                given = [said(values[parameter]).replace(" ", "") for parameter in takes]
                return f", as in {shown(name)}({', '.join(given)})"
        named = "; ".join(f"{shown(name)} = {said(value)}" for name, value in values.items())
        if values.keys() <= {definition.name for definition in program.definitions}:
            return f", as in {named}" if named else ""
        body = ": ..." if isinstance(choice.node, Pick) else ""
        return f': keep the rules, and end with "{named}; {_shortened(choice.node)}{body}"'

    def _cases(self, firsts: Sequence[Taken]) -> Iterator[str]:
        """What is the same in all of them is left unsaid."""
        one, (first, _) = firsts[0]
        names = [canonical(name) for name, _ in _names_in(first)] or ([] if first.pool else [*one])
        varied = [
            name for name in names if any(seen.get(name) != one.get(name) for seen, _ in firsts)
        ]
        has_one_pool = all(decision.choice.pool == first.pool for _, decision in firsts)
        for seen, (choice, option) in firsts[:_LIKELIEST]:
            facts = [f"{name} is {said(seen.get(name))}" for name in varied]
            pool = "" if has_one_pool else f" of {said(_pool(cast(Members, choice.pool)))}"
            yield (
                self._act(choice, option) + pool + (f" when {' and '.join(facts)}" if facts else "")
            )

    def _act(self, choice: Choice, option: Option) -> str:
        return f"{''.join(_verb(choice))} {self._words(choice, option)}"

    def _words(self, choice: Choice, option: Option) -> str:
        if not isinstance(option, int):
            is_one = cast(Pick, choice.node).how == "one"
            return said(option[0]) if is_one else said(_pool(option)) if option else "none"
        options = children(choice.node)
        node, home = options[option - 1], self._homes.get(id(choice.node))
        if [other for other in options if _calls(other, home)] == [node]:
            return "another go"
        if len(text := canonical(node)) <= _LONGEST_OPTION:
            return text
        calls = [other.name for other in options if isinstance(other, Call)]
        if isinstance(node, Call) and calls.count(node.name) == 1:
            return f"{shown(node.name)}(...)"
        return (
            f"the {_ORDINALS[option - 1]} option"
            if option <= len(_ORDINALS)
            else f"option {option}"
        )

    def _rule(self, taken: Sequence[Taken]) -> str | None:
        """The shortest that covers all the decisions of one choice, if that is short."""
        choice = taken[0][1].choice
        ordered = sorted(
            taken, key=lambda one: one[1].option if isinstance(one[1].option, int) else 0
        )
        ways: list[Sequence[Row]] = []
        if isinstance(node := choice.node, Pick):
            ways += _by_rank(taken) if node.how == "one" else _by_face(taken)
            pool = canonical(node.pool)
            ordered = [
                ({**seen, pool: _pool(cast(Members, d.choice.pool))}, d) for seen, d in ordered
            ]
        ways.append([(seen, self._words(*decision)) for seen, decision in ordered])
        rules = filter(None, (rule_for(rows, *_verb(choice)) for rows in ways))
        return min([rule for rule in rules if len(rule) <= _LONGEST_RULE], key=len, default=None)


def _taken(strategy: Strategy, decision: Decision) -> Taken:
    return _sayable((*decision.choice.seen(), *strategy.seen)), decision


def _names_in(choice: Choice) -> Seen:
    """Less the pool that is picked from."""
    pool = choice.node.pool if isinstance(choice.node, Pick) else None
    return tuple([pair for pair in choice.seen() if isinstance(pair[0], Name) and pair[0] != pool])


def _calls(node: Expression, rule: str | None) -> bool:
    return any(isinstance(part, Call) and part.name == rule for part in walk(node))


def _is_sayable(value: Value) -> bool:
    return not isinstance(value, Pool) or (isinstance(value, Shown) and value.is_plain)


def _sayable(seen: Seen) -> dict[str, Value]:
    return {canonical(what): value for what, value in seen if _is_sayable(value)}


def _shortened(node: Expression) -> str:
    text = canonical(node)
    if isinstance(node, Pick):
        return f"{text.partition(' of ')[0]} of {_shortened(node.pool)}"
    return text if len(text) <= 2 * _LONGEST_OPTION else f"{text[:_LONGEST_OPTION]}...)"


def _pool(members: Members) -> Shown:
    return Shown(Counter[Face](members))


def _verb(choice: Choice) -> tuple[str, str]:
    """The player is told what to do, and the opponent is spoken of."""
    verb = "pick" if isinstance(choice.node, Pick) else "take"
    return ("the opponent ", f"{verb}s") if choice.is_opposed else ("", verb)


def _by_rank(taken: Sequence[Taken]) -> Iterator[Sequence[Row]]:
    """If the member that is picked is always the lowest or the highest."""
    picks = [(seen, cast(Members, choice.pool), option) for seen, (choice, option) in taken]
    ends = {"the lowest": slice(1), "the highest": slice(-1, None)}
    is_numbered = all(isinstance(pool[-1], int) for _, pool, _ in picks)
    if is_numbered and all(option in (pool[:1], pool[-1:]) for _, pool, option in picks):
        rows = [
            (seen, words)
            for seen, pool, option in picks
            for words, end in ends.items()
            if pool[0] != pool[-1] and option == pool[end]
        ]
        if rows:
            yield rows


def _by_face(taken: Sequence[Taken]) -> Iterator[Sequence[Row]]:
    """If each die is picked or left by its face alone, for given values of the other names."""
    kept, left = defaultdict[Seen, set[Face]](set), defaultdict[Seen, set[Face]](set)
    for _, (choice, option) in taken:
        names, picked = _names_in(choice), Counter[Face](cast(Members, option))
        kept[names].update(picked)
        left[names].update(Counter[Face](choice.pool) - picked)
    if all(kept[names].isdisjoint(left[names]) for names in kept):
        yield [(_sayable(names), _faces_words(kept[names], left[names])) for names in kept]


def _faces_words(kept: set[Face], left: set[Face]) -> str:
    if not (kept and left):
        return "all" if kept else "none"
    faces = sorted(kept | left, key=lambda face: (isinstance(face, str), face))
    runs = [list(run) for is_kept, run in groupby(faces, kept.__contains__) if is_kept]
    return f"each member that is {listed([stretch(run, faces) for run in runs], 'or')}"
