import shutil
import tarfile

import pytest

sync_api = pytest.importorskip("playwright.sync_api")
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

pytestmark = [pytest.mark.browser, pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")]


@pytest.fixture(scope="module")
def browser():
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


def test_from_a_queue_to_an_issue_and_its_bundle_by_keyboard(site, browser):
    page, requested, complaints = browser.new_page(), [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))

    def press(text):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.evaluate("text => document.activeElement.innerText.includes(text)", text):
                return page.keyboard.press("Enter")
        raise AssertionError(f"Tab does not reach {text}")

    page.goto(site.url)
    press("reproduced")
    page.wait_for_url("**/issues?status=reproduced")
    press(site.html_title)
    page.wait_for_url("**/issues/acme/widget/1")
    assert page.locator("h1").inner_text() == site.html_title
    assert page.locator("script, main img").count() == 0
    with page.expect_download() as download:
        press("Download the bundle")
    with tarfile.open(download.value.path()) as archive:
        assert "issue-1/reproduce.sh" in archive.getnames()
    assert complaints == []  # a breach of the content policy would be one
    assert all(url.startswith(site.url) for url in requested)


def test_pages_fit_a_phone_and_follow_dark_mode(site, browser):
    page = browser.new_page(viewport={"width": 340, "height": 700}, color_scheme="dark")
    for path in ("/", "/issues", "/groups", "/nightly", "/issues/acme/widget/2"):
        page.goto(site.url + path)
        page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 340, path
    red, green, blue = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/g).map(Number)")
    assert max(red, green, blue) < 60
