"""A question about a roll or a program."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from exactdice import limits
from exactdice.distribution.odds import UNRESOLVED, Odds
from exactdice.figures import percent
from exactdice.games.notation.rulings import rulings
from exactdice.notation.syntax.canonical import program_text
from exactdice.notation.syntax.results import Results
from exactdice.notation.syntax.tree import (
    Arithmetic,
    Call,
    Fields,
    If,
    Number,
    Pick,
    Program,
    is_counted,
    shown,
    walk,
)
from exactdice.notation.syntax.words import condition, defined, in_words, resulting, sentence
from exactdice.query.question import Question, Suspect
from exactdice.query.spelling import length_limit
from exactdice.query.totals import RollQuestion, Total
from exactdice.report.page import Block
from exactdice.report.result_table import results

if TYPE_CHECKING:
    from exactdice.games.notation.advice import Advice
    from exactdice.games.notation.checking.parts import Sum
    from exactdice.games.notation.checking.working import Worker
    from exactdice.notation.evaluate.solving import Solution
    from exactdice.query.printed import Printed, Working


@dataclass(frozen=True)
class NotationQuestion(RollQuestion):
    captions: ClassVar[Mapping[str, str]] = {"given": "chance of what is given"}

    query: str
    results: Results = field(compare=False)
    titles: Mapping[str, str] = field(compare=False)
    """Those of the kept rules."""
    notes: tuple[str, ...] = field(default=(), compare=False)
    """Remarks on how a dialect's text was read."""

    def __str__(self) -> str:
        return self.query

    @property
    def allowance(self) -> int:  # type: ignore[override]
        """Names and rules take more work than any one roll."""
        return limits.PROGRAM_WORK if self.results.definitions else limits.QUERY_WORK

    @property
    def program(self) -> Program:
        return self.results.program

    @cached_property
    def _solution(self) -> "Solution":
        from exactdice.notation.evaluate.solving import Solution

        return Solution(self.results)

    def solve(self) -> Odds:
        return self._solution.odds

    def opponent(self) -> bool:
        return self.program.other is not None

    def total(self) -> Total | None:
        if self.program.target or self.program.other:
            return None
        words = self.query if self.program.definitions else in_words(self.program.result)
        return Total(self.query, words, lambda: self.solve().distribution, tuple(self.rulings()))

    def title(self) -> str:
        program = self.program
        words = in_words(program.result)
        match program.result:
            case Call(name, given) if self.titles.get(name) and program.result.is_by_number():
                takes = self.results.definitions[name].parameters or ()
                pairs = ", ".join(
                    f"{shown(p)} {in_words(n)}" for p, n in zip(takes, given, strict=True)
                )
                words = self.titles[name] + (f" ({pairs})" if pairs else "")
        endings = "; ".join(self._endings())
        if program.definitions or any(
            isinstance(node, If | Pick | Fields) for node in walk(program.result)
        ):
            steps = [*defined(program.definitions), resulting(program.result), endings]
            return " ".join(map(sentence, filter(None, steps)))
        return f"{self}: {'; '.join(filter(None, [words, endings]))}"

    def _endings(self) -> Iterator[str]:
        program = self.program
        if program.given:
            yield condition(program.given)
        if program.other:
            yield f"against {in_words(program.other)}; the higher wins"
        elif program.target:
            yield f"a success on {in_words(program.target)}"
        elif program.minimize:
            yield "the player seeks the lowest mean"
        elif self.results.is_test(program.result) and not is_counted(program.result):
            yield "a success when that is true"

    def result_name(self) -> str:
        return "difference" if self.program.other else "result"

    def wants_high_result(self) -> bool:
        target = self.program.target
        return target.sign not in ("<", "<=") if target else not self.program.minimize

    def rulings(self) -> Sequence[str]:
        used = {node.name for node in self.results.reached if isinstance(node, Call)}
        kept = defined([rule for rule in self.program.kept if rule.name in used])
        return [*map(sentence, kept), *self.grid_rulings()]

    def rule_title(self) -> str:
        nodes = (node for part in self.program.parts() for node in walk(part))
        called = (self.titles.get(node.name) for node in nodes if isinstance(node, Call))
        return ", ".join(dict.fromkeys(filter(None, called)))

    def grid_rulings(self) -> Sequence[str]:
        found = (ruling for node in self.results.reached for ruling in rulings(node))
        return list(dict.fromkeys([*found, *self.notes]))

    def details(self, odds: Odds) -> Iterable[Block]:
        if odds.joint:
            from exactdice.report.joint_table import joint_tables

            yield from joint_tables(odds.joint)
        yield from self._advice.options(is_mean=not odds.outcomes) if self._advice else ()
        yield from results(odds.distribution, self.result_name()) if odds.numbers else ()

    def facts(self, odds: Odds) -> Mapping[str, Fraction]:
        return {"given": self._solution.given} if self.program.given else {}

    def advice(self, odds: Odds) -> Iterable[str]:
        for chance in self.facts(odds).values():
            yield f"What is given holds for {percent(chance)} of all throws, and only those count."

    def data(self, odds: Odds) -> Mapping[str, object]:
        if not odds.joint:
            return self._advice.data() if self._advice else {}
        pairs = sorted(odds.joint.chances.items())
        return {
            "fields": list(odds.joint.fields),
            "joint": [{"values": list(values), "chance": chance} for values, chance in pairs],
            **({UNRESOLVED: odds.unresolved} if odds.unresolved else {}),
        }

    def policy(self) -> Sequence[str]:
        return self._advice.sentences if self._advice else ()

    @cached_property
    def _advice(self) -> "Advice | None":
        if not (self.results.has_choices and (player := self._solution.player)):
            return None
        from exactdice.games.notation.advice import Advice

        return Advice(self.results, player)

    # What `check` asks, whose code loads only then.

    def suspects(self) -> Iterable[Suspect]:
        from exactdice.games.notation.checking.mistakes import faulty_programs

        for mistakes, faulty in faulty_programs(self.program):
            question = question_for(Results(faulty))
            yield Suspect(mistakes, question.solve, str(question))

    @cached_property
    def _worker(self) -> "Worker":
        from exactdice.games.notation.checking.working import Worker

        return Worker(self.program)

    def worked(self, dice: Sequence["Printed"]) -> "Working | None":
        return self._worker.worked(dice)

    def _sum(self) -> "Sum | None":
        """None if the result is no plain total."""
        from exactdice.games.notation.checking.parts import sum_of

        program, results = self.program, self.results
        kinds = results.names, results.is_test, results.chooses
        is_other = program.definitions or program.other or any(f(program.result) for f in kinds)
        return None if is_other else sum_of(program.result)

    def without_modifier(self) -> tuple[Question, int]:
        if not (total := self._sum()):
            return self, 0
        program = self.program._replace(result=total._replace(modifier=0).node(), target=None)
        return question_for(Results(program)), total.modifier

    def with_every_number(self) -> str:
        if not (total := self._sum()) or total.modifier:
            return str(self)
        roll = Arithmetic("+", (total.node(), Number(0)))
        return str(question_for(Results(self.program._replace(result=roll))))


def question_for(
    results: Results, typed: str = "", titles: Mapping[str, str] = {}, notes: Iterable[str] = ()
) -> NotationQuestion:
    """`typed` stands for the canonical words, where those would be too long to ask again."""
    program = results.program
    by_number = () if program.definitions else {rule.name for rule in program.kept}
    query = program_text(program, by_number)
    if typed and len(query) > limits.QUERY_LENGTH and len(query) > length_limit(query):
        query = typed
    return NotationQuestion(query, results, titles, tuple(notes))
