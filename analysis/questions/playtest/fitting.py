"""The value of a number under which a log is likeliest, and the values that suit it about as well."""

import copy
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from blastodds.analysis.questions.playtest.log import Log
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.search.refine import Gap, grain_for, refine
from blastodds.analysis.stats.convolution import Exact, Floats, Term, Total
from blastodds.analysis.stats.joint_totals import log_likelihood
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.axis import Axis, Key, round_step
from blastodds.analysis.vary.bundles import Bundles
from blastodds.analysis.vary.default_ranges import usual_values
from blastodds.analysis.vary.grid import Cells
from blastodds.analysis.vary.perturb import varied
from blastodds.kernels.errors import RuleError
from blastodds.kernels.rule import Rule

_DROP = 1.92  # in the log of the likelihood, that bounds a 95% interval
_STEPS, _FINEST = 20, 200  # across the values that suit a log; and at most, across a usual range
_SETTINGS = 12  # that stand for all those of a log with many
_WORK = 10_000_000  # trials for one pass over one number
_FEWEST, _MOST = 10_000, 200_000  # trials for one value
_MISMEASURED = 1e-4  # the least chance of any measured length
_COARSE = 4  # parts into which the range of a measured length is cut


@dataclass(frozen=True)
class Fit:
    """`likelihoods` has the log of the log's likelihood for each value tried."""

    axis: Axis
    likelihoods: Mapping[Key, float]

    @property
    def peak(self) -> float:
        return max(self.likelihoods.values(), default=-math.inf)

    @property
    def best(self) -> Key:
        """Of equals, the one nearest the present value."""
        return min((key for key, one in self.likelihoods.items() if one >= self.peak - 1e-9), key=self.axis.change)

    @property
    def suitable(self) -> list[Key]:
        return [key for key in self.axis.keys if self.likelihoods.get(key, -math.inf) >= self.peak - _DROP]

    @property
    def matters(self) -> bool:
        """Whether the log tells any of the values from another."""
        return math.isfinite(self.peak) and len(self.suitable) < len(self.likelihoods)


def candidates(log: Log, asked: Mapping[str, Any] | None) -> list[Axis]:
    """Each number to fit. By default they are the rule's guesses."""
    rule = log.rule
    carried = {name for key in log.settings.keys for name in log.settings.setting(key)}
    if asked is not None:
        for name in carried & asked.keys():
            raise RuleError(f"The log says what {name} was, so it cannot be fitted too. Remove one or the other.")
        return [_usual(rule, name) if given is None else Axis(rule, name).take(given) for name, given in asked.items()]
    assumed = [number for name, number in rule.numbers.items() if number.origin == "assumed" and name not in carried]
    found = []
    for number in [number for number in assumed if number.plausible] or assumed:
        with suppress(RuleError):  # it has no range of its own
            found.append(_usual(rule, number.name))
    return found


