"""The columns of a designer's sheet that were not asked for, and which of them are not safe to pass over."""

import re
from collections.abc import Collection, Mapping, Sequence
from difflib import SequenceMatcher

from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.inputs import values
from blastodds.kernels.inputs.tables.cells import split_unit
from blastodds.kernels.inputs.tables.headings import Columns
from blastodds.kernels.inputs.tables.keys import DATE, DICE, is_key
from blastodds.kernels.inputs.tables.reader import Lines

Spare = Mapping[str, list[object]]  # the cells under each heading
_NO_FIGURES = re.compile(r"my .*|(?:\w+[ _])?id|no\.?|pages?|pg\.?|ref(?:erence)?")  # headings


def the_columns(headings: Sequence[str]) -> str:
    return f"the column{'s' * (len(headings) > 1)} {listed(map(shown, headings))}"


def remarks(sheet: str, spare: Spare) -> list[str]:
    were = f"{the_columns(list(spare))} {'were' if len(spare) > 1 else 'was'}"
    return [f"In {sheet}, {were} passed over."] if spare else []


def with_figures(spare: Spare) -> list[str]:
    """The headings whose numbers or rolls differ between rows, and so may be what sets the rows apart."""
    return [name for name, cells in spare.items() if not _NO_FIGURES.fullmatch(values.tidy(name)) and _differ(cells)]


def _differ(cells: list[object]) -> bool:
    """Whether they are numbers or rolls, such as 2, 20/60, "3 lb" or "Heavy D6", and are not all one."""

    def is_figure(cell: object) -> bool:
        if isinstance(cell, dict | list):
            return any(map(is_figure, cell.values() if isinstance(cell, dict) else cell))
        text = values.tidy(cell).lstrip("x×$£€")
        starts = is_key(text) or DICE.match(text) or DICE.fullmatch(text.partition(" ")[2])
        return not isinstance(cell, tuple) and bool(starts) and len(text.split()) < 6 and not DATE.fullmatch(text)

    return len(set(map(values.tidy, cells))) > 1 and any(map(is_figure, cells))


def refuse_misspelt(lines: Lines, columns: Columns, optional: Collection[str] = ()) -> None:
    absent = [column for column in columns.names if column not in lines.columns and column not in optional]
    for heading in lines.passed_over:
        if not columns.is_told(heading) and (meant := _misspelt(heading, absent)):
            raise RuleError(
                f'{lines.where}: there is no column {shown(heading)}. Did you mean "{meant}"? '
                f"If not, call it {shown(f'my {heading}')}, and it will be passed over."
            )


def _misspelt(heading: str, columns: Collection[str]) -> str | None:
    """The column that is one slip from the heading, or two in a long word. AP is not taken for "cap"."""
    if values.tidy(heading).startswith("my "):
        return None
    typed = re.sub(r"[\W_]", "", split_unit(heading)[0].casefold())

    def excess(column: str) -> int:
        """A letter added or dropped leaves one unmatched, and a letter changed or moved leaves two."""
        own = column.casefold().replace("_", "")
        shared = sum(block.size for block in SequenceMatcher(None, own, typed).get_matching_blocks())
        allowed = 4 if shared >= 7 else 2 if shared >= 4 or (shared >= 2 and own[0] == typed[0]) else int(shared == 3)
        return len(own) + len(typed) - 2 * shared - allowed

    nearest = min(columns, key=excess, default=None)
    return nearest if nearest and excess(nearest) <= 0 else None
