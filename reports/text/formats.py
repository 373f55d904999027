"""A result in each of the command line's formats."""

import re
from collections.abc import Sequence
from typing import Any

from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.as_json import described, without_folders
from blastodds.analysis.results.listing import Cell, Listing
from blastodds.analysis.stats.estimate import Estimate
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.rule import Rule
from blastodds.reports.content import caveats
from blastodds.reports.text import display
from blastodds.reports.text.forum_forms import FORMS


def render(thing: Answer | Rule, format: str = "table") -> str:
    """As "table", "json", "csv", "markdown" or "bbcode". No line break ends it."""
    match format:
        case "table":
            return display.text(thing)
        case "json":
            return json_text(_of_rule(thing) if isinstance(thing, Rule) else thing.to_dict())
        case "csv":
            table = caveats.numbers(thing.numbers.values()) if isinstance(thing, Rule) else thing
            return csv_text(table).removesuffix("\n")
        case "markdown" | "bbcode":
            return marked_up(display.blocks(thing), format)
    raise RuleError(f"format is {shown(format)}. Choose from table, json, csv, markdown or bbcode.")


def json_text(data: Any) -> str:
    import json

    return json.dumps(data, indent=2, allow_nan=False)  # in ASCII, which every console passes on unchanged


def _of_rule(rule: Rule) -> dict[str, Any]:
    notes = {name: number.note for name, number in rule.numbers.items()}
    return {
        **without_folders(described(rule)),
        "about": rule.about,
        "credit": rule.credit,
        "notes": notes,
        "outcomes": rule.outcomes,
    }


def marked_up(blocks: Sequence[display.Block], format: str) -> str:
    form, parts = FORMS[format], []
    for block in blocks:
        if isinstance(block, Listing):
            parts += [form.strong(block.title), form.table(block), form.text(block.note)]
        else:
            parts.append(form.text(block))
    return "\n\n".join(filter(None, parts))


def csv_text(thing: Answer | Listing) -> str:
    """One table for a spreadsheet. Figures are unrounded, and a chance runs from 0 to 1.

    A simulated column is followed by its interval. Last come the method, any house rule and what is assumed.
    """
    import csv
    import io

    listing, about = (thing, {}) if isinstance(thing, Listing) else (thing.csv_listing(), _about(thing))
    listing, file = listing.with_intervals(" "), io.StringIO()
    rows = [(*listing.header, *about), *((*row, *about.values()) for row in listing.rows)]
    csv.writer(file, lineterminator="\n").writerows(map(_value, row) for row in rows)
    return file.getvalue()


def _about(answer: Answer) -> dict[str, str]:
    about = {
        "Method": {"exact": "exact", "simulate": "simulated"}.get(answer.method, ""),
        "House rule": " ".join(caveats.house_rules(answer)),
        "Assumed": caveats.assumed_settings(answer),
        "Play": " ".join(caveats.play(answer.parts)),
        "Note": " ".join(answer.remarks),
    }
    return {name: text for name, text in about.items() if text}


def _value(cell: Cell) -> Cell:
    if isinstance(cell, Estimate):
        cell = cell.note if cell.is_missing else cell.value
    return _inert(cell) if isinstance(cell, str) else cell


def _inert(text: str) -> str:
    """A spreadsheet would run text that starts like a formula, unless an apostrophe comes first."""
    is_formula = re.match(r"\s*[-+=@＝＋－＠]|[\t\r]", text) and not re.fullmatch(r"[-+]\d+(\.\d+)?", text)
    return f"'{text}" if is_formula else text
