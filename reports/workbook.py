"""A result as an Excel workbook. Cells hold unrounded figures, and show only the digits that those support."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial, singledispatch
from io import BytesIO
from itertools import accumulate, chain, repeat
from statistics import median_high
from typing import Any

from blastodds.analysis.questions.armoury import wording
from blastodds.analysis.questions.armoury.armoury import Armoury
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.listing import Cell, Listing
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.rounding import places_for
from blastodds.analysis.study.study import Study
from blastodds.analysis.vary.sheets import as_cell
from blastodds.kernels.version import VERSION
from blastodds.reports.content import caveats
from blastodds.reports.text import tables

_INK, _MUTED, _SHADE = "1F2933", "5B6670", "7FBDE3"
_FILLS = {wording.OVER: "F9D9C6", wording.UNDER: "CFE6F5"}
_NARROWEST, _WIDEST = 11, 60  # letters in a column
_PROSE = 90  # letters in a line of the text above a table, at least
_LONGEST_TEXT = 32_767  # that a cell can hold


@dataclass(frozen=True)
class Page:
    """One sheet. `lead` is said above the table, and `shaded` colours its figures from light to dark.

    `judged` is the place of the column whose cells are coloured by what they say of a price.
    """

    name: str
    listing: Listing
    lead: str = ""
    shaded: bool = False
    judged: int | None = None


@singledispatch
def pages(answer: Answer) -> list[Page]:
    """A sheet for each table, with the verdict over the first."""
    listings = [listing.trimmed() for listing in answer.listings() if listing.rows] or [answer.csv_listing()]
    return [
        Page(one.title or "Figures", _with_margins(one), "" if k else answer.verdict) for k, one in enumerate(listings)
    ]


@pages.register
def _(study: Study) -> list[Page]:
    return [page for part in ([study.subject] if study.subject else study.parts) for page in pages(part)]


@pages.register
def _(armoury: Armoury) -> list[Page]:
    """The last two sheets are what it was made from, so the workbook can be edited and read again."""
    prices = wording.price_list(armoury)
    margins = "" if armoury.method == "exact" else " Simulated: the sheet “Every pairing” has the margins."
    found = [Page("Prices", replace(prices, note=prices.note + margins), armoury.verdict, judged=4)]
    for name, figure, title in (
        ("Effect", armoury.effect, armoury.subject),
        ("Per point", armoury.per_point, f"{armoury.subject} per point"),
    ):
        grid = wording.grid(armoury, title, figure)
        note = caveats.widest_margin(grid.figures)
        found.append(Page(name, replace(grid, note=note), shaded=True))
    found.append(Page("Every pairing", _with_margins(armoury.csv_listing())))
    for name, records in zip(("Weapons", "Targets"), armoury.lists.written(typed=True), strict=True):
        header = list(dict.fromkeys(key for record in records for key in record))
        rows = [[as_cell(record[key]) if key in record else None for key in header] for record in records]
        found.append(Page(name, Listing("", header, rows)))
    return found


def _end(figure: Estimate, end: str) -> Estimate:
    """One end of its interval, to be shown with the same digits."""
    value = getattr(figure, end)
    return replace(figure, value=value, low=value - figure.margin, high=value + figure.margin)


_with_margins = partial(Listing.with_intervals, joint=", ", end_of=_end)


def _typical(cells: Iterable[Cell]) -> float:
    """The middle size of the figures among these cells."""
    sizes = [abs(cell.value) for cell in cells if isinstance(cell, Estimate) and abs(cell.value) > 0]
    return median_high(sizes or [1])


def _number_format(figure: Estimate, typical: float) -> str:
    """Three digits of a typical figure, so that a column lines up; but no digit that this one's margin swamps."""
    scale = 100 if figure.is_chance else 1
    places = places_for(scale * min(typical, 1 if figure.is_chance else math.inf), 3)
    places = min(places, places_for(scale * figure.margin)) if figure.margin else places
    return "#,##0" + (f".{'0' * min(places, 9)}" if places > 0 else "") + ("%" if figure.is_chance else "")


def _put(sheet: Any, row: int, column: int, cell: Cell) -> Any:
    """Text stays text, even if it starts like a formula."""
    if isinstance(cell, Estimate):
        cell = cell.note if cell.is_missing else cell.value
    if not isinstance(cell, str):
        return sheet.cell(row, column, cell)
    text = re.sub(r"[\x00-\x09\x0b-\x1f\ud800-\udfff\ufffe\uffff]", " ", cell)[:_LONGEST_TEXT]
    target = sheet.cell(row, column, text or None)
    if text:
        target.data_type, target.quotePrefix = "s", text[0] in "=+-@"
    return target


