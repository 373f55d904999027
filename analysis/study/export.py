"""The study file that would give a result again, for one that was asked for from Python or the command line."""

import hashlib
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, SupportsFloat

import numpy as np
import tomli_w

from blastodds.analysis.load.rules import load
from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.questions.solve.solution import Solution
from blastodds.analysis.questions.sweep.sweep import Sweep
from blastodds.analysis.results.answer import AS_WRITTEN, Answer
from blastodds.analysis.results.odds import Result
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.study import choices
from blastodds.analysis.study.command import command_of
from blastodds.analysis.study.schema import FORMAT, Entry
from blastodds.analysis.vary.perturb import as_read
from blastodds.kernels.errors import RuleError
from blastodds.kernels.model.kinds.annotations import LargeBase
from blastodds.kernels.model.variant import Number
from blastodds.kernels.rule import Rule

NAME = "study.toml"


class _Unwritable(Exception):
    """The rule lives only in this process, or the question has no form in a study."""


class Rerun(NamedTuple):
    """`text` is the study, and `files` go with it. A `command` that is not `runnable` needs that study to be saved.

    One that is runnable `needs` only the designer's own files.
    """

    text: str | None
    files: dict[str, bytes]
    command: str = ""
    runnable: bool = False
    needs: Sequence[str] = ()


def rerun(shown: Answer, title: str, note: str) -> Rerun:
    files = _files(shown)
    try:
        top = {"format": FORMAT, "title": title, **({"note": note} if note else {}), **_asked(shown)}
        top |= _in_toml(shown.own_words.written)
    except _Unwritable:
        return Rerun(None, files)
    text, rule = tomli_w.dumps(top), next(iter(shown.rules.values()))
    exactly = {"method": "exact"} if shown.method == "exact" else {}
    command = (
        command_of(top | exactly, _as_named(rule)) if isinstance(shown, Result | Comparison | Sweep | Solution) else ""
    )
    needs = list(dict.fromkeys(Path(file).name for rule in shown.rules.values() for file in rule.files))
    return Rerun(text, {NAME: text.encode(), **files}, command or f"blastodds answer {NAME}", bool(command), needs)


def _files(shown: Answer) -> dict[str, bytes]:
    """The input files that are still as they were read. A rule's neighbours keep their place beside it."""
    found = {}
    for rule in shown.rules.values():
        home = Path(next(iter(rule.files), "")).parent
        names = {file: Path(os.path.relpath(file, home)).as_posix() for file in rule.files}
        tables = {file: digest for number in rule.numbers.values() for file, digest in number.files.items()}
        for file, digest in {**rule.files, **tables}.items():
            if (data := _unchanged(file, digest)) is not None:
                found[names.get(file, Path(file).name)] = data
    return found


def _unchanged(file: str, digest: str) -> bytes | None:
    try:
        data = Path(file).read_bytes()
    except OSError:
        return None
    return data if hashlib.sha256(data).hexdigest() == digest else None


def _asked(shown: Answer) -> Entry:
    if (entry := shown.study_entry()) is None:
        raise _Unwritable
    sections = {key: [_in_toml(section)] for key, section in entry.sections.items()}
    return dict(entry.top) | _compared(entry.rules, entry.measures, entry.own) | sections


def _measure(measure: Measure) -> Entry:
    keys = {"label": measure.label, "of": measure.of, "given": measure.given}
    return {key: text for key, text in keys.items() if text}


def _compared(rules: Mapping[str, Rule], measures: Sequence[Measure], own: Mapping[str, Measure]) -> Entry:
    setups = {label: _setup(rule) for label, rule in rules.items()}
    first = next(iter(setups.values()))
    common = {
        name: value
        for name, value in first.get("numbers", {}).items()
        if all(setup.get("numbers", {}).get(name) == value for setup in setups.values())
    }
    shared = {
        key: first[key]
        for key in choices.KEYS
        if key in first and all(one.get(key) == first[key] for one in setups.values())
    }
    variants = []
    for label, setup in setups.items():
        keys = {
            "label": label,
            "rule": setup["rule"] != first["rule"] and setup["rule"],
            "measure": label in own and own[label] != measures[0] and own[label].text,
            "numbers": {name: value for name, value in setup.get("numbers", {}).items() if name not in common},
        }
        keys |= {key: setup.get(key) for key in choices.KEYS if key not in shared or keys["rule"]}
        variants.append({key: value for key, value in keys.items() if value})
    top = {"rule": first["rule"], "numbers": common, **shared, "measure": [_measure(measure) for measure in measures]}
    top["variant"] = [] if list(rules) == [AS_WRITTEN] else variants
    return {key: value for key, value in top.items() if value}


def _setup(rule: Rule) -> Entry:
    """The name that loads this rule, and the numbers in which it differs from what that gives."""
    named = _as_named(rule)
    numbers = {
        name: _written(rule, number)
        for name, number in rule.numbers.items()
        if _stamp(number) != _stamp(named.numbers[name]) and name not in rule.choices.numbers
    }
    if (played := choices.written(rule, named)) is None:
        raise _Unwritable
    return {"rule": rule.name, **({"numbers": numbers} if numbers else {}), **_in_toml(played)}


def _stamp(number: Number) -> tuple[Any, ...]:
    return number.value, number.origin, number.origin == "assumed" and repr(number.plausible)


def _as_named(rule: Rule) -> Rule:
    if any(_unchanged(file, digest) is None for file, digest in rule.files.items()):
        raise _Unwritable
    if not rule.files and re.search(r"\.py\b", rule.name):
        raise _Unwritable
    try:
        named = load(f"{next(iter(rule.files))}:{rule.name.rpartition(':')[2]}" if rule.files else rule.name)
        if rule.files:  # loaded afresh, so its steps are other objects
            same = named.with_parts(variant=rule.variant).plan().fingerprint == rule.plan().fingerprint
        else:
            same = named.body == rule.body and named.numbers.keys() == rule.numbers.keys()
    except RuleError:
        raise _Unwritable from None
    if not same:
        raise _Unwritable
    return named


def _written(rule: Rule, number: Number) -> Any:
    if number.origin != "assumed":
        return _in_toml(number.value)
    rivals = [_in_toml(as_read(rule, number.name, rival).value) for rival in number.plausible]
    note = {"note": number.note} if number.note != number.declaration.declared.note else {}
    return {"value": _in_toml(number.value), "assumed": rivals or True, **note}


def _in_toml(value: Any) -> Any:
    """TOML has no null."""
    if isinstance(value, LargeBase):
        return value.typed
    if isinstance(value, Mapping):
        return {str(key): _in_toml(item) for key, item in value.items() if item is not None}
    if isinstance(value, list | tuple | range):
        return [_in_toml(item) for item in value]
    if isinstance(value, Measure):
        return value.text
    if value is None or isinstance(value, str | int | float):
        return "none" if value is None else value
    if isinstance(value, np.ndarray | np.generic):
        return _in_toml(value.tolist())
    if isinstance(value, SupportsFloat):
        return float(value)
    raise _Unwritable
