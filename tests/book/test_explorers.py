"""The explorers respond, say what they show, and fit the screen."""

import re

import browser
import pytest
from playwright.sync_api import expect

PAGE = "book/explore.html"
LAPTOP = {"width": 1366, "height": 657}
PHONE = {"width": 390, "height": 700}  # what a browser's own bars leave of the screen

# Move each slider from end to end. Return the names that are missing, and what any is printed over.
LABEL_FAULTS = """(root, [labels, names]) => {
    const faults = new Set();
    // A font's line box can be much taller than its letters.
    const inked = element => {
        const { left, right, top, bottom } = element.getBoundingClientRect();
        const trim = element.matches("text") ? 0.1 * (bottom - top) : 0;
        return { left, right, top: top + trim, bottom: bottom - trim };
    };
    const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 0.5
        && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 0.5;
    for (const slider of root.querySelectorAll("input[type=range]")) {
        const opening = slider.value, span = slider.max - slider.min;
        const values = Array.from({ length: 9 }, (_, i) => Number(slider.min) + span * i / 8);
        for (const value of [...values, opening]) {
            slider.value = value;
            slider.dispatchEvent(new Event("input"));
            const texts = [...root.querySelectorAll(labels)];
            for (const [name, times] of Object.entries(names)) {
                const shown = texts.filter(text => text.textContent === name).length;
                if (shown !== times) faults.add(`${name} is shown ${shown} times`);
            }
            for (const text of texts) {
                for (const other of [...texts, ...text.closest("svg").querySelectorAll("circle")]) {
                    const boxes = [text, other].map(inked);
                    if (other !== text && meet(...boxes))
                        faults.add(`${text.textContent} meets ${other.textContent || "a dot"}`);
                }
            }
        }
    }
    return [...faults];
}"""

# The height that shows every control together with everything that is drawn.
HEIGHT_NEEDED = """root => {
    const boxes = [...root.querySelectorAll("input, button, svg, table")]
        .map(e => e.getBoundingClientRect()).filter(box => box.height);
    const header = document.querySelector(".bd-header-article").offsetHeight;
    return header + Math.max(...boxes.map(b => b.bottom)) - Math.min(...boxes.map(b => b.top));
}"""


def test_the_presets_do_what_they_say(visit):
    chain = visit(PAGE, has_touch=True).locator("#chain-explorer")
    for preset, outcome in {
        "Too short": "π₁ is erased, π₂ is erased, π₃ is erased",
        "Too long": "π₁ is kept, π₂ is kept, π₃ is kept",
        "Keep only π₁": "π₁ is kept, π₂ is erased, π₃ is erased",
        "Figure 2": "π₁ is kept, π₂ is kept, π₃ is erased",
    }.items():
        chain.get_by_role("button", name=preset).tap()
        expect(chain.get_by_role("status")).to_contain_text(outcome)


def test_the_keyboard_redraws_the_plots_and_the_address_keeps_the_state(visit, address):
    page = visit(PAGE)
    chain = page.locator("#chain-explorer")
    before = [panel.inner_html() for panel in chain.get_by_role("img").all()]
    chain.get_by_label("shallow network").press("Space")
    chain.get_by_role("slider", name="training time").press("Home")
    chain.get_by_role("slider", name="words").press("End")
    after = [panel.inner_html() for panel in chain.get_by_role("img").all()]
    assert len(after) == 4 and all(old != new for old, new in zip(before, after, strict=True))
    expect(page).to_have_url(re.compile(r"(?=.*duration=0\.2)(?=.*n_x=5)(?=.*shallow=1)"))
    status = chain.get_by_role("status").inner_text()
    shared = visit(page.url.removeprefix(address)).locator("#chain-explorer")
    expect(shared.get_by_role("status")).to_have_text(status)


def test_nonsense_in_the_address_is_brought_into_range(visit):
    chain = visit(f"{PAGE}?duration=soon&n_x=-4&n_y=99&generations=1e9").locator("#chain-explorer")
    expect(chain.get_by_role("status")).to_contain_text("After 50 generations")
    assert "NaN" not in chain.inner_html()


