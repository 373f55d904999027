import json
from fractions import Fraction
from itertools import product

import pytest

import blastodds as bo

GRENADE = bo.load("warstrike.grenade")
THREE_DICE = [sum(roll) for roll in product(range(1, 7), repeat=3)]


@bo.rule
def hump(dice, aim=bo.assumed(3, low=2, high=12)) -> bool:  # noqa: B008
    return dice.roll(2, 6) == aim


@bo.rule
def percentile(dice, need=50) -> bool:
    return dice.d(1000) <= need


@bo.rule
def near(dice, reach: bo.Length = 1.0) -> bool:
    """The shot lands up to 4 away, evenly: so the chance is a quarter of the reach."""
    return dice.d(4000) <= 1000 * reach


@bo.rule
def lottery(dice, ticket=0) -> bool:
    """Every ticket has the same chance, but wins on other rolls than the rest."""
    return (dice.d(1009) * (ticket + 1)) % 1009 < 505


def values(options):
    return [next(iter(option.numbers.values())) for option in options]


@pytest.mark.parametrize("target", [0.01, "30%", "2/3", 0.999])
def test_it_agrees_with_counting_every_roll(target):
    chances = {need: Fraction(sum(total <= need for total in THREE_DICE), 216) for need in range(25)}
    wanted = {"30%": 0.3, "2/3": 2 / 3}.get(target, target)
    best = min(chances, key=lambda need: abs(chances[need] - wanted))
    found = bo.solve("3d6 <= need", target=target, vary="need")
    assert (found.best, found.estimate.fraction, found.reached) == ({"need": best}, chances[best], True)
    assert [(option.numbers["need"], option.estimate.fraction) for option in found.neighbours] == [
        (need, chances[need]) for need in (best - 1, best + 1)
    ]
    assert found.rule.numbers["need"].value == best


def test_a_pair_agrees_with_counting_and_names_its_equals():
    found = bo.solve("d8 * times + bonus", target=14, vary={"times": range(1, 5), "bonus": "0..6"})
    everyone = [found.best, *(tie.numbers for tie in found.ties)]
    misses = {(times, bonus): abs(4.5 * times + bonus - 14) for times in range(1, 5) for bonus in range(7)}
    assert [tuple(numbers.values()) for numbers in everyone] == [cell for cell in misses if misses[cell] == 0]
    found = bo.solve("d6 + a + b", target=5.5, vary={"a": "0..4", "b": "0..4"})
    assert {tuple(one.values()) for one in (found.best, *(tie.numbers for tie in found.ties))} == {
        (0, 2),
        (1, 1),
        (2, 0),
    }


def test_a_response_that_rises_and_falls_has_both_crossings():
    found = bo.solve(hump, target=0.1, vary="aim")
    assert (found.best, values(found.ties)) == ({"aim": 5}, [9])  # 4 in 36 each, and 5 is the smaller change
    assert found.crossings == [(4, 5), (9, 10)]
    assert "2 times: from 4 to 5 and from 9 to 10" in found.verdict


def test_a_target_above_the_peak_is_out_of_reach():
    found = bo.solve(hump, target="20%", vary="aim")
    assert (found.reached, found.best) == (False, {"aim": 7})
    assert "out of reach with aim from 2 to 12. The most is 17%" in found.verdict
    assert "rises and falls" in found.verdict and "wider range" not in found.verdict


def test_an_open_range_is_widened_but_a_given_one_is_kept():
    assert bo.solve(percentile, target=0.617, vary="need").best == {"need": 617}
    assert bo.solve("100d6 <= need", target=0.51, vary="need").best == {"need": 350}
    assert bo.solve("d20 + bonus >= 11", target=0.25, vary="bonus").best == {"bonus": -5}
    found = bo.solve(percentile, target=0.617, vary="need", method="simulate", trials=5_000)
    assert values(found.neighbours) == [found.best["need"] - 1, found.best["need"] + 1]
    found = bo.solve(percentile, target=0.617, vary="need", between=(0, 500))
    assert (found.reached, found.best) == (False, {"need": 500})
    assert "A wider range may reach it" in found.verdict


def test_a_length_is_narrowed_down_but_listed_values_are_kept():
    assert bo.solve(near, target=0.3325, vary="reach", method="exact").best["reach"] == pytest.approx(1.33, abs=0.002)
    assert bo.solve(near, target=0.3325, vary={"reach": [3, 1, 2]}, method="exact").best == {"reach": 1}
    found = bo.solve(near, target=0.6, vary="reach", between=("25mm", "10cm"), method="simulate", trials=50_000)
    assert found.best["reach"] == pytest.approx(2.4, abs=4 * 4.5 * (0.24 / 50_000) ** 0.5)


def test_a_value_that_breaks_a_step_is_passed_over_unless_the_user_chose_it():
    @bo.rule
    def share(dice, among=2):
        return 12 // among + dice.d(1)

    found = bo.solve(share, target=5, vary="among")
    assert found.best == {"among": 3} and "gave no figure, namely with among at 0" in found.verdict
    with pytest.raises(bo.RuleError, match="With among = 0"):
        bo.solve(share, target=5, vary={"among": "0..4"})


