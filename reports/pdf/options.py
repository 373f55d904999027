"""What the designer wants in a report: the keys of a study's [report], which are also options of `report`."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any

from blastodds.analysis.study.study import Study
from blastodds.kernels.errors import RuleError, errors_in, refuse_unknown, shown, suggestion
from blastodds.reports.charts.key_chart import KeyChart, key_chart
from blastodds.reports.content.key_table import ROWS, lead, measured
from blastodds.reports.text import tables

_ON_PAGE_ONE = 4  # variants, whose figures the first page has in full
_KEYS = "sections", "boards", "chart", "python"


@dataclass(frozen=True)
class Options:
    """`sections` follow the first page, in order. `boards` has variants' labels, or is None for the usual ones."""

    sections: Sequence[str]
    boards: Sequence[str] | None
    chart: KeyChart | None
    attached: Mapping[str, bytes]  # by name: the study as we write it out, and its Python if that was asked for

    @classmethod
    def of(cls, study: Study, given: Mapping[str, Any], known: Sequence[str]) -> "Options":
        """What is `given` takes the place of the study's own. `known` are all the sections."""
        given = {key: value for key, value in given.items() if value is not None}
        with errors_in(f"{study.path.name}: [report]") if study.path and not given else nullcontext():
            keys = {**study.wanted.get("report", {}), **given}
            refuse_unknown("A report has no option", *keys, among=_KEYS)
            labels = list(study.comparison.results) if study.comparison else []
            sections = _some("sections", keys["sections"], known) if "sections" in keys else _usual(study, known)
            boards = _some("boards", keys["boards"], labels) if "boards" in keys else None
            if not isinstance(python := keys.get("python", False), bool):
                raise RuleError(f"python is {shown(python)}. Give true to attach the rule's Python files, or false.")
            files = list(study.files.items())[: None if python else 1] if "rerun" in sections else []
            attached = {tables.one_line(name): file for name, file in files}
            return cls(sections, boards, key_chart(study, keys.get("chart")), attached)


def _usual(study: Study, known: Sequence[str]) -> list[str]:
    """Once the designer has put the answer in words of their own, a study's further questions are only its working."""
    is_told = study.own_words.headline and len(study.parts) > 1
    has_casualties = any(sweep.is_casualty_table for sweep in study.sweeps)
    working = ["questions", *([] if has_casualties or not study.sweeps else ["table"])] if is_told else []
    if is_told and len(study.rules) <= _ON_PAGE_ONE and len(measured(study)) <= ROWS:
        working.append("variants")
    if study.comparison and not lead(study):  # these would be about a case that nobody asked after
        working += ["guesses", "sensitivity", "distributions"]
    return [name for name in known if name not in working]


def _some(key: str, given: Any, known: Sequence[str]) -> list[str]:
    names = [given] if isinstance(given, str) else given
    if not isinstance(names, list | tuple):
        raise RuleError(f"{key} is {shown(given)}. Give a list in [ ]. {suggestion('', known)}")
    for name in names:
        if name not in known:
            raise RuleError(f"{key} has {shown(name)}, which is not one of them. {suggestion(name, known)}")
    return list(dict.fromkeys(names))
