"""The study that gives a result again. It is written out by us, and holds no more of any table than was read."""

import re
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, NamedTuple, SupportsFloat

import tomli_w

from blastodds.analysis.load.rules import load
from blastodds.analysis.questions.registry import QUESTIONS, declared
from blastodds.analysis.results.answer import AS_WRITTEN, Answer, StudyEntry
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.study import choices
from blastodds.analysis.study.code_files import CodeFiles
from blastodds.analysis.study.command import command_of
from blastodds.analysis.study.plan import Questions
from blastodds.analysis.study.schema import CHOICES, FORMAT, SECTIONS, SET_UP, Entry
from blastodds.kernels.errors import RuleError
from blastodds.kernels.inputs import record
from blastodds.kernels.inputs.tables.sources import names_file
from blastodds.kernels.model.kinds.rolled import RolledChance
from blastodds.kernels.model.kinds.simple import LargeBase
from blastodds.kernels.model.number import Number
from blastodds.kernels.rule import Rule


class _Unwritable(Exception):
    """The rule lives only in this process, or the question has no form in a study."""


class Rerun(NamedTuple):
    """`files` has the study, and then any Python of the designer's. A `command` `needs` only those last."""

    files: dict[str, bytes]
    command: str = ""
    needs: Sequence[str] = ()


def entry_of(answer: Answer) -> StudyEntry | None:
    """What a study must hold to give the answer again, if any can."""
    if answer.partial:
        return None
    return declared(answer.asked.question).entry(answer, answer.asked) if answer.asked else answer.study_entry()


def rerun(shown: Answer, title: str, note: str) -> Rerun:
    """For a result that was asked for from Python or the command line."""
    if (entry := entry_of(shown)) is None:
        return Rerun({})
    code = CodeFiles(entry.rules.values())
    try:
        top = {"format": FORMAT, "title": title, **({"note": note} if note else {}), **entry.top}
        top |= _compared(entry, code) | {key: [_in_toml(section)] for key, section in entry.sections.items()}
        top |= _in_toml(shown.own_words.written)
    except _Unwritable:
        return Rerun({})
    exactly = {"method": "exact"} if shown.method == "exact" else {}
    command = command_of(top | exactly, _as_named(next(iter(shown.rules.values()))))
    files = {"study.toml": tomli_w.dumps(top).encode(), **code.files}
    return Rerun(files, command, list(record.own_names(code.files).values()))


def written_out(name: str, top: Entry, questions: Questions, parts: Sequence[Answer]) -> dict[str, bytes]:
    """For a study that was read from the file `name`: its keys, with each table as read in place of its source."""
    code, answers = CodeFiles(questions.loaded.values()), (parts[place] for place in questions.sections)

    def inlined(key: str, value: Any) -> Any:
        if key == "rule" and isinstance(value, str) and value in questions.loaded:
            return code.name_of(rule) if (rule := questions.loaded[value]).files else value
        if readings := questions.folder.tables.get((key, repr(value))):
            if len(readings) > 1 and _has_table(value, or_rows=False):  # as by rules with different units
                raise _Unwritable
            return next(iter(readings.values())) if len(readings) == 1 else value
        if isinstance(value, dict):
            return {inner: inlined(inner, item) for inner, item in value.items()}
        return [inlined("", item) for item in value] if isinstance(value, list) else value

    try:
        sections = {key: [_with_tables(section, next(answers)) for section in top[key]] for key in QUESTIONS}
        run = {key: value for key, value in questions.options.items() if key != "threads"}
        keys = {"format": FORMAT} | top | run | sections
        keys = {key: value for key, value in keys.items() if value or key not in SECTIONS}
        return {name: tomli_w.dumps(_in_toml(inlined("", keys))).encode(), **code.files}
    except _Unwritable:
        return {}


def _with_tables(section: Entry, answer: Answer) -> Entry:
    """The section, with its question's tables as the answer itself would write them."""
    if not (tabled := {key for key, value in section.items() if key not in SET_UP and _has_table(value)}):
        return section
    entry = entry_of(answer)
    own = next(iter(entry.sections.values()), {}) if entry else {}
    if tabled - own.keys():
        raise _Unwritable
    section = {key: one for key, one in section.items() if not (isinstance(one, dict) and own.get(key, one) is None)}
    return section | {key: value for key, value in own.items() if key in tabled or _has_table(value)}


