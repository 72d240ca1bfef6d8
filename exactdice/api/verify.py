"""Following every path through a Python simulator."""

from exactdice import progress
from exactdice.checker.simulator import Simulator
from exactdice.checker.verify.report import Verification
from exactdice.checker.verify.verdict import followed
from exactdice.games import Files, vocabulary
from exactdice.query.question import working_out
from exactdice.query.totals import Roll, asked_of
from exactdice.series import work


@work.metered
def verify(
    simulator: str | Simulator,
    query: Roll,
    *,
    vs: int | None = None,
    paths: int | None = None,
    floor: int | None = None,
    with_: Files = (),
    dialect: str | None = None,
    effort: int = 1,
) -> Verification:
    """Run a function, or "FILE.py:FUNCTION", down every path, and compare the exact chances."""
    question = asked_of(query, vocabulary(with_, dialect), vs).only()
    with progress.counting(paths, "path"), working_out(question):
        return Verification(question, followed(simulator, question, paths, floor))
