"""A template's outline, and whether it covers a figure."""

import math
from collections.abc import Iterator

import blastodds as bo

SLACK = 1e-9


class Template(bo.Choice):
    CIRCLE = ROUND = 0
    SQUARE = 1
    TEARDROP = 2
    CONE = TRIANGLE = 3
    FAN = SECTOR = ARC = 4
    LINE = BEAM = 5


class Outline(bo.Numbers):
    template: bo.Length | bo.Roll = bo.assumed(
        3,
        "Across a circle or a square, or along any other shape; a length or a roll",
        low=0,
        plausible=[5],
        label="template size",
        says="the template is {}",
    )
    template_shape: Template = bo.set_up("circle", "The template's outline")
    template_width: bo.Length | None = bo.set_up(
        None, "Across a line, or the far end of a teardrop or a cone; with none, 0 for a line and else 2", low=0
    )
    template_angle: float = bo.set_up(90, "How many degrees wide a fan is", low=0, high=180)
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
    partial: bo.Chance | None = bo.set_up(
        None,
        "The check that hits a figure who is touched but not wholly covered, in place of caught",
        label="roll for a partial hit",
        says="a figure partly under the template is hit on {}",
    )

    size: float = bo.derived(0.0)  # the largest
    size_roll: bo.Roll | None = bo.derived(None)
    width: float = bo.derived(0.0)
    extent: float = bo.derived(0.0)  # from the landing point, at the most
    flare: float = bo.derived(0.0)  # a fan's width, for each inch of its length
    centred: bool = bo.derived(True)
    readings: list[bo.Caught] = bo.derived([])  # those that are tried, in turn
    grazing: bo.Chance = bo.derived(0)

    def settle_outline(self) -> None:
        if isinstance(self.template, bo.Roll):
            if self.template.totals[0] < 0:
                raise bo.RuleError(
                    f'template is "{self.template}", which can be below 0. Write "max({self.template}, 0)".'
                )
            self.size_roll, self.template = self.template, float(self.template.totals[-1])
        self.size, shape = self.template, self.template_shape
        if self.template_width is None:
            self.template_width = 0.0 if shape == Template.LINE else 2.0
        self.width, self.centred = self.template_width, shape in (Template.CIRCLE, Template.SQUARE)
        if shape == Template.FAN:
            self.width, self.flare = 0.0, 2 * math.sin(math.radians(self.template_angle / 2))
        if shape == Template.TEARDROP and self.width > self.sizes()[0]:
            raise bo.RuleError(
                f"template_width is {self.width:g} in, but a teardrop is no wider than its length, "
                f"and template is {self.sizes()[0]:g} in."
            )
        if self.partial is not None and self.caught == bo.Caught.CENTRE:
            raise bo.RuleError(
                "caught is centre, but partial rolls for every base that is touched and not wholly covered. "
                "Keep one of the two."
            )
        corner = math.sqrt(2) if shape == Template.SQUARE else 1
        self.extent = corner * self.size / 2 if self.centred else math.hypot(self.size, self.width / 2)
        self.readings = [self.caught] if self.partial is None else [bo.Caught.TOUCH, bo.Caught.WHOLE]
        self.caught, self.grazing = self.readings[0], self.partial or 0

    def sizes(self) -> tuple[float, ...]:
        return self.size_roll.totals if self.size_roll else (self.size,)

    def is_plain_circle(self) -> bool:
        return self.template_shape == Template.CIRCLE and self.size_roll is None and self.partial is None

    def idle_in_outline(self) -> Iterator[str]:
        if self.partial is not None:
            yield "caught"
        if self.centred or self.template_shape == Template.FAN:
            yield "template_width"
        if self.template_shape != Template.FAN:
            yield "template_angle"


def under_centred(weapon: Outline, figure: bo.Figure, x: float, y: float, size: float, reading: bo.Caught) -> bool:
    if weapon.template_shape == Template.SQUARE:
        return bo.caught_in_square(figure, x, y, size, reading)
    return bo.caught(figure, x, y, 0.5 * size, reading)


def under_cone(
    weapon: Outline, figure: bo.Figure, x: float, y: float, east: float, north: float, size: float, reading: bo.Caught
) -> bool:
    rounded = weapon.template_shape == Template.FAN
    return bo.caught_in_cone(figure, x, y, east, north, size, weapon.width + weapon.flare * size, reading, rounded)


def under_line(
    weapon: Outline, figure: bo.Figure, x: float, y: float, east: float, north: float, size: float, reading: bo.Caught
) -> bool:
    """A line is a rectangle that runs from (x, y) along (east, north)."""
    to_x, to_y = figure.x - x - 0.5 * size * east, figure.y - y - 0.5 * size * north
    half_width, half_length, counted = 0.5 * weapon.width + SLACK, 0.5 * size + SLACK, 1 - reading
    across, along = abs(to_x * north - to_y * east) - half_width, abs(to_x * east + to_y * north) - half_length
    if not figure.boxy:
        radius = 0.5 * counted * figure.base
        if reading != bo.Caught.TOUCH:
            return max(across, along) <= radius
        return max(across, 0.0) * max(across, 0.0) + max(along, 0.0) * max(along, 0.0) <= radius * radius
    # Two boxes touch unless there is a gap along a side of one of them.
    cos, sin = abs(figure.east * east + figure.north * north), abs(figure.east * north - figure.north * east)
    beside, ahead = abs(to_x * figure.north - to_y * figure.east), abs(to_x * figure.east + to_y * figure.north)
    return (
        (across <= counted * (figure.half_width * cos + figure.half_depth * sin))
        & (along <= counted * (figure.half_width * sin + figure.half_depth * cos))
        & (beside <= figure.half_width + half_width * cos + half_length * sin)
        & (ahead <= figure.half_depth + half_width * sin + half_length * cos)
    )
