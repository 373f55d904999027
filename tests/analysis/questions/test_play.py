"""Picks, and what best play says of a rule's choices."""

import tomllib
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
from games_of_choice import BLIND, IN_TURN, ODD_FIRST, REROLLING, fingers

import blastodds as bo
from blastodds import Study
from blastodds.cli.main import main
from blastodds.reports.charts import drawing

DUEL = bo.load("d6 + edge - guard").wanting(you="total", them="-total")
PICKED = DUEL.picking("you", edge=[0, 2]).picking("them", guard=[0, 1])


def test_a_later_pick_sees_the_earlier():
    assert bo.odds(IN_TURN).mean().fraction == -2
    assert bo.odds(IN_TURN.using(theirs=1)).mean().fraction == 3


def test_blind_picks_are_mixed():
    """Each shows one finger 7 times in 12, and the odd player wins 1/12 (Ferguson, Game Theory, part II)."""
    found = bo.odds(BLIND)
    assert found.mean().fraction == Fraction(1, 12)
    assert found.chance("mine == 1").fraction == found.chance("theirs == 1").fraction == Fraction(7, 12)
    assert "7 times in 12" in str(found)
    simulated = bo.odds(BLIND, method="simulate", trials=12_000).mean()
    assert simulated.low < 1 / 12 < simulated.high


def test_mixed_picks_can_be_compared_by_simulation():
    gap = bo.compare({"blind": BLIND, "in turn": IN_TURN}, method="simulate", trials=14_400).difference("in turn")
    assert gap.value == pytest.approx(-2 - 1 / 12)


def test_a_measure_can_price_an_option():
    """With ten directions, the squad loses 0.855 by standing: cheaper than a position that is worth 1, but not 0.5."""
    rule = bo.load("warstrike.grenade").using(directions=10).picking("enemy", reaction=["stand", "dodge"])
    for price, reaction in (1, "stand"), (0.5, "dodge"):
        found = bo.odds(rule.wanting(enemy=f"-enemy_casualties - {price} * (reaction == dodge)"))
        assert found.rule.numbers["reaction"].value == reaction


def test_a_forbidden_combination_is_no_option():
    rule = (
        bo.load("warstrike.grenade").wanting(thrower="enemy_casualties").picking("thrower", movement=["double", "held"])
    )
    assert bo.odds(rule.using(directions=4, distance=12)).rule.numbers["movement"].value == "held"


@pytest.mark.parametrize("executor", [None, ThreadPoolExecutor(1)])
def test_each_cell_of_a_sweep_makes_its_own_picks(executor):
    swept = bo.sweep(ODD_FIRST, {"theirs": [1, 2]}, executor=executor)
    assert list(swept.frame["mean"]) == [3, 3]
    assert [swept.at(theirs=theirs).rule.numbers["mine"].value for theirs in (1, 2)] == [2, 1]


@bo.rule
def near_tie(dice, way=0):
    return dice.d(1000) > 500 if way else dice.d(1000) <= 500


def test_a_pick_within_the_noise_is_said_to_be():
    rule = near_tie.wanting(you="result").picking("you", way=[0, 1])
    assert "within the noise" in str(bo.odds(rule, method="simulate", trials=20_000))


def test_the_plan_as_a_table_and_in_words():
    found = bo.best_play(REROLLING.using(rerolls=1))
    assert found.value.fraction == Fraction(17, 4)
    assert "“roll” when face is 3 or less; otherwise “hold”" in found.verdict
    policy = found.policy.set_index("face")
    assert list(policy["best"]) == ["roll"] * 3 + ["hold"] * 3
    assert list(policy["worth_hold"]) == [1, 2, 3, 4, 5, 6]
    assert list(policy["worth_roll"]) == pytest.approx([3.5] * 6)
    assert list(policy["how_often"]) == pytest.approx([1 / 6] * 6)
    assert found.options.set_index("option").loc["hold", ["best", "always_costs", "never_costs"]].tolist() == [
        0.5,
        0.75,
        0.75,
    ]


def test_the_payoffs_and_what_a_habit_costs():
    found = bo.best_play(BLIND)
    assert found.payoffs.to_numpy().tolist() == [[-2, 3], [3, -4]]
    assert list(found.options["always_costs"]) == pytest.approx([2 + 1 / 12, 4 + 1 / 12, 3 - 1 / 12, 3 - 1 / 12])
    assert not found.options["never_best"].any()
    assert list(found.policy.loc[0, ["worth_mine 1", "worth_mine 2"]]) == pytest.approx([1 / 12] * 2)
    assert "no real choice" not in found.verdict


def test_check_finds_a_choice_that_is_none_and_an_option_that_is_never_best():
    def kinds(rule):
        return {(one.kind, one.about) for one in bo.check(rule)}

    assert ("no real choice", "act") in kinds(REROLLING.using(price=9))
    assert ("never best", "theirs") in kinds(ODD_FIRST.picking("even", theirs=[1, 2, 0]))
    assert not kinds(REROLLING) & {("no real choice", "act"), ("never best", "act"), ("no effect", "price")}


