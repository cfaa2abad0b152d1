"""The search finds the right section, quotes it readably, and opens it in view."""

import re
from collections import Counter

import browser
import pytest
import repository
from bs4 import BeautifulSoup
from playwright.sync_api import expect

PHONE = {"width": 390, "height": 844}
CORE_WORDS = [
    "learning",
    "generation",
    "simulation",
    "compositional",
    "singular",
    "hierarchy",
    "collapse",
    "network",
    "bottleneck",
    "Kirby",
]
RESULTS = """items => items.map(item => ({
    href: item.querySelector("a").getAttribute("href"),
    heading: item.querySelector("a").textContent,
    place: item.querySelector(".place").textContent,
    excerpt: item.querySelector(".excerpt").textContent,
}))"""
FIRST_RESULTS = """queries => queries.map(query => {
    const [first] = search(query).results;
    return first ? `${first.section.page}#${first.anchor}` : null;
})"""


@pytest.fixture
def search(visit):
    page = visit("search.html", afresh=False)

    def search(query):
        page.locator("article").get_by_role("searchbox").fill(query)
        page.keyboard.press("Enter")
        return page.locator("#search-results li").evaluate_all(RESULTS)

    search.page = page
    return search


def misses(search, wanted):
    """Return each query whose first result is not the place, as page#anchor, that it wants."""
    found = search.page.evaluate(FIRST_RESULTS, list(wanted))
    return {query: got for query, got in zip(wanted, found, strict=True) if got != wanted[query]}


def article_of(page):
    html = (browser.HTML / f"{page}.html").read_text(encoding="utf-8")
    return BeautifulSoup(html, "html.parser").article


@pytest.mark.parametrize(
    ("query", "page", "heading", "quoted"),
    [
        ("weight decay", "lifetimes", "Weight decay has no cliff", "with weight decay"),
        ("self-distillation", "noise", "Self-distillation with noisy labels", "self-distillation"),
        ("hitting time", "iterated_learning", "Escaping and hitting times", "hitting time"),
        ("noisy labels", "noise", "Self-distillation with noisy labels", "labels"),
        ("own network", "own_network", "Your own network", "network"),
        ("model collapse", "collapse", "Model collapse", "model collapse"),
        ("install", "about", "Install the package", "pip install"),
        ("hitting_time", "api", "ilpaper.hitting_time", "Return when a mode first comes"),
        # Other spellings and forms, and slips.
        ("generalization", "generalisation", "Systematic generalisation", ""),
        ("Generalize", "generalisation", "Systematic generalisation", ""),
        ("hierarchy", "hierarchy", "Hierarchical differentiation", ""),
        ("centered", "typicality", "Categories in noise", "Centre each feature"),
        ("whitening", "own_data", "Whiten, to get formulas", ""),
        ("topografic similarity", "generalisation", "Topographic similarity", ""),
        ("MARCHENKO-PASTUR", "noise", "Noise is a band of weak modes", "Marchenko–Pastur"),
        ("lerning rate", "limits", "", "learning rate"),
        ("Kirbey", "welcome", "", "Kirby"),
        ("excel", "tables", "", "Excel"),
        ("initialization", "one_network", "", "initialis"),
        ("non-linear", "limits", "Nonlinear networks", "nonlinear"),
        # Names in code.
        ("il.predict", "api", "ilpaper.predict", "Return the chain that theory predicts"),
        ("simulate_variant", "api", "ilpaper.simulate_variant", "Train a chain with your own"),
        ("predict_sw", "api", "ilpaper.predict_sweep", "Return the final strengths"),
        ("lerchphi", "phases", "More layers lengthen the plateau", "lerchphi"),
        # Phrases, headings and rare words.
        ("Equation 2", "iterated_learning", "A chain of learners: Equation 2", "Equation 2"),
        ("Eq. 2", "iterated_learning", "A chain of learners: Equation 2", "Equation 2"),
        ("Equation 7", "datasets", "", ""),
        ("Theorem 3.1", "paper", "Generations are needed: Theorem 3.1", "Theorem 3.1"),
        ("batch norm", "own_network", "Flax, with batch norm and dropout", ""),
        ("hard labels", "noise", "Why hard labels help", "labels"),
        ("past tense", "own_data", "The English past tense", "past tense"),
        ("worms have bones", "stages", "Worms have bones", "bones"),
        ("minimum norm", "generalisation", "", "minimum-norm"),
        ("Gibbs", "structure", "Exercises", "Gibbs sampler"),
        ("listener", "communication", "A speaker who thinks of the listener", "listener"),
        ("Adam", "limits", "stages overlap", "Adam"),
        ("nbval", "about", "Validate your own notebooks", "nbval runs"),
    ],
)
def test_a_query_finds_its_section_first(search, query, page, heading, quoted):
    first, *_ = results = search(query)
    assert f"/{page}.html" in first["href"] and heading in first["heading"]
    assert quoted in first["excerpt"]
    places = [result["href"].replace("?", "#").split("#")[::2] for result in results]
    assert len({tuple(place) for place in places}) == len(places)


