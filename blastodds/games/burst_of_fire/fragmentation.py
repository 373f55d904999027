"""An anti-personnel grenade thrown at a square, over open-topped cover, or through a window."""

import blastodds as bo
from blastodds.games.burst_of_fire import hits
from blastodds.games.burst_of_fire.throwing import CREDIT, GROUND, Need, Thrown, throw


class Target(bo.Choice):
    GROUND, WINDOW = range(2)


class Soldier(hits.Soldier):
    indoors: bool | None = None  # of a throw at a window; with none, the enemies are in and the friends are out

    reached_on_target: bool = bo.derived(True)
    reached_by_miss: bool = bo.derived(True)


class Numbers(hits.Explosive):
    target: Target = bo.set_up("ground", "What it is thrown at; open-topped cover counts as ground")
    accuracy: bo.RangeBands[Need] = GROUND
    opening_accuracy: bo.RangeBands[Need] | None = bo.set_up(
        None, "A table of its own for a window; with none, a window is an ordinary throw"
    )
    figures: list[Soldier] = bo.set_up(bo.line(5, spacing=3), "Who stands where")  # type: ignore[assignment]

    def prepare(self) -> None:
        super().prepare()
        own_table = self.opening_accuracy if self.target == Target.WINDOW else None
        self.aim(own_table or self.accuracy, self.distance)
        if self.target == Target.WINDOW:
            for soldier in self.figures:
                indoors = soldier.side == bo.Side.ENEMY if soldier.indoors is None else soldier.indoors
                soldier.reached_on_target, soldier.reached_by_miss = indoors, not indoors


class Grenade(hits.Blast, Thrown):
    pass


def blast(dice: bo.Dice, n: Numbers, s: Grenade, soldier: Soldier) -> None:
    if soldier.reached_on_target if s.on_target else soldier.reached_by_miss:
        hits.blast(dice, n, s, soldier)


grenade = bo.Rule(
    Numbers,
    Grenade,
    throw,
    bo.each("figures", blast),
    name="burst_of_fire.grenade",
    about="A hand grenade lands or drifts. Each figure in the blast may be hit, and each survivor checks morale.",
    credit=CREDIT,
    readings=[
        "Each figure in the blast makes its own HE roll, and each survivor of a hit its own morale check.",
        "A grenade that goes through a window reaches only those indoors, and one that misses only those outside.",
    ],
)
