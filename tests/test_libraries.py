"""One use of each library. CI runs this file on the lowest versions that pyproject.toml allows."""

import json
from ipaddress import ip_address
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import icepool
import pytest
from pypdf import PdfReader

import exactdice
from exactdice import progress
from exactdice.web import addresses
from tests.checking.campaigns import log, saved
from tests.web.hosts import served
from tests.web.samples import PARTY


def test_tabulate(run):
    assert "  botch     6.30%  7879/125000        █\n" in run("odds", "arete 4 vs 6").out


def test_icepool(run):
    assert exactdice.odds(2 @ icepool.d6, vs=7).json()["outcomes"]["success"] == "7/12"
    assert run("initiative", "A=dex 1 wits 0", "B=dex 0 wits 0", "--json").json["tie"] == "9/100"


def test_typst_and_pypdf(run):
    Path("deck.toml").write_text('[[card]]\ntitle = "Σ"\n[[card.grid]]\nquery = "1..2d6"', "utf-8")
    assert [run("cards", "deck.toml").status for _ in ("written", "replaced")] == [0, 0]
    assert "3.50" in PdfReader("deck.pdf").pages[0].extract_text()
    assert run("odds", "2d6", "--plot", "chart.png").status == 0
    assert Path("chart.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.slow
@pytest.mark.parametrize("shape", ["Foundry, array", "xlsx", "Foundry, LevelDB"])
def test_ijson_openpyxl_chromium_reader_and_mpmath(run, shape):
    found = run("check", saved(log(shape, 300)), "--json").json
    assert (found["verdict"], found["rolls"]) == ("consistent", 300)


def test_chardet(run):
    Path("party.toml").write_bytes(PARTY.encode("cp1252"))
    found = run("odds", "Inès arete vs 6", "--with", "party.toml", "--json").json
    assert found["query"] == "arete 3 vs 6"


def test_sympy(run):
    assert run("formula", "1d6!", "--json").json["mean"] == "21/5"
    assert r"\frac" in run("formula", "arete n vs d", "--format", "latex").out


def test_shtab(run):
    assert "initiative" in run("completion", "bash").out


def test_tqdm(capsys, monkeypatch):
    monkeypatch.setattr(progress, "_DELAY", 0)
    token = progress.shown.set(True)
    exactdice.table("1..2d6")
    progress.shown.reset(token)
    assert "cell/s" in capsys.readouterr().err


def test_ifaddr():
    """It only lists this computer's addresses."""
    assert ip_address(addresses.reachable_at("0.0.0.0")[-1]).is_loopback


@pytest.mark.slow
def test_starlette_uvicorn_anyio_segno_and_tomlkit():
    def reply(**request):
        asked = Request(f"{address}ask", json.dumps(request).encode())
        with build_opener(ProxyHandler({})).open(asked, timeout=100) as response:
            return json.load(response)

    with served("--host", addresses.LOOPBACK) as (address, printed):
        assert "█" in "".join(printed)
        assert reply(job="ask", queries=["2d6 vs 7"])["figures"][0]["exact"] == "7/12"
        removal = {"action": "remove", "table": "character", "name": "Bo"}
        changed = reply(job="party", party=PARTY, **removal)["party"]["text"]
        assert "# raised in May" in changed and "character.Bo" not in changed
