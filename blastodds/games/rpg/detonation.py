"""An explosive from the throw to the damage: terrain in its way, the fuse, the blast, and cover."""

import math
from collections.abc import Iterator

import blastodds as bo
from blastodds.games.rpg.cover import Block, Cover, Material, Piece, Terrain, between
from blastodds.games.rpg.throwing import Landing, Throw, throw

SLACK = 1e-9
HAIR = 1e-6  # of a scatter's length: far enough to be clear of a block's edge


class Falloff(bo.Choice):
    NONE, HALF, LINEAR = range(3)


class Creature(Material, bo.Figure):
    hp: int = bo.set_up(12, low=1)
    cover: Cover
    evade: bo.Length = bo.set_up(0, low=0)
    dive: bool

    runs: float = bo.derived()
    in_cover: bool = bo.derived()
    stops: int = bo.derived()
    stops_upright: int = bo.derived()  # if it does not dive
    shrugs: int = bo.derived()


FIVE = [{"x": x, "y": y} for x, y in [(0, 0), (1, 1), (-1, 1), (2, 0), (-2, 0)]]


class Numbers(Terrain, Throw):
    flies_over: bool = bo.assumed(
        False,
        "Only terrain that it would land in stops a scatter",
        plausible=[True],
        label="scatter over terrain",
        says={True: "a scatter flies over terrain", False: "terrain stops a scatter"},
    )
    fuse: int = bo.stated(1, "Turns between landing and going off", low=0)
    impact: bool = bo.set_up(False, "Impact tag: it goes off as it lands")
    cooked: bool = bo.assumed(
        False,
        "It is held before the throw, and goes off as it lands",
        plausible=[True],
        label="choice to cook",
        says={True: "the thrower cooks it", False: "the thrower does not cook it"},
    )
    delayed: int | bool = bo.set_up(0, "Delayed tag: extra turns of fuse; yes is 1", low=0)
    evade: bo.Length = bo.assumed(
        0,
        "How far an enemy runs from it in each turn of fuse",
        low=0,
        plausible=[2],
        label="distance run",
        says="enemies run {} from it",
    )
    dive: bool = bo.assumed(
        False,
        "An enemy with no cover dives for half cover, given a fuse",
        plausible=[True],
        label="dive for cover",
        says={True: "enemies dive for cover", False: "nobody dives for cover"},
    )
    friends_react: bool = bo.assumed(
        False,
        "Friends evade and dive as enemies do",
        plausible=[True],
        label="friends' reaction",
        says={True: "friends react as enemies do", False: "friends stand still"},
    )
    radius: bo.Length = bo.assumed(
        3, "The blast radius", low=0, plausible=[2, 5], label="blast radius", says="the blast radius is {}"
    )
    damage: bo.Roll = bo.assumed(
        "4d6", "Rolled once, for all in the blast", plausible=["3d6", "5d6"], says="it does {} damage"
    )
    falloff: Falloff = bo.assumed(
        "half",
        "Halved beyond half the radius; linear, to 0 at its edge; or none, as published elsewhere",
        plausible=["none", "linear"],
        says={
            "none": "damage is the same out to the edge",
            "half": "damage is halved beyond half the radius",
            "linear": "damage fades to nothing at the edge",
        },
    )
    caught: bo.Caught = bo.assumed(
        "touch",
        "How much of a base the blast must cover",
        plausible=["centre", "whole"],
        label="reading of the radius",
        says={
            "touch": "touching the blast is enough",
            "centre": "a creature's centre must be in the blast",
            "whole": "a whole creature must be in the blast",
        },
    )
    base: bo.Length = bo.assumed(
        0, "Diameter of a figure", low=0, plausible=[1], label="creature's width", says="a creature is {} across"
    )
    hp: int = bo.assumed(
        12,
        "The damage that makes a figure a casualty",
        low=1,
        plausible=[8, 16],
        label="hit points",
        says="a creature has {} hit point{s}",
    )
    figures: list[Creature] = bo.set_up(FIVE, "Who stands where")

    running: bool = bo.derived()
    setbacks: int = bo.derived()  # the most blocks that a scatter which flies over may have to back out of

    def prepare(self) -> None:
        super().prepare()
        for block in self.blocks:
            if bo.within(self.aim_x, self.aim_y, block):
                raise bo.RuleError(
                    f"aim_x and aim_y are ({self.aim_x:g}, {self.aim_y:g}), inside the solid terrain of blocks, row "
                    f"{block.index + 1}. Aim at its edge or at free ground."
                )
            for figure in self.figures:
                if bo.within(figure.x, figure.y, block):
                    raise bo.RuleError(
                        f"{figure} stands at ({figure.x:g}, {figure.y:g}), inside the solid terrain of blocks, row "
                        f"{block.index + 1}. Move one of them, or draw a building with walls."
                    )
        self.setbacks = sum(map(self._in_scatter_range, self.blocks)) if self.flies_over else 0
        turns = 0 if self.impact or self.cooked else self.fuse + self.delayed
        for figure in self.figures:
            reacts = turns > 0 and (figure.side == bo.Side.ENEMY or self.friends_react)
            cover = max(figure.cover, Cover.HALF) if reacts and figure.dive else figure.cover
            figure.runs = figure.evade * turns if reacts else 0.0
            figure.in_cover = cover != Cover.NONE
            figure.stops, figure.shrugs = self.attenuation(cover, figure)
            figure.stops_upright, _ = self.attenuation(figure.cover, figure)
        self.running = any(figure.runs for figure in self.figures)

    def cannot_matter(self) -> Iterator[str]:
        if not self.blocks:
            yield "flies_over"
        if not (self.shaped and self.concussive):
            yield "shaped_first"
        if self.perception >= 0:
            yield "negative_rem"
        if all(figure.side == bo.Side.ENEMY for figure in self.figures):
            yield "friends_react"
        yield "hardness" if self.is_energy() else "energy_resistance"

    def _in_scatter_range(self, block: Block) -> bool:
        farthest: float = math.sqrt(2) * max(band.result for band in self.scatter_table.bands)  # in squares
        corner = math.hypot(block.half_width, block.half_depth)
        return math.dist((self.aim_x, self.aim_y), (block.x, block.y)) <= farthest + corner


