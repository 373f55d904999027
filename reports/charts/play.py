"""Best play: a map of the best option, the payoffs of the picks, and how often each option is best."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.patches import Patch, Rectangle

from blastodds.analysis.questions.play import listings
from blastodds.analysis.questions.play.best_play import BestPlay
from blastodds.analysis.questions.play.situations import Situations
from blastodds.analysis.questions.play.switches import Switches, cells_of_choices
from blastodds.analysis.results.play.words import aim_words, side_words
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.results.wording.meaning import capital
from blastodds.analysis.vary.bundles import named
from blastodds.kernels.errors import RuleError, refuse_unknown, shown, suggestion
from blastodds.reports.charts import style
from blastodds.reports.charts.fonts import letters
from blastodds.reports.charts.heat_map import shade, width
from blastodds.reports.charts.rows import bars
from blastodds.reports.scene.labels import wrapped

_FILLS = "#9fd0ee", style.ORANGE, "#007a59", "#e7b8d2", style.INK, "#f0e442", style.RED, style.RULE
_TICKS = 12
_WORDED = 8  # columns, up to which each square has its option written in it


def _option_map(
    ax: Axes, cells: dict[tuple[int, int], int], options: Sequence[str], across: Sequence[str], up: Sequence[str]
) -> None:
    """`cells` has the place of the option in each column and row."""
    entries = []
    for number in sorted(set(cells.values())):
        fill, places = _FILLS[number % len(_FILLS)], [place for place, option in cells.items() if option == number]
        edge = "white" if len(across) * len(up) < 900 else fill
        squares = [Rectangle((x - 0.5, y - 0.5), 1, 1) for x, y in places]
        ax.add_collection(PatchCollection(squares, facecolor=fill, edgecolor=edge, linewidth=0.8))
        entries.append((Patch(color=fill), capital(options[number])))
        room = letters((style.room(ax) - 2.6) / len(across), style.SMALL)
        for place in places if len(across) <= _WORDED and len(up) <= _TICKS and len(options[number]) <= room else ():
            style.write(ax, options[number], place, ha="center", va="center", color=style.ink_on(fill))
    ax.set(xlim=(-0.5, len(across) - 0.5), ylim=(-0.5, len(up) - 0.5))
    for axis, labels in (ax.xaxis, across), (ax.yaxis, up):
        every = math.ceil(len(labels) / _TICKS)
        axis.set_ticks(range(0, len(labels), every), [wrapped(label, 16) for label in labels[::every]])
    style.frameless(ax)
    style.fit(ax, min(1.6 + 0.4 * len(up), 4.4))
    style.key(ax, entries)


def situations(play: BestPlay) -> list[Situations]:
    """Those in which a side sees something that its plan turns on."""
    return [some for every in play.situations if (some := every.telling).seen]


def plan(play: BestPlay, ax: Axes, *, x: str | None = None, y: str | None = None, side: str | None = None) -> None:
    """`x` and `y` are fields that the side sees. By default they are the two that say most about the best option."""
    every = situations(play)
    sides = list(dict.fromkeys(some.side for some in every))
    if side not in (None, *sides):
        raise RuleError(f"No side {shown(side)} has a plan to draw. {suggestion(side, sides)}")
    found = [some for some in every if side in (None, some.side)]
    some = next((one for one in found if {x, y} - {None} <= one.seen.keys()), found[0])
    refuse_unknown("The plan does not turn on", *(name for name in (x, y) if name is not None), among=some.seen)
    pairs = [(a, b) for a in some.seen for b in some.seen if a != b and x in (None, a) and y in (None, b)]
    pairs = pairs or [(x or y or next(iter(some.seen)), "")]
    tables = {pair: _weights(some, *pair) for pair in pairs}
    x, y = max(tables, key=lambda pair: (round(tables[pair].max(axis=2).sum(), 9), tables[pair].shape[0]))
    weights = tables[x, y]
    cells = {(int(a), int(b)): int(weights[a, b].argmax()) for a, b in np.argwhere(weights.any(axis=2))}
    across, up = (
        [some.seen[n].word(one).replace("_", " ") for one in np.unique(some.seen[n].cells)] if n else [""]
        for n in (x, y)
    )
    _option_map(ax, cells, some.options, across, up)
    for axis, name in (ax.xaxis, x), (ax.yaxis, y):
        style.name_axis(axis, capital(name.replace("_", " ")))
    notes = ["Blank squares do not arise, or offer no choice."] if len(cells) < len(across) * len(up) else []
    if ((weights > 0).sum(axis=2) > 1).any():
        notes.append("Other things count too, so each square has the option that is most often best there.")
    style.heading(ax, f"The best option for {side_words(some.side)}", " ".join(notes))


def _weights(some: Situations, x: str, y: str) -> Any:
    """How often each option is taken, by column and row."""
    places = [np.unique(some.seen[name].cells, return_inverse=True)[1] if name else 0 * some.chosen for name in (x, y)]
    weights = np.zeros((places[0].max() + 1, places[1].max() + 1, len(some.options)))
    np.add.at(weights, (*places, some.chosen), some.often)
    return weights


def by_numbers(found: Switches, ax: Axes) -> None:
    axes = found.cells.axes[::-1]
    options = list(dict.fromkeys(found.options.values()))
    cells = {
        (axes[0].keys.index(cell[-1]), axes[1].keys.index(cell[0]) if axes[1:] else 0): options.index(option)
        for cell, option in found.options.items()
    }
    across, up = ([axis.label(key) for key in axis.keys] for axis in (axes[0], axes[-1]))
    _option_map(ax, cells, options, across, up if axes[1:] else [""])
    for axis, label in zip((ax.xaxis, ax.yaxis), found.labels[::-1], strict=False):
        style.name_axis(axis, capital(label))
    style.heading(ax, found.heading, style.method(found.run))


def best_option(play: BestPlay, ax: Axes, *, over: Any = None) -> None:
    """`over` is one number or two, with their values, as for a sweep."""
    if over is None:
        raise RuleError('Name the numbers to draw it over, as in plot("best_option", over={"hurry": "0..2:0.5"}).')
    run = replace(play.run, method="auto") if play.method == "exact" else play.run
    by_numbers(Switches(cells_of_choices(play.rule, named(over, "over"), Runner.like(run)), over), ax)


def payoffs(play: BestPlay, ax: Axes) -> None:
    rows, columns, figures = listings.grid(play, play.side)
    room = letters(style.room(ax) / 4, style.TEXT)
    labels = [wrapped(capital(listings.path_words(play, row)), room, 2) for row in rows]
    for along, down in shade(ax, figures, labels, ""):
        style.write(ax, figures[down][along].short, (along, down), ha="center", va="center")
    for (down, row), (along, column) in product(enumerate(rows), enumerate(columns)):
        if row + column in play.line.mix:
            ax.add_patch(Rectangle((along - 0.47, down - 0.44), 0.94, 0.88, fill=False, color=style.RED, linewidth=2.4))
    room = letters(width(ax) / len(columns), style.TEXT)
    names = [wrapped(capital(listings.path_words(play, column, len(rows[0]))), room) for column in columns]
    ax.set_xticks(range(len(columns)), names)
    style.name_axis(ax.xaxis, capital(side_words(play.picks.picks[-1].side)))
    style.name_axis(ax.yaxis, capital(side_words(play.picks.picks[0].side)))
    note = f"{capital(aim_words(play.rule, play.side))}. Best play is framed. {style.method(play.result.run)}"
    style.heading(ax, f"What {side_words(play.side)} gets", note)


def lone_pick(play: BestPlay, ax: Axes) -> None:
    """What each of its options gets."""
    rows, _, figures = listings.grid(play, play.side)
    each = zip(rows, figures, strict=True)
    bars(ax, ((capital(listings.path_words(play, row)), one, one.short, row in play.line.mix) for row, (one,) in each))
    style.value_axis(ax.xaxis, capital(aim_words(play.rule, play.side)), play.value)
    note = f"The best is in blue. {style.method(play.result.run, 'Whiskers')}"
    style.heading(ax, f"What each pick gets {side_words(play.side)}", note)


def shares(play: BestPlay, ax: Axes) -> None:
    several, rows = len({(one.side, one.choice) for one in play.standings}) > 1, []
    for one in play.standings:
        name = capital(f"{one.side}: {one.option}" if several else one.option)
        rows.append((name, one.share, style.terse(one.share) if one.ever_best else "never best", True))
    bars(ax, rows)
    ax.set_xlim(0, 1.1)
    style.value_axis(ax.xaxis, "", style.CHANCE)
    style.name_axis(ax.xaxis, "Of the times that there is a choice")
    style.heading(ax, "How often each option is best")
