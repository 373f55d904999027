"""Fire that spreads from piece to piece. The text has no such rule, so this is a house rule round its burn roll."""

from collections.abc import Iterator

import blastodds as bo
from blastodds.games.burning_terrain.burning import CREDIT, HARM, Burning, Rolled, Terrain, Troops, burn_roll, danger
from blastodds.games.burning_terrain.table_top import Model, Piece, Shot, TableTop
from blastodds.games.warstrike import hits

MOST_MODELS = 2_000


class Spread(bo.Choice):
    STRENGTH, CHANCE, TARGET, NONE = range(4)


class Wind(bo.Choice):
    NORTH, NORTHEAST, EAST, SOUTHEAST, SOUTH, SOUTHWEST, WEST, NORTHWEST, CALM = range(9)


class Spreading(Burning):
    spread: Spread = bo.assumed(
        "strength",
        "What a try at a neighbour needs",
        plausible=["chance", "target"],
        label="spread rule",
        says={
            "strength": "fire spreads on a D6 up to its Strength",
            "chance": "fire spreads by a flat chance",
            "target": "fire spreads on a 2D6 roll for the terrain",
            "none": "fire does not spread",
        },
    )
    chance: bo.Chance = bo.set_up(
        "1/3", 'With spread "chance", that of each try', label="chance to spread", says="the flat chance is {}"
    )
    normal_target: int = bo.set_up(10, 'With spread "target", the 2D6 that lights normal terrain')
    flammable_target: int = bo.set_up(7, 'With spread "target", the 2D6 that lights flammable terrain')
    wind: Wind = bo.set_up("calm", "Where the wind blows toward", says="the wind is {}")
    wind_bonus: int = bo.set_up(1, "Pips added to a try downwind; a pip is 1/6 of a chance", low=0, high=12)
    wind_penalty: int = bo.set_up(1, "Pips taken off a try upwind", low=0, high=12)

    def prepare(self) -> None:
        super().prepare()
        self.wind_x, self.wind_y = (0.0, 0.0) if self.wind == Wind.CALM else bo.heading(self.wind / 8)

    def idle_in_spreading(self) -> Iterator[str]:
        if self.spread != Spread.CHANCE:
            yield "chance"
        if self.spread != Spread.TARGET:
            yield from ("normal_target", "flammable_target")
        if self.wind == Wind.CALM:
            yield from ("wind_bonus", "wind_penalty")


class Numbers(Spreading, Troops, TableTop):
    turns: int = bo.assumed(
        6,
        "End Phases played",
        low=0,
        high=10_000,
        plausible=[4, 8],
        label="number of turns",
        says="the fire runs for {} turn{s}",
    )
    shots: list[Shot] = bo.set_up([], "Further incendiary shots, each before its turn's End Phase")
    figures: list[Model] = bo.set_up([], "Models that stay where they are")

    def prepare(self) -> None:
        super().prepare()
        self.place("shots", on_terrain=True)
        self.place("figures", on_terrain=False)
        if not self.ground.lit and not self.shots:
            how = "Mark a piece as alight" if self.pieces else "Write a capital N or F in the map"
            raise bo.RuleError(f"There is nothing to light. {how}, or add shots.")
        for shot in self.shots:
            if shot.turn > self.turns:
                raise bo.RuleError(
                    f"{shot}: turn is {shot.turn}, but turns is {self.turns}, so the shot would never be fired. "
                    "Fire it sooner, or play more turns."
                )
            shot.terrain = self.ground[shot.piece].terrain
        if (count := sum(model.models for model in self.figures)) > MOST_MODELS:
            raise bo.RuleError(f"figures has {count:,} models. Give 0 to {MOST_MODELS:,}.")
        self.figures = [model for model in self.figures for _ in range(model.models)]

    def cannot_matter(self) -> Iterator[str]:
        yield from self.idle_rolls(self.ground.column("terrain").tolist())
        if not self.figures:
            yield from ("armour", "toughness", "enclosed", "enclosed_bonus", *hits.ROLLS)
        yield from self.idle_in_spreading()
        yield from ("map", "grid") if self.pieces else ("jump", "table_width", "table_depth")


