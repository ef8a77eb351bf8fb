"""The built site, in a real browser. Run `make book` first."""

import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from pages import NOTEBOOKS, ROOT, SITE, count_sliders, name_of, page_of

SOURCES = NOTEBOOKS + sorted(ROOT.glob("book/[a-z]*/*.md"))


@pytest.fixture(scope="module")
def address():
    """The site served under a sub-path, as on GitHub Pages."""
    handler = partial(SimpleHTTPRequestHandler, directory=SITE.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{SITE.name}"
        server.shutdown()


def visit(page, url):
    page.goto(url)
    page.evaluate("window.MathJax?.startup?.promise")


def drive_sliders(page, expected):
    sliders = page.locator(".predinf-slider").all()
    assert len(sliders) == expected
    for slider in sliders:
        image, control = slider.locator("img"), slider.locator("input")
        seen = []
        for key in ("Home", "End"):
            control.press(key)
            image.evaluate("image => image.decode()")
            seen.append((image.get_attribute("src"), image.get_attribute("alt")))
        assert seen[0][0] != seen[1][0]
        assert seen[0][1] != seen[1][1] == slider.locator("figcaption").text_content()


@pytest.mark.parametrize("source", SOURCES, ids=name_of)
def test_a_page_works_from_a_file(page, source):
    assert page_of(source).stat().st_size < 2_000_000
    visit(page, page_of(source).as_uri())
    drive_sliders(page, count_sliders(source) if source in NOTEBOOKS else 0)
    assert page.locator(".math:not(:has(mjx-container)), mjx-merror").count() == 0
    assert page.locator("mjx-mtext[style*='color: red']").count() == 0, "an unknown TeX command"
    assert page.locator("article img:not([alt]), article img[alt='']").count() == 0
    prose = " ".join(page.locator("article p").all_text_contents())
    assert not re.search(r"\$|:::|```", prose)
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("document.documentElement.scrollWidth <= 390", timeout=3000)
    assert page.faults == []


def test_the_front_page_works_from_a_server(page, address):
    page.goto(f"{address}/")
    page.wait_for_url("**/welcome.html")
    drive_sliders(page, 1)
    assert page.faults == []
