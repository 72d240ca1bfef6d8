"""What best play tells the player to do: a rule if a short one fits, or else the first decision."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import cast

from exactdice import limits
from exactdice.errors import LimitError
from exactdice.figures import capitalized, listed, percent, readable, rounded
from exactdice.games.notation.conditions import Row, rule_for, said, stretch
from exactdice.notation.evaluate.choosing import Player
from exactdice.notation.evaluate.strategy import Decision
from exactdice.notation.evaluate.values import Choice, Members, Option, Seen, Value
from exactdice.notation.syntax.canonical import canonical
from exactdice.notation.syntax.tree import (
    Call,
    Dice,
    Expression,
    Name,
    Pick,
    Program,
    children,
    shown,
    walk,
)
from exactdice.pools.pool import Face, Pool, Shown
from exactdice.report.page import Block, Table
from exactdice.report.result_table import left_out
from exactdice.series import work

_LONGEST_OPTION, _LONGEST_RULE = 24, 220
_MOST_DECISIONS, _MOST_OPTIONS_IN_A_RULE, _MOST_RULES = 5000, 6, 4
_LIKELIEST, _OPTIONS_SHOWN, _OPTIONS_LISTED = 4, 5, 100
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")

Taken = tuple[Mapping[str, Value], Decision]
"""A decision, and what was seen when it was made."""


class Advice:
    def __init__(self, program: Program, player: Player) -> None:
        self._program, self._player = program, player

    @cached_property
    def sentences(self) -> Sequence[str]:
        try:
            with work.Budget(limits.PROGRAM_WORK):
                found = self._rules()
                return list(self._first_decisions()) if found is None else found
        except LimitError as error:
            return [left_out("The advice", error)]

    def data(self) -> Mapping[str, object]:
        options = [
            {"pick": option if isinstance(option, int) else list(option), "worth": worth}
            for option, worth in self._ranking[:_OPTIONS_LISTED]
        ]
        return {"options": options} if options else {}

    def options(self, *, is_mean: bool) -> Iterator[Block]:
        """A table of the best, if nothing is rolled before the first choice."""
        if not (self._ranking and self._player.whole_strategy):
            return
        ((choice, _),) = self._player.whole_strategy.first_decisions
        rows = [
            (_words(choice, option), (rounded if is_mean else percent)(worth), readable(worth))
            for option, worth in self._ranking[:_OPTIONS_SHOWN]
        ]
        whose = "the opponent's " if choice.is_opposed else ""
        count = f" of {len(self._ranking):,}" if len(self._ranking) > len(rows) else ""
        yield Table((f"{whose}best options{count}", "mean" if is_mean else "success", ""), rows)

    @cached_property
    def _ranking(self) -> Sequence[tuple[Option, Fraction]]:
        with work.Budget(limits.LIBRARY_STEP_WORK):
            return strategy.ranking() if (strategy := self._player.whole_strategy) else []

    def _rules(self) -> list[str] | None:
        """One for each choice that is written, unless they would be long."""
        strategies = [*self._player.strategies, *self._player.side_strategies]
        by_node, count = defaultdict[int, list[Taken]](list), 0
        for strategy in strategies:
            for decision in strategy.decisions():
                if (count := count + 1) > _MOST_DECISIONS:
                    return None
                seen = _sayable((*decision.choice.seen(), *strategy.seen))
                by_node[id(decision.choice.node)].append((seen, decision))
        found = []
        for taken in by_node.values():
            if len(by_node) > _MOST_RULES or not (rule := _rule(taken)):
                return None
            node = taken[0][1].choice.node
            found.append(
                capitalized(f"at {_shortened(node)}, {rule}." if len(by_node) > 1 else f"{rule}.")
            )
        return found

    def _first_decisions(self) -> Iterator[str]:
        strategies = self._player.strategies
        if not (strategies and strategies[0].first_decisions):
            strategies = self._player.side_strategies
        firsts = [
            (chance, _sayable((*_names_in(decision.choice), *strategy.seen)), decision)
            for strategy in strategies
            for decision, chance in strategy.first_decisions.items()
        ]
        likeliest = sorted(firsts, key=lambda first: -first[0])[:_LIKELIEST]
        # What is the same in every case tells none of them apart.
        varied = {n for _, seen, _ in firsts for n in seen if seen[n] != firsts[0][1].get(n)}
        cases = []
        for _, seen, (choice, option) in likeliest:
            facts = [f"{name} is {said(value)}" for name, value in seen.items() if name in varied]
            when = f" when {' and '.join(facts)}" if facts else ""
            pool = "" if choice.pool is None else f" of {_braced(choice.pool)}"
            cases.append(f"{_verb(choice)} {_words(choice, option)}{pool}{when}")
        if self._ranking:
            yield f"First, {cases[0]}. For a later decision, start the question from there."
        elif cases:
            which = ", in the likeliest cases" if len(firsts) > len(cases) else ""
            yield f"The first decision{which}: {'; '.join(cases)}."
            _, seen, (choice, _) = likeliest[0]
            example = self._example(choice, {n: v for n, v in seen.items() if n in varied})
            yield f"To rank the options in one case, put the thrown dice in{example}."

    def _example(self, choice: Choice, seen: Mapping[str, Value]) -> str:
        result, node = self._program.result, choice.node
        if isinstance(node, Pick) and choice.pool is not None:
            dice = _braced(choice.pool).replace(" ", "")
            if isinstance(result, Call) and sum(map(_rolls, result.operands)) == 1:
                given = [dice if _rolls(part) else canonical(part) for part in result.operands]
                return f", as in {shown(result.name)}({', '.join(given)})"
            sign = "=" if isinstance(node.pool, Name) else "for"
            words = (canonical(node.pool), sign, dice)
            return f", as in {' '.join(words if sign == '=' else reversed(words))}"
        return "".join([f", as in {name} = {said(value)}" for name, value in seen.items()][:1])


def _rolls(node: Expression) -> bool:
    return any(isinstance(part, Dice) for part in walk(node))


def _names_in(choice: Choice) -> Seen:
    """Less the pool that is picked from."""
    pool = choice.node.pool if isinstance(choice.node, Pick) else None
    return tuple([pair for pair in choice.seen() if isinstance(pair[0], Name) and pair[0] != pool])


def _sayable(seen: Seen) -> dict[str, Value]:
    return {
        canonical(what): value
        for what, value in seen
        if not isinstance(value, Pool) or (isinstance(value, Shown) and value.is_plain)
    }


def _shortened(node: Expression) -> str:
    text = canonical(node)
    if isinstance(node, Pick):
        return text.partition(" of ")[0]
    return text if len(text) <= 2 * _LONGEST_OPTION else f"{text[:_LONGEST_OPTION]}...)"


def _braced(members: Members) -> str:
    return said(Shown(Counter[Face](members)))


def _verb(choice: Choice) -> str:
    verb = "pick" if isinstance(choice.node, Pick) else "take"
    return f"expect the opponent to {verb}" if choice.is_opposed else verb


def _words(choice: Choice, option: Option) -> str:
    if not isinstance(option, int):
        is_one = cast(Pick, choice.node).how == "one"
        return said(option[0]) if is_one else _braced(option) if option else "none"
    text = canonical(children(choice.node)[option - 1])
    if len(text) <= _LONGEST_OPTION:
        return text
    return f"the {_ORDINALS[option - 1]} option" if option <= len(_ORDINALS) else f"option {option}"


def _rule(taken: Sequence[Taken]) -> str | None:
    """The shortest that covers all the decisions of one choice, if that is short."""
    choice = taken[0][1].choice
    ordered = sorted(taken, key=lambda one: one[1].option if isinstance(one[1].option, int) else 0)
    ways: list[Sequence[Row]] = []
    if isinstance(node := choice.node, Pick):
        ways += _by_rank(taken) if node.how == "one" else _by_face(taken)
        pool = canonical(node.pool)
        ordered = [({**seen, pool: Shown(Counter(d.choice.pool))}, d) for seen, d in ordered]
    ways.append([(seen, _words(*decision)) for seen, decision in ordered])
    rules = [
        rule_for(rows, _verb(choice))
        for rows in ways
        if len({words for _, words in rows}) <= _MOST_OPTIONS_IN_A_RULE and _is_decided(rows)
    ]
    return min([rule for rule in rules if len(rule) <= _LONGEST_RULE], key=len, default=None)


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
    return f"each that is {listed([stretch(run, faces) for run in runs], 'or')}"


def _is_decided(rows: Sequence[Row]) -> bool:
    """Whether what is seen settles what is taken."""
    pairs = {(frozenset(seen.items()), words) for seen, words in rows}
    return len(pairs) == len(dict(pairs))
