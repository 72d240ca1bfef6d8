"""The page on a phone 360 pixels wide, worked by the names that a screen reader would say."""

from contextlib import contextmanager
from copy import copy
from fractions import Fraction
from pathlib import Path
from urllib.parse import quote

from playwright.sync_api import expect

from exactdice.figures import percent
from tests.web.hosts import PHONE

PATIENCE = 120_000
expect.set_options(timeout=PATIENCE)


class Phone:
    def __init__(self, browser, address, **settings):
        self.address, self.faults = address, []
        self.asked, self.agrees = [], True
        context = browser.new_context(**PHONE, **settings)
        context.set_default_timeout(PATIENCE)
        context.on("request", self._watch)
        self._open_tab(context)

    def _open_tab(self, context):
        self.page = page = context.new_page()
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("dialog", self._answer)
        self.summary = page.get_by_role("region", name="Answer")
        self.box = page.get_by_role("textbox", name="Query", exact=True)

    @contextmanager
    def second_tab(self):
        other = copy(self)
        other._open_tab(self.page.context)
        with other.page:
            yield other

    def _watch(self, request):
        if not request.url.startswith((self.address, "blob:")):
            self.faults.append(f"fetched {request.url}")

    def _answer(self, dialog):
        if dialog.type != "confirm":
            self.faults.append(f"a script opened an {dialog.type}")
        self.asked.append(dialog.message)
        dialog.accept() if self.agrees else dialog.dismiss()

    def check_conduct(self):
        faults, self.faults, self.asked = self.faults, [], []
        assert not faults
        assert self.page.evaluate("document.documentElement.scrollWidth") <= 360

    def open(self, query=None, view=None):
        self.page.goto(self.address + (f"#view={view}" if view else f"#q={quote(query, safe='')}"))
        self.page.locator("main .screen").wait_for()

    def tap(self, *names, role="button"):
        for name in names:
            self.page.get_by_role(role, name=name, exact=True).tap()

    def settled(self):
        expect(self.summary).to_have_attribute("aria-busy", "false")
        return self.page.locator("main").inner_text()

    def shows(self, *texts):
        for text in texts:
            expect(self.page.locator("main")).to_contain_text(text)

    def shows_outcomes(self, outcomes):
        """Each one as `--json` has it: rounded at the top, and exact after a tap."""
        self.settled()
        for name, chance in outcomes.items():
            shown = percent(Fraction(chance))
            either_way = (f"{name} {shown}", f"{shown} {name}")
            assert any(way in self.summary.locator(".figures").text_content() for way in either_way)
        self.summary.locator(".large").tap()
        exact = self.page.get_by_role("dialog")
        names = [term.split(":")[0] for term in exact.locator("dt").all_text_contents()]
        assert dict(zip(names, exact.locator("dd").all_text_contents(), strict=True)) == outcomes
        exact.get_by_role("button", name="Close").tap()

    def choose_file(self, button, name, content):
        with self.page.expect_file_chooser() as chooser:
            self.tap(button)
        chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})

    def give_file(self, button, name, content):
        """Straight to the input beside the button."""
        beside = self.page.get_by_role("button", name=button, exact=True).locator("..")
        file = {"name": name, "mimeType": "text/plain", "buffer": content}
        beside.locator("input[type=file]").set_input_files(file)

    def download(self, button):
        with self.page.expect_download() as download:
            self.tap(button)
        return Path(download.value.path()).read_bytes()

    def load_party(self, text):
        self.open(view="party")
        self.choose_file("Load a file", "party.toml", text.encode())
        self.page.get_by_role("article").first.wait_for()
