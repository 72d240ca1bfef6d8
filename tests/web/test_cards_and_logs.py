"""Reading the cards, and checking a log."""

import io
import random
from pathlib import Path

import openpyxl
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.web.samples import PARTY, foundry_log, log_of


def test_the_cards_are_read_and_printed(phone, run):
    phone.open(view="cards")
    phone.tap("Tribe 8")
    cards = phone.page.frame_locator("iframe[title='Tribe 8 cards']")
    cards.locator("table").first.wait_for()
    run("cards", "tribe8", "--format", "html")
    parsed = "html => new DOMParser().parseFromString(html, 'text/html').body.textContent"
    printed = phone.page.evaluate(parsed, Path("tribe8.html").read_text("utf-8"))
    figures_end = printed.index("exactdice cards")
    assert cards.locator("body").text_content()[:figures_end] == printed[:figures_end]
    phone.page.evaluate("window.print = () => window.sent = 1; 0")
    phone.tap("Print")
    assert phone.page.evaluate("window.sent")


def test_the_party_has_cards(phone):
    phone.load_party(PARTY)
    phone.tap("Cards", role="link")
    phone.tap("Party")
    expect(phone.page.frame_locator("iframe[title='Party cards']").locator("body")).to_contain_text(
        "Inès"
    )
    assert "Inès" in phone.download("Download CSV").decode()


def test_a_deck_as_a_pdf(served_phone):
    served_phone.load_party(PARTY)
    served_phone.tap("Cards", role="link")
    served_phone.tap("Party")
    served_phone.page.get_by_role("combobox", name="Paper").select_option("letter")
    first = PdfReader(io.BytesIO(served_phone.download("Download PDF"))).pages[0]
    assert {round(first.mediabox.width), round(first.mediabox.height)} == {612, 792}


def test_a_dropped_log_gets_its_verdict(phone, run):
    Path("bot.txt").write_bytes(log_of(sides=5))
    phone.open(view="roll")
    dropped = phone.page.evaluate_handle(
        "text => { const files = new DataTransfer();"
        " files.items.add(new File([text], 'bot.txt')); return files }",
        log_of(sides=5).decode(),
    )
    phone.page.dispatch_event("body", "drop", {"dataTransfer": dropped})
    expect(phone.summary.locator(".verdict")).to_have_text("mismatch")
    sentence = phone.summary.locator("h2").text_content()
    assert run("check", "bot.txt").prose.lower().startswith(f"mismatch: {sentence.lower()}")
    phone.choose_file("Choose logs", "fair.txt", log_of(sides=6))
    expect(phone.summary.locator(".verdict")).to_have_text("consistent")


def test_the_logs_that_need_further_libraries(phone):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [["result"], *([face] for face in random.Random(0).choices(range(1, 7), k=180))]:
        book.active.append(row)
    book.save(saved)
    phone.open(view="log")
    phone.choose_file("Choose logs", "rolls.xlsx", saved.getvalue())
    phone.shows('fill in "The roll"')
    phone.page.get_by_role("textbox", name="The roll").fill("1d6")
    phone.shows("180 rolls")
    phone.choose_file("Choose logs", "rolls.json", str([1, 2, 7] * 30).encode())
    phone.page.get_by_role("textbox", name="The roll").fill("1d6")
    phone.shows("90 rolls")
    expect(phone.summary.locator(".verdict")).to_have_text("mismatch")
    phone.choose_file("Choose logs", "messages.db", foundry_log([3, 1, 4, 2, 6, 5] * 20))
    phone.shows("120 rolls")


def test_the_options_that_a_doubtful_log_needs(served_phone):
    phone = served_phone
    rows = "".join(f"{face},{7 - face}\n" for face in random.Random(0).choices(range(1, 7), k=180))
    phone.open(view="log")
    phone.page.get_by_role("textbox", name="The roll").fill("1d6")
    phone.choose_file("Choose logs", "rolls.csv", f"red,blue\n{rows}1,lost\n".encode())
    phone.shows('choose one with "Column", or turn on "Read as counts"')
    phone.page.get_by_role("textbox", name="Column").fill("blue")
    phone.page.keyboard.press("Enter")
    phone.shows('"Skip what is unreadable" passes over it')
    phone.tap("Skip what is unreadable", role="switch")
    expect(phone.summary.locator(".verdict")).to_have_text("consistent")
    phone.choose_file("Choose logs", "bot.txt", b"1d20: [17] = 17\n" + log_of(sides=6))
    phone.shows("601 rolls")
    for name in ("The roll", "Column"):
        expect(phone.page.get_by_role("textbox", name=name)).to_have_value("")


def test_several_logs_are_tested_as_one(phone):
    logs = {"monday.txt": log_of(sides=6), "friday.txt": b"1d6: [2] = 2\n1d6: [7] = 7\n"}
    phone.open(view="log")
    with phone.page.expect_file_chooser() as chooser:
        phone.tap("Choose logs")
    chooser.value.set_files(
        [{"name": n, "mimeType": "text/plain", "buffer": b} for n, b in logs.items()]
    )
    phone.shows("monday.txt and friday.txt", "602 rolls", "Line 2 of friday.txt")


def test_the_menu_says_whose_notation_a_log_is_in(served_phone):
    phone = served_phone
    phone.open(view="log")
    phone.page.get_by_role("textbox", name="The roll").fill("/r 1d6>4")
    phone.choose_file("Choose logs", "hits.txt", b"1\n0\n0\n1\n1\n1\n0\n0\n" * 20)
    phone.shows('set "Roller" to Roll20')
    phone.page.get_by_role("combobox", name="Roller").select_option("roll20")
    phone.shows("160 rolls")
