"""The one chart that shows a study's finding, which a report's first page and a posted picture share."""

from dataclasses import replace
from typing import Any, NamedTuple

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.odds import Result
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.study.study import Study
from blastodds.kernels.errors import RuleError, shown, suggestion
from blastodds.reports.charts import drawing, stacked
from blastodds.reports.content.key_table import few, focus, measured

_BARS = 8  # variants


class KeyChart(NamedTuple):
    """`part` is the study's part that it shows, and `drawn` as much of that as fits."""

    part: Answer
    drawn: Answer
    kind: str
    options: dict[str, Any]


def key_chart(study: Study, wanted: object = None) -> KeyChart | None:
    """`wanted` is a measure's label, or a section such as "sweep 2". The default is the study's own, or its focus."""
    wanted = study.wanted.get("report", {}).get("chart") if wanted is None else wanted
    part, measure = (focus(study), None) if wanted is None else _named(study, wanted)
    if isinstance(part, Comparison):
        return _of_comparison(part, measure or part.measures[0], study)
    return KeyChart(part, part, kinds[0], {}) if (kinds := drawing.kinds(part)) else None


def _named(study: Study, wanted: object) -> tuple[Answer, Measure | None]:
    known: dict[str, tuple[Answer, Measure | None]] = {str(one): (part, one) for part, one in measured(study)}
    for place, (key, number) in study.sections.items():
        known.setdefault(key, (study.parts[place], None))
        known[f"{key} {number}"] = study.parts[place], None
    if not isinstance(wanted, str) or wanted not in known:
        raise RuleError(f"chart is {shown(wanted)}, which is no measure or section. {suggestion(wanted, known)}")
    return known[wanted]


def _of_comparison(part: Comparison, measure: Measure, study: Study) -> KeyChart | None:
    spreads = part.distributions(measure)
    if stacked.suits(some := few(part, _BARS), measure):
        drawn = stacked.shown(part, measure)
        if drawn != measure and stacked.is_of_winner(part, measure) and study.comparisons[1:]:
            drawn = replace(drawn, label=f"Winner, in the games of “{measure}”")
        return KeyChart(part, some, "stacked", {"measure": drawn})
    if len(spreads) > 1 and not spreads[part.baseline].reader.words:
        return KeyChart(part, some, "variants", {"measure": measure})
    if not all(spread.counts for spread in spreads.values()):
        return None
    if isinstance(subject := study.subject, Result) and drawing.kinds(subject)[0] == "burn_map":
        return KeyChart(part, subject, "burn_map", {})
    return KeyChart(part, few(part), "distribution", {"measure": measure})
