"""What a unit does about a live marker, as in WarStrike: run, push past it, dive on it or throw it back."""

import blastodds as bo
from blastodds.games.generic.battlefield.armies import Armies
from blastodds.games.generic.battlefield.rows import NOBODY, SLACK, OnGrenade, Unit
from blastodds.games.generic.battlefield.state import Battle
from blastodds.games.generic.battlefield.table import length, nearest_model, toward
from blastodds.games.warstrike.throwing import movement_of

PUSH_TO = 2.0  # how near it comes to the thrower


def react(dice: bo.Dice, n: Armies, s: Battle, unit: Unit) -> None:
    """To the first marker that was thrown at it. A unit that dives or throws back stays where it is."""
    is_answered = False
    for marker in unit.threats:
        if (marker.thrown_at == unit.index) & (not is_answered):
            gap, far = length(marker.from_x - unit.east, marker.from_y - unit.north), 0.0
            if unit.on_grenade == OnGrenade.RUN:
                far, unit.ran = -unit.move if gap > SLACK else 0.0, True
            elif unit.on_grenade == OnGrenade.PUSH:
                far = max(gap - PUSH_TO, 0.0)
            s.goal_x, s.goal_y = toward(unit.east, unit.north, marker.from_x, marker.from_y, far)
            is_answered = True


def handle_markers(dice: bo.Dice, n: Armies, s: Battle, unit: Unit) -> None:
    """The nearest model goes to each. It throws one back toward the thrower, as far as its own move leaves it."""
    if unit.on_grenade == OnGrenade.DIVE or unit.on_grenade == OnGrenade.THROW_BACK:
        for marker in unit.threats:
            if marker.thrown_at == unit.index:
                model, walk = nearest_model(unit, marker.at_x, marker.at_y)
                if unit.on_grenade == OnGrenade.DIVE:
                    marker.diver = model if walk <= unit.move + SLACK and dice.chance(unit.leadership) else NOBODY
                elif walk <= 2 * unit.move + SLACK:
                    reach = marker.weapon.reaches[movement_of(walk, n.advance)]
                    x, y, to_x, to_y = marker.at_x, marker.at_y, marker.from_x, marker.from_y
                    marker.at_x, marker.at_y = toward(x, y, to_x, to_y, min(reach, length(to_x - x, to_y - y)))
                    marker.from_x, marker.from_y = x, y


def keep_clear(dice: bo.Dice, n: Armies, s: Battle, unit: Unit) -> None:
    """A unit that runs from grenades does not walk up to one that was thrown at a place."""
    if unit.on_grenade == OnGrenade.RUN and not unit.ran:
        way = length(s.goal_x - unit.east, s.goal_y - unit.north)
        x, y = toward(unit.east, unit.north, s.goal_x, s.goal_y, min(way, s.pace))
        for marker in unit.threats:
            is_near = length(marker.at_x - x, marker.at_y - y) <= unit.extent + 0.5 * marker.weapon.size
            if marker.owner.has_mark & (marker.shots_due > 0) & is_near:
                s.goal_x, s.goal_y = unit.east, unit.north
