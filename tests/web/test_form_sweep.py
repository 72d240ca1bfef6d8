"""Every form writes only queries that are answered, and any spelling is read into a form."""

import json
import random
import shutil
import subprocess
from pathlib import Path

import pytest

from exactdice.api import catalogue
from exactdice.web.request import respond
from tests.browser import require
from tests.web.samples import WOUNDED_PARTY

GAMES = {game["title"]: game for game in catalogue.forms() if "form" in game}
FORMS = {
    f"{title} {form.get('for', 'game')} {form['name']}": (game, form)
    for title, game in GAMES.items()
    for form in game["form"]
}
DRAWS, ANSWERED = 10, 1


def reply(job, *queries):
    return json.loads(respond(json.dumps({"job": job, "queries": queries, "party": WOUNDED_PARTY})))


@pytest.fixture(scope="module")
def write():
    require(shutil.which("node"), "Node.js")
    line = ["node", "--no-warnings", Path(__file__).with_name("write.mjs")]
    pipe = subprocess.PIPE
    with subprocess.Popen(line, stdin=pipe, stdout=pipe, encoding="utf-8") as node:

        def written(*arguments):
            print(json.dumps(arguments), file=node.stdin, flush=True)
            return json.loads(node.stdout.readline())["query"]

        yield written


def page_form(game, form):
    """As forms.js makes it. A character's is that of the game's wounded one."""
    members = [one for one in reply("party")["party"]["characters"] if one["game"] == game["name"]]
    whose = {"character": {"character": members[0]}, "party": {"members": members}}
    return {"query": form["query"], "game": game, **whose.get(form.get("for"), {})}


def tapped(form, draw, write, *, is_small):
    """A value for every field of the game, since those of other forms are held too."""
    game, people = form["game"], form.get("members") or [form.get("character")]
    names = [one["name"] for one in people if one]
    traits = [trait.lower() for one in people if one for trait in one["traits"]]
    values = {}
    for name, field in sorted(game["field"].items(), key=lambda f: f"{{{f[0]}}}" in form["query"]):
        match field:
            case {"kind": "stepper", "low": low, "high": high}:
                value = draw.choice([low, low + field.get("step", 1), *[high] * (not is_small)])
            case {"kind": "switch"}:
                value = draw.choice([False, True])
            case {"kind": "choice", "options": options}:
                value = draw.choice([*options.values()])
            case {"kind": "traits", "apart": apart} if traits:
                last = game["traits"][apart]
                pair = [[t for t in traits if (t in last) == is_last] for is_last in (False, True)]
                value = draw.choice([[*map(draw.choice, pair)], [draw.choice(traits)]])
            case {"kind": "traits", "most": most} if traits:
                value = draw.sample(sorted({*traits} - {"dex"}), most)
            case {"kind": "characters"}:
                value = draw.sample(names, len(names))
            case {"kind": "fighters"} if names:
                one = {"name": draw.choice(names), "target": draw.choice(["", *names])}
                value = [one | {"heads": 1 if is_small else draw.choice([1, field["most"]])}]
            case {"kind": "list", "items": items} if f"{{{name}}}" in form["query"]:
                drafts = [form | {"query": query} for query in items.values()]
                value = [complete(one, draw, write, is_small=is_small)[1] for one in drafts]
            case _:
                continue
        values[field.get("holds", name)] = value
    return values


def complete(form, draw, write, *, is_small):
    for _ in range(300):
        if query := write(form, values := tapped(form, draw, write, is_small=is_small)):
            return values, query
    pytest.fail("The form never writes a query.")


def thrown(form, values, dice, draw, write):
    """The query after the first throw, and after each die that the keypad then takes."""
    form, sides = form | {"unthrown": form}, form["game"]["field"]["thrown"]["sides"]
    faces = [str(draw.choice([sides, draw.randint(1, sides)])) for _ in range(dice + 2)]
    for count in range(dice, dice + 3):
        yield form, (query := write(form, values | {"thrown": faces[:count]}, dice))
        if not reply("form", query)["takes_more"]:
            return


@pytest.mark.slow
@pytest.mark.parametrize("name", FORMS)
def test_what_a_form_writes_is_answered_and_read_back(write, name):
    form, draw = page_form(*FORMS[name]), random.Random(name)
    for number in range(DRAWS):
        values, query = complete(form, draw, write, is_small=number < ANSWERED)
        dice = reply("form", query).get("dice") if "{thrown}" in form["query"] else 0
        for writer, line in [
            (form, query),
            *(thrown(form, values, dice, draw, write) if dice else ()),
        ]:
            read = reply("form", line)
            assert "error" not in read, line
            assert number >= ANSWERED or "error" not in reply("ask", line), line
            assert read["form"] == FORMS[name][1]["name"], line
            again = write(writer, read["values"], read["dice"])
            assert again == line or reply("form", again).get("asks") == read["asks"], (line, again)


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("Arete 3, diff 7, 3 successes, spending WP", "arete 3 vs 7 need 3 willpower"),
        ("dex 3 + firearms 4 at difficulty 8, injured", "pool 7 vs 8 injured"),
        ("vulgar forces 3 with arete 2", "arete 2 sphere 3 vulgar"),
        ("melee 2 agi +1 -2 threshold 5", "skill 2+1 mod -2 vs 5"),
        ("unskilled -1 vs 4", "skill 0-1 vs 4"),
        ("ines dex + firearms diff 7", "Inès Dexterity + firearms vs 7"),
        ("Cara perception + notice vs 5", "Cara per + notice vs 5"),
        (
            "anyone of Thug, Inès dex + wits vs 5",
            "any of Thug dex + wits; Inès Dexterity + wits vs 5",
        ),
        ("melee Cara vs 2 Old Menkas", 'melee "Cara" against "2 Old Menka"'),
        ("initiative Thug, ines", 'initiative "Thug" "Inès"'),
        ("turn Inès wits, Inès dex + dodge", 'turn "Inès wits" "Inès dex + dodge"'),
    ],
)
def test_any_spelling_fills_a_form(write, typed, written):
    read = reply("form", typed)
    whose = {"character"} if read["who"] else {"game", "party"}
    game = GAMES[read["game"]]
    [form] = (
        f for f in game["form"] if f["name"] == read["form"] and f.get("for", "game") in whose
    )
    assert write(page_form(game, form), read["values"]) == written
    assert reply("form", written)["asks"] == read["asks"]


@pytest.mark.parametrize(
    "query", ["3d6 vs 11", "arete 1..3 vs 6", "table arete 4", "damage 5 soak 3"]
)
def test_what_no_form_holds(query):
    assert reply("form", query)["form"] == ""


@pytest.mark.parametrize(
    ("way", "opening"),
    [("always", "Rerolling every"), ("never", "Rerolling no"), ("best", "Best play gives")],
)
def test_a_rituals_advice_begins_with_the_way_that_is_shown(way, opening):
    answer = reply("ask", f"arete 3 vs 7 extended need 4 rolls 2 reroll {way}")
    assert answer["advice"][0].startswith(opening)
    assert answer["figures"][0]["text"] in answer["advice"][0]
