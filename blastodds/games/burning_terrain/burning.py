"""The burn roll, and what a fire does to a model: the same for one piece and for a map."""

from collections.abc import Iterable, Iterator

import blastodds as bo
from blastodds.games.warstrike import hits

CREDIT = "Burning terrain for WarStrike (M42), by SandWyrm"
HARM = [hits.READING, "A fire at strength 0 hurts nobody."]
HIGHER_DIE = bo.Roll("a = d6; b = d6; max(a, b) * (a != b)")


class Terrain(bo.Choice):
    NORMAL, FLAMMABLE = range(2)


class GoesOut(bo.Choice):
    NEVER, DOUBLES = range(2)


class Rolled(bo.Numbers):
    normal_roll: bo.Roll = bo.stated(
        "d6 - d6",
        "The strength of a fire in normal terrain; above 0 lights it, and below 0 puts it out",
        label="normal burn roll",
        says="normal terrain rolls {}",
        results={-1: "the fire goes out"},
    )
    flammable_roll: bo.Roll = bo.stated(
        str(HIGHER_DIE),
        "The same in flammable terrain: the higher of two D6, but 0 on doubles",
        label="flammable burn roll",
        says="flammable terrain rolls {}",
        results={-1: "the fire goes out"},
    )
    goes_out: GoesOut = bo.stated(
        "never",
        "When flammable terrain goes out; doubles is a house rule",
        label="effect of doubles",
        says={"never": "doubles leave a flammable fire alight", "doubles": "doubles put a flammable fire out"},
    )

    def prepare(self) -> None:
        super().prepare()
        if self.goes_out == GoesOut.DOUBLES and self.flammable_roll.odds != HIGHER_DIE.odds:
            raise bo.RuleError(
                f"goes_out is doubles, which is for the published roll, but flammable_roll is {self.flammable_roll}. "
                'Leave goes_out alone, and let the roll go below 0, as in "a = d8; b = d8; if(a == b, -1, max(a, b))".'
            )

    def idle_rolls(self, terrains: Iterable[int]) -> Iterator[str]:
        """The burn rolls of the kinds of terrain that are not among these."""
        return (f"{terrain.word}_roll" for terrain in set(Terrain).difference(terrains))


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


def burn_roll(dice: bo.Dice, n: Rolled, terrain: Terrain) -> int:
    """The fire's strength. It lights only above 0, and goes out below 0. Only doubles give flammable terrain a 0."""
    roll = dice.draw(n.normal_roll if terrain == Terrain.NORMAL else n.flammable_roll)
    return roll - (n.goes_out == GoesOut.DOUBLES and terrain == Terrain.FLAMMABLE and roll == 0)


def danger(n: Troops, strength: int, armour: int, enclosed: bool, toughness: int) -> tuple[int, int]:
    """The rolls that save and kill under an automatic hit whose strength and AP are the fire's."""
    return hits.needs(n, strength, strength, armour + enclosed * n.enclosed_bonus, toughness)
