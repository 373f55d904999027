"""What a post leaves out, how it tells a change, the short reply and the stacked bar."""

import re

import pytest
from pages import Page
from pypdf import PdfReader

import blastodds as bo
from blastodds.reports.charts import drawing, style
from blastodds.reports.text import forum


class Winner(bo.Choice):
    RED, DRAW, BLUE = range(3)


class Unit(bo.Row):
    name: str = ""
    models: int = 1


class Armies(bo.Numbers):
    a_bonus: int = 0
    units: list[Unit] = [{"name": "Reds", "models": 2}, {"name": "Blues", "models": 2}]  # noqa: RUF012
    luck: bo.Table[int] = bo.table("d6", {"1-3": 0, "4-6": 0})


class Fight(bo.State):
    winner: Winner = Winner.DRAW


def fight(dice, n, s):
    lead = dice.d(6) + n.a_bonus + n.units[0].models + dice.draw(n.luck) - dice.d(6) - n.units[1].models
    s.winner = Winner.RED if lead > 0 else Winner.BLUE if lead < 0 else Winner.DRAW


WAR = bo.Rule(Armies, Fight, fight)
FIVE = bo.load("generic.blast").using(hit=1, directions=4, figures=bo.line(5, spacing=1))


def test_an_outcome_in_words_has_a_finding():
    """Of 36 rolls, 15 are higher and 6 are level."""
    assert bo.odds(WAR).answer("text").startswith("Winner: red 42%, draw 17% and blue 42%.")
    both = bo.compare({"Even": WAR, "Ahead": WAR.using(a_bonus=1)})
    assert both.verdict == "Winner is red: “Ahead” gives 58%, up from 42% with “Even”."
    assert "differs in that a_bonus is 1" in both.answer("text")


@pytest.mark.parametrize(
    ("numbers", "told"),
    [
        ({"Reds.models": 3}, "“New” differs in that the number of Reds’ models is 3."),
        (
            {"luck": {"roll": "d6", "rows": {"1-3": 0, "4-6": 2}}},
            "“New” differs in that the entry for 4-6 in the luck is 2.",
        ),
    ],
)
def test_a_change_to_one_cell_is_told_as_that_cell(numbers, told):
    post = bo.compare({"Old": WAR, "New": WAR.using(**numbers)}).answer("text")
    assert told in post and "Blues" not in post and "points" not in post


def test_a_gap_too_small_to_feel_is_no_difference_but_a_rare_thing_doubled_is_one():
    assert "no difference on average that a player would notice" in bo.compare(["d6", "d6 + (d1000 == 1)"]).verdict
    assert "up from" in bo.compare(["d1000 <= 1", "d1000 <= 2"]).verdict
    assert "no difference" not in bo.compare(["d6 + 1000", "d6 + 1001"]).verdict


def test_a_table_calls_a_measure_what_the_verdict_does():
    found = bo.compare({"One": bo.load("2d6"), "Two": bo.load("d12")}, "total >= 8")
    assert found.verdict.startswith("A total of 8 or more:") and "\nA total of 8 or more\nVariant" in repr(found)


def test_the_distribution_of_a_swing_is_headed_by_what_swings_and_its_csv_is_unrounded(tmp_path):
    assert bo.odds("2d4").table("sd(total)").index.name == "total"
    assert f",{1 / 3}," in bo.odds("d2", "total / 3").save(tmp_path / "thirds.csv").read_text()


def test_a_post_has_three_digits_and_one_margin():
    found = bo.compare(["d2 + 17", "d2 + 18"], method="simulate", trials=100_000)
    post = found.answer("text")
    assert re.search(r"17 +18\.5\n", post) and "±" not in post and post.count("Luck may have moved") == 1


def test_a_list_gives_each_figure_its_word():
    post = bo.compare({"One": "d2 - 1", "Two": "2d2 - 2"}).answer("blogger")
    assert "- Two — Average: 1; Chance of 1 or more: 75%" in post


def test_each_section_says_which_variant_it_is_about(tmp_path):
    (tmp_path / "a.toml").write_text(
        'rule = "d6 + a + b"\nnumbers = { a = 0, b = 0 }\n'
        'variant = [{ label = "Raw" }, { label = "Elite", numbers = { a = 2 } }]\n'
        'sweep = [{ over = { b = [0, 1] } }, { over = { b = [0, 1] }, variant = "Elite" }]\n'
    )
    post = bo.study(tmp_path / "a.toml").answer("text")
    assert "For “Raw”: the average rises from 3.5" in post and "For “Elite”: the average rises from 5.5" in post


