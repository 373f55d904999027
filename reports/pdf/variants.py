"""The sections that weigh changes: variants, what has moved since, and the warnings."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.results.listing import Cell, Listing
from blastodds.analysis.results.play.words import habits_picked
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.saved import files
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.study.study import Study
from blastodds.reports.content.key_table import figure, key_table, lead, measured
from blastodds.reports.pdf import blocks
from blastodds.reports.pdf.blocks import Block

_SIDE_BY_SIDE = 4  # variants


def section(study: Study) -> list[Block]:
    return blocks.section("Variants", _differences(study) + blocks.table(_habits(study), "dense"))


def _habits(study: Study) -> Listing:
    """What the sides picked, where they play well."""
    rows = [
        (part.heading_of(part.measures[0]) * bool(study.comparisons[1:]), label, meaning.capital(told))
        for part in study.comparisons
        for label, rule in part.rules.items()
        if (told := habits_picked(rule))
    ]
    return Listing("The best habits of those offered", ("Measure", "Variant", "Habits"), rows)


def _differences(study: Study) -> list[Block]:
    """What the first page has no room for: the differences, and any further measures and variants."""
    if lead(study) is None:
        return []
    pairs, shown = measured(study), key_table(study)
    base, *others = pairs[0][0].results
    if len(pairs) == 1:
        whole = len(shown.rows) > len(others) or not others or pairs[0][0].is_in_words
    else:
        whole = len(shown.figures) >= sum(map(_has_average, pairs)) * (len(others) + 1)
    if whole and (len(pairs) == 1 or not others):
        return []
    if not others:
        return blocks.table(key_table(study, len(pairs)))
    rows: list[Sequence[Cell]] = []
    if whole and len(others) < _SIDE_BY_SIDE:
        rows = [
            (part.heading_of(measure), *(_gap(part, label, measure) for label in others)) for part, measure in pairs
        ]
        header: Sequence[str] = "Measure", *others
    else:
        header = "Measure", "Variant", "Average or chance", "Difference"
        for part, measure in pairs:
            rows.append((part.heading_of(measure), base, figure(part, base, measure), None))
            rows += [("", one, figure(part, one, measure), _gap(part, one, measure)) for one in others]
    return blocks.table(Listing(f"Each variant's difference from “{base}”", header, rows))


def _has_average(pair: tuple[Comparison, Measure]) -> bool:
    return isinstance(figure(pair[0], pair[0].baseline, pair[1]), Estimate)


def _gap(comparison: Comparison, label: str, measure: Measure) -> Cell:
    if isinstance(figure(comparison, label, measure), str):  # its values are words
        return None
    gap = comparison.difference(label, measure)
    if gap.is_missing:
        return replace(gap, note="not comparable")
    return f"{gap}, within the noise" if gap.within_noise else gap


def changes_since(study: Study, saved: str | PathLike[str] | None) -> list[Block]:
    if saved is None:
        return []
    changes = files.against(study if study.subject is None else study.subject, saved)
    found = blocks.words("section", "Since the saved result") + blocks.words("lead", changes.verdict)
    return found + [block for listing in changes.listings() for block in blocks.table(listing)]


def warnings(study: Study) -> list[Block]:
    if not (found := study.warnings):
        return []
    return blocks.section(
        "Warnings", blocks.words("lead", found.verdict if found.cut_short else "") + blocks.bullets(found)
    )
