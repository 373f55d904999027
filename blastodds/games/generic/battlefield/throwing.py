"""Throwing markers, and dropping them."""

import blastodds as bo
from blastodds.games.generic.battlefield.armies import Armies
from blastodds.games.generic.battlefield.game import Drops
from blastodds.games.generic.battlefield.movement import open_ground
from blastodds.games.generic.battlefield.rows import NOBODY, SLACK, Marker, Orders, Pouch, Throws, Unit, Weapon
from blastodds.games.generic.battlefield.state import Battle
from blastodds.games.generic.battlefield.table import holds, length, nearest_model, toward
from blastodds.games.warstrike.throwing import movement_of


def reach_of(n: Armies, unit: Unit, weapon: Weapon) -> float:
    return weapon.reaches[movement_of(unit.walked, n.advance)] if weapon.is_slowed else weapon.reaches[0]


def has_time(n: Armies, s: Battle, unit: Unit, weapon: Weapon) -> bool:
    """A fuse must run out before the game does, and waiting for it must not make an advancing unit late."""
    if not weapon.fuse:
        return True
    if n.in_turn or weapon.smoke:
        return (s.turns_played < n.turns) | (n.in_turn & (not s.is_second))
    to_go = length(unit.post_x - unit.east, unit.post_y - unit.north) - unit.post_reach
    moves = n.turns - s.turns_played - 1
    far = way_in(n, unit, moves) if n.walk_up and unit.orders == Orders.ADVANCE else unit.move * moves
    is_late = (unit.orders == Orders.ADVANCE) & (to_go > far + SLACK)
    return (s.turns_played < n.turns) & (not is_late)


def way_in(n: Armies, unit: Unit, moves: int) -> float:
    """How far so many moves take it toward its post, if it is slowed from the first terrain on."""
    clear = length(unit.post_x - unit.east, unit.post_y - unit.north) * open_ground(n, unit, unit.post_x, unit.post_y)
    far = 0.0
    for _ in range(moves):
        far += max(min(unit.move, clear - far), unit.move * min(n.factor, 1.0))
    return far


def can_throw(n: Armies, s: Battle, pouch: Pouch) -> bool:
    unit = pouch.owner
    is_near = n.choosy | (unit.gap <= reach_of(n, unit, pouch.weapon))
    return (unit.firing > 0) & (pouch.supply > 0) & is_near and has_time(n, s, unit, pouch.weapon)


def aim_throw(dice: bo.Dice, n: Armies, s: Battle, pouch: Pouch) -> None:
    """At the point of the enemy that the unit shoots at."""
    unit = pouch.owner
    s.aimed_at, s.will_throw = unit.target, False
    if unit.target != NOBODY:
        s.aim_x, s.aim_y = n.units[unit.target].east, n.units[unit.target].north
        s.will_throw = unit.gap <= reach_of(n, unit, pouch.weapon)


def think_again(dice: bo.Dice, n: Armies, s: Battle, pouch: Pouch) -> None:
    """For smoke, for a throw at a place, and for a unit that throws only when it is safe."""
    unit, weapon = pouch.owner, pouch.weapon
    reach = reach_of(n, unit, weapon)
    if unit.has_mark:
        s.aim_x, s.aim_y, s.aimed_at = unit.mark_x, unit.mark_y, NOBODY
        s.will_throw = length(unit.mark_x - unit.east, unit.mark_y - unit.north) <= reach
    elif weapon.smoke:  # between it and an enemy who can shoot it
        s.aim_x, s.aim_y = toward(unit.east, unit.north, s.aim_x, s.aim_y, min(reach, 0.5 * unit.gap))
        s.will_throw = unit.target != NOBODY and unit.close_to < unit.gap <= n.units[unit.target].gun_range
    if weapon.smoke:
        for marker in pouch.markers:
            s.will_throw &= marker.cloud <= weapon.fuse
    elif s.will_throw:
        if unit.has_mark:
            s.will_throw = denies(n, s, unit, weapon)
        if unit.throws == Throws.WHEN_SAFE:
            s.will_throw &= is_clear(s, unit, weapon) if weapon.from_muzzle else is_safe(s, unit, weapon.danger)


