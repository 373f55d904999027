"""Figures by name: what an answer offers, and finding the one that some names pick."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from blastodds.analysis.results.listing import Cell, Listing
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels.errors import RuleError, listed, shown

if TYPE_CHECKING:
    from blastodds.analysis.results.odds import Result

MEASURE, VARIANT, SECTION = "measure", "variant", "section"
_EXAMPLES = 3


@dataclass(frozen=True, eq=False)
class NamedFigure:
    """A figure, and the names that pick it.

    `names` has, for each way in which it differs from the other figures (its measure, its variant, a swept number),
    the spellings that say so. A way that is among the `optional` may be left unsaid. With a `source`, any other
    measure of the same trials, and any number of their rule, can be named too. So can any of its `numbers`.
    """

    value: Estimate | str
    names: Mapping[str, Sequence[str]]
    optional: frozenset[str] = frozenset()
    source: "tuple[Result, Measure] | None" = None
    numbers: Mapping[str, str | Estimate] = field(default_factory=dict)
    gap: Callable[[], Estimate] | None = None  # its difference from the baseline, where the answer keeps that

    @cached_property
    def spellings(self) -> dict[str, set[str]]:
        return {way: set(map(plain, names)) for way, names in self.names.items()}

    def unmatched(self, given: Sequence[str]) -> list[str]:
        return [name for name in given if not any(plain(name) in known for known in self.spellings.values())]

    def unsaid(self, given: Sequence[str]) -> list[str]:
        """The ways that must be named, and are not."""
        said = set(map(plain, given))
        return [way for way, known in self.spellings.items() if way not in self.optional and not known & said]

    def __str__(self) -> str:
        return f"{{{' | '.join(names[0] for names in self.names.values())}}}"


@lru_cache(maxsize=4096)
def plain(name: str) -> str:
    """A name without the differences that a typist would not notice."""
    straight = name.casefold().replace("’", "'").replace("_", " ")
    return "=".join(" ".join(part.split()) for part in straight.split("="))


def of_listings(listings: Iterable[Listing]) -> list[NamedFigure]:
    """Each cell of some tables, named by as many opening cells as tell the rows apart, and by its column's heading."""
    found = []
    for place, listing in enumerate(listings):
        width, rows = len(listing.header), listing.rows
        first = min(listing.figure_columns, default=width)
        naming = next((k for k in range(1, first) if len({tuple(row[:k]) for row in rows}) == len(rows)), first)
        for row in rows:
            opening = zip(listing.header, row[:naming], strict=False)
            names = {f"row {k}": [str(cell), f"{head}={cell}"] for k, (head, cell) in enumerate(opening) if cell != ""}
            for k in range(naming, width):
                if (value := _as_figure(row[k])) is not None:
                    is_chief = not place and k == first
                    ways = names | {"column": [listing.header[k]], "table": [listing.title]}
                    found.append(NamedFigure(value, ways, frozenset({"table", "column"} if is_chief else {"table"})))
    return found


def _as_figure(cell: Cell) -> Estimate | str | None:
    if isinstance(cell, int | float):
        return Estimate.exact(Fraction(str(cell))) if math.isfinite(cell) else None
    return cell


def pick(figures: Sequence[NamedFigure], given: Sequence[str], free: Iterable[str] = ()) -> NamedFigure:
    """The one figure with these names. One name may be left over for its `source`, besides any of the `free` words."""
    free = set(free)
    ranked: dict[tuple[int, int], list[NamedFigure]] = {}
    for figure in figures:
        if not figure.unsaid(given):
            left = figure.unmatched(given)
            strange = [plain(name) for name in left if plain(name) not in free]
            if len(strange) <= 1 and (figure.source or set(strange) <= set(map(plain, figure.numbers))):
                ranked.setdefault((len(strange), len(left)), []).append(figure)
    if not ranked:
        raise RuleError(why_none(figures, [name for name in given if plain(name) not in free]))
    first, *others = ranked[min(ranked)]
    if others:
        examples = listed([first, *others][:_EXAMPLES], "or")
        raise RuleError(f"That could be any of {len(others) + 1:,} figures. Say which, as in {examples}.")
    return first


def why_none(figures: Sequence[NamedFigure], given: Sequence[str]) -> str:
    if not figures:
        return "This answer has no figures to name."
    known = {plain(name): name for figure in figures for names in figure.names.values() for name in names if name}
    nearest = min(figures, key=lambda figure: (len(figure.unmatched(given)), len(figure.unsaid(given))))
    unknown = [name for name in given if plain(name) not in known]
    if unknown and not (len(unknown) == 1 and nearest.source and nearest.unsaid(given) and given[1:]):
        from difflib import get_close_matches

        for name in unknown:
            if close := get_close_matches(plain(name), known, n=1, cutoff=0.75):
                return f"Nothing is called {shown(name)}. Did you mean {shown(known[close[0]])}?"
        return f"Nothing is called {shown(unknown[-1])}. A figure is named like this: {nearest}."
    return f"No figure has just those names. The nearest is {nearest}."


def counterpart(figures: Sequence[NamedFigure], figure: NamedFigure, against: Sequence[str]) -> NamedFigure:
    """The figure that differs from this one only as `against` says; or, with nothing said, that of the baseline."""
    said = set(map(plain, against))

    def fits(other: NamedFigure) -> bool:
        if other.names.keys() != figure.names.keys() or other.unmatched(against):
            return False
        changed = {way for way, known in other.spellings.items() if known & said} if against else {VARIANT}
        same = all(other.names[way] == figure.names[way] for way in figure.names.keys() - changed)
        return same and bool(against or VARIANT in other.optional)

    if (found := next(filter(fits, figures), None)) is None:
        if against:
            raise RuleError(f"There is nothing called {listed(map(shown, against))} to set {figure} against.")
        raise RuleError('It has no baseline. Say what to set it against, as in "against skill=3".')
    return found
