"""Reading a result that was saved in format 1, so that its inputs and figures can be matched with a new one's."""

import re
from contextlib import suppress
from fractions import Fraction
from typing import Any

from blastodds.analysis.results.as_json import without_folders
from blastodds.analysis.saved.snapshot import Name, Snapshot
from blastodds.kernels.errors import RuleError, listed
from blastodds.kernels.inputs import record, values
from blastodds.kernels.model.kinds.base import Context
from blastodds.kernels.model.kinds.rolled import ChanceKind

# A key that only one question's result had, and that question.
_TELLS = {"policy": "best_play", "weapons": "armoury", "conflicts": "tune", "fits": "playtest", "count": "times"}
_TELLS |= {"switches": "solve"}
_PATH = re.compile(r"[^=]*[/\\][^=/\\]+\.(?:csv|tsv|txt|xls[xm]|md|json|py(?::\w*)?)", re.IGNORECASE)


def migrated(data: dict[str, Any]) -> Any:
    """The same result in today's format. One that is already in it is unchanged."""
    if "comparisons" not in data:
        return _part(data)
    names = [("", part) for part in data["comparisons"]]
    names += [(f"sweep of {listed(part['over'])}", part) for part in data["sweeps"]]
    names += [(f"search for {listed(part['best'])}", part) for part in data["solutions"]]
    names += [(next(_TELLS[key] for key in _TELLS if key in part), part) for part in data.get("others", ())]
    return {"version": data["version"], "parts": [_part(part) | {"name": name} for name, part in names]}


def respell(old: Snapshot, new: Snapshot) -> None:
    """Where version 0.1 wrote the same input in another way, give it the new spelling, so that it is no change."""
    if not str(old.version).startswith("0.1."):
        return
    for name in old.inputs.keys() & new.inputs.keys():
        was, now = old.inputs[name], new.inputs[name]
        is_generic = str(old.inputs.get(Name("the rule", name.where))).startswith("generic.")
        is_usual_width = is_generic and (name.what, was, now) == ("template_width", 2, None)  # which none now means
        old.inputs[name] = now if is_usual_width else _as_typed(was, now)


def _as_typed(was: Any, now: Any) -> Any:
    """A check such as "5+" was saved as its chance, "1/3". It may be a cell of a table."""
    if isinstance(was, list) and isinstance(now, list):
        return [*map(_as_typed, was, now), *was[len(now) :]]
    if isinstance(was, dict) and isinstance(now, dict):
        return {key: _as_typed(cell, now.get(key)) for key, cell in was.items()}
    if isinstance(was, str) and isinstance(now, str) and was != now:
        with suppress(ValueError, ZeroDivisionError, RuleError, values.Unreadable):
            return now if Fraction(was) == ChanceKind().read(now, Context("", "")) else was
    return was


def _part(data: dict[str, Any]) -> Any:
    """Second guesses had a list of their own, and a variant that came from a file had the file's whole path."""
    for one in data.get("retries", ()):
        data["figures"].append({"measure": data["figures"][0]["measure"], "label": f"With {one['guess']}", **one})
    names: dict[str, str] = {}
    tried = {number: list(values) for number, values in data.get("over", {}).items()}  # each in the order given
    for setting in *(row.get("numbers", {}) for row in data.get("figures", ())), data.get("best", {}):
        for number, value in setting.items():
            tried.setdefault(number, []).append(value)
    for labels in *tried.values(), [label.rpartition("=")[2] for label in data.get("variants", ())]:
        named = record.own_names(label for label in labels if isinstance(label, str))
        names |= {label: name for label, name in named.items() if _PATH.fullmatch(label)}
    return without_folders(_renamed(data, names))


def _renamed(data: Any, names: dict[str, str]) -> Any:
    if not names:
        return data
    if isinstance(data, dict):
        return {
            _renamed(key, names): value if key == "files" else _renamed(value, names) for key, value in data.items()
        }
    if isinstance(data, list):
        return [_renamed(item, names) for item in data]
    if isinstance(data, str):
        longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        return re.sub(longest_first, lambda found: names[found[0]], data)
    return data
