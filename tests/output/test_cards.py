import csv
import html
import json
import re
from pathlib import Path

import pytest
from pypdf import PdfReader

from tests.released.pins import FOLDER

TITLE = "<b>#1 & $5_*|"
PARTY = f"""format = 1
title = "Café"

[[card]]
title = "{TITLE}"

[[card.grid]]
also = "botch"

[[card.grid.row]]
label = "=Ana"
query = "arete 3 vs 5..7"

[[card.grid.row]]
label = "Bo"
query = "arete 1 vs 6..8"

[[card]]
title = "Damage"

[[card.grid]]
query = "1..3d6!"
"""


def pages(path):
    return [page.extract_text() for page in PdfReader(path).pages]


def party(run, name, text=PARTY, encoding="utf-8"):
    Path("party.toml").write_bytes(text.encode(encoding))
    done = run("cards", "party.toml", "--format", name)
    assert done.status == 0, done.err
    return Path(done.out.split()[-1])


def test_the_same_input_gives_the_same_bytes(run):
    first = party(run, "pdf").read_bytes()
    assert party(run, "pdf").read_bytes() == first and b"CreationDate" not in first


def test_small_cards_share_a_page(run):
    assert len(pages(party(run, "pdf"))) == 1


def test_text_stays_text_in_every_format(run):
    assert TITLE in pages(party(run, "pdf"))[0]
    assert TITLE in party(run, "text").read_text("utf-8")
    assert json.loads(party(run, "json").read_text())["cards"][0]["title"] == TITLE
    page = party(run, "html").read_text("utf-8")
    assert html.escape(TITLE) in page and "<b>" not in page
    assert r"## \<b\>\#1 \& \$5\_\*\|" in party(run, "markdown").read_text("utf-8")
    assert r"\textless{}b\textgreater{}\#1 \& \$5\_{*}\textbar{}" in party(run, "latex").read_text(
        "utf-8"
    )
    cells = [
        cell
        for row in csv.reader(party(run, "csv").read_text("utf-8-sig").splitlines())
        for cell in row
    ]
    assert {TITLE, "Café", " =Ana"} <= set(cells) and not any(
        cell.startswith("=") for cell in cells
    )


def test_rows_line_up_by_column_and_advice_is_computed(run):
    card = json.loads(party(run, "json").read_text())["cards"][0]
    assert card["grids"][0]["columns"] == [5, 6, 7, 8]
    assert card["grids"][0]["cells"][1] == [None, "49/100", "39/100", "29/100"]
    assert card["advice"] == ["Even odds or better: =Ana at difficulty 5 to 7."]


@pytest.mark.parametrize(
    ("title", "encoding", "taken"),
    [
        *(("Маги é", name, None) for name in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")),
        *((title, "cp1252", "Windows-1252") for title in ("Café", "Åsa", "Größe – 5 €")),
        ("Наши маги и их сложности, для ведущего", "cp1251", "Windows-1251"),
    ],
)
def test_a_deck_saved_by_notepad(run, title, encoding, taken):
    text = PARTY.replace("Café", title).replace("\n", "\r\n")
    Path("party.toml").write_bytes(text.encode(encoding))
    found = run("cards", "party.toml", "--format", "text", "--json").json
    assert found["decks"][0]["title"] == title
    assert [taken in note for note in found["notes"]] == ([True] if taken else [])


def test_a_read_only_file_is_not_replaced(run):
    made = party(run, "text")
    made.write_text("mine")
    made.chmod(0o444)
    assert "read-only" in run("cards", "party.toml", "--format", "text").refusal
    assert "read-only" in run("table", "1..2d6", "-o", made).refusal
    assert made.read_text() == "mine"


def test_a_built_in_deck_can_be_copied_but_no_deck_is_overwritten(run):
    assert run("cards", "tribe8", "--copy").status == 0
    assert run("cards", "my-tribe8.toml", "--format", "text").status == 0
    assert "left as it is" in run("cards", "tribe8", "--copy").refusal


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"1..3d6!"', '"1..3d1!"', "never end"),
        ('query = "1..3d6!"', 'qeury = "1..3d6!"', 'Did you mean "query"'),
        ('"1..3d6!"', "7", "text in quotes"),
        ('"1..3d6!"', "“1..3d6!”", "curly"),
        ('"1..3d6!"', '"1..100d6 vs 1..100"', "limit"),
        ('"1..3d6!"', '"1..3d6!"\nshow = "botch"', "can show mean"),
        ('title = "Damage"', "", '"title" is missing'),
        ('title = "Damage"', 'title = "D"\ncolumns = 2', 'goes with "page"'),
        ('title = "Damage"', 'title = "D"\ntext = [1.5]', "must be text"),
        ('title = "Damage"', 'title = "D"\nlist = [{ from = "mage wound" }]', '"mage wounds"'),
        ('title = "Damage"', 'title = "D"\nlist = [{ items = [["a", "b"], "c"] }]', "as many"),
        ('title = "Damage"', 'title = "D"\nlist = [{ items = [[]] }]', "as many"),
        ('"1..3d6!"', '"1..3d6!"\nchoose = { A = "" }', "two ways"),
        ('"1..3d6!"', '"1..3d6!"\nchoose = { A = "", B = "vs 1..2" }', "the same ranges"),
        ('"1..3d6!"', '"1..3d6!"\nheadings = ["A"]', '"queries"'),
    ],
)
def test_a_mistake_names_the_file_the_card_and_the_cause(run, old, new, cause):
    made = party(run, "text")
    before = made.read_bytes()
    Path("party.toml").write_text(PARTY.replace(old, new), "utf-8")
    refusal = run("cards", "party.toml", "--format", "text").refusal
    assert "party.toml: card 2" in refusal and cause in refusal
    assert made.read_bytes() == before and len(list(Path().iterdir())) == 2


