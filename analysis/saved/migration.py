"""Reading a result that was saved in format 1, so that its figures can be matched with a new one's."""

import re
from typing import Any

from blastodds.analysis.results.as_json import without_folders
from blastodds.kernels.errors import listed
from blastodds.kernels.inputs import record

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
