"""Walls between a figure and the blast."""

import blastodds as bo
from blastodds.games.generic.targets import Target
from blastodds.games.generic.templates import Catch, Templates


class Gives(bo.Choice):
    """A full wall stops the blast. A half one is cover."""

    HALF = COVER = LOW = PARTIAL = 1
    FULL = SOLID = HIGH = 2


class Wall(bo.Wall):
    gives: Gives = Gives.FULL


class Shelter(Templates):
    walls: list[Wall] = bo.set_up([], "Walls stop a blast, and half walls give cover; drawn ones are added")

    half_walls: bool = bo.derived()

    def prepare(self) -> None:
        super().prepare()
        check_walls(self.walls)
        self.half_walls = any(wall.gives == Gives.HALF for wall in self.walls)


def check_walls(walls: list[Wall]) -> None:
    for wall in walls:
        if (wall.x1, wall.y1) == (wall.x2, wall.y2):
            raise bo.RuleError(f"{wall} has both ends at ({wall.x1:g}, {wall.y1:g}). Move one.")


class Screened(Catch):
    behind_cover: bool = bo.scratch(False)  # of the figure in hand


def screen(dice: bo.Dice, n: Shelter, s: Screened, shot: int, figure: Target, wall: Wall) -> None:
    """A wall counts if it crosses the line from the landing point to the figure's centre."""
    in_the_way = s.under & bo.crosses(s.x, s.y, figure.x, figure.y, wall)
    s.under = s.under & (not (in_the_way & (wall.gives == Gives.FULL)))
    s.behind_cover = s.under & (s.behind_cover | in_the_way)
