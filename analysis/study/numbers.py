"""A study's tables of numbers: which rules take each, where its files are, and which are guesses."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from blastodds.analysis.study.dice import NamedDice
from blastodds.analysis.study.schema import BELONGS_AT_TOP, TOP
from blastodds.analysis.vary.bundles import named_in_rolls
from blastodds.kernels.errors import RuleError, errors_in, listed, refuse_unknown, shown, suggestion
from blastodds.kernels.inputs import record
from blastodds.kernels.inputs.tables.sources import names_file, path_of, with_file
from blastodds.kernels.model.declarations import Declared
from blastodds.kernels.model.number import FROM_FILES
from blastodds.kernels.rule import Rule


class Folder:
    """Where a study's files are found from. `named` gathers those that it names.

    `tables` has each table as it was read, by its number's name and by what was typed. Rules may read one differently.
    """

    def __init__(self, path: Path, dice: NamedDice) -> None:
        self.path, self.dice, self.named = path, dice, dict[str, None]()
        self.tables: dict[tuple[str, str], dict[str, Any]] = {}

    def note(self, rule: Rule, name: str, typed: Any, read: Any) -> None:
        if name in rule.numbers and rule.numbers[name].kind in FROM_FILES:
            self.tables.setdefault((name, repr(typed)), {})[repr(read)] = read

    def file(self, name: str) -> str:
        """A path typed on Windows serves everywhere."""
        found = str(self.path / path_of(name.replace("\\", "/")))
        self.named[found] = None
        return found

    def value(self, rule: Rule, name: str, value: Any) -> Any:
        """A number's value, with any file that it names found from here, and any of the study's dice written out."""
        if name not in rule.numbers:
            return value
        value = self.dice.in_value(rule.numbers[name].declaration.kind, value)
        if rule.numbers[name].kind not in FROM_FILES:
            return value
        if isinstance(value, dict) and "rows" in value:
            return value | {"rows": self.value(rule, name, value["rows"])}
        return with_file(value, self.file)

    def values(self, rule: Rule, name: str, tried: Any) -> Any:
        """The same for a number's values in a sweep. A file is labelled with its own name."""
        if tried == "usual":
            return None
        if name not in rule.numbers and isinstance(tried, str) and names_file(tried):  # a sheet of bundles of numbers
            return with_file(tried, self.file)
        tried = [tried] if isinstance(tried, str) and self.value(rule, name, tried) != tried else tried
        if isinstance(tried, dict):
            return {label: self.value(rule, name, one) for label, one in tried.items()}
        if not isinstance(tried, list) or (found := [self.value(rule, name, one) for one in tried]) == tried:
            return tried
        names = record.own_names(one for one in tried if isinstance(one, str) and names_file(one))
        labels = (
            names.get(str(one), str(one) if isinstance(one, int) or _is_line(one) else f"{name} {k}")
            for k, one in enumerate(tried, 1)
        )
        return dict(zip(labels, found, strict=True))

    def options(self, rule: Rule, name: str, tried: Any) -> Any:
        """The same for the options of a pick."""
        found = self.values(rule, name, tried)
        if isinstance(found, dict) and name in rule.numbers:
            self.note(rule, name, tried, {label: rule.as_read(name, one).value for label, one in found.items()})
        return found


