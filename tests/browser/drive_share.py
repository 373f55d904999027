"""A shared page, opened from a file in Chromium and worked as a reader would. `make browser` runs this."""

import statistics
from itertools import product

import pytest
from playwright.sync_api import expect

import blastodds as bo
from blastodds.analysis.study.schema import built_in_studies

RUN = {"method": "simulate", "trials": 20_000, "seed": 4}
MEASURES = ["enemy_casualties", "enemy_casualties == 0"]
GRENADE = bo.load("warstrike.grenade")
VARIANTS = {"Long flip": GRENADE.using(flip=3), "Short flip": GRENADE.using(flip=1.5)}
CONTROLS = {"skill": [3, 5, 7], "movement": ["held", "double"], "flip": [0]}
LABELS = {"skill": "Skill", "movement": "Movement", "flip": "Flip"}
PHONE = {"width": 360, "height": 740}
REDRAW = """slider => Array.from({length: 30}, (_, step) => {
    const start = performance.now();
    slider.value = step % 3;
    slider.dispatchEvent(new Event("input"));
    document.body.offsetHeight;
    return performance.now() - start;
})"""


@pytest.fixture(scope="module")
def grenades(tmp_path_factory):
    file = tmp_path_factory.mktemp("page") / "grenades.html"
    return bo.compare(VARIANTS, MEASURES, **RUN).share(file, controls=CONTROLS, labels=LABELS).as_uri()


