"""What changes during a battle. A field with a value for each row is read through the row, as `unit.left`."""

import blastodds as bo
from blastodds.games.generic.battlefield.rows import NOBODY, OUT, Army


class Winner(bo.Choice):
    RED, BLUE, DRAW = range(3)


class Battle(bo.State):
    winner: Winner = bo.outcome(Winner.DRAW, "Who wins")
    red_lost: int = bo.outcome(0, "Red models killed, not counting those that flee")
    blue_lost: int = bo.outcome(0, "Blue models killed, not counting those that flee")
    turns_played: int = bo.outcome(0, "Turns played, the last included")
    burnt: int = bo.outcome(0, "Pieces that burn at some time, counting those that start alight")

    east: list[float] = bo.per("units", 0.0)  # where its point is
    north: list[float] = bo.per("units", 0.0)
    to_east: list[float] = bo.per("units", 0.0)  # where its move will end
    to_north: list[float] = bo.per("units", 0.0)
    left: list[int] = bo.per("units", 0)  # models on the table
    fled: list[int] = bo.per("units", 0)  # models
    shot_down: list[int] = bo.per("units", 0)  # casualties that are not yet taken off
    blasted: list[bool] = bo.per("units", False)  # a blast or a fire has left gaps in its ranks
    shaken: list[bool] = bo.per("units", False)  # it has lost a model this turn
    pinned: list[int] = bo.per("units", 0)
    leg: list[int] = bo.per("units", 0)  # waypoints passed
    ran: list[bool] = bo.per("units", False)  # this turn, so that it does not shoot
    walked: list[float] = bo.per("units", 0.0)
    target: list[int] = bo.per("units", NOBODY)  # the index of the unit that it shoots at
    gap: list[float] = bo.per("units", 0.0)  # to that unit
    firing: list[int] = bo.per("units", 0)  # models that have yet to use a weapon this turn
    hands: list[int] = bo.per("units", 0)  # of those, how many may still throw
    target_in_cover: list[bool] = bo.per("units", False)
    obscured: list[bool] = bo.per("units", False)

    lost: list[int] = bo.per("places", 0)  # wounds, of the model in that place
    rounds: list[int] = bo.per("guns", 0)
    supply: list[int] = bo.per("pouches", 0)
    dealt: list[int] = bo.per("weapons", 0)  # from its scatter deck

    shots_due: list[int] = bo.per("markers", 0)  # above 0, it is live
    at_x: list[float] = bo.per("markers", 0.0)
    at_y: list[float] = bo.per("markers", 0.0)
    from_x: list[float] = bo.per("markers", 0.0)
    from_y: list[float] = bo.per("markers", 0.0)
    thrown_at: list[int] = bo.per("markers", NOBODY)  # the index of the unit that has to answer it
    diver: list[int] = bo.per("markers", NOBODY)  # the index of the place of the model who lies on it
    throws_made: list[int] = bo.per("markers", 0)  # in a row at this same point
    found_range: list[bool] = bo.per("markers", False)
    ranged_in: list[bool] = bo.per("markers", False)
    cloud: list[int] = bo.per("markers", 0)  # End Phases that its smoke has left
    cloud_x: list[float] = bo.per("markers", 0.0)
    cloud_y: list[float] = bo.per("markers", 0.0)

    heat: list[int] = bo.per("pieces", OUT)  # the fire's strength
    has_burnt: list[bool] = bo.per("pieces", False)
    turns_burnt: list[int] = bo.per("pieces", 0)
    is_reached: list[bool] = bo.per("pieces", False)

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
