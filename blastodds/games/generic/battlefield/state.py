"""What changes during a battle, but for what is kept for each row, which `rows.py` declares."""

import blastodds as bo
from blastodds.games.generic.battlefield.rows import NOBODY, Army


class Winner(bo.Choice):
    RED, BLUE, DRAW = range(3)


class Battle(bo.State):
    winner: Winner = bo.outcome(Winner.DRAW, "Who wins")
    red_lost: int = bo.outcome(0, "Red models killed, not counting those that flee")
    blue_lost: int = bo.outcome(0, "Blue models killed, not counting those that flee")
    turns_played: int = bo.outcome(0, "Turns played, the last included")
    burnt: int = bo.outcome(0, "Pieces that burn at some time, counting those that start alight")

    active: Army = bo.scratch(Army.RED)  # when sides take turns
    is_second: bool = bo.scratch(False)
    breeze_x: float = 0
    breeze_y: float = 0
    goal_x: float = 0  # these three are of the unit that is moving
    goal_y: float = 0
    pace: float = 0
    aim_x: float = 0  # these four are of the blast that is being thrown
    aim_y: float = 0
    aimed_at: int = bo.scratch(NOBODY)
    will_throw: bool = bo.scratch(False)
    blast_x: float = 0  # these are of the shot that is going off
    blast_y: float = 0
    goes_off: bool = bo.scratch(False)
    first_x: float = 0  # a barrage's first shot, from the aim
    first_y: float = 0
    shared_damage: list[int] = bo.per("bands", 0)
    attacks_left: int = bo.scratch(0)  # these two are of the gun that is firing
    extra_hit: bool = bo.scratch(False)
