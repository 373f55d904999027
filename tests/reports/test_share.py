"""What a shared page holds. tests/browser/drive_share.py works its controls."""

from fractions import Fraction
from itertools import product

import pytest
from pages import Page
from small_rules import barrage, duel

import blastodds as bo
from blastodds.cli.main import main

CHECK = bo.load("2d6 + bonus >= need").using(bonus=0, need=8)
QUICK = "check = false\nguesses = false\nsensitivity = false\n"


@pytest.fixture
def shared(tmp_path):
    return lambda answer, **options: Page(answer.share(tmp_path / "page.html", **options))


@pytest.fixture
def study(tmp_path):
    def run(text):
        (tmp_path / "study.toml").write_text(QUICK + text, encoding="utf-8")
        return bo.study(tmp_path / "study.toml")

    return run


def value(page, *key):
    return page.settings[key]["figures"][0]["value"]


def test_every_setting_has_its_own_odds(shared):
    page = shared(bo.odds(CHECK), controls={"need": "6..9", "bonus": [2, -1]})
    assert page.controls["bonus"]["values"] == ["-1", "0", "2"] and page.controls["bonus"]["starts"] == [1]
    for (_, need, bonus), setting in page.settings.items():
        ways = sum(a + b + int(bonus) >= int(need) for a, b in product(range(1, 7), repeat=2))
        assert setting["figures"][0]["text"] == str(bo.Estimate.exact(Fraction(ways, 36), is_chance=True))
    assert len(page.settings) == 12


def test_a_simulated_setting_is_what_odds_gives_with_the_trials_that_it_states(shared):
    page = shared(bo.odds(duel, method="simulate", trials=5_000, seed=3), controls={"wounds": [1]}, trials=700)
    for wounds, trials in (1, 700), (3, 5_000):
        expected = bo.odds(duel.using(wounds=wounds), method="simulate", trials=trials, seed=3).mean()
        assert page.figures(duel.name, str(wounds))[0] == str(expected)
        assert f"{trials:,} trials" in page.settings[duel.name, str(wounds)]["method"]


def test_a_cell_of_the_studys_sweep_keeps_the_studys_figure(shared, study):
    text = 'rule = "2d6 >= need"\nmethod = "simulate"\ntrials = 4000\nnumbers = { need = 8 }\n'
    found = study(text + "sweep = { over = { need = [5] } }\npage = { trials = 100, controls = { need = [5, 6] } }")
    page = shared(found)
    assert page.figures("As written", "5") == [str(found.sweeps[0].at(need=5).chance())]
    assert "100 trials" in page.settings["As written", "6"]["method"]


def test_each_variant_starts_from_its_own_numbers(shared):
    both = bo.compare({"Easy": CHECK.using(need=6), "Helped": CHECK.using(bonus=1)})
    page = shared(both, controls={"need": [12]}, labels={"need": "To hit"})
    assert page.controls["need"]["ids"] == ["6", "8", "12"] and page.controls["need"]["starts"] == [0, 1]
    assert [value(page, label, "12") for label in both.results] == pytest.approx([1 / 36, 3 / 36], rel=1e-3)
    assert [page.settings["Helped", need]["name"] for need in ("8", "12")] == ["Helped", "Helped (To hit: 12)"]


def test_a_variant_keeps_its_own_rule_and_measure(shared):
    page = shared(bo.compare({"Check": CHECK, "Duel": (duel, "damage")}), controls={"need": [12]})
    assert page.controls["need"]["starts"] == [0, None]
    assert page.figures("Duel", "8") == page.figures("Duel", "12") == ["3"]


@pytest.mark.parametrize(("need", "text"), [(6, "16.7%"), (4, "50%")])
@pytest.mark.parametrize("order", [1, -1])
def test_a_measure_that_sets_a_number_for_itself_keeps_it(shared, study, need, text, order):
    measures = ['{ label = "Hit", of = "total" }', f'{{ label = "Own", of = "total", numbers = {{ need = {need} }} }}']
    found = study(f'rule = "d6 >= need"\nnumbers = {{ need = 4 }}\nmeasure = [{", ".join(measures[::order])}]')
    page = shared(found, controls={"need": [1]})
    assert page.controls["need"]["ids"] == ["1", "4"]
    assert page.figures("As written", "1")[::order] == ["100%", text]


