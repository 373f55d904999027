"""The shooting phase. Casualties stay on the table until everyone has fired."""

import math

import blastodds as bo
from blastodds.games.generic import guns
from blastodds.games.generic.battlefield.armies import Armies
from blastodds.games.generic.battlefield.casualties import acts
from blastodds.games.generic.battlefield.rows import NOBODY, Firearm, Marker, Matchup, Unit
from blastodds.games.generic.battlefield.state import Battle
from blastodds.games.generic.battlefield.table import in_cover, nearest_enemy, walled
from blastodds.games.generic.battlefield.throwing import reach_of
from blastodds.games.generic.boards import Gives
from blastodds.games.generic.outlines import Template


def take_aim(dice: bo.Dice, n: Armies, s: Battle, unit: Unit) -> None:
    """At the nearest enemy that it can see. A unit that ran does not shoot, and each pin silences one model."""
    unit.firing, unit.target = 0, NOBODY
    if acts(n, s, unit):
        # Two calls, so that a table with no walls does not pay for them.
        unit.target, squared = nearest_enemy(n, unit, True) if len(n.walls) else nearest_enemy(n, unit, False)
        unit.gap = math.sqrt(squared)
        unit.firing = 0 if unit.ran else max(unit.left - unit.pinned, 0)
        unit.hands, unit.pinned = unit.throwers, 0


def look(dice: bo.Dice, n: Armies, s: Battle, unit: Unit) -> None:
    """Whether its target is in cover, and whether smoke lies between them."""
    if unit.target != NOBODY:
        x, y = n.units[unit.target].east, n.units[unit.target].north
        unit.target_in_cover = walled(n.walls, Gives.HALF, unit.east, unit.north, x, y) | in_cover(n, x, y)
        unit.obscured = False
        for marker in n.markers:
            if marker.weapon.smoke and marker.cloud:
                unit.obscured |= through_cloud(s, marker, unit.east, unit.north, x, y)


def through_cloud(s: Battle, marker: Marker, x1: float, y1: float, x2: float, y2: float) -> bool:
    weapon, x, y = marker.weapon, marker.cloud_x, marker.cloud_y
    if weapon.template_shape == Template.TEARDROP:
        return bo.through_teardrop(x1, y1, x2, y2, x, y, s.breeze_x, s.breeze_y, weapon.size, weapon.width)
    return bo.through_circle(x1, y1, x2, y2, x, y, 0.5 * weapon.size)


def shoot(dice: bo.Dice, n: Armies, s: Battle, gun: Firearm) -> None:
    """Where each attack kills one model or none, the whole volley is one roll. Otherwise `shoot_once` goes on."""
    unit, weapon = gun.owner, gun.weapon
    if (unit.firing > 0) & (unit.target != NOBODY) & (unit.gap <= reach_of(n, unit, weapon)):
        firers = min(gun.carriers or unit.models, unit.firing, gun.rounds)
        if gun.carriers or gun.is_limited:
            unit.firing -= firers
            gun.rounds -= firers if gun.is_limited else 0
        attacks = firers * weapon.most_attacks
        if weapon.attack_roll is not None:
            attacks = 0
            for _ in range(firers):
                attacks += dice.draw(weapon.attack_roll)
        if unit.obscured:
            attacks -= dice.binomial(attacks, n.smoke_spoils)
        for foe in gun.foes:
            if foe.owner.index == unit.target:
                if not foe.at_once:
                    s.attacks_left = attacks
                elif unit.target_in_cover:  # two calls, since a chance that is the same in every trial is quicker
                    foe.owner.shot_down += dice.binomial(attacks, foe.killing_in_cover)
                else:
                    foe.owner.shot_down += dice.binomial(attacks, foe.killing)


def has_fired(n: Armies, s: Battle, gun: Firearm) -> bool:
    return (s.attacks_left == 0) & (not s.extra_hit)


def shoot_once(dice: bo.Dice, n: Armies, s: Battle, gun: Firearm) -> None:
    s.attacks_left -= not s.extra_hit
    for foe in gun.foes:
        if foe.owner.index == gun.owner.target:
            _, wounds, s.extra_hit = guns.shoot(dice, gun.weapon, foe, gun.owner.target_in_cover, s.extra_hit)
            take_wounds(foe, wounds, gun.weapon.spill)


def take_wounds(foe: Matchup, wounds: int, spill: bool) -> None:
    """The rearmost model is finished before the next."""
    unit = foe.owner
    while wounds > 0 and unit.shot_down < unit.left:
        model = unit.places[unit.left - unit.shot_down - 1]
        over = model.lost + wounds - unit.wounds
        model.lost = 0 if over >= 0 else model.lost + wounds
        unit.shot_down += over >= 0
        wounds = over if spill else 0
