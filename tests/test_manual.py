import doctest
import re
import shlex
from fractions import Fraction

import icepool
import pytest

from exactdice import Distribution, ExactDiceError, d, duel, limits, mage, odds, rules
from exactdice.games import NAMES, vocabulary
from tests.manual import PAGES, ROOT, code, excerpt, refreshed, tables, tables_in, write_files

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
NOTATION, HOUSE_RULES = "docs/notation.md", "docs/house-rules.md"
RULES = [rule for guide in rules().json().values() for part in guide.values() for rule in part]
HELP = [example for game in vocabulary().games() for example in game.examples]


@pytest.mark.slow
@every_page
def test_printed_examples_are_up_to_date(page):
    """If not, run: python -m tests.regenerate"""
    text = page.read_text("utf-8")
    assert refreshed(text) == text


def test_an_excerpt_follows_the_output():
    output = "Title\n\nsuccess 40%\nfailure 60%\n\nThe mean is 3.\n\nA ruling.\n"
    shown = "...\nsuccess 45%\nfailure 55%\n\nThe mean is 4.\n...\n"
    assert excerpt(output, shown) == "...\nsuccess 40%\nfailure 60%\n\nThe mean is 3.\n...\n"
    assert excerpt(output, "Title\n") == output


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if "```pycon" in page.read_text("utf-8")],
    ids=lambda page: page.name,
)
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(page.read_text("utf-8"), tmp_path)
    monkeypatch.setattr("exactdice.games.marked", [])
    result = doctest.testfile(str(page), False, optionflags=doctest.ELLIPSIS, encoding="utf-8")
    assert result.attempted and not result.failed


@every_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.M)
            assert anchor in [heading.replace(" ", "-") for heading in headings]


@pytest.mark.slow
@pytest.mark.parametrize(
    "example",
    [rule["example"] for rule in RULES]
    + [e for e in HELP if not re.match("c(ard|he|ompl)|verify", e)],
)
def test_examples_in_the_rules_and_the_help_run(run, example):
    done = run(*shlex.split(example.replace("\\\n", "")))
    assert (done.status, done.err) == (0, "")


def test_the_rules_teach_every_query_word(run):
    for name, game in zip(NAMES, vocabulary().games(), strict=True):
        taught = set(re.findall("[a-z]+", run("rules", name).out))
        assert {*game.first_words, *game.other_words} <= taught


def column(page, heading, place):
    """The code in one column of the tables under a heading."""
    found = code(*(row[place] for table in tables(page, heading) for row in table))
    assert found
    return found


@pytest.mark.slow
@pytest.mark.parametrize(
    "query",
    column(NOTATION, "What is refused", 0)
    + column(NOTATION, "A sign after dice", 3)
    + column(HOUSE_RULES, "What cannot be written", 0),
)
def test_what_the_manual_calls_refused_is(query):
    with pytest.raises(ExactDiceError):
        odds(query)


@pytest.mark.parametrize(
    "query",
    column(NOTATION, "Steps in any order", 0)
    + code(*(row[1] for row in tables(HOUSE_RULES, "What cannot be written")[1])),
)
def test_what_the_manual_says_to_write_is_answered(query):
    assert odds(query).distribution.mean() > 0


@pytest.mark.parametrize(("place", "is_test"), [(1, True), (2, False)])
def test_the_table_of_signs(place, is_test):
    for query in column(NOTATION, "A sign after dice", place):
        answer = odds(query)
        assert (answer.distribution.max_result == 1 and bool(answer.outcomes)) == is_test, query


@pytest.mark.parametrize("program", column(HOUSE_RULES, "Endless rolls", 0))
def test_the_programs_that_get_lower_bounds(program):
    assert 0 < odds(program).outcomes["unresolved"] < 1e-12


@pytest.mark.slow
@pytest.mark.parametrize("row", tables(HOUSE_RULES, "Recipes")[0], ids=lambda row: row[0][:20])
def test_a_recipe_gives_what_it_says(row):
    (program,), (name, figure) = code(row[1]), row[2].rsplit(" ", 1)
    label = "The mean result is" if name == "mean" else f"  {name}"
    assert re.search(f"^{label} +{re.escape(figure)}", odds(program).text(), re.M)


