"""The columns of a designer's sheet that were not asked for, and which of them are not safe to pass over."""

import re
from collections.abc import Collection, Iterable, Sequence
from difflib import SequenceMatcher

from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.inputs import values
from blastodds.kernels.inputs.tables.cells import split_unit
from blastodds.kernels.inputs.tables.keys import DATE, DICE, is_key

_NO_FIGURES = re.compile(r"my .*|(?:\w+[ _])?id|no\.?|pages?|pg\.?|ref(?:erence)?")  # headings


def the_columns(headings: Sequence[str]) -> str:
    return f"the column{'s' * (len(headings) > 1)} {listed(map(shown, headings))}"


def has_figures(heading: str, cells: list[object]) -> bool:
    """Whether a column has numbers or rolls, and its cells are not all one."""
    differ = len(set(map(values.tidy, cells))) > 1
    return differ and not _NO_FIGURES.fullmatch(values.tidy(heading)) and any(map(_is_figure, cells))


def _is_figure(cell: object) -> bool:
    """Such as 2, 20/60, "3 lb" or "Heavy D6"."""
    if isinstance(cell, dict | list):
        return any(map(_is_figure, cell.values() if isinstance(cell, dict) else cell))
    text = values.tidy(cell).lstrip("x×$£€")
    starts = is_key(text) or DICE.match(text) or DICE.fullmatch(text.partition(" ")[2])
    return not isinstance(cell, tuple) and bool(starts) and len(text.split()) < 6 and not DATE.fullmatch(text)


def refuse_misspelt(headings: Iterable[str], absent: Collection[str], where: str) -> None:
    for heading in headings:
        if meant := _misspelt(heading, absent):
            raise RuleError(
                f'{where}: there is no column {shown(heading)}. Did you mean "{meant}"? '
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
