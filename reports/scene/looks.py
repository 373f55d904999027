"""Colours, and how a shape is drawn. The colours are Okabe and Ito's, which colour-blind readers can tell apart."""

from typing import Any, NamedTuple

import numpy as np

INK, MUTED, RULE, FAINT = "#1f2933", "#5b6670", "#aab2ba", "#e6e9ec"
BLUE, ORANGE, RED, GREEN, WHITE = "#0072b2", "#e69f00", "#d55e00", "#009e73", "#ffffff"


class Look(NamedTuple):
    """`width` is in points, and `dashes` in widths. A shape hides those of a lower `level`."""

    fill: str = "none"
    edge: str = "none"
    width: float = 0
    dashes: tuple[float, ...] = ()
    level: float = 2


class Ramp(NamedTuple):
    """Shades from light to dark: the part from `low` to `high` of a run of evenly spaced colours."""

    colours: tuple[str, ...]
    low: float = 0
    high: float = 1

    def __call__(self, shares: Any) -> Any:
        """Red, green and blue from 0 to 1, for each share."""
        at, stops = self.low + np.asarray(shares) * (self.high - self.low), np.linspace(0, 1, len(self.colours))
        return np.stack([np.interp(at, stops, part) for part in np.array(list(map(rgb, self.colours))).T], axis=-1)


BLUES = Ramp(("#f2f8fc", "#9fd0ee", BLUE, "#08304f"))
FLAMES = Ramp(("#fff8e6", "#f7cf6b", ORANGE, RED, "#6b2100"))


def rgb(colour: str) -> list[float]:
    return [part / 255 for part in bytes.fromhex(colour[1:])]


def hexed(colour: Any) -> str:
    return "#" + bytes(round(255 * float(part)) for part in colour).hex()


def ink_on(colour: Any) -> str:
    """The colour of text that can be read on this red, green and blue."""
    return INK if 0.299 * colour[0] + 0.587 * colour[1] + 0.114 * colour[2] > 0.53 else WHITE
