"""Cover, and the walls and solid terrain that give it."""

import math

import blastodds as bo
from blastodds.games.rpg.tables import row_for

THIN = 1e-6  # A wall's thickness, so that a figure which runs up to one stays on its own side.


class Cover(bo.Choice):
    NONE = NO = 0
    HALF = 1
    FULL = 2


class DamageType(bo.Choice):
    PHYSICAL, ENERGY = range(2)


class Attenuation(bo.Row):
    """How many times R comes off the damage to a figure behind this cover, and off the damage to the cover."""

    cover: Cover
    off_figure: int = bo.stated(0, low=0)
    off_cover: int = bo.stated(1, low=0)


class Material(bo.Row):
    hardness: int = bo.set_up(4, low=0)
    energy_resistance: int = bo.set_up(2, low=0)


class Wall(Material, bo.Wall):
    gives: Cover = Cover.FULL


class Block(Material, bo.Figure):
    gives: Cover = Cover.FULL


class Piece(bo.Figure, bo.Wall):
    """A wall or a block as the steps see it. A wall is also a very thin box."""

    is_wall: bool
    is_cover: bool
    bars_way: bool
    stops: int
    shrugs: int


COVER_TABLE = [{"cover": cover.word, "off_figure": int(cover), "off_cover": min(int(cover), 1)} for cover in Cover]


class Terrain(bo.Numbers):
    cover: Cover = bo.set_up(
        "none",
        "A figure's own cover, which faces every way",
        says={
            "none": "the targets have no cover",
            "half": "the targets have half cover",
            "full": "the targets have full cover",
        },
    )
    hardness: int = bo.assumed(
        4,
        "What cover takes off physical damage (R)",
        low=0,
        plausible=[2, 8],
        label="Hardness",
        says="cover has Hardness {}",
    )
    energy_resistance: int = bo.assumed(
        2,
        "What cover takes off energy damage (R)",
        low=0,
        plausible=[0, 4],
        label="Energy Resistance",
        says="cover has Energy Resistance {}",
    )
    damage_type: DamageType = bo.set_up("physical", "The kind of damage, which decides what resists it")
    cover_table: list[Attenuation] = bo.stated(COVER_TABLE, "How many times R comes off, for the figure and its cover")
    shaped: bool = bo.set_up(False, "Shaped Charge tag: full cover counts as half")
    concussive: bool = bo.set_up(False, "Concussive tag: half cover takes nothing off")
    incendiary: bool = bo.set_up(False, "Incendiary tag: R is energy resistance")
    shaped_first: bool = bo.assumed(
        True,
        "With both tags, full cover takes nothing off either",
        plausible=[False],
        label="order of the tags",
        says={
            True: "Shaped and Concussive together ignore full cover",
            False: "Shaped and Concussive together leave half cover",
        },
    )
    walls: list[Wall] = bo.set_up([], "Walls, which give cover across their line")
    blocks: list[Block] = bo.set_up([], "Solid terrain, which stops a scatter and gives cover")

    pieces: list[Piece] = bo.derived()

    def is_energy(self) -> bool:
        return self.incendiary or self.damage_type == DamageType.ENERGY

    def attenuation(self, cover: Cover, material: Material) -> tuple[int, int]:
        """What this cover takes off a figure's damage, and off its own."""
        resistance = material.energy_resistance if self.is_energy() else material.hardness
        counts_as = Cover.HALF if self.shaped and cover == Cover.FULL else cover
        if self.concussive and (counts_as if self.shaped_first else cover) == Cover.HALF:
            counts_as = Cover.NONE
        off_figure = row_for(counts_as, "cover", self.cover_table, "cover_table").off_figure
        return off_figure * resistance, row_for(cover, "cover", self.cover_table, "cover_table").off_cover * resistance

    def prepare(self) -> None:
        super().prepare()
        self.pieces = []
        for wall in self.walls:
            east, north = wall.x2 - wall.x1, wall.y2 - wall.y1
            if not (length := math.hypot(east, north)):
                raise bo.RuleError(f"{wall} has both ends at ({wall.x1:g}, {wall.y1:g}). Move one.")
            box = {"x": wall.x1 + east / 2, "y": wall.y1 + north / 2, "base": THIN, "depth": length + THIN}
            self.add_piece(wall, **box, facing=math.degrees(math.atan2(east, north)))
        for block in self.blocks:
            if not block.base:
                raise bo.RuleError(f"{block} has a base of 0. Give its width as base.")
            self.add_piece(block, x1=0.0, y1=0.0, x2=0.0, y2=0.0)

    def add_piece(self, row: Wall | Block, **outline: float) -> None:
        stops, shrugs = self.attenuation(row.gives, row)
        piece = Piece(**vars(row), **outline, stops=stops, shrugs=shrugs, is_wall=isinstance(row, Wall))
        piece.is_cover, piece.bars_way = row.gives != Cover.NONE, row.gives == Cover.FULL or not piece.is_wall
        self.pieces.append(piece)


def between(x1: float, y1: float, x2: float, y2: float, piece: Piece) -> bool:
    """A figure with its back to a block, on the blast's side of it, is not behind it."""
    return bo.crosses(x1, y1, x2, y2, piece) if piece.is_wall else bo.free_path(x1, y1, x2, y2, piece) < 1 - THIN
