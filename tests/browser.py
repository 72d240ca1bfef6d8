"""The browsers, for the tests and the benchmark."""

import os
import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import sync_playwright

_NAMES = ["chromium", "chromium-browser", "google-chrome"]
CHROMIUM = next(filter(None, map(shutil.which, _NAMES)), None)
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


def require(found, what):
    """CI installs everything, so there nothing may be skipped."""
    if not found and not os.environ.get("CI"):
        pytest.skip(f"{what} is not installed")


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET)


@contextmanager
def firefox():
    """The system's own, over WebDriver BiDi. .ci/run names the Playwright that can drive it."""
    with sync_playwright() as playwright:
        yield playwright.firefox.launch(executable_path=FIREFOX, channel="moz-firefox")
