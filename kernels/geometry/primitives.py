"""The arithmetic that templates and lines of fire share: points and lines against boxes and teardrops.

Steps call these, so they are plain Python that compiles and vectorises: no loops, no trigonometry and no divisor that
can be zero. A shape is worked on in its own frame, where "across" is to its right and "along" is the way it faces.
"""

import math
from typing import Protocol

SLACK = 1e-9  # Lengths this close are equal, so that rounding never decides whether two things touch.
TINY = 1e-100  # The least divisor.


class Footprint(Protocol):
    """The ground that a figure or a solid block covers.

    It is a circle of diameter `base`, or, if `boxy`, a rectangle that faces along the unit vector (`east`, `north`).
    """

    x: float
    y: float
    base: float
    boxy: bool
    half_width: float
    half_depth: float
    east: float
    north: float


def facing(dx: float, dy: float, east: float, north: float) -> tuple[float, float]:
    """An offset as (across, along), for something that faces along the unit vector (east, north)."""
    return dx * north - dy * east, dx * east + dy * north


def seen_from(box: Footprint, x: float, y: float) -> tuple[float, float]:
    """A point on the board as (across, along) from the middle of a boxy footprint."""
    return facing(x - box.x, y - box.y, box.east, box.north)


def miss_squared(dx: float, dy: float, x: float, y: float) -> float:
    """The square of the distance from (x, y) to the segment from the origin to (dx, dy)."""
    nearest = min(max(x * dx + y * dy, 0.0) / max(dx * dx + dy * dy, TINY), 1.0)
    miss_x, miss_y = x - nearest * dx, y - nearest * dy
    return miss_x * miss_x + miss_y * miss_y


def line_meets_box(
    x1: float, y1: float, x2: float, y2: float, half_width: float, half_depth: float, slack: float
) -> bool:
    """Whether a segment meets an upright box about the origin. With negative slack it must go that far in.

    They meet unless there is a gap between them across the box, along it, or at right angles to the segment.
    """
    wide, deep = abs(x2 - x1), abs(y2 - y1)
    return (
        (abs(x1 + x2) - wide <= 2.0 * (half_width + slack))
        & (abs(y1 + y2) - deep <= 2.0 * (half_depth + slack))
        & (abs(x1 * (y2 - y1) - y1 * (x2 - x1)) <= (half_width + slack) * deep + (half_depth + slack) * wide)
    )


def teardrop_shoulder(length: float, width: float) -> tuple[float, float]:
    """Where a teardrop's straight right side meets its round end, as (across, along) from the tip.

    A teardrop no longer than it is wide is only its circle. Its shoulder is the tip.
    """
    radius = 0.5 * width
    side_squared = length * max(length - width, 0.0)
    scale = 1.0 / max(length - radius, TINY)
    return radius * math.sqrt(side_squared) * scale, side_squared * scale


def teardrop_gap(across: float, along: float, length: float, width: float) -> float:
    """How far a point is outside a teardrop with its tip at the origin. Inside, it is minus the way to the edge."""
    radius = 0.5 * width
    out, up = teardrop_shoulder(length, width)
    side_squared = out * out + up * up
    up_the_side = abs(across) * out + along * up
    if up_the_side >= side_squared:
        past = along - (length - radius)
        return math.sqrt(across * across + past * past) - radius
    if up_the_side <= 0.0:
        return math.sqrt(across * across + along * along)
    return (abs(across) * up - along * out) / max(math.sqrt(side_squared), TINY)
