"""The page's files, and what it knows before the engine answers."""

import json
from collections.abc import Mapping
from pathlib import Path

from exactdice import api, limits
from exactdice.api import catalogue
from exactdice.doors import through
from exactdice.errors import ExactDiceError
from exactdice.web import lines
from exactdice.web.controls import LABELS, Controls

PAGE = Path(__file__).with_name("page")
_NO_MODULES = ("scripts/theme.js", "scripts/worker.js")
_SERVED_ONLY = ("formula",)


def site_files(packs: Mapping[str, object] | None = None) -> dict[str, bytes]:
    """Each file by its address. Only an export has packs."""
    found = {
        file.relative_to(PAGE).as_posix(): file.read_bytes()
        for file in sorted(PAGE.rglob("*.*"))
        if file.suffix != ".ts"
    }
    # Named at the start, the modules arrive together, and not each after the one that imports it.
    modules = [name for name in found if name.endswith(".js") and name not in _NO_MODULES]
    links = ['<link rel="preload" href="site.json" as="fetch" crossorigin />']
    links += [f'<link rel="modulepreload" href="{name}" />' for name in modules]
    page = found["index.html"].replace(b"<!-- preloads -->", "\n    ".join(links).encode())
    with through(Controls()):
        known = _known(is_served=packs is None) | ({} if packs is None else {"packs": packs})
    return found | {"index.html": page, "site.json": json.dumps(known).encode()}


def decks() -> list[dict[str, str]]:
    return [{"name": g["name"], "title": g["title"]} for g in catalogue.forms() if g["has_deck"]]


def _known(is_served: bool) -> dict[str, object]:
    games = list(catalogue.forms())
    examples = [entry for game in reversed(games) for entry in game.get("examples", {}).items()]
    return {
        "games": [game for game in games if "form" in game],
        "decks": decks(),
        "examples": [{"name": name, "queries": queries} for name, queries in examples],
        "guides": [_guide(guide, is_served) for guide in catalogue.guides()],
        "labels": LABELS,
        "dialects": api.DIALECTS,
        "papers": api.PAPERS,
        "fileBytes": limits.UPLOAD_BYTES,
    }


def _guide(guide: catalogue.Guide, is_served: bool) -> dict[str, object]:
    sections = [
        {"name": name, "rules": [r | {"example": _as_typed(r["example"], is_served)} for r in part]}
        for name, part in guide["section"].items()
    ]
    return {"title": guide["title"], "sections": sections}


def _as_typed(example: str, is_served: bool) -> str:
    """A command line as the page's box takes it, or nothing if the page cannot run it."""
    try:
        command, words, options = lines.read(example)
    except ExactDiceError:
        return ""
    if command in _SERVED_ONLY and not is_served:
        return ""
    return words[0] if command in ("odds", "table") and not options else example