@pytest.mark.parametrize(
    "query", ["duration=6,5", "duration=5abc", "durration=5", "r=" + "x" * 120]
)
def test_a_slip_in_the_address_gets_a_notice_that_fits_a_phone(visit, query):
    page = visit(f"{PAGE}?{query}&age=40", viewport=PHONE)
    expect(page.locator(".notice:visible")).to_contain_text([f"Cannot show “{query[:20]}"])
    expect(page.locator(".notice:visible")).not_to_contain_text("age=")
    expect(page.locator("input[name=duration]")).to_have_value("10")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


@pytest.mark.parametrize(
    ("query", "notice"),
    [("childhod=60", "no control has that name"), ("generations=20", "sets another explorer")],
)
def test_a_slip_gets_its_notice_in_the_explorer_that_the_address_names(visit, query, notice):
    page = visit(f"{PAGE}?{query}#hierarchy-explorer", viewport=PHONE)
    shown = page.locator("#hierarchy-explorer .notice")
    expect(shown).to_contain_text(notice)
    expect(shown).to_be_in_viewport(ratio=1)
    page.get_by_label("learner's age").press("Home")
    expect(page).to_have_url(re.compile(r"^(?!.*childhod).*age="))


def test_an_address_that_the_page_wrote_gets_no_notice(visit):
    page = visit(PAGE)
    for preset in "Twenty generations on", "Too long", "Figure 2":
        page.get_by_role("button", name=preset).click()
    expect(page).to_have_url(re.compile(r"\?generation=20#hierarchy-explorer$"))
    page.reload()
    expect(page.locator("input[name=generation]")).to_have_value("20")
    expect(page.locator(".notice:visible")).to_have_count(0)


@pytest.mark.parametrize(
    "ending", ["#hierarchy-explorer?age=40", "?age=9#hierarchy-explorer&age=40"]
)
def test_settings_after_the_hash_are_applied(visit, ending):
    page = visit(PAGE)
    page.evaluate("ending => { location = ending }", ending)
    expect(page).to_have_url(re.compile(r"html\?age=40#hierarchy-explorer$"))
    expect(page.locator("input[name=age]")).to_have_value("40")
    expect(page.locator("#hierarchy-explorer")).to_be_in_viewport()


def test_a_reload_leaves_the_explorer_where_it_was(visit):
    page = visit("notebooks/iterated_learning.html?duration=11#cliff-explorer")
    explorer = page.locator("#cliff-explorer")
    expect(explorer).to_be_in_viewport(ratio=1)
    page.reload()
    browser.settle(page)
    expect(explorer).to_be_in_viewport(ratio=1)


def test_the_focus_ring_stays_inside_its_control(visit):
    reach = """control => {
        const { outlineWidth, outlineOffset } = getComputedStyle(control);
        return parseFloat(outlineWidth) + parseFloat(outlineOffset);
    }"""
    for control in visit(PAGE).locator(".explorer input").all():
        control.press("Shift")
        expect(control).to_have_css("outline-style", "solid")
        assert control.evaluate(reach) <= 0


def test_the_front_door_keeps_the_settings(visit):
    page = visit("index.html?duration=5#language-explorer")
    expect(page).to_have_url(re.compile(r"welcome\.html\?duration=5#language-explorer$"))
    expect(page.locator("input[name=duration]")).to_have_value("5")


def test_a_lone_generation_has_no_line_that_could_pass_for_data(visit):
    panel = visit(f"{PAGE}?generations=1").get_by_role("img", name="Strength handed on").first
    widths = panel.locator("path").evaluate_all("paths => paths.map(p => p.getBBox().width)")
    assert panel.locator("circle").count() == 3 and max(widths) < 11


def test_explore_links_to_every_other_explorer(visit):
    links = visit(PAGE).eval_on_selector_all("article a", "links => links.map(link => link.hash)")
    scripts = (browser.HTML / "_static/explorers").glob("*.js")
    ids = {
        f"#{name}"
        for path in scripts
        for name in re.findall(r'\nexplorer\("(.*?)"', path.read_text())
    }
    assert ids - set(links) == {"#chain-explorer", "#hierarchy-explorer"}


