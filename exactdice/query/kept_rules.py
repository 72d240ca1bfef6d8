"""The [rule.NAME] tables of a deck file. The game that has a language reads their rolls."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from exactdice import limits
from exactdice.errors import ExactDiceError, prefixed
from exactdice.figures import quoted
from exactdice.query.spelling import VERSUS, plain
from exactdice.query.toml_keys import checked, one_line
from exactdice.query.toml_text import Lines


class KeptRule(NamedTuple):
    name: str
    title: str
    takes: tuple[str, ...]
    roll: str
    place: str = ""
    """Its file and its line."""

    def usage(self) -> str:
        return " ".join([self.name, *map(str.upper, self.takes)])


def joined(
    earlier: Sequence[KeptRule], tables: object, taken: Collection[str], lines: Lines
) -> tuple[KeptRule, ...]:
    """No rule may be named with one of the words that are taken."""
    if not isinstance(tables, dict):
        raise ExactDiceError("Each rule has a heading of its own, as in [rule.wild].")
    rules = {rule.name: rule for rule in earlier}
    for name, table in tables.items():
        with prefixed(f"The rule {quoted(name)}"):
            rule = _rule(plain(name), table)
            if rule.name in taken or rule.name in VERSUS:
                raise ExactDiceError("Its name is a query word: choose another.")
            placed = rules.setdefault(rule.name, rule._replace(place=lines.place("rule", name)))
            if placed._replace(place="") != rule:
                raise ExactDiceError("Another rule has the same name.")
    length = sum(len(rule.name) + len(rule.roll) for rule in rules.values())
    limits.at_most(length, limits.KEPT_LENGTH, "The length of all kept rules together")
    return tuple(rules.values())


def _rule(name: str, table: object) -> KeptRule:
    # Its line breaks end its comments, so the roll is not made one line as other text is.
    roll = table.get("roll") if isinstance(table, dict) else None
    if isinstance(table, dict) and isinstance(roll, str):
        table = {**table, "roll": roll.strip()[:1]}
    keys = checked(table, {"title": str, "takes": list, "roll": str}, "a rule", required=["roll"])
    limits.at_most(len(str(roll)), limits.RULE_LENGTH, 'The length of "roll"')
    takes = tuple(plain(one_line(word, "takes")) for word in keys.get("takes", []))
    limits.at_most(len(takes), limits.NESTING, 'The length of "takes"')
    return KeptRule(name, keys.get("title", ""), takes, str(roll))