def denies(n: Armies, s: Battle, unit: Unit, weapon: Weapon) -> bool:
    """A throw at a place could light it, or catch an enemy who is there or can get there; and no friend will be."""
    is_useful, is_ours = False, not is_safe(s, unit, 0.5 * weapon.size)
    for friend in unit.friends:
        is_coming = (friend.orders == Orders.ADVANCE) & (friend.left > 0) & (friend.index != unit.index)
        if is_coming and length(friend.post_x - s.aim_x, friend.post_y - s.aim_y) <= friend.extent + 0.5 * weapon.size:
            gap = length(friend.east - s.aim_x, friend.north - s.aim_y) - friend.extent - 0.5 * weapon.size
            is_ours |= gap <= friend.move * weapon.fuse
    for enemy in unit.enemies:
        gap = length(enemy.east - s.aim_x, enemy.north - s.aim_y) - enemy.extent - 0.5 * weapon.size
        is_useful |= (enemy.left > 0) & (gap <= enemy.move * weapon.fuse)
        if (enemy.left > 0) & (gap <= 0) & (s.aimed_at == NOBODY):
            s.aimed_at = enemy.index
    for piece in n.pieces:
        if weapon.incendiary and holds(piece, s.aim_x, s.aim_y):
            is_useful |= piece.heat < 0
            for friend in unit.friends:
                is_ours |= (friend.left > 0) & holds(piece, friend.east, friend.north)
    return is_useful & (not is_ours)


def is_safe(s: Battle, unit: Unit, danger: float) -> bool:
    safe = True
    for friend in unit.friends:
        safe &= nearest_model(friend, s.aim_x, s.aim_y)[1] > danger + SLACK
    return safe


def is_clear(s: Battle, unit: Unit, weapon: Weapon) -> bool:
    """No other friend is within half the template's length of its middle."""
    x, y = toward(unit.east, unit.north, s.aim_x, s.aim_y, 0.5 * weapon.size)
    clear = True
    for friend in unit.friends:
        clear &= (friend.index == unit.index) | (nearest_model(friend, x, y)[1] > 0.5 * weapon.size)
    return clear


def throw(dice: bo.Dice, n: Armies, s: Battle, pouch: Pouch) -> None:
    """Up to `throwers` models of a unit each throw one, and give up their shot."""
    unit = pouch.owner
    count = min(len(pouch.markers), pouch.carriers or unit.hands, unit.firing, pouch.supply)
    if s.will_throw:
        for thrower in range(len(pouch.markers)):
            if thrower < count:
                put_down(dice, s, pouch.markers[thrower])
        unit.firing -= count
        unit.hands -= 0 if pouch.carriers else count
        pouch.supply -= count if pouch.is_limited else 0


def put_down(dice: bo.Dice, s: Battle, marker: Marker) -> None:
    unit, weapon = marker.owner, marker.weapon
    if weapon.ranges_in:
        is_same = (marker.throws_made > 0) & (abs(marker.at_x - s.aim_x) + abs(marker.at_y - s.aim_y) <= SLACK)
        marker.throws_made = marker.throws_made + 1 if is_same else 1
        marker.ranged_in = marker.found_range = marker.found_range & is_same
    marker.shots_due = weapon.most_shots if weapon.salvo is None else dice.draw(weapon.salvo)
    marker.at_x, marker.at_y, marker.from_x, marker.from_y = s.aim_x, s.aim_y, unit.east, unit.north
    marker.thrown_at = s.aimed_at if marker.shots_due else NOBODY


def drop(dice: bo.Dice, n: Armies, s: Battle, unit: Unit) -> None:
    """A grenadier who is among those shot leaves a live marker in his own unit, which then has to answer it."""
    others, shot = unit.left, min(unit.shot_down, unit.left)
    for marker in unit.fuses:
        if (marker.shots_due > 0) & (shot > 0):
            if n.drops == Drops.CHOSEN or dice.d(others) <= shot:
                marker.from_x, marker.from_y, marker.thrown_at = marker.at_x, marker.at_y, unit.index
                marker.at_x, marker.at_y, shot = unit.east, unit.north, shot - 1
            others -= 1
