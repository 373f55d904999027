"""A table drawn as text: figures, walls and cover as letters on a grid, with a scale and a key."""

import csv
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import count, product
from pathlib import Path
from statistics import mode
from typing import Any, NamedTuple

from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.geometry.drawn_walls import straight_walls
from blastodds.kernels.geometry.grids import Cell, Grid, Hexes, Point, Squares
from blastodds.kernels.inputs import values

_LONGEST = 200_000  # characters
_SIDE = 200  # cells
_LETTERS = "e enemy, f friend, c enemy in cover, x aim, t enemy on the aim, w or # wall, h or = half wall, . open"
_FIGURES = {"e": "enemy", "f": "friend", "c": "cover", "t": "aim"}
_WALLS = {"w": "full", "#": "full", "h": "half", "=": "half"}
_USUAL = {*_FIGURES, *_WALLS, "x"}
_GRIDS: dict[str, Grid] = {
    "square": Squares(diagonals=True),
    "hex": Hexes(),
    "hex_odd_columns": Hexes("odd_columns"),
    "hex_even_columns": Hexes("even_columns"),
}

_BETWEEN = " \t,;|"
_SETTING = re.compile(rf"(?:#+ ?|// ?)?(scale|grid)\b[{_BETWEEN}:=]*(.*)", re.IGNORECASE)
_KEY = re.compile(rf"([^\s.,;|]) *:[{_BETWEEN}]*(.*)")
# A line that starts with # is a wall, unless a word follows that the usual letters cannot spell.
_NOTE = re.compile(r"//.*|(?:title|note|key) *:.*|(?:```|~~~)\w*|sep=.?|# +(?=[a-z]{3})[a-z]*[abdgi-suvyz].*", re.I)
_DRAWN = re.compile(rf"[efctxwh#=.…\"{_BETWEEN}]+", re.IGNORECASE)
_CELL = "(?:square|cell|hex|letter)"
_PER_CELL = re.compile(rf"^(?:1|one|each|a) ?{_CELL} ?(?:=|is|:) ?| ?(?:per |a |/ ?){_CELL}$")


class Placed(NamedTuple):
    """A figure or a wall: where the user will find it, and its cells as in a table of them."""

    where: str
    cells: dict[str, Any]


@dataclass(frozen=True)
class Drawing:
    """The aim is at (0, 0), or the middle of the drawing if none is marked. `text` reads as the same drawing."""

    text: str
    figures: tuple[Placed, ...]
    walls: tuple[Placed, ...]
    remarks: tuple[str, ...]
    scale: float

    @property
    def count(self) -> int:
        return len(self.figures)

    def cells(self, _usual: Mapping[str, Any] = {}) -> list[dict[str, Any]]:
        return [cells | {"_where": where} for where, cells in self.figures]

    @property
    def words(self) -> str:
        if self.figures and "letter" in self.figures[0].cells:
            return "as drawn"
        friends = sum(bool(figure.cells.get("side")) for figure in self.figures)
        counts = [(self.count - friends, "enemy", "enemies"), (friends, "friend", "friends")]
        said = [f"{count} {one if count == 1 else several}" for count, one, several in counts if count]
        said += ["walls"] * bool(self.walls)
        return f"{listed(said) or 'nobody'}, as drawn"


def find(source: object, name: str) -> tuple[str, str] | None:
    """The text and the name of a drawing, in a file, in text or in a list of lines. None for any other table."""
    are_lines = isinstance(source, list | tuple) and source and all(isinstance(line, str) for line in source)
    if not (are_lines or isinstance(source, str | Path)):
        return None
    from blastodds.kernels.inputs.files import plain_lines, read_text
    from blastodds.kernels.inputs.tables.sources import is_workbook, names_file, path_of

    if names_file(source):
        path = path_of(source)
        texts, name = _sheets(source, name) if is_workbook(path) else [read_text(path)], path.name
    else:
        text = "\n".join(source) if isinstance(source, list | tuple) else str(source)
        texts = [plain_lines(text).lstrip("\n")]
    drawn = [text for text in texts if _is_drawing(text[:_LONGEST])]
    if len(drawn) > 1:
        raise RuleError(f"{name} has a drawing on {len(drawn)} sheets. Hide all but one.")
    return (drawn[0], name) if drawn else None


