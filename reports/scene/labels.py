"""The words on a picture: figures cut short, small print, and how much room text takes."""

import textwrap
import unicodedata

from blastodds.analysis.results.run import Run
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.rounding import fixed, places_for
from blastodds.reports.text.tables import width_of

CHANCE = Estimate(0, 0, 0, is_chance=True)  # for an axis of chances
LETTER = 0.58  # the width of an average letter, as a share of the font's size


def text_width(text: str) -> float:
    """About how wide its longest line is, as a multiple of the font's size."""
    return max(map(width_of, text.split("\n"))) * LETTER


def wrapped(text: object, width: int, lines: int = 4) -> str:
    """Text broken into lines of so many letters. Control characters, which SVG cannot hold, become spaces."""
    plain = "".join(" " if unicodedata.category(c) in ("Cc", "Cs") or c in "\ufffe\uffff" else c for c in str(text))
    width = max(width * len(plain) // max(width_of(plain), 1), 4)
    broken = textwrap.wrap(plain, width, break_on_hyphens=False)
    return "\n".join(broken[:lines]) + "…" * (len(broken) > lines)


def method(run: Run, intervals: str = "", *, count: str = "") -> str:
    """Small print on how the figures were got. `intervals` is what shows them, such as "Whiskers"."""
    if run.method == "exact":
        return "Exact."
    count = count or f"{run.trials:,} trials"
    return f"Simulated, {count}." + (f" {intervals} are 95% intervals." if intervals else "")


def example(run: Run, trial: int) -> str:
    return f"Trial {trial} of seed {run.seed}: an example, which may not be typical."


def terse(figure: Estimate) -> str:
    """A figure for a place with no room for its margin, so it loses any digit that could be out by 2 or more.

    A chance very near 0% or 100% is given as a rounder bound, which is still true.
    """
    if figure.is_chance and 0 < figure.high < 0.001:
        return "<0.1%"
    if figure.is_chance and 0.999 < figure.low < 1:
        return ">99.9%"
    if figure.margin > 0 and not figure.is_difference:
        times, sign = (100, "%") if figure.is_chance else (1, "")
        value, places = times * figure.value, places_for(5 * times * figure.margin)
        if places >= 0 and min(abs(value), 100 - value if figure.is_chance else 1e9) >= 10**-places:
            return fixed(value, places) + sign
    return figure.short.replace("under ", "<").replace("over ", ">").removesuffix(f" {figure.unit}")


def whole_percent(chance: Estimate) -> str:
    """A map is read at a glance, so it has whole percents. The tables have the other digits."""
    if 0 < chance.high < 0.01:
        return "<1%"
    if 0.99 < chance.low < 1:
        return ">99%"
    text = terse(chance)
    return f"{fixed(100 * chance.value, 0)}%" if "." in text and 0.005 < chance.value < 0.995 else text
