"""The section for each of a study's questions, other than its comparisons."""

from blastodds.analysis.questions.armoury.armoury import Armoury
from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.questions.play.best_play import BestPlay
from blastodds.analysis.questions.solve.solution import Solution
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.as_json import described
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.study.study import Study
from blastodds.reports.charts import drawing
from blastodds.reports.charts.key_chart import KeyChart
from blastodds.reports.content import caveats, look_up
from blastodds.reports.content.key_table import focus, key_table
from blastodds.reports.pdf import blocks
from blastodds.reports.pdf.blocks import Block
from blastodds.reports.pdf.options import Options

_FEW = 4  # figures, which a table shows as well as a chart would


def section(study: Study, options: Options) -> list[Block]:
    parts, found = [part for part in study.as_written if not isinstance(part, Comparison)], []
    is_alone = len(parts) == 1 and _is_on_page_one(parts[0], study)  # then it has no heading of its own
    for part in parts:
        if own := _opening(part, study) + _charts(part, options.chart) + _tables(part, study, options):
            found += own if is_alone else blocks.words("heading", part.heading) + own
    return blocks.section((parts[0].heading or "In detail") if is_alone else "Further questions", found)


def _is_on_page_one(part: Answer, study: Study) -> bool:
    return part is focus(study) and not study.own_words.headline


def _opening(part: Answer, study: Study) -> list[Block]:
    if _is_on_page_one(part, study):
        return []
    matched = isinstance(part, Solution) and part.matched and described(part.matched)
    aims = [f"The aim is to match “{k}”." for k, rule in study.rules.items() if matched and described(rule) == matched]
    return blocks.words("lead", caveats.set_up(part, study), *aims[:1], part.verdict)


def _charts(part: Answer, first: KeyChart | None) -> list[Block]:
    """As a rule its usual chart, unless that is the `first` page's."""
    kinds, tallest = [] if isinstance(part, Solution) else drawing.kinds(part), 2.6
    if isinstance(part, Armoury):
        tallest = 8
    elif isinstance(part, BestPlay):
        kinds = [kind for kind in kinds if kind in ("plan", "payoffs")]
    else:
        kinds = kinds[:1] if any(len(one.figures) > _FEW for one in part.listings()[:1]) else []
    drawn = first.kind if first and first.part is part else None
    return [block for kind in kinds if kind != drawn for block in blocks.chart(part, kind, tallest=tallest)]


def _tables(part: Answer, study: Study, options: Options) -> list[Block]:
    """What the first page or the table for play shows is not shown again."""
    listings = part.listings()
    is_for_play = "table" in options.sections and look_up.chosen(study) is part
    if is_for_play or (part is focus(study) and listings and key_table(study).note == listings[0].note):
        listings = listings[1:]
    return [block for listing in listings for block in _table_or_sentence(listing)]


def _table_or_sentence(listing: Listing) -> list[Block]:
    figures = list(map(str, listing.figures))
    if len(figures) > 3 and len(set(figures)) == 1:
        return blocks.words("paragraph", f"{listing.title}: {figures[0]} in every case.", listing.note)
    return blocks.table(listing)
