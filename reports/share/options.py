"""The keys of a study's [page], which are also the options of `share`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from blastodds.analysis.results.run import Run
from blastodds.analysis.vary.bundles import named
from blastodds.kernels.errors import RuleError, refuse_unknown, shown


@dataclass(frozen=True)
class Options:
    """`controls` has each number's values as they were given, or None for its usual range."""

    controls: Mapping[str, Any] | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    measures: Sequence[str] | None = None
    trials: int | None = None
    board: bool = True

    @classmethod
    def read(cls, given: Mapping[str, Any]) -> "Options":
        refuse_unknown("A page has no option", *given, among=[one.name for one in fields(cls)])
        controls, labels, measures = given.get("controls"), given.get("labels", {}), given.get("measures")
        measures = [measures] if isinstance(measures, str) else measures
        if not isinstance(labels, Mapping) or not all(isinstance(label, str) for label in labels.values()):
            raise RuleError(f'labels is {shown(labels)}. Give each control its words, as in skill = "Throwing skill".')
        if measures is not None and not (
            isinstance(measures, Sequence) and measures and all(isinstance(name, str) for name in measures)
        ):
            raise RuleError(f'measures is {shown(measures)}. List their labels, as in ["Enemy casualties"].')
        if not isinstance(board := given.get("board", True), bool):
            raise RuleError(f"board is {shown(board)}. Write true or false.")
        if controls is not None:
            controls = {} if controls in ([], (), {}) else named(controls, "controls")
        trials = None if given.get("trials") is None else Run.asked(trials=given["trials"]).trials
        return cls(controls, labels, measures, trials, board)
