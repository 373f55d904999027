"""The template at each landing point, the figures under it, and the walls that shelter them."""

from collections.abc import Iterator

import blastodds as bo
from blastodds.games.generic.aiming import Landing
from blastodds.games.generic.boards import Gives, Grid, Wall, block_round, cell_at, check_walls, steps_apart
from blastodds.games.generic.outlines import Outline, Template, under_centred, under_cone, under_line
from blastodds.games.generic.targets import Target, Targets


class Templates(Outline, Targets):
    template_facing: float = bo.set_up(0, "Where a teardrop, cone, fan or line points, in degrees clockwise from north")
    walls: list[Wall] = bo.set_up([], "Walls stop a blast, and half walls give cover; drawn ones are added")

    radius: float = bo.derived()
    pointing_x: float = bo.derived()
    pointing_y: float = bo.derived()
    teardrop: bool = bo.derived()
    conical: bool = bo.derived()
    straight: bool = bo.derived()
    half_walls: bool = bo.derived()

    def prepare(self) -> None:
        super().prepare()
        self.partial = None if self.grid else self.partial
        self.settle_outline()
        check_walls(self.walls)
        self.radius, self.half_walls = self.size / 2, any(wall.gives == Gives.HALF for wall in self.walls)
        self.pointing_x, self.pointing_y = bo.heading(self.template_facing % 360 / 360)
        self.teardrop, self.straight = self.template_shape == Template.TEARDROP, self.template_shape == Template.LINE
        self.conical = self.template_shape in (Template.CONE, Template.FAN)
        if self.grid:
            self.lay_out(self.grid)

    def lay_out(self, grid: Grid) -> None:
        """The blast covers whole cells."""
        for size in self.sizes():
            if size % 2 != 1:
                raise bo.RuleError(
                    f"template {'can be' if self.size_roll else 'is'} {size:g}. "
                    "On a grid it counts cells across: 1, 3, 5 and so on."
                )
        if self.template_shape != Template.CIRCLE:
            raise bo.RuleError(
                f"template_shape is {self.template_shape.word}. On a grid, leave it as circle: the cells shape it."
            )
        cells = [self.aim_on(grid), *(cell_at(grid, figure.x, figure.y) for figure in self.figures)]
        self.cells = block_round(cells, int(min(self.furthest(self.cap) + self.radius, 30)))

    def cannot_matter(self) -> Iterator[str]:
        yield from super().cannot_matter()
        yield from self.idle_in_outline()
        if self.on_grid or not any(figure.base for figure in self.figures):
            yield from ("caught", "partial")
        if self.on_grid:
            yield "template_shape"
        if self.centred:
            yield "template_facing"
        if self.caught == bo.Caught.CENTRE:
            yield "base"


class Catch(Landing):
    times_caught: list[int] = bo.per("figures", 0)
    rolled_size: float = 0  # of the shot in hand
    under: bool = bo.scratch(False)  # of the figure in hand, by the last reading tried
    touched: bool = bo.scratch(False)  # and by the one before
    behind_cover: bool = bo.scratch(False)


def roll_template(dice: bo.Dice, n: Templates, s: Catch, shot: int) -> None:
    if n.size_roll is not None:
        s.rolled_size = dice.draw(n.size_roll) if s.goes_off else 0


def size_of(n: Templates, s: Catch) -> float:
    return n.size if n.size_roll is None else s.rolled_size


def catch(dice: bo.Dice, n: Templates, s: Catch, shot: int, figure: Target) -> None:
    """All the steps below in one, for a round template with nothing in its way."""
    s.times_caught[figure.index] += s.goes_off & bo.caught(figure, s.x, s.y, n.radius, n.caught)


def cover(dice: bo.Dice, n: Templates, s: Catch, shot: int, figure: Target, reading: bo.Caught) -> None:
    if n.on_grid:
        under = steps_apart(n.board, figure.x - s.x, figure.y - s.y) < 0.5 * size_of(n, s)
    else:
        under = under_centred(n, figure, s.x, s.y, size_of(n, s), reading)
    s.touched, s.under = s.under, under & s.goes_off


def cover_by_teardrop(dice: bo.Dice, n: Templates, s: Catch, shot: int, figure: Target, reading: bo.Caught) -> None:
    under = bo.caught_in_teardrop(figure, s.x, s.y, n.pointing_x, n.pointing_y, size_of(n, s), n.width, reading)
    s.touched, s.under = s.under, under & s.goes_off


def cover_by_cone(dice: bo.Dice, n: Templates, s: Catch, shot: int, figure: Target, reading: bo.Caught) -> None:
    under = under_cone(n, figure, s.x, s.y, n.pointing_x, n.pointing_y, size_of(n, s), reading)
    s.touched, s.under = s.under, under & s.goes_off


def cover_by_line(dice: bo.Dice, n: Templates, s: Catch, shot: int, figure: Target, reading: bo.Caught) -> None:
    under = under_line(n, figure, s.x, s.y, n.pointing_x, n.pointing_y, size_of(n, s), reading)
    s.touched, s.under = s.under, under & s.goes_off


def roll_partial(dice: bo.Dice, n: Templates, s: Catch, shot: int, figure: Target) -> None:
    s.under = s.under or (s.touched and dice.chance(n.grazing))


def screen(dice: bo.Dice, n: Templates, s: Catch, shot: int, figure: Target, wall: Wall) -> None:
    """A wall counts if it crosses the line from the landing point to the figure's centre."""
    in_the_way = s.under & bo.crosses(s.x, s.y, figure.x, figure.y, wall)
    s.under = s.under & (not (in_the_way & (wall.gives == Gives.FULL)))
    s.behind_cover = s.under & (s.behind_cover | in_the_way)


def mark(dice: bo.Dice, n: Templates, s: Catch, shot: int, figure: Target) -> None:
    """Hits are only counted until all of a turn's shots have landed, which keeps an exact answer small."""
    s.times_caught[figure.index] += s.under
    s.under = s.touched = False
