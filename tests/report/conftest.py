import pytest
from playwright.sync_api import sync_playwright

from tests.report.reader import Reader
from tests.tools import program


@pytest.fixture(scope="module")
def browser():
    path = program("chromium")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield launched
        launched.close()


@pytest.fixture
def page(browser):
    """A page that fails its test if it logs anything, opens a dialog or asks the network."""
    context = browser.new_context(viewport={"width": 1280, "height": 800}, offline=True)
    opened, faults = context.new_page(), []
    opened.set_default_timeout(10_000)
    opened.on("console", lambda message: faults.append(message.text))
    opened.on("pageerror", lambda error: faults.append(error.stack))
    opened.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    opened.on("request", lambda r: r.is_navigation_request() or faults.append(r.url))
    yield opened
    context.close()
    assert faults == []


@pytest.fixture
def show(page, tmp_path):
    def open_report(repo, *options):
        outcome = repo.run("report", "--output", tmp_path / "report.html", *options)
        assert outcome.code == 0, outcome.text
        page.goto("about:blank")
        page.goto((tmp_path / "report.html").as_uri())
        return Reader(page)

    return open_report
