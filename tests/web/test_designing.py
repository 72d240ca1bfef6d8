"""Keeping rules, tuning them and charting them."""

import re
import tomllib
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

RULES = "".join(
    f'[rule.{name}]\nroll = "1d{sides}"\n'
    for sides, name in enumerate(["coin", "tri", "caltrop"], 2)
)
EMBER = '[rule.ember]\ntakes = ["skill"]\nroll = "2d6 + skill"\n'
OUTCOMES = ["a triumph to sing of", "a strong hit", "a partial success", "a catastrophe"]
GRADED = """r = 1d4 + {}; # the roll
if r >= 4 then "{}" else if r = 3 then "{}"
else if r = 2 then "{}" else "{}" # the rest"""


def entry(phone, name):
    return phone.page.get_by_role("textbox", name=name, exact=True)


def on_rule(phone, name, action):
    phone.tap("Rules")
    phone.page.get_by_role("article", name=name).get_by_role("button", name=action).tap()


def kept(phone):
    stored = phone.page.evaluate("JSON.parse(localStorage.getItem('exactdice.party'))")
    return tomllib.loads(stored["text"]).get("rule", {})


def reads(phone, pattern):
    expect(phone.summary.get_by_role("img")).to_have_accessible_name(re.compile(pattern))


@pytest.mark.firefox
def test_a_rule_is_named_called_edited_and_removed(phone):
    phone.open(view="type")
    phone.box.fill("2d6 + skill vs 7")
    phone.tap("Keep")
    entry(phone, "Name").fill("ember")
    entry(phone, "Takes").fill("skill")
    phone.tap("Save")
    expect(phone.page.get_by_role("alert")).to_contain_text('has no "vs"')
    entry(phone, "Roll").fill("2d6 + skill")
    phone.tap("Save")
    expect(phone.box).to_have_value("ember skill=1")
    phone.shows("8.00")
    assert kept(phone) == tomllib.loads(EMBER)["rule"]
    on_rule(phone, "ember", "Edit")
    entry(phone, "Roll").fill("r = 3d6; # more dice\nr + skill")
    phone.tap("Save")
    phone.shows("11.50")
    on_rule(phone, "ember", "Edit")
    phone.tap("Remove")
    expect(phone.summary.locator(".problem")).to_be_visible()
    assert kept(phone) == {}
    phone.tap("Undo")
    phone.shows("11.50")


def test_rules_are_found_and_put_in_both_boxes(served_phone):
    phone = served_phone
    phone.open(view="party")
    phone.choose_file("Load a file", "rules.toml", (RULES + EMBER).encode())
    phone.page.get_by_text("is loaded").wait_for()
    phone.tap("Type", role="link")
    phone.tap("Rules")
    phone.page.get_by_role("searchbox").fill("Calt")
    expect(phone.page.get_by_role("article")).to_have_count(1)
    phone.tap("Ask")
    expect(phone.box).to_have_value("caltrop")
    on_rule(phone, "ember", "Compare")
    reads(phone, r"3: 25.00% \| 2.78%")


def test_a_roller_s_roll_is_kept_in_our_notation(served_phone):
    phone = served_phone
    phone.page.goto(f"{phone.address}#view=type&dialect=roll20&q=/r%201d2>2&q=/r%202d2>2")
    reads(phone, r"0: 50.00% \| 25.00%")
    phone.tap("Keep")
    entry(phone, "Name").fill("coin")
    phone.tap("Save")
    expect(phone.box).to_have_value("coin")
    assert kept(phone) == {"coin": {"roll": "1d2>=2"}}
    expect(phone.page.get_by_role("combobox", name="Roller")).to_have_value("")
    phone.settled()
    reads(phone, r"0: 50.00% \| 25.00%")