def test_every_theorem_equation_and_figure_is_first_for_its_number(search):
    wanted, counts = {}, Counter()
    for page in repository.pages():
        for label in article_of(page).select(".caption-number, .eqno"):
            item = label.find_parent(["figure", "div"], id=True)
            number = re.search(r"\d+\.\d+", label.text)
            if not number:
                continue
            if "eqno" in label["class"]:
                kind, queries = "equation", ["({})", "{}", "equation {}", "Eq. {}"]
            elif item.name == "figure":
                kind, queries = "figure", ["Fig. {}", "figure {}"]
            else:
                title = label.next_sibling.strip(" ()")
                kind, queries = "theorem", [label.text, label.text.lower(), title]
            wanted |= {query.format(number[0]): f"{page}#{item['id']}" for query in queries}
            counts[kind] += 1
    assert counts["theorem"] > 10 and counts["equation"] > 80 and counts["figure"] > 80
    assert misses(search, wanted) == {}


def test_every_symbol_finds_its_row_in_the_notation(search):
    rows = {}
    for row in article_of("book/notation").select("tbody tr"):
        for formula in row.td.select(".math"):
            rows[formula.text[2:-2]] = f"book/notation#{row['id']}"
    assert len(rows) > 40

    # A reader may type a symbol's TeX, paste its letter, or spell that out.
    typed = {
        r"\lambda_\alpha": ["λ", "lambda", r"$\lambda$"],
        r"\delta_\alpha": ["δ", "delta"],
        r"\lambda_\alpha/\delta_\alpha": ["λ/δ"],
        r"\sigma": ["σ", "sigma"],
        r"\Sigma^x": ["Σ", "Sigma", "Σx"],
        r"\pi_\alpha^G(t)": ["π", "pi"],
        r"\pi_0": ["π₀", "π0", "pi_0"],
        r"\tau": ["τ", "tau"],
        r"\rho": ["ρ", "rho"],
        r"\Gamma": ["Γ", "gamma"],
        "t^*": ["t*"],
    }
    others = {query: rows[tex] for tex, queries in typed.items() for query in queries}
    assert misses(search, rows | others) == {}


@pytest.mark.parametrize("word", CORE_WORDS)
def test_a_slip_of_one_letter_finds_what_the_word_finds(search, word):
    inner = range(1, len(word) - 1)
    dropped = [word[:i] + word[i + 1 :] for i in inner]
    doubled = [word[: i + 1] + word[i:] for i in inner]
    swapped = [word[:i] + word[i + 1] + word[i] + word[i + 2 :] for i in inner]
    slips = {*dropped, *doubled, *swapped} - {"leaning"}  # a word in its own right
    (meant,) = search.page.evaluate(FIRST_RESULTS, [word])
    assert meant
    assert misses(search, dict.fromkeys(slips, meant)) == {}


def test_a_corrected_query_is_owned_up_to(search):
    search("genration")
    expect(search.page.get_by_role("status")).to_contain_text("Read as “generation”.")
    search("generation")
    expect(search.page.get_by_role("status")).not_to_contain_text("Read as")


