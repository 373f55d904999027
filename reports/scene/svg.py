"""A scene as SVG elements, each a tag, its attributes and any text, which a page's script only has to place."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from blastodds.reports.scene.looks import WHITE, Look, hexed
from blastodds.reports.scene.page import Page
from blastodds.reports.scene.shapes import Box, Disc, Entry, Label, Marks, Paths, Pixels, Scene, Tiles

Element = tuple[str, dict[str, Any], str]
_WIDTH, _HEIGHT = 250, 300  # points, at which the labels can still be read on a phone
_UNITS = 10  # to a point, so that places can be whole numbers
_CORNERS = {"^": (3, 0), "v": (3, 0.5), "s": (4, 0.5), "D": (4, 0), "*": (10, 0)}  # how many, and how far turned


class _Phone(Page):
    is_light = True

    def fit(self, box: Box, largest: float = math.inf, **_key_room: float) -> float:
        """Its key is set apart from it."""
        return min(_WIDTH / (box[1] - box[0]), _HEIGHT / (box[3] - box[2]), largest)


PAGE = _Phone(_WIDTH / 72)


def drawn(scene: Scene) -> dict[str, Any]:
    """Its `elements` in order within its `box`, its `key` as a swatch and words for each entry, and its words."""
    (west, east, south, north), step = scene.box, _UNITS * scene.scale * np.array([1, -1])
    shapes = [shape for shape in scene.shapes if not isinstance(shape, Pixels)]
    elements = [one for shape in sorted(shapes, key=lambda one: one.look.level) for one in _elements(shape, step)]
    notes = list(scene.notes)
    if scene.shades:
        most = scene.shades.most
        notes.append(f"Darker is more, up to {f'{most:.0%}' if scene.shades.like.is_chance else f'{most:.2g}'}.")
    wide = (_WIDTH + 10) * _UNITS
    return {
        "title": scene.title.capitalize(),
        "note": " ".join(notes),
        "box": np.rint(
            [((west + east) * step[0] - wide) / 2, north * step[1], wide, (north - south) * step[0]]
        ).tolist(),
        "elements": elements + [one for label in scene.labels for one in _text(label, step)],
        "key": [(_swatch(entry), entry.words) for entry in scene.key],
    }


def _path(d: str, look: Look) -> Element:
    how: dict[str, Any] = {"d": d, "fill": look.fill}
    if look.width:
        how |= {"stroke": look.edge, "stroke-width": round(_UNITS * look.width, 1)}
    if look.dashes:
        how["stroke-dasharray"] = " ".join(f"{_UNITS * look.width * dash:.0f}" for dash in look.dashes)
    return "path", how, ""


def _line(points: Any) -> str:
    return "M" + " ".join(map(str, np.rint(points).astype(int).ravel().tolist()))


def _mark(symbol: str, x: float, y: float, radius: float) -> str:
    x, y, r = round(x), round(y), max(round(radius), 1)
    if symbol == "o":
        return f"M{x - r} {y}a{r} {r} 0 1 0 {2 * r} 0a{r} {r} 0 1 0 {-2 * r} 0"
    if symbol == "+":
        return f"M{x - r} {y}h{2 * r}M{x} {y - r}v{2 * r}"
    if symbol == "X":
        corners = np.outer(1j ** np.arange(4), [1 + 0.5j, 0.5 + 1j, 0.5j]).ravel() * r
        return _line(np.column_stack([x + corners.real, y + corners.imag])) + "Z"
    count, turned = _CORNERS[symbol]
    corners = np.exp(2j * np.pi * (np.arange(count) + turned) / count) * r
    corners[1::2] *= 0.4 if symbol == "*" else 1
    return _line(np.column_stack([x + corners.imag, y - corners.real])) + "Z"


def _elements(shape: Paths | Tiles | Disc | Marks, step: Any) -> Iterator[Element]:
    match shape:
        case Paths(paths, look):
            yield _path("".join(_line(one * step) for one in paths), look)
        case Tiles(outlines, fills, look):
            for outline, fill in zip(outlines, fills, strict=True):
                yield _path(_line(outline * step) + "Z", look._replace(fill=hexed(fill)))
        case Disc((x, y), radius, look):
            yield _path(_mark("o", x * step[0], y * step[1], radius * step[0]), look)
        case Marks(points, sizes, symbol, look):
            each = zip((points * step).tolist(), sizes.tolist(), strict=True)
            yield _path("".join(_mark(symbol, x, y, _UNITS * size / 2) for (x, y), size in each), look)


def _text(label: Label, step: Any) -> Iterator[Element]:
    size, gap, (x, y) = _UNITS * label.size, _UNITS * label.gap, label.at * step
    east, south = {"below": (0, gap + size / 2), "above": (0, -gap - size / 2), "right": (gap, 0)}.get(
        label.side, (0, 0)
    )
    how: dict[str, Any] = {"x": round(x + east), "font-size": round(size), "fill": label.colour}
    how["text-anchor"] = "start" if label.side in ("above", "right") else "middle"
    how |= {"stroke": WHITE, "stroke-width": round(size / 4)} if label.side else {}
    for number, line in enumerate(label.text.split("\n")):
        yield "text", how | {"y": round(y + south + 1.1 * size * number)}, line


def _swatch(entry: Entry) -> Element:
    """In a box from -100 to 100 across, and -70 to 70 down."""
    fixed = {"line": "M-95 0H95", "area": "M-90 -45H90V45H-90Z"}
    return _path(fixed.get(entry.symbol) or _mark(entry.symbol, 0, 0, 50), entry.look)
