"""Users' words on a chart: measured, and in fonts that have their letters."""

from functools import cache

from matplotlib import font_manager

from blastodds.reports.scene.labels import LETTER, text_width

FONT = "DejaVu Sans"  # comes with matplotlib, so every machine has it


def letters(inches: float, size: float) -> int:
    """How many letters of a font size fit in a width."""
    return max(int(72 * inches / (LETTER * size)), 1)


def inches(text: str, size: float) -> float:
    """About how wide the text's longest line is."""
    return text_width(text) * size / 72


@cache
def _alphabet(path: str) -> frozenset[int]:
    try:
        return frozenset(font_manager.get_font(path).get_charmap())
    except (OSError, RuntimeError):  # such as a font of coloured emoji
        return frozenset()


def fonts_for(text: str) -> list[str]:
    """Our font, then installed ones for the letters that it lacks. If none has a letter, matplotlib warns."""
    fonts = [FONT]
    if text.isascii():
        return fonts
    lacking = set(map(ord, text.replace("\n", ""))) - _alphabet(font_manager.findfont(FONT))
    upright = (font for font in font_manager.fontManager.ttflist if font.style == "normal" and font.weight == 400)
    for font in sorted(upright, key=lambda font: ("Sans" not in font.name, "Mono" in font.name, font.name)):
        if not lacking:
            break
        if not font.name.startswith("Last Resort") and (found := lacking & _alphabet(font.fname)):
            fonts.append(font.name)
            lacking -= found
    return fonts
