"""A table to print for play: large type, and no more digits than a player can use."""

from dataclasses import replace

from blastodds.analysis.results.listing import Listing
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.rounding import fixed, places_for
from blastodds.analysis.study.study import Study
from blastodds.reports.charts.distribution import counted
from blastodds.reports.content import caveats
from blastodds.reports.content.key_table import lead
from blastodds.reports.content.look_up import at_least, chosen
from blastodds.reports.pdf import blocks, distributions
from blastodds.reports.pdf.blocks import Block


def section(study: Study) -> list[Block]:
    sweep = chosen(study)
    found = sweep.listings()[:1] if sweep else _at_least(study)
    tables = [block for one in found for block in blocks.table(_rounded(one), "play")]
    if not tables:
        return []
    caution = caveats.assumptions(sweep or study, "The full report lists them.")
    set_up = caveats.set_up(sweep, study) if sweep else ""
    notes = blocks.words("small", set_up, *caveats.house_rules(study), *study.remarks, caution)
    return blocks.together(blocks.words("section", "Look-up table") + tables + notes)


def _at_least(study: Study) -> list[Listing]:
    comparison = distributions.subject(study)
    if comparison is None or (study.comparison and not lead(study)):
        return []
    measure = counted(comparison)
    is_ordered = comparison.distributions(measure)[comparison.baseline].is_ordered  # words have no "or more"
    return at_least(comparison, measure, odds=True) if is_ordered else []


def _rounded(listing: Listing) -> Listing:
    averages = "Averages." if listing.figures and not any(one.is_chance for one in listing.figures) else ""
    note = " ".join(filter(None, [averages, caveats.widest_margin(listing.figures), listing.note]))
    return replace(listing.with_figures(_short), note=note)


def _short(cell: Estimate) -> str:
    """Two places of an average, or one of a percentage, unless that would say too much or lose a rare event."""
    scale, places = (100, 1) if cell.is_chance else (1, 2)
    ordinary = 0.01 <= cell.value <= 0.99 if cell.is_chance else 0.01 <= abs(cell.value) < 10
    if not ordinary or (cell.margin and places_for(scale * cell.margin) < places):
        return cell.short
    return fixed(scale * cell.value, places) + ("%" if cell.is_chance else cell.suffix)