def _sheets(source: object, name: str) -> Iterable[str]:
    """Each sheet that might be a drawing, as text with tabs between its cells. One called `name` is taken alone."""
    from blastodds.kernels.inputs.tables.sources import grids, titled

    for grid in titled(found := grids(source, ""), name) or found:
        if any(_SETTING.match(str(row.filled[0])) for row in [*grid.head, *grid.comments]):
            grid.remarks(rows := grid.drawn())  # which refuses hidden rows
            yield "\n".join("\t".join("" if cell is None else str(cell) for cell in row.cells) for row in rows)


def _bare(line: str) -> str:
    """A line without the quotes and the empty cells that a spreadsheet puts round it."""
    if quoted := re.match(r'[\s,;]*"(?:[^"]|"")*"([\t,;]|$)', line):
        line = ", ".join(next(csv.reader([line], delimiter=quoted[1] or ",", skipinitialspace=True)))
    return line.strip(_BETWEEN + "\xa0")


def _is_drawing(text: str) -> bool:
    """A table of figures may have a title about its scale, but it has digits too, and no row of the usual letters."""
    lines = [line for line in map(_bare, text.split("\n")) if line]
    rows = [line for line in lines if not any(pattern.fullmatch(line) for pattern in (_SETTING, _KEY, _NOTE))]
    drawn = [row for row in rows if _DRAWN.fullmatch(row) and any(map(str.isalpha, row))]
    if any(map(_SETTING.fullmatch, lines)):
        keyed = {found[1] for found in map(_KEY.fullmatch, lines) if found}
        return bool(drawn) or keyed.issuperset(re.findall(r"\d", " ".join(rows)))
    return any("." in row for row in drawn) and not any(re.search(r"\d", row) for row in rows)