def test_every_link_in_the_plans_opens_its_explorer_at_its_settings(visit, address):
    links = visit("book/teach.html").eval_on_selector_all(
        "a[href$='-explorer']", "links => links.map(link => link.href)"
    )
    assert len(links) > 5
    for link in links:
        explorer = visit(link.removeprefix(address)).locator("#" + link.partition("#")[2])
        expect(explorer.get_by_role("status")).not_to_be_empty()
        expect(explorer.locator(".notice")).to_be_hidden()


def test_a_young_learner_has_a_dot_for_each_group_that_it_tells_apart(visit):
    tree = visit(f"{PAGE}?age=40").locator("#hierarchy-explorer")
    places = "dots => dots.map(dot => dot.getAttribute('cx') + dot.getAttribute('cy'))"
    assert len(set(tree.get_by_role("img").first.locator("circle").evaluate_all(places))) == 2


def test_concepts_separate_with_age_and_merge_with_generations(visit):
    tree = visit(PAGE).locator("#hierarchy-explorer")
    for preset, concepts in {
        "A young learner": "animals, plants.",
        "Fully grown": "sparrow, robin",
        "Twenty generations on": "birds, fish, trees, flowers.",
        "Short childhoods": "animals, plants.",
    }.items():
        tree.get_by_role("button", name=preset).click()
        expect(tree.get_by_role("status")).to_contain_text(concepts)
    tree.get_by_label("learner's age").press("Home")
    expect(tree.get_by_role("status")).to_contain_text("nothing apart")


def test_back_and_forward_keep_the_screen_and_the_address_together(visit):
    page = visit(PAGE)
    time = page.locator("#chain-explorer input[name=duration]")
    page.locator(".bd-sidebar-secondary").get_by_role("link", name="The chain").click()
    page.get_by_role("button", name="Too short").click()
    page.go_back()
    expect(time).to_have_value("10")
    page.wait_for_timeout(300)  # for any late change to the address
    assert "duration" not in page.url
    page.go_forward()
    expect(time).to_have_value("4.5")
    assert "duration=4.5" in page.url

    time.press("ArrowRight")
    page.locator(".bd-sidebar-secondary").get_by_role("link", name="The hierarchy").click()
    expect(page).to_have_url(re.compile(r"duration=4\.6#the-hierarchy"))
    expect(time).to_have_value("4.6")


def test_an_address_from_the_first_edition_keeps_its_meaning(visit):
    chain = {"duration": "6.5", "scale": "-9", "generations": "7", "n_x": "4", "n_y": "3"}
    chain |= {"k_x": "2", "k_y": "5", "r": "1.5"}
    tree = {"age": "40", "generation": "20", "childhood": "66"}
    query = "&".join(f"{name}={value}" for name, value in (chain | tree).items())
    page = visit(f"{PAGE}?{query}&shallow=1#chain-explorer")
    for name, value in (chain | tree).items():
        expect(page.locator(f"input[name={name}]")).to_have_value(value)
    expect(page.get_by_label("shallow network")).to_be_checked()
    expect(page.locator("#chain-explorer .notice")).to_be_hidden()


@pytest.mark.parametrize(
    ("asked", "shown", "exact"),
    [
        ("1e-8", "1e-8", True),
        ("0.0001", "1e-4", True),
        ("3e-8", "1e-8", False),
        ("0.1", "1e-3", False),
        ("0", "1e-3", False),
        ("tiny", "1e-6", False),
    ],
)
def test_an_initial_strength_in_the_address_is_shown_or_owned_up_to(visit, asked, shown, exact):
    chain = visit(f"{PAGE}?scale={asked}").locator("#chain-explorer")
    expect(chain.locator("input[name=scale]")).to_have_attribute("aria-valuetext", shown)
    apology = f"Cannot show “scale={asked}”, so “initial strength” is {shown}."
    expect(chain.locator(".notice")).to_have_text("" if exact else apology)


