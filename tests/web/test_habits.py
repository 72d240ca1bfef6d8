"""The habits of a phone: Back, fingers, a small screen and Print."""

import io

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.web.samples import PARTY

SAFARI_S_LIMIT = """
    const times = [];
    for (const name of ["pushState", "replaceState"]) {
        const change = history[name].bind(history);
        history[name] = (...given) => {
            times.push(performance.now());
            if (times.at(-1) - times.at(-101) < 10_000) throw new Error("Too many changes");
            change(...given);
        };
    }
"""


def back(phone):
    phone.page.evaluate("history.back()")


@pytest.mark.firefox
def test_back_closes_a_sheet_and_asks_before_edits_are_dropped(phone):
    sheet = phone.page.get_by_role("dialog")
    phone.open("arete 4 vs 6")
    phone.load_party(PARTY)
    phone.tap("Edit Bo")
    back(phone)
    expect(sheet).to_have_count(0)
    assert phone.asked == []
    phone.tap("Edit Bo", "dex: more")
    for phone.agrees in (False, True):
        with phone.page.expect_event("dialog"):
            back(phone)
        expect(sheet).to_have_count(0 if phone.agrees else 1)
    assert phone.asked == ["Drop your changes?"] * 2
    phone.tap("Edit Bo", "Cancel")
    back(phone)
    phone.shows("80.59%")


def test_a_link_in_a_sheet_is_one_step_of_back(served_phone):
    phone = served_phone
    phone.open("arete 4 vs 6")
    phone.open("4d6kh3")
    phone.tap("Guide")
    sheet = phone.page.get_by_role("dialog")
    sheet.locator("summary").first.tap()
    sheet.get_by_role("link").first.tap()
    expect(phone.box).not_to_have_value("4d6kh3")
    for query in ("4d6kh3", "arete 4 vs 6"):
        back(phone)
        expect(phone.box).to_have_value(query)


def test_two_fingers_do_not_make_a_stepper_run_away(served_phone):
    phone = served_phone
    phone.page.clock.install()
    phone.open("arete 4 vs 6")
    phone.shows("80.59%")
    phone.page.get_by_role("button", name="Arete: more").evaluate(
        """key => ["pointerdown", "pointerdown", "pointerup", "pointerup"].forEach(
            (kind) => key.dispatchEvent(new PointerEvent(kind)))"""
    )
    phone.page.clock.run_for(3000)
    expect(phone.box).to_have_value("arete 4 vs 6")


def test_a_stepper_brings_a_value_back_within_bounds_by_steps(served_phone):
    phone = served_phone
    phone.load_party(PARTY.replace("agi = 1", "agi = -15"))
    phone.tap("Edit Cara", "agi: less", "agi: more", "Save")
    phone.shows("agi -14")


def test_quick_taps_keep_within_safari_s_limit(served_phone):
    phone = served_phone
    phone.page.add_init_script(SAFARI_S_LIMIT)
    phone.open("arete 4 vs 6")
    phone.shows("80.59%")
    phone.page.evaluate(
        """taps => taps.forEach(n => document.querySelector(`[aria-label="${n}"]`).click())""",
        ["Arete: more", "Difficulty: more", "Arete: less", "Difficulty: less"] * 40
        + ["Arete: more"],
    )
    expect(phone.box).to_have_value("arete 5 vs 6")
    phone.page.wait_for_function("() => location.hash.includes('arete%205%20vs%206')")


@pytest.mark.parametrize("width, height", [(640, 360), (360, 400)])
def test_an_answer_comes_into_view(served_phone, width, height):
    phone, large = served_phone, served_phone.summary.locator(".large")
    phone.page.set_viewport_size({"width": width, "height": height})
    for query in ("arete 4 vs 6", "4d6kh3", "3d6"):
        phone.page.evaluate("scrollTo(0, 9999)")
        phone.open(query)
        expect(phone.box).to_have_value(query)
        phone.settled()
        expect(large).to_be_in_viewport(ratio=1)
        box = large.bounding_box()
        assert box["y"] + box["height"] < phone.page.get_by_role("navigation").bounding_box()["y"]
    phone.page.set_viewport_size({"width": 360, "height": 640})


def test_the_browser_prints_the_whole_deck_and_nothing_else(phone):
    def printed():
        pages = PdfReader(io.BytesIO(phone.page.pdf())).pages
        return "".join("".join(page.extract_text() for page in pages).split())

    phone.load_party(PARTY)
    phone.tap("Cards", role="link")
    phone.tap("Party")
    expect(phone.page.locator(".paper")).to_contain_text("Menka")
    titles = phone.page.frame_locator("iframe").locator("section h2").all_text_contents()
    text = printed()
    assert len(titles) > 3 and all("".join(title.split()) in text for title in titles)
    assert "Share" not in text
    phone.open("arete 4 vs 6")
    phone.shows("80.59%")
    assert "80.59" in printed() and "Menka" not in printed()
