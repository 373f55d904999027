"""An armoury's verdict and tables."""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from blastodds.analysis.questions.armoury.pricing import TOLERANCE
from blastodds.analysis.questions.sweep import names
from blastodds.analysis.results.listing import Cell, Listing
from blastodds.analysis.results.wording.events import in_words
from blastodds.analysis.results.wording.meaning import label
from blastodds.analysis.stats import phrases
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.rounding import as_number
from blastodds.analysis.vary.axis import Key
from blastodds.analysis.vary.bundles import Bundles
from blastodds.kernels.errors import counted, listed

if TYPE_CHECKING:
    from blastodds.analysis.questions.armoury.armoury import Armoury
    from blastodds.analysis.questions.armoury.by_worth import ByWorth

Figure = Callable[[Key, Key], Estimate]  # of a weapon against a target
_NAMED = 3  # weapons in one sentence
_ACROSS = 6  # targets in one table
_WITHIN = f"{float(TOLERANCE):.0%}"
OVER, UNDER, RIGHT, UNSURE = "over-priced", "under-priced", "about right", "too close to call"


def judgement(armoury: "Armoury", weapon: Key) -> str:
    fair, points = armoury.fair[weapon], armoury.points[weapon]
    if fair.is_missing:
        return ""
    if weapon in armoury.over_priced or weapon in armoury.under_priced:
        return OVER if weapon in armoury.over_priced else UNDER
    is_sure = not fair.margin or (1 - TOLERANCE) * fair.high <= points <= (1 + TOLERANCE) * fair.low
    return RIGHT if is_sure else UNSURE


def _some(weapons: Sequence[Key]) -> str:
    return listed(weapons, most=_NAMED + 1)


def _is(weapons: Sequence[Key]) -> str:
    return f"{_some(weapons)} {'are' if weapons[1:] else 'is'}"


def _price(armoury: "Armoury", weapon: Key) -> str:
    points, fair = as_number(armoury.points[weapon]), armoury.fair[weapon]
    costs = f"{weapon} costs {counted(points, 'point')}" if points else f"{weapon} is free"
    return f"{costs} and does no good" if fair.high <= 0 else f"{costs} and is worth {phrases.rough(fair)}"


def sentences(armoury: "Armoury") -> list[str]:
    over, under = armoury.over_priced, armoury.under_priced
    measure = armoury.measure
    is_chance = any(mean.is_chance for mean in armoury.means.values())
    basis = measure.label or ("the chance of " if is_chance else "") + in_words(measure.text, armoury.rule)
    basis = "the average roll" if basis == "total" else basis
    if not armoury.priced:
        found = [f"No fair prices can be given, as {_why_unpriced(armoury, basis)}."]
    elif not armoury.weapons[1:] and not (armoury.by_worth and not armoury.by_worth.anchors):
        found = [f"{armoury.weapons[0]} is the only weapon, so there is nothing to price it against."]
    elif over or under:
        faults = [f"{_is(some)} {what}" for some, what in ((under, UNDER), (over, OVER)) if some]
        worst = "; ".join(_price(armoury, some[0]) for some in (under, over) if some)
        found = [f"{'; '.join(faults)}.", f"Judged by {basis}, {worst}."]
    elif unsure := [key for key in armoury.weapons if judgement(armoury, key) == UNSURE]:
        found = [
            f"Judged by {basis}, no weapon is clearly mispriced.",
            f"{_is(unsure)} {UNSURE}: more trials may settle it.",
        ]
    else:
        which = "weapon" if armoury.priced == armoury.weapons else "weapon that can be priced"
        found = [f"Judged by {basis}, every {which} costs within {_WITHIN} of its fair price."]
    if armoury.priced and (left := [key for key in armoury.weapons if key not in armoury.priced]):
        found.append(f"{_is(left)} not priced, as no one value of {_number(armoury)} gives the same figure.")
    return found + _outclassed(armoury) + ([] if armoury.by_worth else _forbidden(armoury))


def _why_unpriced(armoury: "Armoury", basis: str) -> str:
    if armoury.by_worth:
        return f"{basis} does not show what the rows are worth in {_number(armoury)}"
    if lacking := [key for key, mean in armoury.means.items() if mean.is_missing]:
        return f"{basis} has no average for {_some(lacking)}"
    return f"the weapons together score nothing on {basis}"


def _number(armoury: "Armoury") -> str:
    assert armoury.by_worth
    return label(armoury.lists.rule, armoury.by_worth.terms.number)


