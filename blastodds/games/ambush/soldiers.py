"""Soldiers, and what an explosion does to one."""

import blastodds as bo
from blastodds.games.ambush.checks import Game, Stance, damage_row

READINGS = ["A second wound incapacitates, and a 9 fails a Perception Check, as in the rulebook."]


class Damage(bo.Choice):
    NOTHING, PANIC, WOUND_OR_PANIC, WOUND, INCAPACITATED, KILLED = range(6)


GRENADE_INSIDE = damage_row(
    "a grenade indoors", panic="0-2", wound_or_panic="3-4", wound="5-6", incapacitated="7-8", killed="9"
)


class Soldier(bo.Row):
    """An empty cell takes the rule's number of the same name."""

    hex: str = "target"
    side: bo.Side = bo.Side.ENEMY
    stance: Stance
    wounded: bool
    perception: int = bo.set_up(4, low=0)
    aware: bool = True
    has_turn: bool = False
    panicked: bool = False
    in_vehicle: bool = False
    name: str = ""


class Squad(Game):
    stance: Stance = bo.set_up("standing", "A soldier's stance")
    wounded: bool = bo.set_up(False, "A soldier is already wounded")
    perception: int = bo.assumed(
        4, "A soldier's Perception", low=0, plausible=[2, 6], label="Perception", says="soldiers have Perception {}"
    )


def harm(result: Damage, prone: bool, wounded: bool) -> Damage:
    """What a result of the damage table comes to for this soldier."""
    if result == Damage.WOUND_OR_PANIC:
        result = Damage.PANIC if prone else Damage.WOUND
    return Damage.INCAPACITATED if wounded and result == Damage.WOUND else result