def test_a_choice_has_the_nearest_on_each_side_of_the_target():
    """A sure throw at nine figures 1.4 in apart catches none of a ring, 3 of a line and 7 of a cluster."""
    rule = GRENADE.using(skill=10, figures=bo.line(9, spacing=1.4))
    found = bo.solve(rule, "enemy_hit", target=3, vary={"formation": ["ring", "line", "cluster"]})
    assert (found.best, values(found.neighbours)) == ({"formation": "line"}, ["ring", "cluster"])
    assert [option.estimate.value for option in found.neighbours] == [0, 7]


def test_matching_another_variant_or_another_rule():
    assert bo.solve("3d6 <= need", target="d20 <= 15", vary="need").best == {"need": 12}  # 160 in 216
    assert bo.solve(percentile, target="d20 <= 1", vary="need").best == {"need": 50}
    assert bo.solve("d6 + k", target=("2d6", "total given total > 10"), vary="k").best == {"k": 8}  # 11⅓
    assert bo.solve("d6 + k", target=bo.odds("2d6").given("total > 10"), vary="k").best == {"k": 8}
    found = bo.solve(GRENADE, target=GRENADE.using(skill=8), vary="skill", trials=20_000)
    assert (found.best, found.ties, found.estimate) == ({"skill": 8}, [], found.target)


def test_a_match_with_no_exact_answer_makes_it_all_simulated():
    found = bo.solve(GRENADE.using(directions=4), target=GRENADE, vary="skill", trials=2_000)
    assert found.method == found.sweep.method == "simulate"
    found = bo.solve(GRENADE, target=GRENADE.using(directions=4), vary="skill", trials=2_000)
    assert found.method == "simulate" and found.target.margin > 0


def test_shared_dice_tell_apart_values_whose_intervals_overlap():
    found = bo.solve(percentile, target=0.9, vary={"need": [496, 498, 500]}, method="simulate", trials=40_000)
    assert found.neighbours[0].estimate.high > found.estimate.low
    assert (found.best, found.ties, found.reached) == ({"need": 500}, [], False)


def test_values_as_far_above_as_below_are_a_tie_about_95_times_in_100():
    """Their difference is plain to see; it is their sum that noise hides."""
    options = {"target": 0.5, "vary": {"need": [490, 510]}, "method": "simulate", "trials": 4_000}
    found = [bo.solve(percentile, **options, seed=2 * seed) for seed in range(100)]
    assert sum(bool(one.ties) for one in found) >= 95 - 4.5 * (100 * 0.05 * 0.95) ** 0.5
    assert "Within the noise, it is as good with" in next(one for one in found if one.ties).verdict


def test_the_winner_is_not_flattered_by_its_luck():
    """The luckiest of 30 equal tickets is two standard errors high. Run again, it is not."""
    options = {"target": 1, "vary": {"ticket": range(30)}, "method": "simulate", "trials": 400}
    found = [bo.solve(lottery, **options, seed=2 * seed) for seed in range(20)]
    error = 0.5 / (400 * 20) ** 0.5
    searched = sum(one.sweep.at(**one.best).mean().value for one in found) / 20
    reported = sum(one.estimate.value for one in found) / 20
    assert searched - 505 / 1009 > 4.5 * error > abs(reported - 505 / 1009)
    assert all(len(one.ties) > 20 and len(one.crossings) == 0 for one in found)


def test_the_figure_is_what_odds_gives_for_that_seed():
    found = bo.solve(GRENADE, target=1, vary="skill", trials=5_000, seed=9)
    assert found.estimate == bo.odds(GRENADE.using(**found.best), trials=5_000, seed=9).mean()
    saved = json.loads(json.dumps(found.to_dict(), allow_nan=False))
    assert (saved["best"], saved["seed"], saved["estimate"]["value"]) == (found.best, 9, found.estimate.value)
    assert found.frame.query("best")["mean"].item() == found.estimate.value


def test_a_precision_is_met_or_the_cap_is_owned_up_to():
    options = {"target": 0.5, "vary": {"need": [400, 500]}, "method": "simulate"}
    assert bo.solve(percentile, **options, precision=0.002).estimate.margin <= 0.002
    found = bo.solve(percentile, **options, precision=0.002, trials=1_000)
    assert found.capped and "cap of 1,000 trials" in found.verdict


def test_a_measure_with_no_average_is_refused():
    with pytest.raises(bo.RuleError, match="cannot happen"):
        bo.solve("d6 + k", "total given total > 99", target=1, vary={"k": [1, 2]})


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"vary": "skil"}, 'Did you mean "skill"'),
        ({"vary": ["skill", "ap", "flip"]}, "one number or two"),
        ({"vary": {"skill": []}}, "empty"),
        ({"between": (8, 2)}, "empty"),
        ({"between": 3}, "two ends"),
        ({"vary": ["skill", "ap"], "between": (1, 2)}, "one number alone"),
        ({"vary": "figures"}, "List the values"),
        ({"measure": "enemy_casualties >= 1", "target": 50}, "chance runs from 0 to 1"),
        ({"measure": "dead"}, 'no outcome "dead"'),
        ({"target": "plenty"}, 'target is "plenty"'),
        ({"target": None}, "Give a target"),
        ({"target": float("nan")}, "target is nan"),
        ({"target": "d6 + k"}, "No value is set for k"),
    ],
)
def test_bad_input_is_refused_before_any_work(monkeypatch, options, words):
    monkeypatch.setattr("blastodds.analysis.results.runner.Runner.tally", lambda *_: pytest.fail("work was begun"))
    with pytest.raises(bo.RuleError, match=words):
        bo.solve(GRENADE, **{"target": 1, "vary": "skill"} | options)
