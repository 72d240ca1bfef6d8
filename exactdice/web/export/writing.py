"""Putting an export together."""

import gzip
import json
import lzma
import tempfile
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from exactdice import api
from exactdice.api.in_memory import file_of_cards
from exactdice.errors import ExactDiceError
from exactdice.files import mark_as_input, sparing_inputs, write_all
from exactdice.web.export import libraries, pyodide
from exactdice.web.site import PAGE, decks, site_files

_SERVICE_WORKER = "service-worker.js"


@sparing_inputs()
def write_export(folder: Path, given_pyodide: Path | None) -> list[str]:
    """Write the site, and give what there is to say about it."""
    if folder.is_file():
        raise ExactDiceError(f"--export names a folder, and {folder} is a file.")
    if (folder / "index.html").exists() and not (folder / _SERVICE_WORKER).exists():
        raise ExactDiceError(f"{folder} holds another site's index.html. Name a folder of its own.")
    with tempfile.TemporaryDirectory() as scratch:
        source = pyodide.checked(given_pyodide or pyodide.from_npm(Path(scratch)))
        mark_as_input(*(source / name for name in pyodide.FILES), *PAGE.rglob("*"))
        zips = libraries.zipped() | {"stdlib": pyodide.standard_library(source)}
        compiled = pyodide.compiled(zips, source, Path(scratch))
        engine = _engine(source, compiled or zips)
    packs = {
        Path(name).stem: {"url": f"{name}?{_mark(content)}", "bytes": len(content)}
        for name, content in engine.items()
    }
    files = site_files(packs) | engine | _cards() | {"engine/NOTICE.txt": pyodide.NOTICE.encode()}
    # It goes last, so that a browser never hears of a version before its files are there.
    files[_SERVICE_WORKER] = service_worker(files)
    write_all({folder / name: content for name, content in files.items()})
    size = sum(map(len, files.values())) / 1e6
    said = [f"Wrote {len(files)} files ({size:.1f} MB) to {folder}. Put them on any HTTPS host."]
    if not compiled:
        said.append("With a recent Node.js, an export is compiled and starts sooner.")
    return said


def _engine(source: Path, zips: Mapping[str, bytes]) -> dict[str, bytes]:
    """Packs are compressed, since a host may compress nothing. scripts/worker.js opens them."""
    for_python = {name: lzma.compress(zips[name]) for name in zips if name != "stdlib"}
    # These two come before there is a Python, and a browser can only undo gzip.
    for_browser = {
        "wasm": gzip.compress((source / pyodide.WASM).read_bytes(), mtime=0),
        "stdlib": gzip.compress(zips["stdlib"], mtime=0),
    }
    return {
        # Some hosts do not know the ending .mjs.
        "engine/loader.js": (source / pyodide.LOADER).read_bytes(),
        "engine/runtime.js": (source / pyodide.RUNTIME).read_bytes(),
        "engine/lock.json": pyodide.empty_lock(source),
        **{f"engine/{name}.pack": pack for name, pack in (for_browser | for_python).items()},
    }


def _cards() -> dict[str, bytes]:
    made = (file_of_cards(deck["name"], "", "html", api.PAPERS[0]) for deck in decks())
    return {f"cards/{name}": content for name, content in made}


def _mark(content: bytes) -> str:
    return sha256(content).hexdigest()[:12]


def service_worker(files: Mapping[str, bytes]) -> bytes:
    marks = json.dumps({name: _mark(content) for name, content in files.items()}, indent=2)
    script = Path(__file__).with_name(_SERVICE_WORKER).read_text("utf-8")
    return script.replace("FILES = {}", f"FILES = {marks}").encode()
