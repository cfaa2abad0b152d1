"""The search finds the right page, and quotes it readably."""

import re

import pytest
from playwright.sync_api import expect


def test_the_search_box_finds_a_chapter(visit):
    page = visit("book/welcome.html")
    page.locator(".search-button-field:visible").first.click()
    page.locator("input[type=search]:visible").fill("cobweb")
    page.keyboard.press("Enter")
    expect(page.locator("#search-results a[href*='iterated_learning']").first).to_be_visible()


@pytest.mark.parametrize(
    ("word", "chapter"),
    [
        ("generalization", "generalisation"),
        ("Generalize", "generalisation"),
        ("hierarchy", "hierarchy"),
    ],
)
def test_another_spelling_or_form_of_a_chapters_title_finds_it_first(visit, word, chapter):
    first = visit(f"search.html?q={word}").locator("#search-results a").first
    expect(first).to_have_attribute("href", f"notebooks/{chapter}.html")


@pytest.mark.parametrize(
    ("words", "chapter"), [("Equation 2", "iterated_learning"), ("collapse", "collapse")]
)
def test_a_key_term_finds_its_chapter_first(visit, words, chapter):
    first = visit(f"search.html?q={words}").locator("#search-results a").first
    expect(first).to_have_attribute("href", re.compile(f"^notebooks/{chapter}.html"))


def test_a_result_opens_at_its_match_and_marks_it(visit):
    page = visit("search.html?q=Gibbs")
    page.locator("#search-results a[href*='structure.html#']").click()
    mark = page.locator("article .highlighted").first
    expect(mark).to_be_in_viewport(timeout=30_000)  # the chapter is typeset first


def test_excerpts_are_typeset_and_show_no_latex(visit):
    page = visit("search.html?q=singular+value")
    expect(page.locator(".search-summary")).to_contain_text("Search finished")
    page.wait_for_load_state("networkidle")
    expect(page.locator("#search-results mjx-container").first).to_be_visible()
    expect(page.locator("#search-results")).not_to_contain_text(re.compile(r"\\[a-zA-Z(\[]|\$"))
