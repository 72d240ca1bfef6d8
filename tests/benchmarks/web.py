"""The web page's speed and size."""

import gzip
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from tests.benchmarks.section import Section, prose, table
from tests.browser import chromium
from tests.web.hosts import PHONE, WEB, hosted, served

_VISITS = 3
_TAPS = ["less", "less", "less", "more", "more", "more", "more", "more"]
_FORMS = {"Mage": ["Arete", "Spell", "Ritual", "Attack"], "Tribe 8": ["Skill", "Opposed", "Attack"]}

# Times are taken in the page, from the start of the visit or the tap to the change on the screen.
_WATCH = """
window.seen = {};
new MutationObserver(() => {
  for (const [name, shows] of [["usable", "[role=spinbutton]"], ["answer", ".large"]])
    if (document.querySelector(shows)) seen[name] ??= performance.now();
}).observe(document, { childList: true, subtree: true });
"""
_TAP = """(key) => new Promise((done) => {
  const [summary, began] = [document.querySelector(".summary"), performance.now()];
  const old = summary.querySelector(".large");
  const drawn = () => new Promise(requestAnimationFrame).then(() => performance.now() - began);
  let chance;
  key.click();
  new MutationObserver((_, watch) => {
    if (!old.isConnected) chance ??= drawn();
    if (summary.ariaBusy === "true") return;
    watch.disconnect();
    done(Promise.all([chance, drawn()]));
  }).observe(summary, { attributes: true, childList: true, subtree: true });
})"""


def taps(page):
    """Each form's first stepper, down and then up."""
    times = []
    for game, forms in _FORMS.items():
        for form in forms:
            for name in (game, form):
                page.get_by_role("button", name=name, exact=True).click()
                page.locator(".summary[aria-busy=false] .large").wait_for()
            for way in _TAPS:
                times.append(page.locator(f"[aria-label$=': {way}']").first.evaluate(_TAP))
    return times


def visit(context, address):
    page = context.new_page()
    page.add_init_script(_WATCH)
    page.goto(address)
    page.locator(".large").wait_for(timeout=120_000)
    return page, page.evaluate("seen")


def tap_row(way, page, aim):
    chance, whole = zip(*taps(page), strict=True)
    times = f"{median(chance):.0f} ms (slowest {max(chance):.0f})"
    return f"{way}: a tap, to its chance", f"{times}; with advice {median(whole):.0f} ms", aim


def rows(browser, folder):
    with served() as (address, _):
        page, _ = visit(browser.new_context(**PHONE), address)
        page.wait_for_timeout(2000)
        yield tap_row("Served", page, "100 ms")
    subprocess.run([*WEB, "--export", folder], check=True, capture_output=True)
    files = [file.read_bytes() for file in folder.rglob("*") if file.is_file()]
    size = sum(min(len(content), len(gzip.compress(content))) for content in files)
    yield "Export: every file, gzipped", f"{size / 1e6:.2f} MB", "8 MB"
    firsts, laters = [], []
    with hosted(folder) as (address, _):
        for _ in range(_VISITS):
            page.context.close()
            page, seen = visit(browser.new_context(**PHONE), address)
            firsts.append(seen)
            page.wait_for_function("() => navigator.serviceWorker.controller")
            page.close()
            page, seen = visit(page.context, address)
            laters.append(seen)

        def seconds(visits, name):
            return f"{median(seen[name] for seen in visits) / 1000:.2f} s"

        yield "Export, first visit: a usable form", seconds(firsts, "usable"), "1 s"
        yield "Export, first visit: the first answer", seconds(firsts, "answer"), "6 s"
        yield "Export, later visit: the first answer", seconds(laters, "answer"), ""
        yield tap_row("Export", page, "")


def in_chromium():
    method = "These are medians by the clock, in Chromium with a phone's screen, over loopback."
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        measured = table(["What", "Measured", "Aim"], rows(browser, Path(folder)))
    return Section([prose(method), measured])
