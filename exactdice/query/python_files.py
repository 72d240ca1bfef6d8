"""Running a user's Python file. Only `--with` and `verify` do this."""

import sys
import traceback
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType

from exactdice.errors import ExactDiceError
from exactdice.figures import quoted
from exactdice.files import mark_as_input

MODULE = "file_given_to_exactdice"


def require_file(path: Path) -> None:
    if not path.is_file():
        raise ExactDiceError(f"Cannot read {path}: there is no such file.")


def load(path: Path) -> ModuleType:
    folder = path.resolve().parent
    packages: list[str] = []
    while (folder / "__init__.py").exists() and folder != folder.parent:
        folder, packages = folder.parent, [folder.name, *packages]
    name = ".".join([*packages, MODULE])
    loader = SourceFileLoader(name, str(path))
    spec = spec_from_loader(name, loader, is_package=False)
    assert spec is not None
    module = sys.modules[name] = module_from_spec(spec)
    module.__file__ = str(path)
    # It can import its own package, the project that it is run from, and its neighbours.
    places = [str(folder), str(Path.cwd()), *sys.path, str(path.resolve().parent)]
    sys.path[:] = dict.fromkeys(places)
    before = set(sys.modules)
    ours, sys.argv = sys.argv, [str(path)]  # it may parse arguments of its own
    try:
        exec(loader.source_to_code(path.read_bytes(), str(path)), vars(module))
    finally:
        sys.argv = ours
    imported = (getattr(sys.modules[new], "__file__", None) for new in set(sys.modules) - before)
    mark_as_input(path, *map(Path, filter(None, imported)))
    return module


def raised(error: BaseException, file: str) -> str:
    """The error, with the last line of the file that it passed through."""
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
    where = f" at line {lines[-1]}" if lines else ""
    return f"{type(error).__name__}{where}: {quoted(str(error), 120)}"
