"""The accuracy roll, and the drift of a miss. All four rules share this."""

import blastodds as bo
from blastodds.games._compass import Compass

CREDIT = "Burst of Fire, by Tankette Publishing"


class Need(bo.Choice):
    """An entry of an accuracy table: the word "automatic", or the most that the accuracy roll may show."""

    AUTOMATIC = AUTO = 10**9
    vars().update({typed: total for total in range(101) for typed in (f"{total}", f"{total}.0")})


class Aim(bo.Numbers):
    accuracy_roll: bo.Roll = bo.stated(
        "4d6", "Rolled at or under the accuracy table", label="accuracy roll", says="accuracy is rolled on {}"
    )
    need: int = bo.derived()

    def aim(self, table: bo.RangeBands[Need], distance: float) -> None:
        self.need = need = table.at(distance)
        lowest, highest = self.accuracy_roll.totals[0], self.accuracy_roll.totals[-1]
        if need != Need.AUTOMATIC and not lowest - 1 <= need <= highest:
            raise bo.RuleError(
                f"{table.name} needs {need.word} at {distance:g} cm, but accuracy_roll is {self.accuracy_roll}, which "
                f'shows {lowest} to {highest}. Give a table for those dice, with "automatic" for no roll.'
            )


GROUND = bo.assumed(
    {5: "automatic", 10: 18, 15: 16, 20: 14, 25: 12},
    "Needed on 4D6 for a square, a window or a still open top; the text gives only the first band and the 25 cm limit",
    plausible=[{5: "automatic", 10: 16, 15: 14, 20: 12, 25: 10}, {5: "automatic", 10: 20, 15: 18, 20: 16, 25: 14}],
    label="accuracy table",
    says="my stand-in for the accuracy table is about right",
)
OPENING = bo.assumed(
    {5: 13, 10: 11},
    "Needed on 4D6 for a hatch or a bunker; the text gives only the 10 cm limit",
    plausible=[{5: 11, 10: 9}, {5: 15, 10: 13}],
    label="hatch table",
    says="my stand-in for the hatch's accuracy table is about right",
)


class Throw(Aim):
    unit = "cm"

    distance: bo.Length = bo.set_up(15, "From the thrower to the target", low=0, says="he attacks from {}")
    aim_x: bo.Length = bo.set_up(0, "The target's place, east")
    aim_y: bo.Length = bo.set_up(0, "The target's place, north")
    drift_step: bo.Length = bo.assumed(
        2,
        "How far a miss drifts for each pip of a D6",
        low=0,
        plausible=[1, 3],
        label="drift",
        says="a miss drifts {} a pip",
    )
    drift_distance: bo.Table[bo.Length] | None = bo.set_up(None, "A D6 table of lengths, to use in place of drift_step")
    drift_direction: bo.Table[Compass] = bo.assumed(
        bo.table("8d6", {total: Compass(total % 8) for total in range(8, 49)}),
        "Which way a miss drifts: the 8D6 total modulo 8, clockwise from north",
        plausible=[{f"{8 + 5 * way}-{12 + 5 * way + (way == 7)}": Compass(way).word for way in range(8)}],
        label="drift table",
        says="my stand-in for the drift table is about right",
    )

    drift: bo.Table[float] = bo.derived()

    def prepare(self) -> None:
        lengths = self.drift_distance or bo.table("d6", {pips: pips * self.drift_step for pips in range(1, 7)})
        self.drift = bo.Table(lengths.roll or bo.Roll("d6"), lengths.bands, "drift_distance")
        for band in self.drift.bands:
            if band.result < 0:
                raise bo.RuleError(f"drift_distance is {band.result:g} cm on a {band.label}. It must be at least 0.")


class Thrown(bo.State):
    on_target: bool = bo.outcome(False, "The grenade does not drift")

    x: bo.Length = 0
    y: bo.Length = 0


def throw(dice: bo.Dice, n: Throw, s: Thrown) -> None:
    s.on_target, s.x, s.y = landing(dice, n)


def landing(dice: bo.Dice, n: Throw) -> tuple[bool, float, float]:
    """Whether the throw is on target, and where it comes down."""
    if dice.draw_at_most(n.accuracy_roll, n.need):
        return True, n.aim_x, n.aim_y
    drift = dice.draw(n.drift)
    east, north = bo.heading(dice.draw(n.drift_direction) / 8)
    return False, n.aim_x + drift * east, n.aim_y + drift * north
