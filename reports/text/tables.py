"""A Listing as plain text, Markdown, BBCode or HTML. Each form has its own way of keeping a user's words as text."""

import re
import unicodedata
from collections.abc import Sequence
from html import escape

from blastodds.analysis.results.listing import Cell, Listing
from blastodds.analysis.stats.estimate import Estimate

_FIGURE = re.compile(r"[-+−]?[\d,.]+\s?(%|\+|in|cm|mm|m|ft)?")
_MARKDOWN = re.compile(r"[\\`*\[\]|~^]|(?<![^\W_])_|_(?![^\W_])|<(?![=\s])|&(?=#?\w+;)|^[#>]|^[-+=](?![\d.])|#$")
_SMILEY = re.compile(r"(?<=8)(?=-?\))|(?<=[:;])(?=-?[()|?*]|-?[DPpoOx]\b|[a-z]+:)|(?<=\?)(?=\?\?)")


def one_line(text: str) -> str:
    """The text with no line breaks or control characters."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+", " ", text).strip()


def words(cell: Cell) -> str:
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float):
        return f"{round(cell, 3) + 0:.10g}"
    return "" if cell is None else one_line(str(cell))


def figure_columns(listing: Listing) -> list[bool]:
    """Which columns hold figures, and so are set flush right."""

    def holds_figures(cells: Sequence[Cell]) -> bool:
        texts = [cell for cell in cells if isinstance(cell, str) and cell]
        return any(isinstance(cell, Estimate) for cell in cells) or all(map(_FIGURE.fullmatch, texts))

    return list(map(holds_figures, listing.columns))


def _grid(listing: Listing) -> list[list[str]]:
    return [[words(cell) for cell in row] for row in (listing.header, *listing.rows)]


def width_of(text: str) -> int:
    """The columns that it takes in a terminal."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def _padded(text: str, width: int, right: bool) -> str:
    gap = " " * (width - width_of(text))
    return gap + text if right else text + gap


def as_text(listing: Listing, width: int | None = None) -> str:
    """Aligned columns. With a `width`, columns of words are wrapped to fit it if they can be."""
    grid, right = _grid(listing), figure_columns(listing)
    widths = [max(width_of(row[k]) for row in grid) for k in range(len(right))]
    wordy = [k for k in range(len(right)) if not right[k]]
    while width and wordy and sum(widths) + 2 * len(widths) - 2 > width:
        widest = max(wordy, key=widths.__getitem__)
        if widths[widest] <= 28:
            break
        widths[widest] -= 1
    grid.insert(1, ["-" * size for size in widths])
    lines = []
    for row in grid:
        cells = [_wrapped(cell, size) for cell, size in zip(row, widths, strict=True)]
        for depth in range(max(map(len, cells), default=0)):
            parts = (cell[depth] if depth < len(cell) else "" for cell in cells)
            lines.append("  ".join(map(_padded, parts, widths, right)).rstrip())
    return "\n".join(lines)


def _wrapped(text: str, width: int) -> list[str]:
    from textwrap import wrap

    return [text] if width_of(text) <= width else wrap(text, width, break_on_hyphens=False)


def markdown_text(text: str, *, formulas: bool = True) -> str:
    """Where there are `formulas`, a dollar is an entity: $ starts one on some forums, and \\$ does on others."""
    escaped = _MARKDOWN.sub(r"\\\g<0>", one_line(text))
    if formulas:
        escaped = escaped.replace("\\$", "\\\u200b$").replace("$", "&#36;")
    return re.sub(r"^(\d+)([.)])(?=\s|$)", r"\1\\\2", escaped)  # or it would begin a list


def as_markdown(listing: Listing) -> str:
    header, *rows = ([markdown_text(cell) for cell in row] for row in _grid(listing))
    rule = ["---:" if right else ":---" for right in figure_columns(listing)]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows))


def bbcode_text(text: str) -> str:
    """Forums share no escape for a bracket, but an empty pair of tags after it stops them all reading a tag.

    A zero-width space breaks up what they would turn into a smiley.
    """
    return re.sub(r"\[(?=\s*[/*\w])", "[[i][/i]", _SMILEY.sub("\u200b", one_line(text)))


def fenced_bbcode(text: str) -> str:
    """Tags are not read inside [code], but for the one that ends it, which a zero-width space disarms."""
    safe = re.sub(r"\[(?=\s*/?\s*code)", "[\u200b", text, flags=re.IGNORECASE)
    return f"[code]\n{safe}\n[/code]"


def as_bbcode(listing: Listing) -> str:
    """Aligned text in [code], which every forum has, unlike [table]."""
    return fenced_bbcode(as_text(listing))


def as_html(listing: Listing) -> str:
    sides = ["right;white-space:nowrap" if right else "left" for right in figure_columns(listing)]

    def line(tag: str, row: Sequence[str]) -> str:
        cells = (
            f'<{tag} style="text-align:{side}">{html_text(cell)}</{tag}>' for cell, side in zip(row, sides, strict=True)
        )
        return f"<tr>{''.join(cells)}</tr>"

    header, *rows = _grid(listing)
    caption = f'<caption style="caption-side:top;text-align:left"><b>{html_text(listing.title)}</b></caption>'
    body = "".join(line("td", row) for row in rows)
    return (
        f'<table style="margin:0.6em 0;table-layout:auto">{caption if listing.title else ""}'
        f"<thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"
    )


def html_text(text: str) -> str:
    """A dollar sign stands alone in a span, or Jupyter would set what lies between two of them as mathematics."""
    return escape(text, quote=False).replace("$", "<span>$</span>")
