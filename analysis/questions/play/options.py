"""Each option of each choice: how often it is best, and what it would cost a side to take it always, or never."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from blastodds.analysis.stats.estimate import Estimate, Reason

if TYPE_CHECKING:
    from blastodds.analysis.questions.play.situations import Situations
    from blastodds.kernels.choices.flow import Point
    from blastodds.kernels.choices.strategy import Strategy

Cost = Callable[[], Estimate]


@dataclass(frozen=True)
class Standing:
    """`share` is how often it is best, ties included, of the times that the choice matters.

    The flags err toward saying nothing: `always_best`, `not ever_best` and `not matters` hold whatever the noise, and
    however ties are settled. `is_moot_somewhere` if there are situations in which all the options are alike. The
    costs are worked out when called.
    """

    side: str
    choice: str
    option: str
    share: Estimate
    ever_best: bool
    always_best: bool
    matters: bool
    is_moot_somewhere: bool
    always: Cost
    never: Cost


def counted(value: float, *, is_chance: bool = False, is_difference: bool = False) -> Estimate:
    """A figure from the solver, which is good to ten digits and more."""
    return Estimate.exact(Fraction(round(value, 11)), whole=False, is_chance=is_chance, is_difference=is_difference)


def share_of(value: float) -> Estimate:
    value = round(value, 11)
    return Estimate.exact(Fraction(value), is_chance=True) if value in (0, 1) else counted(value, is_chance=True)


def cost_of(strategy: "Strategy", side: str, wanted: "Mapping[Point, Any]", *, unaided: bool = False) -> Estimate:
    """What a side loses by keeping to some options, found by playing them."""
    if math.isnan(gets := strategy.value_keeping_to(side, wanted, unaided=unaided)):
        return Estimate.missing("never finishes", Reason.ENDLESS)
    lost = 0 if math.isclose(gets, strategy.value(side), rel_tol=1e-10) else round(strategy.value(side) - gets, 11)
    is_chance = strategy.aims[side].is_event and bool(lost)
    return counted(lost, is_chance=is_chance, is_difference=is_chance)


def of_decisions(strategy: "Strategy", arising: "Sequence[Situations]") -> Iterator[Standing]:
    """`arising` has the situations of every best plan. A claim that they suggest is then played, to be sure of it."""
    import numpy as np

    @cache
    def cost(place: int, kept: tuple[int, ...]) -> Estimate:
        some = arising[place]
        return cost_of(strategy, some.side, {some.point: np.isin(np.arange(len(some.options)), kept)})

    for place, some in enumerate(arising):
        telling = (some.is_open & ~some.best).any(axis=1)
        offered = [k for k in range(len(some.options)) if some.is_open[:, k].any()]
        matters = bool(telling.any()) or any(cost(place, (k,)).value for k in offered)
        for k in offered:
            always = partial(cost, place, (k,))
            never = partial(cost, place, tuple(other for other in range(len(some.options)) if other != k))
            often, best = some.often[telling], some.best[telling, k]
            yield Standing(
                some.side,
                some.name.replace("_", " "),
                some.options[k],
                share_of(float(often[best].sum() / often.sum())) if len(often) else Estimate.missing("all alike"),
                bool(best.any() or not some.is_open[telling, k].any() or never().value),
                bool(some.best[:, k].all() and not always().value),
                matters,
                not telling.all(),
                always,
                never,
            )
