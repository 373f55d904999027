"""A barrage and two battles, each beside a Numba loop that knows only the rules which that job uses."""

import math
from functools import partial

import numpy as np
from hand_loops import PAIRS, Pair, by_hand, die, uniform
from numba import njit

import blastodds as bo

NAMES = "barrage", "assault", "wildfire"
REACH = 3 / 2 + 25 / 25.4 / 2  # from the middle of a template to that of a base which it touches
SLACK = 1e-9

BARRAGE = bo.load("generic.blast").using(figures=bo.ranks(10), shots=3, chain="3+", save="5+", damage="d3", wounds=2)


@by_hand(BARRAGE, "enemy_casualties", target=2)
def barrage_by_hand(state, work):
    work[:10], fallen = 0, 0
    for _ in range(3):
        east = north = 0.0
        if die(state, 3) > 1:
            bearing, far = math.tau * uniform(state), die(state, 6) + die(state, 6)
            east, north = far * math.sin(bearing), far * math.cos(bearing)
        for figure in range(10):
            across, along = 1.5 * (figure % 5 - 2) - east, 1.5 * (figure // 5) - north
            if across * across + along * along <= REACH * REACH:
                work[figure] += (die(state, 9) <= 4) * die(state, 3)
    for figure in range(10):
        fallen += work[figure] >= 2
    return fallen


# Both battles are fought for the middle of the table, with these rifles and grenades.
MOVE, CLOSE_TO, THROWERS, NERVE = 6, 6, 2, 0.7
RIFLE = {"name": "rifle", "range": 24, "hit": "1/2", "kill": "1/3"}
GRENADE = {"name": "grenade", "range": 8, "hit": "1/2", "kill": "1/3", "template": 3, "drift": 3, "directions": 8}
GRENADE |= {"fuse": 1, "incendiary": True}
DRIFTS = 3 * np.array([bo.heading(way / 8) for way in range(8)])
ORDERS = HOLD, ADVANCE, CLOSE = "hold", "advance", "close"
UNIT = np.dtype(
    [(name, float) for name in ("x", "y", "to_x", "to_y", "aim_x", "aim_y")]
    + [(name, int) for name in ("is_blue", "orders", "models", "grenades", "left", "began", "thrown", "hit")]
)
PIECE = np.dtype([("x", float), ("y", float), ("radius", float), ("is_flammable", int), ("heat", int)])
inlined = njit(_nrt=False, forceinline=True, error_model="numpy")


@inlined
def holds(piece, x, y):
    return (x - piece.x) ** 2 + (y - piece.y) ** 2 <= (piece.radius + SLACK) ** 2


@inlined
def burn_roll(state, piece):
    first, second = die(state, 6), die(state, 6)
    return max(first, second) if piece.is_flammable and first != second else first - second


@inlined
def nearest(units, unit):
    found, least = -1, 1e9
    for index in range(len(units)):
        other = units[index]
        squared = (other.x - unit.x) ** 2 + (other.y - unit.y) ** 2
        if other.is_blue != unit.is_blue and other.left and squared < least - SLACK:
            found, least = index, squared
    return found, math.sqrt(least)


@inlined
def move(units, pieces, unit):
    east, north, way = -unit.x, -unit.y, 0.0
    if unit.orders == 1:
        way = gap = math.sqrt(east * east + north * north)
    elif unit.orders == 2:
        index, gap = nearest(units, unit)
        if index >= 0:
            enemy = units[index]
            east, north, way = east + enemy.x, north + enemy.y, (gap - CLOSE_TO) / (1 + (enemy.orders == 2))
    if way > SLACK:
        east, north, step = east / gap, north / gap, min(way, MOVE)
        whole = step
        for index in range(len(pieces)):
            piece = pieces[index]
            along = min(max((piece.x - unit.x) * east + (piece.y - unit.y) * north, 0.0), whole)
            if holds(piece, unit.x + along * east, unit.y + along * north):
                step = min(step, max(MOVE / 2 - max(piece.heat, 0), 0.0))
        unit.to_x, unit.to_y = unit.x + step * east, unit.y + step * north


@inlined
def explode(state, units, pieces, places, x, y):
    """A unit's `hit` gets a bit for each model that falls."""
    if die(state, 2) == 1:
        way = die(state, 8) - 1
        x, y = x + DRIFTS[way, 0], y + DRIFTS[way, 1]
    for index in range(len(units)):
        unit = units[index]
        for model in range(unit.left):
            across, along = unit.x + places[index, model, 0] - x, unit.y + places[index, model, 1] - y
            if across * across + along * along <= (REACH + SLACK) ** 2:
                unit.hit |= (die(state, 3) == 1) << model
    for index in range(len(pieces)):
        piece = pieces[index]
        if piece.heat <= 0 and holds(piece, x, y):
            roll = burn_roll(state, piece)
            piece.heat = roll if roll > 0 else piece.heat


@inlined
def shoot(state, units, unit, radius, turns_left):
    index, gap = nearest(units, unit)
    if index < 0 or gap > 24 + SLACK:
        return
    enemy = units[index]
    if gap <= 8 + SLACK and turns_left:
        to_go = math.sqrt(unit.x**2 + unit.y**2) - radius
        if unit.orders != 1 or to_go <= MOVE * (turns_left - 1) + SLACK:
            unit.thrown, unit.aim_x, unit.aim_y = min(THROWERS, unit.left, unit.grenades), enemy.x, enemy.y
            unit.grenades -= unit.thrown
    for _ in range(unit.left - unit.thrown):
        enemy.hit += die(state, 6) == 1


@inlined
def play_turn(state, units, pieces, places, radius, turns_left):
    """The blue models killed, and whether both sides are still on the table."""
    count, killed, sides = len(units), 0, 0
    for index in range(count):
        unit, heat = units[index], 0
        unit.began = unit.left
        for place in range(len(pieces)):
            if pieces[place].heat > heat and holds(pieces[place], unit.x, unit.y):
                heat = pieces[place].heat
        for _ in range(unit.began if heat else 0):  # armour 5 and toughness 3
            unit.left -= die(state, 100) <= min(5 + heat, 10) * (2 + heat)
    for index in range(count):
        if units[index].left and not units[index].thrown:
            move(units, pieces, units[index])
    for index in range(count):
        units[index].x, units[index].y = units[index].to_x, units[index].to_y
    for index in range(count):
        for _ in range(units[index].thrown):
            explode(state, units, pieces, places, units[index].aim_x, units[index].aim_y)
    for index in range(count):
        unit = units[index]
        unit.thrown = 0
        while unit.hit:
            unit.hit, unit.left = unit.hit & unit.hit - 1, unit.left - 1
    for index in range(count):
        if units[index].left:
            shoot(state, units, units[index], radius, turns_left)
    for index in range(count):
        unit = units[index]
        unit.left, unit.hit = max(unit.left - unit.hit, 0), 0
        killed += unit.is_blue * (unit.began - unit.left)
        if 0 < unit.left < unit.began and 2 * unit.left <= unit.models and uniform(state) >= NERVE:
            unit.left = 0
        sides |= (unit.left > 0) << unit.is_blue
    for index in range(len(pieces)):
        if pieces[index].heat >= 0:
            pieces[index].heat = max(burn_roll(state, pieces[index]), -1)
    return killed, sides == 3


@njit
def battles(army, ground, places, turns, radius, trials):
    """The mean of the blue models killed. Who wins is left out, which only flatters this loop."""
    state, units, pieces, tally = np.ones(1, np.uint64), army.copy(), ground.copy(), np.zeros(64)
    for _ in range(trials):
        for index in range(len(army)):
            units[index] = army[index]
        for index in range(len(ground)):
            pieces[index].heat = ground[index].heat
        lost = 0
        for turn in range(1, turns + 1):
            killed, goes_on = play_turn(state, units, pieces, places, radius, turns - turn)
            lost += killed
            if not goes_on:
                break
        tally[lost] += 1
    return (tally * np.arange(64)).sum() / trials


def battle(units, pieces, turns, radius):
    """A unit is (side, x, y, models, grenades, orders), and a piece (x, y, size, is flammable, is alight)."""
    army, places, rows = np.zeros(len(units), UNIT), np.zeros((len(units), 10, 2)), []
    for index, (side, x, y, models, grenades, orders) in enumerate(units):
        army[index] = x, y, x, y, 0, 0, side == "blue", ORDERS.index(orders), models, grenades, models, 0, 0, 0
        for model in range(models):  # in ranks of five, with the last one centred
            rank, behind = model // 5, 1.5 if side == "blue" else -1.5
            places[index, model] = 1.5 * (model % 5) - 0.75 * (min(models - 5 * rank, 5) - 1), behind * rank
        carries = f"rifle, {grenades} grenade" if grenades else "rifle"
        rows.append({"side": side, "x": x, "y": y, "models": models, "carries": carries, "orders": orders})
    ground = np.array([(x, y, size / 2, burns, 3 if lit else -1) for x, y, size, burns, lit in pieces], PIECE)
    rule = bo.load("generic.battle").using(
        units=rows,
        weapons=[RIFLE, GRENADE | {"incendiary": bool(pieces)}],
        pieces=[
            {"x": x, "y": y, "size": size, "terrain": "flammable" if burns else "normal", "alight": lit}
            for x, y, size, burns, lit in pieces
        ],
        objective={"x": 0, "y": 0},
        objective_radius=radius,
        turns=turns,
        close_to=CLOSE_TO,
        morale=NERVE,
        start_strength=3,
    )
    return Pair(rule, partial(battles, army, ground, places, turns, radius), "blue_lost", target=2)


PAIRS["assault"] = battle([("red", 2, -16, 10, 3, ADVANCE), ("blue", 0, 1, 7, 0, HOLD)], [], turns=4, radius=3)
PAIRS["wildfire"] = battle(
    [
        ("red", -5, -16, 9, 2, CLOSE),
        ("red", 7, -19, 6, 0, CLOSE),
        ("blue", 1, 2, 8, 0, HOLD),
        ("blue", -9, 15, 7, 1, ADVANCE),
    ],
    [(1, 1, 8, True, False), (6, -10, 4, False, True), (-8, 7, 5, False, False)],
    turns=6,
    radius=6,
)
