"""What a post says. Expected figures are counted by hand from a die or two."""

import re
import shlex

import pytest

import blastodds as bo
from blastodds.analysis.questions.sweep.sweep import Sweep
from blastodds.cli.main import main
from blastodds.reports.text import forum


class Cover(bo.Choice):
    OPEN, BEHIND_WALL = range(2)


class Numbers(bo.Numbers):
    hit_on: int | None = bo.assumed(None, plausible=[6], label="roll to hit", says="a hit takes {} or more")
    gun_skill: int = bo.stated(3, label="skill")
    own_cover: Cover = bo.assumed(
        "open", label="cover", says={"open": "the target is in the open", "behind_wall": "it is dug in"}
    )
    idle_guess: int = bo.assumed(1, plausible=[2])

    def prepare(self):
        self.hit_on = 7 - self.gun_skill if self.hit_on is None else self.hit_on


class Shot(bo.State):
    was_hit: bool = False


def shoot(dice, n, s):
    s.was_hit = dice.d(6) >= n.hit_on + n.own_cover


SHOT = bo.Rule(Numbers, Shot, shoot, house_rule="We made this up.")


def row(post, name):
    return next(line for line in post.splitlines() if line.startswith(f"| {name} |")).strip("| ").split(" | ")[1:]


def table_of(post):
    return [line.strip("| ").split(" | ") for line in post.splitlines() if line.startswith("|")][2:]


@pytest.mark.parametrize("form", forum.FORMATS)
def test_a_post_has_each_part_in_order(form):
    found = bo.compare({"Raw": SHOT, "Veteran": SHOT.using(gun_skill=4)})
    post = found.saying("Veterans hit more.", [{"lead": "Why?", "say": "They hit {Veteran | odds}."}], "Pay.").answer(
        form
    )
    parts = ["Veterans hit more.", "Why?", "2 times in 3", "Recommendation:", "Pay.", "66.7%", "We made this up."]
    places = [post.index(part) for part in [*parts, "The set-up", "I assumed", "Check it", "Exact"]]
    assert places == sorted(places)


@pytest.mark.parametrize(
    "ask",
    [
        bo.odds,
        lambda rule: bo.compare({"Raw": rule, "Dug in": rule.using(own_cover="behind_wall")}),
        lambda rule: bo.sweep(rule, {"gun_skill": [2, 3], "own_cover": ["open", "behind_wall"]}),
        lambda rule: bo.solve(rule, target="80%", vary={"gun_skill": "1..6"}),
    ],
)
def test_no_post_has_a_name_from_the_code(ask):
    assert not re.search(r"_|\w = [a-z]", ask(SHOT).answer("text"))


def test_a_guess_is_told_by_its_meaning_and_its_resolved_value_unless_it_cannot_matter():
    post = bo.odds(SHOT).answer("text")
    assert "I assumed that a hit takes 4 or more and that the target is in the open." in post
    assert "falls to 17% if a hit takes 6 or more" in post
    assert "Here skill is 3." in post and "idle" not in post


def test_the_number_that_the_question_varies_is_not_called_assumed():
    post = bo.compare({"Open": SHOT, "Wall": SHOT.using(own_cover="behind_wall")}).answer("text")
    assert "“Wall” differs in that it is dug in." in post and "in the open" not in post.partition("I assumed")[2]


def test_a_comparison_opens_with_its_finding_in_two_digits():
    assert bo.compare(["2d6", "d20"]).sentences == [
        "Total: “d20” gives 10.5 on average, about 50% more than the 7 of “2d6”.",
        "“d20” is the swingier: it typically strays 5.8 from its average, against 2.4 for “2d6”.",
    ]


def test_a_sweep_is_told_from_the_rules_own_values_and_not_from_its_corners():
    found = bo.sweep(bo.load("d6 + a + b + b").using(a=1, b=2), {"a": "0..3", "b": "0..4"})
    assert found.sentences == [
        "d6 + a + b + b: with a at 1, the average rises from 4.5 to 12.5 as b goes from 0 to 4.",
        "With b at 2, the average rises from 7.5 to 10.5 as a goes from 0 to 3.",
        "Over the whole table it runs from 3.5 to 14.5.",
    ]


