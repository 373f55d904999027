"""How each kind of forum takes words, bold type, a table and a command."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from html import escape

from blastodds.analysis.results.listing import Kind, Listing
from blastodds.reports.text import tables

_PHONE = 56  # columns of code that fit on a phone


@dataclass(frozen=True)
class Form:
    """`name` is the one that a reader knows, and `limit` the characters that one message may have."""

    name: str
    text: Callable[[str], str]
    bold: str
    table: Callable[[Listing], str]
    code: Callable[[str], str]
    limit: int | None = None

    def strong(self, words: str) -> str:
        return words and self.bold.format(self.text(words))


def _ticked(command: str) -> str:
    ticks = "`" * (1 + max(map(len, re.findall("`+", command)), default=0))
    return f"{ticks}{command}{ticks}" if len(ticks) == 1 else f"{ticks} {command} {ticks}"


def _as_list(listing: Listing, text: Callable[[str], str], bold: str) -> str:
    """A table for a place that has none: a line for each row, in which each figure has its heading."""
    header, *rows = ([text(tables.words(cell)) for cell in row] for row in (listing.header, *listing.rows))
    lines = []
    for name, *cells in rows:
        pairs = [(head, cell) for head, cell in zip(header[1:], cells, strict=True) if cell]
        told = [f"{head}: {cell}" if head and header[2:] else cell for head, cell in pairs]
        lines.append(f"- {name}{' — ' if header[2:] else ': '}{'; '.join(told)}" if told else f"- {name}")
    if listing.title and header[2:] and listing.kind is not Kind.GRID:
        return "\n".join(lines)
    opening = ": ".join(filter(None, header[: 1 if header[2:] else 2]))
    return "\n".join([bold.format(opening), *lines] if opening else lines)


def _discord_text(text: str) -> str:
    """A zero-width space keeps a name from calling everyone to the post. Discord has no formulas, and no entities."""
    return re.sub(r"@(?=everyone|here|[!&]?\d)", "@\u200b", tables.markdown_text(text, formulas=False))


def _discord_table(listing: Listing) -> str:
    aligned = tables.as_text(listing)
    if max(map(len, aligned.splitlines())) <= _PHONE and not re.search("[`@]", aligned):
        return f"```\n{aligned}\n```"
    return _as_list(listing, _discord_text, "**{}**")


def _unangled(text: str) -> str:
    """BoardGameGeek drops the rest of a post at a < with no space after it. Rolls and measures also read ≤."""
    return re.sub(r"<(?! )", "< ", text.replace("<=", "≤"))


def _geek_code(text: str) -> str:
    safe = re.sub(r"\[(?=\s*[/*\w])", "[\u200b", _unangled(text)) if re.search(r"\[\s*/?\s*c\s*]", text, re.I) else text
    return f"[c]{_unangled(safe)}[/c]"


def _geek_table(listing: Listing) -> str:
    header, *rows = (
        [_unangled(cell) if isinstance(cell, str) else cell for cell in row] for row in (listing.header, *listing.rows)
    )
    return _geek_code(tables.as_text(Listing("", [str(cell) for cell in header], rows)))


def _blog_text(text: str) -> str:
    return escape(tables.one_line(text), quote=False)


FORMS = {
    "markdown": Form("Markdown", tables.markdown_text, "**{}**", tables.as_markdown, _ticked),
    "bbcode": Form(
        "BBCode", tables.bbcode_text, "[b]{}[/b]", tables.as_bbcode, lambda code: f"\n{tables.fenced_bbcode(code)}"
    ),
    "bgg": Form(
        "BoardGameGeek", lambda text: _unangled(tables.bbcode_text(text)), "[b]{}[/b]", _geek_table, _geek_code
    ),
    "discord": Form("Discord", _discord_text, "**{}**", _discord_table, _ticked, 2_000),
    # A Blogger comment may hold only the tags a, b, i, em and strong. It keeps line breaks.
    "blogger": Form(
        "Blog comment",
        _blog_text,
        "<b>{}</b>",
        lambda table: _as_list(table, _blog_text, "<b>{}</b>"),
        _blog_text,
        4_096,
    ),
    "text": Form("Plain text", tables.one_line, "{}", tables.as_text, str),
}
