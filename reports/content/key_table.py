"""The one table that a post or a first page shows, cut to the rows that matter."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.questions.compare_verdict import is_within_noise
from blastodds.analysis.questions.sweep.sweep import Sweep
from blastodds.analysis.results import distribution
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.listing import Cell, Kind, Listing
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.stats import phrases
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.study.study import Study
from blastodds.kernels.errors import listed
from blastodds.reports.content import caveats

T = TypeVar("T")

ROWS = 10
_SIDE_BY_SIDE = 4  # variants or measures
_WHOLE = 12  # results of a distribution that is shown whole, as that of 2D6 or D12 should be
_COLUMNS = 7  # of any other table


def focus(study: Study) -> Answer:
    """The part that a post is about: the first, unless that has one figure and other questions follow it."""
    first, *rest = study.as_written
    is_bare = isinstance(first, Comparison) and len(first.results) == 1 and len(measured(study)) == 1
    return rest[0] if is_bare and rest else first


def lead(study: Study) -> Comparison | None:
    """The comparison that the verdict is about, unless that is some other question."""
    return part if isinstance(part := focus(study), Comparison) else None


def in_table(study: Study) -> Sequence[Answer]:
    """The parts whose figures the key table has."""
    return study.comparisons if lead(study) else [focus(study)]


def measured(study: Study) -> list[tuple[Comparison, Measure]]:
    return [(comparison, measure) for comparison in study.comparisons for measure in comparison.measures]


def few(comparison: Comparison, most: int = _SIDE_BY_SIDE) -> Comparison:
    """Of more variants than `most`, only the baseline, the highest and the lowest."""
    if len(comparison.results) <= most:
        return comparison
    others = [label for label in list(comparison.results)[1:] if not comparison.mean(label).is_missing]
    others.sort(key=lambda label: -comparison.mean(label).value)
    kept = {label: comparison.results[label] for label in (comparison.baseline, *others[:1], *others[-1:])}
    fewer = Comparison(kept, comparison.measures, comparison.own_measures)
    fewer.differences = comparison.differences
    return fewer


def figure(comparison: Comparison, label: str, measure: Measure) -> Cell:
    result, mean = comparison.results[label], comparison.mean(label, measure)
    if result.reader(comparison.measure_for(label, measure)).words:
        spread = distribution.Distribution(result, comparison.measure_for(label, measure))
        return f"mostly {spread.label(max(spread.values, key=spread.counts.__getitem__))}" if spread.values else None
    return replace(mean, note="never ends") if mean.is_missing and result.never_ends == 1 else mean


def key_table(study: Study, rows: int = ROWS) -> Listing:
    """The one table to show, of at most so many rows. Its note says what was left out."""
    if (comparison := lead(study)) is None:
        table = chief_table(part := focus(study))
        is_headed = isinstance(part, Sweep) and len(part.over) == 1 and not part.partial  # its columns say it all
        return cut(replace(table, title="") if is_headed else table, rows)
    if len(measured(study)) > 1:
        return cut(_of_measures(study), rows)
    if len(comparison.results) == 1:
        return _distribution(comparison, rows)
    if comparison.is_in_words:
        some = few(comparison)
        table = distribution.side_by_side(some.distributions(), rows)
        left = len(comparison.results) - len(some.results)
        return cut(replace(table, note=f"Left out: {left:,} variants." if left else ""), rows)
    return cut(_of_variants(comparison), rows)


def _of_variants(comparison: Comparison) -> Listing:
    """An average of a few casualties is hard to picture, so the chance of any stands beside it."""
    measure, spreads = comparison.measures[0], comparison.distributions()
    is_count = spreads[comparison.baseline].values[:2] == [0, 1] and all(one.is_ordered for one in spreads.values())
    rows = [
        (
            label,
            figure(comparison, label, measure),
            spread.chance(1) if is_count and not measure.inside_sd else None,
            "within the noise" if is_within_noise(comparison, label, measure) else "",
        )
        for label, spread in spreads.items()
    ]
    header = "Variant", comparison.column_for(measure), "Chance of 1 or more", "Note"
    return Listing(comparison.heading_of(measure), header, rows, kind=Kind.UNORDERED, vital=[0]).trimmed()


def measure_rows(study: Study) -> list[Sequence[Cell]]:
    """For each measure, its heading and each variant's figure."""
    pairs = measured(study)
    return [(part.heading_of(one), *(figure(part, label, one) for label in study.rules)) for part, one in pairs]


