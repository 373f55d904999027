"""The movement phase. Each step may change the goal of the unit in hand, and `move` then takes it that way."""

import math

import blastodds as bo
from blastodds.games.generic.battlefield.armies import Armies
from blastodds.games.generic.battlefield.rows import NOBODY, SLACK, Army, AtEnd, InFire, OnFire, Orders, Piece, Unit
from blastodds.games.generic.battlefield.state import Battle
from blastodds.games.generic.battlefield.table import holds, length, nearest_enemy, touches, toward, walled
from blastodds.games.generic.boards import Gives

CLEAR = 0.5  # how far from a fire or a wall a unit stops
NEAREST = 1.0  # how near it may come to an enemy that it cannot see
HALVINGS = 7  # to find the edge of a piece, within a hundredth of a move
SWERVES = 12  # headings tried round a fire, 15 degrees apart and to either side


def follow_orders(dice: bo.Dice, n: Armies, s: Battle, unit: Unit) -> None:
    """It stays if it is pinned, or if a marker that it threw is live. Its waypoints come before its orders."""
    s.goal_x, s.goal_y, s.pace, unit.ran = unit.post_x, unit.post_y, 0.0 if unit.pinned else unit.move, False
    if unit.orders == Orders.CLOSE:
        s.goal_x, s.goal_y = closing(n, unit)
    for leg in range(len(unit.route_x)):
        if unit.leg == leg:
            if length(unit.route_x[leg] - unit.east, unit.route_y[leg] - unit.north) <= CLEAR:
                unit.leg += 1
            else:
                s.goal_x, s.goal_y = unit.route_x[leg], unit.route_y[leg]
    for marker in unit.fuses:
        if marker.shots_due:
            s.goal_x, s.goal_y = unit.east, unit.north


def grab(dice: bo.Dice, n: Armies, s: Battle, unit: Unit) -> None:
    """In the last turn it stays on an objective, or makes for the nearest that is within a move."""
    is_free, least = (unit.at_end == AtEnd.GRAB) & (s.turns_played == n.turns), unit.move + SLACK
    for marker in unit.fuses:
        is_free &= marker.shots_due == 0
    for place in n.objective:
        gap = length(place.x - unit.east, place.y - unit.north) - place.reach
        if is_free & (gap < least):
            s.goal_x, s.goal_y, least = unit.east if gap <= 0 else place.x, unit.north if gap <= 0 else place.y, gap


def closing(n: Armies, unit: Unit) -> tuple[float, float]:
    """Two units that both close each go half of the way. A unit comes nearer if it must, to see past a wall."""
    index, squared = nearest_enemy(n, unit, False)
    if index == NOBODY:
        return unit.east, unit.north
    x, y, is_coming = 0.0, 0.0, False
    for enemy in unit.enemies:  # quicker than n.units[index], where trials differ
        if enemy.index == index:
            x, y, is_coming = enemy.east, enemy.north, enemy.orders == Orders.CLOSE
    gap, share = math.sqrt(squared), 0.5 if is_coming & (not n.in_turn) else 1.0
    way = share * max(gap - unit.close_to, 0.0)
    if walled(n.walls, Gives.FULL, unit.east, unit.north, x, y):
        further = way
        while further + NEAREST <= share * (gap - NEAREST) and is_hidden(n, unit, x, y, further):
            further += NEAREST
        way = way if share < 1 and is_hidden(n, unit, x, y, further) else further
    part = way / max(gap, SLACK)
    return unit.east + part * (x - unit.east), unit.north + part * (y - unit.north)


def is_hidden(n: Armies, unit: Unit, x: float, y: float, way: float) -> bool:
    """Whether a wall would still be before it, or under its feet, once it had gone this far toward a point."""
    from_x, from_y = toward(unit.east, unit.north, x, y, max(way - CLEAR, 0.0))
    return walled(n.walls, Gives.FULL, from_x, from_y, x, y)


def avoid_fire(dice: bo.Dice, n: Armies, s: Battle, unit: Unit) -> None:
    """A fire hurts only as a turn begins, so in the last turn nobody keeps out of one."""
    if unit.in_fire == InFire.LEAVE and s.turns_played < n.turns:
        for piece in n.pieces:
            if piece.heat >= 0:
                if holds(piece, s.goal_x, s.goal_y):
                    s.goal_x, s.goal_y = just_outside(piece, unit)
                if holds(piece, unit.east, unit.north) and not unit.pinned and 2 * unit.move * n.factor > piece.heat:
                    s.pace, unit.ran = 2 * unit.move, True
    if unit.on_fire == OnFire.ROUND:
        go_round(n, s, unit)


