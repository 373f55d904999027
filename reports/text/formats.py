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
            return csv_text(caveats.numbers(thing) if isinstance(thing, Rule) else thing).removesuffix("\n")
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

    listing = thing if isinstance(thing, Listing) else thing.csv_listing()
    columns: list[list[Any]] = []
    for place, name in enumerate(listing.header):
        cells = [row[place] for row in listing.rows]
        columns.append([_inert(name), *(_value(cell, "value") for cell in cells)])
        if any(isinstance(cell, Estimate) and cell.margin > 0 for cell in cells):
            for end in "low", "high":
                ends = (_value(cell, end) if isinstance(cell, Estimate) else "" for cell in cells)
                columns.append([_inert(f"{name} {end}"), *ends])
    if isinstance(thing, Answer):
        about = {
            "Method": {"exact": "exact", "simulate": "simulated"}.get(thing.method, ""),
            "House rule": " ".join(caveats.house_rules(thing)),
            "Assumed": caveats.assumed_settings(thing),
            "Play": " ".join(caveats.play(thing.parts)),
            "Note": " ".join(thing.remarks),
        }
        columns += [[name, *[_inert(text)] * len(listing.rows)] for name, text in about.items() if text]
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(zip(*columns, strict=True))
    return file.getvalue()


def _value(cell: Cell, part: str) -> Any:
    if isinstance(cell, Estimate):
        if cell.is_missing:
            return _inert(cell.note) if part == "value" else ""
        return {"value": cell.value, "low": cell.low, "high": cell.high}[part]
    return _inert(cell) if isinstance(cell, str) else cell


def _inert(text: str) -> str:
    """A spreadsheet would run text that starts like a formula, unless an apostrophe comes first."""
    is_formula = re.match(r"\s*[-+=@＝＋－＠]|[\t\r]", text) and not re.fullmatch(r"[-+]\d+(\.\d+)?", text)
    return f"'{text}" if is_formula else text
