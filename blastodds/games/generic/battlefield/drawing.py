"""What the letters of a drawn table mean. The reader has found its walls, and cut the rest into oblongs."""

from collections.abc import Sequence

import blastodds as bo
from blastodds.games.burning_terrain.burning import Terrain
from blastodds.games.generic.battlefield.rows import Area, Piece, Place, Unit
from blastodds.games.generic.battlefield.table import Table
from blastodds.games.generic.battlefield.weapons import key_of

USUAL = {"x": "objective", "X": "objective", "c": "cover", "n": "normal", "f": "flammable"}
USUAL |= {"C": "cover, alight", "N": "normal, alight", "F": "flammable, alight"}
TERRAIN = {"normal", "flammable", "alight", "cover"}
WORDS = {*TERRAIN, "objective", "waypoint"}


def read_drawing(n: Table, units: Sequence[Unit]) -> list[Place]:
    """Add what is drawn to the table, and place the units that have no x and y. The result is the waypoints."""
    if not n.table:
        return []
    whole, *areas = n.table
    n.table_width, n.table_depth = n.table_width or whole.width, n.table_depth or whole.depth
    waypoints: list[Place] = []
    placed: dict[int, Area] = {}
    for area in areas:
        if unit := unit_of(area, units):
            if other := placed.get(id(unit)):
                raise bo.RuleError(f"{area}: {unit.name} is drawn a second time, after {other}. Keep one.")
            placed[id(unit)] = area
            unit.x, unit.y = area.x if unit.x is None else unit.x, area.y if unit.y is None else unit.y
            continue
        name, words = meaning_of(area)
        cells = {"name": name, "x": area.x, "y": area.y, "_where": str(area)}
        if "waypoint" in words:
            waypoints += [Place(**cells | {"name": name or area.letter})]
        if "objective" in words:
            n.objective += [Place(**cells)]
        if words & TERRAIN:
            kind = {"terrain": Terrain("flammable" in words), "alight": "alight" in words, "cover": "cover" in words}
            n.pieces += [Piece(**cells, **kind, width=area.width, depth=area.depth)]
    return waypoints


def unit_of(area: Area, units: Sequence[Unit]) -> Unit | None:
    """The unit that the key names, or else the only one whose name starts with a letter that has no other meaning."""
    if area.key:
        return next((unit for unit in units if key_of(unit.name) == key_of(area.key).removeprefix("name ")), None)
    found = [unit for unit in units if key_of(unit.name).startswith(area.letter.casefold())]
    if found and area.letter in USUAL and any(unit.x is None for unit in found) and area.letter.isupper():
        raise bo.RuleError(
            f'{area} is "{area.letter}", which may be {found[0].name}. Add a line "{area.letter}: {found[0].name}", '
            f'or "{area.letter}: {USUAL[area.letter]}".'
        )
    return found[0] if len(found) == 1 and area.letter not in USUAL else None


def meaning_of(area: Area) -> tuple[str, set[str]]:
    """The name that the key gives it, and the words that say what it is."""
    parts = [part.strip() for part in (area.key or USUAL.get(area.letter, "")).replace("\t", ",").split(",")]
    names = [part[5:].strip() for part in parts if key_of(part).startswith("name ")]
    words = {key_of(part) for part in parts if part and not key_of(part).startswith("name ")}
    if not words or words - WORDS:
        what = f'"{area.letter}", which stands for "{area.key}"' if area.key else f'"{area.letter}"'
        raise bo.RuleError(
            f"{area} is {what}. Give it a line with a unit's name, or with some of normal, flammable, alight, cover, "
            f'objective and waypoint, as in "{area.letter}: flammable, cover, name Wood".'
        )
    return "".join(names[-1:]), words