def _has_table(value: Any, *, or_rows: bool = True) -> bool:
    """Whether it holds a table's file, a pasted table or a list of rows."""
    if isinstance(value, str):
        return "\n" in value.strip() or names_file(value) or ".xls" in value.lower()
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    is_rows = or_rows and any(isinstance(item, dict) for item in items)
    return is_rows or any(_has_table(item, or_rows=or_rows) for item in items)


def _filled(keys: Entry) -> Entry:
    return {key: value for key, value in keys.items() if value}


def _in_all(tables: Sequence[Entry]) -> Entry:
    """The keys that have the same value in every one."""
    return {key: value for key, value in tables[0].items() if all(one.get(key) == value for one in tables)}


def _compared(entry: StudyEntry, code: CodeFiles) -> Entry:
    """What the variants have in common goes at the top."""
    rules, measures, own = entry.rules, entry.measures, entry.own
    setups: dict[str, Entry] = {label: _setup(rule) | {"rule": code.name_of(rule)} for label, rule in rules.items()}
    first = next(iter(setups.values()))
    common = _in_all([setup["numbers"] for setup in setups.values()])
    shared = _in_all([{key: setup.get(key) for key in CHOICES} for setup in setups.values()])
    variants = []
    for label, setup in setups.items():
        keys = {
            "label": label,
            "rule": setup["rule"] != first["rule"] and setup["rule"],
            "measure": label in own and own[label] != measures[0] and own[label].text,
            "numbers": {name: value for name, value in setup["numbers"].items() if name not in common},
        }
        keys |= {key: setup.get(key) for key in CHOICES if key not in shared or keys["rule"]}
        variants.append(_filled(keys))
    top = {"rule": first["rule"], "numbers": common, **shared}
    top["measure"] = [_filled({"label": one.label, "of": one.of, "given": one.given}) for one in measures]
    return _filled(top | {"variant": [] if list(rules) == [AS_WRITTEN] else variants})


def _setup(rule: Rule) -> Entry:
    """The numbers and choices in which the rule differs from the one that its name loads."""
    named = _as_named(rule)
    numbers = {
        name: _written(rule, number)
        for name, number in rule.numbers.items()
        if (number.table or _stamp(number) != _stamp(named.numbers[name])) and name not in rule.choices.numbers
    }
    if (played := choices.written(rule, named)) is None:
        raise _Unwritable
    return {"numbers": numbers, **_in_toml(_filled(played))}


def _stamp(number: Number) -> tuple[Any, ...]:
    return number.value, number.origin, number.origin == "assumed" and repr(number.plausible)


def _as_named(rule: Rule) -> Rule:
    if any(record.digest(file) != digest for file, digest in rule.files.items()):
        raise _Unwritable
    if not rule.files and re.search(r"\.py\b", rule.name):
        raise _Unwritable
    try:
        named = load(f"{next(iter(rule.files))}:{rule.name.rpartition(':')[2]}" if rule.files else rule.name)
        if rule.files:  # loaded afresh, so its steps are other objects
            twin = named.with_parts(variant=rule.variant).watching(*map(repr, rule.watched))
            same = twin.plan().fingerprint == rule.plan().fingerprint
        else:
            has_numbers = all(one.table or name in named.numbers for name, one in rule.numbers.items())
            same = named.body == rule.body and has_numbers
    except RuleError:
        raise _Unwritable from None
    if not same:
        raise _Unwritable
    return named


def _written(rule: Rule, number: Number) -> Any:
    if number.origin != "assumed":
        return _value(number)
    rivals = [_in_toml(rule.as_read(number.name, rival).value) for rival in number.plausible]
    note = {"note": number.note} if number.note != number.declaration.declared.note else {}
    return {"value": _value(number), "assumed": rivals or True, **note}


def _value(number: Number) -> Any:
    """A chance keeps its dice."""
    return number.text if isinstance(number.parsed, RolledChance) else _in_toml(number.value)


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
    if isinstance(value, str | PathLike):
        return record.without_folder(str(value))
    if value is None or isinstance(value, int | float):
        return "none" if value is None else value
    if type(value).__module__ == "numpy":
        return _in_toml(value.tolist())
    if isinstance(value, SupportsFloat):
        return float(value)
    raise _Unwritable
