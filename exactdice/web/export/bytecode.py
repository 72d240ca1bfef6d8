"""Run inside Pyodide, once it has answered: what it had to import is replaced by bytecode.

Bytecode is larger than source, so the libraries and standard modules that wait stay as they are,
and so does the checker, which no tap waits for.
"""

import marshal
import sys
from importlib.util import MAGIC_NUMBER
from pathlib import Path

from exactdice.web.export.archives import from_zip, to_zip

# The flag says that the file is never checked against a source, and the hash is then unused.
_HEADER = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)


def compile_folder(folder: str) -> None:
    files = (getattr(module, "__file__", None) or "" for module in list(sys.modules.values()))
    imported = {file.partition(".zip/")[2] for file in files}
    for path in Path(folder).iterdir():
        content = from_zip(path.read_bytes())
        for name in [name for name in content if name.endswith(".py")]:
            if name in imported or (name.startswith("exactdice/") and "/checker/" not in name):
                code = compile(content.pop(name), name, "exec", optimize=2)
                content[f"{name}c"] = _HEADER + marshal.dumps(code)
        path.write_bytes(to_zip(content))
