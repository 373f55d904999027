"""The target of a search: a figure, or another variant to match."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, NamedTuple

from blastodds.analysis.load.rules import load
from blastodds.analysis.questions import typed
from blastodds.analysis.questions.arguments import NUMBER, Argument, Command, Flags, Keys, Section
from blastodds.analysis.results.answer import Answer, StudyEntry
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels.errors import RuleError
from blastodds.kernels.rule import Rule

_TO_MATCH = "To match"  # its label in a study that we write


class Matched(NamedTuple):
    """A variant to match. `measure` is its own, if it has one."""

    rule: Rule
    measure: str | Measure | None
    label: str = ""


class Target(Argument):
    def keys(self, name: str) -> Keys:
        return {name: NUMBER, "match": str}

    def flags(self, name: str) -> Flags:
        about = "a variant to match: another rule, or this one, with any numbers changed"
        return super().flags(name) | {
            "--match": {"nargs": "+", "metavar": "RULE|NAME=VALUE", "help": about},
            "--match-measure": {"metavar": "EXPRESSION", "help": "with --match, that variant's own measure"},
        }

    def from_study(self, name: str, section: Section) -> Any:
        given = section.given
        if (name in given) == ("match" in given) and (name in given or not section.rule.choices):
            raise RuleError('it needs one of "target", a figure, and "match", the label of a variant.')
        if "match" not in given:
            return given.get(name)
        theirs, own = section.variant(label := given["match"])
        return Matched(theirs, None if "measure" in given else own, "" if label == _TO_MATCH else label)

    def from_command(self, name: str, command: Command) -> Any:
        """Another rule starts from its own numbers, and this one from those of --set."""
        target, words, measure = map(command.given.get, ("--target", "--match", "--match-measure"))
        if not words:
            if measure:
                raise RuleError("--match-measure goes with --match.")
            return target
        if target is not None:
            raise RuleError("Give one of --target and --match.")
        if typed.is_setting(words[0]):
            return Matched(command.rule(changes=typed.settings(words)), measure)
        return Matched(load(words[0]).using(**typed.settings(words[1:])), measure)

    def written(self, name: str, given: Any, answer: Answer, entry: StudyEntry) -> StudyEntry:
        if not isinstance(given, Matched):
            return entry.with_keys(
                {name: given and (float(given) if Fraction(str(float(given))) == given else str(given))}
            )
        own = {_TO_MATCH: Measure.read(given.measure)} if given.measure else {}
        return replace(entry, rules={**entry.rules, _TO_MATCH: given.rule}, own=own).with_keys({"match": _TO_MATCH})

    def words(self, name: str, section: Keys, top: Keys) -> list[str]:
        if "match" not in section:
            return super().words(name, section, top)
        if (other := top["variant"][1]).keys() != {"label", "numbers"}:
            raise typed.Unsayable
        return ["--match", *typed.setting_words(other["numbers"])]


@dataclass(frozen=True)
class Between(Argument):
    """The ends of one number's range. A command line gives them with the number, and so does a study that we write."""

    types: Any = list

    def flags(self, name: str) -> Flags:
        return {}
