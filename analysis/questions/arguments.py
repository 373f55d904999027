"""The kinds of argument that a question takes, each as a study and a command line give it and as both write it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar

from blastodds.analysis.questions import typed
from blastodds.analysis.results.answer import Answer, StudyEntry
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.vary.axis import Axis
from blastodds.analysis.vary.bundles import Bundles, named
from blastodds.kernels.errors import RuleError, shown
from blastodds.kernels.inputs.tables.sources import with_file
from blastodds.kernels.rule import Rule

NUMBER = (int, float, str)  # the types that a number may have in a study
Flags = dict[str, dict[str, Any]]  # argparse's keywords, by option
Keys = Mapping[str, Any]


@dataclass(frozen=True)
class Section:
    """One [[section]] of a study, with its rule made ready.

    `given` has the question's own keys. `measures` are those that the section names, or else the study's. `options`
    are the method, trials and the like.
    """

    rule: Rule
    given: Keys
    measures: tuple[Measure, ...]
    options: Keys
    file: Callable[[str], str]  # a file's name, found from the study's folder
    values: Callable[[str, Any], Any]  # a number's name and its values, with any files among them found likewise
    variant: Callable[[str], tuple[Rule, Measure | None]]  # a label, to that variant and any measure of its own


@dataclass(frozen=True)
class Command:
    """A command line. `given` has what followed each option that was typed, by the option."""

    given: Keys
    options: Keys
    rule: Callable[..., Rule]  # with its --set and any `changes`, which some `varied` values allow


@dataclass(frozen=True)
class Argument:
    """One value, which is passed on as it is given. Its `option` is its own name, unless that is told otherwise.

    An option with no dashes is positional.
    """

    about: str
    metavar: str = "X"
    option: str = ""
    types: Any = NUMBER
    parsed: ClassVar[Keys] = {}  # how argparse takes the option

    def option_for(self, name: str) -> str:
        return self.option or f"--{name.replace('_', '-')}"

    def keys(self, name: str) -> Keys:
        """Its keys in a study, with their types."""
        return {name: self.types}

    def flags(self, name: str) -> Flags:
        return {self.option_for(name): {"help": self.about, "metavar": self.metavar, **self.parsed}}

    def from_study(self, name: str, section: Section) -> Any:
        return section.given.get(name)

    def from_command(self, name: str, command: Command) -> Any:
        return command.given.get(self.option_for(name))

    def varied(self, given: Any) -> Keys:
        """The rule's numbers that this value has the question set for itself, each with its values."""
        return {}

    def written(self, name: str, given: Any, answer: Answer, entry: StudyEntry) -> StudyEntry:
        """The study, with this argument added."""
        return entry.with_keys({name: given})

    def words(self, name: str, section: Keys, top: Keys) -> list[str]:
        """What `written` put in a study, as words of a command. `top` is the study, and its "usual" measure."""
        option, given = self.option_for(name), section.get(name)
        if given is None:
            return []
        return typed.option_words(option, given) if option.startswith("-") else [str(given)]


@dataclass(frozen=True)
class Texts(Argument):
    """One text or several. The option is repeated for each."""

    types: Any = (str, list)
    parsed: ClassVar[Keys] = {"action": "append"}

    def words(self, name: str, section: Keys, top: Keys) -> list[str]:
        given = section.get(name, [])
        texts = [given] if isinstance(given, str) else given
        return [word for text in texts for word in typed.option_words(self.option_for(name), text)]


@dataclass(frozen=True)
class Measures(Texts):
    """What to report. It is the study's measure unless the section names one, or the question has its own default."""

    about: str = 'what to report, such as "enemy_casualties >= 2" or "enemy_hit given on_target == 0"'
    metavar: str = "EXPRESSION"
    several: bool = False
    has_own_default: bool = False

    def keys(self, name: str) -> Keys:
        return {name: self.types if self.several else str}

    def from_study(self, name: str, section: Section) -> Any:
        if not section.measures or (self.has_own_default and name not in section.given):
            return None
        return list(section.measures) if self.several else section.measures[0]

    def from_command(self, name: str, command: Command) -> Any:
        given = super().from_command(name, command)
        if self.several or not given:
            return given
        if given[1:]:
            raise RuleError('This takes one --measure. Join them, as in "enemy_casualties + enemy_pinned / 2".')
        return given[0]

    def written(self, name: str, given: Any, answer: Answer, entry: StudyEntry) -> StudyEntry:
        measures = list(answer.measures[: None if self.several else 1])
        names = [one.label or one.text for one in measures]
        entry = replace(entry, measures=measures)
        return entry.with_keys({name: names if self.several else names[0]}) if self.has_own_default else entry

    def words(self, name: str, section: Keys, top: Keys) -> list[str]:
        texts = measure_texts(top)
        return super().words(name, {name: texts if self.has_own_default or texts != [top["usual"]] else []}, top)


