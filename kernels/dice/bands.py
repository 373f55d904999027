"""The rows of a look-up table: which rolls each one covers."""

import math
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from blastodds.kernels.inputs import values


class Band(NamedTuple):
    """The rolls from `low` to `high` give `result`. An open end is infinite."""

    low: float
    high: float
    result: Any

    @property
    def label(self) -> str:
        if self.high == math.inf:
            return f"{self.low}+"
        if self.low == -math.inf:
            return f"{self.high} or less"
        return str(self.low) if self.low == self.high else f"{self.low}{'-' if self.low >= 0 else ' to '}{self.high}"


_UP = r"\+|(?:or|and|&) (?:more|higher|over|above|greater|up)"
_DOWN = r"-|(?:or|and|&) (?:less|lower|under|below|fewer)"
_SPANS = (
    (r"(N)(?:\.0)?", lambda only: (only, only)),
    (r"(-\d{1,15})-(-\d{1,15})", lambda low, high: (low, high)),  # the second mark is a minus, not part of a long dash
    (r"(N) ?(?:--?|~|\.\.\.?|…|to) ?(N)", lambda low, high: (low, high)),
    (rf"(?:(N) ?(?:{_UP})|(?:>=|≥|at least) ?(N))", lambda low: (low, math.inf)),
    (rf"(?:(N) ?(?:{_DOWN})|(?:<=|≤|up to|at most) ?(N))", lambda high: (-math.inf, high)),
    (r"(?:>|over|above|more than) ?(N)", lambda low: (low + 1, math.inf)),
    (r"(?:<|under|below|less than) ?(N)", lambda high: (-math.inf, high - 1)),
    (r"(\d{1,15}) ?- ?(\d{1,15})\+", lambda low, high: (low, math.inf if low <= high else -1)),
)


def spans(rolls: object) -> list[tuple[float, float]]:
    """The runs of rolls in "2-3", "15+" or "2, 5, 8"."""
    if isinstance(rolls, range) and rolls.step == 1:
        rolls = f"{rolls.start} to {rolls.stop - 1}"
    elif isinstance(rolls, tuple):
        rolls = ",".join(map(str, rolls))
    parts = re.split(r",? (?:or|and|&) (?=\d)|[,;]", values.tidy(rolls))
    return [_span(part.strip()) for part in parts]


def _span(text: str) -> tuple[float, float]:
    if wrapped := re.fullmatch(r"(0*[1-9]\d{0,3}) ?(?:-|to) ?(0{1,4})", text, re.ASCII):  # as in 91-00, or 9-0
        text = f"{wrapped[1]}-1{wrapped[2]}"
    for pattern, ends in _SPANS:
        if typed := re.fullmatch(pattern.replace("N", r"[-+]?\d{1,15}"), text, re.ASCII):
            low, high = ends(*(int(number) for number in typed.groups() if number))
            if low <= high:
                return low, high
    raise values.Unreadable('Write rolls such as 4, "2-3", "15+" or "2, 5, 8", lowest first.')


def with_zero_on_top(bands: Sequence[Band], totals: Sequence[int]) -> list[Band]:
    """The rows, with 0 as the 10 of a D10, or 00 as the 100 of a D100, if no other row is for that roll."""
    top = len(totals)
    if top not in (10, 100, 1000) or (totals[0], totals[-1]) != (1, top) or any(band.high >= top for band in bands):
        return list(bands)
    moved = []
    for band in bands:
        if band.low == 0:
            moved.append(Band(top, top, band.result))
        if (band.low, band.high) != (0, 0):
            moved.append(band._replace(low=band.low or 1))
    return moved
