"""A table of figures as shaded squares. The square in a column and a row is centred on those numbers."""

import math
from collections.abc import Callable, Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.patches import Patch, Rectangle

from blastodds.analysis.stats.estimate import Estimate
from blastodds.reports.charts import style
from blastodds.reports.charts.fonts import inches

_SMALLEST_TYPE = 5.5
_MOST_ROWS = 40  # that are labelled


def shade(
    ax: Axes,
    means: Sequence[Sequence[Estimate]],
    labels: Sequence[str],
    name: str,
    text: Callable[[Estimate], str] = style.terse,
    *,
    from_zero: bool = False,
) -> list[tuple[int, int]]:
    """Draw the squares, each with its `text` if that can be read, the rows' `labels`, and the scale with its `name`.

    Gives the column and row of each square that has no figure.
    """
    grid = np.ma.masked_invalid([[mean.value for mean in row] for row in means])
    rows, columns = grid.shape
    style.fit(ax, 1.5 + min(max(0.33 * rows, 1.2), 7.5))
    height = max(style.headroom(ax) - 1.3, 0.2) / rows
    every = math.ceil(max(rows / _MOST_ROWS, 0.13 * max(label.count("\n") + 1 for label in labels) / height))
    ax.set_yticks(range(0, rows, every), labels[::every])
    floor = min(grid.min(), 0) if from_zero and grid.count() else None
    edges, is_small = (np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5), grid.size <= 900
    mesh = ax.pcolormesh(*edges, grid, cmap=style.BLUES, vmin=floor, edgecolors="white" if is_small else "face", lw=0.6)
    known = {(x, y): means[y][x] for y, x in np.argwhere(~np.ma.getmaskarray(grid)).tolist()}
    widest = max((inches(text(mean), 1) for mean in known.values()), default=1)
    size, colours = min(style.TEXT, 52 * height, width(ax) / columns / widest / 1.2), mesh.to_rgba(grid)
    for (x, y), mean in known.items() if size >= _SMALLEST_TYPE and is_small else ():
        ink = style.ink_on(colours[y, x])
        style.write(ax, text(mean), (x, y), ha="center", va="center_baseline", color=ink, fontsize=size)
    ax.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5))
    style.frameless(ax)
    if known:
        style.scale(ax, mesh, name, next(iter(known.values())))
    return [(x, y) for y, x in np.argwhere(np.ma.getmaskarray(grid)).tolist()]


def width(ax: Axes) -> float:
    """The inches that the squares take, between the rows' labels and the scale."""
    return max(style.room_by_labels(ax) - 1.1, 0.5)


def hatch(ax: Axes, places: Sequence[tuple[int, int]], pattern: str) -> Artist:
    """Mark squares that have no figure. Gives their entry for a key."""
    squares = [Rectangle((x - 0.5, y - 0.5), 1, 1) for x, y in places]
    ax.add_collection(PatchCollection(squares, facecolor="white", edgecolor=style.RULE, hatch=pattern, linewidth=0.6))
    return Patch(facecolor="white", edgecolor=style.RULE, hatch=pattern)
