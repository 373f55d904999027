"""Variants side by side."""

import math
from collections.abc import Sequence

from matplotlib.axes import Axes

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.stats.measure import Measure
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


def variants(comparison: Comparison, ax: Axes, *, measure: str | Measure | None = None) -> None:
    means = {label: comparison.mean(label, measure) for label in comparison.results}
    name = comparison.heading_of(comparison.measure_named(measure))
    base = means[comparison.baseline]
    known = [mean for mean in means.values() if not math.isnan(mean.value)]
    named_rows(ax, list(means), 0.5)
    beside = ax.get_yaxis_transform()
    for row, (label, mean) in enumerate(means.items()):
        if math.isnan(mean.value):
            style.write(ax, f"no average: {mean}", (0, row), (6, 0), va="center", fontsize=style.TEXT, bbox=style.PAPER)
            continue
        ax.barh(row, mean.value, 0.56, color=style.BLUE if row else style.RULE)
        under = "" if len(means) == 1 else _gap(comparison, label, measure) if row else "the baseline"
        above = {"va": "bottom" if under else "center", "fontsize": style.TEXT, "fontweight": "bold"}
        style.write(ax, str(mean), (1, row), (6, 0), xycoords=beside, **above)
        style.write(ax, under, (1, row), (6, -2), xycoords=beside, va="top", color=style.MUTED)
    style.whiskers(ax, range(len(means)), list(means.values()), across=True)
    if len(means) > 1 and not math.isnan(base.value):
        ax.axvline(base.value, color=style.INK, linewidth=0.8, linestyle=(0, (2, 2)))
    if not any(mean.low < 0 for mean in known):
        ax.set_xlim(0, 1.04 * max((mean.high for mean in known), default=0) or 1)
    style.value_axis(ax.xaxis, name, next((mean for mean in known if not mean.is_chance), (known or [base])[0]))
    style.heading(ax, f"{name}, by variant", style.method(comparison.run, "Whiskers"))


def _gap(comparison: Comparison, label: str, measure: str | Measure | None) -> str:
    gap = comparison.difference(label, measure)
    if math.isnan(gap.value):
        return ""
    return f"{gap}\nwithin the noise" if gap.within_noise else str(gap) if gap.value else "no difference"
