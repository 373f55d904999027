"""What many trials add up to; and for a playtest, where the log falls among those totals."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from blastodds.analysis.questions.playtest import wording
from blastodds.analysis.questions.playtest.playtest import Playtest
from blastodds.analysis.results.totals import Totals
from blastodds.analysis.results.wording.meaning import capital
from blastodds.analysis.stats.convolution import Total
from blastodds.analysis.stats.rounding import as_number
from blastodds.kernels.errors import counted, refuse_unknown
from blastodds.reports.charts import style

_BARS = 70
_TAIL = 1e-4  # that is left off each end


def _bars(ax: Axes, total: Total, name: str) -> None:
    """The usual range is dark. Where there are too many totals, a bar holds several."""
    first, last = total.span(_TAIL)
    values, chances = total.values[first : last + 1], total.chances[first : last + 1]
    step = float(np.diff(values).min()) if len(values) > 1 else 1.0
    each = math.ceil(((values[-1] - values[0]) / step + 1) / _BARS)
    bars = np.rint((values - values[0]) / step).astype(int) // each
    centres = values[0] + (np.arange(bars[-1] + 1) * each + (each - 1) / 2) * step
    low, high = map(float, total.usual)
    colours = [style.BLUE if low - step / 4 <= centre <= high + step / 4 else style.RULE for centre in centres]
    ax.bar(centres, np.bincount(bars, chances), 0.86 * each * step, color=colours, linewidth=0)
    ax.margins(y=0.14)
    name += f" (in bars {each * step:.3g} wide)" if each > 1 else ""
    style.number_axis(ax.xaxis, name, whole=step.is_integer(), most=9)
    ax.xaxis.set_major_formatter(lambda value, _: f"{value:,.10g}".replace("-", "−"))
    style.value_axis(ax.yaxis, "", style.CHANCE)
    style.key_below(ax, [(Patch(color=style.BLUE), "Usual: 19 times in 20"), (Patch(color=style.RULE), "Rarer")])


def distribution(totals: Totals, ax: Axes) -> None:
    _bars(ax, totals.total, "Total")
    style.heading(ax, f"{capital(totals.subject)}, over {counted(totals.count, 'trial')}", style.method(totals.run))


def luck(test: Playtest, ax: Axes, *, outcome: str | None = None) -> None:
    """By default it shows the count that the verdict names. `outcome` asks for another's total."""
    firsts = {count.outcome: count for count in reversed(test.luck.counts)}
    if outcome is not None:
        refuse_unknown("The log has no column", outcome, among=firsts)
    count = wording.chief(test) if outcome is None else firsts[outcome]
    _bars(ax, count.total, f"{wording.name(test.log, count)}, over {counted(count.trials, 'trial')}")
    seen = float(count.seen)
    ax.axvline(seen, color=style.RED, linewidth=2)
    left, right = ax.get_xlim()
    ax.set_xlim(min(left, seen - 0.04 * (right - left)), max(right, seen + 0.04 * (right - left)))
    side = 1 if seen < sum(ax.get_xlim()) / 2 else -1
    look = {"xycoords": ax.get_xaxis_transform(), "va": "top", "ha": "left" if side > 0 else "right"}
    words = f"The log: {as_number(count.seen):,}"
    style.write(ax, words, (seen, 1), (5 * side, -1), color=style.RED, fontweight="bold", fontsize=style.TEXT, **look)
    style.heading(ax, "The log against the rule's own luck", style.method(test.run))
