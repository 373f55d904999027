"""What protects a figure: walls between it and the blast, cover, and its save."""

from collections.abc import Iterator

import blastodds as bo
from blastodds.games.generic.targets import OnSave, Target
from blastodds.games.generic.templates import Catch, Templates


class Gives(bo.Choice):
    """A full wall stops the blast. A half one is cover."""

    HALF = COVER = LOW = PARTIAL = 1
    FULL = SOLID = HIGH = 2


class Wall(bo.Wall):
    gives: Gives = Gives.FULL


class Shelter(Templates):
    save: bo.Chance | None = bo.set_up(
        None, 'A check that a figure passes against a hit, such as "4+"', says="figures save on {}"
    )
    on_save: OnSave = bo.set_up(
        "none",
        "The damage left after a save: none, or half rounded down",
        label="damage after a save",
        says={"none": "a save stops all damage", "half": "a save halves the damage"},
    )
    walls: list[Wall] = bo.set_up([], "Walls stop a blast, and half walls give cover; drawn ones are added")
    cover: bool = bo.set_up(
        False,
        "A figure is in cover, wherever the blast is",
        says={True: "figures are in cover", False: "figures are in the open"},
    )
    cover_save: bo.Chance = bo.assumed(
        "5+", "The save of a figure in cover", plausible=["4+", "6+"], says="cover saves on {}"
    )
    cover_stacks: bool = bo.set_up(False, "A figure in cover tries both saves, and not only the better")

    half_walls: bool = bo.derived()
    any_saves: bool = bo.derived()

    def prepare(self) -> None:
        super().prepare()
        for wall in self.walls:
            if (wall.x1, wall.y1) == (wall.x2, wall.y2):
                raise bo.RuleError(f"{wall} has both ends at ({wall.x1:g}, {wall.y1:g}). Move one.")
        self.half_walls = any(wall.gives == Gives.HALF for wall in self.walls)
        self.any_saves = self.half_walls or any(figure.save or figure.cover for figure in self.figures)
        for figure in self.figures:
            own, covered = figure.save or 0, figure.cover_save
            figure.save_in_cover = 1 - (1 - own) * (1 - covered) if self.cover_stacks else max(own, covered)
            figure.save_in_open = figure.save_in_cover if figure.cover else own

    def cannot_matter(self) -> Iterator[str]:
        yield from super().cannot_matter()
        sheltered = [figure for figure in self.figures if figure.cover or self.half_walls]
        if not sheltered:
            yield "cover_save"
        if not any(figure.save for figure in sheltered):
            yield "cover_stacks"
        if not self.any_saves:
            yield "on_save"


class Screened(Catch):
    behind_cover: bool = bo.scratch(False)  # of the figure in hand


def screen(dice: bo.Dice, n: Shelter, s: Screened, shot: int, figure: Target, wall: Wall) -> None:
    """A wall counts if it crosses the line from the landing point to the figure's centre."""
    in_the_way = s.under & bo.crosses(s.x, s.y, figure.x, figure.y, wall)
    s.under = s.under & (not (in_the_way & (wall.gives == Gives.FULL)))
    s.behind_cover = s.under & (s.behind_cover | in_the_way)