def measure_texts(top: Keys) -> list[str]:
    return [Measure(entry["of"], entry.get("given", "")).text for entry in top.get("measure", ())]


@dataclass(frozen=True)
class Ranges(Argument):
    """Numbers, each with its values as a sweep takes them. `missing` is what to say if a command line has none."""

    metavar: str = "NAME[=VALUES]"
    types: Any = (dict, list, str)
    missing: str = ""
    parsed: ClassVar[Keys] = {"action": "extend", "nargs": "+"}

    def from_study(self, name: str, section: Section) -> Any:
        given = section.given.get(name)
        return {key: section.values(key, tried) for key, tried in given.items()} if isinstance(given, dict) else given

    def from_command(self, name: str, command: Command) -> Any:
        if not (given := super().from_command(name, command)) and self.missing:
            raise RuleError(self.missing)
        return typed.ranges(given or ()) or None

    def varied(self, given: Any) -> Keys:
        return given or {}

    def written(self, name: str, given: Any, answer: Answer, entry: StudyEntry) -> StudyEntry:
        if given is None:
            return entry
        axes, rule = {axis.name: axis for axis in answer.axes}, next(iter(entry.rules.values()))
        over = rule.variant.numbers.flattened(named(given, name))
        return entry.with_keys({name: {key: _values(rule, axes[key], one) for key, one in over.items()}})

    def words(self, name: str, section: Keys, top: Keys) -> list[str]:
        return [self.option_for(name), *typed.range_words(section[name])] if name in section else []


def _values(rule: Rule, axis: Axis, given: Any) -> Any:
    """The values of one number, with any tables and maps written out."""
    if isinstance(axis, Bundles):
        return {key: axis.written(key) for key in axis.keys}
    if given is None or (isinstance(given, str) and axis.is_quantity):
        return given or "usual"
    values = {key: axis.value(key) for key in axis.keys}
    if axis.name in rule.numbers:
        values = {key: axis.as_read[key] for key in values}
    if isinstance(given, Mapping) or axis.kind in ("rows", "table", "bands", "map", "list"):
        return {str(key): "none" if value is None else value for key, value in values.items()}
    return list(values.values() if axis.name in rule.numbers else values)


@dataclass(frozen=True)
class Settings(Argument):
    """Names, each with one value."""

    metavar: str = "NAME=VALUE"
    types: Any = dict
    parsed: ClassVar[Keys] = {"action": "extend", "nargs": "+"}

    def from_command(self, name: str, command: Command) -> Any:
        return typed.settings(super().from_command(name, command) or ()) or None

    def words(self, name: str, section: Keys, top: Keys) -> list[str]:
        return [self.option_for(name), *typed.setting_words(section[name])] if name in section else []


@dataclass(frozen=True)
class Table(Argument):
    """A sheet. A study that we write holds the cells that were read, so no command alone can ask it again."""

    metavar: str = "FILE"
    types: Any = (str, list, dict)

    def from_study(self, name: str, section: Section) -> Any:
        return with_file(section.given.get(name), section.file)

    def words(self, name: str, section: Keys, top: Keys) -> list[str]:
        raise typed.Unsayable


@dataclass(frozen=True)
class Goals(Texts):
    """Measures, each with a range or "max" or "min". In a study, a measure may go by its label."""

    about: str = 'a measure, a colon, and a range or max or min, as in "enemy_casualties == 0: ..45%%"'
    metavar: str = "MEASURE:RANGE"
    option: str = "--goal"
    types: Any = dict
    parsed: ClassVar[Keys] = {"action": "extend", "nargs": "+"}

    def from_study(self, name: str, section: Section) -> Any:
        labelled = {measure.label: measure for measure in section.measures if measure.label}
        return section.given.get(name) and {labelled.get(key, key): one for key, one in section.given[name].items()}

    def from_command(self, name: str, command: Command) -> Any:
        goals: dict[str, str] = {}
        for goal in super().from_command(name, command) or ():
            measure, colon, wanted = map(str.strip, goal.partition(":"))
            if not colon:
                raise RuleError(f'The goal {shown(goal)} has no colon. Write it like "enemy_casualties: 1.8..2.6".')
            if measure in goals:
                raise RuleError(f'{shown(measure)} has two goals. Give it one range, as in "{measure}: 1.8..2.6".')
            goals[measure] = wanted
        return goals or None

    def written(self, name: str, given: Any, answer: Answer, entry: StudyEntry) -> StudyEntry:
        """`given` has the goals as the answer read them."""
        entry = replace(entry, measures=[goal.measure for goal in given or () if goal.measure.label])
        return entry.with_keys({name: given and {goal.measure.label or goal.measure.text: goal.text for goal in given}})

    def words(self, name: str, section: Keys, top: Keys) -> list[str]:
        texts = dict(zip((one.get("label") for one in top.get("measure", ())), measure_texts(top), strict=True))
        return super().words(
            name, {name: [f"{texts.get(k, k)}: {one}" for k, one in section.get(name, {}).items()]}, top
        )
