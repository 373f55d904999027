"""Charts that have a named row for each thing, with a bar in it or marks of their own."""

from collections.abc import Iterable, Sequence

from matplotlib.axes import Axes

from blastodds.analysis.stats.estimate import Estimate
from blastodds.reports.charts import style
from blastodds.reports.charts.fonts import letters
from blastodds.reports.scene.labels import wrapped


def named_rows(ax: Axes, names: Sequence[str], height: float) -> None:
    """A row for each name, from the top down, each so many inches high."""
    labels = [wrapped(name, letters(style.room(ax) * 0.27, style.TEXT)) for name in names]
    lines = max(label.count("\n") + 1 for label in labels)
    style.fit(ax, 1.25 + len(names) * max(height, 0.16 * lines + 0.08))
    ax.set_yticks(range(len(names)), labels)
    ax.set_ylim(len(names) - 0.45, -0.55)
    ax.tick_params(axis="y", length=0, pad=6)
    ax.spines["left"].set_visible(False)
    ax.axvline(0, color=style.MUTED, linewidth=0.8)


def bar(ax: Axes, place: float, figure: Estimate, words: str, colour: str, thickness: float = 0.6) -> None:
    """With its whiskers, and words at its end. A figure that is missing has only the words."""
    if not figure.is_missing:
        ax.barh(place, figure.value, thickness, color=colour)
        style.whiskers(ax, [place], [figure], across=True)
    end, way, side = (figure.low, -4, "right") if figure.value < 0 else (max(0, figure.high), 4, "left")
    style.write(ax, words, (end, place), (way, 0), ha=side, va="center_baseline")


def bars(ax: Axes, rows: Iterable[tuple[str, Estimate, str, bool]]) -> None:
    """Each row is a name, a figure, its words, and whether it stands out in blue."""
    rows = list(rows)
    named_rows(ax, [name for name, *_ in rows], 0.36)
    for place, (_, figure, words, is_blue) in enumerate(rows):
        bar(ax, place, figure, words, style.BLUE if is_blue else style.RULE)
    ax.margins(x=0.15)