def test_a_number_that_every_measure_sets_is_no_control(shared, study):
    found = study('rule = "d6 >= need"\nmeasure = [{ of = "total", numbers = { need = 6 } }]')
    assert not shared(found).controls
    with pytest.raises(bo.RuleError, match="every measure sets it for itself"):
        shared(found, controls={"need": [1]})


def test_a_control_that_changes_nothing_is_idle(shared):
    rule = bo.load("d6 + bonus * uses").using(bonus=1, uses=1)
    for run in {}, {"method": "simulate", "trials": 3_000}:
        page = shared(bo.odds(rule, **run), controls={"bonus": [0], "uses": [0]}, trials=500)
        idle = {key[1:]: one["idle"] for key, one in page.settings.items()}
        # With both at 0 neither matters alone, but both must stay live.
        assert idle == {("0", "0"): [], ("0", "1"): [1], ("1", "0"): [0], ("1", "1"): []}


def test_a_control_that_only_the_measure_reads_is_live(shared):
    page = shared(bo.odds(bo.load("d6 + 0 * need").using(need=3), "total >= need"), controls={"need": [5]})
    assert [one["idle"] for one in page.settings.values()] == [[], []]


def test_a_condition_holds_in_every_setting(shared):
    page = shared(bo.odds(bo.load("d6 + bonus").using(bonus=0)).given("total >= 5"), controls={"bonus": [-2, 2]})
    name = page.data["variants"][0]
    assert [page.figures(name, bonus) for bonus in "02"] == [["5.5"], ["6.5"]]
    assert "cannot happen" in page.settings[name, "-2"]["refusal"]


def test_a_forbidden_setting_has_its_reason_and_no_post(shared):
    page = shared(bo.odds(barrage), controls={"shells": [51]}, board=False)
    setting = page.settings[barrage.name, "51"]
    assert "50" in setting["refusal"] and "figures" not in setting and not any(page.posts(barrage.name, "51"))


def test_a_setting_has_a_post_with_its_figure_and_its_numbers(shared):
    for post in shared(bo.odds(CHECK), controls={"need": [11]}).posts(CHECK.name, "11"):
        assert "8.3" in post and "need=11" in post


def test_the_chart_of_results_has_the_same_rows_for_every_setting(shared):
    page = shared(bo.odds(bo.load("d2 + bonus").using(bonus=0)), controls={"bonus": [1]})
    assert page.data["measures"][0]["results"] == ["1", "2", "3"]
    assert [[share for _, share in one["figures"][0]["bars"]] for one in page.settings.values()] == [
        [0.5, 0.5, None],
        [None, 0.5, 0.5],
    ]


def test_a_sweeps_page_has_its_numbers_and_leaves_the_sweep_as_it_was(shared):
    sweep = bo.sweep(bo.load("d6 + bonus >= need").using(bonus=9), {"need": [4, 6], "bonus": [0, 1]})
    page = shared(sweep)
    assert {name: one["ids"] for name, one in page.controls.items()} == {"need": ["4", "6"], "bonus": ["0", "1", "9"]}
    assert page.figures(page.data["variants"][0], "6", "1") == ["33.3%"]
    assert sweep.cells.axes[1].keys == [0, 1]


def test_values_may_have_names_and_a_slider_keeps_them_in_order(shared):
    page = shared(bo.odds(CHECK), controls={"bonus": {"Veteran": 2, "Green": -1}})
    assert page.controls["bonus"]["values"] == ["Green", "0", "Veteran"]
    assert page.figures(CHECK.name, "Veteran") == ["72.2%"]


def test_one_control_may_set_several_numbers(shared):
    weapons = {"Sling": {"bonus": -1, "need": 11}, "Bow": {"need": 7}}
    page = shared(bo.odds(CHECK), controls={"weapon": weapons})
    assert [one["figures"][0]["text"] for one in page.settings.values()] == ["41.7%", "2.78%", "58.3%"]


def test_an_armourys_page_has_its_weapons_and_targets(shared):
    weapons = [{"name": "Sling", "bonus": 0, "points": 1}, {"name": "Bow", "bonus": 2, "points": 2}]
    targets = [{"name": "Near", "need": 7}, {"name": "Far", "need": 12}]
    page = shared(bo.armoury(CHECK, weapons=weapons, targets=targets, cost="points"))
    assert [one["values"] for one in page.controls.values()] == [["Sling", "Bow"], ["Near", "Far"]]
    assert [one["figures"][0]["text"] for one in page.settings.values()] == ["58.3%", "2.78%", "83.3%", "16.7%"]