class Fire(bo.Blaze):
    casualties: int = bo.outcome(0, "Models killed")
    turn: int = bo.scratch(0)
    fallen: list[bool] = bo.per("figures", False)


def next_turn(dice: bo.Dice, n: Numbers, s: Fire) -> None:
    s.turn += 1


def shoot(dice: bo.Dice, n: Numbers, s: Fire, shot: Shot) -> None:
    """A shot lights a piece as the first one does. A piece that smoulders at strength 0 can flare up again."""
    if s.turn == shot.turn and s.strength <= 0:
        s.strength = max(ignition(dice, n, shot.terrain), s.strength)


def ignition(dice: bo.Dice, n: Rolled, terrain: Terrain) -> int:
    roll = burn_roll(dice, n, terrain)
    return roll if roll > 0 else -1


def gust(n: Spreading, source: Piece, target: Piece) -> int:
    """The wind helps a try within 60 degrees of its own direction, and hinders one within 60 of the opposite."""
    if n.wind == Wind.CALM:
        return 0
    east, north = target.x - source.x, target.y - source.y
    along = east * n.wind_x + north * n.wind_y
    if along == 0 or 4 * along * along < 0.999_999 * (east * east + north * north):
        return 0
    return n.wind_bonus if along > 0 else -n.wind_penalty


def tries(dice: bo.Dice, n: Numbers, source: Piece, target: Piece) -> bool:
    return reaches(dice, n, source.strength, source, target)


def reaches(dice: bo.Dice, n: Spreading, strength: int, source: Piece, target: Piece) -> bool:
    pips = gust(n, source, target)
    if n.spread == Spread.STRENGTH:
        return strength > 0 and dice.at_most(1, 6, strength + pips)
    if n.spread == Spread.CHANCE:
        return dice.chance(min(max(n.chance + pips / 6, 0.0), 1.0))
    if n.spread == Spread.TARGET:
        return dice.at_least(2, 6, (n.normal_target if target.terrain == Terrain.NORMAL else n.flammable_target) - pips)
    return False


def catches(dice: bo.Dice, n: Spreading, piece: Piece) -> int:
    return n.start_strength if n.spread in (Spread.CHANCE, Spread.TARGET) else ignition(dice, n, piece.terrain)


def burns(dice: bo.Dice, n: Spreading, piece: Piece) -> int:
    return burn_roll(dice, n, piece.terrain)


def scorch(dice: bo.Dice, n: Numbers, s: Fire, model: Model) -> None:
    save, kill = danger(n, s.strength, model.armour, model.enclosed, model.toughness)
    falls = s.strength > 0 and not s.fallen[model.index] and hits.falls(dice, save, kill)
    s.fallen[model.index] |= falls
    s.casualties += falls


spread = bo.Rule(
    Numbers,
    Fire,
    bo.repeat(
        bo.when("shots", next_turn, bo.each("shots", bo.at_piece(shoot))),
        bo.spread(tries, catches, burns),
        bo.each("figures", bo.at_piece(scorch)),
        times="turns",
    ),
    name="burning_terrain.spread",
    about="Fire spreads across a map or among loose pieces. Each End Phase, every piece alight tries its neighbours.",
    credit=CREDIT,
    house_rule="The published text has no rule for fire spreading, so this is a house rule.",
    measure="burnt",
    readings=[
        "All pieces roll at once, so one that catches neither spreads nor rolls again until the next End Phase.",
        'With spread "strength", a piece reached by one try or more makes one ignition roll.',
        "A further shot can light a piece that is out or smouldering, and does nothing to a stronger fire.",
        "A movement phase follows each End Phase, and in it each model in a burning piece takes a hit.",
        *HARM,
    ],
)