def test_the_chain_gives_its_numbers_its_margin_and_a_key(visit):
    # Here π1 has all but a few parts in a thousand of its target, which is still not within ρ.
    chain = visit(f"{PAGE}?duration=2.1&k_x=1&k_y=8&r=4").locator("#chain-explorer")
    times = chain.locator("input[name=duration]")
    statuses = []
    for tenths in range(14, 30):
        times.fill(f"{tenths / 10:g}")
        statuses.append(chain.get_by_role("status").inner_text())
    weakened = re.findall(r"weakened \(([\d.]+) of ([\d.]+)\)", " ".join(statuses))
    assert max(float(left) / float(target) for left, target in weakened) > 0.995
    assert all(left != target for left, target in weakened)

    chain.get_by_role("button", name="Figure 2").click()
    for text in "ρ = 0.005", "8.90 to 10.32", "the original", "the last learner's":
        expect(chain).to_contain_text(text)
    expect(chain.locator(".key text")).to_have_text(["\N{MINUS SIGN}2", "0", "2"])


def test_every_line_keeps_its_name_and_nothing_is_printed_over_one(visit):
    page = visit(PAGE)
    levels = dict.fromkeys(["living", "kingdom", "class", "species"], 2)
    for explorer, names in ("chain", {"π₁": 2, "π₃": 2}), ("hierarchy", levels):
        root = page.locator(f"#{explorer}-explorer")
        assert root.evaluate(LABEL_FAULTS, [".labels text", names]) == []


def test_the_animations_names_follow_their_dots(visit):
    player = visit("notebooks/hierarchy.html").locator(".il-player")
    assert player.evaluate(LABEL_FAULTS, ["g text", {"sparrow": 1, "daisy": 1}]) == []
    for key in "Home", "End":
        player.get_by_role("slider").press(key)
        for item in player.locator("g").all():
            dot, name = (item.locator(part).bounding_box() for part in ("circle", "text"))
            assert 0 < name["x"] - dot["x"] < 25


@pytest.mark.parametrize(
    "name",
    ["book/welcome", "book/explore"]
    + [
        f"notebooks/{name}"
        for name in (
            "one_network",
            "iterated_learning",
            "lifetimes",
            "collapse",
            "noise",
            "hierarchy",
        )
    ],
)
def test_a_control_and_what_it_changes_fit_one_screen(visit, name):
    page = visit(f"{name}.html")
    roots = page.locator(".explorer, .il-player").all()
    assert roots
    for screen in LAPTOP, PHONE:
        page.set_viewport_size(screen)
        page.wait_for_timeout(300)  # for the redrawing
        for root in roots:
            assert root.evaluate(HEIGHT_NEEDED) <= screen["height"]

    # Where there is an explorer, its still picture is kept for print.
    for still in page.locator(".tag_still img").all():
        page.emulate_media(media="screen")
        expect(still).to_be_hidden()
        page.emulate_media(media="print")
        expect(still).to_be_visible()


@pytest.mark.parametrize("screen", [LAPTOP, PHONE])
def test_the_first_screen_holds_the_language_and_its_slider(visit, screen):
    explorer = visit("book/welcome.html", viewport=screen).locator("#language-explorer")
    expect(explorer.get_by_role("table")).to_be_in_viewport(ratio=1)
    expect(explorer.get_by_role("slider")).to_be_in_viewport(ratio=1)


def test_a_click_on_the_loss_surface_moves_the_start(visit):
    saddle = visit("notebooks/one_network.html").locator("#saddle-explorer")
    saddle.get_by_role("button", name="On the ridge").click()
    expect(saddle.get_by_role("status")).to_contain_text("stuck at the saddle")
    surface = saddle.get_by_role("img").first
    box = surface.bounding_box()
    surface.click(position={"x": 0.7 * box["width"], "y": 0.3 * box["height"]})
    a, b = (float(saddle.locator(f"input[name={name}]").input_value()) for name in "ab")
    assert 0.3 < a < 1 and 0.3 < b < 1
    expect(saddle.get_by_role("status")).to_contain_text("The deep one takes")


def test_a_phone_reaches_every_panel_by_its_tab(visit):
    chain = visit(PAGE, viewport=PHONE, has_touch=True).locator("#chain-explorer")
    for tab, title in ("Windows", "Training times"), ("Language", "The language"):
        chain.get_by_role("button", name=tab).tap()
        expect(chain.get_by_role("img")).to_have_accessible_name(re.compile(title))
