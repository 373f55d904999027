"""A process that never ends: a loop with no way out, or something that cannot stop within a fixed number of turns."""

from collections.abc import Iterator

from blastodds.analysis.questions.check.probe import NEVER_ENDS, Changes, Finding, Probe, near
from blastodds.analysis.stats.evaluate import NEGLIGIBLE
from blastodds.kernels.backends.latches import stays_on
from blastodds.kernels.limits import PASSES
from blastodds.kernels.model.plan_nodes import Passes, walk, writes


def endings(probe: Probe) -> Iterator[Finding]:
    plan = probe.rule.plan()
    if any(isinstance(node, Passes) and node.endless for node in walk(plan.body, idle=True)):
        yield from _open_loops(probe)
    elif plan.turns and not plan.turns.until:
        for slot in plan.outcomes:
            if slot.type == "bool" and slot.name in writes([plan.turns]):
                yield from _latched(probe, slot.name)


def _open_loops(probe: Probe) -> Iterator[Finding]:
    if found := _unfinished(probe, {}):
        yield found
    elif probe.nearby:
        for name, number in probe.rule.numbers.items():
            tries = (_unfinished(probe, {name: value}) for value in near(number))
            if found := next(filter(None, tries), None):
                yield found


def _unfinished(probe: Probe, changes: Changes) -> Finding | None:
    result = probe.result(changes)
    if result is None or not (result.never_ends or result.cut_off > NEGLIGIBLE):
        return None
    if result.never_ends:
        result = probe.result(changes, close=True) or result
        chance = result.chance("never_ends")
        how_often = "it never ends" if chance.fraction == 1 else f"{chance.short} of the time it never ends"
        rest = f"{how_often}: it reaches a state from which no roll leads out."
    else:
        rest = f"{result.chance('cut_off').short} of the time it is not finished after {PASSES:,} turns."
    return probe.finding(NEVER_ENDS, probe.rule.plan().infinite or "", changes, rest)


def _latched(probe: Probe, flag: str) -> Iterator[Finding]:
    """A flag that stays on for good is a fault only if, with another option, it always goes off in the end."""
    options = [{}, *probe.options()]
    stuck = [(variant := probe.variant(changes)) and stays_on(variant.plan(), flag) for changes in options]
    if False not in stuck:
        return
    for changes, for_good in zip(options, stuck, strict=True):
        if for_good and (probe.nearby or not changes):
            rest = f'"{flag}" never ends: once it is on, no roll can turn it off, however many turns are played.'
            yield probe.finding(NEVER_ENDS, flag, changes, rest)
            if not changes:
                return
