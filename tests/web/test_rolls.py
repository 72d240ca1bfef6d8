"""Tapping out rolls, and typing them."""

import io
import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.web.samples import HEAVY, MARKUP

RULE = 'r = 2d6+1;\nif r >= 10 then "hit"\nelse if r >= 7 then "partial" else "miss"'
TAPPED = {
    "arete 5 vs 5 need 2": ["Arete: more", "Difficulty: less", "Successes needed: more"],
    "arete 4 vs 6 extended need 9 rolls 2": [
        *("Ritual", "Successes in all: less", "Rolls allowed: more", "Rolls allowed: more")
    ],
    "pool 5 vs 6 damage 4 against dodge 1 soak 1": [
        *("Attack", "Their dodge: more", "Their soak: more")
    ],
    "skill 3+0 mod -1 vs 6": ["Tribe 8", "Attribute: less", "Modifier: less"],
    "skill 3+1 against skill 3+1": ["Tribe 8", "Opposed", "Their skill: more"],
}


@pytest.mark.parametrize("query", TAPPED)
def test_a_roll_is_tapped_out(served_phone, run, query):
    served_phone.page.goto(served_phone.address)
    served_phone.tap(*TAPPED[query])
    expect(served_phone.box).to_have_value(query)
    served_phone.shows_outcomes(run("odds", query, "--json").json["outcomes"])


def test_the_answer_is_seen_at_a_glance_and_back_undoes_a_tap(phone, run):
    phone.open("arete 4 vs 6")
    phone.shows("80.59%", "botch 6.30%", "Reroll a ten only while you are short")
    expect(phone.summary.get_by_role("img")).to_be_in_viewport()
    phone.tap("Arete: more")
    phone.tap("Spend Willpower", role="switch")
    phone.shows_outcomes(run("odds", "arete 5 vs 6 willpower", "--json").json["outcomes"])
    assert phone.page.url.endswith("#q=arete%205%20vs%206%20willpower")
    phone.page.go_back()
    expect(phone.page.get_by_role("switch", name="Spend Willpower")).not_to_be_checked()
    phone.page.go_back()
    expect(phone.page.get_by_role("spinbutton", name="Arete")).to_have_text("4")
    phone.shows("80.59%")


def test_the_form_follows_its_query(served_phone, run):
    phone = served_phone
    phone.open("arete 4 vs 6")
    phone.box.fill("skill 2-1 vs 4 crit table")
    expect(phone.page.get_by_role("spinbutton", name="Attribute")).to_have_text("−1")
    expect(phone.page.get_by_role("radio", name="The table")).to_be_checked()
    phone.box.fill("3d6 vs 11")
    phone.shows("50.00%")
    expect(phone.page.get_by_text("This query was typed")).to_be_visible()


def test_a_rule_of_several_lines_with_its_error_marked(phone):
    phone.open(view="type")
    phone.box.fill(RULE.replace("then", "thne", 1))
    expect(phone.page.locator("mark")).to_have_text("thne")
    phone.box.fill(RULE)
    phone.shows("partial")
    phone.shows_outcomes({"hit": "5/18", "partial": "4/9", "miss": "5/18"})
    expect(phone.page.locator("mark")).to_have_count(0)


def test_the_examples_and_the_guide_lead_to_answers(served_phone):
    phone = served_phone
    phone.open(view="type")
    phone.tap("Keep the best", role="link")
    phone.shows("23.15%")
    phone.tap("Guide")
    phone.page.get_by_role("dialog").locator("summary").first.tap()
    phone.tap("pool 5 vs 7", role="link")
    expect(phone.box).to_have_value("pool 5 vs 7")
    phone.shows("Pool 5 at difficulty 7")


def test_a_range_gives_a_grid_and_its_csv(phone, run):
    query = "arete 1..3 vs 6..9"
    phone.open(query)
    phone.shows("49.00%")
    phone.page.get_by_role("combobox", name="Show").select_option("botch")
    phone.shows("chance of botch")
    printed = run("table", query, "--show", "botch")
    cells = phone.summary.locator("td button").all_text_contents()
    assert cells == re.findall(r"[0-9.]+%", printed.out)[:12]
    csv = run("table", query, "--show", "botch", "--format", "csv").out
    assert csv in phone.download("Download CSV").decode()


