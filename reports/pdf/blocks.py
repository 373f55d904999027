"""The pieces that pages are made of, as the data that report.typ sets."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, Literal

from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.listing import Badge, Cell, Code, Listing
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.study.study import Study
from blastodds.reports.charts import drawing
from blastodds.reports.content import caveats
from blastodds.reports.text import tables

Block = dict[str, Any]
Look = Literal["key", "plain", "dense", "play"]

_WIDTH = 6.6  # inches of type
_SHRINK = 0.82  # of a chart, so that its lettering sits with the page's
_ACROSS = 11  # columns beside the first; a wider table is set in parts
_ROWS = 400
_CODE_LINES = 110
_HEADER = 22  # letters of a column's name, past which it is wrapped; fewer in a wide table
_WORDY = 36  # letters, past which a column is wrapped
_FIGURE = 20  # letters of a figure and its margin, past which it is wrapped
_LONGEST = 400  # letters in a cell
_LINE = {"key": 94, "play": 90, "plain": 104, "dense": 110}  # letters of a table that fit across the page


def words(kind: Literal["section", "heading", "lead", "paragraph", "small"], *sentences: str) -> list[Block]:
    """A `lead` is a paragraph that stays on the page of what follows it."""
    text = tables.one_line(" ".join(filter(None, sentences)))
    return [{"kind": kind, "text": text}] if text else []


def section(title: str, contents: list[Block]) -> list[Block]:
    """Nothing, if it has no contents."""
    return words("section", title) + contents if contents else []


def bullets(sentences: Iterable[object]) -> list[Block]:
    found = [tables.one_line(str(sentence)) for sentence in sentences if sentence]
    return [{"kind": "list", "lines": found}] if found else []


def house_rules(study: Study) -> list[Block]:
    return [block | {"kind": "house rule"} for block in words("small", *caveats.house_rules(study))]


def together(parts: list[Block]) -> list[Block]:
    """Kept on one page, if a page can hold them."""
    return [{"kind": "together", "blocks": parts}] if parts else []


def _depths(text: str) -> list[int]:
    """The printed lines that each line takes in a column."""
    return [1 + len(line) // 50 for line in text.strip().splitlines()]


def fits_two_columns(text: str) -> bool:
    return sum(_depths(text)) < _CODE_LINES


def code(text: str) -> list[Block]:
    """A long text of short lines is set in two columns, parted at a blank line."""
    found = [tables.one_line(line) for line in text.strip().splitlines()]
    depth = _depths(text)
    blanks = [place for place, line in enumerate(found) if not line]
    if blanks and sum(depth) > 20 and fits_two_columns(text):
        middle = min(blanks, key=lambda place: abs(sum(depth[:place]) - sum(depth[place:])))
        return [{"kind": "code", "lines": found[:middle], "second": found[middle + 1 :]}]
    return [{"kind": "code", "lines": found, "second": []}]


def chart(thing: Answer, kind: str, *, tallest: float = 8, share: float = 1, **options: Any) -> list[Block]:
    """Nothing, if it has no such chart. It takes up to `tallest` inches, and this `share` of the page's width."""
    if kind not in drawing.kinds(thing):
        return []
    svg = drawing.svg(thing, kind, width=share * _WIDTH / _SHRINK, tallest=tallest / _SHRINK, **options)
    return [{"kind": "chart", "svg": svg, "alt": f"Chart: {kind.replace('_', ' ')}"}]


def table(listing: Listing, look: Look = "plain") -> list[Block]:
    if not listing.rows:
        return []
    listing = listing.trimmed()
    if len(listing.rows) > _ROWS:
        more = f"These are the first {_ROWS} rows of {len(listing.rows):,}. Save the table as CSV for them all."
        listing = replace(listing, rows=listing.rows[:_ROWS], note=f"{more} {listing.note}")
    return [_table(block, look) for block in replace(listing, across=listing.across or _ACROSS).blocks()]


def _table(listing: Listing, look: Look) -> Block:
    header = [tables.one_line(name) for name in listing.header]
    rows = [list(map(_cell, row)) for row in listing.rows]
    letters = [
        max(
            *map(len, [*name.split(), ""]),
            min(len(name), _HEADER if len(header) <= 8 else 0),
            *(_letters(row[place]) for row in rows),
        )
        for place, name in enumerate(header)
    ]
    usual = [sum(_letters(row[place]) for row in rows) / len(rows) for place in range(len(header))]
    wrapped = [
        None if most <= _WORDY else min(max(size, most / 4), 60) + 12 for most, size in zip(letters, usual, strict=True)
    ]
    right = tables.figure_columns(listing)
    return {
        "kind": "table",
        "title": tables.one_line(listing.title),
        "note": tables.one_line(listing.note),
        "look": look,
        "header": header,
        "rows": rows,
        "right": [False, *(figures or look == "play" for figures in right[1:])],
        "widths": [size + 3 for size in letters] if max(letters) <= _WORDY else wrapped,
        "scale": min(1.0, _LINE[look] / sum((size if size <= _WORDY else 22) + 3 for size in letters)),
        "long": sum(max(map(_letters, row)) for row in rows) > 700,
    }


def _cell(cell: Cell) -> str | dict[str, str]:
    if isinstance(cell, Estimate):
        figure, margin = cell.words()
        return {"figure": figure, "margin": margin + cell.suffix} if margin else cell.short
    text = tables.words(cell)
    if isinstance(cell, Badge):
        return {"badge": text}
    if isinstance(cell, Code):
        return {"name": text}
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}…"


def _letters(cell: str | dict[str, str]) -> int:
    if isinstance(cell, str):
        return len(cell)
    return min(sum(map(len, cell.values())), _FIGURE if "margin" in cell else _WORDY)