def test_rows_must_range_over_the_same_thing(run):
    Path("party.toml").write_text(PARTY.replace("arete 1 vs 6..8", "arete 6..8 vs 6"), "utf-8")
    assert "difficulty and Arete" in run("cards", "party.toml").refusal


def test_a_newer_format_is_refused(run):
    Path("party.toml").write_text(PARTY.replace("format = 1", "format = 2"), "utf-8")
    assert "newer exactdice" in run("cards", "party.toml").refusal


def test_a_failed_write_harms_nothing(run):
    for name in ("mage.toml", "tribe8.toml"):
        Path(name).write_text(PARTY, "utf-8")
    Path("mage.txt").write_text("mine")
    Path("tribe8.txt").mkdir()
    assert "tribe8.txt" in run("cards", "mage.toml", "tribe8.toml", "--format", "text").refusal
    assert Path("mage.txt").read_text() == "mine" and len(list(Path().iterdir())) == 4


@pytest.mark.parametrize("number", ["0x" + "f" * 5000, "9" * 5000, "[[0o" + "7" * 5000 + "]]"])
@pytest.mark.parametrize("key", ["across", "text"])
def test_an_endless_number_is_refused(run, key, number):
    text = PARTY.replace('title = "Damage"', f'title = "D"\n{key} = {number}')
    Path("party.toml").write_text(text, "utf-8")
    assert "far too large" in run("cards", "party.toml").refusal


RULES = """[[card]]
title = "Locks"
text = ["Pick *it*.", "=Or <force> it."]

[[card.list]]
numbered = true
items = ["Listen & look", "Roll #2"]

[[card.list]]
title = "Kinds"
headings = ["lock", "target"]
items = [["Rusty_one", 3], ["Fine", 5]]

[[card.grid]]
query = "1d6"
choose = { SAFE = "+1 vs 4..9", WILD = "*2-4 vs 4..9" }

[[card]]
title = "Only words"
text = "No dice here."
"""


@pytest.mark.parametrize("name", ["text", "markdown", "csv", "json", "html", "latex", "pdf"])
def test_text_lists_and_choices_are_in_every_format(run, name):
    made = party(run, name, RULES)
    text = "".join(pages(made)) if name == "pdf" else made.read_text("utf-8")
    for words in ("Pick", "force", "Listen", "Kinds", "Rusty", "SAFE", "WILD", "No dice here."):
        assert words in text
    assert name != "html" or "<force>" not in text


def test_a_choice_names_the_first_of_the_best_ways(run):
    (grid,) = json.loads(party(run, "json", RULES).read_text())["cards"][0]["grids"]
    assert grid["choices"] == [["SAFE"]] * 4 + [["WILD"], [""]]
    assert grid["cells"] == [["2/3"], ["1/2"], ["1/3"], ["1/6"], ["1/6"], ["0"]]


def test_headings_give_each_cell_its_own_query(run):
    rows = (
        '[{ label = "a", queries = ["1d4 vs 4", ""] }, { label = "b", queries = ["", "1d2 vs 2"] }]'
    )
    deck = f'[[card]]\ntitle = "T"\n[[card.grid]]\nheadings = ["x", "y"]\nrow = {rows}'
    (grid,) = json.loads(party(run, "json", deck).read_text())["cards"][0]["grids"]
    assert (grid["columns"], grid["cells"]) == (["x", "y"], [["1/4", None], [None, "1/2"]])


