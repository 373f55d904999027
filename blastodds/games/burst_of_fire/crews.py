"""A vehicle's crew, whose results are pooled, and its morale."""

import blastodds as bo
from blastodds.games.burst_of_fire.hits import Explosive, Harm, Nerve, check_morale

READING = "Those left of a crew check morale one by one, and every two who are shocked make one surrender."


class Manned(Harm):
    crew: int = bo.set_up(
        4, "Crew and passengers", low=0, high=100, label="size of the crew", says="the crew is {} strong"
    )


class Crewed(Manned, Explosive):
    distance: bo.Length = bo.set_up(10, "From the thrower to the target", low=0, says="he attacks from {}")


class Crew(bo.State):
    placed: bool = bo.outcome(False, "The throw is on target")
    crew_killed: int = bo.outcome(0, "Crew killed")
    crew_surrendered: int = bo.outcome(0, "Crew who surrender")
    crew_retreated: int = bo.outcome(0, "Crew who retreat")
    destroyed: bool = bo.outcome(False, "The target is destroyed")
    immobilised: bool = bo.outcome(False, "The vehicle is immobilised")

    shaken: int = bo.scratch(0)  # how many have yet to check morale
    hurt: bool = bo.scratch(False)  # the next of them checks as injured
    shock: bool = bo.scratch(False)  # a token that waits for its pair


def crew_morale(dice: bo.Dice, n: Manned, s: Crew, member: int) -> None:
    if s.shaken > 0:
        nerve = check_morale(dice, n, n.morale, s.hurt)
        shocked = nerve == Nerve.SHOCKED
        s.crew_surrendered += (nerve == Nerve.SURRENDERS) | (shocked & s.shock)
        s.crew_retreated += nerve == Nerve.RETREATS
        s.shaken, s.hurt, s.shock = s.shaken - 1, False, s.shock != shocked
