"""Which of a rule's numbers and fields make up its board. Each role is filled by the name it has, unless renamed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from blastodds.kernels.errors import RuleError, shown, suggestion
from blastodds.kernels.model.numbers import Numbers
from blastodds.kernels.model.state import State

_POINTS = [f"{point}_{axis}" for point in ("aim", "thrower", "shooter", "target") for axis in "xy"]
_TEMPLATE = "radius", "template", "template_shape", "template_width", "template_angle", "template_facing", "caught"
_CLOUD = "smoke_length", "smoke_width", "smoke_size"
NUMBERS = "figures", "walls", "blocks", "grid", "cells", "distance", "shots", "turns", *_POINTS, *_TEMPLATE, *_CLOUD
FIELDS = "x", "y", "enemy_casualties", "friendly_casualties"


@dataclass(frozen=True)
class Roles:
    """`harm` lists the outcomes of which more is worse for somebody, or is None for those with the usual names."""

    renamed: Mapping[str, str]
    harm: tuple[str, ...] | None

    def __getitem__(self, role: str) -> str:
        assert role in NUMBERS or role in FIELDS
        return self.renamed.get(role, role)


USUAL = Roles({}, None)


def checked_roles(given: Mapping[str, str | Sequence[str]], numbers: type[Numbers], state: type[State]) -> Roles:
    if not isinstance(given, Mapping):
        raise RuleError(f'board is {shown(given)}. Give the name that fills each role, as in {{"figures": "squad"}}.')
    roles = [*NUMBERS, *FIELDS, "harm"]
    found: dict[str, tuple[str, ...]] = {}
    for role, names in given.items():
        if role not in roles:
            raise RuleError(f"A board has no {shown(role)}. {suggestion(role, roles)}")
        known = list(numbers._fields if role in NUMBERS else state._slots)
        found[role] = tuple(names) if role == "harm" and isinstance(names, list | tuple) else (str(names),)
        for name in found[role]:
            if name not in known:
                raise RuleError(f"The board's {role} is {shown(name)}, which the rule lacks. {suggestion(name, known)}")
    harm = found.pop("harm", None)
    return Roles({role: name for role, (name,) in found.items()}, harm)
