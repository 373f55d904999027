"""The template at each landing point, and the figures under it."""

import math
from collections.abc import Iterator

import blastodds as bo
from blastodds.games.generic.boards import Grid, block_round, cell_at, steps_apart
from blastodds.games.generic.ranging import Salvo
from blastodds.games.generic.targets import Target, Targets


class Template(bo.Choice):
    CIRCLE = ROUND = 0
    SQUARE = 1
    TEARDROP = 2
    CONE = TRIANGLE = 3
    FAN = SECTOR = ARC = 4


class Templates(Targets):
    template: bo.Length = bo.assumed(
        3,
        "Across a circle or a square, or along any other shape",
        low=0,
        plausible=[5],
        label="template size",
        says="the template is {}",
    )
    template_shape: Template = bo.set_up("circle", "The template's outline")
    template_width: bo.Length = bo.set_up(2, "Across the far end of a teardrop or a cone", low=0)
    template_angle: float = bo.set_up(90, "How many degrees wide a fan is", low=0, high=180)
    template_facing: float = bo.set_up(0, "Where a teardrop, cone or fan points, in degrees clockwise from north")
    caught: bo.Caught = bo.assumed(
        "touch",
        "How much of a base the template must cover",
        plausible=["centre", "whole"],
        label="what counts as caught",
        says={
            "touch": "touching the template is enough",
            "centre": "a figure's centre must be under the template",
            "whole": "a whole base must be under the template",
        },
    )

    radius: float = bo.derived()
    pointing_x: float = bo.derived()
    pointing_y: float = bo.derived()
    centred: bool = bo.derived()
    teardrop: bool = bo.derived()
    conical: bool = bo.derived()
    cone_width: float = bo.derived()  # between its far corners

    def prepare(self) -> None:
        super().prepare()
        self.radius = self.template / 2
        self.pointing_x, self.pointing_y = bo.heading(self.template_facing % 360 / 360)
        self.teardrop = self.template_shape == Template.TEARDROP
        self.conical = self.template_shape in (Template.CONE, Template.FAN)
        self.centred = not (self.teardrop or self.conical)
        fan_width = 2 * self.template * math.sin(math.radians(self.template_angle / 2))
        self.cone_width = fan_width if self.template_shape == Template.FAN else self.template_width
        if self.teardrop and self.template_width > self.template:
            raise bo.RuleError(
                f"template_width is {self.template_width:g} in, but a teardrop is no wider than its length, "
                f"and template is {self.template:g} in."
            )
        if self.grid:
            self.lay_out(self.grid)

    def lay_out(self, grid: Grid) -> None:
        """The blast covers whole cells."""
        if self.template % 2 != 1:
            raise bo.RuleError(f"template is {self.template:g}. On a grid it counts cells across: 1, 3, 5 and so on.")
        if self.template_shape != Template.CIRCLE:
            raise bo.RuleError(
                f"template_shape is {self.template_shape.word}. On a grid, leave it as circle: the cells shape it."
            )
        cells = [self.aim_on(grid), *(cell_at(grid, figure.x, figure.y) for figure in self.figures)]
        self.cells = block_round(cells, int(min(self.furthest() + self.radius, 30)))

    def cannot_matter(self) -> Iterator[str]:
        yield from super().cannot_matter()
        if self.on_grid or not any(figure.base for figure in self.figures):
            yield "caught"
        if self.on_grid:
            yield "template_shape"
        if self.centred:
            yield "template_facing"
        if self.template_shape not in (Template.TEARDROP, Template.CONE):
            yield "template_width"
        if self.template_shape != Template.FAN:
            yield "template_angle"
        if self.caught == bo.Caught.CENTRE:
            yield "base"


class Catch(Salvo):
    times_caught: list[int] = bo.per("figures", 0)
    under: bool = bo.scratch(False)  # of the figure in hand


def cover(dice: bo.Dice, n: Templates, s: Catch, shot: int, figure: Target) -> None:
    if n.on_grid:
        s.under = steps_apart(n.board, figure.x - s.x, figure.y - s.y) < n.radius
    elif n.template_shape == Template.SQUARE:
        s.under = bo.caught_in_square(figure, s.x, s.y, n.template, n.caught)
    else:
        s.under = bo.caught(figure, s.x, s.y, n.radius, n.caught)


def cover_by_teardrop(dice: bo.Dice, n: Templates, s: Catch, shot: int, figure: Target) -> None:
    s.under = bo.caught_in_teardrop(
        figure, s.x, s.y, n.pointing_x, n.pointing_y, n.template, n.template_width, n.caught
    )


def cover_by_cone(dice: bo.Dice, n: Templates, s: Catch, shot: int, figure: Target) -> None:
    rounded = n.template_shape == Template.FAN
    s.under = bo.caught_in_cone(
        figure, s.x, s.y, n.pointing_x, n.pointing_y, n.template, n.cone_width, n.caught, rounded
    )


def mark(dice: bo.Dice, n: Templates, s: Catch, shot: int, figure: Target) -> None:
    """Hits are only counted until all of a turn's shots have landed, which keeps an exact answer small."""
    s.times_caught[figure.index] += s.under
