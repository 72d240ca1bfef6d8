"""A TOML text cut at its headings, so that one table can change and all the rest stay as typed.

tomlkit counts the comments above a heading as the end of the table before. With it alone, they
would go when that table goes, and a new key would land below them.
"""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass

import tomlkit
from tomlkit.items import Comment, InlineTable

Path = tuple[str, ...]


@dataclass
class Section:
    path: Path = ()
    above: str = ""
    """The comments and blank lines before the heading."""
    heading: str = ""
    body: str = ""

    def rename(self, path: Path) -> None:
        old = tomlkit.parse(self.heading)[self.path[0]][self.path[1]].trivia
        self.path = path
        self.heading = (
            f"{old.indent}[{tomlkit.key(path).as_string()}]{old.comment_ws}{old.comment}\n"
        )

    def set(self, keys: Mapping[str, object]) -> None:
        """None takes a key out."""
        table = tomlkit.parse(self.body)
        for word, value in keys.items():
            if value is None:
                table.pop(word, None)
            elif isinstance(value, str) and "\n" in value:
                table[word] = tomlkit.string(value, multiline=True)
            else:
                table[word] = value
        self.body = tomlkit.dumps(table)

    def clear(self) -> None:
        """Only the comments that have a line to themselves stay."""
        notes = (item for _, item in tomlkit.parse(self.body).body if isinstance(item, Comment))
        self.above = self.above.rstrip() + "\n" if self.above.strip() else ""
        self.path, self.heading, self.body = (), "", "".join(note.as_string() for note in notes)


def split(text: str) -> list[Section]:
    """The first section has no heading."""
    sections, pending = [Section()], ""
    for line in text.removesuffix("\n").split("\n") if text else ():
        last = sections[-1]
        if line.lstrip()[:1] in ("", "#"):
            pending += f"{line}\n"
        elif line.lstrip()[0] == "[" and _is_whole(last.body):
            sections.append(Section(_path(tomllib.loads(f"{line}\n")), pending, f"{line}\n"))
            pending = ""
        else:
            last.body, pending = f"{last.body}{pending}{line}\n", ""
    return [*sections, Section(above=pending)]


def joined(sections: list[Section]) -> str:
    return "".join(part.above + part.heading + part.body for part in sections)


def append(sections: list[Section], section: Section) -> None:
    gap = "\n" if joined(sections).strip() else ""
    section.above = gap + section.above.lstrip("\r\n")
    sections.append(section)


def new(path: Path, keys: Mapping[str, object], above: str = "") -> Section:
    section = Section(path, above, f"[{tomlkit.key(path).as_string()}]\n")
    section.set(keys)
    return section


def with_headings(text: str, table: str) -> str:
    """The text with each `Ann = {...}` or `Ann.dex = 3` of a table moved to a heading."""
    headed = {section.path for section in split(text)}
    entries = tomllib.loads(text).get(table)
    if entries is None or (entries and all((table, name) in headed for name in entries)):
        return text
    document, moved = tomlkit.parse(text), []
    for name in (name for name in entries if (table, name) not in headed):
        old = document[table].pop(name)
        note = old.trivia.comment if isinstance(old, InlineTable) else ""
        moved.append(new((table, name), entries[name], note and f"{note}\n"))
    if isinstance(document[table], InlineTable):
        del document[table]
    sections = split(tomlkit.dumps(document))
    for section in moved:
        append(sections, section)
    return joined(sections)


def _is_whole(body: str) -> bool:
    """Inside a list or a text of several lines, a bracket starts no heading."""
    try:
        tomllib.loads(body)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _path(keys: object) -> Path:
    if not (isinstance(keys, dict) and keys):
        return ()
    ((name, inner),) = keys.items()
    return (name, *_path(inner))
