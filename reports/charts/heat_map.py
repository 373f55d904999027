"""A table of figures as shaded squares. The square in a column and a row is centred on those numbers."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.patches import Patch, Rectangle

from blastodds.analysis.stats.estimate import Estimate
from blastodds.reports.charts import style
from blastodds.reports.charts.fonts import inches

_SMALLEST_TYPE = 5.5


def shade(
    ax: Axes,
    means: Sequence[Sequence[Estimate]],
    name: str,
    text: Callable[[Estimate], str],
    width: float,
    size: float,
    *,
    from_zero: bool = False,
) -> list[tuple[int, int]]:
    """Draw the squares and their scale. Gives the column and row of each that has no figure.

    Each has its `text`, in type of up to this `size`, if that can be read in a column `width` inches wide.
    """
    grid = np.ma.masked_invalid([[mean.value for mean in row] for row in means])
    rows, columns = grid.shape
    floor = min(grid.min(), 0) if from_zero and grid.count() else None
    edges, lines = (np.arange(columns + 1) - 0.5, np.arange(rows + 1) - 0.5), "white" if grid.size <= 900 else "face"
    mesh = ax.pcolormesh(*edges, grid, cmap=style.BLUES, vmin=floor, edgecolors=lines, lw=0.6)
    known = {(x, y): means[y][x] for y, x in np.argwhere(~np.ma.getmaskarray(grid)).tolist()}
    size = min(size, width / max((inches(text(mean), 1) for mean in known.values()), default=1) / 1.2)
    colours = mesh.to_rgba(grid)
    for (x, y), mean in known.items() if size >= _SMALLEST_TYPE else ():
        ink = style.ink_on(colours[y, x])
        style.write(ax, text(mean), (x, y), ha="center", va="center_baseline", color=ink, fontsize=size)
    ax.set(xlim=(-0.5, columns - 0.5), ylim=(rows - 0.5, -0.5))
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    if known:
        style.scale(ax, mesh, name, next(iter(known.values())))
    return [(x, y) for y, x in np.argwhere(np.ma.getmaskarray(grid)).tolist()]


def hatch(ax: Axes, places: Iterable[tuple[int, int]], pattern: str) -> Patch:
    """Mark squares that have no figure. Gives their entry for a key."""
    squares = [Rectangle((x - 0.5, y - 0.5), 1, 1) for x, y in places]
    ax.add_collection(PatchCollection(squares, facecolor="white", edgecolor=style.RULE, hatch=pattern, linewidth=0.6))
    return Patch(facecolor="white", edgecolor=style.RULE, hatch=pattern)
