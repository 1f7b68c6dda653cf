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


def tab_to(page, text, within):
    has_it = "text => (document.activeElement.innerText + document.activeElement.ariaLabel).includes(text)"
    for _ in range(within):
        page.keyboard.press("Tab")
        if page.evaluate(has_it, text):
            return
    raise AssertionError(f"{within} presses of Tab do not reach {text}")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_from_a_queue_to_an_issue_and_its_bundle_by_keyboard(site, browser):
    page, requested, complaints = browser.new_page(), [], []
    page.on("request", lambda request: requested.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))

    def press(text):
        tab_to(page, text, within=60)
        page.keyboard.press("Enter")

    page.goto(site.url)
    press("reproduced")
    page.wait_for_url("**/issues?queue=reproduced")
    press("Skip to the issues")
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
    page = browser.new_page(viewport={"width": 320, "height": 700}, color_scheme="dark")
    for path in ("/", "/issues", "/groups", "/nightly", "/report", "/issues/acme/widget/2"):
        page.goto(site.url + path)
        page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
        assert fits(page), path
    assert len({tab.bounding_box()["height"] for tab in page.locator("header nav a").all()}) == 1
    assert page.locator("header nav").bounding_box()["height"] < 50, "the tabs take one line"
    red, green, blue = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/g).map(Number)")
    assert max(red, green, blue) < 60


@pytest.mark.parametrize("width", [1200, 320])
def test_searching_and_filtering_by_keyboard(site, browser, width):
    page = browser.new_page(viewport={"width": width, "height": 700})
    page.goto(f"{site.url}/nightly")
    tab_to(page, "Search the issues", within=9)
    page.keyboard.type("stablehlo.triangular_solve\n")
    page.wait_for_url("**/issues?q=stablehlo.triangular_solve")
    assert page.locator("h1").inner_text() == "2 issues found" and fits(page)

    tab_to(page, "reproduced", within=18)
    page.keyboard.press("Enter")
    page.wait_for_url("**queue=reproduced*")
    assert page.locator("#issues .title").all_inner_texts() == [site.html_title]

    # A paste loses its line breaks in the box, which searches past the filter.
    tab_to(page, "Search the issues", within=9)
    page.keyboard.insert_text(site.get("/issues/acme/widget/1/runs/0.log").text.replace("model.mlir", "mine.mlir"))
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: "mine.mlir" in url)
    assert page.locator("h1").inner_text() == "2 issues found" and "queue" not in page.url
    assert "These have the error" in page.locator("main").inner_text() and fits(page)
    tab_to(page, "Skip to the issues", within=15)
    page.keyboard.press("Enter")
    tab_to(page, site.html_title, within=2)


def test_a_whole_log_can_be_pasted(site, browser):
    page = browser.new_page()
    page.goto(f"{site.url}/issues?state=closed&component=vm")
    log = "Compiling the next layer\n" * 4000 + site.get("/issues/acme/widget/1/runs/0.log").text
    page.get_by_role("searchbox").focus()
    page.keyboard.insert_text(log)
    page.keyboard.press("Enter")
    page.wait_for_url("**/issues?q=error*")
    assert site.html_title in page.locator("#issues .title").all_inner_texts()
    assert "triangular_solve" in page.locator("mark").first.inner_text()


@pytest.mark.parametrize("width", [1200, 320])
def test_an_error_page_leads_on_by_keyboard(site, browser, width):
    page = browser.new_page(viewport={"width": width, "height": 700})
    for path, code, choice, then in (
        ("/issues?status=reprodced", 400, "reproduced", "**/issues?status=reproduced"),
        ("/issue" + "s" * 90, 404, "/groups", "**/groups"),
        ("/issues/3", 404, "acme/widget#3", "**/issues/acme/widget/3"),
    ):
        assert page.goto(site.url + path).status == code and fits(page)
        tab_to(page, choice, within=12)
        page.keyboard.press("Enter")
        page.wait_for_url(then)


def test_the_filters_come_before_the_list(site, browser):
    page = browser.new_page()
    page.goto(f"{site.url}/issues")
    tab_to(page, "Skip to the content", within=1)
    page.keyboard.press("Enter")
    tab_to(page, "Skip to the issues", within=4)
    assert page.evaluate("document.activeElement.closest('nav').ariaLabel") == "Filters"
