"""“What it rests on” names the guesses that change the figures, the weightiest first."""

import pytest

import blastodds as bo

# Each guess is 1 or 2, and adds so much to the total: idle adds 0, and gated counts only when gate is 1.
WEIGHTS = {"idle": 0, "slight": 1, **{f"mid{k}": 30 + k for k in range(8)}, "huge": 900}
ROLL = " + ".join(["d6", *(f"{weight} * {name}" for name, weight in WEIGHTS.items()), "100 * gate * gated"])
RULE = bo.load(ROLL).using(gate=0, **{name: bo.assumed(0, plausible=[1]) for name in [*WEIGHTS, "gated"]})


def rests_on(answer):
    return answer.answer("text").partition("What it rests on:")[2].partition("\n")[0]


@pytest.mark.parametrize(
    ("ask", "is_gated"),
    [
        (lambda: bo.odds(RULE), False),
        (lambda: bo.compare({"shut": RULE}, ["total >= 9999", "total"]), False),
        (lambda: bo.sweep(RULE, {"gate": [0, 1]}), True),
        (lambda: bo.best_play(RULE.wanting(you="total").picking("you", gate=[0, 1])), True),
    ],
    ids=["odds", "two measures", "sweep", "best play"],
)
def test_every_weighty_guess_is_named_and_no_idle_one(ask, is_gated):
    told = rests_on(ask())
    assert told.startswith(" I assumed that huge is 0")
    assert all(f"mid{k}" in told for k in range(8))
    assert "idle" not in told
    assert ("gated" in told) == is_gated


def test_a_guess_is_not_left_out_because_noise_hides_what_it_does():
    """The chance goes from 5 in 100 to 7, which 400 trials cannot show."""
    rule = bo.load("d100 <= luck").using(luck=bo.assumed(5, plausible=[7]))
    assert "I assumed that luck is 5" in rests_on(bo.odds(rule, method="simulate", trials=400))


def test_a_table_that_the_designer_gave_is_no_stand_in():
    rule = bo.load("burst_of_fire.grenade").using(drift_direction={"8-27": "n", "28-48": "s"})
    assert "stand-in for the drift" not in bo.odds(rule, trials=2_000).answer("text")


def test_a_number_that_only_sets_the_scene_is_no_guess():
    @bo.rule
    def throw(dice, distance=bo.set_up(3), skill=bo.assumed(2)):  # noqa: B008
        return dice.d(6) + skill - distance

    assert {name for retry in bo.second_guess(throw).retries for name in retry.numbers} == {"skill"}
