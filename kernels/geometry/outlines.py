"""The outlines of templates and bases, as points to draw. Each is about (0, 0), and bearings are in degrees."""

import math
from collections.abc import Sequence

from blastodds.kernels.geometry.grids import Point
from blastodds.kernels.geometry.primitives import teardrop_shoulder


def _turned(points: Sequence[Point], bearing: float) -> list[Point]:
    east, north = math.sin(math.radians(bearing)), math.cos(math.radians(bearing))
    return [(across * north + along * east, along * north - across * east) for across, along in points]


def _arc(centre: float, radius: float, reach: float) -> list[Point]:
    """Of a circle on the y axis, from `reach` radians west of north to as far east."""
    angles = (reach * (k / 48 - 1) for k in range(97))
    return [(radius * math.sin(angle), centre + radius * math.cos(angle)) for angle in angles]


def circle(radius: float) -> list[Point]:
    return _arc(0, radius, math.pi)


def box(width: float, depth: float, bearing: float = 0) -> list[Point]:
    corners = (1, 1), (1, -1), (-1, -1), (-1, 1)
    return _turned([(right * width / 2, ahead * depth / 2) for right, ahead in corners], bearing)


def teardrop(length: float, width: float, bearing: float) -> list[Point]:
    (out, up), centre = teardrop_shoulder(length, width), length - width / 2
    return _turned([(0, 0), *_arc(centre, width / 2, math.atan2(out, up - centre))], bearing)


def cone(length: float, width: float, bearing: float) -> list[Point]:
    return _turned([(0, 0), (-width / 2, length), (width / 2, length)], bearing)


def line(length: float, width: float, bearing: float) -> list[Point]:
    return _turned([(-width / 2, 0), (-width / 2, length), (width / 2, length), (width / 2, 0)], bearing)


def fan(length: float, angle: float, bearing: float) -> list[Point]:
    return _turned([(0, 0), *_arc(0, length, math.radians(angle / 2))], bearing)
