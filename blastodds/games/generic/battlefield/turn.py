"""`generic.battle`: the turn sequence. Any step can be replaced by its name."""

import blastodds as bo
from blastodds.games.generic.battlefield import blasts, casualties, fire, movement, reactions, shooting, throwing
from blastodds.games.generic.battlefield.armies import Armies
from blastodds.games.generic.battlefield.casualties import acts
from blastodds.games.generic.battlefield.state import Battle

CLOSE_RANKS = bo.each("units", casualties.close_ranks)
GO_OFF = (
    blasts.land,
    bo.when("plain_blasts", blasts.burst),
    bo.when("full_blasts", blasts.burst_in_full),
    bo.when("has_incendiaries", fire.ignite),
    bo.when("has_smoke", blasts.billow),
    blasts.pick_up,
)

FIRE_HURTS = bo.when("may_burn", bo.each("units", fire.fire_hurts, casualties.close_ranks, where=acts))
MOVEMENT = (
    bo.each(
        "units",
        movement.follow_orders,
        bo.when("grabbing", movement.grab),
        bo.when("reacting", reactions.react),
        bo.when("handling", reactions.handle_markers),
        bo.when("denying", reactions.keep_clear),
        bo.when("avoiding_fire", movement.avoid_fire),
        bo.when("stand_off", movement.keep_apart),
        movement.move,
        where=acts,
    ),
    movement.arrive,
)
MARKERS_GO_OFF = bo.when("has_fuses", bo.each("markers", bo.each("shots", *GO_OFF, where=blasts.is_live)), CLOSE_RANKS)
SHOOTING = (
    bo.each("units", shooting.take_aim, bo.when("has_shelter", shooting.look)),
    bo.each(
        "pouches", throwing.aim_throw, bo.when("choosy", throwing.think_again), throwing.throw, where=throwing.can_throw
    ),
    bo.each(
        "guns", shooting.shoot, bo.repeat(shooting.shoot_once, until=shooting.has_fired, times="attacks", counts=None)
    ),
    bo.each("units", bo.when("dropping", throwing.drop), casualties.close_ranks),
    bo.when("has_instant_blasts", bo.each("markers", bo.each("shots", *GO_OFF, where=blasts.has_no_fuse)), CLOSE_RANKS),
)
MORALE = bo.each("units", casualties.morale)
END_PHASE = (
    bo.when("may_burn", bo.when("spreads", bo.each("pieces", fire.spread)), bo.each("pieces", fire.burn)),
    bo.when("has_smoke", blasts.clear_smoke),
)
PLAY = FIRE_HURTS, *MOVEMENT, MARKERS_GO_OFF, *SHOOTING, MORALE

# What the pictures and the battle report read: each role, and the table, number or field that fills it.
OWN_NAMES = """
    units pieces guns markers table_width table_depth left fled shot_down shaken pinned ran target obscured thrown_at
    diver cloud cloud_x cloud_y heat has_burnt winner blast_x blast_y goes_off breeze_x breeze_y
"""
BOARD: dict[str, str | list[str]] = {
    "harm": ["red_lost", "blue_lost", "burnt"],
    "objectives": "objective",
    "unit_x": "east",
    "unit_y": "north",
    "wounds": "lost",
    "live": "shots_due",
    "marker_x": "at_x",
    "marker_y": "at_y",
    "thrown_from_x": "from_x",
    "thrown_from_y": "from_y",
    **{name: name for name in OWN_NAMES.split()},
}

battle = bo.Rule(
    Armies,
    Battle,
    casualties.deploy,
    bo.when("has_smoke", blasts.roll_wind),
    bo.repeat(
        bo.when("in_turn", casualties.initiative),
        *PLAY,
        bo.when("in_turn", casualties.change_sides, *PLAY),
        *END_PHASE,
        times="turns",
        until=casualties.is_over,
        counts="turns_played",
    ),
    casualties.victory,
    name="generic.battle",
    about="A small game between red and blue, who move, throw and shoot for a few turns on a table that may burn.",
    readings=[
        "The turn follows WarStrike's, by SandWyrm. The rest is a stand-in.",
        "A unit moves as one in fixed ranks, and is measured from the middle of its front rank.",
        "Units shoot at the nearest enemy that they can see, and there is no close combat.",
    ],
    measure="winner == red",
    board=BOARD,
    wins={"red": "winner == red", "blue": "winner == blue"},
)
