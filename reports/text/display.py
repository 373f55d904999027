"""A rule or any result as tidy tables: text for a terminal, HTML for a notebook."""

from collections.abc import Sequence
from dataclasses import replace

from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.play.words import how_played
from blastodds.analysis.results.wording.own import paragraphs
from blastodds.kernels.rule import Rule
from blastodds.reports.content import caveats
from blastodds.reports.text import tables

Block = str | Listing
_WIDTH = 110
_ROWS = 60  # of a table in a notebook


def blocks(thing: Answer | Rule) -> list[Block]:
    """Its paragraphs and tables, in order. The first is the headline."""
    if isinstance(thing, Rule):
        found: list[Block] = [thing.name, thing.about, thing.credit and f"Credit: {thing.credit}.", thing.house_rule]
        found += [*how_played({thing.name: thing}), *thing.remarks]
        found.append(caveats.numbers(thing.numbers.values()))
        found.append(Listing("Outcomes", ("Outcome", "Meaning"), list(thing.outcomes.items())))
        found += [f"Reading: {one}" for one in thing.readings]
    else:
        found = [thing.title, *map(str, paragraphs(thing.own_words.all)), thing.verdict, caveats.rolls_in_words(thing)]
        found += [block for listing in thing.listings() for block in listing.blocks()]
        found += caveats.footnotes(thing)
    kept = (block for block in found if (block.rows if isinstance(block, Listing) else block))
    return [block.trimmed() if isinstance(block, Listing) else block for block in kept]


def text(thing: Answer | Rule) -> str:
    return joined(blocks(thing))


def joined(parts: Sequence[Block]) -> str:
    """Paragraphs are left for the terminal to wrap, so that they can be searched and pasted whole."""
    lines = []
    for part in parts:
        if isinstance(part, Listing):
            table = [tables.one_line(part.title), tables.as_text(part, _WIDTH), tables.one_line(part.note)]
            lines.append("\n".join(filter(None, table)))
        else:
            lines.append(tables.one_line(part))
    return "\n\n".join(lines)


def html(thing: Answer | Rule) -> str:
    headline, *rest = blocks(thing)
    parts = [f"<p><b>{tables.html_text(headline)}</b></p>" if isinstance(headline, str) else _html(headline)]
    parts += map(_html, rest)
    if not isinstance(thing, Rule) and (rules := thing.rules):
        inside = list(map(_html, caveats.inputs(rules)))
        inside += [_html(f"Reading: {reading}") for reading in caveats.readings(thing)]
        if inside:
            parts += ["<details><summary>The numbers, and where each comes from</summary>", *inside, "</details>"]
    return f'<div class="blastodds tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _html(block: Block) -> str:
    if isinstance(block, str):
        return f'<p style="margin:0.4em 0">{tables.html_text(block)}</p>'
    table = tables.as_html(replace(block, note=""))
    if len(block.rows) > _ROWS:
        table = f'<div style="max-height:30em;overflow:auto">{table}</div>'
    return table + (_html(block.note) if block.note else "")
