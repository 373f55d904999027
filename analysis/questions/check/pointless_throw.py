"""A throw that has stopped mattering, or that is better missed. These need a rule with figures and a landing point."""

import math
from collections.abc import Iterator
from typing import Any

from blastodds.analysis.questions.check.probe import NO_EFFECT, WORSE_ODDS, Changes, Finding, Probe
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels.backends import engines
from blastodds.kernels.board import Board
from blastodds.kernels.errors import RuleError, listed
from blastodds.kernels.model.kinds.rows import RowsKind
from blastodds.kernels.rule import Rule

_IN_PYTHON = 150  # throws, for a rule that is not otherwise compiled
_NEAR = 1.5  # a radius up to this many times the present one is worth a look
_SLACK = 1e-9


def throws(probe: Probe, measure: Measure) -> Iterator[Finding]:
    rule = probe.rule
    if not _lands(rule):
        return
    misses = _misses(probe, rule)
    stats = dict(_stats(probe, misses))
    yield from _better_missed(probe, stats, measure)
    if stats and Board(rule).radius:
        yield from _cannot_miss(probe, stats)


def _lands(rule: Rule) -> bool:
    figures = rule.numbers.get(rule.roles["figures"])
    kind = figures and figures.declaration.kind
    return isinstance(kind, RowsKind) and "x" in kind.columns and Board(rule).landing is not None


def moves_landing(probe: Probe, before: Changes, after: Changes) -> bool:
    old, new = probe.variant(before), probe.variant(after)
    return bool(old and new and _lands(old) and _misses(probe, old) != _misses(probe, new))


def _aim(rule: Rule) -> tuple[float, float]:
    return Board(rule).aim or (0, 0)


def _misses(probe: Probe, rule: Rule) -> list[float]:
    """How far from the aim it lands, trial by trial."""
    aim, names = _aim(rule), [rule.roles["x"], rule.roles["y"]]
    trials = range(_IN_PYTHON if probe.is_exact else probe.glance.run.trials)
    points = engines.final_values(rule.plan(), names, trials, probe.how.seed, in_python=probe.is_exact)
    return [math.dist(point, aim) for point in points]


def _stats(probe: Probe, misses: list[float]) -> Iterator[tuple[str, int]]:
    """The whole numbers that steady the throw, each with its better value: no throw lands farther, and some nearer."""
    wholes = {name: n.value for name, n in probe.rule.numbers.items() if n.kind == "whole" and n.value is not None}
    for name, now in wholes.items():
        for value in now + 1, now - 1:
            try:
                after = _misses(probe, rule) if (rule := probe.variant({name: value})) else misses
            except RuleError:
                continue
            gains = [old - new for old, new in zip(misses, after, strict=True)]
            steadies = sum(gain > _SLACK for gain in gains) > 10 * sum(gain < -_SLACK for gain in gains)
            if steadies and (result := probe.result({name: value})) and result.tally.rows != probe.base.tally.rows:
                if value or any(after):
                    yield name, value
                break


def _better_missed(probe: Probe, stats: dict[str, int], measure: Measure) -> Iterator[Finding]:
    harm = measure if measure.text in _harms(probe.rule) else Measure(probe.rule.measure)
    if harm.text not in _harms(probe.rule):
        return
    for name, value in list(stats.items())[:1]:
        sign, before, after = probe.gap({}, {name: value}, harm)
        if sign < 0:
            sentence = (
                f"A miss is worth more than a hit: {name} = {value} lands nearer the aim than "
                f"{probe.rule.numbers[name].value} does, but lowers “{harm}” from {before.short} to {after.short}."
            )
            yield Finding(WORSE_ODDS, name, sentence, {})


def _harms(rule: Rule) -> list[str]:
    """What a throw is meant to do: the harm to the enemy, or where there are no sides, to anybody."""
    harm = Board(rule).harm
    return list(harm.enemy or harm.unsided)


def _cannot_miss(probe: Probe, stats: dict[str, int]) -> Iterator[Finding]:
    """Stand one figure on the aim point. If the blast always covers it, see whether the throw still counts."""
    rule, (x, y) = probe.rule, _aim(probe.rule)
    lone: dict[str, Any] = {rule.roles["figures"]: [{"x": x, "y": y}]}
    if not _harms(rule) or (alone := probe.variant(lone)) is None:
        return
    board, radius = Board(alone), rule.roles["radius"]
    name, better = next(iter(stats.items()))
    worse = [rule.numbers[name].value + (rule.numbers[name].value - better) * steps for steps in (0, 3, 10, 20)]
    throwers = [found.rule for value in worse if (found := probe.result(lone | {name: value}))]
    farthest = round(max((max(_misses(probe, one)) for one in throwers), default=math.inf), 6)
    needed = round(farthest - board.figures[0].base / 2, 6)
    wider: Changes = {} if needed <= board.radius else {radius: needed}
    if wider and not (probe.nearby and radius in rule.numbers and needed <= _NEAR * board.radius):
        return
    options: list[Changes] = [{}, *(probe.options() if probe.nearby else ())]
    for option in options:
        setting = {**wider, **option}
        if _all_alike(probe, lone | setting, name, [better, *worse]):
            useless = [
                one for one in stats if _all_alike(probe, lone | setting, one, [stats[one], rule.numbers[one].value])
            ]
            whatever = listed(useless or [name], "or")
            rest = (
                f"the throw has no effect on a figure at the aim point, whatever the {whatever}: "
                f"it lands at most {farthest:g} {rule.unit} away, and a miss does the same harm as a hit."
            )
            yield probe.finding(NO_EFFECT, name, setting, rest)
            return


def _all_alike(probe: Probe, setting: Changes, name: str, values: list[int]) -> bool:
    """Whether these values, which do move the landing, leave the harm just as it is, and there is some."""
    values = [value for value in dict.fromkeys(values) if probe.variant({**setting, name: value})]
    if len(values) < 2:
        return False
    ends = [{**setting, name: value} for value in (values[0], values[-1])]
    for value in values[:0:-1]:  # the furthest first, as it is the likeliest to differ
        first, other = probe.result(ends[0]), probe.result({**setting, name: value})
        if not (first and other):
            return False
        for old, new in ((first.mean(harm), other.mean(harm)) for harm in _harms(probe.rule)):
            if new.high < old.low - _SLACK or new.low > old.high + _SLACK:
                return False
    gaps = [probe.gap(ends[0], ends[1], harm) for harm in _harms(probe.rule)]
    return (
        moves_landing(probe, *ends) and not any(sign for sign, _, _ in gaps) and any(mean.value for _, mean, _ in gaps)
    )
