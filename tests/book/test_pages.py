"""Every page of the built book, in a browser."""

import re
from urllib.parse import unquote, urlsplit

import browser
import numpy as np
import pytest
import repository
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

PHONE = {"width": 390, "height": 800}

# The text that a reader sees, apart from code and typeset mathematics.
PROSE = """() => {
    const article = document.querySelector("article").cloneNode(true);
    const others = "pre, code, .sig, mjx-container, script, style";
    article.querySelectorAll(others).forEach(e => e.remove());
    return article.textContent;
}"""

# MathJax's glyphs and the theme's syntax colours are not ours, and are most of the elements. axe
# is slow even to skip them, so each formula becomes a box of its own size, and code plain text.
FLATTEN = """() => {
    const all = selector => [...document.querySelectorAll(selector)];
    const formulas = all("mjx-math").map(e => [e, e.getBoundingClientRect()]);
    for (const [formula, { width, height }] of formulas) {
        Object.assign(formula.style, { width: `${width}px`, height: `${height}px` });
        formula.replaceChildren();
    }
    all("mjx-assistive-mml").forEach(e => e.remove());
    all(".highlight pre").forEach(e => e.textContent = e.textContent);
}"""

# The start of each of these elements that hides part of itself, once the page has settled.
CUT_OFF = """async selector => {
    document.querySelectorAll("article details").forEach(e => e.open = true);
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    return [...document.querySelector("article").querySelectorAll(selector)]
        .filter(e => getComputedStyle(e).overflowX === "auto" && e.scrollWidth > e.clientWidth + 1)
        .map(e => e.textContent.trim().slice(0, 60));
}"""


# Each name in code, and each number such as 1e-06, that would fit on a line and is split over two.
BROKEN_WORDS = """() => {
    const article = document.querySelector("article"), broken = [];
    const texts = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
        const text = texts.currentNode, parent = text.parentElement;
        if (parent.closest("script, mjx-container, .sig")) continue;
        const words = parent.closest("code") ? /(?<!\\S)\\S{2,28}(?!\\S)/g : /\\de-\\d/g;
        for (const found of text.data.matchAll(words)) {
            const range = new Range();
            range.setStart(text, found.index);
            range.setEnd(text, found.index + found[0].length);
            if (range.getClientRects().length > 1) broken.push(found[0]);
        }
    }
    return broken;
}"""