def test_each_setting_is_played_its_own_best_way_unless_the_reader_fixes_the_pick(shared):
    rule = bo.load("d6 + edge * dare").using(edge=1, dare=0).wanting(you="total").picking("you", dare=[0, 2])
    page = shared(bo.odds(rule), controls={"edge": [-1], "dare": [2]})
    assert page.controls["dare"]["values"] == ["the best pick", "2"]
    assert [one["figures"][0]["text"] for one in page.settings.values()] == ["3.5", "1.5", "5.5", "5.5"]
    assert [one["resolved"][1] for one in page.settings.values()] == ["0", "", "2", ""]


def test_with_no_choice_made_the_controls_are_the_designers_numbers(shared):
    assert set(shared(bo.odds(CHECK)).controls) == {"bonus", "need"}
    assert len(shared(bo.odds("2d6")).settings) == 1


def test_a_number_that_one_variant_would_refuse_is_no_control(shared):
    blast = bo.load("generic.blast").using(directions=4)
    page = shared(bo.compare({"Kill": blast, "Damage": blast.using(damage="d3 - 1")}))
    assert page.controls and "kill" not in page.controls


def test_the_board_has_each_figures_risk(shared):
    rule = barrage.using(shells=1, drift="0", dud=0, radius=0.5, save=4)  # only the middle figure is caught
    page = shared(bo.odds(rule), controls={"save": [7]})
    risks = list(map(page.labels, page.settings.values()))
    assert risks == [["0%", "25%", "0%"], ["0%", "50%", "0%"]]


def test_the_burn_map_has_each_pieces_chance(shared):
    fuse = bo.load("burning_terrain.spread").using(map="Fff", turns=1, spread="chance", chance="1/2")
    page = shared(bo.odds(fuse), controls={"chance": ["1/4"]})
    risks = list(map(page.labels, page.settings.values()))
    assert risks == [["25%", "0%"], ["50%", "0%"]]


def test_users_text_stays_text(shared):
    words = '</script></style><img src=x> {{ 7 * 7 }} "&amp;'
    both = bo.compare({words: CHECK, "Other": CHECK.using(need=9)})
    page = shared(both, title=words, note=words, controls={"bonus": [1]}, labels={"bonus": words})
    assert page.soup.h1.string == page.soup.title.string == page.controls["bonus"]["label"] == words
    assert words in page.soup.find(id="answer").get_text()
    assert not page.soup.find("img") and len(page.soup.find_all("script")) == 2


def test_it_names_nothing_outside_itself_and_is_the_same_every_time(tmp_path):
    first, second = (bo.odds(CHECK).share(tmp_path / name, controls=[]).read_bytes() for name in ("a.html", "b.html"))
    assert first == second and b"http:" not in first and b"https:" not in first


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (
            {"controls": {"need": "1..100", "bonus": "0..29"}},
            "3,000 settings.*2,000. Drop need, or cut it to 66 values",
        ),
        ({"controls": ["ned"]}, 'Did you mean "need"'),
        ({"controls": {"need": ["high"]}}, "need"),
        ({"controls": 3}, "Name the numbers"),
        ({"control": ["need"]}, 'Did you mean "controls"'),
        ({"controls": ["need"], "labels": {"bonus": "Help"}}, "not one of the controls"),
        ({"labels": ["Help"]}, "labels"),
        ({"measures": ["totl"]}, 'Did you mean "total"'),
        ({"trials": 0}, "trials"),
        ({"board": "no"}, "true or false"),
    ],
)
def test_refusals(options, words, tmp_path):
    with pytest.raises(bo.RuleError, match=words):
        bo.odds(CHECK).share(tmp_path / "page.html", **options)
    assert not list(tmp_path.iterdir())


def test_a_mistake_in_a_study_names_the_place(study, tmp_path):
    with pytest.raises(bo.RuleError, match=r'study.toml: \[page\].*"sliders"'):
        study('rule = "2d6"\n[page]\nsliders = []').share(tmp_path / "page.html")


def test_the_command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    words = ["share", "d6 >= need", "--set", "need=4", "--control", "need=2..6", "--title", "How hard?"]
    assert main(words) == main(words) == 0
    page = Page(tmp_path / "page.html")
    assert page.soup.h1.string == "How hard?" and page.figures("d6 >= need", "6") == ["16.7%"]
    (tmp_path / "page.html").write_text("my own page")
    assert main(words) == main([*words, "-o", "page.toml"]) == 2
    assert (tmp_path / "page.html").read_text() == "my own page" and "ends in .html" in capsys.readouterr().err
