"""Candidates for a look-up table: the same results on other dice, or a roll or two moved to the next row."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from blastodds.analysis.questions.suggest.plain_rolls import single_rolls
from blastodds.analysis.questions.suggest.present import Candidate, Present
from blastodds.analysis.questions.suggest.rulebook import called, with_article
from blastodds.analysis.stats.curve import Curve
from blastodds.kernels.dice.bands import Band
from blastodds.kernels.dice.notation.spelling import spelt
from blastodds.kernels.dice.notation.terms import Term
from blastodds.kernels.model.kinds.simple import OptionalKind

_MOST_EDGES = 24  # between rows, that are moved


def _kind(present: Present) -> Any:
    """That of the table's results."""
    kind: Any = present.number.declaration.kind
    kind = kind.of if isinstance(kind, OptionalKind) else kind
    return kind.of


def _result(present: Present, result: Any) -> str:
    return str(_kind(present).show(result, present.rule.unit)).replace("_", " ")


def _candidate(present: Present, dice: Term, bands: Sequence[Band], words: str, way: str) -> Candidate:
    weights = dict.fromkeys(range(len(present.results) + 1), 0)
    places = {result: place for place, result in enumerate(present.results)}
    for total, weight in present.weights_of(dice).items():
        result = next(band.result for band in bands if band.low <= total <= band.high)
        weights[places.get(result, len(places))] += weight
    table = {"roll": spelt(dice), "rows": {band.label: _kind(present).plain(band.result) for band in bands}}
    return Candidate(dice, words, way, present.effort_of(dice), present.curve.gap(Curve.of(weights)), table)


def on_other_dice(present: Present, most_dice: float) -> Iterator[Candidate]:
    """The results keep their order, and each ends at the roll that is nearest to where it ended. None is lost."""
    for dice in single_rolls(present):
        curve = Curve.of(present.weights_of(dice))
        if present.effort_of(dice).dice > most_dice or len(curve.values) < len(present.results):
            continue
        cuts = [0]
        for place, below in enumerate(present.curve.below[1:], 1):
            nearest = int(abs(curve.below - below).argmin())
            cuts.append(min(max(nearest, cuts[-1] + 1), len(curve.values) - len(present.results) + place))
        rows = zip(pairwise([*cuts[:-1], len(curve.values)]), present.results, strict=True)
        bands = [Band(int(curve.values[first]), int(curve.values[end - 1]), result) for (first, end), result in rows]
        results = [_result(present, band.result) for band in bands]
        gives = " gives" * any(not result[:1].isalpha() for result in results)
        table = ", ".join(f"{band.label}{gives} {result}" for band, result in zip(bands, results, strict=True))
        yield _candidate(present, dice, bands, f"Roll {called(dice)}: {table}", "another roll")


def with_rows_moved(present: Present) -> Iterator[Candidate]:
    assert present.table and present.term is not None
    bands = present.table.bands
    for step in 1, -1, 2, -2:
        for place, (lower, upper) in enumerate(list(pairwise(bands))[:_MOST_EDGES]):
            edge = lower.high + step
            if lower.result == upper.result or lower.high + 1 != upper.low or not lower.low - 1 <= edge <= upper.high:
                continue
            pair = [band for band in (lower._replace(high=edge), upper._replace(low=edge + 1)) if band.low <= band.high]
            gains, loses = (_result(present, band.result) for band in (lower, upper)[:: 1 if step > 0 else -1])
            rolls = " or ".join(map(str, range(int(min(edge, lower.high)) + 1, int(max(edge, lower.high)) + 1)))
            words = f"On {with_article(rolls)} the result is {gains}, not {loses}"
            rows = [*bands[:place], *pair, *bands[place + 2 :]]
            moved = _candidate(present, present.term, rows, words, f"to {gains}")
            if moved.gap:
                yield moved
