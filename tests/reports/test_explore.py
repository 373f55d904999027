"""`explore`, with its widgets set from Python. tests/browser drives it with a mouse."""

import html
import re
import sys
from fractions import Fraction

import pytest
from small_rules import barrage, duel

import blastodds as bo
from blastodds.reports.widgets.controls import controls


def slide(explorer, name, label):
    explorer.controls[name].label = label


def within(widget):
    yield widget
    for child in getattr(widget, "children", ()):
        yield from within(child)


def press(explorer, label):
    next(one for one in within(explorer.widget) if type(one).__name__ == "Button" and one.description == label).click()


def same(one, other):
    return {name: n.value for name, n in one.numbers.items()} == {name: n.value for name, n in other.numbers.items()}


def page(widget):
    """All the HTML on show."""
    return "".join(one.value for one in within(widget) if type(one).__name__ == "HTML")


def test_it_hands_back_the_variant_shown():
    bench = bo.explore(duel)
    first = bench._chart.value
    assert bench.rule is duel and first[:4] == b"\x89PNG"
    slide(bench, "wounds", "5")
    assert same(bench.rule, duel.using(wounds=5))
    assert float(bench.result.mean("turns")) == pytest.approx(10)
    assert bench._chart.value != first
    assert "rule.using(wounds=5)" in page(bench.widget)


def test_the_table_sets_the_start_beside_the_variant():
    bench = bo.explore(bo.load("2d6 >= need").using(need=7))
    slide(bench, "need", "9")
    assert bench.result.mean().fraction == Fraction(10, 36)
    assert "58.3%" in page(bench.widget) and "27.8%" in page(bench.widget)


def test_a_slider_with_wide_limits_has_the_values_next_to_its_own():
    offered = [label for label, _ in bo.explore(barrage, numbers="shells").controls["shells"].options]
    assert offered[:6] == list("012345") and offered[-1] == "50"


def test_reset():
    bench = bo.explore(duel)
    first = bench._chart.value
    slide(bench, "wounds", "5")
    press(bench, "Reset")
    assert (bench.rule, bench._chart.value, bench.controls["wounds"].label) == (duel, first, "3")


def test_a_forbidden_setting_is_explained_as_text_and_not_handed_back():
    bench = bo.explore(barrage, numbers=["drift", "shells"])
    bench.controls["drift"].value = "d2"
    bench.controls["drift"].value = "<b>d6"
    assert same(bench.rule, barrage.using(drift="d2"))
    assert 'role="alert"' in page(bench.widget) and "&lt;b&gt;" in page(bench.widget)
    assert "<b>d6" not in page(bench.widget)
    bench.controls["drift"].value = "d4"
    assert same(bench.rule, barrage.using(drift="d4")) and "alert" not in page(bench.widget)


BONUS = {"now": 0}


@bo.rule
def beats(dice, need=4) -> bool:
    return dice.d(6) + BONUS["now"] >= need


def test_after_an_edit_the_start_is_worked_out_again(monkeypatch):
    bench = bo.explore(beats)
    slide(bench, "need", "6")
    assert re.findall(r"[\d.]+%", page(bench.widget)) == ["50%", "16.7%"]
    monkeypatch.setitem(BONUS, "now", 1)
    press(bench, "Redraw")
    assert re.findall(r"[\d.]+%", page(bench.widget)) == ["66.7%", "33.3%"]


def test_it_shows_that_it_is_working_and_after_a_stop_shows_no_old_figures(monkeypatch):
    bench, seen = bo.explore(beats), []

    def stopped(*_):
        seen.append(page(bench.widget))
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("blastodds.reports.widgets.explore.Runner.result", stopped)
        slide(bench, "need", "6")
    assert "Working" in seen[0]
    shown = page(bench.widget)
    assert "Stopped" in shown and not re.search("Working|Now|50%", shown)
    assert (bench._chart.layout.display, bench.rule) == ("none", beats)
    press(bench, "Redraw")
    assert "16.7%" in page(bench.widget) and bench._chart.layout.display is None


@pytest.mark.parametrize(
    ("rule", "name", "label"),
    [
        (duel, "hit", "35%"),
        (barrage, "spacing", "2 in"),
        (barrage, "directions", "6"),
        (bo.load("d6 >= pass").using(**{"pass": 3}), "pass", "4"),
    ],
)
def test_the_call_that_it_prints_makes_the_variant(rule, name, label):
    bench = bo.explore(rule, numbers=name)
    slide(bench, name, label)
    call = html.unescape(re.search("<code.*?>(.*)</code>", page(bench.widget))[1])
    assert same(eval(call, {"rule": rule}), bench.rule) and not same(rule, bench.rule)


def test_many_controls_are_in_groups_whose_titles_count_them():
    rule = bo.load("burning_terrain.spread")
    bench = bo.explore(rule, trials=200)
    made = bench.controls
    slide(bench, "armour", "6")
    (folds,) = (one for one in within(bench.widget) if type(one).__name__ == "Accordion")
    assert sum(len(group.children) for group in folds.children) == len(made)
    for place, group in enumerate(folds.children):
        assert f": {len(group.children)} number" in folds.get_title(place) and len(group.children) <= 14
        assert folds.get_title(place).endswith(", 1 changed") == (made["armour"] in group.children)
    assert made["map"].rows > len(rule.numbers["map"].value.splitlines()) > 5


def test_every_chart_on_offer_is_drawn():
    bench, pictures = bo.explore(barrage), set()
    bench.controls["drift"].value = "d2"
    for _, kind in bench._kind.options:
        bench._kind.value = kind
        pictures.add(bench._chart.value)
    assert len(pictures) == len(bench._kind.options) >= 3


def test_a_simulation_is_the_one_that_odds_gives():
    bench = bo.explore("warstrike.grenade", numbers="skill", trials=5_000, seed=3)
    slide(bench, "skill", "7")
    assert bench.result.to_dict() == bo.odds(bench.rule, trials=5_000, seed=3).to_dict()
    assert "Simulated, 5,000 trials." in page(bench.widget) and "assumed" in page(bench.widget)


@pytest.mark.parametrize("name", ["ambush.grenade", "burning_terrain.fire", "burst_of_fire.grenade", "rpg.explosive"])
def test_a_game_opens_on_its_own_numbers(name):
    rule = bo.load(name)
    for control in controls(rule, None):
        if control.name in rule.numbers:
            assert (
                rule.using(**{control.name: control.value}).numbers[control.name].text
                == rule.numbers[control.name].text
            )


@pytest.mark.parametrize(
    ("rule", "options", "words"),
    [
        (duel, {"numbers": ["wonds"]}, 'Did you mean "wounds"'),
        (duel, {"numbers": 3}, "List their names"),
        (duel, {"measure": "damag"}, "damag"),
        (barrage, {"numbers": "effect"}, "no slider or drop-down"),
        ("2d6", {}, "no number to explore"),
        ("2d6 >= need", {}, "need"),
    ],
)
def test_refusals(rule, options, words):
    with pytest.raises(bo.RuleError, match=words):
        bo.explore(rule, **options)


def test_without_ipywidgets_it_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    with pytest.raises(bo.RuleError, match=r"blastodds\[notebook\]"):
        bo.explore(duel)
