"""The rows and cells of a table, and the ways in which people write a number in one."""

import datetime
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice, pairwise
from numbers import Real
from typing import NamedTuple

from blastodds.kernels import limits
from blastodds.kernels.errors import RuleError, listed, shown
from blastodds.kernels.inputs.values import DASHES, UNITS, Percentage, plain_signs

UNIT = f"(?:{'|'.join(UNITS.values())}|hex|hexes|squares?)"
# "#1" may be a figure's name, "#," heads a column of row numbers, and "#N/A" is a formula's result.
COMMENT = re.compile(r"//|#(?![\d,;\t|]|N/A|[A-Z/0]+[!?])")
HEAD_ROWS = 100  # in which the headings are looked for

_BLANKS = str.maketrans(dict.fromkeys("\xa0\u2007\u2009\u202f", " ") | dict.fromkeys("\u200b\u200e\u200f\ufeff", ""))
_NUMBER = re.compile(rf"([-+{DASHES}]?)([.,]?\d[\d.,]*(?:[eE][-+]?\d+)?)( ?(?:[^\W\d]+\.?|[\"″”'%°]))?")
_PERCENT = re.compile(r"%|per ?cent(?:age)?|pct", re.IGNORECASE)
_DEGREES = re.compile(r" ?(?:°|º|deg\.?|degrees?)", re.IGNORECASE)
# Without brackets, a unit that is also a word, such as "in" or "square", is part of the name.
_BARE_UNIT = re.compile(
    r"(.*?\w)(?:[ _,/]+(?:in[ _])?([cm]m|(?:centi|milli)?met(?:re|er)s|inches|ft|feet|yards|per ?cent|pct)"
    r"|(?:[ _,/]+in)?[ _,/]*(%))",
    re.IGNORECASE,
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_SPACED_THOUSANDS = re.compile(r"[-+−]?\d{1,3}(?: \d{3})+(?:[.,]\d+)?")
_DECIMAL_COMMA = re.compile(r"\d*,\d+(?:[eE][-+]?\d+)?")
_MILLIONS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})+")
_AMOUNT_END = re.compile(r"(?<=[\d½¼¾)}!])(?=[,;] |$)")
_BOTH_MARKS = re.compile(r"\d{1,3}(?:(?:\.\d{3})+,|(?:,\d{3})+\.)\d+")
_FORMULA_ERROR = re.compile(r"#(?:N/A|NAME\?|(?:DIV/0|NULL|NUM|REF|VALUE|SPILL)!)")

DATE_ADVICE = "Spreadsheets turn a range such as 2-3 into a date. Format the cells as text, and type it again."


class BadCell(NamedTuple):
    """A cell that is an error if the table needs it, though harmless in a title or on another sheet."""

    complaint: str


def refuse_bad(cell: object, what: str) -> None:
    if isinstance(cell, BadCell):
        raise RuleError(f"{what} {cell.complaint}")


class Row(NamedTuple):
    """`cells` has None for an empty cell. `spans` says where each one sits in a line that is aligned with spaces.

    A cell that is merged across columns is in the first of them, and in `merged` at the position of each other one.
    `masked` says how a workbook plays the row down, as "hidden" or "struck out". `sums` says that a formula in it
    adds up or averages the cells above. `is_ours` says that we wrote the row, as one of a table's own.
    """

    number: int
    cells: list[object]
    spans: list[tuple[int, int]] | None = None
    merged: Mapping[int, object] | None = None
    is_comment: bool = False
    masked: str = ""
    sums: bool = False
    is_ours: bool = False

    @property
    def filled(self) -> list[object]:
        return [cell for cell in self.cells if cell is not None]

    @property
    def places(self) -> list[int]:
        """The position of each cell that is filled."""
        return [at for at, cell in enumerate(self.cells) if cell is not None]

    @property
    def gaps(self) -> list[int]:
        """In a line that is aligned with spaces, how many lie between each cell and the next."""
        return [start - end for (_, end), (start, _) in pairwise(self.spans or ())]

    def at(self, position: int) -> object:
        return self.cells[position] if position < len(self.cells) else None

    def cut(self, *positions: int) -> "Row":
        """The row with only these cells, in this order."""
        return Row(self.number, [self.at(position) for position in positions], masked=self.masked)

    def unmerged(self, positions: Iterable[int]) -> "Row":
        """The row with each of these positions filled from any cell that is merged across it."""
        if not self.merged:
            return self
        wanted = self.merged.keys() & set(positions)
        return self._replace(cells=[self.merged[at] if at in wanted else cell for at, cell in enumerate(self.cells)])


