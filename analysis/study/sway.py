"""How far each guess moves the figures of any answer, as a share of their size. A few short runs rank them."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import TypeVar

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.questions.play.best_play import BestPlay
from blastodds.analysis.questions.second_guess.alternatives import Rival, rivals_of
from blastodds.analysis.questions.sensitivity.sensitivity import Sensitivity
from blastodds.analysis.questions.solve.solution import Solution
from blastodds.analysis.questions.tune.tune import Tuning
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.paired import difference
from blastodds.analysis.results.play.decisions import strategy_of
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.results.totals import Totals
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary import perturb
from blastodds.kernels.errors import RuleError
from blastodds.kernels.plan import step_runs
from blastodds.kernels.rule import Rule

T = TypeVar("T")
Case = tuple[Rule, Sequence[Measure]]
_CASES = 3
_TRIALS, _STEPS = 4_000, 300_000  # at most, for each run
_NODES = 300_000  # of all the plans that may be worked out again for one case


def sway(parts: Sequence[Answer], names: Collection[str]) -> dict[str, float]:
    """0 for a guess that is shown to change nothing, or next to nothing. One that could not be judged is left out."""
    moves = defaultdict[str, list[float]](list)
    for part in [*parts[:1], *sorted(parts[1:], key=_size)]:  # a short rule may settle a guess for a long one
        for rule, measures in _spread(_cases(part)):
            weighty = {name for name, move in perturb.furthest(moves).items() if move >= perturb.WEIGHTY}
            open_names = [name for name in names if name in rule.numbers and name not in weighty]
            rule = rule.with_picks_fixed()  # a guess is weighed with the picks held as they are
            rivals = _extremes([rival for rival in rivals_of([rule]) if rival.name in open_names])
            tried = _moves(rule, measures, rivals, part.run) if rivals else {}
            for name in open_names:
                moves[name] += tried.get(name, [0 if name in rule.unused else math.nan])
    return perturb.furthest(moves)


def _size(part: Answer) -> int:
    return max((step_runs(rule.plan().body) for rule, _ in _cases(part)[:1]), default=0)


def _cases(part: Answer) -> list[Case]:
    """The variants whose figures it gives, each with its measures."""
    match part:
        case Comparison():  # its rows would play each difference again
            own = {label: [part.measure_for(label, one) for one in part.measures] for label in part.results}
            return list({part.results[label].rule: measures for label, measures in own.items()}.items())
        case BestPlay():
            picked = [one.rule for one in part.cells.values() if isinstance(one, Result)]
            return [(rule, [part.measure]) for rule in [part.rule, *picked]]
        case Solution() | Sensitivity() | Totals():
            return [(part.rule, [part.measure])]
        case Tuning():
            return [(part.tuned, [one.measure for one in part.goals])]
    cases: dict[Rule, list[Measure]] = {}
    for result, measure in (row.source for row in part.rows() if row.source):
        cases.setdefault(result.rule, []).append(measure)
    usual = {rule: list(map(Measure, rule.outcomes)) for rule in part.rules.values() if not rule.variant.unset}
    return list((cases or usual).items())


def _spread(items: Sequence[T]) -> list[T]:
    """A few, evenly spaced, with both ends."""
    places = dict.fromkeys(round(k * (len(items) - 1) / (_CASES - 1)) for k in range(_CASES))
    return [items[place] for place in places] if items else []


def _extremes(rivals: Sequence[Rival]) -> list[Rival]:
    """Of a run of whole numbers, only the ends are tried."""
    ends = {rival.name: (next(one for one in rivals if one.name == rival.name), rival) for rival in rivals}
    return [rival for rival in rivals if type(rival.read.value) is not int or rival in ends[rival.name]]


def _moves(rule: Rule, measures: Sequence[Measure], rivals: Sequence[Rival], run: Run) -> dict[str, list[float]]:
    """How far each guess moves each measure, under each of its rivals."""
    if (strategy := strategy_of(rule)) and strategy.solved.graph.size * len(rivals) > _NODES:
        return {}
    runner, found = Runner(run), defaultdict[str, list[float]](list)
    if run.method != "exact" or not perturb.is_quick_to_count([rule], len(rivals)):
        runner = Runner(Run("simulate", _TRIALS, run.seed, threads=1)).affording(_STEPS, rule)
    base = runner.result(rule, *measures, alone=True)
    for rival in rivals:
        try:
            other = runner.result(perturb.varied(rule, **{rival.name: rival.value}), *measures, alone=True)
            found[rival.name] += [_move(base, other, measure) for measure in measures]
        except RuleError:
            found[rival.name].append(math.nan)
    return found


def _move(base: Result, other: Result, measure: Measure) -> float:
    """Both are played again only if their own margins leave it open."""
    if base.reader(measure).words:
        return math.nan
    old, new = base.mean(measure), other.mean(measure)
    is_open = 0 < abs(new.value - old.value) <= old.margin + new.margin
    return perturb.share_moved(old, new, noise=difference(base, other, measure).margin if is_open else None)
