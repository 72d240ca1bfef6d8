"""`exactdice web` is safe to leave running. Every server here is on loopback."""

import json
import re
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlsplit

import ifaddr
import pytest
import segno

from exactdice import limits
from exactdice.web import addresses
from tests.web.hosts import served
from tests.web.samples import HEAVY


def connection(address):
    return closing(HTTPConnection(urlsplit(address).netloc, timeout=100))


def question(query):
    return json.dumps({"job": "ask", "queries": [query]})


def fetched(address, path="/", body=None, **headers):
    with connection(address) as link:
        link.request("POST" if body else "GET", path, body, headers)
        reply = link.getresponse()
        return reply.status, reply.read()


def test_it_listens_on_loopback_and_answers_its_own_page(server):
    assert re.fullmatch(r"http://127\.0\.0\.1:[0-9]+/", server)
    status, body = fetched(server, "/ask", question("1d6! vs 8"), Origin=server.rstrip("/"))
    assert (status, json.loads(body)["figures"][0]["exact"]) == (200, "5/36")
    assert fetched(server, Host=f"localhost:{urlsplit(server).port}")[0] == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.invalid"},
        {"Host": "localhost.example.invalid"},
        {"Host": "example.invalid", "Origin": "http://example.invalid"},
        {"Origin": "http://example.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_foreign_headers_are_turned_away(server, headers):
    assert fetched(server, **headers)[0] == 403
    assert fetched(server, "/ask", question("1d6"), **headers)[0] == 403


@pytest.mark.parametrize("path", ["/../server.py", "/%2e%2e/server.py", "/scripts/", "/ask"])
def test_only_the_page_s_own_files_are_served(server, path):
    assert fetched(server, path)[0] == 404


def test_a_large_request_is_refused_unread(server):
    length = {"Content-Length": str(limits.REQUEST_BYTES + 1)}
    assert fetched(server, "/ask", "{", **length)[0] == 413


def test_a_heavy_question_delays_no_other(server):
    with connection(server) as heavy:
        heavy.request("POST", "/ask", question(HEAVY))
        assert b"5/36" in fetched(server, "/ask", question("1d6! vs 8"))[1]
        heavy.sock.setblocking(False)
        with pytest.raises(BlockingIOError):
            heavy.sock.recv(1)


@pytest.mark.slow
def test_a_host_gets_a_qr_code_of_its_address():
    with served("--host", "localhost") as (address, printed):
        assert fetched(address)[0] == 200
    # Each line of blocks is two rows of the code, and a block is a light square.
    lines = [line for line in printed if "█" in line or "▀" in line]
    rows = [[mark not in light for mark in line] for line in lines for light in ("█▀", "█▄")]
    code = [list(map(bool, row)) for row in segno.make_qr(address).matrix_iter(border=2)]
    assert rows[: len(code)] == code


@pytest.mark.slow
def test_a_console_that_cannot_draw_a_qr_code_gets_none(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    with served("--host", "localhost") as (address, printed):
        assert printed == [f"exactdice is at {address}", "Press Ctrl+C to stop."]


def test_every_address_means_the_one_that_a_phone_can_reach(monkeypatch):
    found = ["127.0.0.1", "172.17.0.1", "169.254.3.4", "192.168.1.7", ("fe80::1", 0, 0)]
    adapter = SimpleNamespace(ips=[ifaddr.IP(ip, 24, "") for ip in found])
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: [adapter])
    assert addresses.reachable_at("0.0.0.0") == ["192.168.1.7", "172.17.0.1", "127.0.0.1"]
    assert "192.168.1.7" in addresses.own_names("0.0.0.0") - addresses.own_names("127.0.0.1")


def test_a_port_that_cannot_be_had(server, run):
    assert "Give another with --port" in run("web", "--port", urlsplit(server).port).refusal
    assert "from 0 to 65535" in run("web", "--port", 70000).refusal
