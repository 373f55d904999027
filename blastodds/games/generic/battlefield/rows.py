"""The rows of a battle's sheets, and those that are made from them. A field made by `per` changes during a game."""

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

    heat: int = bo.per("pieces", OUT)  # the fire's strength
    has_burnt: bool = bo.per("pieces", False)
    turns_burnt: int = bo.per("pieces", 0)
    is_reached: bool = bo.per("pieces", False)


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

    dealt: int = bo.per("weapons", 0)  # from its scatter deck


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

    east: float = bo.per("units", 0.0)  # where its point is
    north: float = bo.per("units", 0.0)
    to_east: float = bo.per("units", 0.0)  # where its move will end
    to_north: float = bo.per("units", 0.0)
    left: int = bo.per("units", 0)  # models on the table
    fled: int = bo.per("units", 0)  # models
    shot_down: int = bo.per("units", 0)  # casualties that are not yet taken off
    blasted: bool = bo.per("units", False)  # a blast or a fire has left gaps in its ranks
    shaken: bool = bo.per("units", False)  # it has lost a model this turn
    pinned: int = bo.per("units", 0)
    leg: int = bo.per("units", 0)  # waypoints passed
    ran: bool = bo.per("units", False)  # this turn, so that it does not shoot
    walked: float = bo.per("units", 0.0)
    target: int = bo.per("units", NOBODY)  # the index of the unit that it shoots at
    gap: float = bo.per("units", 0.0)  # to that unit
    firing: int = bo.per("units", 0)  # models that have yet to use a weapon this turn
    hands: int = bo.per("units", 0)  # of those, how many may still throw
    target_in_cover: bool = bo.per("units", False)
    obscured: bool = bo.per("units", False)


class Model(bo.Figure):
    """A place in a unit's ranks. Its x and y are from the unit's point."""

    place: int = 0

    lost: int = bo.per("places", 0)  # wounds, of the model in that place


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

    rounds: int = bo.per("guns", 0)


class Pouch(Kit):
    markers: list["Marker"] = bo.derived()

    supply: int = bo.per("pouches", 0)


class Marker(bo.Row):
    """One thrower's grenade, from the throw until it goes off; and then its cloud, if it is smoke."""

    name: str = ""
    owner: Unit = bo.derived()
    weapon: Weapon = bo.derived()

    shots_due: int = bo.per("markers", 0)  # above 0, it is live
    at_x: float = bo.per("markers", 0.0)
    at_y: float = bo.per("markers", 0.0)
    from_x: float = bo.per("markers", 0.0)
    from_y: float = bo.per("markers", 0.0)
    thrown_at: int = bo.per("markers", NOBODY)  # the index of the unit that has to answer it
    diver: int = bo.per("markers", NOBODY)  # the index of the place of the model who lies on it
    throws_made: int = bo.per("markers", 0)  # in a row at this same point
    found_range: bool = bo.per("markers", False)
    ranged_in: bool = bo.per("markers", False)
    cloud: int = bo.per("markers", 0)  # End Phases that its smoke has left
    cloud_x: float = bo.per("markers", 0.0)
    cloud_y: float = bo.per("markers", 0.0)
