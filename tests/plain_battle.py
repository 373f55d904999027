"""The core of a battle, played one game at a time in plain Python. Points are complex numbers, east + north·i."""

import cmath
import math
from types import SimpleNamespace

EPS = 1e-9


def ranks(models, side):
    rows = [min(5, models - first) for first in range(0, models, 5)]
    back = 1j if side == "blue" else -1j
    return [1.5 * (file - (wide - 1) / 2 + back * row) for row, wide in enumerate(rows) for file in range(wide)]


def burn_roll(rng, piece):
    first, second = rng.randint(1, 6), rng.randint(1, 6)
    return (max(first, second) * (first != second)) if piece.flammable else first - second


def inside(piece, point):
    return abs(point - piece.at) <= piece.radius + EPS


def on_path(piece, start, end):
    along = min(max(((piece.at - start) / (end - start)).real, 0), 1)
    return inside(piece, start + along * (end - start))


def nearest(unit, units):
    enemies = [other for other in units if other.side != unit.side and other.left]
    return min(enemies, key=lambda other: round(abs(other.at - unit.at), 9), default=None)


def wanted(unit, units, markers, goal):
    """The move that it would like to make."""
    unit.ran = False
    for marker in markers:
        if marker.target is unit and unit.on_grenade == "run":
            unit.ran, away = True, unit.at - marker.source
            return 6 * away / abs(away) if abs(away) > EPS else 0
    if any(marker.thrower is unit for marker in markers):
        return 0
    if unit.orders != "close":
        return (goal if unit.orders == "advance" else unit.home) - unit.at
    if not (enemy := nearest(unit, units)) or (gap := abs(enemy.at - unit.at)) <= 6:
        return 0
    return (enemy.at - unit.at) / gap * (gap - 6) / (2 if enemy.orders == "close" else 1)


def moved(unit, way, pieces):
    if abs(way) <= EPS:
        return unit.at
    heading, far = way / abs(way), min(abs(way), 6)
    for piece in [piece for piece in pieces if on_path(piece, unit.at, unit.at + far * heading)]:
        heat = piece.heat or 0
        if unit.on_fire == "wait" and heat >= 3 and not inside(piece, unit.at):
            return unit.at
        far = min(far, max(3 - heat, 0))
    return unit.at + far * heading


def explode(rng, markers, units, pieces, grenade):
    dead = set()
    for marker in markers:
        at = marker.at
        if rng.random() >= grenade["hit"]:
            at += grenade["drift"] * 1j * cmath.exp(math.tau * 1j * rng.randrange(8) / 8)
        for unit in units:
            for place, offset in enumerate(unit.places[: unit.left]):
                is_caught = abs(unit.at + offset - at) <= (grenade["template"] + 25 / 25.4) / 2 + EPS
                if is_caught and rng.random() < grenade["kill"]:
                    dead.add((unit.name, place))
        for piece in pieces:
            if grenade["incendiary"] and not piece.heat and inside(piece, at) and (roll := burn_roll(rng, piece)) > 0:
                piece.heat, piece.burnt = roll, True
    for unit in units:
        unit.left -= sum(name == unit.name for name, _ in dead)


def play(rng, units, weapons, objective, objective_radius, pieces, turns):
    """Morale is 7 or less on a D10, and a miss goes in one of 8 directions."""
    (rifle, grenade), goal = weapons, complex(objective["x"], objective["y"])
    habits = {"orders": "hold", "on_grenade": "stand", "on_fire": "through"}
    units = [SimpleNamespace(**habits | row) for row in units]
    for unit in units:
        unit.at = unit.home = complex(unit.x, unit.y)
        unit.left, unit.places = unit.models, ranks(unit.models, unit.side)
        unit.grenades = int(unit.carries.split()[1]) if "grenade" in unit.carries else 0
    pieces = [
        SimpleNamespace(
            at=complex(row["x"], row["y"]),
            radius=row["size"] / 2,
            flammable=row.get("terrain") == "flammable",
            heat=3 if row.get("alight") else None,
            burnt=row.get("alight", False),
        )
        for row in pieces
    ]
    markers, lost, fled = [], {"red": 0, "blue": 0}, {"Reds": 0, "Blues": 0}
    for turn in range(1, turns + 1):
        for unit in units:
            unit.before = unit.left
            if heat := max((piece.heat or 0 for piece in pieces if inside(piece, unit.at)), default=0):
                rolls = [(rng.randint(1, 10), rng.randint(1, 10)) for _ in range(unit.left)]
                unit.left -= sum(save > 5 - heat and kill <= min(2 + heat, 9) for save, kill in rolls)
        ends = [moved(unit, wanted(unit, units, markers, goal), pieces) for unit in units]
        for unit, end in zip(units, ends, strict=True):
            unit.at = end
        explode(rng, markers, units, pieces, grenade)
        markers, shot = [], []
        for unit in units:
            if unit.left and not unit.ran and (enemy := nearest(unit, units)):
                gap, to_go = abs(enemy.at - unit.at), abs(goal - unit.at) - objective_radius
                is_late = turn == turns or (unit.orders == "advance" and to_go > 6 * (turns - turn - 1) + EPS)
                throwers = 0 if is_late or gap > grenade["range"] + EPS else min(2, unit.left, unit.grenades)
                unit.grenades -= throwers
                markers += [SimpleNamespace(at=enemy.at, source=unit.at, target=enemy, thrower=unit)] * throwers
                for _ in range(unit.left - throwers if gap <= rifle["range"] + EPS else 0):
                    shot += [enemy] * (rng.random() < rifle["hit"] and rng.random() < rifle["kill"])
        for unit in shot:
            unit.left = max(unit.left - 1, 0)
        for unit in units:
            lost[unit.side] += unit.before - unit.left
            if unit.left < unit.before and 2 * unit.left <= unit.models and rng.randint(1, 10) > 7:
                fled[unit.name], unit.left = unit.left, 0
        for piece in pieces:
            if piece.heat is not None:
                piece.heat = roll if (roll := burn_roll(rng, piece)) >= 0 else None
        if len(sides := {unit.side for unit in units if unit.left}) < 2:
            break
    counted = [unit for unit in units if len(sides) < 2 or abs(unit.at - goal) <= objective_radius + EPS]
    lead = sum(unit.left if unit.side == "red" else -unit.left for unit in counted)
    found = {"winner == red": lead > 0, "winner == blue": lead < 0, "turns_played": turn}
    found |= {f"{side}_lost": count for side, count in lost.items()}
    return found | {f"{name}.fled": fled[name] for name in ("Reds", "Blues")} | {"burnt": sum(p.burnt for p in pieces)}
