"""A comparison in sentences: each variant against the baseline, in the designer's order, and which is the swingier."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats import phrases
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels.errors import listed

if TYPE_CHECKING:
    from blastodds.analysis.questions.compare import Comparison

_EACH = 5  # so many variants besides the baseline are each mentioned
_NAMED = 3  # labels in a list
_UNNOTICED = 0.01  # a gap of under this share of both the figure and its swing is lost on a player
_SWINGIER = 1.1  # times another's standard deviation


def sentences(comparison: "Comparison") -> list[str]:
    base, *others = comparison.results
    measure = comparison.measures[0]
    heading = comparison.heading_of(measure)
    if comparison.is_in_words:
        if not others or comparison.own_measures or not (word := _most_moved(comparison)):
            chances = comparison.distributions()[base].likeliest()
            return [f"{heading}{f' with “{base}”' if others else ''}: {chances}."]
        measure, heading = Measure(f"({measure.of}) == {word}", measure.given), f"{heading} is {word.replace('_', ' ')}"
    means = {label: comparison.mean(label, measure) for label in comparison.results}
    if not others and not means[base].is_missing:
        return [f"{heading}: {phrases.stated(means[base])}."]
    known = {label: mean for label, mean in means.items() if not mean.is_missing}
    lacking = {label: _why_none(comparison.results[label], mean) for label, mean in means.items() if label not in known}
    told = [f"{clause}." for clause in by_variant(lacking, is_alone=not others)] + _compared(comparison, measure, known)
    return [f"{heading}: {told[0]}", *map(meaning.capital, told[1:]), *_swing(comparison, measure, means)]


def by_variant(clauses: Mapping[str, str], *, is_alone: bool) -> list[str]:
    """Each variant's clause, but once for all that share it: "with “A” and “B” it goes on for ever"."""
    told = []
    for clause in filter(None, dict.fromkeys(clauses.values())):
        labels = (f"“{label}”" for label in clauses if clauses[label] == clause)
        told.append(clause if is_alone else f"with {listed(labels, most=_NAMED, rest='others')} {clause}")
    return told


def for_ever(result: Result) -> str:
    """A clause, if some of its trials never end."""
    chance = result.chance("never_ends")
    return f"it goes on for ever{'' if chance.value == 1 else f' {phrases.times(chance)}'}" if chance.value else ""


def is_within_noise(comparison: "Comparison", label: str, measure: Measure) -> bool:
    """Whether a variant cannot be told from the baseline. The trials are played again only if that is in doubt."""
    mean, old = comparison.mean(label, measure), comparison.mean(comparison.baseline, measure)
    overlaps = mean.low <= old.high and old.low <= mean.high
    return label != comparison.baseline and overlaps and comparison.difference(label, measure).within_noise


def _most_moved(comparison: "Comparison") -> str:
    """Of an outcome in words, the word whose chance differs most between variants. Empty if they have other words."""
    every = list(comparison.distributions().values())
    first = every[0]
    if not all(one.counts and one.reader.words == first.reader.words for one in every):
        return ""
    shares = {code: [one.share(code) for one in every] for code in first.reader.words}
    return first.reader.words[max(shares, key=lambda code: round(max(shares[code]) - min(shares[code]), 12))]


def _why_none(result: Result, mean: Estimate) -> str:
    return (mean.has_no_end and for_ever(result)) or f"there is no average ({mean.note})"


