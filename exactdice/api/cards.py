"""Reference cards, from the built-in decks or from deck files."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from exactdice import progress
from exactdice.decks import build, deck_file, schema
from exactdice.errors import ExactDiceError, prefixed, require_choice
from exactdice.figures import printable, quoted
from exactdice.files import STANDARD_OUTPUT, require_writable, write_all, write_to_standard_output
from exactdice.games import File, Files, vocabulary
from exactdice.query.arguments import one_by_one
from exactdice.query.toml_text import DeckText
from exactdice.query.vocabulary import Vocabulary
from exactdice.report import formats
from exactdice.report.deck import Deck
from exactdice.report.formats import as_json
from exactdice.report.formats.recognition import is_made_by_exactdice
from exactdice.report.page import Fixed, Page
from exactdice.report.report import Report
from exactdice.report.text import wrapped
from exactdice.series import work

_Sources = Mapping[str, deck_file.Source]
_JOINABLE = ("text", "markdown")


@dataclass(frozen=True)
class Cards(Report):
    decks: Sequence[Deck]
    files: Sequence[Path]
    notes: Sequence[str]

    def page(self) -> Page:
        """The files that were written, or else the cards themselves."""
        written = [f"Wrote {path}" for path in self.files]
        made = written or [formats.render(deck, "text").decode() for deck in self.decks]
        return Page("Cards", [Fixed("\n".join([*map(wrapped, self.notes), *made]))], heading="")

    def data(self) -> dict[str, object]:
        decks = list(map(as_json.data, self.decks))
        return {"decks": decks, "files": list(map(str, self.files)), "notes": self.notes}


@work.metered
def cards(
    *decks: Files,
    output: File | None = None,
    format: str | None = None,
    paper: str | None = None,
    copy: bool = False,
    with_: Files = (),
    dialect: str | None = None,
    effort: int = 1,
) -> Cards:
    """Work out each deck, and write them all to `output`: a folder, or "-" for standard output."""
    name = require_choice(format or "pdf", "The format", formats.EXTENSIONS)
    size = require_choice(paper or formats.PAPERS[0], "The paper", formats.PAPERS)
    folder = Path(output or ".")
    if folder.suffix.lower() in formats.EXTENSIONS.values() and not folder.is_dir():
        raise ExactDiceError(
            f"For cards, -o names a folder, and {quoted(str(folder))} looks like a file."
        )
    named = [deck if isinstance(deck, str) else str(deck) for deck in one_by_one(decks)]
    sources = _sources(named or list(deck_file.BUILT_IN), copy)
    if output == STANDARD_OUTPUT and len(sources) > 1 and (copy or name not in _JOINABLE):
        raise ExactDiceError(
            f"Standard output takes one file, and this would make {len(sources)}. "
            "Name one deck, or give -o a folder."
        )
    if copy:
        copies = {folder / f"my-{source.name}.toml": source.content for source in sources.values()}
        return Cards([], _written(copies, output, replace_ours=False), [])
    flags = {"format": None if name == "pdf" else name}
    flags["paper"] = None if size == formats.PAPERS[0] else size
    made, notes = _built(sources, vocabulary(with_, dialect), **flags)
    contents = {
        folder / f"{source.name}{formats.EXTENSIONS[name]}": formats.render(deck, name, size)
        for source, deck in zip(sources.values(), made, strict=True)
        if output is not None
    }
    if output is not None:
        notes += dict.fromkeys(note for deck in made for note in formats.warnings(deck, name))
    return Cards(made, _written(contents, output, replace_ours=True), notes)


def _sources(arguments: Sequence[str], to_copy: bool) -> _Sources:
    sources = {}
    for argument in arguments:
        name = argument.name if isinstance(argument, DeckText) else argument
        with prefixed(name):
            sources[name] = deck_file.source(argument, to_copy=to_copy)
    names = [source.name.lower() for source in sources.values()]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise ExactDiceError(
            f"Two decks are named {quoted(twice)}, and one would overwrite the other."
        )
    return sources


def _built(
    sources: _Sources, words: Vocabulary, **flags: str | None
) -> tuple[list[Deck], list[str]]:
    plans, decks, notes = {}, [], []
    for argument, source in sources.items():
        with prefixed(argument):
            text, remarks = deck_file.read(source)
            plans[argument] = schema.deck_plan(text, words)
            notes += [*remarks, *(f"{argument}: {why}" for why in plans[argument].left_out)]
    with progress.counting(sum(plan.cells() for plan in plans.values()), "cell"):
        for argument, source in sources.items():
            command = build.command_line("cards", source.argument, *words.flags, **flags)
            with prefixed(argument):
                decks.append(build.build(plans[argument], printable(source.name), command))
    return decks, notes


def _written(
    contents: Mapping[Path, bytes], output: File | None, *, replace_ours: bool
) -> list[Path]:
    """The user never typed these files' names, so may not know what is there already."""
    if output == STANDARD_OUTPUT:
        write_to_standard_output(b"\n".join(contents.values()))
        return []
    require_writable(contents)
    for path in contents:
        target = Path(os.path.realpath(path))
        if os.path.isfile(target) and not (replace_ours and is_made_by_exactdice(target)):
            why = "does not look like exactdice's work" if replace_ours else "is a deck already"
            raise ExactDiceError(
                f"{path} {why}, so it is left as it is, and nothing was written. "
                "Move it, or name another folder with -o."
            )
    write_all(contents)
    return list(contents)
