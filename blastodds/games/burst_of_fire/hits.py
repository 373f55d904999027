"""What a blast does to a soldier in the open: the HE roll, its effect, and the morale check."""

import blastodds as bo
from blastodds.games.burst_of_fire.throwing import Throw

SITE = "from the publisher's site"
# The numbers that matter only to figures in the open.
BYSTANDERS = "radius", "base", "caught", "drift_step", "drift_distance", "drift_direction"


class Effect(bo.Choice):
    KILLED, INJURED, SUPPRESSED = range(3)


class Nerve(bo.Choice):
    HOLDS, SHOCKED, RETREATS, SURRENDERS = range(4)


class Soldier(bo.Figure):
    morale: int


class Harm(bo.Numbers):
    unit = "cm"

    effect: bo.Table[Effect] = bo.elsewhere(
        bo.table("2d6", {"2, 5, 8, 11": Effect.KILLED, "3, 6, 9, 12": Effect.INJURED, "4, 7, 10": Effect.SUPPRESSED}),
        f"The effect of a hit, {SITE}",
    )
    morale: int = bo.assumed(
        8, "A morale check passes on 2D6 at or under this", low=0, plausible=[7, 9], says="morale holds on {} or less"
    )
    injured_penalty: int = bo.elsewhere(2, f"Morale lost by an injured soldier, {SITE}", low=0)
    failed_morale: bo.Table[Nerve] = bo.elsewhere(
        bo.table("2d6", {"2, 5, 8, 11": Nerve.SHOCKED, "3, 6, 9, 12": Nerve.RETREATS, "4, 7, 10": Nerve.SURRENDERS}),
        f"What a failed morale check does, {SITE}",
    )


class Explosive(Harm, Throw):
    he: int = bo.assumed(
        14,
        "HE value: a figure in the blast is hit on 4D6 at or under it",
        low=0,
        plausible=[12, 16],
        label="HE value",
        says="the grenade's HE value is {}",
    )
    radius: bo.Length = bo.assumed(
        5, "Blast radius", low=0, plausible=[4, 7.5], label="blast radius", says="the blast radius is {}"
    )
    base: bo.Length = bo.assumed(
        0, "Diameter of a figure's base", low=0, plausible=["20mm"], label="base size", says="bases are {} across"
    )
    caught: bo.Caught = bo.assumed(
        "touch",
        "How much of a base the blast must cover",
        plausible=["centre", "whole"],
        label="reading of the radius",
        says={
            "touch": "touching the blast is enough",
            "centre": "a figure's centre must be in the blast",
            "whole": "a whole base must be in the blast",
        },
    )
    figures: list[Soldier] = bo.set_up([], "Soldiers in the open near the target")


class Blast(bo.State):
    enemy_hit: int = bo.outcome(0, "Enemies hit by the blast")
    enemy_killed: int = bo.outcome(0, "Enemies killed")
    enemy_injured: int = bo.outcome(0, "Enemies injured, whatever their morale then does")
    enemy_suppressed: int = bo.outcome(0, "Enemies suppressed, whatever their morale then does")
    enemy_casualties: int = bo.outcome(0, "Enemies killed or surrendered")
    friendly_hit: int = bo.outcome(0, "Friends hit by the blast")
    friendly_killed: int = bo.outcome(0, "Friends killed")
    friendly_injured: int = bo.outcome(0, "Friends injured, whatever their morale then does")
    friendly_suppressed: int = bo.outcome(0, "Friends suppressed, whatever their morale then does")
    friendly_casualties: int = bo.outcome(0, "Friends killed or surrendered")

    x: bo.Length = 0
    y: bo.Length = 0


def check_morale(dice: bo.Dice, n: Harm, morale: int, injured: bool) -> Nerve:
    if dice.at_most(2, 6, morale - n.injured_penalty if injured else morale):
        return Nerve.HOLDS
    return dice.draw(n.failed_morale)


def suffer(dice: bo.Dice, n: Harm, morale: int) -> tuple[Effect, Nerve]:
    """The effect of a hit, and what a survivor's morale makes of it."""
    effect = dice.draw(n.effect)
    if effect == Effect.KILLED:
        return effect, Nerve.HOLDS
    return effect, check_morale(dice, n, morale, effect == Effect.INJURED)


def blast(dice: bo.Dice, n: Explosive, s: Blast, soldier: Soldier) -> None:
    if not (bo.caught(soldier, s.x, s.y, n.radius, n.caught) and dice.at_most(4, 6, n.he)):
        return
    effect, nerve = suffer(dice, n, soldier.morale)
    lost = (effect == Effect.KILLED) | (nerve == Nerve.SURRENDERS)
    if soldier.side == bo.Side.ENEMY:
        s.enemy_hit += 1
        s.enemy_killed += effect == Effect.KILLED
        s.enemy_injured += effect == Effect.INJURED
        s.enemy_suppressed += effect == Effect.SUPPRESSED
        s.enemy_casualties += lost
    else:
        s.friendly_hit += 1
        s.friendly_killed += effect == Effect.KILLED
        s.friendly_injured += effect == Effect.INJURED
        s.friendly_suppressed += effect == Effect.SUPPRESSED
        s.friendly_casualties += lost