def read(text: str, name: str, unit: str, *, as_areas: bool = False) -> Drawing:
    """A figure in cover has `cover` set to True. A half wall has `gives` set to "half".

    With `as_areas` the letters mean nothing yet, but for walls. The whole drawing is a row, and so is each oblong
    of one letter.
    """
    limits.at_most(f"The number of characters in {name}", len(text), _LONGEST)
    settings, key, lines = _parts(text, name)
    if "scale" not in settings:
        raise RuleError(f'{name} is a drawing with no scale. Add a line such as "scale: 1{unit}" for one square.')
    with values.reading(f"{settings['scale'][0]}: the scale", typed := settings["scale"][1]):
        if (scale := values.length(_PER_CELL.sub("", values.tidy(typed)), unit)) <= 0:
            raise values.Unreadable("It must be above 0.")
    where, layout = settings.get("grid", (name, "square"))
    grid = _GRIDS[values.one_of(f"{where}: the grid", layout, _GRIDS)]
    rows, remarks = _rows(lines, name, key, staggered=isinstance(grid, Hexes))
    if as_areas and isinstance(grid, Hexes):
        raise RuleError(f"{where}: the grid is {shown(layout)}, but this table is drawn in squares. Leave that out.")
    figures, walls, aims = (*_areas(rows, key, scale), []) if as_areas else _contents(rows, key)
    if len(aims) > 1:
        raise RuleError(f"{aims[1][0]} is a second aim, after {aims[0][0].removeprefix(f'{name}, ')}. Keep one.")
    corner = (len(rows[0][1]) - 1, len(rows) - 1)
    if aims:
        origin = grid.centre(aims[0][1])
    else:
        remarks += [f"No aim is marked in {name}, so its middle is taken as (0, 0). Mark one with x."] * (not as_areas)
        middle = grid.centre((corner[0] // 2, corner[1] // 2))
        origin = middle if isinstance(grid, Hexes) else (corner[0] / 2, -corner[1] / 2)

    def at(point: Point, suffix: str = "") -> dict[str, float]:
        east, north = point[0] - origin[0], point[1] - origin[1]
        return {"x" + suffix: east * scale + 0.0, "y" + suffix: north * scale + 0.0}

    whole = {"letter": ".", "x": 0, "y": 0, "width": len(rows[0][1]) * scale, "depth": len(rows) * scale}
    placed = [Placed(where, at(grid.centre(cell)) | cells) for cell, (where, cells) in figures]
    heading = [f"{setting}: {value}" for setting, (_, value) in settings.items()]
    return Drawing(
        "\n".join([*heading, *(row for _, row in rows), *(f"{letter}: {says}" for letter, (_, says) in key.items())]),
        (Placed(name, whole), *placed) if as_areas else tuple(placed),
        tuple(
            Placed(f"a wall of {name}", at(start, "1") | at(end, "2") | ({"gives": kind} if kind == "half" else {}))
            for kind, start, end in straight_walls(grid, walls)
        ),
        tuple(remarks),
        scale,
    )


def with_column(drawing: Drawing, name: str, column: str, value: object) -> str:
    """The drawing's text, with one more column in the line of its key that has this name."""
    if column in ("x", "y"):
        raise RuleError(f"{name} is drawn, so its {column} cannot be set. Move it in the drawing.")
    lines = drawing.text.split("\n")
    names = [_columns(key[2], "").get("name") if (key := _KEY.fullmatch(line)) else None for line in lines]
    return "\n".join(
        f"{line}, {column} {value}" if own == name else line for line, own in zip(lines, names, strict=True)
    )


Said = dict[str, tuple[str, str]]  # where each thing is said, and what


def _parts(text: str, name: str) -> tuple[Said, Said, list[tuple[str, str]]]:
    """The settings, the key, and the other lines with their places."""
    settings, key, lines = Said(), Said(), []
    for number, line in enumerate(text.replace("…", "...").replace("\xa0", " ").split("\n"), 1):
        where, bare = f"{name}, line {number}", _bare(line)
        if found := _SETTING.fullmatch(bare) or _KEY.fullmatch(bare):
            said, word = (key, found[1]) if len(found[1]) == 1 else (settings, found[1].lower())
            if word in said:
                raise RuleError(f"{where} gives {shown(word)} a second time. Keep one.")
            said[word] = where, found[2]
        elif not _NOTE.fullmatch(bare) and line.strip(" "):
            lines.append((where, line))
    while lines and (not _bare(lines[0][1]) or _is_title(lines[0][1], key)):
        del lines[0]
    return settings, key, lines


def _is_title(line: str, key: Iterable[str]) -> bool:
    """Whether it has a word that no row could have, even with a letter mistyped."""
    known = {*_USUAL, *(letter.lower() for letter in key)}
    words = re.findall(r"[^\W\d]{4,}", line.lower())
    return ".." not in line and any(len(set(word) - known) > 1 for word in words)


def _rows(
    lines: list[tuple[str, str]], name: str, key: Said, *, staggered: bool
) -> tuple[list[tuple[str, str]], list[str]]:
    """Each row with its place, as one letter a cell; and what a result must say about how they were read."""
    from blastodds.kernels.inputs import maps

    if any("." in line for _, line in lines):
        lines = [(where, line) for where, line in lines if _bare(line) and not re.fullmatch(r"[|\s:]*-[-|\s:]*", line)]
    for where, line in lines:
        if word := next((one for one in re.findall(r"[^\W\d]{3,} +[^\W\d]{2,}|\d", line) if one not in key), None):
            advice = f'Leave out the numbers, or add a line that starts "{word}:" and says what that stands for'
            advice = advice if word.isdecimal() else 'If it is a note, start it with "//"'
            raise RuleError(f"{where} is {shown(_bare(line))}, which is no row of letters. {advice}.")
    text, remarks = maps.of_text("\n".join(line for _, line in lines), name)
    letters = ["".join(row.split()) for row in text.split("\n") if row.strip()]
    if not letters:
        raise RuleError(f"{name} has a scale but no drawing. Draw one row a line: {_LETTERS}.")
    indents = [len(row) - len(row.lstrip()) for row in text.split("\n") if row.strip()]
    if not staggered and len(set(indents[::2])) == len(set(indents[1::2])) == 1 and indents[0] + 1 == indents[1]:
        raise RuleError(
            f'{name} has staggered rows. If they are hexes, add the line "grid: hex". If not, line them up.'
        )
    limits.at_most(f"The longer side of {name}", max(len(letters), *map(len, letters)), _SIDE)
    rows = [(where, row) for (where, _), row in zip(lines, letters, strict=False)]
    for where, row in rows:
        if len(row) != len(letters[0]):
            raise RuleError(f'{where} has {len(row)} squares, and the first row {len(letters[0])}. Fill gaps with ".".')
    return rows, list(remarks)


def _contents(
    rows: list[tuple[str, str]], key: Mapping[str, tuple[str, str]]
) -> tuple[list[tuple[Any, Placed]], dict[Cell, str], list[tuple[str, Cell]]]:
    """The figures, the kind of each cell of wall, and every aim that is marked."""
    figures, walls, aims = {}, {}, []
    for down, (line, row) in enumerate(rows):
        for across, letter in enumerate(row):
            where, cell, usual = f"{line}, square {across + 1}", (across, down), letter.lower()
            # The key's capital does not stand for a small letter that has a meaning already.
            spellings = letter, usual, letter if usual in _USUAL else letter.upper()
            entry = next((key[spelling] for spelling in spellings if spelling in key), None)
            if entry or usual in _FIGURES:
                defined, says = entry or (where, _FIGURES[usual])
                meant = _FIGURES.get(usual, "enemy")
                if meant != "enemy" and not re.search(rf"\b(?:{meant}|enemy|friend)", says.lower()):
                    raise RuleError(f'{defined}: "{letter}" usually means {meant}. Say "{meant}" there, or "enemy".')
                cells = _columns(says, defined)
                if cells.pop("aim", False):
                    aims.append((where, cell))
                figures[cell] = Placed(defined, cells)
            elif usual in _WALLS:
                walls[cell] = _WALLS[usual]
            elif usual == "x":
                aims.append((where, cell))
            elif letter != ".":
                raise RuleError(
                    f'{where} is {shown(letter)}. Add a line such as "{letter}: friend, base 40mm", or use {_LETTERS}.'
                )
    return list(figures.items()), walls, aims


def _areas(
    rows: list[tuple[str, str]], key: Mapping[str, tuple[str, str]], scale: float
) -> tuple[list[tuple[Any, Placed]], dict[Cell, str]]:
    """Each oblong of one letter by its middle, with its `letter`, `key`, `width` and `depth`; and the cells of wall.

    A letter on its own that has another on two sides or more stands on that one, as a unit does in a wood.
    """
    drawn = {(x, y): letter for y, (_, row) in enumerate(rows) for x, letter in enumerate(row) if letter != "."}
    walls = {cell: _WALLS[one.lower()] for cell, one in drawn.items() if one.lower() in _WALLS and one not in key}
    drawn = {cell: letter for cell, letter in drawn.items() if cell not in walls}
    beside = {cell: [drawn[near] for near in Squares().neighbours(cell) if near in drawn] for cell in drawn}
    under = {
        cell: mode(near) for cell, near in beside.items() if drawn[cell] not in near and len(set(near)) < len(near)
    }
    areas = []
    for left in drawn | under, {cell: drawn[cell] for cell in under}:
        for (x, y), letter in list(left.items()):
            if (x, y) in left:
                wide = next(k for k in count(1) if left.get((x + k, y)) != letter)
                deep = next(k for k in count(1) if any(left.get((x + j, y + k)) != letter for j in range(wide)))
                for j, k in product(range(wide), range(deep)):
                    del left[x + j, y + k]
                _, says = key.get(letter, ("", ""))
                cells = {"letter": letter, "key": says, "width": wide * scale, "depth": deep * scale}
                areas += [((x + (wide - 1) / 2, y + (deep - 1) / 2), Placed(f"{rows[y][0]}, square {x + 1}", cells))]
    return areas, walls


def _columns(says: str, where: str) -> dict[str, Any]:
    """A line of the key, such as "friend, wounds 3, save 4+"."""
    cells: dict[str, Any] = {}
    for part in filter(
        None, (part.strip(" ;") for part in re.split(r"\t|,(?!\d|[^(){}]*[)}])|;(?=[; ]*[^\W\d]{3,}\b(?!\())", says))
    ):
        word = values.tidy(part).removeprefix("in ")
        if word in ("enemy", "friend", "friendly"):
            cells = {name: cell for name, cell in cells.items() if name != "side"}
            cells |= {} if word == "enemy" else {"side": "friend"}
        elif word in ("cover", "aim"):
            cells[word] = True
        elif (column := re.fullmatch(r"([^\W\d]+)(?: *[=:] *| +)(.+)", part)) and column[1].lower() not in ("x", "y"):
            cells[column[1].lower()] = column[2]
        else:
            raise RuleError(f'{where} says {shown(part)}. Write friend, cover, aim, or a column such as "wounds 3".')
    return cells
