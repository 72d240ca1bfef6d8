"""House rule: a tie goes to the higher skill, then to the higher attribute."""

from exactdice.games.tribe8.rules.rolls import Roll


def edge(roll: Roll) -> tuple[int, int]:
    """What breaks a tie. Modifiers do not count."""
    return roll.skill, roll.attribute


def tie_outcome(actor: Roll, other: Roll, rule: str) -> str:
    """The actor's outcome on equal totals. A defender wins them under either rule."""
    if "defense" in (actor.kind, other.kind):
        return "failure" if other.kind == "defense" else "success"
    if rule == "standard" or edge(actor) == edge(other):
        return "draw"
    return "success" if edge(actor) > edge(other) else "failure"
