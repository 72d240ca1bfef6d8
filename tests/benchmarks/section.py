"""A section of the page of benchmarks, and the targets that it measures."""

import textwrap
from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from tabulate import tabulate


class Target(Enum):
    """What is measured, and the bound that it should keep to."""

    MEAN = "Our time over icepool's, in the geometric mean", "at most", 0.7
    WORST = "The worst such ratio, where icepool takes 10 ms or more", "at most", 2
    START = "Start to answer, over a bare icepool script", "at most", 1.4
    PLAY = "Best play, over a memoised Python program, at worst", "at most", 5
    ARETE = "Times faster than icepool on 100 Arete dice", "at least", 500

    def cells(self, measured):
        what, side, bound = self.value
        is_met = measured <= bound if side == "at most" else measured >= bound
        return [what, f"{side} {bound}", figure(measured), "yes" if is_met else "no"]


class Section(NamedTuple):
    blocks: list[str]
    measured: Mapping[Target, float] = {}

    def __str__(self):
        return "\n\n".join(self.blocks)


def prose(text):
    return textwrap.fill(" ".join(text.split()), 120, break_on_hyphens=False)


def table(header, rows):
    return tabulate(rows, header, "github", disable_numparse=True)


def code(text):
    """For a table's cell, where a bar would end it."""
    return "`" + text.replace("|", r"\|") + "`"


def figure(number):
    """To three significant digits."""
    return f"{float(f'{number:.3g}'):,g}"


def milliseconds(seconds):
    return figure(seconds * 1000)
