"""The Throw Difficulty, the roll against it, and the scatter of a failure."""

import blastodds as bo
from blastodds.games._compass import Compass
from blastodds.games.rpg.tables import row_for


class Range(bo.Choice):
    CLOSE, MEDIUM, LONG, EXTREME = range(4)


class Situation(bo.Choice):
    OPEN_GROUND, BEHIND_COVER, UNSEEN, SMALL_TARGET, PRONE = range(5)


class Diagonals(bo.Choice):
    STRAIGHT, SQUARES = range(2)


class RangePenalty(bo.Row):
    range: Range
    penalty: int


class Modifier(bo.Row):
    situation: Situation
    modifier: int


RANGE_PENALTIES = [{"range": band.word, "penalty": 10 * band} for band in Range]
MODIFIERS = [
    {"situation": "open_ground", "modifier": -2},
    {"situation": "behind_cover", "modifier": 2},
    {"situation": "unseen", "modifier": 5},
    {"situation": "small_target", "modifier": 5},
    {"situation": "prone", "modifier": 2},
]


class Throw(bo.Numbers):
    unit = "m"

    attack: bo.Roll = bo.elsewhere("d20", "Rolled with perception and skill added, by a later revision of the page")
    perception: int = bo.assumed(
        2,
        "The thrower's Perception modifier",
        plausible=[0, 4],
        label="Perception",
        says="the thrower's Perception modifier is {}",
    )
    skill: int = bo.assumed(
        3, "The thrower's skill bonus", plausible=[1, 5], label="skill bonus", says="the thrower's skill bonus is {}"
    )
    difficulty: int = bo.stated(15, "The Throw Difficulty (TD) before range and situation")
    range: Range = bo.set_up("close", "The range band of the throw", says="the range is {}")
    range_penalties: list[RangePenalty] = bo.stated(RANGE_PENALTIES, "What each range adds to the TD")
    rem_cap: int = bo.stated(5, "The most that perception takes off the range penalty", low=0)
    negative_rem: bool = bo.assumed(
        False,
        "A negative perception adds to the range penalty",
        plausible=[True],
        label="effect of poor Perception",
        says={
            True: "poor Perception adds to the range penalty",
            False: "poor Perception does not add to the range penalty",
        },
    )
    open_ground: bool = bo.set_up(False, "The aim is in the open")
    behind_cover: bool = bo.set_up(False, "The aim is behind cover")
    unseen: bool = bo.set_up(False, "The thrower cannot see the aim")
    small_target: bool = bo.set_up(False, "The aim is a window or a gap")
    prone: bool = bo.set_up(False, "The thrower is lying down")
    modifiers: list[Modifier] = bo.stated(MODIFIERS, "What each situation adds to the TD")
    wind: int = bo.set_up(0, "Added to the TD for wind or bad footing, if any")
    suppression: int = bo.set_up(0, "Added to the TD for a suppressed thrower, if any")
    least_hindrance: int = bo.stated(2, "The least that wind or suppression adds to the TD", low=1)
    most_hindrance: int = bo.stated(5, "The most that wind or suppression adds to the TD", low=1)
    stack: bool = bo.assumed(
        True,
        "Situations add up; with no, only the worst penalty counts",
        plausible=[False],
        label="stacking of modifiers",
        says={True: "modifiers add up", False: "only the worst modifier counts"},
    )
    placed: bool = bo.set_up(False, "It is set down by hand, like a mine, so there is no roll")
    aim_x: bo.Length = bo.set_up(0, "The point aimed at, east")
    aim_y: bo.Length = bo.set_up(0, "The point aimed at, north")
    scatter_table: bo.Table[bo.Length] = bo.stated(
        bo.table(None, {"1-4": 1, "5-9": 2, "10-14": 3, "15+": 4}), "How far it scatters, by the margin of failure"
    )
    direction_table: bo.Table[Compass] = bo.stated(
        bo.table("d8", {way + 1: way for way in Compass}), "Which way it scatters"
    )
    gm_choice: list[Compass] = bo.set_up([], "Directions that the GM picks from evenly, in place of that roll")
    diagonals: Diagonals = bo.assumed(
        "straight",
        "A diagonal scatter is measured along its line, or counted in squares",
        plausible=["squares"],
        label="diagonal scatter",
        says={
            "straight": "a diagonal scatter is measured along its line",
            "squares": "a diagonal scatter is counted in squares",
        },
    )

    need: int = bo.derived()
    ways: bo.Table[Compass] = bo.derived()
    way_x: list[float] = bo.derived()
    way_y: list[float] = bo.derived()

    def prepare(self) -> None:
        self.need = self.difficulty + self.range_penalty() + self.situation() - self.perception - self.skill
        self.check_margins()
        if self.placed and self.range != Range.CLOSE:
            raise bo.RuleError(f"range is {self.range.word}, but an explosive can be placed only at close range.")
        picks = dict(enumerate(self.gm_choice, 1))
        self.ways = bo.table(f"d{len(picks)}", picks) if picks else self.direction_table
        headings = [bo.heading(way / len(Compass)) for way in Compass]
        if self.diagonals == Diagonals.SQUARES:
            headings = [(round(east), round(north)) for east, north in headings]
        self.way_x, self.way_y = [float(east) for east, _ in headings], [float(north) for _, north in headings]

    def range_penalty(self) -> int:
        """Perception is the Range Effect Modifier (REM), which comes off once."""
        penalty = row_for(self.range, "range", self.range_penalties, "range_penalties").penalty
        rem = min(self.perception if self.negative_rem else max(self.perception, 0), self.rem_cap)
        return max(penalty - rem, 0) if penalty > 0 else penalty

    def situation(self) -> int:
        for name, value in ("wind", self.wind), ("suppression", self.suppression):
            if value and not self.least_hindrance <= value <= self.most_hindrance:
                raise bo.RuleError(
                    f"{name} is {value}. It must be 0, or from {self.least_hindrance} to {self.most_hindrance}. "
                    "To try others, change least_hindrance or most_hindrance."
                )
        rows = [row_for(situation, "situation", self.modifiers, "modifiers") for situation in Situation]
        found = [self.wind, self.suppression, *(row.modifier for row in rows if getattr(self, row.situation.word))]
        return sum(found) if self.stack else max(found) + min(0, *found)

    def check_margins(self) -> None:
        if self.scatter_table.roll is not None:
            raise bo.RuleError(
                f'scatter_table has the roll "{self.scatter_table.roll}", but is read by the margin of failure. '
                "Give only its rows."
            )
        for margin in sorted({1, *(self.need - total for total in self.attack.totals if total < self.need)}):
            if (metres := self.scatter_table[margin]) < 0:
                raise bo.RuleError(f"scatter_table gives {metres:g} m for a margin of {margin}. It must be at least 0.")


class Landing(bo.State):
    scatter: bo.Length = bo.outcome(0, "Metres of scatter by the table; 0 on a success", resolution=0.0001)
    x: bo.Length = 0
    y: bo.Length = 0


def roll_throw(dice: bo.Dice, n: Throw) -> tuple[float, Compass]:
    """How far it scatters, and which way. Meeting the TD lands it on the aim; a wider failure scatters further."""
    margin = 0 if n.placed else n.need - dice.draw(n.attack)
    if margin > 0:
        return n.scatter_table[margin], dice.draw(n.ways)
    return 0.0, Compass.NORTH


def throw(dice: bo.Dice, n: Throw, s: Landing) -> None:
    s.scatter, way = roll_throw(dice, n)
    s.x, s.y = n.aim_x + s.scatter * n.way_x[way], n.aim_y + s.scatter * n.way_y[way]
