"""Figures as a sentence gives them: two significant digits, and no margin. Tables keep the rest."""

import math
from fractions import Fraction

from blastodds.analysis.stats.estimate import Estimate, Odds
from blastodds.analysis.stats.rounding import fixed, places_for
from blastodds.kernels.errors import counted

_NEAR = 0.06  # odds may be out by this share of the chance, or of its opposite if that is rarer


def rough(figure: Estimate, digits: int = 2) -> str:
    """As in "1.2", "42%" or "99.6%". An exact whole number or half, such as 10.5, stays as it is."""
    scale = 100 if figure.is_chance else 1
    value, percent = scale * figure.value, figure.is_chance and not figure.is_difference
    is_short = not figure.margin and float(f"{value:.12g}") % 0.5 == 0
    if math.isnan(value) or is_short or abs(value) < 1e-6 or (percent and value > 100 - 1e-6):
        return figure.short
    if not figure.margin and math.isclose(float(f"{value:.2g}"), value, rel_tol=1e-9):
        return figure.short
    places = max(places_for(value, digits), 0)
    if figure.margin:
        places = max(min(places, places_for(scale * figure.margin)), places_for(value))
    if percent:  # only a certainty is 100%
        places = max(places, places_for(100 - value))
    if round(abs(value), places) == 10 ** (digits - places) and places > 0 and not percent:  # 9.97 is "10", not "10.0"
        places -= 1
    sign = "+" if figure.is_difference and value > 0 else ""
    return f"{sign}{fixed(value, places)}{'%' if percent else ''}{figure.suffix}"


def stated(figure: Estimate) -> str:
    """A figure that is the whole finding, with its word: "1.6 on average". An exact one keeps three digits."""
    return figure.stated.replace(figure.short, rough(figure), 1) if figure.margin > 0 else figure.stated


def side_by_side(*figures: Estimate) -> list[str]:
    """Each one roughly, with only as many more digits as keep figures that differ from looking the same."""
    fuller = [one.short for one in figures]
    tried = ([rough(one, digits) for one in figures] for digits in (2, 3))
    return next((texts for texts in tried if len(set(texts)) >= len(set(fuller))), fuller)


def size(gap: Estimate) -> str:
    """A difference without its sign, for a sentence that says "more" or "less" itself."""
    return rough(gap).lstrip("+-")


def whole(figure: Estimate) -> str:
    """To the nearest whole number, unless that would hide that it can happen, or that it can fail to."""
    value = figure.value * (100 if figure.is_chance else 1)
    is_near_an_end = abs(value) < 1 or (figure.is_chance and value > 99)
    if math.isnan(value) or is_near_an_end or figure.margin > abs(figure.value) / 3:
        return rough(figure)
    return f"{fixed(value, 0)}{'%' if figure.is_chance and not figure.is_difference else ''}{figure.suffix}"


def times(chance: Estimate) -> str:
    """How often, to follow a verb: "5 times in 6", "about 1 time in 7", "every time"."""
    if chance.fraction in (0, 1):
        return "every time" if chance.fraction else "at no time"
    if not (odds := chance.odds) or (odds.hedge and chance.value > 0.9):  # "all but about 1 time in 130" is a mouthful
        return f"{rough(chance)} of the time"
    if odds.hedge and chance.value > 0.1:
        odds = _as_players_say(chance)
    return f"{odds.hedge} {counted(odds.hits, 'time')} in {odds.among}".lstrip()


def _as_players_say(chance: Estimate) -> Odds:
    """The simplest odds that are near enough, as nobody says "1 time in 4.8"."""
    near = max(_NEAR * min(chance.value, 1 - chance.value), chance.margin)
    tried = (Fraction(round(chance.value * among), among) for among in (*range(2, 11), 20, 25, 100))
    found = next(odds for odds in tried if 0 < odds < 1 and abs(odds - chance.value) <= near)
    if chance.fraction and chance.fraction.denominator == 20:
        found = chance.fraction
    return Odds("" if found == chance.fraction else "about", found.numerator, str(found.denominator))


def ratio(figure: Estimate, base: Estimate, gap: Estimate) -> Estimate:
    """`figure` over `base`, whose difference is `gap`. The interval adds the two relative margins, so it errs wide."""
    if not base.low > 0 or not figure.low >= 0 or gap.is_missing:
        return Estimate.missing("no proportion can be given")
    share = gap.value / base.value
    doubt = (gap.margin + abs(share) * base.margin) / base.low
    return Estimate(1 + share, 1 + share - doubt, 1 + share + doubt)


def change(times_as_much: Estimate) -> str:
    """A ratio as "31% more" or "2.4 times as much". Empty where it is too uncertain, or would not help."""
    share, doubt = times_as_much.value - 1, times_as_much.margin
    if not doubt <= abs(share) / 3 or not share > -0.99 or abs(share) < 0.01:
        return ""
    amount, doubt = (1 + share, doubt) if share >= 1 else (100 * abs(share), 100 * doubt)
    places = min(places_for(amount, 2 if share >= 1 or amount >= 10 else 1), places_for(doubt) if doubt else 9)
    text = fixed(amount, places).removesuffix(".0")
    if share >= 1:
        return "twice as much" if text == "2" else f"{text} times as much"
    return f"{text}% {'more' if share > 0 else 'less'}"
