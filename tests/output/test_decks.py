"""The built-in decks: what they print is what `odds` and the rules say."""

import re
import tomllib
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest
from pypdf import PdfReader

import exactdice
from exactdice.report import formats

ROOT = Path(__file__).parents[2]
RANGE = re.compile(r"(-?\d+)\.\.(-?\d+)")
each_game = pytest.mark.parametrize("game", ["mage", "tribe8"])


@cache
def deck(game):
    return exactdice.cards(game).decks[0]


def pdf(game, paper, folder):
    (folder / "deck.pdf").write_bytes(formats.render(deck(game), "pdf", paper))
    return PdfReader(folder / "deck.pdf").pages


def filled(query):
    """Each value of the first range, with the query that has it in that place."""
    first, last = map(int, RANGE.search(query).groups())
    return {value: RANGE.sub(str(value), query, count=1) for value in range(first, last + 1)}


def figure(query, show):
    answer = exactdice.odds(query)
    if show == "mean":
        return answer.distribution.mean()
    return answer.outcomes[show] if show in answer.outcomes else answer.facts[show]


def printed(value, show, decimals):
    if isinstance(value, int) or (show.startswith("mean") and value.denominator == 1):
        return str(value)
    if show.startswith("mean"):
        return f"{int(value * 10 + Fraction(1, 2)) / 10:.1f}"
    whole = 100 * 10**decimals
    steps = int(value * whole + Fraction(1, 2))
    if value in (0, 1):
        return "100%" if value else "–"
    sign = {0: "<", whole: ">"}.get(steps, "")
    return f"{sign}{min(max(steps, 1), whole - 1) / 10**decimals:.{decimals}f}%"


def cell(query, grid, show):
    if "choose" in grid:
        ways = {name: figure(f"{query} {more}", show) for name, more in grid["choose"].items()}
        best = max(ways, key=ways.get)
        return (best if ways[best] else "") + printed(ways[best], show, 0)
    first = printed(figure(query, show), show, grid.get("decimals", 0))
    return first + (printed(figure(query, grid["also"]), grid["also"], 0) if "also" in grid else "")


def lines(grid):
    """Each row as it should be printed, asked of `odds` one cell at a time."""
    rows = grid.get("row") or [{"label": n, "query": q} for n, q in filled(grid["query"]).items()]
    columns = sorted({value for row in rows for value in filled(row["query"])})
    yield "".join(map(str, columns))
    for row in rows:
        queries, show = filled(row["query"]), row.get("show", grid.get("show", "success"))
        cells = (cell(queries[n], grid, show) if n in queries else None for n in columns)
        yield str(row["label"]) + "".join(one or grid.get("blank", "") for one in cells)


@pytest.mark.slow
@each_game
def test_every_printed_figure_is_what_odds_gives(game, tmp_path):
    def tight(text):
        return "".join(text.split()).replace("−", "-")

    text = tight("".join(page.extract_text() for page in pdf(game, "a4", tmp_path)))
    keys = tomllib.loads((ROOT / f"exactdice/games/{game}/deck.toml").read_text("utf-8"))
    at = 0
    for card in keys["card"]:
        at = text.index(tight(card["title"]), at)
        for grid in card.get("grid", []):
            at = text.index(tight("".join(lines(grid))), at) + 1


@pytest.mark.slow
@each_game
def test_the_tables_folder_is_up_to_date(game, tmp_path):
    """If not, run: python -m tests.regenerate"""
    markdown = formats.render(deck(game), "markdown").decode()
    assert (
        (ROOT / f"tables/{game}.md").read_text("utf-8").startswith(markdown.rpartition("<sub>")[0])
    )
    kept, made = PdfReader(ROOT / f"tables/{game}.pdf").pages, pdf(game, "a4", tmp_path)
    assert [page.extract_text() for page in kept] == [page.extract_text() for page in made]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792)), ("a5", (420, 595))]
)
@each_game
def test_a_screen_of_two_sides_comes_first_and_every_page_is_numbered(game, paper, size, tmp_path):
    pages = pdf(game, paper, tmp_path)
    sizes = [(round(page.mediabox.width), round(page.mediabox.height)) for page in pages]
    assert sizes == [size[::-1]] * 2 + [size] * (len(pages) - 2)
    assert len(pages) == sum(bool(card.page) for card in deck(game).cards) <= 8
    for number, page in enumerate(pages, 1):
        text = " ".join(page.extract_text().split())
        assert text.endswith(f"{number} of {len(pages)}")
        assert text.count("exactdice") == 1 and not re.search(r'"|\.\.|\bvs \d', text)


@pytest.mark.slow
@each_game
def test_every_card_states_its_rule(game):
    assert all(card.text or card.lists for card in deck(game).cards)


LISTS = {
    "mage": {
        "Wound penalties": "Bruised 0; Hurt, Injured 1; Wounded, Mauled 2; Crippled 5",
        "Countermagick": "Basic Arete 7 yes; Sphere vs. Sphere Arete 8 yes; Anti-Magick Prime 8 "
        "yes; Offensive Arete 9 no; Unweaving Arete 8 no",
        "Damage by magick": "Levels lost 0 2 6 8 10 12; With Forces 2 6 8 10 12 14",
    },
    "tribe8": {
        "Wounds": "Light −1 8 10 13 15 18 20; Deep −2 15 20 25 30 35 40; Death 30 40 50 60 70 80",
        "How hard does it hit?": "Light −1 5 3 2 2 2 1 1; Deep −2 9 5 4 3 3 2 2; "
        "Death 17 10 8 6 5 4 3",
    },
}


@pytest.mark.slow
@each_game
def test_the_lists_say_what_the_rules_do(game):
    cards = {card.title: card for card in deck(game).cards}
    for title, rows in LISTS[game].items():
        assert "; ".join(map(" ".join, cards[title].lists[0].rows)) == rows


def test_the_hea_card_is_blank_just_where_a_fighter_is_down():
    (grid,) = next(card for card in deck("tribe8").cards if card.title == "The HEA roll").grids
    for penalty, row in enumerate(grid.cells, 1):
        assert [cell is None for cell in row] == [penalty >= 5 + hea for hea in grid.columns]
