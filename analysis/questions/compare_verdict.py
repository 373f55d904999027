"""A comparison in sentences: the variant that differs most, and then only those that stand out."""

import math
from typing import TYPE_CHECKING

from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats import phrases
from blastodds.analysis.stats.estimate import Estimate, Reason
from blastodds.kernels.errors import listed

if TYPE_CHECKING:
    from blastodds.analysis.questions.compare import Comparison

_EACH = 3  # so many variants besides the baseline are each mentioned


def sentences(comparison: "Comparison") -> list[str]:
    base, *others = comparison.results
    result, measure = comparison.results[base], comparison.measure_for(base, None)
    heading = meaning.heading(comparison.measures[0], *comparison.rules.values())
    if result.reader(measure).words:
        return [f"{heading}: the chances are in the table."]
    means = {label: comparison.mean(label) for label in comparison.results}
    if not others:
        return [f"{heading}: {means[base].stated}."]
    told = _without_average(comparison, means) + _compared(
        comparison, {k: v for k, v in means.items() if not math.isnan(v.value)}
    )
    return [f"{heading}: {told[0]}", *map(meaning.capital, told[1:])]


def some(labels: list[str]) -> str:
    """A few labels in quotes, and a count of any more."""
    quoted = [f"“{label}”" for label in labels]
    return listed(quoted if len(quoted) <= _EACH else [*quoted[: _EACH - 1], f"{len(quoted) - _EACH + 1:,} others"])


def _without_average(comparison: "Comparison", means: dict[str, Estimate]) -> list[str]:
    lacking: dict[str, list[str]] = {}
    for label, mean in means.items():
        if math.isnan(mean.value):
            said = f"it {mean.note}" if mean.reason is Reason.ENDLESS else f"there is no average ({mean.note})"
            if mean.reason is Reason.ENDLESS and comparison.results[label].never_ends == 1:
                said = "it never ends"
            lacking.setdefault(said, []).append(label)
    return [f"with {some(labels)} {said}." for said, labels in lacking.items()]


def _compared(comparison: "Comparison", means: dict[str, Estimate]) -> list[str]:
    base = comparison.baseline
    if base not in means or len(means) == 1:
        ranked = sorted(means, key=lambda label: means[label].value)
        ends = ranked if len(ranked) <= _EACH else [ranked[0], ranked[-1]]
        return [f"“{label}” gives {means[label].stated}." for label in ends]
    away = {label: mean.value - means[base].value for label, mean in means.items() if label != base}
    first, *rest = sorted(away, key=lambda label: -float(f"{abs(away[label]):.12g}"))  # a tie goes to the first
    if rest and not any(away.values()) and not any(mean.margin for mean in means.values()):
        return [f"every variant gives {means[base].stated}."]
    found = [_against_baseline(comparison, first)]
    if len(away) <= _EACH:
        same = [label for label in rest if not away[label] and not comparison.difference(label).margin]
        found += [_briefly(comparison, label) for label in rest if label not in same]
        verb = "make" if same[1:] else "makes"
        return found + ([f"{some(same)} {verb} no difference to the {_kind(means[base])}."] if same else [])
    far_end = (min if away[first] > 0 else max)(rest, key=away.__getitem__)
    between = f"The other {len(rest) - 1:,} lie between."
    return [*found, f"At the other end, {_briefly(comparison, far_end)}", between]


def _kind(mean: Estimate) -> str:
    return "chance" if mean.is_chance else "average"


def _against_baseline(comparison: "Comparison", label: str) -> str:
    base, gap = comparison.baseline, comparison.difference(label)
    mean, old = comparison.mean(label), comparison.mean(base)
    now, was = phrases.side_by_side(mean, old)
    gives = f"“{label}” gives {now}{'' if mean.is_chance else ' on average'}"
    if gap.within_noise:
        return f"{gives}, which is within the noise of the {was} of “{base}”."
    if not gap.value:
        return f"“{label}” makes no difference to the {_kind(mean)}. It gives {mean.stated}, as “{base}” does."
    ratio = phrases.ratio(mean, old, gap)
    if mean.is_chance or not (share := phrases.change(ratio)):
        return f"{gives}, {'up' if gap.value > 0 else 'down'} from {was} with “{base}”."
    return f"{gives}, about {share} {'as' if ratio.value >= 2 else 'than'} the {was} of “{base}”."


def _briefly(comparison: "Comparison", label: str) -> str:
    mean, gap = comparison.mean(label), comparison.difference(label)
    text, _ = phrases.side_by_side(mean, comparison.mean(comparison.baseline))
    if gap.within_noise:
        return f"“{label}” gives {text}, which is within the noise of “{comparison.baseline}”."
    return f"“{label}” gives {text}."
