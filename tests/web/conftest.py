import shutil
import subprocess

import pytest
from playwright.sync_api import Locator

from tests.browser import CHROMIUM, FIREFOX, chromium, firefox, require
from tests.manual import ROOT
from tests.web.hosts import WEB, hosted, served
from tests.web.phone import Phone


@pytest.fixture(scope="package")
def browser(request):
    is_firefox = request.config.getoption("firefox")
    require(FIREFOX if is_firefox else CHROMIUM, "The browser")
    with firefox() if is_firefox else chromium() as launched, pytest.MonkeyPatch.context() as patch:
        if is_firefox:
            # Playwright's tap does nothing in the system's Firefox.
            patch.setattr(Locator, "tap", Locator.click)
            # Nor is its file chooser always reported.
            patch.setattr(Phone, "choose_file", Phone.give_file)
        yield launched


@pytest.fixture(scope="package")
def server():
    with served() as (address, _):
        yield address


@pytest.fixture(scope="package")
def export(tmp_path_factory):
    """It lies two folders down from its host's root."""
    require(shutil.which("npm"), "npm")
    folder = tmp_path_factory.mktemp("host") / "our table" / "dice"
    subprocess.run([*WEB, "--export", folder], check=True, cwd=ROOT)
    return folder


@pytest.fixture(scope="package")
def offline_phone(browser, export):
    """One visit to the export, and then its host is gone."""
    with hosted(export.parents[1]) as (address, _):
        phone = Phone(browser, f"{address}our%20table/dice/")
        phone.open("arete 4 vs 6")
        phone.shows("80.59%")
        phone.page.wait_for_function("() => navigator.serviceWorker.controller")
    phone.page.context.set_offline(True)
    phone.page.reload()
    yield phone
    phone.page.context.close()


@pytest.fixture
def served_phone(browser, server):
    phone = Phone(browser, server)
    yield phone
    phone.check_conduct()
    phone.page.context.close()


@pytest.fixture(params=["served", "exported and offline"])
def phone(request):
    if request.param == "served":
        yield request.getfixturevalue("served_phone")
        return
    phone = request.getfixturevalue("offline_phone")
    phone.page.evaluate("localStorage.clear(); dispatchEvent(new StorageEvent('storage'))")
    yield phone
    phone.check_conduct()