class Grid:
    """One sheet, or one way of splitting a text, without blank rows. Only its `head` is read until it is chosen.

    Rows that start with a comment mark are set aside in `comments` as they are met. `remarks` are sentences about the
    whole sheet, for the result to repeat. `take` is the user's word on masked rows: "all", "visible" or nothing.
    """

    def __init__(
        self, file: str, rows: Iterable[Row], *, sheet: str = "", remarks: Iterable[str] = (), take: str = ""
    ) -> None:
        self.name = f"{file}, sheet {shown(sheet)}" if sheet else file
        self.file, self.sheet, self._remarks, self._take = file, sheet, list(remarks), take
        self.comments: list[Row] = []
        self.left_out: list[Row] = []
        self._rest = self._sorted_out(rows)
        self.head = list(islice(self._rest, HEAD_ROWS))

    def _sorted_out(self, rows: Iterable[Row]) -> Iterator[Row]:
        for row in rows:
            if row.masked and self._take == "visible":
                self.left_out.append(row)
            elif row.filled and row.is_comment:
                self.comments.append(row)
            elif row.filled:
                yield row

    def rows(self) -> list[Row]:
        rows = list(chain(self.head, islice(self._rest, limits.SHEET_ROWS + 1)))
        check_length(self.name, len(rows) - HEAD_ROWS)
        return rows

    def where(self, row: Row) -> str:
        return f"{self.name}, row {row.number}" if row.number else self.name

    def remarks(self, used: Iterable[Row]) -> list[str]:
        """What a result must say about the sheet. Masked rows may be retired or only filtered, so the user must say."""
        masked = [row for row in used if row.masked] or self.left_out
        told = self._remarks
        if masked:
            how = f"{rows_are(masked)} {listed(dict.fromkeys(row.masked for row in masked), 'or')}"
            if not self._take:
                names = [shown(row.filled[0]) for row in masked[:5] if isinstance(row.filled[0], str)]
                file = self.file + f":{self.sheet}" * bool(self.sheet)
                raise RuleError(
                    f"In {self.name}, {how}{f' ({listed(names)})' * bool(names)}. To leave such rows out, give the "
                    f'file as "{file} (visible rows)". To count them, give it as "{file} (all rows)".'
                )
            told = [f"{how}, and {'counted' if self._take == 'all' else 'left out'}.", *told]
        return [f"In {self.name}, {remark}" for remark in told]

    def drawn(self) -> list[Row]:
        """Every row down to the last that is used, blank or not, as a map or a drawing needs them."""
        rows = {row.number: row.unmerged(range(len(row.cells))) for row in [*self.rows(), *self.comments]}
        gone = {row.number for row in self.left_out}
        return [rows.get(number, Row(number, [None, None])) for number in range(1, max(rows) + 1) if number not in gone]


def rows_are(rows: list[Row]) -> str:
    """As in "row 3 is" or "rows 3 and 5 are"."""
    numbers = listed((row.number for row in rows), most=6)
    return f"rows {numbers} are" if len(rows) > 1 else f"row {rows[0].number} is"


def check_length(name: str, rows: int) -> None:
    if rows > limits.SHEET_ROWS:
        raise RuleError(f"{name} is over the limit of {limits.SHEET_ROWS:,} rows. Keep only the rows needed.")


def tidy(cell: object) -> object:
    """A cell with its text stripped, or None if there is nothing in it."""
    if isinstance(cell, str):
        text = (cell if cell.isascii() else cell.translate(_BLANKS)).strip()
        if _FORMULA_ERROR.fullmatch(text):
            return BadCell(f"is {text}. Mend the formula, or type the value in.")
        return text or None
    if type(cell).__name__ in ("NAType", "NaTType"):
        return None
    if type(cell).__module__ == "numpy" and getattr(cell, "ndim", 1) == 0:
        cell = cell.item()  # type: ignore[attr-defined]
    if isinstance(cell, datetime.date | datetime.time):
        return BadCell(f"is a date or time ({str(cell).removesuffix(' 00:00:00')}). {DATE_ADVICE}")
    return None if isinstance(cell, float) and cell != cell else cell


