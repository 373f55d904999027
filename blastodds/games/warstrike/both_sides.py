"""A grenade between two units that both choose: throw or shoot and where to aim, and then how to react."""

from collections.abc import Iterator

import blastodds as bo
from blastodds.games.warstrike import fragmentation, hits
from blastodds.games.warstrike.reactions import Model

UNITS = [bo.ranks(10, spacing=1.5), bo.line(5, spacing=1.5, y=-8, side="friend")]
REACTIONS = {
    "stand": "stand",
    "run": "dodge",
    "push through": "push",
    "dive on it": "dive",
    "throw it back": "throw_back",
}
GAIN = "enemy_casualties - friendly_casualties + position_worth * position_lost"


class Numbers(fragmentation.Numbers):
    figures: list[Model] = bo.set_up(UNITS, "Who stands where", label="formation")
    position_worth: float = bo.assumed(
        1,
        "Models that the enemy would give up to keep its position",
        low=0,
        plausible=[0.5, 2],
        label="worth of the position",
        says="the position is worth {} model{s}",
    )

    def cannot_matter(self) -> Iterator[str]:
        """Any number may decide a pick, even if the option that it bears on is not taken."""
        yield from ()


class Duel(fragmentation.Blast):
    position_lost: bool = bo.outcome(False, "The enemy leaves its position, by running or by pushing through")


def leave(dice: bo.Dice, n: Numbers, s: Duel) -> None:
    s.position_lost = n.leaves[fragmentation.scene_of(n, s)]


duel = (
    bo.Rule(
        Numbers,
        Duel,
        *fragmentation.STEPS,
        leave,
        name="warstrike.duel",
        about="A unit chooses to throw a grenade or shoot, and where to aim. The enemy then chooses its reaction.",
        credit=hits.CREDIT,
        readings=["A unit loses its position whether it runs away or pushes through.", *fragmentation.READINGS],
    )
    .wanting(thrower=GAIN, enemy=f"-({GAIN})")
    .picking("thrower", declare={"throw": True, "shoot": False}, aim_y={"front rank": 0, "between the ranks": 0.75})
    .picking("enemy", reaction=REACTIONS)
)
