"""Which controls change nothing at each setting, so that the page can grey them out."""

from collections.abc import Sequence

import numpy as np

from blastodds.analysis.results.first_trials import simulated_again
from blastodds.analysis.results.odds import Result
from blastodds.reports.share.grid import Setting


def idle_controls(settings: Sequence[Setting], sizes: Sequence[int]) -> list[list[int]]:
    """For each setting, the places of those controls. `sizes` has the number of values of each.

    Two controls may matter only together. Both are then left live, or the reader could never move either.
    """
    places = np.arange(len(settings)).reshape(-1, *sizes)
    unmoved = np.zeros((len(sizes), len(settings)), bool)
    for control, size in enumerate(sizes):
        for line in np.moveaxis(places, control + 1, -1).reshape(-1, size):
            unmoved[control, line] = _are_alike([settings[place] for place in line])
    idle = []
    for variant, *choice in np.ndindex(places.shape):
        here = unmoved[:, places[variant, *choice]]
        reach = places[variant, *(slice(None) if is_free else at for is_free, at in zip(here, choice, strict=True))]
        idle.append(np.flatnonzero(unmoved[:, np.ravel(reach)].all(axis=1)).tolist())
    return idle


def _are_alike(settings: Sequence[Setting]) -> bool:
    """Whether they play the same trials to the same ends, and measure them alike."""
    if any(setting.refusal for setting in settings):
        return False
    for parts in zip(*(setting.parts for setting in settings), strict=True):
        results = [result for part in parts for result in part.results.values()]
        if not _play_alike(results):
            return False
        for measure in parts[0].measures:  # which may name a number
            first, *rest = (result.reader(measure).counts(results[0].watching(measure).tally) for result in results)
            if any(counts != first for counts in rest):
                return False
    return True


def _play_alike(results: Sequence[Result]) -> bool:
    """The study's own result may have had more trials than the page's, and is cut down only if the others agree."""
    trials = min((result.trials for result in results if result.trials), default=None)
    first, *rest = sorted(results, key=lambda result: result.trials != trials)
    return all(
        (one if one.trials == trials else simulated_again(one, trials or 0)).tally.rows == first.tally.rows
        for one in rest
    )