def test_a_peak_is_not_called_a_rise():
    found = bo.sweep("2d6 == need", {"need": "3..9"})
    assert "highest (17%) with need at 7, and lowest (5.6%) with need at 3" in found.verdict


def test_of_many_variants_the_ends_are_kept_and_the_rest_accounted_for():
    sides = [10, *range(11, 30), *range(2, 10)]
    post = bo.compare([f"d{count}" for count in sides]).answer()
    assert {cells[0] for cells in table_of(post)} == {f"d{count}" for count in (10, 2, 3, 4, 5, 25, 26, 27, 28, 29)}
    assert "Left out: 18 of 28 rows, which run from 3.5 to 12.5." in post
    assert "“d29”" in post and "1.5 with “d2”" in post and "“d17”" not in post


def test_a_cut_grid_keeps_its_ends_and_the_rules_own_row():
    post = bo.sweep(bo.load("d6 + a + b").using(a=1, b=0), {"a": "0..40", "b": "0..20"}).answer()
    rows = table_of(post)
    assert {"0", "1", "40"} <= {cells[0] for cells in rows} and len(rows) <= 10
    assert rows[-1][-1] == "63.5" and "of 41 rows" in post and "15 of 21 columns" in post


def test_a_row_from_another_set_up_says_what_differs_and_what_never_ends_comes_first(tmp_path):
    (tmp_path / "fire.toml").write_text(
        'rule = "burning_terrain.ignition"\nguesses = false\n'
        'variant = [{ label = "Grass" }, { label = "Tinder", numbers = { terrain = "flammable" } }]\n'
        '[[measure]]\nlabel = "Lights"\nof = "alight"\n'
        '[[measure]]\nlabel = "Lasts"\nof = "turns"\n'
        'rule = "burning_terrain.lifetime"\nnumbers = { start = "alight" }\n'
    )
    post = bo.study(tmp_path / "fire.toml").answer()
    assert post.startswith("**Lasts: with “Tinder” it goes on for ever.**")
    assert row(post, "Lights") == [f"{15 / 36:.1%}", f"{30 / 36:.1%}"] and row(post, "Lasts") == ["2.4", "never ends"]
    assert re.search("For “Lasts”, .*alight", post) and "with my fire.toml" in post


@pytest.mark.parametrize("roll", ["d100", "10d10", "d6!", "2d6"])
def test_a_long_distribution_is_gathered_into_rows_that_add_up(roll):
    rows = table_of(bo.odds(roll).answer())
    assert 5 <= len(rows) <= 12
    assert sum(float(cells[1].rstrip("%")) for cells in rows) == pytest.approx(100, abs=0.3)


def test_a_simulated_post_gives_its_margin_and_no_working():
    post = bo.odds("2d6", method="simulate", trials=20_000, seed=5).answer("text")
    assert (
        "Simulated: 20,000 trials, seed 5" in post
        and "Luck may have moved" in post
        and "±" not in post
        and "Check it" not in post
    )


@pytest.mark.parametrize(
    ("rivals", "others", "told"),
    [
        ([3], ["d10"], "depends on my guesses. If bonus is 3, the order changes: “d10” falls below “plus”."),
        ([1, 6], ["d20"], "The gap nearly goes if bonus is 6, shrinking from 7 to 1."),
        ([1], ["d20", "d10"], "but for “d10” it shrinks from 2 to 1 if bonus is 1."),
        ([1], ["d20"], "The gap holds with every other value that I tried."),
    ],
)
def test_the_guess_that_tells_most_against_the_verdict_is_named(rivals, others, told):
    flat = bo.load("d6 + bonus").using(bonus=bo.assumed(0, plausible=rivals))
    assert told in bo.compare({"plus": flat} | {name: name for name in others}).answer("text")