def test_a_pdf_is_offered_only_where_a_server_makes_it(phone):
    phone.open("2..3d6 vs 7")
    phone.shows("58.33%")
    if "/dice/" in phone.address:
        expect(phone.page.get_by_role("button", name="Download PDF")).to_have_count(0)
    else:
        assert (
            "58.33" in PdfReader(io.BytesIO(phone.download("Download PDF"))).pages[0].extract_text()
        )


def test_two_queries_share_a_chart(phone):
    phone.open(view="type")
    phone.box.fill("2d6")
    phone.tap("Compare")
    phone.page.get_by_role("textbox", name="Query to compare").fill("1d12")
    expect(phone.summary.get_by_role("img")).to_have_accessible_name(
        re.compile(r"7: 16.67% \| 8.33%")
    )
    assert "q=2d6&q=1d12" in phone.page.url


def test_a_slow_question_is_cancelled(phone):
    phone.open(HEAVY)
    phone.tap("Cancel")
    phone.shows("Cancelled")
    phone.box.fill("1d6! vs 8")
    phone.shows("13.89%")


def test_an_old_answer_never_replaces_a_newer_one(served_phone):
    phone, held = served_phone, []
    phone.open("arete 4 vs 6")
    phone.shows("80.59%")
    phone.page.evaluate(
        """window.shown = [];
        new MutationObserver(() => shown.push(document.querySelector(".large").textContent))
          .observe(document.querySelector(".content"), { childList: true })"""
    )
    phone.page.route("**/ask", lambda route: held.append(route), times=1)
    with phone.page.expect_request("**/ask"):
        phone.tap("Arete: more")
    phone.tap("Arete: less", "Arete: less")
    held[0].continue_()
    phone.shows("74.43%")
    assert phone.page.evaluate("shown.at(-1)") == "74.43%"
    assert "84.97%" not in phone.page.evaluate("shown")


@pytest.mark.parametrize("fragment", ["1d6+1d6 vs 7", "1d6%2B1d6+vs+7", "2d6%20vs%207"])
def test_a_link_is_read_however_it_was_encoded(served_phone, fragment):
    served_phone.page.goto(f"{served_phone.address}#q={fragment}")
    served_phone.shows("58.33%")


def test_markup_in_a_link_stays_text(phone):
    phone.open(f'if 1d2 = 1 then "{MARKUP}" else "b"')
    expect(phone.summary.locator(".figures")).to_contain_text(MARKUP)
    phone.open(f"1d6 {MARKUP}")
    phone.summary.locator(".problem").wait_for()
    expect(phone.page.locator("img")).to_have_count(0)


def test_the_keyboard_and_a_screen_reader(served_phone):
    page = served_phone.page
    served_phone.open("arete 4 vs 6")
    arete = page.get_by_role("spinbutton", name="Arete")
    arete.focus()
    for key in ("ArrowDown", "Tab", "ArrowUp", "Tab", "Tab", "Space"):
        page.keyboard.press(key)
    expect(served_phone.box).to_have_value("arete 3 vs 7 willpower")
    expect(arete).to_have_attribute("aria-valuenow", "3")
    expect(served_phone.summary.get_by_role("status").first).to_contain_text("success 100%")
    for view in ("roll", "type", "party", "cards", "log"):
        served_phone.open(view=view)
        nameless = r"- (button|link|textbox|switch|radio|spinbutton|combobox)(:|$| \[)"
        assert not re.search(nameless, page.locator("body").aria_snapshot(), re.M)


def test_the_theme_follows_the_system_until_one_is_chosen(served_phone):
    page, root = served_phone.page, served_phone.page.locator("html")
    served_phone.open(view="log")
    page.emulate_media(color_scheme="dark")
    expect(root).to_have_css("color-scheme", "dark")
    served_phone.tap("Dark theme")
    page.reload()
    expect(root).to_have_css("color-scheme", "light")