def test_the_table_for_those_who_come_from_anydice():
    d6, d8, d10, d20 = (icepool.d(sides) for sides in (6, 8, 10, 20))
    meant = {
        "[highest 3 of 4d6]": d6.highest(4, 3),
        "[lowest 1 of 2d20]": d20.lowest(2, 1),
        "[middle 1 of 3d20]": d20.middle(3, 1),
        "{1,3}@4d6": d6.pool(4)[0, 1, 0, 1].sum(),
        "[highest of d8 and d6]": icepool.highest(d8, d6),
        "[absolute d6-d6]": abs(d6 - d6),
        "[count {5,6} in 4d6]": 4 @ (d6 >= 5),
        "3d6 >= 5": (3 @ d6 >= 5).if_else(1, 0),
        "5d(d10 >= 8)": 5 @ (d10 >= 8),
        "d{1,1,2,5}": icepool.Die([1, 1, 2, 5]),
        "3d6/2": 3 @ d6 // 2,
        "X: d6": d6 + d6,
        "function: f N:n { result: N + N }": d6 * 2,
        "P:s": d6.pool(3)[-1, 0, 1].sum(),
    }
    meant = {theirs: Distribution.from_icepool(die) for theirs, die in meant.items()}
    meant["2d[explode d6]"] = 2 @ d(6).explode()
    (rows,) = tables(NOTATION, "Coming from AnyDice")
    assert {code(row[0])[0]: odds(*code(row[1])).distribution for row in rows} == meant


@pytest.mark.slow
@pytest.mark.parametrize("page", [HOUSE_RULES, "docs/python.md", "docs/start.md", "docs/cards.md"])
def test_commands_that_are_shown_without_their_output(page, run, tmp_path, monkeypatch):
    text = (ROOT / page).read_text("utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("exactdice.games.marked", [])
    write_files(text, tmp_path)
    commands = re.findall("^exactdice (.*)", "".join(re.findall("```sh.*?```", text, re.S)), re.M)
    assert commands
    for command in commands:
        done = run(*shlex.split(command))
        assert (done.status, done.err) == (0, ""), command


def test_the_manual_has_every_limit():
    rows = re.findall(r"\| ([\d,]+) \| `(\w+)` \|", (ROOT / "docs/python.md").read_text("utf-8"))
    stated = {name: int(value.replace(",", "")) for value, name in rows}
    assert stated == {k: v for k, v in vars(limits).items() if k.isupper() and "_WORK" not in k}


def rows_under(*head):
    """The rows of every table whose head begins so, each with its page's text and that head."""
    found = [
        pytest.param(text, first, row, id=row[0][:40])
        for text in (page.read_text("utf-8") for page in PAGES)
        for first, *rows in tables_in(text)
        if first[: len(head)] == list(head)
        for row in rows
    ]
    assert found
    return pytest.mark.parametrize(("text", "head", "row"), found)


@rows_under("Typed", "Read as")
def test_a_question_is_read_as_the_manual_says(text, head, row, tmp_path):
    write_files(text, tmp_path)
    (meant,), party = code(row[1]), list(tmp_path.glob("party.toml"))
    assert {odds(said, with_=party).query for said in code(row[0])} == {odds(meant).query}


@rows_under("Query", "success")
def test_a_table_of_odds(text, head, row):
    answer = odds(*code(row[0]))
    exact = {**answer.outcomes, **answer.facts, "mean": answer.distribution.mean()}
    for name, figure in zip(head[1:], row[1:], strict=True):
        scale = 100 if figure.endswith("%") else 1
        assert abs(exact[name] * scale - Fraction(figure.rstrip("%"))) <= Fraction(1, 200), name


@rows_under("Line", "Means")
def test_a_line_is_answered(text, head, row, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = run(*shlex.split(*code(row[0])))
    assert (done.status, done.err) == (0, "")


def test_the_two_rules_for_mage_initiative():
    def figures(fast, slow, spread):
        behind, tied, ahead = fast.compare(slow)
        return [*(f"{float(chance):.1%}" for chance in (ahead, tied, behind)), f"{spread:.1f}"]

    house, pool = mage.initiative(4, 3), mage.pool(7, 4)
    luck = pool.variance() ** 0.5 / mage.pool(1, 4).mean()
    assert tables("docs/mage.md", "Initiative") == [
        [
            ["house", *figures(house, mage.initiative(2, 3), house.variance() ** 0.5)],
            ["published", *figures(pool.clamp(0), mage.pool(5, 4).clamp(0), luck)],
        ]
    ]


@pytest.mark.slow
@rows_under("Arete, and Forces")
def test_the_mage_against_the_brawler(text, head, row):
    caster, brawler = re.search("exactdice duel '(.*)' '(.*)'", text).groups()
    caster = caster.replace("arete 1 forces 1", f"arete {row[0]} forces {row[0]}")
    wins = [duel(caster + play, brawler).wins["Mage"] for play in (" reroll never", "")]
    assert [f"{float(chance):.2%}" for chance in wins] == row[1:]
