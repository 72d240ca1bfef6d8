"""What only the static files must do."""

import gzip
import json
import re
import shutil
import tomllib
from pathlib import Path

import pytest
from playwright.sync_api import expect

from exactdice.web.export import libraries, pyodide
from exactdice.web.export.shrinking import shrunk
from exactdice.web.export.writing import service_worker
from tests.manual import ROOT
from tests.web.hosts import hosted
from tests.web.phone import Phone
from tests.web.samples import log_of


def files_in(folder):
    found = filter(Path.is_file, folder.rglob("*"))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in found}


def test_it_is_under_8_mb_and_can_be_installed(export):
    files = files_in(export)
    assert sum(len(gzip.compress(content, 6)) for content in files.values()) < 8_000_000
    assert {icon["src"] for icon in json.loads(files["manifest.json"])["icons"]} <= set(files)


def test_the_form_and_the_cards_work_while_the_engine_loads(browser, export):
    with hosted(export) as (address, _):
        phone = Phone(browser, address)
        phone.page.context.route("**/wasm.pack*", lambda route: None)
        phone.open("arete 4 vs 6")
        phone.tap("Arete: more")
        expect(phone.box).to_have_value("arete 5 vs 6")
        expect(phone.page.get_by_text("Loading the engine…")).to_be_visible()
        expect(phone.page.get_by_role("progressbar")).to_be_visible()
        phone.tap("Cards", role="link")
        phone.page.frame_locator("iframe").locator("table").first.wait_for()
        phone.page.context.close()


def test_a_log_stays_on_the_device_and_a_new_export_is_picked_up(browser, export, tmp_path):
    folder = shutil.copytree(export, tmp_path / "dice")
    with hosted(tmp_path) as (address, asked):
        phone = Phone(browser, f"{address}dice/")
        phone.open(view="log")
        phone.choose_file("Choose logs", "fair.txt", log_of(sides=6))
        expect(phone.summary.locator(".verdict")).to_have_text("consistent")
        phone.page.wait_for_function("() => navigator.serviceWorker.controller")
        assert all(re.fullmatch(r"GET /dice/[\w./-]*(\?[0-9a-f]{12})? HTTP/1.1", a) for a in asked)

        page = folder / "index.html"
        page.write_bytes(page.read_bytes().replace(b">Share<", b">Send<"))
        files = files_in(folder)
        del files["service-worker.js"]
        (folder / "service-worker.js").write_bytes(service_worker(files))
        asked.clear()
        phone.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        phone.tap("Reload")
        expect(phone.page.get_by_role("button", name="Send")).to_be_visible()
        assert not [line for line in asked if ".pack" in line]
        phone.check_conduct()
        phone.page.context.close()


def test_every_dependency_is_packed_or_known_to_be_left_out():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    needed = {re.match(r"[\w-]+", line)[0] for line in project["dependencies"]}
    for_the_server = {"anyio", "ifaddr", "segno", "starlette", "uvicorn"}
    left_out = for_the_server | {"chromium-reader", "pypdf", "shtab", "sympy", "tqdm", "typst"}
    assert needed - left_out <= {*libraries.AT_START, *libraries.ON_FIRST_USE}


def test_shrunk_source_means_the_same_and_keeps_its_notice():
    source = (
        b'# Copyright\n"""Long."""\ndef f():\n    "Longer."\ndef g():\n    return "kept"  # why\n'
    )
    small, names = shrunk({"a.py": source})["a.py"], {}
    exec(small, names)
    assert (names["f"](), names["g"]()) == (None, "kept")
    assert small.startswith(b"# Copyright\n") and not re.search(b"Long|why", small)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--export", "site", "--pyodide", "."], "has no pyodide.mjs"),
        (["--export", "site", "--pyodide", "old"], f"not version {pyodide.VERSION}"),
        (["--export", "site"], "install Node.js"),
        (["--export", "blog"], "another site's index.html"),
        (["--export", "blog/index.html"], "is a file"),
        (["--export", "site", "--port", "1"], "serves nothing"),
        (["--pyodide", "old"], "goes with --export"),
    ],
)
def test_what_cannot_be_exported(run, monkeypatch, flags, cause):
    monkeypatch.setenv("PATH", "")
    for path in (Path("blog/index.html"), *(Path("old", name) for name in pyodide.FILES)):
        path.parent.mkdir(exist_ok=True)
        path.write_text('"0.27.0"')
    assert cause in run("web", *flags).refusal
    assert not Path("site").exists()


def test_no_standard_module_that_the_page_may_need_is_left_out():
    served_only = ("cli", "verify", "export")
    sources = (ROOT / "exactdice").rglob("*.py")
    text = "".join(f.read_text("utf-8") for f in sources if not set(served_only) & set(f.parts))
    assert not set(re.findall(r"^ *(?:import|from) (\w+)", text, re.M)) & pyodide.UNUSED