def _basis_by_worth(armoury: "Armoury", found: "ByWorth") -> str:
    rate, anchors = found.terms.rate, found.anchors
    told = [f"Each row is priced by how far {_number(armoury)} must move to do as well"]
    told += [f", at {counted(as_number(rate), 'point')} each." if rate else "."]
    if not found.terms.have_no_zero:
        told.append(" Its points are taken to be for " + ("the whole unit." if found.whole else "what it adds."))
    if anchors == found.even and anchors:
        fight = "each have an even fight, so together they are" if anchors[1:] else "has an even fight, so it is"
        told.append(f" {_some(anchors)} {fight} taken to be fairly priced.")
    elif anchors:
        told.append(f" {_is(anchors)} taken to be fairly priced{' together' * bool(anchors[1:])}.")
    return "".join(told) + f" A price within {_WITHIN} of the fair one is about right."


def _outclassed(armoury: "Armoury") -> list[str]:
    if not (beaten := list(armoury.outclassed)):
        return []
    first, rival = beaten[0], armoury.outclassed[beaten[0]][0]
    where = " against every target" if armoury.targets[1:] else ""
    price = "for fewer points" if armoury.points[rival] < armoury.points[first] else "for the same points"
    pairs = ((armoury.effect(first, aim), armoury.effect(rival, aim)) for aim in armoury.targets)
    doubt = ", as far as the trials show" * any(one.margin > 0 and one.value == other.value for one, other in pairs)
    found = [f"{first} is outclassed: {rival} does at least as well{where}, {price}{doubt}."]
    return found + ([f"{_is(beaten[1:])} outclassed too."] if beaten[1:] else [])


def _forbidden(armoury: "Armoury") -> list[str]:
    if not armoury.forbidden:
        return []
    (weapon, target), more = next(iter(armoury.forbidden)), len(armoury.forbidden) - 1
    others = f" and {counted(more, 'other pairing')}" if more else ""
    return [f"The rule forbids {weapon} against {target}{others}, which I count as doing nothing."]


def basis_of_prices(armoury: "Armoury") -> str:
    if armoury.by_worth:
        return _basis_by_worth(armoury, armoury.by_worth)
    total = as_number(sum(armoury.points.values()))
    over = f" against {_some(armoury.targets)}" if armoury.targets[1:] else ""
    over += ", by their weights" if armoury.lists.uneven_weights else ""
    return (
        f"Fair prices share the list's {total:,} points in proportion to each weapon's average{over}. "
        f"A price within {_WITHIN} of that is about right."
    )


def by_value(armoury: "Armoury") -> list[Key]:
    """The weapons that do most for their points first."""
    does = armoury.fair if armoury.by_worth else armoury.means
    values = {key: does[key].value / points if points else math.inf for key, points in armoury.points.items()}
    return sorted(values, key=lambda key: math.inf if math.isnan(values[key]) else -values[key])


def price_list(armoury: "Armoury") -> Listing:
    order = by_value(armoury)
    rows: list[Sequence[Cell]] = [
        (
            str(key),
            as_number(armoury.points[key]),
            armoury.fair[key],
            armoury.means[key],
            judgement(armoury, key),
            _some(armoury.outclassed.get(key, ())),
        )
        for key in order
    ]
    header = "Weapon", "Points", "Fair points", armoury.subject, "Price is", "Outclassed by"
    ends = [*range(len(rows))[:_NAMED], *range(len(rows))[_NAMED:][-_NAMED:]]
    return Listing("Prices, the best value first", header, rows, basis_of_prices(armoury), vital=ends)


def grid(armoury: "Armoury", title: str, figure: Figure, note: str = "") -> Listing:
    """A row for each weapon."""
    rows: list[Sequence[Cell]] = [(str(key), *(figure(key, aim) for aim in armoury.targets)) for key in armoury.weapons]
    return Listing(title, ["Weapon", *map(str, armoury.targets)], rows, note, across=_ACROSS)


def _profiles(bundles: Bundles, what: str, weights: Mapping[Key, Fraction]) -> list[Listing]:
    """What each row of a sheet was taken to say."""
    if not bundles.sheet:
        return []
    rows: list[Sequence[Cell]] = [
        (
            str(key),
            as_number(weights[key]) if weights else None,
            "; ".join(f"{label(bundles.rule, name)} {text}" for name, text in bundles.shown(key).items()),
        )
        for key in bundles.keys
    ]
    return [Listing(f"The {what.lower()}s, as read", (what, "Weight", "Numbers"), rows).trimmed()]


def listings(armoury: "Armoury") -> list[Listing]:
    title, figure = f"{armoury.subject} per point", armoury.per_point
    if found := armoury.by_worth:
        title, figure = f"Worth, as a move in {_number(armoury)}", lambda *cell: found.amounts[cell]
    return [
        price_list(armoury),
        grid(
            armoury,
            f"{armoury.subject}, by weapon and target",
            armoury.effect,
            names.forbidden(armoury.forbidden.values()),
        ),
        grid(armoury, title, figure),
        *_profiles(armoury.lists.weapons, "Weapon", {}),
        *_profiles(armoury.lists.targets, "Target", armoury.lists.uneven_weights),
    ]
