"""The section for each of a study's questions, other than its comparisons."""

from functools import singledispatch
from itertools import dropwhile

from blastodds.analysis.questions.armoury.armoury import Armoury
from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.questions.play.best_play import BestPlay
from blastodds.analysis.questions.solve.solution import Solution
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.as_json import described
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.study.study import Study
from blastodds.reports.charts import drawing
from blastodds.reports.content import caveats, look_up, summary
from blastodds.reports.pdf import blocks
from blastodds.reports.pdf.blocks import Block
from blastodds.reports.pdf.options import Options

_FEW = 4  # figures, which a table shows as well as a chart would


def section(study: Study, options: Options) -> list[Block]:
    parts, found = [part for part in study.as_written if not isinstance(part, Comparison)], []
    is_alone = len(parts) == 1 and _is_on_page_one(parts[0], study)  # then it has no heading of its own
    for part in parts:
        if own := pdf_section(part, study, options):
            found += own if is_alone else blocks.words("heading", part.heading) + own
    return blocks.section((parts[0].heading or "In detail") if is_alone else "Further questions", found)


def _is_on_page_one(part: Answer, study: Study) -> bool:
    return part is summary.focus(study) and not study.own_words.headline


@singledispatch
def pdf_section(part: Answer, study: Study, options: Options) -> list[Block]:
    """The verdict, the usual chart and the tables, less what the first page has."""
    is_drawn = options.chart is not None and options.chart.part is part
    is_small = (
        sum(isinstance(cell, Estimate) for one in part.listings()[:1] for row in one.rows for cell in row) <= _FEW
    )
    chart = [] if is_drawn or is_small else blocks.chart(part, height=2.6)
    return _opening(part, study) + chart + _tables(part, study, options)


@pdf_section.register
def _(part: Solution, study: Study, options: Options) -> list[Block]:
    matched = part.matched and described(part.matched)
    labels = [label for label, rule in study.rules.items() if described(rule) == matched]
    aim = f"The aim is to match “{labels[0]}”." if labels else ""
    return _opening(part, study, aim) + _tables(part, study, options)


@pdf_section.register
def _(part: Armoury, study: Study, options: Options) -> list[Block]:
    height = min(1.7 + 0.25 * len(part.weapons), 8)
    drawn = [block for kind in _undrawn(part, options) for block in blocks.chart(part, kind, height=height)]
    return _opening(part, study) + drawn + _tables(part, study, options)


@pdf_section.register
def _(part: BestPlay, study: Study, options: Options) -> list[Block]:
    kinds = [kind for kind in _undrawn(part, options) if kind in ("plan", "payoffs")]
    drawn = [block for kind in kinds for block in blocks.chart(part, kind, height=2.6)]
    return _opening(part, study) + drawn + _tables(part, study, options)


def _undrawn(part: Answer, options: Options) -> list[str]:
    """Its kinds of chart, less the one on the first page."""
    first = options.chart
    return [kind for kind in drawing.kinds(part) if not (first and first.part is part and first.kind == kind)]


def _opening(part: Answer, study: Study, aim: str = "") -> list[Block]:
    return [] if _is_on_page_one(part, study) else blocks.words("lead", caveats.set_up(part, study), aim, part.verdict)


def _tables(part: Answer, study: Study, options: Options) -> list[Block]:
    """What the first page or the table for play shows is not shown again."""
    listings = part.listings()
    if "table" in options.sections and (for_play := look_up.chosen(study)) is part:
        listings = listings[len(look_up.listings(for_play)) :]
    elif part is summary.focus(study) and listings and summary.key_table(study).note == listings[0].note:
        listings = list(dropwhile(lambda one: one.continued, listings[1:]))
    return [block for listing in listings for block in _table_or_sentence(listing)]


def _table_or_sentence(listing: Listing) -> list[Block]:
    figures = [str(cell) for row in listing.rows for cell in row if isinstance(cell, Estimate)]
    if len(figures) > 3 and len(set(figures)) == 1:
        return blocks.words("paragraph", f"{listing.title}: {figures[0]} in every case.", listing.note)
    return blocks.table(listing)
