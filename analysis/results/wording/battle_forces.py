"""Who fights a battle, in a sentence for each side."""

from collections.abc import Mapping
from typing import Any

from blastodds.analysis.results import battlefield
from blastodds.analysis.results.wording.meaning import capital
from blastodds.kernels.errors import counted, listed
from blastodds.kernels.rule import Rule

_NAMED = 4  # units of a side
_ORDERS = {"advance": "advancing", "close": "closing in"}


def forces(rule: Rule) -> str:
    """Empty for a rule that is no battle, or whose units have no count of models."""
    number = rule.numbers.get(rule.roles.renamed["units"]) if battlefield.applies(rule) else None
    rows = number.value if number and isinstance(number.value, list) else []
    if not all(isinstance(row, dict) and isinstance(row.get("models"), int) and "side" in row for row in rows):
        return ""
    told = []
    for side in dict.fromkeys(row["side"] for row in rows):
        units = [row for row in rows if row["side"] == side and row["models"]]
        summed = f"{len(units)} units, of {sum(row['models'] for row in units)} models in all"
        told.append(f"{capital(str(side))} has {summed if units[_NAMED:] else listed(map(_unit, units))}.")
    return " ".join(told)


def _unit(row: Mapping[str, Any]) -> str:
    models = counted(row["models"], "model")
    facts = [models if row.get("name") else "", row.get("carries", ""), _ORDERS.get(row.get("orders", ""), "")]
    inside = "; ".join(filter(None, facts))
    return f"{row.get('name') or models} ({inside})" if inside else models
