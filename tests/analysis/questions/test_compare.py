import json
from fractions import Fraction

import pytest

import blastodds as bo

CHECK = bo.load("d20 <= need")
VARIANTS = {"ten": CHECK.using(need=10), "eleven": CHECK.using(need=11), "five": CHECK.using(need=5)}


def test_exact_differences_are_fractions_and_each_is_from_the_baseline():
    found = bo.compare(VARIANTS)
    assert [found.difference(label).fraction for label in VARIANTS] == [0, Fraction(1, 20), Fraction(-1, 4)]
    assert found.frame["difference"][1:].tolist() == [0.05, -0.25]
    assert "50% with “ten”, against 55% with “eleven” and 25% with “five”." in found.verdict


def test_shared_dice_give_a_difference_the_interval_of_the_one_face_that_differs():
    gap = bo.compare(VARIANTS, method="simulate", trials=100_000).difference("eleven")
    error = (0.05 * 0.95 / 100_000) ** 0.5
    assert gap.margin == pytest.approx(1.96 * error, rel=0.1) and abs(gap.value - 0.05) < 4.5 * error


def test_variants_that_are_truly_level_are_within_the_noise_about_95_times_in_100():
    level = {"low": "d20 <= 10", "high": "d20 > 10"}
    found = [bo.compare(level, method="simulate", trials=1_000, seed=seed) for seed in range(200)]
    quiet = [one for one in found if one.difference("high").within_noise]
    assert len(quiet) / 200 >= 0.95 - 3 * (0.95 * 0.05 / 200) ** 0.5
    assert all("within the noise" in one.verdict or "no difference" in one.verdict for one in quiet)
    assert quiet[0].frame["within_noise"][1]


def test_one_variant_with_no_exact_answer_has_them_all_simulated():
    grenade = bo.load("warstrike.grenade")
    variants = {"four ways": grenade.using(directions=4), "any way": grenade}
    assert {result.method for result in bo.compare(variants, trials=500).results.values()} == {"simulate"}
    with pytest.raises(bo.RuleError, match="simulate"):
        bo.compare(variants, method="exact")


def test_several_measures_and_a_variant_with_its_own():
    found = bo.compare({"two": "2d6", "one": ("d6", "2 * total")}, ["total", bo.Measure("total >= 6", label="High")])
    assert found.difference("one").fraction == 0
    assert found.difference("one", "High").fraction == Fraction(1, 6) - Fraction(26, 36)
    figures = json.loads(json.dumps(found.to_dict(), allow_nan=False))["figures"]
    assert [figure["of"] for figure in figures] == ["total", "2 * total", "total >= 6", "total >= 6"]


def test_a_variant_that_never_ends_has_no_difference():
    fire = bo.load("burning_terrain.lifetime")
    found = bo.compare({"normal": fire, "flammable": fire.using(terrain="flammable")})
    assert "it goes on for ever" in found.sentences[0] and found.to_dict()["figures"][1]["mean"] is None


@pytest.mark.parametrize(
    ("variants", "words"),
    [
        ({}, "needs variants"),
        ("2d6", "needs variants"),
        ({"a": "2d6", "b": ("d6",)}, "has 1 parts"),
        ({1: "2d6", "1": "d6"}, "same label"),
        ({"a": "2d6", "b": 7}, "The rule is 7"),
        ({"a": "2d6", "b": "warstrike.grenade"}, "To give “b” a measure of its own"),
    ],
)
def test_bad_variants(variants, words):
    with pytest.raises(bo.RuleError, match=words):
        bo.compare(variants)


def test_an_unknown_label_is_refused():
    with pytest.raises(bo.RuleError, match='Did you mean "eleven"'):
        bo.compare(VARIANTS).mean("elevn")
