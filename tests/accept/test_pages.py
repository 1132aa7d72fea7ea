"""Each kind of page in headless Chromium: no errors, no network, controls that work, and a fit."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

DEMOS = {
    "default": 16,
    "detect": 6,
    "toivonen2019": 12,
    "ginsburg2017": 6,
    "jensen2019": 24,
    "gaudiano2022": 24,
    "merisaari2020": 14,
}
SMALLER = {"jensen2019": ["--features=*intensity*"]}


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "these tests need Chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


def visit(browser, path):
    """The page, and a list that gains whatever goes wrong on it."""
    page = browser.new_page(viewport={"width": 1280, "height": 800}, offline=True)
    faults = []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda sent: sent.url == path.as_uri() or faults.append(sent.url))
    page.goto(path.as_uri())
    return page, faults


def check_page(browser, path):
    page, faults = visit(browser, path)
    for link in page.locator("nav a").all():
        assert page.locator(link.get_attribute("href")).count() == 1
    for summary in page.locator("section > details > summary").all()[:3]:
        summary.click()
        assert summary.locator("..").get_attribute("open") is not None
    for viewer in page.locator(".viewer").all():
        viewer.locator("input").press("Home")
        viewer.locator("input").press("ArrowRight")
        shown = [gallery.is_visible() for gallery in viewer.locator(".gallery").all()]
        assert shown == [index == 1 for index in range(len(shown))]
        assert viewer.locator("output").inner_text() == "2"
    for media, width in (("screen", 1280), ("print", 690)):
        page.emulate_media(media=media)
        page.set_viewport_size({"width": width, "height": 800})
        assert page.locator("html").evaluate("root => root.scrollWidth") <= width
    assert faults == []
    return page


@pytest.mark.parametrize("recipe", DEMOS)
def test_reports(prostrad, browser, tmp_path, recipe):
    patients = f"--patients={DEMOS[recipe]}"
    prostrad("demo", "-r", recipe, patients, *SMALLER.get(recipe, []), "-o", tmp_path)
    page = check_page(browser, tmp_path / "report.html")
    assert (page.locator(".viewer").count() > 0) == (recipe in ("detect", "ginsburg2017"))
    drawing, faults = visit(browser, min((tmp_path / "figures").glob("*.svg")))
    assert drawing.locator("parsererror").count() == 0
    assert faults == []


def test_the_pages_of_check_and_repeatability(prostrad, browser, data, tmp_path):
    prostrad("check", data / "prostatex-exams/lesions.csv", "-o", tmp_path)
    check_page(browser, tmp_path / "check.html")
    prostrad("repeatability", data / "qin-repeatability/gland.csv.gz", "-o", tmp_path)
    check_page(browser, tmp_path / "report.html")
