"""Lines of fire through smoke, across walls and into solid terrain.

A line is the segment from (x1, y1) to (x2, y2), and may have no length. Touching a template counts as passing through
it. A point on the edge of solid terrain is free ground. Steps call these functions, so they are plain Python that
compiles and vectorises.
"""

import math
from typing import Protocol

from blastodds.kernels.geometry.primitives import (
    SLACK,
    TINY,
    Footprint,
    facing,
    line_meets_box,
    miss_squared,
    seen_from,
    teardrop_gap,
    teardrop_shoulder,
)


class Wall(Protocol):
    """A straight wall of no thickness, by its two ends."""

    x1: float
    y1: float
    x2: float
    y2: float


def through_circle(x1: float, y1: float, x2: float, y2: float, x: float, y: float, radius: float) -> bool:
    """Whether a line of fire passes through a round template.

    Args:
        x1, y1, x2, y2: The two ends of the line.
        x, y: The template's centre.
        radius: Half of its width.

    Returns:
        True if it does. Touching counts.

    Example:
        >>> bo.through_circle(0, -6, 0, 6, 1, 0, 1.5), bo.through_circle(0, -6, 0, 6, 2, 0, 1.5)
        (True, False)
    """
    return miss_squared(x2 - x1, y2 - y1, x - x1, y - y1) <= (radius + SLACK) * (radius + SLACK)


def through_square(x1: float, y1: float, x2: float, y2: float, x: float, y: float, side: float) -> bool:
    """Whether a line of fire passes through a square template with one side to the north.

    Args:
        x1, y1, x2, y2: The two ends of the line.
        x, y: The template's centre.
        side: Its width.

    Returns:
        True if it does. Touching counts.

    Example:
        >>> bo.through_square(0, -6, 0, 6, 2, 0, 4)
        True
    """
    return line_meets_box(x1 - x, y1 - y, x2 - x, y2 - y, 0.5 * side, 0.5 * side, SLACK)


def through_teardrop(
    x1: float,
    y1: float,
    x2: float,
    y2: float,
    x: float,
    y: float,
    east: float,
    north: float,
    length: float,
    width: float,
) -> bool:
    """Whether a line of fire passes through a teardrop.

    Args:
        x1, y1, x2, y2: The two ends of the line.
        x, y: The narrow end.
        east, north: The way that it points, from `heading`.
        length: From the tip to the far edge.
        width: Across the round end.

    Returns:
        True if it does. Touching counts.

    Example:
        >>> bo.through_teardrop(0, -6, 0, 6, -4, 0, *bo.heading(0.25), 8, 3)
        True
    """
    across1, along1 = facing(x1 - x, y1 - y, east, north)
    across2, along2 = facing(x2 - x, y2 - y, east, north)
    out, up = teardrop_shoulder(length, width)
    # A line that goes in and out again without meeting the circle crosses both straight sides, so one will do.
    return (
        through_circle(across1, along1, across2, along2, 0.0, length - 0.5 * width, 0.5 * width)
        | (teardrop_gap(across1, along1, length, width) <= SLACK)
        | (teardrop_gap(across2, along2, length, width) <= SLACK)
        | _cuts(across1, along1, across2, along2, out, up)
    )


def crosses(x1: float, y1: float, x2: float, y2: float, wall: Wall) -> bool:
    """Whether the wall stands between the two ends of the line.

    Clipping the very end of the wall counts, so nothing slips through the joint of two walls. A line that starts or
    stops on the wall, or runs along it, does not cross it. Nor does anything cross if either has no length.

    Args:
        x1, y1, x2, y2: The two ends of the line.
        wall: A row of `walls`.

    Returns:
        True if it does.

    Example:
        >>> wall = bo.Wall(x1=-2, y1=1, x2=2, y2=1)
        >>> bo.crosses(0, 0, 0, 3, wall), bo.crosses(0, 0, 0, 1, wall)
        (True, False)
    """
    return _cuts(x1 - wall.x1, y1 - wall.y1, x2 - wall.x1, y2 - wall.y1, wall.x2 - wall.x1, wall.y2 - wall.y1)


