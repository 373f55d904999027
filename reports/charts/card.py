"""A table of text set on cards of a given size: on as few as will hold it, and then in the largest type."""

import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from matplotlib import style as mpl_style
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle
from matplotlib.textpath import text_to_path

from blastodds.analysis.results.listing import Listing
from blastodds.kernels.errors import RuleError
from blastodds.reports.charts import style
from blastodds.reports.charts.fonts import fonts_for

# Lengths here are in printers' points, or in ems where they scale with the type.
_POINTS_PER_MM = 72 / 25.4
_MARGIN = 4.5 * _POINTS_PER_MM
_TYPE = 18, 16, 14, 12, 11, 10, 9, 8, 7  # the sizes that are tried
_NOTE = 6
_LINE, _PADDING, _GAP = 1.2, 0.45, 1  # ems: a line, the space round a row, and that between columns
_TITLE = 1.1  # ems
_WIDEST = 11  # ems of a column, past which its cells are wrapped
_MOST = 8  # cards
_DPI = 300
MAKER = "blastodds card"


@lru_cache(maxsize=4096)
def _ems(text: str) -> float:
    """Measured in bold, which is the wider."""
    font = FontProperties(family=fonts_for(text), weight="bold", size=100)
    return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]) / 100


def _lines(text: str, ems: float) -> list[str]:
    lines: list[str] = []
    for word in filter(None, text.split(" ")):
        if lines and _ems(f"{lines[-1]} {word}") <= ems:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


@dataclass(frozen=True)
class _Layout:
    """`cells` has each cell's lines, the header first. Each of the `cards` is some columns and some rows."""

    paper: tuple[float, float]
    size: float
    title: list[str]
    note: list[str]
    cells: list[list[list[str]]]
    widths: list[float]
    heights: list[float]
    cards: list[tuple[list[int], list[int]]]


def _parts(sizes: Sequence[float], repeated: int, room: float) -> list[list[int]]:
    """Runs of about equal length that each fit the room, after the first few places, which each part repeats."""
    rest = range(repeated, len(sizes))
    for count in range(1, min(_MOST, len(rest)) + 1):
        step = math.ceil(len(rest) / count)
        parts = [[*range(repeated), *rest[start : start + step]] for start in range(0, len(rest), step)]
        if all(sum(sizes[place] for place in part) <= room for part in parts):
            return parts
    return []


def _layouts(table: Listing, labels: int, millimetres: tuple[int, int]) -> Iterator[_Layout]:
    """Upright and on its side, in each size of type, and with the headings wrapped tight or not."""
    texts = [[str(cell) for cell in row] for row in (table.header, *table.rows)]
    body = [min(max(map(_ems, column[1:])), _WIDEST) for column in zip(*texts, strict=True)]
    for least in 7, 0:
        cells = [[_lines(text, max(ems, least)) for text, ems in zip(row, body, strict=True)] for row in texts]
        ems = [max((_ems(line) for cell in column for line in cell), default=0) for column in zip(*cells, strict=True)]
        for wide, tall in millimetres, millimetres[::-1]:
            paper = wide * _POINTS_PER_MM, tall * _POINTS_PER_MM
            across, down = (side - 2 * _MARGIN for side in paper)
            note = _lines(table.note, 1.08 * across / _NOTE)  # which is not bold
            for size in _TYPE:
                title = _lines(table.title, across / (_TITLE * size))
                if any(_ems(line) * _TITLE * size > across for line in title):
                    continue
                widths = [(width + _GAP) * size for width in ems]
                heights = [(_LINE * max(map(len, row)) + _PADDING) * size for row in cells]
                room = down - _depth(title, _TITLE * size) - _depth([*note, ""], _NOTE)
                cards = [(some, rows) for some in _parts(widths, labels, across) for rows in _parts(heights, 1, room)]
                if 0 < len(cards) <= _MOST:
                    yield _Layout(paper, size, title, note, cells, widths, heights, cards)


def _depth(lines: Sequence[str], size: float) -> float:
    return (_LINE * len(lines) + _PADDING) * size if lines else 0


def _drawn(layout: _Layout, place: int, labels: int) -> Figure:
    (wide, tall), (columns, rows), size = layout.paper, layout.cards[place], layout.size
    figure = Figure(figsize=(wide / 72, tall / 72), facecolor="white")
    ax = figure.add_axes((0, 0, 1, 1), xlim=(0, wide), ylim=(tall, 0))
    ax.set_axis_off()

    def write(lines: Sequence[str], x: float, top: float, size: float, **look: str) -> None:
        for k, line in enumerate(lines):
            font = {"fontsize": size, "fontfamily": fonts_for(line), "color": style.INK, "parse_math": False}
            ax.text(x, top + (k * _LINE + 0.95) * size, line, font | look)

    write(layout.title, _MARGIN, _MARGIN, _TITLE * size, fontweight="bold")
    top, across = _MARGIN + _depth(layout.title, _TITLE * size), wide - 2 * _MARGIN
    spare = (across - sum(layout.widths[k] for k in columns)) / len(columns)
    for count, row in enumerate(rows):
        height, left = layout.heights[row], _MARGIN
        if count % 2 == 0:
            ax.add_patch(Rectangle((left, top), across, height, color=style.FAINT if count else style.INK, linewidth=0))
        for k in columns:
            lines, width = layout.cells[row][k], layout.widths[k] + spare
            x, side = (left + _GAP * size / 2, "left") if k < labels else (left + width / 2, "center")
            look = {"fontweight": "bold", "color": "white"} if not row else {"fontweight": "bold"} if k < labels else {}
            write(lines, x, top + (height - _LINE * size * len(lines)) / 2, size, ha=side, **look)
            left += width
        top += height
    counted = [f"Card {place + 1} of {len(layout.cards)}."] if layout.cards[1:] else []
    write([*layout.note, *counted], _MARGIN, top + _PADDING * _NOTE, _NOTE, color=style.MUTED)
    return figure


def printed(table: Listing, labels: int, millimetres: tuple[int, int], kind: str) -> bytes:
    """As a "pdf" or a "png". Every card repeats the header, and the first `labels` columns."""
    file, shape = io.BytesIO(), f"The table has {len(table.rows):,} rows and {len(table.header):,} columns"
    fewer = "Choose a larger size, sweep fewer values, or shorten the labels"
    with mpl_style.context(["default", {"pdf.fonttype": 42}]):
        layout = min(_layouts(table, labels, millimetres), key=lambda one: (len(one.cards), -one.size), default=None)
        if layout is None:
            raise RuleError(f"{shape}, which do not fit on {_MOST} cards of this size. {fewer}.")
        if kind == "png" and layout.cards[1:]:
            raise RuleError(f"{shape}, which take {len(layout.cards)} cards. {fewer}; or save it as a PDF.")
        if kind == "png":
            _drawn(layout, 0, labels).savefig(file, format="png", dpi=_DPI, metadata={"Software": None})
        else:
            with PdfPages(file, metadata={"CreationDate": None, "Creator": MAKER}) as pages:
                for place in range(len(layout.cards)):
                    pages.savefig(_drawn(layout, place, labels))
    return file.getvalue()
