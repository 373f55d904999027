"""A table row that cannot come up. The row is taken out, and if the rule still runs, nothing had read it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from blastodds.analysis.questions.check.probe import UNREAD_ROW, Changes, Finding, Probe, near
from blastodds.kernels.dice.bands import Band
from blastodds.kernels.dice.rolls import Table
from blastodds.kernels.errors import RuleError, listed


def rows(probe: Probe) -> Iterator[Finding]:
    for name, number in probe.rule.numbers.items():
        if isinstance(table := number.parsed, Table) and (unread := _unread(probe, name, table)):
            which = f"row{'s' * (len(unread) > 1)} {listed(band.label for band in unread)}"
            if table.roll:
                totals = table.roll.totals
                sentence = (
                    f"In {name}, {which} cannot come up on {table.roll}, which runs from {totals[0]} to {totals[-1]}."
                )
            else:
                never = "cannot come up" if probe.is_exact else f"never came up{probe.evidence}"
                sentence = f"In {name}, {which} {never}, even with any one other number changed by a step."
            yield Finding(UNREAD_ROW, name, sentence, {})


def _unread(probe: Probe, name: str, table: Table[Any]) -> list[Band]:
    totals = table.roll.totals if table.roll else ()
    unread = [band for band in table.bands if not any(band.low <= total <= band.high for total in totals)]
    if not table.roll:
        unread = [band for band in unread if not _is_read(probe, {}, name, [band])]
        if len(table.bands) - len(unread) < 2:  # the dice do not pick the row: it is looked up, or waits for an option
            return []
    steps = [{other: value} for other, number in probe.rule.numbers.items() if other != name for value in near(number)]
    for changes, close in [({}, True), *((step, False) for step in steps)]:
        if unread and _is_read(probe, changes, name, unread, close=close):
            unread = [band for band in unread if not _is_read(probe, changes, name, [band], close=close)]
    return unread


def _is_read(probe: Probe, changes: Changes, name: str, bands: Sequence[Band], *, close: bool = False) -> bool:
    if (rule := probe.variant(changes)) is None or probe.result(changes) is None:
        return False
    number = rule.numbers[name]
    numbers = {**rule.numbers, name: replace(number, parsed=number.parsed.without(bands))}
    try:
        probe.run(rule.with_numbers(numbers), close=close)
    except RuleError:
        return True
    return False
