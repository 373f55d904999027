"""The two sheets, and the numbers of the game that is played with them."""

import blastodds as bo
from blastodds.games.generic.battlefield.rows import Unit, Weapon

UNITS = [
    {"name": "Reds", "side": "red", "x": 0, "y": -15, "models": 8, "carries": "rifle, 2 grenade", "orders": "close"},
    {"name": "Blues", "side": "blue", "x": 0, "y": 9, "models": 8, "carries": "rifle"},
]
WEAPONS = [
    {"name": "rifle", "range": 24, "hit": "1/2", "kill": "1/4"},
    {"name": "grenade", "range": 8, "hit": "1/2", "kill": "3/10", "template": 3, "drift": 3, "fuse": 1},
]


class Order(bo.Choice):
    TOGETHER, RED_FIRST, BLUE_FIRST, ROLLED = range(4)


class Drops(bo.Choice):
    NEVER, RANDOM, CHOSEN = range(3)


class TieBreak(bo.Choice):
    NONE, POINTS = range(2)


class Game(bo.Numbers):
    units: list[Unit] = bo.set_up(UNITS, "A row for each unit")
    weapons: list[Weapon] = bo.set_up(WEAPONS, "A row for each weapon")
    turns: int = bo.assumed(
        6, "Turns played", low=1, high=50, plausible=[5, 7], label="number of turns", says="the game lasts {} turn{s}"
    )
    sequence: Order = bo.set_up(
        "together",
        "Both sides act together, or in turn: red_first, blue_first, or rolled each turn",
        says={
            "together": "both sides act at once",
            "red_first": "red goes first",
            "blue_first": "blue goes first",
            "rolled": "the sides roll each turn for who goes first",
        },
    )
    tie_break: TieBreak = bo.set_up("none", "With points, a drawn game goes to the side that has lost fewer")
    move: bo.Length = bo.assumed(6, "How far a unit moves in a turn", low=0, plausible=[8], says="a unit moves {}")
    advance: bo.Length = bo.set_up(6, "The longest move that is not at the double", low=0, says="an advance is {}")
    stand_off: bo.Length = bo.set_up(
        0, "How near a move may bring a unit's point to an enemy's", low=0, says="enemies keep {} apart"
    )
    walk_up: bool = bo.set_up(
        False,
        "A unit can always go as far as the edge of a piece that would slow or stop it",
        says={True: "a unit can always walk up to terrain", False: "terrain anywhere in its path slows a whole move"},
    )
    morale: bo.Chance | None = bo.set_up(
        None, "The check that a unit at half strength passes or flees", says="a shaken unit holds on {}"
    )
    spacing: bo.Length = bo.assumed(
        1.5, "Between the centres of a unit's models", low=0, plausible=[1, 2], says="models' centres are {} apart"
    )
    base: bo.Length = bo.set_up(
        "25mm", "Diameter of a model's base", low=0, label="base size", says="bases are {} across"
    )
    chart: bo.Chart | None = bo.set_up(None, "For every weapon, the roll that a hit needs by strength and toughness")
    chart_roll: bo.Roll | None = bo.set_up(None, "Rolled against that chart; with none, a D6")
    throwers: int = bo.elsewhere(2, "Models in a unit that may throw in one turn, as in WarStrike", low=0, high=100)
    can_throw_back: bool = bo.elsewhere(
        True,
        "A model that reaches a marker may throw it, as in WarStrike",
        label="throwing back",
        says={True: "a grenade can be thrown back", False: "a grenade cannot be thrown back"},
    )
    leadership: bo.Chance = bo.assumed(
        "d10 <= 7", "The check to dive on a grenade", plausible=["d10 <= 5"], says="a model dives on {}"
    )
    drops: Drops = bo.set_up(
        "never",
        "Whether a grenadier who is shot drops the grenade: never, if hit at random, or if chosen by the enemy",
        label="dropped grenades",
        says={
            "never": "no grenadier is shot before throwing",
            "random": "a grenadier may be among the casualties, and drop the grenade",
            "chosen": "the enemy shoots grenadiers first, and they drop their grenades",
        },
    )
    smoke_spoils: bo.Chance = bo.assumed(
        "2/5",
        "The share of shots through smoke that are lost",
        plausible=["1/5", "3/5"],
        says="smoke spoils {} of shots",
    )
