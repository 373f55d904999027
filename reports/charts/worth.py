"""What a change is worth: its figure, read across to the line of the number that it is measured in."""

from matplotlib.axes import Axes

from blastodds.analysis.questions.worth import Worth
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats import phrases
from blastodds.reports.charts import style


def worth(found: Worth, ax: Axes) -> None:
    curve, now = found.exchange.curve(), float(found.exchange.now)
    before, after = (one.mean(found.measure) for one in (found.before, found.after))
    style.fit(ax, 4)
    entries = [(style.line(ax, [now + float(move) for move in curve], list(curve.values())), "Without the change")]
    level = ax.axhline(after.value, color=style.RED, linewidth=1.4, linestyle="--")
    entries.append((level, f"{found.label}: {phrases.rough(after)}"))
    (start,) = ax.plot(now, before.value, "o", ms=11, mfc="none", mec=style.INK, zorder=6, clip_on=False)
    entries.append((start, f"As it stands: {phrases.rough(before)}"))
    if not found.amount.is_missing:
        ends = [now, now + found.amount.value]
        ax.plot([now, now], [before.value, after.value], color=style.MUTED, linewidth=1, linestyle=":")
        (span,) = ax.plot(ends, [after.value] * 2, color=style.ORANGE, linewidth=4, solid_capstyle="butt", zorder=5)
        entries.append((span, f"Worth {found.amount}"))
    subject = found.heading_of(found.measure)
    style.value_axis(ax.yaxis, subject, after)
    name = meaning.capital(found.number) + (f" ({found.amount.unit})" if found.amount.unit else "")
    style.number_axis(ax.xaxis, name, whole=found.exchange.is_whole)
    style.key_below(ax, entries)
    rougher = "" if found.method == "exact" else " Values further off had fewer."
    style.heading(ax, found.heading, style.method(found.run, "Bands") + rougher)
