"""Which charts each kind of answer has."""

from collections.abc import Callable, Iterator
from functools import partial

from blastodds.analysis.questions.armoury.armoury import Armoury
from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.questions.play.best_play import BestPlay
from blastodds.analysis.questions.play.switches import Switches
from blastodds.analysis.questions.playtest.playtest import Playtest
from blastodds.analysis.questions.sensitivity.sensitivity import Sensitivity
from blastodds.analysis.questions.solve.solution import Solution
from blastodds.analysis.questions.suggest.suggest import Suggestions
from blastodds.analysis.questions.sweep.sweep import Sweep
from blastodds.analysis.questions.tune.tune import Tuning
from blastodds.analysis.questions.worth import Worth
from blastodds.analysis.results import fire_map
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.totals import Totals
from blastodds.analysis.study.study import Study
from blastodds.kernels.errors import refuse_unknown
from blastodds.reports.charts import (
    armoury,
    comparison,
    distribution,
    play,
    solution,
    stacked,
    suggestions,
    sweep,
    tornado,
    totals,
    tuning,
    turns,
    worth,
)
from blastodds.reports.charts.scene import as_chart
from blastodds.reports.scene.catalogue import scenes

Chart = Callable[..., object]
Charts = Iterator[tuple[str, Chart]]
_FEW_LINES = 4  # of a sweep: with more, a heat map comes first


def charts(thing: Answer, variant: str | None = None) -> Charts:
    """Each by name, the usual one first, as a function of an Axes and options. `variant` picks one of a comparison."""
    yield from ((kind, partial(chart, thing)) for kind, chart in _of_question(thing).items())
    match thing:
        case Study():
            for part in [thing.subject] if thing.subject else thing.parts:
                yield from charts(part, variant)
            if thing.sensitivity:  # last, as it takes work
                yield from charts(thing.sensitivity)
        case Result() | Comparison():
            yield from _of_odds(thing, variant)
        case Solution():
            yield from _of_table(thing.result, thing.cells.words(thing.findings.best))
        case Worth():
            yield from _of_table(thing.after, thing.label)


def _of_question(thing: Answer) -> dict[str, Chart]:
    found: dict[str, Chart]
    match thing:
        case Sweep():
            count = sweep.line_count(thing, sweep.along(thing))
            lines = {"lines": sweep.lines} if count <= sweep.MOST_LINES else {}
            squares = {"heat_map": sweep.heat_map} if len(thing.over) > 1 else {}
            return {**lines, **squares} if count <= _FEW_LINES else {**squares, **lines}
        case Armoury():
            found = {"heat_map": armoury.effect} | ({} if thing.by_worth else {"per_point": armoury.per_point})
            return found | ({"prices": armoury.prices} if thing.priced else {})
        case BestPlay():
            picks = len(thing.picks.picks)
            found = {"payoffs": play.payoffs} if picks > 1 else {}
            found |= {"plan": play.plan} if play.situations(thing) else {}
            found |= {"payoffs": play.lone_pick} if picks == 1 else {}
            return found | {"options": play.shares, "best_option": play.best_option}
        case Tuning():
            goals, trade_off = {"goals": tuning.goals}, {"trade_off": tuning.trade_off} if thing.goals[1:] else {}
            return {**goals, **trade_off} if thing.reached else {**trade_off, **goals}
        case Suggestions():
            bars = {"figures": suggestions.figures}
            curves = {} if thing.before[0].is_chance else {"at_least": suggestions.at_least}
            return {**bars, **curves} if thing.goals else {**curves, **bars}
        case Switches():
            return {"best_option": play.by_numbers}
        case Solution():
            return {"solution": solution.solution}
        case Worth():
            return {"worth": worth.worth}
        case Sensitivity():
            return {"tornado": tornado.tornado}
        case Totals():
            return {"distribution": totals.distribution}
        case Playtest():
            return {"luck": totals.luck}
    return {}


def _of_table(result: Result, label: str) -> Charts:
    return ((kind, as_chart(partial(scene, result), label)) for kind, scene in scenes(result).items())


def _of_odds(thing: Result | Comparison, variant: str | None) -> Charts:
    every = thing if isinstance(thing, Comparison) else Comparison.of(thing)
    if thing is every and variant is not None:
        refuse_unknown("There is no variant", variant, among=every.results)
        measures = every.measure_for(variant, None), *every.measures[1:]
        thing = every = Comparison({variant: every.results[variant]}, measures, {})
    first, *others = every.results.values()
    label = every.baseline if others or variant == every.baseline else ""
    if stacked.suits(every):
        yield "stacked", partial(stacked.stacked, every)
    if others:
        yield "variants", partial(comparison.variants, every)
    if spreads := fire_map.applies(first.rule):
        yield from _of_table(first, label)
    yield "distribution", partial(distribution.distribution, thing)
    if distribution.is_ordered(thing):
        yield "at_least", partial(distribution.at_least, thing)
    if not spreads:
        yield from _of_table(first, label)
    if all(map(turns.has_turns, every.results.values())):
        yield "turns", partial(turns.by_turns, thing)
