"""Fair prices from a grid of effects, and which weapons outclass which.

Simulated cells share their dice, so their errors are correlated in ways that are not known. Margins are therefore added
in full, which errs wide whatever the correlation.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from blastodds.analysis.stats.estimate import Estimate, combined
from blastodds.analysis.vary.axis import Key

TOLERANCE = Fraction(1, 10)  # of the fair price, within which a price is about right
UNPRICED = Estimate.missing("no fair price")


def averaged(figures: Sequence[Estimate], weights: Sequence[Fraction]) -> Estimate:
    """The weighted mean, of the same kind as the figures."""
    mean = combined((weight / sum(weights), figure) for figure, weight in zip(figures, weights, strict=True))
    is_chance, unit = any(one.is_chance for one in figures), max(one.unit for one in figures)
    return mean if mean.is_missing else replace(mean, is_chance=is_chance, unit=unit)


def fair_prices(means: Mapping[Key, Estimate], points: Mapping[Key, Fraction]) -> dict[Key, Estimate]:
    """The weapons' total points, shared in proportion to their means."""
    budget, whole = sum(points.values(), Fraction(0)), combined((Fraction(1), mean) for mean in means.values())
    if not whole.low > 0:
        return dict.fromkeys(means, UNPRICED)
    if whole.fraction is not None:
        return {key: combined([(budget / whole.fraction, mean)]) for key, mean in means.items()}
    prices = {}
    for key, mean in means.items():
        rests = whole.low - mean.low, whole.high - mean.high
        corners = [float(budget) * own / (own + rest) for own in (mean.low, mean.high) for rest in rests]
        value = float(budget) * mean.value / whole.value
        ends = [value, *corners] if whole.margin else [value]
        prices[key] = Estimate(value, min(ends), max(ends))
    return prices


def mispriced(points: Fraction, fair: Estimate) -> int:
    """1 if the price is surely over the fair one by more than the tolerance, -1 if surely under, and otherwise 0."""
    if fair.is_missing:
        return 0
    low, high = (fair.low, fair.high) if fair.fraction is None else (fair.fraction, fair.fraction)
    return (points > (1 + TOLERANCE) * high) - (points < (1 - TOLERANCE) * low)


def lead(one: Estimate, other: Estimate) -> int | None:
    """1 if `one` is surely the greater, 0 if they are the same, and None otherwise.

    Two simulated figures are the same only if the same dice gave them the very same figure and interval.
    """
    if one.fraction is not None and other.fraction is not None:
        return None if one.fraction < other.fraction else int(one.fraction > other.fraction)
    if (one.value, one.low, one.high) == (other.value, other.low, other.high):
        return 0
    return 1 if one.low > other.high else None


def outclassed(effects: Mapping[Key, Sequence[Estimate]], points: Mapping[Key, Fraction]) -> dict[Key, list[Key]]:
    """For each weapon, those that cost no more and do no worse against any target, and are cheaper or better."""
    found = {}
    for weapon, own in effects.items():
        rivals = []
        for rival in (rival for rival in effects if points[rival] <= points[weapon]):
            leads = set(map(lead, effects[rival], own))
            if None not in leads and (1 in leads or points[rival] < points[weapon]):
                rivals.append(rival)
        if rivals:
            found[weapon] = sorted(rivals, key=lambda rival: points[rival])
    return found