def is_number(cell: object) -> bool:
    """Whether the cell is a number, with or without a unit."""
    return bool(_NUMBER.fullmatch(cell)) if isinstance(cell, str) else isinstance(cell, Real)


def split_unit(heading: object) -> tuple[str, str]:
    """A heading such as "base (mm)", "base_mm" or "hit %" as its name and its unit."""
    text = plain_signs(str(heading)).rstrip(" :*")
    name, *rest = re.split(r"[(\[]", text, maxsplit=1)
    if rest and text.endswith((")", "]")):
        name, unit = name.strip(), re.sub(r"^in +", "", rest[0][:-1].strip())
    elif bare := len(text) < 100 and _BARE_UNIT.fullmatch(text):
        name, unit = bare[1], bare[2] or bare[3]
    else:
        return text, ""
    return name, "%" if _PERCENT.fullmatch(unit) else "" if _DEGREES.fullmatch(unit) else unit


def small_percentages(cells: Iterable[object]) -> bool:
    """Whether the bare numbers under a heading of percent are all so small that they may be shares of 1 instead."""
    bare = [str(cell).replace(",", ".") for cell in cells if cell is not None and not isinstance(cell, Percentage)]
    numbers = [float(text) for text in bare if re.fullmatch(r"\d*\.?\d+", text, re.ASCII)]
    return any(0 < number < 1 for number in numbers) and max(numbers) <= 1


def decimal_mark(cells: Iterable[object]) -> str:
    """A comma if any cell has one that can only be a decimal one; failing that, such a point; or else nothing."""
    numbers = (_NUMBER.fullmatch(cell) for cell in cells if isinstance(cell, str) and ("," in cell or "." in cell))
    sure = (found[2] for found in numbers if found and not _THOUSANDS.fullmatch(found[2]))
    marks = {found[1] for digits in sure if (found := re.fullmatch(r"\d*([.,])\d+(?:[eE][-+]?\d+)?", digits))}
    return min(marks, default="")


def value(cell: object, what: str, *, unit: str = "", mark: str = "", whole: bool = False) -> object:
    """The cell with a decimal point, and with its column's unit if it has none. `what` names it in an error.

    `mark` is the table's decimal mark, if that is known. `whole` says that the column holds no thousandths.
    """
    refuse_bad(cell, what)
    if isinstance(cell, Percentage):
        return float(cell)
    if not isinstance(cell, str):
        return f"{cell} {unit}" if unit and isinstance(cell, Real) and not isinstance(cell, bool) else cell
    if not (found := _NUMBER.fullmatch(cell.replace(" ", "") if _SPACED_THOUSANDS.fullmatch(cell) else cell)):
        is_length = any(re.fullmatch(spellings, unit, re.IGNORECASE) for spellings in UNITS.values())
        return _AMOUNT_END.sub(f" {unit}", cell) if is_length else cell  # a roll, a fraction or a list
    sign, digits, own_unit = found.groups("")
    if _MILLIONS.fullmatch(digits):
        digits = re.sub("[.,]", "", digits)
    elif _THOUSANDS.fullmatch(digits) and digits[-4] != (mark or ("" if whole else ".")):
        units, part = digits[:-4], digits[-3:]
        if not (whole and (mark or digits[-4] == ",")):
            decimal = f"{units}.{part.rstrip('0') or '0'}" if part.endswith("0") else f"{units}.{part}0"
            raise RuleError(f"{what} is {shown(cell)}, which could mean two things. Write {units}{part} or {decimal}.")
        digits = units + part
    if _BOTH_MARKS.fullmatch(digits):
        digits = digits.replace("." if digits.rfind(",") > digits.rfind(".") else ",", "")
    if _DECIMAL_COMMA.fullmatch(digits):
        digits = digits.replace(",", ".")
    if _DEGREES.fullmatch(own_unit):
        return sign + digits
    return sign + digits + (own_unit or (f" {unit}" if unit else ""))


def may_be_thousandths(cells: Iterable[object]) -> bool:
    """Whether a column of whole numbers may have been written to three places, as 2,000 for 2."""
    return all(str(cell).endswith((",000", ".000")) for cell in cells if cell is not None)
