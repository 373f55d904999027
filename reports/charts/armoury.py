"""An armoury as heat maps of effect and of effect per point, and its prices beside the fair ones."""

from collections.abc import Callable

from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from blastodds.analysis.questions.armoury import wording
from blastodds.analysis.questions.armoury.armoury import Armoury
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.phrases import rough
from blastodds.analysis.vary.axis import Key
from blastodds.reports.charts import style
from blastodds.reports.charts.fonts import inches, letters
from blastodds.reports.charts.heat_map import hatch, shade, width
from blastodds.reports.charts.rows import named_rows
from blastodds.reports.scene.labels import wrapped

_PRICED = 20  # weapons in one chart
_COLOURS = {wording.OVER: style.RED, wording.UNDER: style.BLUE}


def _brief(figure: Estimate) -> str:
    return "≈ 0" if figure.margin and not figure.value else rough(figure).removesuffix(f" {figure.unit}")


def _heat_map(armoury: Armoury, ax: Axes, figure: Callable[[Key, Key], Estimate], name: str) -> None:
    weapons, targets = armoury.weapons, armoury.targets
    means = [[figure(weapon, target) for target in targets] for weapon in weapons]
    room = letters(style.room(ax) / 3.5, style.TEXT)
    labels = [f"{wrapped(weapon, room, 1)} ({float(armoury.points[weapon]):g})" for weapon in weapons]
    gaps = shade(ax, means, labels, name, _brief, from_zero=True)
    across = width(ax) / len(targets)
    longest = max(inches(word, style.TEXT) for target in targets for word in str(target).split())
    if longest < across:
        ax.set_xticks(range(len(targets)), [wrapped(one, letters(across, style.TEXT), 3) for one in targets])
    else:
        slant = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
        ax.set_xticks(range(len(targets)), [wrapped(one, 18, 1) for one in targets], **slant)  # type: ignore[arg-type]
    if gaps:
        why = "Forbidden by the rules" if len(gaps) == len(armoury.forbidden) else "No figure"
        style.key_below(ax, [(hatch(ax, gaps, "xxx"), why)], drop=0.45 if longest < across else 0.9)
    style.heading(ax, name, f"Points are in brackets. {style.method(armoury.run)}")


def effect(armoury: Armoury, ax: Axes) -> None:
    _heat_map(armoury, ax, armoury.effect, armoury.subject)


def per_point(armoury: Armoury, ax: Axes) -> None:
    _heat_map(armoury, ax, armoury.per_point, f"{armoury.subject} per point")


def prices(armoury: Armoury, ax: Axes) -> None:
    """The best value first. Of very many weapons, those at each end."""
    order = [weapon for weapon in wording.by_value(armoury) if weapon in armoury.priced]
    shown = order if len(order) <= _PRICED else order[: _PRICED // 2] + order[-_PRICED // 2 :]
    named_rows(ax, [str(weapon) for weapon in shown], 0.27)
    for row, weapon in enumerate(shown):
        points, fair, verdict = float(armoury.points[weapon]), armoury.fair[weapon], wording.judgement(armoury, weapon)
        colour = _COLOURS.get(verdict, style.MUTED)
        ax.plot([points, fair.value], [row, row], color=colour, linewidth=2, alpha=0.5)
        ax.plot(points, row, "o", color="white", markeredgecolor=style.INK, markersize=7, clip_on=False)
        ax.plot(fair.value, row, "D", color=colour, markersize=5.5, clip_on=False)
        weight = "bold" if verdict in _COLOURS else "normal"
        place = {"xycoords": ax.get_yaxis_transform(), "va": "center"}
        style.write(ax, verdict, (1, row), (8, 0), color=colour, fontweight=weight, **place)
    style.whiskers(ax, range(len(shown)), [armoury.fair[weapon] for weapon in shown], across=True)
    ax.set_xlim(left=min(0, *(armoury.fair[weapon].low for weapon in shown)))
    style.value_axis(ax.xaxis, "", Estimate(0, 0, 0))
    style.name_axis(ax.xaxis, "Points")
    now = Line2D([], [], marker="o", color="white", markeredgecolor=style.INK, markersize=7, linestyle="")
    style.key_below(ax, [(now, "What it costs"), (Line2D([], [], marker="D", color=style.MUTED, ls=""), "Fair price")])
    part = "" if shown is order else f"The best and the worst value of {len(order):,} weapons. "
    style.heading(ax, "What each weapon costs, and what it is worth", part + style.method(armoury.run, "Whiskers"))