class Blast(Landing):
    enemy_damage: int = bo.outcome(0, "Damage to all enemies together")
    enemy_casualties: int = bo.outcome(0, "Enemies whose damage reaches their hp")
    friendly_damage: int = bo.outcome(0, "Damage to all friends together")
    friendly_casualties: int = bo.outcome(0, "Friends whose damage reaches their hp")
    cover_damage: int = bo.outcome(0, "Damage to cover that stood between the blast and a figure in it")
    object_damage: int = bo.outcome(0, "Damage to the other walls and blocks in the blast")

    rolled: int = bo.scratch(0)
    free: float = bo.scratch(1.0)  # the share of the scatter that is clear of solid terrain
    buried: bool = bo.scratch(False)
    ran_x: bo.Length = 0  # these four are of the figure whose turn it is
    ran_y: bo.Length = 0
    share: float = bo.scratch(0.0)
    sheltered: int = bo.scratch(0)
    shielded: list[bool] = bo.per("pieces", False)


def hit_terrain(dice: bo.Dice, n: Numbers, s: Blast, block: Block) -> None:
    """The scatter ends where it first meets solid terrain, which is known once the last block has been tried."""
    s.free = min(s.free, bo.free_path(n.aim_x, n.aim_y, s.x, s.y, block))
    x, y = along(n, s, 1 + HAIR)
    s.buried |= bo.within(x, y, block)
    if block.index == len(n.blocks) - 1 and not n.flies_over:
        s.x, s.y = along(n, s, s.free)


def back_out(dice: bo.Dice, n: Numbers, s: Blast, setback: int, block: Block) -> None:
    """A scatter that flies over terrain, and would end in it, comes back along its path to the first free ground."""
    x, y = along(n, s, 1 - HAIR)
    if s.buried & bo.within(x, y, block):
        s.x, s.y = along(n, s, bo.free_path(n.aim_x, n.aim_y, s.x, s.y, block))


def along(n: Numbers, s: Blast, share: float) -> tuple[float, float]:
    """The point that is this share of the way from the aim to the explosive."""
    return n.aim_x + share * (s.x - n.aim_x), n.aim_y + share * (s.y - n.aim_y)


def roll_damage(dice: bo.Dice, n: Numbers, s: Blast) -> None:
    s.rolled = max(dice.draw(n.damage), 0)