@dataclass(frozen=True, eq=False)
class Layer:
    """One table of numbers. Each rule that it is offered to takes those that it has."""

    place: str
    numbers: Mapping[str, Any]
    folder: Folder

    def check_names(self, rules: Sequence[Rule], layers: Iterable["Layer"] = ()) -> None:
        """Refuse a number that none of the rules has, and that no roll names, here or in the other `layers`."""
        known = list(
            dict.fromkeys(name for rule in rules for name in (*rule.variant.numbers.names(), *self._of_cells(rule)))
        )
        if self.numbers.keys() - known:
            for layer, rule in product({self, *layers}, set(rules)):
                known += _named_in_rolls(rule, layer.taken_by(rule))
        names = list(dict.fromkeys(rule.name for rule in rules))
        for name in self.numbers:
            if name not in known:
                raise RuleError(
                    f"{self.place}: {listed(names)} {'has' if len(names) == 1 else 'have'} no number {shown(name)}. "
                    f"{BELONGS_AT_TOP if name in TOP else suggestion(name, known)}"
                )

    def taken_by(self, rule: Rule, names: Sequence[str] | None = None) -> dict[str, Any]:
        """The numbers that the rule has, or else those with these `names`."""
        wanted = [*rule.variant.numbers.names(), *self._of_cells(rule)] if names is None else names
        taken = rule.variant.numbers.flattened({name: one for name, one in self.numbers.items() if name in wanted})
        with errors_in(self.place):
            return {name: self._read(rule, name, given) for name, given in taken.items()}

    def _of_cells(self, rule: Rule) -> list[str]:
        """The keys that name cells. Their rows may come with a table of the study's own, so `using` checks them."""
        numbers = rule.variant.numbers
        keys = (name for name, one in self.numbers.items() if any("." in key for key in numbers.flattened({name: one})))
        return list(keys) if numbers.tables.by_name else []

    def _read(self, rule: Rule, name: str, given: Any) -> Declared:
        marked = isinstance(given, dict) and ("assumed" in given or _is_value_alone(rule, name, given))
        guess = _guess(name, given) if marked else Declared(given)
        value, *rivals = (self.folder.value(rule, name, one) for one in (guess.default, *guess.plausible))
        if name in rule.numbers:
            read, *others = (rule.as_read(name, one).value for one in (value, *rivals))
            written = given | {"value": read} | ({"assumed": others} if others else {}) if marked else read
            self.folder.note(rule, name, given, written)
        return Declared(value, guess.origin, guess.note, plausible=tuple(rivals))


def _is_line(value: Any) -> bool:
    return isinstance(value, str) and "\n" not in value


def _named_in_rolls(rule: Rule, numbers: Mapping[str, Declared]) -> list[str]:
    """Such as the "power" of damage = "d6 + power"."""
    return named_in_rolls(rule, {name: given.default for name, given in numbers.items()})


def _is_value_alone(rule: Rule, name: str, given: Mapping[str, Any]) -> bool:
    """A table's row may have a column called "value"; anywhere else, the word starts a guess."""
    return "value" in given and (name not in rule.numbers or rule.numbers[name].kind != "rows")


def _guess(name: str, given: Mapping[str, Any]) -> Declared:
    refuse_unknown(f"{name} has no key", *given, among=("value", "assumed", "note"))
    rivals, note = given.get("assumed", False), given.get("note", "")
    if "value" not in given or not isinstance(rivals, bool | list) or not isinstance(note, str):
        raise RuleError(f"{name} is {shown(given)}. Mark a guess like {{ value = 6, assumed = [4, 8] }}.")
    plausible = tuple(rivals) if isinstance(rivals, list) else ()
    return Declared(given["value"], "yours" if rivals is False else "assumed", note, plausible=plausible)


def layered(rule: Rule, layers: Sequence[Layer]) -> Rule:
    """The rule with each layer's numbers, the last winning. A value that is replaced may be one for another rule."""
    numbers: dict[str, Any] = {}
    for place, layer in enumerate(layers, 1):
        try:
            numbers |= layer.taken_by(rule)
        except RuleError:
            replaced = {name for later in layers[place:] for name in later.numbers}
            kept = {name: value for name, value in layer.numbers.items() if name not in replaced}
            numbers |= Layer(layer.place, kept, layer.folder).taken_by(rule)
    if any(layer.numbers.keys() - numbers.keys() for layer in layers):
        own = _named_in_rolls(rule, numbers)
        for layer in layers:
            numbers |= layer.taken_by(rule, own)
    with errors_in(next((layer.place for layer in reversed(layers) if layer.numbers), layers[0].place)):
        return rule.using(**numbers)
