"""A saved result of any kind, laid flat: its inputs and its figures, each under a name that a later run shares."""

import math
from collections import Counter
from fractions import Fraction
from typing import Any, NamedTuple

from blastodds.analysis.stats import intervals
from blastodds.analysis.stats.estimate import Estimate

Data = dict[str, Any]


class Name(NamedTuple):
    """`where` is the variant, the cell or the table. `outcome` is set for one value of a distribution."""

    what: str
    where: str = ""
    outcome: str = ""
    is_warning: bool = False
    is_meaning: bool = False  # the expression behind a measure's label


class Snapshot:
    """`answers` are the values that searches found."""

    def __init__(self, data: Data) -> None:
        self.version = data["version"]
        self.inputs: dict[Name, Any] = {Name("blastodds version"): self.version}
        self.figures: dict[Name, Estimate] = {}
        self.answers: dict[Name, Any] = {}
        self.streams: set[int] = set()  # the generators that its simulated parts were rolled with
        seen = Counter[str]()
        for part in data.get("parts", [data]):
            name = part.get("name", "")
            seen[name] += 1
            if name:
                self._part(part, name + f" ({seen[name]})" * (seen[name] > 1))
            else:  # a study's comparisons, of which any past the first goes by its first measure
                self._part(part, part["figures"][0]["label"] if seen[name] > 1 else "", label_figures=False)

    def _part(self, data: Data, title: str, *, label_figures: bool = True) -> None:
        for key in "method", "trials", "seed", "precision":
            self.inputs[Name(key, title)] = data.get(key)
        if data.get("trials"):
            self.streams.add(data.get("dice") or 1)  # the first was not recorded
        for label, variant in data.get("variants", {"": data}).items():
            self._rule(variant, _joined(title, label), [*data.get("over", ()), *data.get("best", ())])
        if "matched" in data:
            self._rule(data["matched"], _joined(title, "the variant to match"), [])
        elif "target" in data:
            self.inputs[Name("target", title)] = data["target"]
        self.inputs |= {Name(f"values of {name}", title): tried for name, tried in data.get("over", {}).items()}
        self.answers |= {Name(f"Best {name}", title): value for name, value in data.get("best", {}).items()}
        for row in data.get("figures", ()):
            where = _joined(title * label_figures, row.get("variant", ""))
            meaning = Name(f"meaning of “{row['label']}”", where if "variants" in data else title, is_meaning=True)
            self.inputs[meaning] = row.get("of", row["measure"])
            if "mean" in row:
                self.figures[Name(row["label"], where)] = _estimate(row, "mean")
            if row.get("difference"):
                self.figures[Name(f"{row['label']}, difference", where)] = _estimate(row | row["difference"], "value")
        self.answers |= {
            Name(f"Warning: {one['kind']}", one["about"], is_warning=True): "yes" for one in data.get("warnings", ())
        }
        if "outcomes" in data:
            self._outcomes(data)

    def _rule(self, data: Data, where: str, varied: list[str]) -> None:
        found = {name: value for name, value in data["numbers"].items() if name not in varied}
        found |= {f"the {key.replace('_', ' ')}": data.get(key) for key in ("rule", "unit", "given", "house_rule")}
        found["the readings"] = " ".join(data.get("readings", ()))
        found |= {f"the file {name}": f"SHA-256 {digest[:12]}" for name, digest in data["files"].items()}
        self.inputs |= {Name(name, where): value for name, value in found.items()}

    def _outcomes(self, data: Data) -> None:
        chances = {Name(key.replace("_", " ")): data[key] for key in ("never_ends", "cut_off")}
        for name, outcome in data["outcomes"].items():
            self.figures[Name(name)] = _estimate(outcome, "mean")
            chances |= {Name(f"{name} = {value}", "", name): p for value, p in outcome["distribution"].items()}
        trials = None if data.get("given") else data["trials"]
        if trials or data["method"] == "exact":  # how many trials a "given" kept is not saved
            self.figures |= {name: _chance(chance, trials) for name, chance in chances.items()}


def _joined(*parts: str) -> str:
    return ", ".join(filter(None, parts))


def _estimate(row: Data, key: str) -> Estimate:
    if row[key] is None:
        return Estimate.missing("not allowed" if row.get("forbidden") else "no average")
    value, low, high = (float(row[part]) for part in (key, "low", "high"))
    if not all(map(math.isfinite, (value, low, high))):
        raise ValueError(key)
    certain = Fraction(value) if low == high and value in (0, 1) else None
    return Estimate(value, low, high, certain, is_chance=bool(row.get("is_chance")), is_difference=key == "value")


def _chance(chance: float, trials: int | None) -> Estimate:
    if not 0 <= chance <= 1:
        raise ValueError(chance)
    low, high = intervals.of_chance(round(chance * trials), trials) if trials else (chance, chance)
    return Estimate(chance, low, high, is_chance=True)
