"""Proposed rolls beside the present one: a bar for each, or their chances of reaching each result."""

from matplotlib.axes import Axes
from matplotlib.patches import Patch

from blastodds.analysis.questions.suggest import wording
from blastodds.analysis.questions.suggest.suggest import Suggestions
from blastodds.analysis.results.distribution import Distribution
from blastodds.reports.charts import style
from blastodds.reports.charts.distribution import reaching
from blastodds.reports.charts.rows import bars
from blastodds.reports.charts.tuning import GOAL

_LINES, _BARS = 3, 6  # proposals


def figures(found: Suggestions, ax: Axes) -> None:
    """The first measure, with each roll."""
    was = wording.before(found)[0]
    rows = [("As it stands", found.before[0], was if isinstance(was, str) else style.terse(found.before[0]), False)]
    for one in found.shown[:_BARS]:
        name = f"{one.roll} table" if found.present.table and not found.goals else one.words
        rows.append((name, one.figures[0], style.terse(one.figures[0]), True))
    bars(ax, rows)
    if found.goals and not (goal := found.goals[0]).way:
        ends = [float(end) for end in (goal.low, goal.high) if end is not None]
        left, right = ax.set_xlim(min(ax.get_xlim()[0], *ends), max(ax.get_xlim()[1], 1.1 * max(ends)))
        low, high = left if goal.low is None else ends[0], right if goal.high is None else ends[-1]
        ax.axvspan(low, high, color=GOAL, linewidth=1.5, zorder=0.8)
        style.key_below(ax, [(Patch(color=GOAL), f"Goal: {goal}")])
    style.value_axis(ax.xaxis, "", rows[-1][1])
    style.name_axis(ax.xaxis, wording.titles(found)[0])
    style.heading(ax, found.heading, style.method(found.run))


def at_least(found: Suggestions, ax: Axes) -> None:
    measure, results = found.measures[0], {f"As it stands: {found.present.text}": found.standing}
    results |= {one.words if found.goals else one.roll: one.result for one in found.shown[:_LINES]}
    spreads = {name: Distribution(result, measure) for name, result in results.items()}
    reaching(ax, {name: spread for name, spread in spreads.items() if spread.counts})
    style.name_axis(ax.xaxis, "Total" if found.by_own_odds else found.heading_of(measure))
    style.name_axis(ax.yaxis, "Chance of at least that")
    style.heading(ax, found.heading, style.method(found.run, "Bands"))