def _of_measures(study: Study) -> Listing:
    """The variants run across, unless there are too many. Then the first few measures do."""
    rows, labels = measure_rows(study), list(study.rules)
    shown = measured(study)[: None if len(labels) <= _SIDE_BY_SIDE else _SIDE_BY_SIDE]
    notes = []
    for part in dict.fromkeys(part for part, _ in shown):
        if differs := _own_set_up(part, study):
            named = listed(f"“{part.heading_of(measure)}”" for one, measure in shown if one is part)
            notes.append(f"For {named}, {listed(differs)}.")
    if len(labels) <= _SIDE_BY_SIDE:
        header = ("Average or chance", *labels) if labels[1:] else ("Measure", "Average or chance")
        return Listing("", header, rows, " ".join(notes))
    if left := rows[len(shown) :]:
        notes.append(f"Not shown: {listed(f'“{row[0]}”' for row in left)}.")
    header, *cells = zip(("Variant", *labels), *rows[: len(shown)], strict=True)
    return Listing("", header, cells, " ".join(notes), Kind.UNORDERED, vital=[0])


def _own_set_up(part: Comparison, study: Study) -> list[str]:
    """How a measure's rule differs from the study's. A note is trusted to tell a set-up too long for a sentence."""
    base, rule = study.rules[part.baseline], part.rules[part.baseline]
    own = caveats.set_apart(base, rule)
    is_long = any(not (meaning.is_quotable(one) or meaning.cell_changes(base, rule, one.name)) for one in own)
    return [] if study.note and is_long else caveats.differing(base, rule)


def _distribution(comparison: Comparison, most: int) -> Listing:
    spread = comparison.distributions()[comparison.baseline]
    rows: list[Sequence[Cell]] = []
    if spread.reader.is_event or spread.result.never_ends == 1 or spread.is_certain:
        return Listing("", (), ())  # the finding is all that there is
    is_short = most >= ROWS and len(spread.counts) <= _WHOLE
    for label, low, high in distribution.ranges([spread], max(most, _WHOLE if is_short else 4)):
        chance = spread.chance(low, high)
        at_least = spread.chance(low) if spread.is_ordered and rows else None
        rows.append((label, chance, at_least))
    name = "Result" if meaning.is_whole_result(spread.reader.measure, spread.result.rule) else ""
    return Listing("", (distribution.heading([spread], name), "Chance", "At least"), rows).trimmed()


def chief_table(part: Answer) -> Listing:
    return next(iter(part.listings()), Listing("", (), ())).trimmed()


def cut(listing: Listing, most: int) -> Listing:
    """At most so many rows, chosen by the table's kind, and few enough columns for a forum."""
    figures = listing.figure_columns
    room = max(_COLUMNS - (len(listing.header) - len(figures)), 2)
    kept_figures = _evenly(figures, room) if listing.kind is Kind.GRID else figures[:room]
    columns = [k for k in range(len(listing.header)) if k in kept_figures or k not in figures]
    places, went = _rows_kept(listing, most, figures[:1])
    gone = [went] if went else []
    if lost := len(figures) - len(kept_figures):
        gone.append(f"{lost:,} of {len(figures):,} columns")
    if not gone:
        return listing
    note = f"Left out: {'; and '.join(gone)}. {listing.note}".strip()
    return replace(listing, rows=[listing.rows[place] for place in places], note=note, vital=()).only(columns)


def _rows_kept(listing: Listing, most: int, chief: Sequence[int]) -> tuple[list[int], str]:
    """The places of the rows to keep, and words for those that go."""
    every = range(len(listing.rows))
    if len(every) <= most:
        return list(every), ""
    means = {place: cell for place in every for k in chief if isinstance(cell := listing.rows[place][k], Estimate)}
    ranked = sorted((place for place in means if not means[place].is_missing), key=lambda k: means[k].value)
    if listing.kind is Kind.GRID:
        wanted = _evenly(every, max(most - len(set(listing.vital) - {0, every[-1]}), 2))
        wanted = [0, every[-1], *listing.vital, *wanted]
    elif listing.kind is Kind.UNORDERED:
        ends = [place for pair in zip(ranked[::-1], ranked, strict=True) for place in pair]
        wanted = [*listing.vital, *ends[:2], *sorted(set(every) - set(ranked))[:2], *ends, *every]
    else:
        wanted = [*listing.vital, *every]
    kept = sorted(list(dict.fromkeys(wanted))[:most])
    went = f"{len(every) - len(kept):,} of {len(every):,} rows"
    left = [means[place] for place in ranked if place not in kept]
    if listing.kind is Kind.UNORDERED and len(left) == len(every) - len(kept):
        low, high = phrases.side_by_side(left[0], left[-1])
        return kept, f"{went}, at {low}" if low == high else f"{went}, which run from {low} to {high}"
    return kept, f"{went}, spread between those shown" if listing.kind is Kind.GRID else went


def _evenly(items: Sequence[T], most: int) -> list[T]:
    return list(items) if len(items) <= most else [items[round(k * (len(items) - 1) / (most - 1))] for k in range(most)]
