"""Markers going off. Each lands by its own rolls, and every model that it catches, of either side, is rolled for."""

import blastodds as bo
from blastodds.games.burning_terrain.spreading import Wind
from blastodds.games.generic.battlefield.armies import Armies
from blastodds.games.generic.battlefield.casualties import wound
from blastodds.games.generic.battlefield.rows import NOBODY, SLACK, Marker, Matchup, Model, Weapon
from blastodds.games.generic.battlefield.state import Battle
from blastodds.games.generic.battlefield.table import in_cover, length, toward, walled
from blastodds.games.generic.boards import Gives
from blastodds.games.generic.drifting import dealt_move, leg_of, stays
from blastodds.games.generic.effects import Effect, suffer
from blastodds.games.generic.harm import UNROLLED, harm
from blastodds.games.generic.outlines import Template, under_centred, under_cone, under_line


def is_live(n: Armies, s: Battle, marker: Marker, shot: int) -> bool:
    return shot < marker.shots_due


def has_no_fuse(n: Armies, s: Battle, marker: Marker, shot: int) -> bool:
    return (shot < marker.shots_due) & (marker.weapon.fuse == 0)


def land(dice: bo.Dice, n: Armies, s: Battle, marker: Marker, shot: int) -> None:
    """A marker that a model lies on cannot scatter."""
    weapon = marker.weapon
    x, y = (s.first_x, s.first_y) if weapon.barrage and shot > 0 else (0.0, 0.0)
    room = weapon.cap
    if weapon.max_drift_share is not None:
        room = min(room, weapon.cap_share * length(marker.at_x - marker.from_x, marker.at_y - marker.from_y))
    if marker.diver == NOBODY:
        if not weapon.by_dice:
            if not marker.ranged_in:
                east, north, _, weapon.dealt = dealt_move(dice, weapon, weapon.dealt, room)
                x, y = x + east, y + north
        elif not stays(dice, weapon, marker.throws_made - 1 if weapon.ranges_in else 0, shot, marker.ranged_in):
            for _ in range(weapon.scatters):
                leg = leg_of(dice, weapon, shot, room)
                east, north = dice.scatter(leg, weapon.directions)
                x, y, room = x + east, y + north, room - leg
    if weapon.stays_on and (shot == 0 or not weapon.barrage):
        marker.found_range |= abs(x) + abs(y) <= SLACK
    if shot == 0:
        s.first_x, s.first_y = x, y
    s.blast_x = x + (marker.from_x if weapon.from_muzzle else marker.at_x)
    s.blast_y = y + (marker.from_y if weapon.from_muzzle else marker.at_y)
    s.goes_off = not dice.chance(weapon.dud)


def burst(dice: bo.Dice, n: Armies, s: Battle, marker: Marker, shot: int) -> None:
    """A round template, on a table with no shelter."""
    radius = 0.5 * marker.weapon.size
    for victim in marker.weapon.victims:
        unit = victim.owner
        x, y, near = s.blast_x - unit.east, s.blast_y - unit.north, unit.extent + radius + SLACK
        if s.goes_off & (x * x + y * y <= near * near):
            for model in unit.places:
                is_there = (model.place < unit.left) & (model.lost < unit.wounds)
                if is_there & bo.caught(model, x, y, radius, marker.weapon.caught):
                    wound(unit, model, harm(dice, victim))


def burst_in_full(dice: bo.Dice, n: Armies, s: Battle, marker: Marker, shot: int) -> None:
    """Any template, among walls and cover. One that has a point is turned away from the thrower."""
    weapon = marker.weapon
    if not s.goes_off:
        return
    size = weapon.size if weapon.size_roll is None else float(dice.draw(weapon.size_roll))
    east, north = toward(0.0, 0.0, marker.at_x - marker.from_x, marker.at_y - marker.from_y, 1.0)
    north = north if abs(east) + abs(north) > 0.5 else 1.0
    for band in range(len(weapon.damages) if weapon.shares_damage else 0):
        s.shared_damage[band] = max(dice.draw(weapon.damages[band]), 0)
    for victim in weapon.victims:
        unit, is_caught = victim.owner, False
        x, y = s.blast_x - unit.east, s.blast_y - unit.north
        is_spared = weapon.from_muzzle and unit.index == marker.owner.index
        if not is_spared and (length(x, y) <= unit.extent + weapon.extent + SLACK or marker.diver != NOBODY):
            for model in unit.places:
                if model.place < unit.left and (
                    model.index == marker.diver or catches(dice, weapon, model, x, y, east, north, size)
                ):
                    is_caught |= strike(dice, n, s, marker, victim, model)
        if weapon.pins is not None and is_caught:
            unit.pinned += max(dice.draw(weapon.pins), 0)


def catches(
    dice: bo.Dice, weapon: Weapon, model: Model, x: float, y: float, east: float, north: float, size: float
) -> bool:
    touched = under = False
    for reading in weapon.readings:
        touched = under
        if weapon.centred:
            under = under_centred(weapon, model, x, y, size, reading)
        elif weapon.template_shape == Template.TEARDROP:
            under = bo.caught_in_teardrop(model, x, y, east, north, size, weapon.width, reading)
        elif weapon.template_shape == Template.LINE:
            under = under_line(weapon, model, x, y, east, north, size, reading)
        else:
            under = under_cone(weapon, model, x, y, east, north, size, reading)
    return under or (touched and dice.chance(weapon.grazing))


def strike(dice: bo.Dice, n: Armies, s: Battle, marker: Marker, victim: Matchup, model: Model) -> bool:
    """False if a wall keeps the blast from the model."""
    weapon, unit = marker.weapon, victim.owner
    x, y = (s.blast_x, s.blast_y) if model.index == marker.diver else (unit.east + model.x, unit.north + model.y)
    if walled(n.walls, Gives.FULL, s.blast_x, s.blast_y, x, y):
        return False
    if model.lost < unit.wounds:
        rolled, band = UNROLLED, 0
        for edge in weapon.edges:
            band += length(x - s.blast_x, y - s.blast_y) > edge
        if len(weapon.damages):
            rolled = s.shared_damage[band] if weapon.shares_damage else max(dice.draw(weapon.damages[band]), 0)
        is_covered = in_cover(n, unit.east, unit.north) | walled(n.walls, Gives.HALF, s.blast_x, s.blast_y, x, y)
        wounds, effect = suffer(dice, weapon, victim, is_covered, rolled)
        wound(unit, model, wounds)
        unit.pinned += effect == Effect.PINNED
    return True


def roll_wind(dice: bo.Dice, n: Armies, s: Battle) -> None:
    """With no wind given, smoke blows toward one of the four corners, rolled before the battle."""
    s.breeze_x, s.breeze_y = bo.heading((2 * dice.d(4) - 1) / 8) if n.wind == Wind.CALM else (n.wind_x, n.wind_y)


def billow(dice: bo.Dice, n: Armies, s: Battle, marker: Marker, shot: int) -> None:
    if marker.weapon.smoke and s.goes_off:
        marker.cloud, marker.cloud_x, marker.cloud_y = marker.weapon.smoke, s.blast_x, s.blast_y


def pick_up(dice: bo.Dice, n: Armies, s: Battle, marker: Marker, shot: int) -> None:
    if shot + 1 == marker.shots_due:
        marker.shots_due, marker.thrown_at, marker.diver = 0, NOBODY, NOBODY


def clear_smoke(dice: bo.Dice, n: Armies, s: Battle) -> None:
    for marker in n.markers:
        marker.cloud = max(marker.cloud - 1, 0)
