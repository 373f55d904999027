"""What a step either way on each number is worth."""

from dataclasses import replace

from matplotlib.axes import Axes
from matplotlib.patches import Patch

from blastodds.analysis.questions.sensitivity.sensitivity import Sensitivity
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats.estimate import Estimate
from blastodds.kernels.inputs.values import whole_between
from blastodds.reports.charts import style
from blastodds.reports.charts.rows import bar, named_rows


def tornado(sensitivity: Sensitivity, ax: Axes, *, most: int = 12) -> None:
    """`most` is how many numbers to show, the weightiest first."""
    ranked, most = sensitivity.ranked, whole_between("most", most, 1, 100)
    worths = ([worth for worth in ranked if worth.size] or ranked)[:most]
    rule = sensitivity.rule
    named_rows(ax, [f"{meaning.label(rule, worth.nudge.name)} ± {worth.nudge.size}" for worth in worths], 0.4)
    gaps = [gap for worth in worths for gap in worth.gaps if isinstance(gap, Estimate) and not gap.is_missing]
    low, high = min([0, *(gap.low for gap in gaps)]), max([0, *(gap.high for gap in gaps)])
    for row, worth in enumerate(worths):
        for shift, colour, gap in zip((-0.175, 0.175), (style.ORANGE, style.BLUE), worth.gaps, strict=True):
            figure = Estimate.missing(gap) if isinstance(gap, str) else gap
            bar(ax, row + shift, figure, _words(gap), colour, 0.33)
    spare = 0.27 * (high - low) or 1
    ax.set_xlim(low - spare * (1 if low else 0.1), high + spare)
    name, base = sensitivity.heading, sensitivity.baseline
    style.value_axis(ax.xaxis, name, replace(base, is_difference=True))
    style.key_below(ax, [(Patch(color=style.ORANGE), "A step down"), (Patch(color=style.BLUE), "A step up")])
    notes = [f"As it stands, {base.short}.", style.method(sensitivity.run, "Whiskers")]
    if rest := len(ranked) - len(worths):
        notes.append(f"{rest} more {'matters' if rest == 1 else 'matter'} less, or not at all.")
    style.heading(ax, f"{name}: what each number is worth", " ".join(notes))


def _words(gap: Estimate | str) -> str:
    if isinstance(gap, str):
        return "not allowed"
    if gap.is_missing:
        return f"no average: {gap}"
    return "within the noise" if gap.within_noise else gap.words()[0]
