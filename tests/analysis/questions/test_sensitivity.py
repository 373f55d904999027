import math
from itertools import chain

import pytest

import blastodds as bo


class Numbers(bo.Numbers):
    skill: int = bo.stated(5, low=0, high=10)
    shots: int = bo.stated(1, low=1)
    jam: bo.Chance = "1/2"
    bonus: bo.Roll = "d2"
    colour: int = 3


class Volley(bo.State):
    hits: int = 0
    extra: int = 0


def shoot(dice, n, s):
    """Skill is capped at 5."""
    s.extra = dice.draw(n.bonus)
    for _ in range(n.shots):
        s.hits += dice.at_most(1, 6, min(n.skill, 5)) and not dice.chance(n.jam)


volley = bo.Rule(Numbers, Volley, shoot)
WORTH = {  # of a step down, which for shots is not allowed, and of a step up
    "shots": (math.nan, 5 / 12),
    "skill": (-1 / 12, 0),
    "jam": (1 / 12, -1 / 12),
    "bonus": (0, 0),
    "colour": (0, 0),
}


def test_up_and_down_are_separate_and_ranked():
    found = bo.sensitivity(volley)
    assert list(found.frame.number.unique()) == list(WORTH)
    assert list(found.frame.step) == [-1, 1, -1, 1, -0.1, 0.1, -1, 1, -1, 1]
    assert list(found.frame.difference) == pytest.approx(list(chain(*WORTH.values())), abs=0, nan_ok=True)
    assert "most with shots" in found.verdict
    assert "at least 1" in found.frame.forbidden[0]


def test_simulated_steps_share_their_dice():
    found = bo.sensitivity(volley, method="simulate", trials=20_000)
    gaps = {(row.number, row.step > 0): row for row in found.frame.itertuples()}
    margins = {key: max(row.high - row.difference, row.difference - row.low) for key, row in gaps.items()}
    assert len(gaps) == 2 * len(WORTH)
    for (name, is_up), row in gaps.items():
        true = WORTH[name][is_up]
        assert row.forbidden if math.isnan(true) else abs(row.difference - true) <= 2.3 * margins[name, is_up]
    assert margins["skill", False] < found.baseline.margin  # two separate runs would give 1.4 times as much


def test_steps_of_ones_own_and_rolls():
    found = bo.sensitivity(volley, "extra + hits", numbers={"bonus": 2, "skill": 3})
    assert list(found.frame.difference) == pytest.approx([-2, 2, -3 / 12, 0])


def test_a_step_that_makes_it_endless_comes_first():
    class Need(bo.Numbers):
        need: int = 6
        pay: int = 1

    class Wait(bo.State):
        done: bool = False

    def attempt(dice, n, s):
        s.done = dice.d(6) >= n.need

    def done(n, s):
        return s.done

    found = bo.sensitivity(bo.Rule(Need, Wait, bo.repeat(attempt, until=done)), "turns")
    assert "1 more gives no average (may never end), and 1 less takes off 3" in found.verdict


@pytest.mark.parametrize(
    ("rule", "options", "message"),
    [
        (volley, {"numbers": ["skil"]}, 'Did you mean "skill"'),
        (volley, {"numbers": {"skill": 0}}, "above 0"),
        (volley, {"numbers": {"skill": 0.5}}, "whole number"),
        (volley, {"measure": "hit"}, 'Did you mean "hits"'),
        ("2d6", {}, "no number to add one to"),
        ("burning_terrain.fire", {"numbers": "terrain"}, "no step up or down"),
    ],
)
def test_bad_input(rule, options, message):
    with pytest.raises(bo.RuleError, match=message):
        bo.sensitivity(rule, **options)


def test_a_report_has_nothing_to_weigh_if_the_only_number_sets_the_scene():
    @bo.rule
    def shot(dice, distance=bo.set_up(3)):  # noqa: B008
        return dice.d(6) + distance

    study = bo.Study.of(bo.odds(shot))
    assert study.quick_sensitivity is None and list(study.sensitivity.frame.difference) == [-1, 1]
