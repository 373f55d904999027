"""Which way a shot scatters, and which figures a template catches.

North is +y and bearings go clockwise from north. Touching counts, to within SLACK. Steps call these functions, so they
are plain Python that compiles and vectorises.
"""

from blastodds.kernels.geometry.primitives import (
    SLACK,
    Footprint,
    facing,
    line_meets_box,
    seen_from,
    teardrop_gap,
    teardrop_shoulder,
)

# The readings of "caught": any of the base is under the template, its centre is, or all of it is.
# 1 - reading is how the base's size counts: toward being caught, not at all, or against.
TOUCH, CENTRE, WHOLE = 0, 1, 2


def heading(turn: float) -> tuple[float, float]:
    """The way that a bearing points. It is right to 1e-13, and exact at the quarter turns.

    Args:
        turn: A fraction, 0 to 1, of a full turn clockwise from north.

    Returns:
        The unit vector (east, north).

    Example:
        >>> bo.heading(0.25)
        (1.0, 0.0)
    """
    # Minimax polynomials for the sine and cosine of the angle north of the east-west line, in turns. At each quarter
    # turn either `square` or `rest` is zero, which leaves only the exact leading terms.
    angle = abs(turn - 0.5) - 0.25
    square = angle * angle
    rest = 0.0625 - square
    sine = 3.653298721288312 * rest + 13.708971396335839
    sine = sine * rest + 37.55982561654642
    sine = sine * rest + 66.76253882761138
    sine = sine * rest + 68.17265923313485
    sine = sine * rest + 31.99999999980556
    cosine = 1.6451982392920044 * square - 7.793745289905719
    cosine = cosine * square + 25.938782948703047
    cosine = cosine * square - 58.62345692440158
    cosine = cosine * square + 81.79285098669365
    cosine = cosine * square - 59.827340834812375
    east = (cosine * square + 16.0) * rest
    return east if turn <= 0.5 else 0.0 - east, (sine * rest + 4.0) * angle  # 0.0 - east is never a negative zero.


def caught(figure: Footprint, x: float, y: float, radius: float, reading: int = TOUCH) -> bool:
    """Whether a round template catches a figure.

    Args:
        figure: A row of `figures`.
        x, y: The template's centre.
        radius: Half of its width.
        reading: A `Caught`: how much of the base must be covered.

    Returns:
        True if it is caught. Touching counts.

    Example:
        >>> figure = bo.Figure(x=2, y=0, base=1)
        >>> bo.caught(figure, 0, 0, 1.5), bo.caught(figure, 0, 0, 1.5, bo.Caught.CENTRE)
        (True, False)
    """
    if not figure.boxy:
        dx, dy = figure.x - x, figure.y - y
        reach = radius + SLACK + 0.5 * (1 - reading) * figure.base
        return dx * dx + dy * dy <= reach * abs(reach)  # Reach is negative for a base too big to fit under.
    across, along = seen_from(figure, x, y)
    across = max(abs(across) - (1 - reading) * figure.half_width, 0.0)
    along = max(abs(along) - (1 - reading) * figure.half_depth, 0.0)
    return across * across + along * along <= (radius + SLACK) * (radius + SLACK)