def just_outside(piece: Piece, unit: Unit) -> tuple[float, float]:
    """The nearest such point to the unit. From the very middle, it is toward the unit's own rear."""
    east, north = unit.east - piece.x, unit.north - piece.y
    if abs(east) + abs(north) <= SLACK:
        north = 2 * SLACK if unit.side == Army.BLUE else -2 * SLACK
    if piece.radius:
        return toward(piece.x, piece.y, piece.x + east, piece.y + north, piece.radius + CLEAR)
    wide, deep = 0.5 * piece.width + CLEAR, 0.5 * piece.depth + CLEAR
    if wide - abs(east) < deep - abs(north):
        return piece.x + (wide if east >= 0 else -wide), piece.y + min(max(north, -deep), deep)
    return piece.x + min(max(east, -wide), wide), piece.y + (deep if north >= 0 else -deep)


def go_round(n: Armies, s: Battle, unit: Unit) -> None:
    """It takes the heading nearest to its goal that meets no fire, but for one that it is in or is making for."""
    east, north = s.goal_x - unit.east, s.goal_y - unit.north
    for swerve in range(SWERVES + 1):
        sin, cos = bo.heading((swerve + 1) // 2 / (2 * SWERVES))
        sin = sin if (swerve % 2 == 0) == (unit.side == Army.RED) else -sin
        x, y, is_clear = unit.east + east * cos + north * sin, unit.north + north * cos - east * sin, True
        for piece in n.pieces:
            if piece.heat >= 0 and touches(piece, unit.east, unit.north, x, y):
                is_clear &= holds(piece, unit.east, unit.north) | holds(piece, s.goal_x, s.goal_y)
        if is_clear:
            s.goal_x, s.goal_y = x, y
            return


def keep_apart(dice: bo.Dice, n: Armies, s: Battle, unit: Unit) -> None:
    """It takes only half of the room between it and an enemy who may be coming too."""
    way = max(length(s.goal_x - unit.east, s.goal_y - unit.north), SLACK)
    east, north, step = (s.goal_x - unit.east) / way, (s.goal_y - unit.north) / way, min(way, s.pace)
    for enemy in unit.enemies:
        gap = length(enemy.east - unit.east, enemy.north - unit.north)
        closing_rate = (east * (enemy.east - unit.east) + north * (enemy.north - unit.north)) / max(gap, SLACK)
        is_posted = abs(enemy.post_x - enemy.east) + abs(enemy.post_y - enemy.north) <= SLACK
        share = 1.0 if n.in_turn | (is_posted & (enemy.orders != Orders.CLOSE)) else 0.5
        if (enemy.left > 0) & (closing_rate > SLACK):
            step = min(step, share * max(gap - n.stand_off, 0.0) / closing_rate)
    s.goal_x, s.goal_y = unit.east + step * east, unit.north + step * north


def open_ground(n: Armies, unit: Unit, x: float, y: float) -> float:
    """The share of a path that is clear of every piece and wall, found by halving."""
    clear, more = 0.0, 1.0
    for _ in range(HALVINGS):
        more *= 0.5
        to_x, to_y = unit.east + (clear + more) * (x - unit.east), unit.north + (clear + more) * (y - unit.north)
        is_clear = True
        for piece in n.pieces:
            is_clear &= not touches(piece, unit.east, unit.north, to_x, to_y)
        for wall in n.walls:
            is_clear &= not bo.through_circle(wall.x1, wall.y1, wall.x2, wall.y2, to_x, to_y, SLACK)
            is_clear &= not bo.crosses(unit.east, unit.north, to_x, to_y, wall)
        clear += more * is_clear
    return clear


def move(dice: bo.Dice, n: Armies, s: Battle, unit: Unit) -> None:
    """In a straight line. Terrain or a wall in its path slows it, a fire slows it more, and the worst decides."""
    east, north = (
        min(max(s.goal_x, -n.edge_x), n.edge_x) - unit.east,
        min(max(s.goal_y, -n.edge_y), n.edge_y) - unit.north,
    )
    step = 0.0
    if abs(east) + abs(north) > SLACK:
        way = length(east, north)
        per_inch = 1 / way
        step = whole = min(s.pace, way)
        x, y = unit.east + step * per_inch * east, unit.north + step * per_inch * north
        for piece in n.pieces:
            is_near = max(abs(piece.x - unit.east), abs(piece.y - unit.north)) <= piece.extent + s.pace
            if is_near and touches(piece, unit.east, unit.north, x, y):
                waits = unit.on_fire == OnFire.WAIT and piece.heat >= n.fear and not holds(piece, unit.east, unit.north)
                step = 0.0 if waits else min(step, max(s.pace * n.factor - max(piece.heat, 0), 0.0))
        for wall in n.walls:
            if bo.crosses(unit.east, unit.north, x, y, wall):
                step = min(step, s.pace * n.factor)
        if n.walk_up and step < whole:
            step = max(step, whole * open_ground(n, unit, x, y))
        unit.to_east, unit.to_north = unit.east + step * per_inch * east, unit.north + step * per_inch * north
    unit.walked = step


def arrive(dice: bo.Dice, n: Armies, s: Battle) -> None:
    """All move at once, so nobody is seen to have moved until all have chosen."""
    for unit in n.units:
        unit.east, unit.north = unit.to_east, unit.to_north