@pytest.mark.parametrize(
    ("ask", "figure"),
    [
        (lambda: bo.odds("-1+d6"), "2.5"),
        (lambda: bo.odds(bo.load("generic.blast").using(base="20in", hit=1)), "0.5"),
        (lambda: bo.odds("d6", "-total"), "-3.5"),
        (lambda: bo.odds(bo.load("4d6 <= need").using(need=14)), "55.6%"),
        (lambda: bo.compare(["2d6", "d20"], "total >= 11"), "8.33%"),
        (lambda: bo.sweep("d6 + a + b", {"a": [-1, 0, 1], "b": [0, 20]}), "24.5"),
        (lambda: bo.solve("2d6 >= need", target="40%", vary="need", between=(2, 12)), "41.7%"),
        (
            lambda: bo.solve(bo.load("d6 + a").using(a=0), target=bo.load("d6 + a").using(a=9), vary={"a": "0..12"}),
            "12.5",
        ),
    ],
)
def test_the_rerun_line_works_as_printed_in_an_empty_folder(ask, figure, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    post = ask().answer("text")
    assert main(shlex.split(post.partition("To rerun it: blastodds")[2])) == 0
    assert figure in post and figure in capsys.readouterr().out


def test_no_rerun_line_names_a_file_that_was_never_made():
    post = bo.compare({"Even": ("d6", "total % 2 == 0"), "High": ("d8", "total > 4")}).answer("text")
    assert ".toml" not in post and "Made with blastodds" in post


def test_a_post_left_last_in_a_cell_is_ready_to_copy():
    from IPython.lib.pretty import pretty

    post = bo.odds("2d6 < 7").answer()
    assert isinstance(post, str) and pretty(post) == post and "2d6 &lt; 7" in post._repr_html_()


def test_a_printed_rule_lists_its_numbers():
    assert re.search(r"gun_skill +3 +game's rules", str(SHOT))


def test_a_partial_result_replaces_no_file_and_starts_no_work(tmp_path):
    cells = bo.sweep("d6 + a", {"a": "0..3"}).cells
    del cells.found[(3,)]
    stopped = Sweep(cells)
    for name, write in (
        ("a.pdf", stopped.report),
        ("a.html", stopped.share),
        ("a.json", stopped.save),
        ("a.png", stopped.save),
    ):
        (tmp_path / name).write_text("finished")
        with pytest.raises(bo.RuleError, match="stopped part way"):
            write(tmp_path / name)
        assert (tmp_path / name).read_text() == "finished"
    assert "partial" in stopped.save(tmp_path / "new.csv").read_text(encoding="utf-8")
    assert "Partial" in stopped.answer() and "partial" in stopped.saying("Up to {a=2}.").answer()


def test_a_result_takes_a_question_and_a_note_and_says_how_its_variants_differ():
    both = bo.compare({"Raw": SHOT, "Veteran": SHOT.using(gun_skill=4)})
    assert "In “Raw”, skill is 3. “Veteran” differs in that skill is 4." in both.answer("text")
    post = both.answer("text", title="Is training worth it?", note="One shot each.")
    assert post.startswith("Is training worth it?") and "The set-up: One shot each." in post


def test_a_post_says_who_plays_how_and_does_not_call_a_pick_the_designers():
    rule = bo.load("d6 + bonus").using(bonus=0).wanting(player="total").picking("player", bonus=[1, 2])
    post = bo.odds(rule).answer("text")
    assert "5.5 on average" in post and "best play by the player" in post and "Here bonus" not in post


def test_an_unknown_form_is_refused():
    with pytest.raises(bo.RuleError, match=r"html.*markdown"):
        bo.odds("d6").answer("html")


def test_words_are_not_averaged():
    class Effect(bo.Choice):
        SAFE, PINNED, DEAD = range(3)

    class Numbers(bo.Numbers):
        sides: int = 3

    class Target(bo.State):
        effect: Effect = Effect.SAFE

    def hit(dice, n, s):
        s.effect = min(dice.d(n.sides) - 1, 2)

    rule = bo.Rule(Numbers, Target, hit)
    post = bo.compare({"d3": rule, "d4": rule.using(sides=4)}).answer()
    assert row(post, "dead") == ["33.3%", "50%"] and "average" not in post
