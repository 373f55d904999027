"""The one look of every chart. It is set on the chart's own Axes, and matplotlib's settings are left as they were.

Series differ in marker, dash and hatching as well as in colour, and scales run from light to dark, so that a chart
reads the same in grey.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from weakref import WeakKeyDictionary

import matplotlib as mpl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Colormap, ListedColormap, to_rgb
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator, ScalarFormatter
from matplotlib.transforms import ScaledTranslation

from blastodds.analysis.stats.estimate import Estimate
from blastodds.reports.charts.fonts import FONT, fonts_for, inches, letters
from blastodds.reports.scene import labels, looks
from blastodds.reports.scene.labels import wrapped


def colours(ramp: looks.Ramp) -> Colormap:
    return ListedColormap(ramp([k / 255 for k in range(256)]))


INK, MUTED, RULE, FAINT = looks.INK, looks.MUTED, looks.RULE, looks.FAINT
BLUE, ORANGE, RED = looks.BLUE, looks.ORANGE, looks.RED
BLUES = colours(looks.BLUES)
CHANCE, method, terse = labels.CHANCE, labels.method, labels.terse
COLOURS = BLUE, ORANGE, looks.GREEN, "#cc79a7", INK, "#56b4e9", RED
MARKERS = "o", "s", "^", "D", "v", "P", "X", "*"
DASHES = "-", "--", "-.", ":"
HATCHES = "", "", "////", "...."
PAPER = {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": "none", "alpha": 0.85}  # behind a label
TITLE, TEXT, SMALL = 11.5, 9, 8
WIDTH, HEIGHT = 6.6, 3.5

_SETTINGS: dict[Any, Any] = {
    "font.family": [FONT],
    "font.size": TEXT,
    "text.color": INK,
    "text.parse_math": False,
    "text.usetex": False,
    "hatch.linewidth": 0.6,
}
_TALLEST: WeakKeyDictionary[Any, float] = WeakKeyDictionary()  # for each figure whose chart may set its height
_CAVEATS: WeakKeyDictionary[Axes, str] = WeakKeyDictionary()


def new_axes(*, on_screen: bool, width: float = WIDTH, tallest: float = math.inf) -> Axes:
    """Axes on a figure that is as tall as its chart asks, up to a limit. Pyplot knows only one that is `on_screen`."""
    if on_screen:
        from matplotlib import pyplot
    layout, size = ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.08), (width, min(HEIGHT, tallest))
    figure = (pyplot.figure if on_screen else Figure)(figsize=size, layout=layout, facecolor="white")
    _TALLEST[figure] = tallest
    return figure.add_subplot()


def fit(ax: Axes, height: float) -> None:
    """Ask for a height in inches. A figure that the user made keeps its own."""
    if isinstance(ax.figure, Figure) and ax.figure in _TALLEST:
        ax.figure.set_figheight(min(height, _TALLEST[ax.figure]))


def fix_size(ax: Axes, width: float, height: float) -> None:
    """Set a size that the chart cannot change."""
    if isinstance(ax.figure, Figure) and ax.figure in _TALLEST:
        del _TALLEST[ax.figure]
        ax.figure.set_size_inches(width, height)


def room(ax: Axes) -> float:
    """The width in inches that the chart has, with its labels."""
    place = ax.get_subplotspec()
    share = len(place.colspan) / place.get_gridspec().ncols if place else ax.get_position().width
    return float(share * ax.figure.bbox.width / ax.figure.dpi)


def headroom(ax: Axes) -> float:
    """The height in inches that the chart has, with its labels."""
    place = ax.get_subplotspec()
    share = len(place.rowspan) / place.get_gridspec().nrows if place else ax.get_position().height
    return float(share * ax.figure.bbox.height / ax.figure.dpi)


@contextmanager
def drawing(ax: Axes, caveat: str = "") -> Iterator[None]:
    """Dress the Axes. Text made inside is never read as mathematics, and gets fonts that have its letters.

    The `caveat` ends the small print of the heading.
    """
    _CAVEATS[ax] = caveat
    with mpl.rc_context(_SETTINGS):
        ax.set_facecolor("white")
        ax.set_axisbelow(True)
        ax.grid(False)
        ax.spines[["top", "right"]].set_visible(False)
        ax.spines[["left", "bottom"]].set(color=RULE, linewidth=0.8)
        ax.tick_params(color=RULE, labelcolor=INK, labelsize=TEXT, labelfontfamily=FONT, length=3)
        for axis in ax.xaxis, ax.yaxis:
            axis.label.set(color=MUTED, fontsize=TEXT)
        yield
        for text in ax.findobj(Text):
            text.set(parse_math=False, usetex=False, fontfamily=fonts_for(text.get_text()))


def heading(ax: Axes, title: str, note: str = "") -> None:
    """A title, with a line of small print under it. Call it once the y axis has its labels."""
    note = wrapped(f"{note} {_CAVEATS.get(ax, '')}".strip(), letters(room_by_labels(ax), SMALL * 0.93))
    pad = 10 + 1.25 * SMALL * len(note.splitlines())
    ax.set_title("", loc="center", x=0, ha="left", pad=pad, fontsize=TITLE, fontweight="bold", color=INK)
    retitle(ax, title)
    write(ax, note, (0, 1), (0, 6), xycoords="axes fraction", va="bottom", color=MUTED)
    fit(ax, headroom(ax) + 0.19 * ax.get_title().count("\n") + 0.14 * note.count("\n"))


def retitle(ax: Axes, title: str) -> None:
    ax.title.set_text(wrapped(title, letters(room_by_labels(ax), TITLE * 1.1)))


def room_by_labels(ax: Axes) -> float:
    """The width in inches that the labels of the y axis leave."""
    return room(ax) - 0.5 - max((inches(label.get_text(), TEXT) for label in ax.get_yticklabels()), default=0)


def write(ax: Axes, text: str, at: tuple[float, float], offset: tuple[float, float] = (0, 0), **look: Any) -> Text:
    """Small text at a place, or so many points from it."""
    look = {"fontsize": SMALL, "annotation_clip": False} | look
    return ax.annotate(text, at, offset, textcoords="offset points", **look)


def name_axis(axis: Axis, text: str) -> None:
    width = room(axis.axes) - 2 if axis is axis.axes.xaxis else 2.6
    axis.set_label_text(wrapped(text, letters(width, TEXT), 3))


def frameless(ax: Axes) -> None:
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)


def number_axis(axis: Axis, name: str, *, whole: bool, most: int = 11) -> None:
    """An axis with up to so many ticks at round numbers."""
    axis.set_major_locator(MaxNLocator(most, integer=whole, steps=[1, 2, 5, 10], min_n_ticks=1))
    name_axis(axis, name)


def value_axis(axis: Axis, name: str, like: Estimate) -> None:
    """An axis for figures such as this one: a chance in percent, or an average with its unit."""
    axis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    if like.is_chance:
        sign = "" if like.is_difference else "%"
        axis.set_major_formatter(lambda chance, _: f"{round(100 * chance, 10) + 0:g}{sign}".replace("-", "−"))
    else:
        axis.set_major_formatter(ScalarFormatter(useOffset=False, useMathText=False))
    axis.grid(True, color=FAINT, linewidth=0.7, linestyle="-")
    name_axis(axis, quantity(name, like))


def to_scale(ax: Axes, west: float, east: float, south: float, north: float) -> None:
    """View this box at the same scale each way, widened to fill the Axes. Call it last: it settles the layout."""
    if ax.get_shared_x_axes().get_siblings(ax)[1:] or ax.get_shared_y_axes().get_siblings(ax)[1:]:
        ax.update_datalim([(west, south), (east, north)])
    else:
        ax.set(xlim=(west, east), ylim=(south, north))
        if isinstance(ax.figure, Figure) and (layout := ax.figure.get_layout_engine()):
            layout.execute(ax.figure)
        step = max((east - west) / ax.bbox.width, (north - south) / ax.bbox.height) / 2
        x, y, wide, deep = (west + east) / 2, (south + north) / 2, step * ax.bbox.width, step * ax.bbox.height
        ax.set(xlim=(x - wide, x + wide), ylim=(y - deep, y + deep))
    ax.set_aspect("equal")


def quantity(name: str, like: Estimate) -> str:
    """What a figure is, with its unit: "Distance (average, in)", "Alight (chance)"."""
    kind = "chance" if like.is_chance else f"average, {like.unit}" if like.unit else "average"
    if like.is_sd:
        return name or "Standard deviation"
    if like.is_difference:
        kind = f"change in the {kind}" + ", in 100" * like.is_chance
    return f"{name} ({kind})" if name else kind.capitalize()


def series(number: int) -> dict[str, Any]:
    """How the line with this number is drawn."""
    marks = {"color": COLOURS, "marker": MARKERS, "linestyle": DASHES}
    look = {name: choices[number % len(choices)] for name, choices in marks.items()}
    return look | {"linewidth": 1.7, "markersize": 5.5, "markeredgecolor": "white", "markeredgewidth": 0.6}


def line(
    ax: Axes, places: Sequence[float], figures: Sequence[Estimate], number: int = 0, *, joined: bool = True
) -> Artist:
    """A line through figures, in a band of their intervals, or points with whiskers. A missing figure leaves a gap."""
    look = series(number)
    if not joined or len(figures) == 1:
        look |= {"linestyle": "none", "markersize": 8}
        whiskers(ax, places, figures)
    elif any(figure.margin > 0 for figure in figures):
        lows, highs = [figure.low for figure in figures], [figure.high for figure in figures]
        ax.fill_between(places, lows, highs, color=look["color"], alpha=0.2, linewidth=0)
    values = [figure.value for figure in figures]
    every = 1 if len(values) < 45 else len(values) // 20
    return ax.plot(places, values, **look, markevery=every, clip_on=False, in_layout=False, zorder=3)[0]


def whiskers(ax: Axes, places: Sequence[float], figures: Sequence[Estimate], *, across: bool = False) -> None:
    """The intervals of simulated figures. An exact one has none."""
    spans = [(place, one.low, one.high) for place, one in zip(places, figures, strict=True) if one.margin > 0]
    if spans:
        (ax.hlines if across else ax.vlines)(*zip(*spans, strict=True), color=INK, linewidth=1.3, zorder=4)


def key(ax: Axes, entries: Sequence[tuple[Artist, str]], title: str = "") -> None:
    """A legend beside the chart, where it hides nothing."""
    width = letters(min(room(ax) / 4, 1.7), SMALL)
    lines = _legend(ax, entries, width, title=wrapped(title, width), loc="upper left", bbox_to_anchor=(1.01, 1))
    fit(ax, max(headroom(ax), 1.3 + 0.135 * (lines + 0.7 * len(entries))))


def key_below(ax: Axes, entries: Sequence[tuple[Artist, str]], drop: float = 0.5, across: int = 3) -> None:
    """A legend so many inches under the chart."""
    below = ax.transAxes + ScaledTranslation(0, -drop, ax.figure.dpi_scale_trans)
    place = {"loc": "upper left", "bbox_to_anchor": (0, 0), "bbox_transform": below}
    columns = len(entries) if len(entries) <= across else across - 1
    lines = _legend(ax, entries, max(letters(0.73 * room(ax) / columns - 0.4, SMALL), 12), ncols=columns, **place)
    fit(ax, headroom(ax) + 0.15 + 0.17 * lines / columns)


def _legend(ax: Axes, entries: Sequence[tuple[Artist, str]], width: int, **place: Any) -> int:
    """Gives its number of lines. The words go in last, as matplotlib drops a label that starts with "_"."""
    place |= {"frameon": False, "fontsize": SMALL, "title_fontsize": SMALL, "labelspacing": 0.8, "handlelength": 2.4}
    artists, texts = [artist for artist, _ in entries], [wrapped(label, width) for _, label in entries]
    legend = ax.legend(artists, ["-"] * len(entries), borderaxespad=0.2, alignment="left", **place)
    legend.get_title().set(color=MUTED)
    for text, label in zip(legend.get_texts(), texts, strict=True):
        text.set_text(label)
    return sum(label.count("\n") + 1 for label in texts)


def scale(ax: Axes, shades: ScalarMappable, name: str, like: Estimate) -> None:
    """A colour scale beside the chart, for figures such as this one."""
    bar = ax.figure.colorbar(shades, cax=ax.inset_axes((1.03, 0, 0.03, 1)))
    bar.ax.spines[:].set_visible(False)
    bar.ax.tick_params(color=RULE, labelcolor=INK, labelsize=SMALL, labelfontfamily=FONT, length=2)
    value_axis(bar.ax.yaxis, name, like)
    bar.ax.yaxis.label.set(color=MUTED, fontsize=SMALL)
    bar.ax.grid(False)
    if bar.solids:
        bar.solids.set(rasterized=False, edgecolor="face")


def ink_on(colour: Any) -> str:
    """The colour of text that can be read on this one."""
    return looks.ink_on(to_rgb(colour))