def test_a_short_reply_gives_the_knife_edge():
    """A 3 in template touches 25 mm bases out to 1.99 in. A gap of 1 in puts centres 1.98 in apart."""
    lines = bo.odds(FIVE.using(spacing=1.5), "enemy_hit").answer("text", short=True).split("\n\n")
    assert lines[0].startswith("Enemies hit: 3 on average") and "1.5 in apart centre to centre" in lines[1]
    assert lines[2] == "If the 1.5 in is between bases, it is 1. At 2 in apart centre to centre it drops to 1."
    assert "between bases" not in bo.odds(FIVE, "enemy_hit").answer("text", short=True)


def test_a_short_reply_names_a_figure_at_the_rim():
    pair = FIVE.using(figures=[{"x": 0, "y": 0}, {"x": 2, "y": 0}])
    assert "misses a blast 3 in across on the aim point by 0.2 mm" in bo.odds(pair, "enemy_hit").answer(short=True)


@pytest.mark.parametrize("form", forum.FORMATS)
def test_a_short_reply_has_no_table_and_keeps_the_remarks(form):
    found = bo.sweep("3d6 >= need", {"need": "4..12"})
    assert len(found.answer(form, short=True)) < 0.7 * len(found.answer(form))
    remarked = bo.odds("2d6ro<2")
    assert "Roll20" in remarked.remarks[0] and "Roll20" in remarked.answer(form, short=True)


def test_a_card_keeps_the_remarks(tmp_path):
    assert "Roll20" in PdfReader(bo.odds("2d6ro<2").card(tmp_path / "a.pdf")).pages[0].extract_text()


def bars(found):
    ax = drawing.plot(found, ax=style.new_axes(on_screen=False))
    return [text.get_text() for text in ax.get_legend().get_texts()], [bar.get_width() for bar in ax.patches]


def test_the_stacked_bar_of_counts():
    key, widths = bars(bo.compare(["d4 - 1", "d6 - 1"]))
    assert key == ["0", "1", "2", "3 or more"] and widths == pytest.approx([1 / 4] * 4 + [1 / 6] * 3 + [1 / 2])


@pytest.mark.parametrize("measure", ["winner", "winner == red"])
def test_the_stacked_bar_of_words(measure):
    key, widths = bars(bo.compare({"Even": WAR, "Ahead": WAR.using(a_bonus=1)}, measure))
    assert key == ["red", "draw", "blue"] and widths == pytest.approx([n / 36 for n in (15, 6, 15, 21, 5, 10)])


def test_a_pages_post_keeps_the_question_and_the_note(tmp_path):
    check = bo.odds(bo.load("d6 >= need").using(need=4))
    page = Page(check.share(tmp_path / "a.html", title="Too easy?", note="One guard.", controls={"need": [4, 5]}))
    assert all("Too easy?" in post and "One guard." in post for post in page.posts("d6 >= need", "5"))


def test_a_report_leaves_out_the_working_behind_the_designers_own_answer(tmp_path):
    (tmp_path / "a.toml").write_text(
        'rule = "d6 + a"\nheadline = "It helps."\nnumbers = { a = 0 }\n'
        'variant = [{ label = "Raw" }, { label = "Elite", numbers = { a = 2 } }]\nsweep = [{ over = { a = [0, 1] } }]\n'
    )
    study = bo.study(tmp_path / "a.toml")
    for options, is_shown in ({}, False), ({"sections": ["questions"]}, True):
        text = "".join(page.extract_text() for page in PdfReader(study.report(tmp_path / "a.pdf", **options)).pages)
        assert ("A sweep of" in text) == is_shown


def post_of(tmp_path, text):
    (tmp_path / "study.toml").write_text(text, encoding="utf-8")
    return bo.study(tmp_path / "study.toml").answer("text")


def test_an_outcome_in_words_is_printed_as_chances_and_has_no_average():
    (table,) = bo.compare({"Even": WAR, "Ahead": WAR.using(a_bonus=1)}).listings()
    assert list(table.header) == ["Winner", "Even", "Ahead"]
    assert float(table.rows[0][1]) == pytest.approx(15 / 36)