@pytest.mark.parametrize("query", ["Rosman", "suppose", "exercises"])
def test_a_quotation_stops_at_no_initial_and_no_exercises_number(search, query):
    excerpts = [result["excerpt"] for result in search(query)]
    assert excerpts
    cut_short = re.compile(r"^\d+\.$|\b[A-Z][a-z]+ [A-Z]\.$")  # such as "1." and "Andrew M."
    assert list(filter(cut_short.search, excerpts)) == []


def test_a_reference_is_quoted_whole(search):
    (reference,) = [found for found in search("Griffiths") if found["heading"] == "References"]
    assert re.fullmatch(r"Thomas L\. Griffiths .* 2007\..*", reference["excerpt"])


def test_a_result_names_its_chapter_and_each_function_has_its_first_line(search):
    assert search("weight decay")[0]["place"] == "Lifetimes and training windows"
    first, second, *_ = search("hitting_time")
    assert second["heading"] == "ilpaper.proofs.hitting_time" != first["heading"]
    assert second["excerpt"].startswith("Check that the printed hitting time")


def test_every_passage_has_its_anchor(search):
    for section in search.page.evaluate("SECTIONS"):
        anchors = {section["anchor"], *(passage["anchor"] for passage in section["passages"])}
        assert anchors <= browser.ids_in(browser.HTML / f"{section['page']}.html"), section["page"]


@pytest.mark.parametrize("query", ["singular value", "(3.2)", "Σ"])
def test_excerpts_are_typeset_and_show_no_latex(search, query):
    search(query)
    results = search.page.locator("#search-results")
    expect(results.locator("mjx-container").first).to_be_visible()
    expect(results).not_to_contain_text(re.compile(r"\\[a-zA-Z(\[]|\$"))


def test_every_equation_is_typeset_as_an_excerpt(search):
    faults = """async () => {
        const items = SECTIONS.flatMap(section => section.items);
        const formulas = items.flatMap(({ text }) => text.split(FORMULA).filter((_, i) => i % 2));
        await MathJax.startup.promise;
        return formulas.filter(tex => /merror|mathcolor="red"/.test(MathJax.tex2mml(tex)));
    }"""
    assert search.page.evaluate(faults) == []


@pytest.mark.parametrize(
    "query",
    ["<img src=x onerror=alert(1)>", r"\(x^2\)", "title:* +a~9 ^", "((", "constructor __proto__"],
)
def test_what_a_reader_types_stays_text(search, query):
    search(query)
    expect(search.page.locator("article").get_by_role("searchbox")).to_have_value(query)
    expect(search.page.get_by_role("status")).to_have_text(re.compile("section|Nothing"))
    assert search.page.locator("article img").count() == 0


def test_missing_words_are_owned_up_to(search):
    assert search("zzzzqq") == []
    assert search("Gibbs zzzzqq")[0]["href"].startswith("notebooks/structure.html")
    expect(search.page.get_by_role("status")).to_contain_text("No section has all of those words")


@pytest.mark.parametrize(
    ("query", "screen"), [("weight decay", {"width": 1280, "height": 800}), ("Gibbs", PHONE)]
)
def test_from_disk_and_by_keyboard_a_result_opens_with_its_words_in_view(visit, query, screen):
    page = visit("book/glossary.html", from_disk=True, viewport=screen)
    assert page.evaluate("typeof SECTIONS + typeof MiniSearch + typeof Search") == "undefined" * 3
    page.keyboard.press("Control+k")
    page.keyboard.type(query)
    page.keyboard.press("Enter")
    expect(page.locator("#search-results li").first).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= screen["width"]
    page.locator("article").get_by_role("searchbox").press("Tab")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("notebooks/"))
    browser.settle(page)
    mark = page.locator(":target .highlighted").first
    expect(mark).to_be_in_viewport()
    header = page.locator(".bd-header-article").bounding_box()
    assert mark.bounding_box()["y"] >= header["y"] + header["height"]
