"""Bringing a saved result's labels up to date, so that its figures can be matched with a new one's."""

import re
from typing import Any

from blastodds.analysis.results.as_json import without_folders
from blastodds.kernels.inputs import record

_PATH = re.compile(r"[^=]*[/\\][^=/\\]+\.(?:csv|tsv|txt|xls[xm]|md|json|py(?::\w*)?)", re.IGNORECASE)


def with_own_names(data: Any) -> Any:
    """Blastodds 0.1 labelled a variant that came from a file with the file's whole path."""
    if isinstance(data, list):
        return [with_own_names(item) for item in data]
    if not isinstance(data, dict):
        return data
    if "comparisons" in data:
        return {key: with_own_names(value) for key, value in data.items()}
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
