"""Variants side by side."""

from matplotlib.axes import Axes

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.stats.measure import Measure
from blastodds.reports.charts import style
from blastodds.reports.charts.rows import bar, named_rows


def variants(comparison: Comparison, ax: Axes, *, measure: str | Measure | None = None) -> None:
    means = {label: comparison.mean(label, measure) for label in comparison.results}
    name = comparison.heading_of(comparison.measure_named(measure))
    base = means[comparison.baseline]
    known = [mean for mean in means.values() if not mean.is_missing]
    named_rows(ax, list(means), 0.5)
    beside = ax.get_yaxis_transform()
    for row, (label, mean) in enumerate(means.items()):
        is_missing = mean.is_missing
        bar(ax, row, mean, f"no average: {mean}" if is_missing else "", style.BLUE if row else style.RULE)
        if is_missing:
            continue
        under = "" if len(means) == 1 else _gap(comparison, label, measure) if row else "the baseline"
        above = {"va": "bottom" if under else "center", "fontsize": style.TEXT, "fontweight": "bold"}
        style.write(ax, str(mean), (1, row), (6, 0), xycoords=beside, **above)
        style.write(ax, under, (1, row), (6, -2), xycoords=beside, va="top", color=style.MUTED)
    if len(means) > 1 and not base.is_missing:
        ax.axvline(base.value, color=style.INK, linewidth=0.8, linestyle=(0, (2, 2)))
    if not any(mean.low < 0 for mean in known):
        ax.set_xlim(0, 1.04 * max((mean.high for mean in known), default=0) or 1)
    style.value_axis(ax.xaxis, name, next((mean for mean in known if not mean.is_chance), (known or [base])[0]))
    style.heading(ax, f"{name}, by variant", style.method(comparison.run, "Whiskers"))


def _gap(comparison: Comparison, label: str, measure: str | Measure | None) -> str:
    gap = comparison.difference(label, measure)
    if gap.is_missing:
        return ""
    return f"{gap}\nwithin the noise" if gap.within_noise else str(gap) if gap.value else "no difference"