def test_the_rule_in_a_link_is_kept(phone):
    phone.page.goto(f"{phone.address}#q=ember%202%20vs%209&with={quote(EMBER, safe='')}")
    phone.shows("58.33%")
    phone.tap("Keep them")
    expect(phone.page.get_by_role("button", name="Keep them")).to_be_hidden()
    assert kept(phone) == tomllib.loads(EMBER)["rule"]
    assert "58.33%" in phone.settled()


def test_a_number_is_tuned_to_its_wants(phone):
    phone.open("1d20 + ? vs 15")
    phone.shows('with "Tune" on and 50% in "Want"')
    phone.tap("Tune")
    phone.shows("The nearest is: 1d20+4 vs 15")
    entry(phone, "Want").fill("70%, failure=30%")
    phone.shows("The nearest is: 1d20+8 vs 15")
    phone.page.reload()
    expect(entry(phone, "Want")).to_have_value("70%, failure=30%")


def test_ranges_and_curves_are_lines(phone):
    phone.open("1d4+0..2 vs 4..5")
    reads(phone, r"0: 25.00% \| 0%, 1: 50.00% \| 25.00%, 2: 75.00% \| 50.00%")
    assert phone.summary.locator("svg path:not(.dots)").count() == 2
    phone.box.fill("1d4")
    phone.tap("Compare")
    entry(phone, "Query to compare").fill("2d2")
    reads(phone, r"3: 25.00% \| 50.00%")
    phone.tap("At least")
    reads(phone, r"3: 50.00% \| 75.00%")


def test_named_outcomes_keep_their_labels_and_none_is_favoured(served_phone):
    phone = served_phone
    phone.open(GRADED.format(-1, *OUTCOMES))
    expect(phone.summary.locator(".large")).to_have_class("large even")
    phone.tap("Compare")
    second = entry(phone, "Query to compare")
    for line in GRADED.format(1, *OUTCOMES).split("\n"):
        second.press("Enter")
        phone.page.keyboard.insert_text(line)
    expect(phone.summary.locator(".rows dt")).to_have_text(OUTCOMES)
    assert phone.summary.locator(".rows dd").all_text_contents()[:2] == ["0%", "50.00%"]


def test_any_named_outcome_can_be_shown_across_ranges(served_phone):
    phone, rule = served_phone, 'if 1d4 + 0..1 >= {} then "hit" else "miss"'
    menu = phone.page.get_by_role("combobox", name="Show")
    phone.open(rule.format("3..4"))
    reads(phone, r"of hit .* 0: 50.00% \| 25.00%")
    menu.select_option("miss")
    reads(phone, r"of miss .* 0: 50.00% \| 75.00%")
    phone.box.fill(rule.format(4))
    expect(menu.locator(":checked")).to_have_text("Each outcome")
    menu.select_option("hit")
    reads(phone, r"of hit .* 0: 25.00%, 1: 50.00%")


def test_cross_tables_and_ranked_options(served_phone):
    phone = served_phone
    phone.open("p = 2d2; (total: p, best: highest(p))")
    expect(phone.summary.get_by_role("row").nth(2)).to_have_text("3–50.00%50.00%")
    phone.open("choose(1d4, 1d8, 1d6) vs 4")
    options = phone.page.get_by_role("table").filter(has_text="best options")
    expect(options.get_by_role("rowheader")).to_have_text(["1d8", "1d6", "1d4"])


def test_a_download_says_what_it_holds(phone):
    phone.open("1..2d6 vs 4..5")
    phone.page.get_by_role("combobox", name="Show").select_option("failure")
    phone.shows("chance of failure")
    with phone.page.expect_download() as download:
        phone.tap("Download CSV")
    assert download.value.suggested_filename == "chance-of-failure-1-to-2d6-vs-4-to-5.csv"
    assert "chance of failure" in Path(download.value.path()).read_text()


def test_a_refusal_for_work_offers_to_keep_going(phone):
    phone.open("10d6! vs 60000")
    phone.shows('or tap "Keep going"')
    phone.tap("Keep going")
    phone.shows("<0.01%")
