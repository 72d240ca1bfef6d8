"""Each game's rules and query words, from the guide.toml in its folder."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.resources import files
from string import Template
from typing import TypedDict

from exactdice.doors import door
from exactdice.errors import require_choice
from exactdice.games import NAMES, Files, vocabulary
from exactdice.report.page import Fixed, Page
from exactdice.report.report import Report
from exactdice.report.text import WIDTH, underlined, wrapped
from exactdice.series import work

_OPTIONS = ("dialect", "with")
"""A guide names one as $dialect, for the door to word."""


class Guide(TypedDict):
    title: str
    section: dict[str, list[dict[str, str]]]
    """The rules under each heading."""


@dataclass(frozen=True)
class Guides(Report):
    guides: dict[str, Guide]

    def page(self) -> Page:
        guides = ("\n\n".join(_paragraphs(guide)) for guide in self.guides.values())
        return Page("Rules", [Fixed("\n\n\n".join(guides))], heading="")

    def data(self) -> dict[str, object]:
        return {game: guide["section"] for game, guide in self.guides.items()}


@work.metered
def rules(game: str | None = None, *, with_: Files = (), effort: int = 1) -> Guides:
    """The query words and rulings of one game, or of all."""
    words = vocabulary(with_)
    names = NAMES if game is None else [require_choice(game, "The game", NAMES)]
    guides = {name: _guide(words.folders[NAMES.index(name)]) for name in names}
    own = [_rule(f"`{rule.name}` is a query word.", rule.examples[0]) for rule in words.own]
    own += [
        _rule(f"`{r.name}`: {r.title or 'a kept rule'}.", f"odds {r.usage()}") for r in words.kept
    ]
    if own:
        guides["own"] = {"title": "Your own rules", "section": {"Rules": own}}
    return Guides(guides)


def _guide(folder: str) -> Guide:
    guide = tomllib.loads((files(folder) / "guide.toml").read_text("utf-8"))
    sections = {name: [_rule(**rule) for rule in rules] for name, rules in guide["section"].items()}
    return {"title": guide["title"], "section": sections}


def _rule(text: str, example: str, source: str = "") -> dict[str, str]:
    """The source is House, Base, Ruling or Assumed, and the example a command's arguments."""
    worded = Template(text).safe_substitute({name: door().option(name) for name in _OPTIONS})
    return {"source": source, "text": " ".join(worded.split()), "example": example}


def _paragraphs(guide: Guide) -> Iterator[str]:
    yield underlined(guide["title"], "=")
    for name, rules in guide["section"].items():
        yield underlined(name, "-")
        for source, text, example in map(dict.values, rules):
            sentence = wrapped((f"{source}. {text}" if source else text).replace("`", '"'))
            command = f"    exactdice {example}"
            if len(command) > WIDTH:
                # It breaks between its quoted arguments, so that it can still be pasted.
                command = command.replace(' "', ' \\\n      "')
            yield f"{sentence}\n{command}"
