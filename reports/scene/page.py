"""The room that a scene has, which decides its scale; and a strip of panels, one for each turn, laid out in it."""

import math
from collections.abc import Callable, Sequence

from blastodds.kernels.errors import RuleError
from blastodds.reports.scene.looks import RULE, Look
from blastodds.reports.scene.shapes import Box, Scene

Turns = int | Sequence[int] | None
_AROUND, _HEADING, _TALLEST = 1.4, 0.9, 4.6  # inches: above and below a scene; above a strip; and of a scene itself
_CAPTION, _GAP = 17, 9  # points above each panel of a strip, and between them
_MOST_PANELS = 24
LIGHT_TRIALS = 10_000  # enough for whole percents; following each figure is far slower than a plain trial


class Page:
    """It is `width` inches wide. A scene leaves so many inches `beside` or `below` it for its key."""

    is_light = False  # a light scene is one of many, and has few trials and few shapes

    def __init__(self, width: float) -> None:
        self.width = width

    def height(self, wanted: float, below: float) -> float:
        """Ask for a height in inches, and get as much of it as there is."""
        return wanted

    def fit(self, box: Box, largest: float = math.inf, *, beside: float, below: float = 0) -> float:
        """The scale at which this box will be drawn. There is no gain in more than `largest`."""
        wide, deep, width = box[1] - box[0], box[3] - box[2], max(self.width - beside, 1)
        height = self.height(min(max(min(width / wide, largest / 72) * deep, 1.9), _TALLEST) + _AROUND, below)
        return 72 * min(width / wide, max(height - _AROUND, 0.5) / deep)

    def strip(
        self,
        box: Box,
        turns: Sequence[int],
        draw: Callable[[Scene, int], str | None],
        largest: float,
        *,
        beside: float = 0.2,
        below: float = 0,
        tallest: float = 3.4,
    ) -> Scene:
        """The same box for each turn, in the rows that make it largest, within that scale and `tallest` inches.

        `draw` fills the panel of a turn, and may give more words for its caption.
        """
        wide, deep, width = box[1] - box[0], box[3] - box[2], 72 * max(self.width - beside, 1)

        def best(height: float) -> tuple[float, int]:
            def scale(across: int) -> float:
                down = math.ceil(len(turns) / across)
                return min((width / across - _GAP) / wide, (72 * height / down - _CAPTION) / deep, largest)

            return max((scale(across), across) for across in range(1, len(turns) + 1))

        scale, across = best(tallest)
        height = self.height(_HEADING + math.ceil(len(turns) / across) * (scale * deep + _CAPTION) / 72, below)
        scale, across = best(max(height - _HEADING, 0.5))
        return _panels(box, turns, across, max(scale, 3.6 / max(wide, deep)), draw)


def few_enough(turns: list[int]) -> list[int]:
    if not 1 <= len(turns) <= _MOST_PANELS:
        raise RuleError(f"turns lists {len(turns):,} turns. Give 1 to {_MOST_PANELS}, as in turns=[1, 3, 6].")
    return turns


def _panels(
    box: Box, turns: Sequence[int], across: int, scale: float, draw: Callable[[Scene, int], str | None]
) -> Scene:
    west, east, south, north = box
    step_east, step_south = east - west + _GAP / scale, north - south + _CAPTION / scale
    far_east, far_south = east + (across - 1) * step_east, south - (len(turns) - 1) // across * step_south
    scene = Scene((west, far_east, far_south, north + 0.8 * _CAPTION / scale), scale)
    for number, turn in enumerate(turns):
        scene.origin = number % across * step_east, -(number // across) * step_south
        corners = (west, south), (east, south), (east, north), (west, north)
        scene.paths([corners], Look(edge=RULE, width=0.6, level=3), closed=True)
        caption = f"Turn {turn}" if turn else "Start", draw(scene, turn)
        scene.write(": ".join(filter(None, caption)), (west, north), side="above", gap=2)
    return scene