def within(x: float, y: float, block: Footprint) -> bool:
    """Whether a point is inside a solid block. A point on its edge, where `free_path` stops, is not.

    Args:
        x, y: The point.
        block: A `Figure`, round or square.

    Returns:
        True if it is inside.

    Example:
        >>> tower = bo.Figure(x=0, y=0, base=4)
        >>> bo.within(1, 0, tower), bo.within(2, 0, tower)
        (True, False)
    """
    if not block.boxy:
        dx, dy = x - block.x, y - block.y
        core = max(0.5 * block.base - SLACK, 0.0)
        return dx * dx + dy * dy < core * core
    across, along = seen_from(block, x, y)
    return (abs(across) < block.half_width - SLACK) & (abs(along) < block.half_depth - SLACK)


def free_path(x1: float, y1: float, x2: float, y2: float, block: Footprint) -> float:
    """How much of a path is travelled before it meets a solid block.

    With several blocks, take the least. Touching one stops the path, so nothing slips between two that abut. A path
    may start on the edge, if it heads away.

    Args:
        x1, y1, x2, y2: Where the path starts and ends.
        block: A `Figure`, round or square.

    Returns:
        A fraction of the path: 0.0 from inside the block, and 1.0 if it never meets it.

    Example:
        >>> bo.free_path(0, 0, 0, 8, bo.Figure(x=0, y=3, base=2))
        0.25
    """
    if not block.boxy:
        dx, dy, to_x, to_y = x2 - x1, y2 - y1, block.x - x1, block.y - y1
        radius = 0.5 * block.base
        leaves = (to_x * dx + to_y * dy <= 0.0) & (not within(x1, y1, block))
        if leaves | (radius == 0.0) | (miss_squared(dx, dy, to_x, to_y) > (radius + SLACK) * (radius + SLACK)):
            return 1.0
        aside, ahead = facing(to_x, to_y, dx, dy)  # Both are multiplied by the path's length.
        length_squared = dx * dx + dy * dy
        half_chord = math.sqrt(max(radius * radius * length_squared - aside * aside, 0.0))
        return min(max(ahead - half_chord, 0.0) / max(length_squared, TINY), 1.0)
    across1, along1 = seen_from(block, x1, y1)
    across2, along2 = seen_from(block, x2, y2)
    leaves = _leaves(across1, across2, block.half_width) | _leaves(along1, along2, block.half_depth)
    if leaves | (not line_meets_box(across1, along1, across2, along2, block.half_width, block.half_depth, SLACK)):
        return 1.0
    return max(_entry(across1, across2, block.half_width), _entry(along1, along2, block.half_depth))


def _cuts(x1: float, y1: float, x2: float, y2: float, wall_x: float, wall_y: float) -> bool:
    """`crosses`, for a wall from the origin to (wall_x, wall_y). Each cross product is a distance times a length."""
    start, stop = x1 * wall_y - y1 * wall_x, x2 * wall_y - y2 * wall_x
    clear = SLACK * max(abs(wall_x), abs(wall_y))
    dx, dy = x2 - x1, y2 - y1
    near_end, far_end = x1 * dy - y1 * dx, (x1 - wall_x) * dy - (y1 - wall_y) * dx
    clip = SLACK * (abs(dx) + abs(dy))
    return (
        (min(start, stop) < -clear)
        & (max(start, stop) > clear)
        & (min(near_end, far_end) <= clip)
        & (max(near_end, far_end) >= -clip)
    )


def _leaves(start: float, stop: float, half: float) -> bool:
    """Whether a path starts no further in than the edge of the band from -half to half, and heads away from it."""
    return ((start >= half - SLACK) & (stop > start + SLACK)) | ((start <= SLACK - half) & (stop < start - SLACK))


def _entry(start: float, stop: float, half: float) -> float:
    """The fraction of the way at which a path known to reach the band from -half to half does so."""
    gap = abs(start) - half
    return min(gap / max(abs(stop - start), TINY), 1.0) if gap > SLACK else 0.0