def serious_violations(page, **options):
    ours = {"include": ["article.bd-article"], "exclude": ["mjx-container"]}
    options |= {"resultTypes": ["violations"], "preload": False}  # or axe makes its own requests
    found = page.evaluate("async given => (await axe.run(...given)).violations", [ours, options])
    return [
        (violation["id"], [node["html"][:120] for node in violation["nodes"][:3]])
        for violation in found
        if violation["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize("name", repository.pages())
def test_a_page_is_typeset_linked_accessible_and_fits_a_phone(visit, address, name):
    page = visit(f"{name}.html")
    assert page.locator("article .math:not(:has(mjx-container)), mjx-merror").count() == 0
    assert page.locator("mjx-container [style*='color: red']").count() == 0  # an unknown command
    assert not re.findall(r"\$|\\[a-zA-Z(\[]+|\{\w[\w:]*\}`|:::", page.evaluate(PROSE))

    images = page.evaluate("[...document.images].map(i => [i.src, i.naturalWidth, i.alt])")
    assert [image for image in images if not image[1] or not image[2]] == []
    for link in set(page.evaluate("[...document.querySelectorAll('a[href]')].map(a => a.href)")):
        if link.startswith(address):
            parts = urlsplit(link)
            target = browser.HTML / unquote(parts.path[1:])
            assert target.is_file(), link
            assert not parts.fragment or unquote(parts.fragment) in browser.ids_in(target), link

    everything = "*:not(mjx-container *)"
    assert page.evaluate(CUT_OFF, everything) == []
    # On a phone, only code and a cell's tables may scroll sideways, to keep their layout.
    page.set_viewport_size(PHONE)
    must_fit = "div.math, div.math mjx-container, .cell_output pre, div:has(> table.table)"
    assert page.evaluate(CUT_OFF, must_fit) == []
    assert page.evaluate(BROKEN_WORDS) == []
    page.set_viewport_size({"width": 1366, "height": 900})
    assert page.evaluate(CUT_OFF, everything) == []

    page.evaluate(FLATTEN)
    page.add_script_tag(content=Axe().axe_script)
    assert serious_violations(page) == []

    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    page.wait_for_timeout(600)  # the theme animates the change, then marks what now scrolls
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    spill = page.evaluate("(a => a.scrollWidth - a.clientWidth)(document.querySelector('article'))")
    assert spill <= 1
    assert serious_violations(page, runOnly=["color-contrast", "scrollable-region-focusable"]) == []


def test_a_phone_shows_each_verdict_with_its_evidence(visit):
    page = visit("book/claims.html", viewport=PHONE)
    rows = page.locator("#every-claim tr:has(.verdict)")
    assert rows.count() == rows.get_by_role("link", name="evidence").count() > 40
    assert page.evaluate(CUT_OFF, ".pst-scrollable-table-container, table") == []
    assert rows.first.locator("td").last.bounding_box()["width"] > 0.8 * PHONE["width"]


def test_the_contents_drawer_closes_on_a_section(visit):
    page = visit("notebooks/depth.html", viewport=PHONE, has_touch=True)
    page.locator(".secondary-toggle:visible").first.tap()
    page.get_by_role("dialog").get_by_role("link", name="The cost").tap()
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_role("heading", name="The cost")).to_be_in_viewport()


def test_the_claims_have_real_subscripts(visit):
    row = visit("book/claims.html").get_by_role("row", name="three distinct singular values").last
    expect(row.locator("sub")).to_have_text(["y", "x", "2", "x", "y"])


def test_a_phone_can_enlarge_a_figure_until_its_labels_are_legible(visit):
    page = visit("notebooks/figure2.html", viewport=PHONE, has_touch=True)
    page.locator("#fig-figure2 img").tap()
    enlarged = page.get_by_role("dialog").get_by_role("img")
    # The smallest labels are of 8 points, drawn at 150 pixels to the inch.
    assert enlarged.evaluate("image => image.width / image.naturalWidth") * 8 * 150 / 72 > 11
    page.get_by_role("button", name="Close").tap()
    expect(enlarged).to_have_count(0)


def test_in_dark_mode_an_enlarged_figure_has_a_dark_surround(visit):
    page = visit("notebooks/figure2.html")
    page.emulate_media(color_scheme="dark")
    page.locator("#fig-figure2 img").click()
    colour = page.get_by_role("dialog").evaluate("e => getComputedStyle(e).backgroundColor")
    assert max(map(int, re.findall(r"\d+", colour))) < 60


def test_on_a_phone_each_step_in_the_changelog_is_labelled(visit):
    page = visit("CHANGELOG.html", viewport=PHONE)
    labels = "steps => steps.map(step => getComputedStyle(step, '::before').content)"
    assert set(page.locator("td:last-child p").evaluate_all(labels)) == {'"To upgrade: "'}


def test_a_solution_gives_its_answer_as_prose(visit):
    solution = visit("notebooks/iterated_learning.html").locator(".tag_solution").first
    solution.locator("summary").click()
    expect(solution.locator(".answer")).to_contain_text("short or keeps some of π2.")
    expect(solution.locator("pre").first).to_contain_text(re.compile(r"^print\("))


@pytest.mark.parametrize("from_disk", [False, True])
def test_a_notebooks_link_saves_the_file(visit, from_disk):
    page = visit("book/teach.html", from_disk=from_disk)
    page.get_by_role("button", name="Download this page").click()
    links = {
        "_sources/book/teach.md": page.locator(".btn-download-source-button"),
        "problems/noise.ipynb": page.locator("a[href$='problems/noise.ipynb']"),
    }
    for path, link in links.items():
        with page.expect_download() as saving:
            link.click()
        original = browser.HTML / path
        assert saving.value.suggested_filename == original.name
        assert saving.value.path().read_bytes() == original.read_bytes()
    assert page.url.endswith("teach.html") and len(page.context.pages) == 1


def test_the_build_record_names_the_versions_in_use(visit):
    expect(visit("book/about.html").locator("article")).to_contain_text(np.__version__)
