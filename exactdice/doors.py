"""How advice names an option. A sentence says which one it means, and the door in use words it."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from exactdice.figures import listed


class Door:
    """The command line's words, which are also those of the Python library."""

    elsewhere = ""
    """What ends advice that only the command line can follow."""

    def option(self, name: str) -> str:
        return "--" + name.replace("_", "-")

    def add(self, name: str, *values: str) -> str:
        """Advice to give the option, with any one of the values."""
        flag = self.option(name)
        return "add " + listed([f"{flag} {value}" for value in values] or [flag], "or")

    def drop(self, name: str) -> str:
        return f"leave out {self.option(name)}"

    def more_effort(self, effort: int) -> str:
        return f"allow more with --effort {effort}"

    def name_the_roll(self) -> str:
        """That of a log."""
        return "give a query after its name"

    def command(self, name: str) -> str:
        return f'"exactdice {name}"'

    def tuning(self, query: str, want: object) -> str:
        """A whole question for `tune`."""
        return self.command(shlex.join(["tune", query, "--want", str(want)]))


_in_use: ContextVar[Door] = ContextVar("door")


def door() -> Door:
    return _in_use.get(Door())


@contextmanager
def through(other: Door) -> Iterator[None]:
    token = _in_use.set(other)
    try:
        yield
    finally:
        _in_use.reset(token)