def test_solve_finds_where_the_best_option_changes():
    """A D6 against a sure figure: the gamble is best up to 3.5."""

    @bo.rule(resolution=0.01)
    def gamble(dice, sure=3.0, rolls=True):
        return dice.d(6) if rolls else sure

    rule = gamble.wanting(you="result").picking("you", rolls={"roll": True, "take it": False})
    (switch,) = bo.solve(rule, vary={"sure": "1..6"}).switches
    assert switch == (3.5, 3.51, "roll", "take it")


@pytest.mark.parametrize(("rule", "kinds"), [(REROLLING, ["plan", "options"]), (BLIND, ["payoffs", "options"])])
def test_its_charts(rule, kinds):
    found = bo.best_play(rule)
    assert drawing.kinds(found) == [*kinds, "best_option"]
    for kind in kinds:
        assert "<svg" in drawing.svg(found, kind)


def test_a_rule_with_picks_is_written_as_a_study_that_gives_it_again(tmp_path):
    written = Study.of(bo.compare({"both": PICKED, "no guard": PICKED.using(guard=0)}))
    assert tomllib.loads(written.text)["wants"] == {"you": "total", "them": "-total"}
    (tmp_path / "study.toml").write_text(written.text, encoding="utf-8")
    assert list(bo.study(tmp_path / "study.toml").frame["mean"]) == [4.5, 5.5]


def test_a_study_s_variant_can_fix_a_pick(tmp_path):
    (tmp_path / "study.toml").write_text("""
        rule = "d6 + edge"
        wants = { you = "total" }
        pick = { by = "you", edge = "0..2" }
        variant = [
            { label = "free" },
            { label = "set", numbers = { edge = 1 } },
            { label = "habit", playing = { edge = 0 } },
        ]
    """)
    assert list(bo.study(tmp_path / "study.toml").frame["mean"]) == [5.5, 4.5, 3.5]


def test_the_command_line(capsys):
    words = ["play", "d6 + edge - guard", "--wants", "you=total", "--wants", "them=-total"]
    assert main([*words, "--pick", "you", "edge=0,2", "--blind-pick", "them", "guard=0..1"]) == 0
    assert "Best play gets you 4.5 on average" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda: bo.best_play("2d6"), "holds no choices"),
        (lambda: bo.odds(fingers.picking("odd", mine=[1, 2])), "what it wants"),
        (lambda: fingers.picking("odd", mien=[1, 2]), 'Did you mean "mine"'),
        (lambda: fingers.picking("odd", mine=[]), "Give a list"),
        (lambda: fingers.picking("odd", mine=["x"]), "mine"),
        (lambda: fingers.picking("odd", mine=[1, 2], blind=True), "the pick before it"),
        (lambda: fingers.picking("odd", mine=range(99), theirs=range(99)), "past the limit"),
        (lambda: bo.odds(BLIND.wanting(even="result")), "opposite measures"),
        (lambda: bo.odds(BLIND).sample(), "mix their picks"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(ask, words):
    with pytest.raises(bo.RuleError, match=words):
        ask()


def test_neither_a_tie_nor_noise_is_a_change_of_the_best_option():
    rule = bo.load("d6 + max(bonus * way, way > 0)").using(bonus=0).wanting(you="total").picking("you", way=[0, 1, 2])
    assert bo.solve(rule, vary={"bonus": [0, 1]}).verdict.startswith("No other option beats “way 2”")

    @bo.rule
    def coin(dice, way=0, shift=0):
        return (dice.d(10) + 3 * way + shift) % 10 < 5

    rule = coin.wanting(you="result").picking("you", way=[0, 1])
    assert not bo.solve(rule, vary={"shift": "0..9"}, method="simulate", trials=2_000).switches


def test_a_change_of_the_best_option_is_found_though_a_value_tried_is_a_tie():
    """The ways give 2, x and 2x - 4. The first two tie at 2, and the last two at 4."""

    @bo.rule
    def pay(dice, way=0, x=1):
        return dice.d(2) + (2, x, 2 * x - 4)[way]

    found = bo.solve(pay.wanting(you="result").picking("you", way=[0, 1, 2]), vary={"x": [1, 4, 6]})
    assert found.switches == [(2, 3, "way 0", "way 1"), (4, 5, "way 1", "way 2")]
    assert list(found.frame["x"]) == [1, 4, 6]


def test_the_best_option_by_sets_of_numbers_has_one_column_for_the_set():
    game = bo.load("d6 + edge + a + b").using(a=0, b=0).wanting(you="total >= 6").picking("you", edge=[0, 1])
    found = bo.solve(game, vary={"kit": {"light": {"a": 1, "b": 0}, "heavy": {"a": 2, "b": 1}}})
    rows = [line.split("  ") for line in repr(found).splitlines() if line.startswith(("Kit", "light"))]
    cells = [[cell.strip() for cell in row if cell] for row in rows]
    assert cells == [["Kit", "Best option", "What you get"], ["light", "edge 1", "50%"]]  # a 4, 5 or 6
