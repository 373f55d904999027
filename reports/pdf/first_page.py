"""A study's first page, which stands alone: the question, the answer, one chart, and what it rests on."""

from collections.abc import Sequence
from typing import Any

from blastodds.analysis.results.wording.own import Said, paragraphs
from blastodds.analysis.study.study import Study
from blastodds.reports.charts.key_chart import KeyChart
from blastodds.reports.content import caveats, grounds, summary
from blastodds.reports.content.key_table import focus
from blastodds.reports.pdf import blocks
from blastodds.reports.pdf.blocks import Block
from blastodds.reports.pdf.options import Options
from blastodds.reports.text import tables

_FOOTER = 80  # letters of the title
_TALLEST = {"stacked": 4.2, "variants": 4.2, "payoffs": 4.2, "distribution": 2.4}  # inches; other charts have 3


def first_page(study: Study, options: Options, *, paired: bool) -> dict[str, Any]:
    """`summary` and `thumbnail` are for the page that opens a report of several studies."""
    title, brief = tables.one_line(study.title), summary.brief(study)
    credits = caveats.credits(study)
    headline, table = _said("headline", [Said(str(brief.headline))]), blocks.table(brief.table, "key")
    advice = _said("advice", [brief.recommendation])
    method = Said(caveats.method(focus(study)), "Method:")
    remarks = Said(" ".join(study.remarks), summary.REMARKS)
    small_print = _said("ground", [remarks, Said(grounds.assumed(study), "What it rests on:"), method])
    return {
        "title": title,
        "footer": title if len(title) <= _FOOTER else f"{title[:_FOOTER]}…",
        "kicker": credits and tables.one_line(f"The game: {credits}"),
        "answer": [*headline, *_said("finding", brief.findings), *advice],
        "chart": _chart(options.chart),
        "table": table,
        "grounds": _said("ground", [*brief.rests_on, *_warned(study, options), *summary.working(study), method]),
        "summary": [*headline, *advice, *table, *blocks.house_rules(study), *small_print],
        "thumbnail": _chart(options.chart, share=0.55, tallest=2.05) if paired else [],
    }


def _said(kind: str, told: Sequence[Said | None]) -> list[Block]:
    """A block for each paragraph."""
    found = paragraphs([said for said in told if said and said.text])
    return [{"kind": kind, "lead": tables.one_line(one.lead), "text": tables.one_line(one.text)} for one in found]


def _warned(study: Study, options: Options) -> list[Said]:
    if "warnings" not in options.sections or study.warnings is study.subject or not (count := len(study.warnings)):
        return []
    signs = "one sign" if count == 1 else f"{count} signs"
    return [Said(f"The checks found {signs} that the rule may not work as meant. See “Warnings”.", "Take care:")]


def _chart(chart: KeyChart | None, *, share: float = 1, tallest: float = 0) -> list[Block]:
    if chart is None:
        return []
    tallest = tallest or _TALLEST.get(chart.kind, 3)
    return blocks.chart(chart.drawn, chart.kind, share=share, tallest=tallest, **chart.options)