def _usual(rule: Rule, name: str) -> Axis:
    axis = usual_values(rule, Axis(rule, name), _STEPS // 2).sort()
    axis.grain = grain_for(axis, _FINEST)
    return axis


def results_of(log: Log, rule: Rule, runner: Runner) -> tuple[dict[Key, Result], Run]:
    """A result for each of the log's settings."""
    cells = Cells(rule, [log.settings], [Measure(name) for name in log.outcomes], runner, alone=True)
    cells.fill(cells.grid())
    return {cell[0]: cells.result(cell) for cell in cells.grid()}, cells.run


def with_few_settings(log: Log, terms: Mapping[Key, Term]) -> Log:
    """The log, with each row moved to the nearest of a few of its settings, as each must be run for every value tried.

    Settings are near if their numbers are, and their results too, so that the edge of a range band is kept.
    """
    keys = list(log.settings.keys)
    if len(keys) <= 2 * _SETTINGS:
        return log
    settings = [log.settings.written(key) for key in keys]
    ranks = [_ranks([one[name] for one in settings]) for name in log.settings.varied]
    means = [
        np.average(np.array(list(term.weights), float), 0, [weight / term.total for weight in term.weights.values()])
        for term in map(terms.__getitem__, keys)
    ]
    places = np.column_stack([*ranks, means])
    places /= np.maximum(np.ptp(places, axis=0), 1e-9)
    centres, gaps = list[int](), [np.full(len(keys), np.inf)]
    while len(centres) < _SETTINGS:  # each is the setting farthest from those so far
        centres.append(int(np.min(gaps, axis=0).argmax()))
        gaps.append(np.linalg.norm(places - places[centres[-1]], axis=1))
    groups = np.argmin(gaps[1:], axis=0)
    nearest: dict[Key, Key] = {}
    for group in set(groups.tolist()):
        members = np.flatnonzero(groups == group)
        middle = members[np.linalg.norm(places[members] - places[members].mean(axis=0), axis=1).argmin()]
        nearest |= {keys[member]: keys[middle] for member in members}
    few = copy.copy(log)
    few.entries = [replace(entry, setting=nearest[entry.setting]) for entry in log.entries]
    few.settings = Bundles(log.rule, "numbers", {str(key): log.settings.setting(key) for key in nearest.values()})
    return few


def _ranks(cells: Sequence[Any]) -> Any:
    is_numeric = all(isinstance(cell, int | float) for cell in cells)
    return np.unique(cells if is_numeric else list(map(str, cells)), return_inverse=True)[1]


def fitted(log: Log, axis: Axis, run: Run) -> Fit:
    """An axis that has a grain is then tried more finely, across the values that suit the log."""
    trials = min(max(_WORK // (_STEPS * len(log.settings.keys)), _FEWEST), _MOST, run.trials)
    runner = Runner.like(run).but(trials=trials, method="auto" if run.method == "exact" else "simulate")
    first = log.settings.setting(log.settings.keys[0])

    @cache
    def likelihood(key: Key) -> float | None:
        """None if the rule forbids the value, or would not finish with it."""
        with suppress(RuleError):
            variant = varied(log.rule, **first, **axis.setting(key))
            rule = log.rule.using(**axis.setting(key)) if first else variant
            return _likelihood(log, log.one_trial(results_of(log, rule, runner)[0]))
        return None

    def look() -> Fit:
        return Fit(axis, {key: found for key in axis.keys if (found := likelihood(key)) is not None})

    def open_gaps(fit: Fit) -> list[Gap]:
        suitable = set(fit.suitable if fit.matters else ())
        return [(axis, *ends) for ends in pairwise(axis.keys) if suitable.intersection(ends)]

    if axis.grain and (gaps := open_gaps(look())):
        width = axis.amount(gaps[-1][2]) - axis.amount(gaps[0][1])
        axis.grain = max(axis.grain, round_step(width, _STEPS, axis.kind == "whole"))
    return refine(look, open_gaps)


def _likelihood(log: Log, terms: Mapping[Key, Term]) -> float:
    """A result that a simulation never gave is counted as half a trial. Rows with several totals are added up."""
    rows = Counter[tuple[Key, int, tuple[str, ...], tuple[Exact, ...]]]()
    added: dict[tuple[Key, tuple[str, ...]], Floats] = {}  # the trials, and then each total
    for entry in log.entries:
        names = tuple(name for name in log.outcomes if name in entry.seen)
        seen = tuple(entry.seen[name] for name in names)
        if entry.count > 1 and names[1:]:
            added[entry.setting, names] = added.get((entry.setting, names), 0) + np.array([entry.count, *seen], float)
        else:
            rows[entry.setting, entry.count, names, seen] += 1
    steps = {name: _coarse_step(log, name) for name in log.outcomes}
    margins: dict[tuple[Key, tuple[str, ...]], Counter[tuple[int, ...]]] = {}
    found = sum(
        (
            log_likelihood(log.margin(terms[key], names), int(totals[0]), totals[1:])
            for (key, names), totals in added.items()
        ),
        0.0,
    )
    for (key, count, names, seen), times in rows.items():
        term = terms[key]
        if count > 1:
            total = Total([replace(term, weights=log.margin(term, names), count=count, whole=False)])
            chance = float(total.chances[np.abs(total.values - float(seen[0])) < steps[names[0]] / 2].sum())
        else:
            if (key, names) not in margins:
                margins[key, names] = Counter()
                for point, weight in log.margin(term, names).items():
                    margins[key, names][_coarse(point, names, steps)] += weight
            weight = margins[key, names][_coarse(seen, names, steps)]
            chance = (weight or (0.5 if term.simulated else 0)) / term.total
        if any(log.slots[name].type == "float" for name in names):
            chance = max(chance, _MISMEASURED)
        found += times * math.log(chance) if chance else -math.inf
    return found


def _coarse_step(log: Log, name: str) -> Fraction:
    """A measured length is compared only roughly, by a step that depends on the log alone."""
    if log.slots[name].type != "float":
        return Fraction(1)
    seen = [Fraction(entry.seen[name], entry.count) for entry in log.entries if name in entry.seen]
    return (max(seen) - min([*seen, Fraction(0)])) / _COARSE or Fraction(1)


def _coarse(point: Sequence[Exact], names: Sequence[str], steps: Mapping[str, Fraction]) -> tuple[int, ...]:
    return tuple(round(value / steps[name]) for value, name in zip(point, names, strict=True))
