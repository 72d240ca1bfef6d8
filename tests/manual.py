"""Running the examples in the README and the manual."""

import contextlib
import difflib
import io
import itertools
import re
import shlex
import tempfile
from pathlib import Path

from exactdice.cli import main

ROOT = Path(__file__).parents[1]
PAGES = [
    *(ROOT / name for name in ("README.md", "CHANGELOG.md", "tables/README.md")),
    *sorted(ROOT.glob("docs/*.md")),
]

_BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```$", re.M | re.S)
_GAP = "...\n"


def refreshed(text):
    """The page with today's output under each command."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        write_files(text, Path(folder))
        return _BLOCK.sub(_block, text)


def write_files(text, folder):
    """Each of the page's blocks that is headed with a file's name."""
    for _, file, body in _BLOCK.findall(text):
        if file:
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text(body, "utf-8")


def section(page, heading):
    """The text under a heading, as far as the next one."""
    text = (ROOT / page).read_text("utf-8")
    return re.search(rf"^#+ {heading}\n(.*?)(?=^##|\Z)", text, re.M | re.S)[1]


def tables(page, heading):
    """The tables under a heading, as rows of cells, without their heads."""
    return [rows for _, *rows in tables_in(section(page, heading))]


def tables_in(text):
    """Each table as rows of cells, with its head first."""
    return [
        [
            [cell.strip().replace(r"\|", "|") for cell in re.split(r"(?<!\\)\|", row)[1:-1]]
            for row in table.splitlines()
            if not row.startswith("|--")
        ]
        for table in re.findall(r"(?:^\|.*\n)+", text, re.M)
    ]


def code(*cells):
    """What stands in backticks."""
    return [span for cell in cells for span in re.findall("`(.*?)`", cell)]


def _block(found):
    language, _, body = found.groups()
    if language != "console":
        return found[0]
    runs = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", body, re.M)
    printed = (f"$ {command}\n{excerpt(_output(command), shown)}" for command, shown in runs)
    return f"```console\n{''.join(printed)}```"


def excerpt(output, shown):
    """The output. If what is shown has a line of "...", only the paragraphs most like its own."""
    if _GAP not in shown.splitlines(keepends=True):
        return output
    paragraphs = _paragraphs(output)
    kept = {difflib.get_close_matches(old, paragraphs, 1, 0)[0] for old in _paragraphs(shown)}
    return "".join(
        "\n".join(run) if is_kept else _GAP
        for is_kept, run in itertools.groupby(paragraphs, kept.__contains__)
    )


def _paragraphs(text):
    return re.findall(r"(?:^(?!\.\.\.$).+\n)+", text, re.M)


def _output(command):
    program, *arguments = shlex.split(command)
    if program == "cat":
        return Path(*arguments).read_text("utf-8")
    printed = io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(printed):
        main(arguments)
    return printed.getvalue()