def test_the_set_up_is_in_the_designers_order_and_gives_each_number_once(tmp_path):
    post = post_of(
        tmp_path,
        """rule = "generic.attack"
        numbers = { attackers = 3, hit = "4+", kill = "5+" }
        variant = [{ label = "Now" }, { label = "Keen", numbers = { hit = "3+" } }]""",
    )
    assert "In “Now”, the volley has 3 attackers, attacks hit on 4+, and a hit kills on 5+." in post
    assert "“Keen” differs in that attacks hit on 3+." in post


def test_the_section_that_was_written_first_leads(tmp_path):
    solve, sweep = 'solve = [{ vary = { need = "2..6" }, target = 0.5 }]', 'sweep = [{ over = { need = "2..6" } }]'
    start = 'rule = "d6 >= need"\nnumbers = { need = 3 }'
    assert "met exactly with need at 4" in post_of(tmp_path, f"{start}\n{solve}\n{sweep}").splitlines()[0]
    assert "falls from 83% to 17%" in post_of(tmp_path, f"{start}\n{sweep}\n{solve}").splitlines()[0]


def test_a_roll_is_put_in_words_unless_any_player_can_read_it():
    pool = bo.load("(pool)d6cs>=5 >= 2").using(pool=4)
    assert "“pool” D6, counting the dice that show 5 or more, which needs 2 or more" in bo.odds(pool).answer("text")
    assert "The roll" not in bo.odds("2d6 + 1 >= 9").answer("text")


def test_a_tuning_states_the_numbers_that_it_leaves_alone():
    roll = bo.load("(count)d6 + bonus").using(count=2, bonus=1)
    post = bo.tune(roll, {"count": "1..4", "bonus": "0..2"}, {"total": "11.5..11.5"}).answer("text")
    assert "change count from 2 to 3." in post and "bonus is 1" in post


def test_a_plan_does_not_turn_on_situations_in_which_nothing_is_at_stake():
    class Act(bo.Choice):
        DIG, LEAVE = range(2)

    class Mine(bo.Numbers):
        max_digs: int = 5

    class Miner(bo.State):
        gems: int = 0
        done: bool = False
        act: Act = bo.scratch(Act.DIG)

    def dig(dice, n, s):
        if s.done or s.act == Act.LEAVE:
            s.done = True
        elif dice.d(6) <= 2:
            s.done, s.gems = True, 0
        else:
            s.gems += dice.d(4)

    mine = bo.Rule(Mine, Miner, bo.repeat(bo.decide("act", by="miner"), dig, times="max_digs"), wants={"miner": "gems"})
    # One more dig turns g gems into 2/3 of (g + 2.5), which is a gain while g is under 5.
    assert bo.best_play(mine).sentences[0] == "The miner should choose “dig” when gems is 4 or less; otherwise “leave”."


def test_what_never_ends_is_said_once_even_if_its_count_is_kept_by_hand():
    class Town(bo.Numbers):
        cure: int = 3

    class Plague(bo.State):
        weeks: int = 0
        over: bool = False

    def week(dice, n, s):
        s.weeks += 1
        s.over = dice.d(6) <= n.cure

    plague = bo.Rule(Town, Plague, bo.repeat(week, until=lambda n, s: s.over))
    both = bo.compare({"Doctors": plague, "None": plague.using(cure=0)}, "weeks", method="simulate", trials=100)
    post = both.answer("text", short=True)
    assert post.count("for ever") == 1 and "no average" not in post


def test_a_short_reply_owns_up_to_a_guess_that_overturns_it():
    guess = bo.assumed(6, plausible=[11])  # 2D6 beats a D12 at 6+ (26/36 to 7/12), and loses at 11+ (3/36 to 2/12)
    rolls = {
        "Sword": bo.load("2d6 >= armour").using(armour=guess),
        "Spear": bo.load("d12 >= armour").using(armour=guess),
    }
    assert "If armour is 11, the order changes" in bo.compare(rolls).answer("text", short=True)


def test_a_roll_of_several_parts_is_told_step_by_step():
    post = bo.odds("r = d20; if(r == 20, 2d8, if(r >= 10, d8, 0))").answer("text")
    assert (
        "roll one D20 (r); if the D20 is exactly 20, the result is the total of 2D8; "
        "failing that, if the D20 is at least 10, it is one D8; otherwise it is 0."
    ) in post
    assert "“r” is one D6; if “r” is exactly 6" in bo.odds("r = d6; if(r == 6, d6, 0)").answer("text")
    assert bo.odds("a = d6; b = d6; a == b").verdict.startswith("Chance of success: 16.7%")
