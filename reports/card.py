"""A card: one bare look-up table, in whole percentages or as the nearest roll of one die, to print."""

import math
from functools import partial
from os import PathLike
from pathlib import Path

from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.wording import meaning
from blastodds.analysis.saved.writing import check_name, write_whole
from blastodds.analysis.stats import phrases
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.rounding import fixed
from blastodds.analysis.study.study import Study
from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.inputs import values
from blastodds.kernels.rule import is_notation
from blastodds.reports.content import caveats, key_table, look_up
from blastodds.reports.text import tables

SIZES = {"a6": (105, 148), "a5": (148, 210), "playing": (63, 88)}  # mm
DICE = {"d6": 6, "d10": 10, "d20": 20}
_NO_ROLL = "–"
_SHAKY = 0.005  # a margin in a chance that can show in a whole percentage

check_path = partial(check_name, "The card", [".pdf", ".png"])


def card(thing: Answer, path: str | PathLike[str], roll: str | None, size: str, title: str | None) -> Path:
    check_path(path)
    size = values.one_of("size", size, SIZES)
    if roll is not None and str(roll).lower() not in DICE:
        raise RuleError(f"roll is {shown(roll)}. Choose from {listed(DICE, 'or')}, or leave it out for percentages.")
    if not isinstance(title, str | None):
        raise RuleError(f"title is {shown(title)}. Write it as text.")
    study, sides = Study.of(thing), DICE[roll.lower()] if roll else 0
    part, table = _table(study)
    if not (figures := table.figures):
        raise RuleError("This result has no table of figures to put on a card. Make one of a sweep or a comparison.")
    chances = [one for one in figures if one.is_chance and not one.is_difference]
    if sides and not chances:
        raise RuleError(
            f"The table holds averages, and only a chance can be given as a roll of a {roll}. "
            'Ask for a measure such as "enemy_casualties >= 1", or leave out the roll.'
        )
    labels = table.figure_columns[0]
    cells = [list(map(tables.words, row)) for row in table.with_figures(partial(_text, sides=sides)).rows]
    is_rough = any(one.margin > _SHAKY * (1 if one.is_chance else 10 * abs(one.value)) for one in figures)
    averages = "Plain numbers are averages." if chances else "Averages."
    notes = [
        _key(chances, sides) if sides else "",
        "" if all(one.is_chance or one.is_sd for one in figures) else averages,
        caveats.set_up(part, study),
        caveats.widest_margin(figures) if is_rough else "",
        "Some numbers are assumed." if caveats.guessed_in(part) else "",
        *caveats.house_rules(study),
        *study.remarks,
    ]
    own = study.title if study.has_title and not study.title.endswith("?") else ""  # a card asks nothing
    heading = (own or table.title) if is_notation(next(iter(part.rules.values()))) else (table.title or own)
    note = tables.one_line(" ".join(filter(None, notes)))
    worded = Listing(tables.one_line(heading if title is None else title), _header(table, labels), cells, note)

    from blastodds.reports.charts.card import printed  # matplotlib is slow to load

    return write_whole(path, printed(worded, labels, SIZES[size], Path(path).suffix.lower()[1:]))


def _table(study: Study) -> tuple[Answer, Listing]:
    """A sweep if there is one; or else the measures, or the chance of each result or more; or else the chief table."""
    if (sweep := look_up.chosen(study)) or not (comparison := key_table.lead(study)):
        part = sweep or key_table.focus(study)
        return part, key_table.chief_table(part)
    measure = comparison.measures[0]
    if len(key_table.measured(study)) > 1:
        labels = list(comparison.results)
        return comparison, Listing("", ("", *(labels if labels[1:] else [""])), key_table.measure_rows(study))
    if not measure.inside_sd and (found := look_up.at_least(comparison, measure)):
        return comparison, found[0]
    heading = comparison.heading_of(measure)
    return comparison, Listing("", ("", heading), [(label, comparison.mean(label)) for label in comparison.results])


def _header(table: Listing, labels: int) -> list[str]:
    """A number that runs across a sweep is named once, in the corner, and not over every column."""
    header = list(table.header)
    if across := [one for one in header if isinstance(one, meaning.Headed)]:
        header[labels - 1 :] = f"{header[labels - 1]}\xa0↓ {across[0].head}\xa0→", *(one.rest for one in across)
    return list(map(tables.words, header))


def _faces(chance: Estimate, sides: int) -> int:
    """How many faces of the die should pass."""
    return int(fixed(chance.value * sides, 0))


def _text(cell: Estimate, sides: int) -> str:
    if cell.is_missing or not cell.is_chance or cell.is_difference:
        return phrases.rough(cell)
    if sides:
        return f"{sides + 1 - faces}+" if (faces := _faces(cell, sides)) else _NO_ROLL
    percent = _faces(cell, 100)
    return f"{percent}%" if 0 < percent < 100 or cell.fraction in (0, 1) else ">99%" if percent else "<1%"


def _key(chances: list[Estimate], sides: int) -> str:
    worst = max(abs(_faces(one, sides) / sides - one.value) for one in chances if not one.is_missing)
    out = f", which is out by up to {math.ceil(100 * worst)} in 100" if worst > 1e-9 else ""
    none = " A dash is too rare for that die." if any(one.value * sides < 0.5 for one in chances) else ""
    return f"The nearest roll on a D{sides}{out}.{none}"