def _prose(sheet: Any, row: int, text: str, widths: Sequence[float], **font: Any) -> None:
    """A paragraph across the table. A spreadsheet does not fit a merged row to its text, so its height is set here."""
    from openpyxl.styles import Alignment, Font

    spans = enumerate(accumulate(chain(widths, repeat(_NARROWEST))), 1)
    count, span = next((count, span) for count, span in spans if span >= _PROSE)
    cell = _put(sheet, row, 1, text)
    cell.font, cell.alignment = Font(name="Calibri", **{"size": 11} | font), Alignment(wrap_text=True, vertical="top")
    sheet.merge_cells(start_row=row, start_column=1, end_row=row, end_column=count)
    lines = math.ceil(len(text) * cell.font.size / 11 / (0.95 * span))
    sheet.row_dimensions[row].height = min(4 + 1.4 * cell.font.size * lines, 400)


def _width(heading: str, cells: Iterable[Cell]) -> int:
    texts = (len(cell) + 2 for cell in cells if isinstance(cell, str))
    return min(max(_NARROWEST, min(len(heading), 18) + 4, *texts), _WIDEST)


def _write(sheet: Any, page: Page) -> None:
    from openpyxl.formatting.rule import ColorScaleRule
    from openpyxl.styles import Alignment, Font, PatternFill
    from openpyxl.utils import get_column_letter

    listing, columns, flush_right = page.listing, page.listing.columns, tables.figure_columns(page.listing)
    widths = list(map(_width, listing.header, columns))
    above: list[tuple[str, dict[str, Any]]] = [
        (listing.title, {"bold": True, "size": 14}),
        (page.lead, {}),
        (listing.note, {"color": _MUTED, "size": 10}),
    ]
    above = [(text, font) for text, font in above if text]
    for row, (text, font) in enumerate(above, 1):
        _prose(sheet, row, text, widths, **font)
    top = len(above) + 2 if above else 1
    for k, (name, cells) in enumerate(zip(listing.header, columns, strict=True)):
        side = "right" if flush_right[k] and any(cell not in ("", None) for cell in cells) else "left"
        head = _put(sheet, top, k + 1, name)
        head.font = Font(name="Calibri", size=11, bold=True, color="FFFFFF")
        head.fill = PatternFill("solid", fgColor=_INK)
        head.alignment = Alignment(horizontal=side, vertical="center", wrap_text=True, indent=1)
        sheet.column_dimensions[get_column_letter(k + 1)].width = widths[k] + 1
        typical = _typical(chain(*columns) if page.shaded else cells)
        for row, cell in enumerate(cells, top + 1):
            target = _put(sheet, row, k + 1, cell)
            target.alignment = Alignment(horizontal=side, vertical="top", wrap_text=widths[k] == _WIDEST, indent=1)
            if isinstance(cell, Estimate) and not cell.is_missing:
                target.number_format = _number_format(cell, typical)
            elif k == page.judged and cell in _FILLS:
                target.fill = PatternFill("solid", fgColor=_FILLS[str(cell)])
    corner = f"{get_column_letter(len(columns))}{top + len(listing.rows)}"
    sheet.freeze_panes, sheet.auto_filter.ref = f"B{top + 1}", f"A{top}:{corner}"
    sheet.page_setup.orientation, sheet.page_setup.fitToHeight = "landscape", 0
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    if page.shaded:
        scale = ColorScaleRule(start_type="min", start_color="FFFFFF", end_type="max", end_color=_SHADE)
        sheet.conditional_formatting.add(f"B{top + 1}:{corner}", scale)


def _about(answer: Answer) -> list[Page]:
    if not answer.rules:
        return []
    rule = next(iter(answer.rules.values()))
    numbers = caveats.numbers(one for name, one in rule.numbers.items() if name not in answer.varied)
    notes = [*caveats.house_rules(answer), *answer.remarks, caveats.method(answer)]
    note = " ".join([*notes, f"Made with blastodds {VERSION}."])
    return [Page("The rule", replace(numbers, title=rule.name, note=note), rule.about)]


def as_xlsx(answer: Answer) -> bytes:
    from openpyxl import Workbook

    book, file = Workbook(), BytesIO()
    book.remove(book.active)
    book.properties.creator = "blastodds"
    for page in *pages(answer), *_about(answer):
        name = tables.one_line(re.sub(r"[\\/*?:\[\]']", " ", page.name))[:28].strip() or "Figures"
        _write(book.create_sheet(name), page)  # which numbers a name that is taken
    book.save(file)
    return file.getvalue()
