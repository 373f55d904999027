"""Which of a rule's numbers and fields make up its board, and which outcomes are harm to whom.

A rule declares these with `board=`. This is the one place that knows the usual names, which serve where it does not.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import NamedTuple

from blastodds.kernels.errors import RuleError, refuse_unknown, shown, suggestion
from blastodds.kernels.model.numbers import Numbers
from blastodds.kernels.model.state import State

_POINTS = [f"{point}_{axis}" for point in ("aim", "thrower", "shooter", "target") for axis in "xy"]
_TEMPLATE = "radius", "template", "template_shape", "template_width", "template_angle", "template_facing", "caught"
_CLOUD = "smoke_length", "smoke_width", "smoke_size"
_TABLE = "figures", "spacing", "walls", "blocks", "grid", "cells"
NUMBERS = *_TABLE, "distance", "shots", "turns", *_POINTS, *_TEMPLATE, *_CLOUD
FIELDS = "x", "y", "enemy_casualties", "friendly_casualties"
# A battle's roles have no usual names. Its tables and numbers; then its fields, by the table that they are kept for.
_OF_BATTLE = "units", "pieces", "objectives", "guns", "markers", "table_width", "table_depth"
_NEEDED = "unit_x", "unit_y", "left"
_LIVE = "live", "marker_x", "marker_y", "thrown_from_x", "thrown_from_y", "thrown_at", "diver"
_KEPT_FOR = {
    "units": (*_NEEDED, "fled", "shot_down", "shaken", "pinned", "ran", "target", "obscured"),
    "markers": (*_LIVE, "cloud", "cloud_x", "cloud_y"),
    "pieces": ("heat", "has_burnt"),
    "": ("winner", "blast_x", "blast_y", "goes_off", "breeze_x", "breeze_y"),
}
_LISTS = "harm", "enemy", "friendly", "aim_instead"  # the roles that several names can fill
_ENEMY, _FRIENDLY = "enemy_", "friendly_"
_HARM = frozenset(
    {"casualties", "casualty", "killed", "kills", "dead", "losses", "damage", "wounds", "wounded", "injured", "burnt"}
    | {"crew_killed", "thrower_killed", "thrower_injured", "cover_damage", "object_damage", "harmful_turns"}
)


class Harm(NamedTuple):
    """The outcomes of which more is worse for the enemy, for friends, and for somebody on no named side."""

    enemy: tuple[str, ...]
    friendly: tuple[str, ...]
    unsided: tuple[str, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return *self.enemy, *self.friendly, *self.unsided


@dataclass(frozen=True)
class Roles:
    """What the rule declared: the name that fills a role, and the `lists` of those that several fill."""

    renamed: Mapping[str, str] = field(default_factory=dict)
    lists: Mapping[str, tuple[str, ...]] = field(default_factory=dict)

    def __getitem__(self, role: str) -> str:
        assert role in NUMBERS or role in FIELDS
        return self.renamed.get(role, role)

    @property
    def aim_instead(self) -> tuple[str, ...]:
        """The numbers from which `prepare` works out the aim, unless they are none."""
        return self.lists.get("aim_instead", ("aim_column", "aim_row"))

    def pairs(self, outcomes: Collection[str]) -> dict[str, tuple[str, str]]:
        """By what they count, an outcome for the enemy and its twin for friends. Either may be one that it lacks."""
        found = {"casualties": (self["enemy_casualties"], self["friendly_casualties"])}
        if self.lists.keys() & {"enemy", "friendly"}:
            listed = zip_longest(self.lists.get("enemy", ()), self.lists.get("friendly", ()), fillvalue="")
            own = {pair[0] or pair[1]: pair for pair in listed}
            return own if self.renamed.keys().isdisjoint(FIELDS[2:]) else found | own
        sided = (name for name in outcomes if name.startswith((_ENEMY, _FRIENDLY)) and name not in found["casualties"])
        return found | {
            what: (_ENEMY + what, _FRIENDLY + what) for name in sided if (what := name.partition("_")[2]) not in found
        }

    def harm(self, outcomes: Collection[str]) -> Harm:
        """Each side's casualties come first."""
        enemy, friendly = (tuple(dict.fromkeys(side)) for side in zip(*self.pairs(outcomes).values(), strict=True))
        declared = [name for role in ("harm", "enemy", "friendly") for name in self.lists.get(role, ())]
        found = [name for name in outcomes if name in (declared or (*enemy, *friendly, *_HARM))]
        sides = (tuple(name for name in side if name in found) for side in (enemy, friendly))
        return Harm(next(sides), next(sides), tuple(name for name in found if name not in enemy + friendly))

    def usual_measure(self, outcomes: Sequence[str]) -> str:
        """What a rule reports if it declares no `measure`: its first count of casualties, or else its first outcome."""
        return next((name for name in outcomes if name.endswith("casualties")), outcomes[0])

    def most_trials(self, usual: int) -> int:
        """A whole game between units is slow to play, and its chances need no more than a tenth of the usual."""
        return usual // 10 if "units" in self.renamed else usual

    def casualties(self, outcomes: Collection[str], otherwise: str) -> tuple[str, str | None]:
        """What the rule does to the enemy, and the same outcome for friends if it has one."""
        pairs = self.pairs(outcomes).values()
        friendly = {twin for _, twin in pairs}
        counted = (name for name in outcomes if name.endswith("casualties") and name not in friendly)
        enemy = next(name for name in (next(iter(pairs))[0], *counted, otherwise) if name in (*outcomes, otherwise))
        twin = dict(pairs).get(enemy, _FRIENDLY + enemy)
        return enemy, twin if twin in outcomes else None


USUAL = Roles()


def checked_roles(given: Mapping[str, str | Sequence[str]], numbers: type[Numbers], state: type[State]) -> Roles:
    if not isinstance(given, Mapping):
        raise RuleError(f'board is {shown(given)}. Give the name that fills each role, as in {{"figures": "squad"}}.')
    roles = [*NUMBERS, *FIELDS, *_LISTS, *_OF_BATTLE, "wounds", *chain(*_KEPT_FOR.values())]
    found: dict[str, tuple[str, ...]] = {}
    for role, names in given.items():
        refuse_unknown("A board has no", role, among=roles)
        known = list(numbers._fields if role in (*NUMBERS, *_OF_BATTLE, "aim_instead") else state._slots)
        found[role] = tuple(names) if role in _LISTS and isinstance(names, list | tuple) else (str(names),)
        for name in found[role]:
            if name not in known:
                raise RuleError(f"The board's {role} is {shown(name)}, which the rule lacks. {suggestion(name, known)}")
    lists = {role: found.pop(role) for role in _LISTS if role in found}
    renamed = {role: name for role, (name,) in found.items()}
    _check_battle(renamed, state)
    return Roles(renamed, lists)


def _check_battle(renamed: Mapping[str, str], state: type[State]) -> None:
    for role in _NEEDED if "units" in renamed else ():
        if role not in renamed:
            raise RuleError(f'A board with units needs "{role}" too. Name the field that holds it for each unit.')
    for table, roles in _KEPT_FOR.items():
        for role in filter(renamed.__contains__, roles):
            if table and table not in renamed:
                raise RuleError(f'A board with "{role}" needs "{table}" too. Name that table.')
            if state._slots[renamed[role]].per != renamed.get(table):
                cure = f'one made by per("{renamed[table]}")' if table else "one that has a single value"
                raise RuleError(f"The board's {role} is {shown(renamed[role])}. Name a field for it: {cure}.")
