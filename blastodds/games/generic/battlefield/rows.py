"""The rows of a battle's sheets, and those that are made from them.

What stands under `TYPE_CHECKING` changes during a game. It is kept in the state, and read through the row.
"""

from typing import TYPE_CHECKING

import blastodds as bo
from blastodds.games.burning_terrain import table_top
from blastodds.games.generic.arms import Arms
from blastodds.games.generic.harm import Defence, Victim

SLACK = 1e-9
NOBODY = -1
OUT = -1  # the heat of a piece that is not alight
MOST_MODELS = 100  # in a unit


class Army(bo.Choice):
    RED = REDS = 0
    BLUE = BLUES = 1


class Orders(bo.Choice):
    HOLD, ADVANCE, CLOSE = range(3)


class OnGrenade(bo.Choice):
    STAND = 0
    RUN = DODGE = 1
    PUSH, DIVE, THROW_BACK = range(2, 5)


class OnFire(bo.Choice):
    THROUGH, WAIT = range(2)
    ROUND = AROUND = 2


class InFire(bo.Choice):
    STAY, LEAVE = range(2)


class Throws(bo.Choice):
    ALWAYS, WHEN_SAFE, NEVER = range(3)


class AtEnd(bo.Choice):
    CARRY_ON, GRAB = range(2)


class Piece(table_top.Piece):
    cover: bool = False

    radius: float = bo.derived(0.0)  # 0 for an oblong
    extent: float = bo.derived(0.0)  # from its centre to its furthest edge
    neighbours: list["Piece"] = bo.derived()

    if TYPE_CHECKING:
        heat: int
        has_burnt: bool
        turns_burnt: int
        is_reached: bool


class Place(bo.Row):
    """An objective, or a waypoint."""

    x: bo.Length
    y: bo.Length
    name: str = ""
    radius: bo.Length | None = bo.set_up(None, low=0)

    reach: float = bo.derived(0.0)


class Area(bo.Row):
    """An oblong of one letter in the drawn table. `key` is what the key says of that letter."""

    letter: str
    key: str = ""
    x: bo.Length
    y: bo.Length
    width: bo.Length
    depth: bo.Length


class Weapon(bo.Row, Arms, stat_lines="weapons"):
    name: str
    points: str = ""  # the armoury's, of no use here
    range_advanced: bo.Length | None = bo.set_up(None, low=0)
    range_double: bo.Length | None = bo.set_up(None, low=0)

    reaches: list[float] = bo.derived([])  # by how the unit moved
    is_slowed: bool = bo.derived(False)  # those differ
    cap: float = bo.derived(0.0)
    cap_share: float = bo.derived(0.0)
    ranges_in: bool = bo.derived(False)
    from_muzzle: bool = bo.derived(False)
    danger: float = bo.derived(0.0)  # from its aim, the furthest that it can reach
    victims: list["Matchup"] = bo.derived()

    if TYPE_CHECKING:
        dealt: int


class Unit(bo.Row, Defence, stat_lines="units"):
    name: str = ""
    side: Army
    x: bo.Length | None = None
    y: bo.Length | None = None
    models: int = bo.set_up(1, low=0, high=MOST_MODELS)
    carries: str = ""
    orders: Orders | None = None
    on_grenade: OnGrenade | None = None
    on_fire: OnFire | None = None
    in_fire: InFire | None = None
    throws: Throws | None = None
    throws_at: str = ""
    at_end: AtEnd | None = None
    goal: str = ""
    waypoints: list[str] = bo.set_up([])
    move: bo.Length = bo.set_up(6, low=0)
    close_to: bo.Length = bo.set_up(6, low=0)
    throwers: int = bo.set_up(2, low=0, high=MOST_MODELS)
    morale: bo.Chance | None = None
    leadership: bo.Chance
    spacing: bo.Length = bo.set_up(1.5, low=0)
    base: bo.Length = bo.set_up("25mm", low=0)
    armour: int = bo.set_up(5, low=0)
    enclosed: bool
    points: float = bo.set_up(1, low=0)  # of each model

    start_x: float = bo.derived(0.0)
    start_y: float = bo.derived(0.0)
    post_x: float = bo.derived(0.0)  # where its orders send it, unless they are to close
    post_y: float = bo.derived(0.0)
    post_reach: float = bo.derived(0.0)
    route_x: list[float] = bo.derived([])
    route_y: list[float] = bo.derived([])
    extent: float = bo.derived(0.0)  # from its point to the far edge of its furthest base
    gun_range: float = bo.derived(0.0)
    has_mark: bool = bo.derived(False)  # it throws at a place
    mark_x: float = bo.derived(0.0)
    mark_y: float = bo.derived(0.0)
    enemies: list["Unit"] = bo.derived()
    friends: list["Unit"] = bo.derived()  # itself included
    places: list["Model"] = bo.derived()
    pouches: list["Pouch"] = bo.derived()
    fuses: list["Marker"] = bo.derived()  # those that it can throw and that lie for a turn
    threats: list["Marker"] = bo.derived()  # those that it may have to answer

    if TYPE_CHECKING:
        east: float
        north: float
        to_east: float
        to_north: float
        left: int
        fled: int
        shot_down: int
        blasted: bool
        shaken: bool
        pinned: int
        leg: int
        ran: bool
        walked: float
        target: int
        gap: float
        firing: int
        hands: int
        target_in_cover: bool
        obscured: bool


class Model(bo.Figure):
    """A place in a unit's ranks. Its x and y are from the unit's point."""

    place: int = 0

    if TYPE_CHECKING:
        lost: int


class Matchup(Victim):
    """What one weapon's hit does to one unit's models."""

    name: str = ""
    owner: Unit = bo.derived()
    at_once: bool = bo.derived(False)  # each attack kills one model or none, so a volley is one roll
    killing: bo.Chance = bo.derived(0)
    killing_in_cover: bo.Chance = bo.derived(0)

    def __str__(self) -> str:
        return self.name


class Kit(bo.Row):
    """A weapon as one unit carries it."""

    name: str = ""
    owner: Unit = bo.derived()
    weapon: Weapon = bo.derived()
    carriers: int = 0  # with 0, any model may use it
    stock: int = 0
    is_limited: bool = False


class Firearm(Kit):
    foes: list[Matchup] = bo.derived()

    if TYPE_CHECKING:
        rounds: int


class Pouch(Kit):
    markers: list["Marker"] = bo.derived()

    if TYPE_CHECKING:
        supply: int


class Marker(bo.Row):
    """One thrower's grenade, from the throw until it goes off; and then its cloud, if it is smoke."""

    name: str = ""
    owner: Unit = bo.derived()
    weapon: Weapon = bo.derived()

    if TYPE_CHECKING:
        shots_due: int
        at_x: float
        at_y: float
        from_x: float
        from_y: float
        thrown_at: int
        diver: int
        throws_made: int
        found_range: bool
        ranged_in: bool
        cloud: int
        cloud_x: float
        cloud_y: float
