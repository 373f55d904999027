"""Which settings to try. They go nearest first, so the first that meets the goals is the least change.

A grid that is too big to try is searched by SciPy's differential evolution, and then by steps from the best so far.
"""

import heapq
import math
from collections.abc import Callable, Iterator
from itertools import combinations, islice, product
from typing import Any

import numpy as np

from blastodds.analysis.search.race import Look, Race, Setting, score_to_beat
from blastodds.kernels import limits
from blastodds.kernels.progress import Progress

_FIRST_BATCH, _BATCH = 16, 256
_NEAREST = 1_000  # settings that are tried in order, of a grid that is too big
_EVOLVED = 5_000  # settings tried, at which evolution stops
_GENERATIONS = 150
_PATIENCE = 25  # generations with no gain


def nearest_first(race: Race) -> Iterator[Setting]:
    """Every setting in order of change, with no need to list them all."""
    orders = [sorted(range(len(costs)), key=costs.__getitem__) for costs in race.costs]

    def entry(ranks: Setting, last: int) -> tuple[float, Setting, Setting, int]:
        setting = tuple(order[rank] for order, rank in zip(orders, ranks, strict=True))
        return race.change(setting)[0], setting, ranks, last

    waiting = [entry((0,) * len(orders), 0)]
    while waiting:
        _, setting, ranks, last = heapq.heappop(waiting)
        yield setting
        for k in range(last, len(orders)):  # never back to an earlier number, so each setting is reached one way
            if ranks[k] + 1 < len(orders[k]):
                heapq.heappush(waiting, entry((*ranks[:k], ranks[k] + 1, *ranks[k + 1 :]), k))


def run_search(race: Race) -> bool:
    """Fill the race and run it. True if no setting that was left out could be the answer."""
    fits = race.size <= limits.SWEEP_CELLS
    with Progress(min(race.size, limits.SWEEP_CELLS), "settings") as progress:

        def enter(settings: list[Setting]) -> None:
            with Progress(1, "batch"):
                race.enter(settings)
            progress.show(race.tried - progress.done)

        order, count = islice(nearest_first(race), race.size if fits else _NEAREST), _FIRST_BATCH
        while batch := list(islice(order, count)):
            enter(batch)
            count = min(2 * count, _BATCH)
            if race.pushed is None and score_to_beat(race.looks.values()) < math.inf:
                race.run()
                if race.change(batch[-1])[0] > score_to_beat(race.looks.values()):
                    return True
        if not fits:
            _evolve(race, enter)
            _descend(race, enter)
        race.run()
    return fits


def _energy(look: Look | None) -> float:
    """Any setting within the goals is below any outside them, and that below any that is forbidden."""
    if look is None or look.miss.likeliest == math.inf:
        return 1e18
    return math.atan(look.score.likeliest) if look.meets else 2 + look.miss.likeliest


def _evolve(race: Race, enter: Callable[[list[Setting]], None]) -> None:
    from scipy.optimize import differential_evolution

    bests: list[float] = []

    def energies(places: Any) -> list[float]:
        settings = [tuple(row) for row in np.rint(places.T).astype(int).tolist()]
        enter(settings)
        return [_energy(race.looks.get(setting)) for setting in settings]

    def is_done(intermediate_result: Any) -> bool:
        bests.append(intermediate_result.fun)
        return race.tried >= _EVOLVED or (len(bests) > _PATIENCE and bests[-1] == bests[-_PATIENCE])

    differential_evolution(
        energies,
        [(0, len(axis.keys) - 1) for axis in race.axes],
        integrality=True,
        vectorized=True,
        updating="deferred",
        strategy="randtobest1bin",
        maxiter=_GENERATIONS,
        tol=0,
        polish=False,
        callback=is_done,
        seed=np.random.default_rng(race.asked.run.seed),
    )


def _descend(race: Race, enter: Callable[[list[Setting]], None]) -> None:
    """From the best so far, move one number anywhere or two a little, for as long as that gains."""
    been: set[Setting] = set()
    while race.looks and race.tried < limits.SWEEP_CELLS:
        best = min(race.looks.values(), key=lambda look: (_energy(look), look.change)).setting
        if best in been:
            return
        been.add(best)
        enter(list(islice(_around(race, best), limits.SWEEP_CELLS - race.tried)))


def _around(race: Race, setting: Setting) -> Iterator[Setting]:
    def near(k: int, reach: int) -> range:
        return range(max(setting[k] - reach, 0), min(setting[k] + reach + 1, len(race.axes[k].keys)))

    for count, reach in (1, 50), (2, 3):
        for moved in combinations(range(len(setting)), count):
            for places in product(*(near(k, reach) for k in moved)):
                changes = dict(zip(moved, places, strict=True))
                yield tuple(changes.get(k, place) for k, place in enumerate(setting))
