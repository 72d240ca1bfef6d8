import json
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from exactdice.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


_SHARED = {"browser", "export", "phone", "server"}
"""Fixtures that are slow to make. One process runs all the tests that use them."""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test is quick unless it is marked slow, or needs the browser or the server."""
    for item in items:
        if _SHARED.intersection(item.fixturenames):
            item.add_marker("slow")
            item.add_marker(pytest.mark.xdist_group("browser"))
        if not item.get_closest_marker("slow"):
            item.add_marker("quick")


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def prose(self):
        return " ".join(self.out.split())

    @property
    def refusal(self):
        """The one line that bad input must get."""
        assert (self.status, self.out, self.err.count("\n")) == (2, "", 1)
        return self.err


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    """The command line, in this process and in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        status = main([str(argument) for argument in arguments])
        return Ran(status, *capsys.readouterr())

    return command


def pytest_addoption(parser):
    parser.addoption("--firefox", action="store_true", help="test the web page in Firefox")