def _compared(comparison: "Comparison", measure: Measure, means: dict[str, Estimate]) -> list[str]:
    base, others = comparison.baseline, [label for label in means if label != comparison.baseline]
    ends = [end(others, key=lambda label: means[label].value) for end in (min, max)] if others else []
    shown = others if len(others) <= _EACH else list(dict.fromkeys(ends))
    if base not in means or not others:
        return [f"“{label}” gives {means[label].stated}." for label in shown or means]
    old, unit = means[base], "" if means[base].is_chance or measure.inside_sd else " on average"
    if others[1:] and all(mean.value == old.value and not mean.margin for mean in means.values()):
        return [f"every variant gives {phrases.rough(old)}{unit}."]
    if not others[1:]:
        return [_against_baseline(comparison, others[0], measure, unit)]
    unnoticed = [label for label in shown if _is_unnoticed(comparison, label, measure)]
    apart = [label for label in shown if label not in unnoticed]
    was, *now = phrases.side_by_side(old, *(means[label] for label in apart))
    texts = {
        label: f"{text} with “{label}”{' (within the noise)' * is_within_noise(comparison, label, measure)}"
        for label, text in zip(apart, now, strict=True)
    }
    for label in unnoticed:
        is_same = not old.margin and means[label].value == old.value
        texts[label] = f"{'' if is_same else 'about '}{was} with “{label}”"
    told = [f"{was}{unit} with “{base}”, against {listed(texts[label] for label in shown)}."]
    if len(shown) < len(others):
        told.append(f"The other {len(others) - len(shown):,} {'lie between' if shown[1:] else 'give the same'}.")
    return told


def _is_unnoticed(comparison: "Comparison", label: str, measure: Measure) -> bool:
    """Whether the whole interval of its gap from the baseline is too small to be felt at the table."""
    mean, old = comparison.mean(label, measure), comparison.mean(comparison.baseline, measure)
    if abs(mean.value - old.value) > _UNNOTICED * abs(old.value):
        return False
    gap, sd = comparison.difference(label, measure), _sd(comparison, comparison.baseline, measure)
    return abs(gap.value) + gap.margin <= _UNNOTICED * min(abs(old.value), 0 if sd.is_missing else sd.value)


def _sd(comparison: "Comparison", label: str, measure: Measure) -> Estimate:
    return comparison.results[label].mean(comparison.measure_for(label, measure).sd)


def _against_baseline(comparison: "Comparison", label: str, measure: Measure, unit: str) -> str:
    base = comparison.baseline
    mean, old = comparison.mean(label, measure), comparison.mean(base, measure)
    if _is_unnoticed(comparison, label, measure):
        if mean.margin or mean.value != old.value:
            both = f"Both give about {phrases.rough(old)}."
            return f"“{label}” makes no difference{unit} that a player would notice. {both}"
        return f"“{base}” and “{label}” both give {phrases.rough(old)}{unit}."
    now, was = phrases.side_by_side(mean, old)
    gives = f"“{label}” gives {now}{unit}"
    if is_within_noise(comparison, label, measure):
        return f"{gives}, which is within the noise of the {was} of “{base}”."
    if unit and (share := phrases.change(ratio := phrases.ratio(mean, old, comparison.difference(label, measure)))):
        return f"{gives}, about {share} {'as' if ratio.value >= 2 else 'than'} the {was} of “{base}”."
    return f"{gives}, {'up' if mean.value > old.value else 'down'} from {was} with “{base}”."


def _swing(comparison: "Comparison", measure: Measure, means: dict[str, Estimate]) -> list[str]:
    """One variant must stray further than every other, both outright and in proportion to its average."""
    if len(means) < 2 or measure.inside_sd or any(one.is_missing or one.is_chance for one in means.values()):
        return []
    if all(len(one.values) < 3 for one in comparison.distributions(measure).values()):
        return []  # with two results, the average says it all
    sds = {label: _sd(comparison, label, measure) for label in means}
    top, *rest = sorted(sds, key=lambda label: -sds[label].value)
    size = abs(means[top].value) + means[top].margin
    for label in rest:
        least = max(abs(means[label].value) - means[label].margin, 0)
        bar = _SWINGIER * sds[label].high
        if not (sds[top].low > bar and sds[top].low * least >= bar * size):
            return []
    most, next_most = phrases.side_by_side(sds[top], sds[rest[0]])
    return [
        f"“{top}” is the swingi{'est' if rest[1:] else 'er'}: it typically strays {most} from its average, "
        f"against {next_most} for “{rest[0]}”."
    ]
