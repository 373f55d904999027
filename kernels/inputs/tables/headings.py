"""Matches headings, however they are spelt, to the columns that a table may have."""

import re
from collections.abc import Collection, Mapping, Sequence

from blastodds.kernels.inputs.tables.cells import split_unit
from blastodds.kernels.inputs.values import tidy

_OTHER_HEADINGS = {
    "name": ("label", "model name", "figure name", "unit name", "model", "figure", "miniature"),
    "side": ("team",),
    "armour": ("armor",),
    "column": ("col",),
    "base": ("base size",),
}
COSTS = "points", "cost", "pts", "price", "points cost", "point cost", "pts cost", "points value", "credits"
_WEAPON_HEADINGS = {
    "hit": ("to hit", "hit on", "hits on", "hit roll", "to hit roll", "hit chance", "chance to hit", "bs", "ws"),
    "chain": ("to wound", "wound roll", "to wound roll", "wounds on", "wound on", "wound", "wnd"),
    "ap": ("armour piercing", "armor piercing", "armour penetration", "armor penetration", "rend"),
    "damage": ("dmg", "dam", "damage roll", "damage dice", "dmg dice", "base damage", "d"),
    "strength": ("str", "s"),
    "shots": ("rate of fire", "rof"),
    "attacks": ("atk", "att", "atks", "shots", "rate of fire", "rof", "a"),
    "drift": ("scatter", "deviation"),
    "template": ("template size", "blast template", "blast diameter"),
    "radius": ("blast radius",),
    "range": ("rng", "max range"),
    "kill": ("to kill", "kill chance"),
}
_TARGET_HEADINGS = {
    "wounds": ("hit points", "hp", "health", "w"),
    "hp": ("hit points", "health"),
    "toughness": ("tough", "t"),
    "save": ("sv", "armour save", "armor save", "saving throw"),
    "invulnerable": ("invulnerable save", "invuln", "invul", "inv"),
    "ward": ("ward save", "feel no pain", "fnp"),
}
STAT_LINES = {"weapons": _WEAPON_HEADINGS, "units": _TARGET_HEADINGS}


def _letters(heading: object) -> str:
    return re.sub(r"[\s_*:?.\-]", "", tidy(heading).casefold())


def _name_rank(heading: object, nouns: Collection[str]) -> int:
    """How surely a heading such as "Siege weapon" or "itemName" is over the names: the less the surer, up to 4."""
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", split_unit(heading)[0])
    words = [word.removesuffix("s") for word in re.findall(r"[^\W_]+", text.casefold())]
    if not 0 < len(words) <= 4:
        return 4
    has_noun, ends_in_name = any(noun in word for noun in nouns for word in words), words[-1].endswith("name")
    has_name = ends_in_name or "name" in words
    return [has_noun and has_name, words[-1] in nouns, has_name, has_noun, True].index(True)


class Columns:
    """The names of a table's columns, and the other headings that people give them.

    `nouns` say what a row is, such as "weapon". `others` has more headings for some columns. `told` is the user's own
    word on some headings: the column that each is, or None for one to be left out.
    """

    def __init__(
        self,
        names: Collection[str],
        nouns: Collection[str] = (),
        others: Mapping[str, Sequence[str]] = {},
        told: Mapping[str, str | None] = {},
    ) -> None:
        self.names, self._nouns = list(names), nouns
        self._own = {_letters(name): name for name in names}
        self._told = {_letters(heading): name for heading, name in told.items()}
        others = {**_OTHER_HEADINGS, **others, "name": (*nouns, *_OTHER_HEADINGS["name"])}
        prefixed = {noun + letters: name for noun in nouns for letters, name in self._own.items()}  # "Weapon cost"
        self._others = prefixed | {
            prefix + _letters(other): name
            for name in others
            if name in names
            for other in others[name]
            for prefix in ("", *(nouns if name != "name" else ()))
            if name != "name" or f"{_letters(other)}s" not in self._own  # beside "models", "model" may mean that
        }

    def _spellings(self, heading: object) -> list[str]:
        return [] if heading is None else [_letters(heading), _letters(split_unit(heading)[0])]

    def is_told(self, heading: object) -> bool:
        return any(letters in self._told for letters in self._spellings(heading))

    def named(self, heading: object) -> str | None:
        """The column that the user says the heading is, or whose own name it is, with or without a unit."""
        known = self._told if self.is_told(heading) else self._own
        return next((known[letters] for letters in self._spellings(heading) if letters in known), None)

    def of(self, headings: Sequence[object]) -> list[str | None]:
        """The column under each heading, or None. If a column's own heading is absent, the likeliest other serves."""
        found = [self.named(heading) for heading in headings]
        claimed = {name for heading, name in zip(headings, found, strict=True) if self.is_told(heading)}
        free = {}
        for at, heading in enumerate(headings):
            if heading is not None and not self.is_told(heading):
                if found[at] is None:
                    free[at] = _letters(split_unit(heading)[0])
                elif found[at] in claimed:
                    found[at] = None
        order = list(self._others)
        for at in sorted((at for at in free if free[at] in self._others), key=lambda at: order.index(free[at])):
            if (name := self._others[free.pop(at)]) not in found:
                found[at] = name
        if "name" in self.names and "name" not in found:
            ranks = {at: _name_rank(headings[at], self._nouns) for at in free if self._nouns}
            ranks |= {at: 3 for at in free if free[at] == "id"}
            if ranks and ranks[best := min(ranks, key=ranks.__getitem__)] < 4:
                found[best] = "name"
        return found

    def unit(self, heading: object) -> str:
        """The heading's unit, unless that is part of the column's own name, as in "range_cm"."""
        return "" if _letters(heading) in self._own else split_unit(heading)[1]