@pytest.fixture
def opened(browser):
    """Opens an address, offline. Afterwards, no page may have had an error or asked for anything but itself."""
    contexts, faults = [], []

    def open_page(address, **options):
        contexts.append(browser.new_context(viewport=PHONE, offline=True, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("console", faults.append)
        page.on("request", lambda request: request.url == address.partition("#")[0] or faults.append(request.url))
        page.goto(address)
        if options.get("java_script_enabled", True):
            expect(page.locator("#play")).to_be_visible(timeout=30_000)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


def expected(**numbers):
    result = bo.odds(GRENADE.using(**numbers), **RUN)
    return [str(result.mean(measure)) for measure in MEASURES]


def column(page, number=1):
    return page.locator(f"#figures tbody td:nth-of-type({number})").all_inner_texts()


def control(page, label):
    return page.locator("#controls").get_by_label(label, exact=True)


def test_every_setting_shows_what_odds_gives(opened, grenades):
    page = opened(grenades)
    for variant, (k, skill), (j, flip) in product(VARIANTS, enumerate([3, 5, 7]), enumerate([0, 1.5, 3])):
        control(page, "Variant").select_option(label=variant)
        control(page, "Skill").fill(str(k))
        control(page, "Flip").fill(str(j))
        assert column(page) == expected(skill=skill, flip=flip)


def test_the_bars_are_in_proportion_to_the_odds(opened, grenades):
    page = opened(grenades)
    control(page, "Skill").fill("2")
    means = [bo.odds(GRENADE.using(flip=3, skill=skill), **RUN).mean().value for skill in (3, 5, 7)]
    chances = list(bo.odds(GRENADE.using(flip=3, skill=7), **RUN).table().exactly)
    for chart, figures in ("#trend", means), ("#spread", chances):
        widths = [bar.bounding_box()["width"] for bar in page.locator(f"{chart} .bar").all()]
        assert [one / max(widths) for one in widths] == pytest.approx([one / max(figures) for one in figures], abs=0.01)


def test_another_variant_brings_its_own_numbers_and_keeps_the_readers(opened, grenades):
    page = opened(grenades)
    control(page, "Skill").fill("0")
    control(page, "Variant").select_option(label="Short flip")
    assert column(page) == expected(skill=3, flip=1.5)
    page.get_by_role("button", name="Reset").click()
    assert column(page) == expected(flip=3)


def test_by_keyboard_a_reader_pins_changes_and_copies(opened, grenades):
    page = opened(grenades, permissions=["clipboard-read", "clipboard-write"])

    def tab_to(target, key="Tab"):
        for _ in range(20):
            page.keyboard.press(key)
            if target.evaluate("element => element === document.activeElement"):
                return
        pytest.fail(f"{key} never reaches {target}")

    tab_to(page.locator("#pin"))
    page.keyboard.press("Enter")
    tab_to(control(page, "Skill"), "Shift+Tab")
    page.keyboard.press("ArrowRight")
    assert (column(page, 1), column(page, 2)) == (expected(flip=3, skill=7), expected(flip=3))
    expect(control(page, "Skill")).to_have_attribute("aria-valuetext", "7")
    tab_to(page.locator("#copy-post"))
    page.keyboard.press("Enter")
    expect(page.locator("#copied")).to_have_text("Copied.")
    mean = bo.odds(GRENADE.using(flip=3, skill=7), **RUN).mean().value
    assert f"| {mean:.2f} |" in page.evaluate("navigator.clipboard.readText()")


def test_a_link_carries_the_setting_the_pin_and_the_chart(opened, grenades):
    page = opened(grenades)
    control(page, "Variant").select_option(label="Short flip")
    page.locator("#pin").click()
    control(page, "Flip").fill("0")
    page.locator("#measure").select_option(index=1)
    page.get_by_role("link", name="Behind the figures").click()
    again = opened(page.url)
    assert (column(again, 1), column(again, 2)) == (expected(flip=0), expected(flip=1.5))
    assert again.locator("#along").input_value() == page.locator("#along").input_value() != "Variant"
    assert again.locator("#trend").inner_text() == page.locator("#trend").inner_text()
    expect(again.locator("#spread")).to_be_hidden()  # a yes or no has only its chance
    expect(again.locator("#notice")).to_be_hidden()


def test_a_link_to_a_value_that_the_page_lacks_says_so(opened, grenades):
    page = opened(f"{grenades}#skill=9&flip=0")
    expect(page.locator("#notice")).to_contain_text("skill = 9")
    assert column(page) == expected(flip=0)
    page.goto(f"{grenades}#skill=3")
    expect(page.locator("#notice")).to_be_hidden()
    assert column(page) == expected(flip=3, skill=3)


def test_a_forbidden_setting_shows_its_reason_and_no_figures(opened, grenades, shots):
    page = opened(grenades)
    control(page, "Movement").select_option(label="double")
    with pytest.raises(bo.RuleError) as refusal:
        GRENADE.using(movement="double")
    expect(page.locator("#now")).to_contain_text(str(refusal.value))
    assert column(page) == ["not allowed"] * 2
    expect(page.locator("#board")).to_be_hidden()
    expect(page.locator("#copy-post")).to_be_disabled()
    page.screenshot(path=shots / "page-forbidden.png", full_page=True)


def test_users_text_stays_text(opened, tmp_path):
    words = '</script><b id="theirs">$x$ & "y"</b>'
    wood = bo.load("burning_terrain.spread").using(
        map="Ff", turns=1, names=[{"name": "<i>&amp;", "column": 2, "row": 1}]
    )
    both = bo.compare({words: wood, "Other": wood.using(turns=2)}, bo.Measure("burnt", label=words))
    file = both.share(tmp_path / "page.html", title=words, controls={"fuel": [1]}, labels={"fuel": words})
    page = opened(file.as_uri())
    page.locator("#pin").click()
    page = opened(page.url)
    for place in "h1", "#setting", "#figures", "#controls", "#trend":
        expect(page.locator(place)).to_contain_text(words)
    expect(page.locator("#board")).to_contain_text("<i>&amp;")
    expect(page.locator("#theirs")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_the_headline_says_when_it_is_not_for_the_readers_numbers(opened, grenades, shots):
    page = opened(grenades)
    expect(page.locator("#whose")).to_have_text("With the starting numbers:")
    control(page, "Skill").fill("0")
    expect(page.locator("#whose")).to_have_text("With the starting numbers, not yours:")
    page.screenshot(path=shots / "page-moved.png", full_page=True)
    page.locator("#reset").click()
    expect(page.locator("#whose")).to_have_text("With the starting numbers:")


def test_a_control_is_live_only_where_it_has_an_effect(opened, tmp_path):
    rule = bo.load("d6 + bonus * uses").using(bonus=1, uses=1)
    page = opened(bo.odds(rule).share(tmp_path / "page.html", controls={"bonus": [2, 3], "uses": [0, 2]}).as_uri())
    expect(control(page, "Bonus")).to_be_enabled()
    control(page, "Uses").fill("0")
    expect(control(page, "Bonus")).to_be_disabled()
    expect(page.locator("#value-1")).to_have_text("1: no effect here")


def test_without_scripts_the_answer_still_reads(opened, grenades):
    page = opened(grenades, java_script_enabled=False)
    expect(page.locator("#answer")).to_contain_text(expected(flip=1.5)[0])
    expect(page.locator("#no-script")).to_be_visible()


def test_a_roll_with_no_numbers_has_a_chart_and_no_controls(opened, tmp_path):
    page = opened(bo.odds("2d6").share(tmp_path / "dice.html").as_uri())
    expect(page.locator("#panel")).to_be_hidden()
    expect(page.locator("#spread tr").nth(5)).to_have_text("716.7%")


def test_time_a_redraw(opened, grenades, capsys):
    """It is printed, as no test fails on a time."""
    times = control(opened(grenades), "Skill").evaluate(REDRAW)
    with capsys.disabled():
        print(f"\nThe page redraws in {statistics.median(times):.0f} ms.")


@pytest.mark.parametrize("name", built_in_studies())
def test_a_built_in_studys_page_is_small_and_fits_a_phone_in_light_and_dark(name, opened, shots):
    file = bo.study(name).share(shots / f"{name}.html")
    assert file.stat().st_size < 1_000_000
    papers = set()
    for scheme in "light", "dark":
        page = opened(file.as_uri(), color_scheme=scheme)
        assert page.locator("#controls .control").count() > 1
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        papers.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        page.screenshot(path=shots / f"page-{name}-{scheme}.png", full_page=True)
    assert len(papers) == 2
