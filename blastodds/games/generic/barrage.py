"""`generic.blast`: its stages in order."""

import blastodds as bo
from blastodds.games.generic import aiming, casualties, hits, templates

MOVE = bo.when("in_open", aiming.move), bo.when("on_grid", aiming.move_on_grid)
LAND = (
    aiming.fire,
    bo.when("by_dice", bo.each("scatters", aiming.roll_drift, *MOVE)),
    bo.when("scatter_deck", aiming.deal_card),
    bo.when("linked", aiming.spot),
    aiming.land,
    bo.when("size_roll", templates.roll_template),
)
COVER = (
    bo.when("centred", templates.cover),
    bo.when("teardrop", templates.cover_by_teardrop),
    bo.when("conical", templates.cover_by_cone),
    bo.when("straight", templates.cover_by_line),
)
CATCH = (
    bo.when("plain_catch", templates.catch),
    bo.when(
        "full_catch",
        bo.each("readings", *COVER),
        bo.when("partial", templates.roll_partial),
        bo.each("walls", templates.screen),
        bo.when("by_shot", bo.each("edges", hits.measure), hits.trace),
        templates.mark,
    ),
)
SHOT = (
    *LAND,
    bo.each("figures", *CATCH),
    bo.when("shares_damage", bo.each("bands", hits.roll_for_all)),
    bo.when("by_shot", casualties.pin),
)
HIT = (
    bo.when("plain_hit", hits.take_hit),
    bo.when("by_shot", hits.take_shot, bo.each("bands", hits.roll_damage)),
    bo.when("full_hit", hits.take_effect),
)
FIGURE = (
    hits.take_hits,
    bo.when("several_turns", casualties.recall),
    bo.each("shots", *HIT),
    bo.when("several_turns", casualties.remember),
    bo.when("has_lesser_harm", casualties.count_lesser_harm),
    casualties.count,
)
TURNS = bo.repeat(
    bo.when("salvo", aiming.count_shots),
    bo.each("shots", *SHOT),
    bo.each("figures", *FIGURE),
    bo.when("all_or_nothing", casualties.count_one_wound_each),
    bo.when("several_turns", aiming.end_turn),
    times="turns",
)

blast = bo.Rule(
    hits.Hits,
    casualties.Barrage,
    TURNS,
    name="generic.blast",
    about="Any game's template weapon: a shot stays on its aim or drifts, and may hurt those that it catches.",
)
