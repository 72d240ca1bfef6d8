"""Getting the pinned Pyodide, and having it compile what the page will import."""

import json
import shutil
import subprocess
import tarfile
from base64 import b64encode
from collections.abc import Mapping
from hashlib import sha512
from pathlib import Path

from exactdice.errors import ExactDiceError
from exactdice.web.export.archives import from_zip, to_zip
from exactdice.web.export.shrinking import shrunk

VERSION = "314.0.8"
_SHA512 = "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
LOADER, RUNTIME, WASM = "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"
_STANDARD_LIBRARY = "python_stdlib.zip"
_LOCK = "pyodide-lock.json"
FILES = (LOADER, RUNTIME, WASM, _STANDARD_LIBRARY, _LOCK)
_INSTEAD = f"Or unpack Pyodide {VERSION} yourself, and name its folder with --pyodide."
UNUSED = {
    *("_pyrepl", "bdb", "cProfile", "doctest", "ftplib", "imaplib", "mailbox", "multiprocessing"),
    *("optparse", "pdb", "pickletools", "poplib", "profile", "pstats", "pydoc", "smtplib"),
    *("tarfile", "trace", "unittest", "wsgiref", "xmlrpc"),
}

NOTICE = f"""\
loader.js, runtime.js, wasm.pack and stdlib.pack are Pyodide {VERSION}, under the Mozilla Public
License 2.0, with CPython, under the Python Software Foundation License. The source is at
https://github.com/pyodide/pyodide. Here the standard modules are compiled, shortened or left out.
Every other pack is a zip, compressed with xz, that holds the licence of each library in it.
"""


def from_npm(scratch: Path) -> Path:
    npm = shutil.which("npm")
    if not npm:
        raise ExactDiceError(f"An export fetches Pyodide with npm, so install Node.js. {_INSTEAD}")
    command = [npm, "pack", f"pyodide@{VERSION}", "--ignore-scripts", "--prefer-offline"]
    done = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
    if done.returncode:
        cause = done.stderr.strip().partition("\n")[0]
        raise ExactDiceError(f"npm could not fetch Pyodide ({cause}). Try again. {_INSTEAD}")
    package = scratch / f"pyodide-{VERSION}.tgz"
    if b64encode(sha512(package.read_bytes()).digest()).decode() != _SHA512:
        raise ExactDiceError(f"What npm fetched is not the pinned Pyodide. {_INSTEAD}")
    with tarfile.open(package) as archive:
        for name in FILES:
            member = archive.extractfile(f"package/{name}")
            assert member is not None
            (scratch / name).write_bytes(member.read())
    return scratch


def checked(folder: Path) -> Path:
    if missing := [name for name in FILES if not (folder / name).is_file()]:
        raise ExactDiceError(f"{folder} is not Pyodide's folder: it has no {missing[0]}.")
    if f'"{VERSION}"'.encode() not in (folder / LOADER).read_bytes():
        raise ExactDiceError(f"The Pyodide in {folder} is not version {VERSION}.")
    return folder.resolve()


def standard_library(folder: Path) -> bytes:
    files = from_zip((folder / _STANDARD_LIBRARY).read_bytes())
    kept = [name for name in files if name.split("/")[0].removesuffix(".py") not in UNUSED]
    return to_zip(shrunk({name: files[name] for name in kept}))


def empty_lock(folder: Path) -> bytes:
    """Pyodide's list of what it could download, with nothing on it."""
    return json.dumps(json.loads((folder / _LOCK).read_bytes()) | {"packages": {}}).encode()


def compiled(zips: Mapping[str, bytes], folder: Path, scratch: Path) -> dict[str, bytes] | None:
    """Only Pyodide's own Python can write its bytecode, and that takes Node.js to run."""
    node = shutil.which("node")
    if not node:
        return None
    work = scratch / "zips"
    work.mkdir()
    for name, content in zips.items():
        (work / f"{name}.zip").write_bytes(content)
    script = Path(__file__).with_name("compile.mjs")
    done = subprocess.run([node, script, folder / LOADER, work], capture_output=True, text=True)
    if "started" not in done.stdout:
        # This Node.js is too old for Pyodide, and the browser can compile for itself.
        return None
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2][-200:]
        raise ExactDiceError(f"The installed packages do not run in Pyodide: {cause}")
    return {path.stem: path.read_bytes() for path in work.iterdir()}