def caught_in_square(figure: Footprint, x: float, y: float, side: float, reading: int = TOUCH) -> bool:
    """Whether a square template, with one side to the north, catches a figure.

    Args:
        figure: A row of `figures`.
        x, y: The template's centre.
        side: Its width.
        reading: A `Caught`: how much of the base must be covered.

    Returns:
        True if it is caught. Touching counts.

    Example:
        >>> bo.caught_in_square(bo.Figure(x=1.5, y=1.5, base=0), 0, 0, 3)
        True
    """
    half = 0.5 * side + SLACK
    dx, dy = abs(figure.x - x), abs(figure.y - y)
    if not figure.boxy:
        radius = 0.5 * (1 - reading) * figure.base
        if reading != TOUCH:
            return max(dx, dy) <= half + radius
        dx, dy = max(dx - half, 0.0), max(dy - half, 0.0)
        return dx * dx + dy * dy <= radius * radius
    east, north = abs(figure.east), abs(figure.north)
    reach_x = half + (1 - reading) * (figure.half_width * north + figure.half_depth * east)
    reach_y = half + (1 - reading) * (figure.half_width * east + figure.half_depth * north)
    # Two boxes touch unless there is a gap along a side of one of them. A centre under the template leaves no gap
    # along the figure's sides, so the last two tests do no harm to the other readings.
    across, along = seen_from(figure, x, y)
    return (
        (dx <= reach_x)
        & (dy <= reach_y)
        & (abs(across) <= figure.half_width + half * (east + north))
        & (abs(along) <= figure.half_depth + half * (east + north))
    )


def caught_in_teardrop(
    figure: Footprint, x: float, y: float, east: float, north: float, length: float, width: float, reading: int = TOUCH
) -> bool:
    """Whether a teardrop catches a figure. Its end is a circle, which straight sides join to its tip.

    Args:
        figure: A row of `figures`.
        x, y: The narrow end.
        east, north: The way that it points, from `heading`.
        length: From the tip to the far edge.
        width: Across the round end.
        reading: A `Caught`: how much of the base must be covered.

    Returns:
        True if it is caught. Touching counts.

    Example:
        >>> east, north = bo.heading(0.25)
        >>> bo.caught_in_teardrop(bo.Figure(x=6, y=1, base=1), 0, 0, east, north, 8, 3)
        True
    """
    across, along = facing(figure.x - x, figure.y - y, east, north)
    gap = teardrop_gap(across, along, length, width)
    if not figure.boxy:
        return gap <= SLACK + 0.5 * (1 - reading) * figure.base
    if reading == TOUCH:
        return (gap <= SLACK) | _box_on_teardrop_edge(figure, x, y, east, north, length, width)
    if reading == WHOLE:
        right, ahead = facing(figure.east, figure.north, east, north)
        gap = _farthest_corner(figure, across, along, right, ahead, length, width)
    return gap <= SLACK


def _box_on_teardrop_edge(
    box: Footprint, x: float, y: float, east: float, north: float, length: float, width: float
) -> bool:
    """Whether a box touches a teardrop's circle or either of its straight sides."""
    middle = length - 0.5 * width
    out, up = teardrop_shoulder(length, width)
    tip_x, tip_y = seen_from(box, x, y)
    right_x, right_y = seen_from(box, x + up * east + out * north, y + up * north - out * east)
    left_x, left_y = seen_from(box, x + up * east - out * north, y + up * north + out * east)
    return (
        caught(box, x + middle * east, y + middle * north, 0.5 * width, TOUCH)
        | line_meets_box(tip_x, tip_y, right_x, right_y, box.half_width, box.half_depth, SLACK)
        | line_meets_box(tip_x, tip_y, left_x, left_y, box.half_width, box.half_depth, SLACK)
    )


def _farthest_corner(
    box: Footprint, x: float, y: float, right: float, ahead: float, length: float, width: float
) -> float:
    """The greatest gap from a teardrop to a corner of a box at (x, y) facing (right, ahead), all in the tip's frame."""
    front_x, front_y = box.half_depth * right, box.half_depth * ahead
    flank_x, flank_y = box.half_width * ahead, -box.half_width * right
    front_right = teardrop_gap(x + front_x + flank_x, y + front_y + flank_y, length, width)
    front_left = teardrop_gap(x + front_x - flank_x, y + front_y - flank_y, length, width)
    back_right = teardrop_gap(x - front_x + flank_x, y - front_y + flank_y, length, width)
    back_left = teardrop_gap(x - front_x - flank_x, y - front_y - flank_y, length, width)
    return max(max(front_right, front_left), max(back_right, back_left))
