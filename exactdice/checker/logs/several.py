"""Several logs of one roller, such as one for each evening, which are tested as one."""

from collections.abc import Sequence
from typing import IO, NamedTuple

from exactdice.checker.expectation import YES_OR_NO
from exactdice.checker.logs import read_log
from exactdice.checker.tally import Tally
from exactdice.errors import ExactDiceError, prefixed
from exactdice.figures import printable


class NamedLogs(NamedTuple):
    logs: Sequence[tuple[str, IO[bytes]]]

    def read(self, tally: Tally) -> None:
        are_counts, headings = tally.are_counts, set()
        for name, log in self.logs:
            tally.are_counts, tally.heading = are_counts, ""
            tally.of_log, before = f" of {printable(name)}", len(tally.sequence)
            with prefixed(printable(name)):
                read_log(log, tally)
                if tally.are_counts and tally.sequence[before:]:
                    raise ExactDiceError("A bare list of counts is tested by itself.")
            headings.add(tally.heading)
        tally.are_counts, tally.of_log = False, ""
        # A heading says what a 1 means: a success in one log, perhaps, and a failure in the next.
        if len(headings) > 1 and {result for _, result in tally.sequence} in ({0, 1}, {*YES_OR_NO}):
            raise ExactDiceError("These logs say yes or no under different headings.")
        tally.note(f"The {len(self.logs)} logs are tested as one, so no roll should be in two.")