def run(dice: bo.Dice, n: Numbers, s: Blast, figure: Creature) -> None:
    """Straight away from where it landed, or north from under it."""
    east, north = figure.x - s.x, figure.y - s.y
    away = math.sqrt(east * east + north * north)
    s.ran_x = figure.runs * east / away if away > SLACK else 0.0
    s.ran_y = figure.runs * north / away if away > SLACK else figure.runs


def pull_up(dice: bo.Dice, n: Numbers, s: Blast, figure: Creature, piece: Piece) -> None:
    free = bo.free_path(figure.x, figure.y, figure.x + s.ran_x, figure.y + s.ran_y, piece) if piece.bars_way else 1.0
    s.ran_x, s.ran_y = free * s.ran_x, free * s.ran_y


def share_at(n: Numbers, thing: bo.Figure, x: float, y: float, reading: int) -> float:
    """The share of the damage that reaches a thing from (x, y), measured to as much of it as must be caught."""
    east, north, size = x - thing.x, y - thing.y, 1 - reading
    box, rim = (size, 0.0) if thing.boxy else (0, size * thing.half_width)
    across = max(abs(east * thing.north - north * thing.east) - box * thing.half_width, 0.0)
    along = max(abs(east * thing.east + north * thing.north) - box * thing.half_depth, 0.0)
    gap = max(math.sqrt(across * across + along * along) - rim, 0.0)
    if gap > n.radius + SLACK:
        return 0.0
    if n.falloff == Falloff.LINEAR:
        return max(1 - gap / max(n.radius, SLACK), 0.0)
    return 0.5 if n.falloff == Falloff.HALF and gap > n.radius / 2 + SLACK else 1.0


def reach(dice: bo.Dice, n: Numbers, s: Blast, figure: Creature) -> None:
    s.share = share_at(n, figure, s.x - s.ran_x, s.y - s.ran_y, n.caught)
    s.sheltered = figure.stops


def shelter(dice: bo.Dice, n: Numbers, s: Blast, figure: Creature, piece: Piece) -> None:
    """Of all the cover between the blast and a figure, the best counts."""
    shields = piece.is_cover & (s.share > 0) & between(s.x, s.y, figure.x + s.ran_x, figure.y + s.ran_y, piece)
    s.sheltered = max(s.sheltered, piece.stops if shields else 0)
    s.shielded[piece.index] |= shields


def hurt(dice: bo.Dice, n: Numbers, s: Blast, figure: Creature) -> None:
    damage = int(s.rolled * s.share + SLACK)
    taken = max(damage - s.sheltered, 0)
    s.cover_damage += max(damage - figure.shrugs, 0) if figure.in_cover else 0
    if figure.side == bo.Side.ENEMY:
        s.enemy_damage += taken
        s.enemy_casualties += taken >= figure.hp
    else:
        s.friendly_damage += taken
        s.friendly_casualties += taken >= figure.hp


def batter(dice: bo.Dice, n: Numbers, s: Blast, piece: Piece) -> None:
    """A wall or a block is damaged once, by the blast as it is at the nearest point."""
    taken = max(int(s.rolled * share_at(n, piece, s.x, s.y, bo.Caught.TOUCH) + SLACK) - piece.shrugs, 0)
    if s.shielded[piece.index]:
        s.cover_damage += taken
    else:
        s.object_damage += taken


CREDIT = "Explosives Attack, from the FalloutTTSRPG fan wiki"
MEET_TERRAIN = bo.each("blocks", hit_terrain), bo.each("setbacks", bo.each("blocks", back_out))
READINGS = [
    "Damage is rolled once, falls off with distance (rounded down), and only then is lessened by cover.",
    "A figure's own cover is a separate piece. Of the pieces in the way, the best counts and all are damaged.",
    "Solid terrain stops a scatter at its edge, and walls do not. Both give full cover unless their row says not.",
    "Evaders run straight away from the explosive, keep their own cover, and stop at terrain or a full wall.",
]

explosive = bo.Rule(
    Numbers,
    Blast,
    throw,
    *MEET_TERRAIN,
    roll_damage,
    bo.each("figures", bo.when("running", run, bo.each("pieces", pull_up)), reach, bo.each("pieces", shelter), hurt),
    bo.each("pieces", batter),
    name="rpg.explosive",
    about="An explosive is thrown against a difficulty, scatters by the margin of failure, and damages all near it.",
    credit=CREDIT,
    readings=[*READINGS, "Impact or cooking leaves no fuse, even with the Delayed tag. Cooking has no risk."],
)
