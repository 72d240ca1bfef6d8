"""Running a stranger's simulator so that whatever it does ends in a clear message."""

import os
import random
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from types import BuiltinMethodType, MethodType
from unittest.mock import patch

from exactdice import progress
from exactdice.checker.verify.draws import Draws, Refused
from exactdice.checker.verify.memory import sign_of_memory
from exactdice.checker.verify.paths import Roll, Search, shown
from exactdice.checker.verify.scripted import Scripted
from exactdice.checker.verify.target import Target
from exactdice.errors import ExactDiceError
from exactdice.query import python_files
from exactdice.series import work

PATIENCE = 5.0
"""The seconds that one roll may take. Loading the file may take twice that."""

_GLANCE = 0.1
_BASIC_DRAWS = ("random", "getrandbits", "_randbelow", "randrange")
_OWN_CHANCE = (
    "it takes chance from secrets, os.urandom or a generator of its own. Use the one that it is "
    'given or the random module, or test its log with "exactdice check"'
)


class Run(threading.Thread):
    """A daemon, because a loop that never draws cannot be stopped from inside."""

    def __init__(self, target: Target, is_enough: Callable[[Search], bool]) -> None:
        super().__init__(daemon=True)
        self.target, self._is_enough = target, is_enough
        self._effort = work.effort()
        self.draws = Draws()
        self.source = Scripted(self.draws)
        self.search: Search | None = None
        self.failure: BaseException | None = None
        self.doubt = ""
        """Why even a search of every path is no proof."""
        self.memory = ""
        """How a call was seen to differ from an earlier one with the same dice."""
        self.replaced = ""
        """The optional argument in whose place the source was given."""

    def run(self) -> None:
        try:
            with work.call(self._effort):
                roll, self.replaced, may_hold_dice = self.target.load(self.source)
                if may_hold_dice:
                    self.doubt = "the file rolls dice as it loads, and its data may depend on them"
                self.source.is_loading = False
                self.search = Search(roll, self.draws)
                self.search.follow(self._is_enough)
                self.memory = sign_of_memory(self.search, roll, self._restarted)
        except BaseException as error:
            self.failure = error

    def _restarted(self) -> Roll | None:
        """None for a file that can be loaded only once, such as one that makes a table."""
        self.source.is_loading = True
        try:
            return self.target.load(self.source).roll
        except Exception:
            return None
        finally:
            self.source.is_loading = False


@contextmanager
def _standing_in(run: Run) -> Iterator[None]:
    """For a while, the random module draws from the script, and all other chance is refused."""

    def guarded(real: Callable[..., object]) -> Callable[..., object]:
        def call(*arguments: object) -> object:
            if threading.current_thread() is not waiting and not run.source.is_loading:
                run.draws.refuse(_OWN_CHANCE)
            return real(*arguments)

        return call

    waiting = threading.current_thread()
    shared = random.randint.__self__  # type: ignore[attr-defined]
    with ExitStack() as stack:
        # Any module may have imported the shared generator's methods by name already.
        for module in list(sys.modules.values()):
            for name, value in list(getattr(module, "__dict__", {}).items()):
                if type(value) in (MethodType, BuiltinMethodType) and value.__self__ is shared:
                    scripted = getattr(run.source, value.__name__)
                    stack.enter_context(patch.object(module, name, scripted))
        for name in _BASIC_DRAWS:
            stack.enter_context(patch.object(shared, name, getattr(run.source, name)))
        sources = [(os, "urandom"), (random, "_urandom")]
        for holder, name in [*sources, (random.Random, "random"), (random.Random, "getrandbits")]:
            stack.enter_context(patch.object(holder, name, guarded(getattr(holder, name))))
        stack.enter_context(patch.object(sys, "argv", [run.target.file]))
        nowhere = stack.enter_context(open(os.devnull, "w", errors="ignore"))
        with redirect_stdout(nowhere):
            yield


def supervised(target: Target, is_enough: Callable[[Search], bool]) -> tuple[Search, Run]:
    run = Run(target, is_enough)
    with _standing_in(run):
        run.start()
        paths = calls = 0
        since = time.monotonic()
        while run.is_alive():
            run.join(_GLANCE)
            waited, is_loading = time.monotonic() - since, run.source.is_loading
            if (search := run.search) and search.calls > calls:
                progress.advance(search.paths - paths)
                paths, calls, since = search.paths, search.calls, time.monotonic()
            elif run.is_alive() and waited > PATIENCE * (2 if is_loading else 1):
                who = target.file if is_loading else target.name
                what = "finish loading" if is_loading else "return"
                raise ExactDiceError(
                    f"{who} did not {what} in {waited:.0f} seconds, and may never."
                )
    if run.failure is not None or run.search is None:
        raise _explained(run, target)
    return run.search, run


def _explained(run: Run, target: Target) -> ExactDiceError:
    failure, name = run.failure or Refused(), target.name
    if run.draws.refusal:
        return ExactDiceError(f"Cannot follow {name}: {run.draws.refusal}.")
    if isinstance(failure, ExactDiceError):
        return failure
    raised = python_files.raised(failure, target.file)
    if run.search is None:
        return ExactDiceError(f"Loading {target.file} raised {raised}.")
    if Scripted.__name__ in str(failure):
        return ExactDiceError(
            f"{name} raised {raised.partition(':')[0]}, using its argument as something other "
            "than a random.Random. Give a call that fills the argument in, as in 'bot.py:pool(4)'."
        )
    after = f" after drawing {shown(run.draws.drawn())}" if run.draws.drawn() else ""
    return ExactDiceError(f"{name} raised {raised}{after}.")