@pytest.mark.slow
@pytest.mark.parametrize("game", ["mage", "tribe8"])
def test_a_released_deck_prints_whole_with_a_plain_face(run, game):
    deck = FOLDER / "1.0.0" / f"{game}-1.0.0.toml"
    made = run("cards", deck, "--json").json
    printed = " ".join(" ".join(pages(made["files"][0])).split())
    for card in made["decks"][0]["cards"]:
        assert card["title"] in printed and card["read"][:30] in printed
        worked_out = [said for said in card["advice"] if re.search("Even odds|It [a-z]+s ", said)]
        assert all(len(said.split()) <= 20 for said in worked_out)
    assert not re.search(r'[+−]<|"|\.\.', printed)


def test_only_a_wanted_chance_is_tinted_and_a_loss_is_hatched(run):
    def cells(*arguments):
        run("table", *arguments, "-o", "t.html")
        return re.findall(r'<td tabindex="0" ([^>]*)>', Path("t.html").read_text("utf-8"))

    assert cells("1d4 vs 2..4") == [f'style="--shade:{depth}"' for depth in (1.0, 0.45, 0)]
    assert set(cells("pool 1..2 vs 10", "--show", "failure")) == {'style="--shade:0"'}
    deck = '[[card]]\ntitle = "T"\ngrid = [{ query = "2d4 vs 2..8", minus = "1d8+1 vs 2..8" }]'
    found = re.findall(r'<td tabindex="0" ([^>]*)>', party(run, "html", deck).read_text("utf-8"))
    assert found == ['style="--shade:0"'] * 4 + ['class="loss"'] * 3


@pytest.mark.parametrize("name", ["pdf", "latex"])
def test_a_character_that_no_font_has_is_named(run, name):
    unknown = "\U00050000"
    Path("party.toml").write_text(PARTY.replace("Bo", f"Жλ{unknown}"), "utf-8")
    (note,) = run("cards", "party.toml", "--format", name, "--json").json["notes"]
    assert re.findall(r"U\+\w+", note) == ["U+50000"]
    done = run("table", "1..2d6", "--title", unknown, "--format", name, "-o", "t")
    assert done.status == 0 and "U+50000" in done.err
    assert run("table", "1..2d6", "--title", "Жλé", "--format", name, "-o", "t").err == ""


def test_a_program_in_a_deck_keeps_its_lines(run):
    program = "a = 1d4; # one roll\na + a vs 2..3"
    deck = f'[[card]]\ntitle = "T"\n[[card.grid]]\nquery = """{program}"""'
    (grid,) = json.loads(party(run, "json", deck).read_text())["cards"][0]["grids"]
    assert grid["cells"] == [["1"], ["3/4"]]


@pytest.mark.parametrize("separator", ",;")
@pytest.mark.parametrize("label", ["x;=1+1", 'x;"=1+1', "x;-1+1;@A1", "x,=1+1"])
def test_no_cell_is_a_formula_however_a_spreadsheet_splits(run, label, separator):
    rows = f"[{{ label = '{label}', note = '{label}', query = '1d6 vs 4' }}]"
    Path("d.toml").write_text(f"[[card]]\ntitle = '{label}'\ngrid = [{{ row = {rows} }}]")
    text = run("cards", "d.toml", "--format", "csv", "-o", "-").out
    cells = [cell for row in csv.reader(text.splitlines(), delimiter=separator) for cell in row]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    assert text.count("1+1") == text.count('"x') == 3


@pytest.mark.parametrize(
    "arguments",
    [
        ("cards", "d.toml", "--format", "text", "-o", "-"),
        ("initiative", "Bo\u202e=5", "Al\u2067=4"),
        ("compare", "A\u202e=1d6 vs 3", "B=1d8 vs 3"),
        ("odds", 'if 1d2 = 1 then "a\u202eb" else "c"'),
        ("table", "1d6 vs 1..2", "--title", "T\u202e"),
    ],
)
def test_no_name_turns_a_line_round(run, arguments):
    Path("d.toml").write_text('[character."Bo\\u202e"]\ngame = "mage"\narete = 1')
    ran = run(*arguments)
    assert ran.status == 0 and not {"\u202e", "\u2067"} & set(ran.out)
