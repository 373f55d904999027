"""The burn roll, and what a fire does to a model: the same for one piece and for a map."""

import blastodds as bo
from blastodds.games.warstrike import hits

CREDIT = "Burning terrain for WarStrike (M42), by SandWyrm"
HARM = [hits.READING, "A fire at strength 0 hurts nobody."]


class Terrain(bo.Choice):
    NORMAL, FLAMMABLE = range(2)


class GoesOut(bo.Choice):
    NEVER, DOUBLES = range(2)


class Rolled(bo.Numbers):
    goes_out: GoesOut = bo.stated(
        "never",
        "When flammable terrain goes out; doubles is a house rule",
        label="effect of doubles",
        says={"never": "doubles leave a flammable fire alight", "doubles": "doubles put a flammable fire out"},
    )


class Burning(Rolled):
    start_strength: int = bo.set_up(
        3,
        "Strength of a fire that starts alight",
        low=0,
        high=100,
        label="fire's Strength",
        says="the fire starts at Strength {}",
    )


class Troops(hits.Profile):
    enclosed: bool = bo.set_up(
        False,
        "The models' armour is fully enclosed",
        label="enclosed armour",
        says={True: "the models' armour is enclosed", False: "the models' armour is open"},
    )
    enclosed_bonus: int = bo.set_up(
        2, "What that adds to armour", low=0, label="bonus for enclosed armour", says="enclosed armour adds {}"
    )


def burn_roll(dice: bo.Dice, terrain: Terrain, goes_out: GoesOut = GoesOut.NEVER) -> int:
    """The fire's strength. It lights only above 0, and goes out below 0."""
    first, second = dice.d(6), dice.d(6)
    if terrain == Terrain.NORMAL:
        return first - second
    if first != second:
        return max(first, second)
    return -1 if goes_out == GoesOut.DOUBLES else 0


def danger(n: Troops, strength: int, armour: int, toughness: int) -> tuple[int, int]:
    """The rolls that save and kill under an automatic hit whose strength and AP are the fire's."""
    return hits.needs(n, strength, strength, armour, toughness)
