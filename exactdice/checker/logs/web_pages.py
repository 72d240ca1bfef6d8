"""HTML logs: cutting a page into pieces as it streams by, and reading one piece."""

import re
from collections.abc import Iterable, Iterator, Mapping
from html.parser import HTMLParser
from itertools import pairwise
from typing import NamedTuple

from exactdice import limits


def pieces(blocks: Iterable[str], cut: re.Pattern[str]) -> Iterator[tuple[int, str, str]]:
    """The page from each match to the next, after its line and the pattern's first group.

    The parser is slow. Pieces that are cut clear of names and times repeat, and are parsed once.
    """
    text, line = "", 1
    for block in blocks:
        text += block
        cuts = list(cut.finditer(text))
        # With no cut yet, the end of the text may be the beginning of one.
        first = cuts[0].start() if cuts else max(text.rfind("<"), 0)
        line += text.count("\n", 0, first)
        for start, following in pairwise(cuts):
            html = text[start.start() : following.start()]
            yield line, start[1], html
            line += html.count("\n")
        text = text[cuts[-1].start() if cuts else first :]
        limits.at_most(len(text), limits.MESSAGE_LENGTH, "The length of a message")
    if last := cut.match(text):
        yield line, last[1], text


class Run(NamedTuple):
    """A tag, and the text from there to the next tag."""

    tag: str
    """Such as "div", or "/div" for its end."""
    attributes: Mapping[str, str]
    text: str

    def has_class(self, *names: str) -> bool:
        return any(name in names for name in self.attributes.get("class", "").split())


def runs(html: str) -> list[Run]:
    parser = _Parser()
    parser.feed(html)
    parser.close()
    return [Run(tag, attributes, "".join(texts)) for tag, attributes, texts in parser.found]


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.found: list[tuple[str, dict[str, str], list[str]]] = [("", {}, [])]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.found.append((tag, {name: value or "" for name, value in attrs}, []))

    def handle_endtag(self, tag: str) -> None:
        self.found.append((f"/{tag}", {}, []))

    def handle_data(self, data: str) -> None:
        self.found[-1][2].append(data)
