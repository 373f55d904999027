"""A sweep or a search as a section of a study."""

from collections.abc import Mapping, Sequence
from typing import Any

from blastodds.analysis.results.answer import AS_WRITTEN, StudyEntry
from blastodds.analysis.results.run import Run
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.axis import Axis
from blastodds.analysis.vary.bundles import Bundles
from blastodds.analysis.vary.grid import Cells
from blastodds.kernels.rule import Rule


def entry_of(cells: Cells, run: Run, measures: Sequence[Measure], key: str, given: Mapping[str, Any]) -> StudyEntry:
    """`given` has the arguments as they were passed. Any mapping among them holds numbers and their values."""
    how: dict[str, Any] = {"method": cells.runner.run.method, "trials": run.trials, "seed": run.seed}
    if run.precision:
        how = {name: one for name, one in how.items() if name != "trials" or run.capped} | {"precision": run.precision}
    axes, flattened = {axis.name: axis for axis in cells.axes}, cells.rule.variant.numbers.flattened
    section = {
        name: {number: written_range(cells.rule, axes[number], tried) for number, tried in flattened(value).items()}
        if isinstance(value, Mapping)
        else value
        for name, value in given.items()
    }
    return StudyEntry(how, {AS_WRITTEN: cells.rule}, measures, sections={key: section})


def written_range(rule: Rule, axis: Axis, given: Any) -> Any:
    """The values of one number, with any tables and maps written out."""
    if isinstance(axis, Bundles):
        return {key: axis.written(key) for key in axis.keys}
    if given is None or (isinstance(given, str) and axis.is_quantity):
        return given or "usual"
    values = {key: axis.as_read[key] for key in axis.keys}
    if isinstance(given, Mapping) or axis.kind in ("rows", "table", "bands", "map", "list"):
        return {str(key): "none" if value is None else value for key, value in values.items()}
    return list(values.values())
