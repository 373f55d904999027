"""Refuses a mix of lengths on the ground, such as 2 m between soldiers, with lengths on the table."""

from collections.abc import Iterator, Mapping
from typing import Any

from blastodds.kernels.errors import RuleError
from blastodds.kernels.geometry.drawings import Drawing
from blastodds.kernels.geometry.formations import Formation
from blastodds.kernels.inputs.values import MILLIMETRES, GroundLength
from blastodds.kernels.model.number import Number
from blastodds.kernels.model.roles import Roles

_APART, _ACROSS = 305, 915  # mm: the most between models, and across a template, that is taken to be on the table


def _distances(entries: Any) -> Iterator[float]:
    for entry in entries:
        if isinstance(entry, Formation):
            yield from [*entry.apart.values()] * (entry.count > 1)
        elif isinstance(entry, Drawing):
            yield entry.scale
        elif len(entries) > 1:
            yield from (entry[axis] for axis in "xy" if axis in entry)


def refuse_mixed_scales(numbers: Mapping[str, Number], roles: Roles, unit: str) -> None:
    """Figures and a template that are both in metres are to scale, and so are allowed."""
    figures = numbers.get(roles["figures"])
    if unit not in ("mm", "cm", "in") or not figures or type(figures.parsed) is not tuple:
        return
    lengths = {
        name: one.parsed
        for name, one in numbers.items()
        if one.kind == "length" and isinstance(one.parsed, float) and not one.table
    }
    sizes = [lengths[roles[role]] for role in ("template", "radius") if roles[role] in lengths]
    gaps, others = list(_distances(figures.parsed)), sizes or list(lengths.values())
    for own, most, rest in (gaps, _APART, others), (sizes, _ACROSS, gaps):
        far = [one for one in own if isinstance(one, GroundLength) and abs(one) * MILLIMETRES[unit] > most]
        if far and rest and not any(isinstance(one, GroundLength) or abs(one) > abs(far[0]) / 3 for one in rest):
            raise RuleError(
                f"{far[0].typed} is {abs(far[0]):.3g} {unit} on the table, out of scale with the rule's other lengths. "
                f"If it is a distance on the ground, write what it measures on the table, or give the figures and the "
                f"template together in ground units. If it really is on the table, write {abs(far[0]):.3g}{unit}."
            )
