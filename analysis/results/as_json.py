"""Figures and rules as JSON holds them."""

import math
from typing import Any

from blastodds.analysis.results.play.words import how_played
from blastodds.analysis.stats.estimate import Estimate
from blastodds.kernels.inputs import record
from blastodds.kernels.rule import Rule


def plain(estimate: Estimate, name: str = "value") -> dict[str, float | None]:
    """An Estimate as JSON holds it."""
    numbers = {name: estimate.value, "low": estimate.low, "high": estimate.high}
    return {key: None if math.isnan(number) else number for key, number in numbers.items()}


def without_folders(data: Any, key: str = "") -> Any:
    """The same data with each file under its own name: among the hashes of `files`, and where a text is a path."""
    if isinstance(data, dict):
        if key == "files" and all(isinstance(digest, str) for digest in data.values()):
            return {name: data[path] for path, name in record.own_names(data).items()}
        return {name: without_folders(value, name) for name, value in data.items()}
    if isinstance(data, list):
        return [without_folders(item) for item in data]
    return record.without_folder(data) if isinstance(data, str) else data


def described(rule: Rule) -> dict[str, Any]:
    """A rule's name, its resolved numbers with their origins, and the hashes of the files that they came from."""
    numbers = rule.numbers.values()
    return {
        "rule": rule.name,
        "unit": rule.unit,
        "numbers": {number.name: number.value for number in numbers},
        "origins": {number.name: number.origin for number in numbers},
        "files": {**rule.files, **{path: digest for number in numbers for path, digest in number.files.items()}},
        "readings": list(rule.readings),
        **({"remarks": list(rule.remarks)} if rule.remarks else {}),
        **({"played": how_played({rule.name: rule})} if rule.choices else {}),
        "house_rule": rule.house_rule or None,
    }
