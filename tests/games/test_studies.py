"""The built-in studies say only what their figures bear out."""

from fractions import Fraction

import pytest

import blastodds as bo


@pytest.mark.parametrize("name", ["ambush", "burning_terrain", "burst_of_fire", "rpg", "spread", "warstrike"])
def test_a_study_has_its_own_words_and_none_is_flagged(name):
    words = bo.study(name).own_words
    assert words.headline and words.findings and words.recommendation
    assert words.flagged == []


def test_the_burning_study_s_table_of_one_turn_follows_the_fire_s_strength():
    table = bo.study("burning_terrain").sweeps[0].frame.query("armour == 5").set_index("start_strength")["mean"]
    # Five models each fail a save of 5 less the strength, and then die on 2 more than the strength.
    assert list(table[[1, 3, 6]]) == pytest.approx([5 * 0.6 * 0.3, 5 * 0.8 * 0.5, 5 * 1 * 0.8])


def test_the_battle_study_s_words_hold_and_its_weapons_are_warstrike_s():
    study, duel, smoke = bo.study("battle"), bo.load("warstrike.duel"), bo.load("warstrike.smoke").numbers
    assert study.own_words.headline and study.own_words.flagged == []
    assert max(part.amount.margin for part in study.parts if hasattr(part, "amount")) < 0.2  # as its note says
    assert duel.numbers["position_worth"].value == 1  # the guess that it quotes
    numbers = study.comparison.results["Smoke"].rule.numbers
    for column, name in ("range", "range_held"), ("range_advanced",) * 2, ("range_double",) * 2, ("template",) * 2:
        assert numbers[f"grenade.{column}"].value == numbers[f"fire bomb.{column}"].value == duel.numbers[name].value
    alone = bo.load("warstrike.grenade").using(figures=[{"x": 0, "y": 0}], directions=10)
    assert bo.odds(alone).mean().fraction == Fraction(numbers["grenade.hit"].text) * Fraction(
        numbers["grenade.kill"].text
    )
    assert numbers["smoke_spoils"].parsed * smoke["shot"].value == smoke["penalty"].value
