"""The movement phase. Each step may change the goal of the unit in hand, and `move` then takes it that way."""

import blastodds as bo
from blastodds.games.generic.battlefield.armies import Armies
from blastodds.games.generic.battlefield.rows import NOBODY, SLACK, Army, InFire, OnFire, Orders, Piece, Unit
from blastodds.games.generic.battlefield.state import Battle
from blastodds.games.generic.battlefield.table import holds, length, nearest_enemy, touches, toward, walled
from blastodds.games.generic.shelter import Gives

CLEAR = 0.5  # how far outside a fire a unit stops
NEAREST = 1.0  # how near it comes to an enemy that it cannot see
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


def closing(n: Armies, unit: Unit) -> tuple[float, float]:
    """Two units that both close each go half of the way."""
    enemy, x, y = nearest_enemy(n, unit, False)
    hidden = walled(n.walls, Gives.FULL, unit.east, unit.north, x, y)
    way = length(x - unit.east, y - unit.north) - (min(unit.close_to, NEAREST) if hidden else unit.close_to)
    if enemy != NOBODY and not n.in_turn and n.units[enemy].orders == Orders.CLOSE:
        way *= 0.5
    return toward(unit.east, unit.north, x, y, max(way, 0.0))


def avoid_fire(dice: bo.Dice, n: Armies, s: Battle, unit: Unit) -> None:
    """A fire hurts only as a turn begins, so in the last turn nobody keeps out of one."""
    if unit.in_fire == InFire.LEAVE and s.turns_played < n.turns:
        for piece in n.pieces:
            if piece.heat >= 0:
                if holds(piece, s.goal_x, s.goal_y):
                    s.goal_x, s.goal_y = just_outside(piece, unit)
                if holds(piece, unit.east, unit.north) and not unit.pinned:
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


def move(dice: bo.Dice, n: Armies, s: Battle, unit: Unit) -> None:
    """In a straight line. Terrain or a wall in its path slows it, a fire slows it more, and the worst decides."""
    goal_x, goal_y = min(max(s.goal_x, -n.edge_x), n.edge_x), min(max(s.goal_y, -n.edge_y), n.edge_y)
    way = length(goal_x - unit.east, goal_y - unit.north)
    step = min(s.pace, way) if way > SLACK else 0.0
    if step:
        east, north = (goal_x - unit.east) / way, (goal_y - unit.north) / way
        x, y = unit.east + step * east, unit.north + step * north
        for piece in n.pieces:
            if touches(piece, unit.east, unit.north, x, y):
                waits = unit.on_fire == OnFire.WAIT and piece.heat >= n.fear and not holds(piece, unit.east, unit.north)
                step = 0.0 if waits else min(step, max(s.pace * n.factor - max(piece.heat, 0), 0.0))
        for wall in n.walls:
            if bo.crosses(unit.east, unit.north, x, y, wall):
                step = min(step, s.pace * n.factor)
        unit.to_east, unit.to_north = unit.east + step * east, unit.north + step * north
    unit.walked = step


def arrive(dice: bo.Dice, n: Armies, s: Battle) -> None:
    """All move at once, so nobody is seen to have moved until all have chosen."""
    for unit in n.units:
        unit.east, unit.north = unit.to_east, unit.to_north
