"""Loading FILE.py:FUNCTION. This runs the file's code."""

import sys
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from operator import attrgetter
from pathlib import Path

from exactdice.check.simulator import Simulator
from exactdice.errors import ExactDiceError
from exactdice.figures import quoted
from exactdice.query.spelling import did_you_mean

_MODULE = "simulator_under_test"


def split(target: str) -> tuple[Path, str]:
    file, _, name = target.rpartition(":")
    if not file or not all(part.isidentifier() for part in name.split(".")):
        raise ExactDiceError(f"Name the simulator as FILE.py:FUNCTION, not {quoted(target)}.")
    if not Path(file).is_file():
        raise ExactDiceError(f"Cannot read {file}: there is no such file.")
    return Path(file), name


def load(path: Path, name: str) -> Simulator:
    loader = SourceFileLoader(_MODULE, str(path))
    spec = spec_from_loader(_MODULE, loader)
    assert spec is not None
    module = sys.modules[_MODULE] = module_from_spec(spec)
    # As when the file is run as a script, it can import its neighbours.
    sys.path.insert(0, str(path.resolve().parent))
    exec(loader.source_to_code(path.read_bytes(), str(path)), vars(module))
    try:
        function: Simulator = attrgetter(name)(module)
    except AttributeError:
        hint = did_you_mean(name, [key for key, value in vars(module).items() if callable(value)])
        raise ExactDiceError(f"{path} has no function {quoted(name)}.{hint}") from None
    if not callable(function):
        raise ExactDiceError(f"{quoted(name)} in {path} is not a function.")
    return function
