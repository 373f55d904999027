"""The questions that can be asked of a rule. `registry.py` lists those that a study can hold."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from blastodds.analysis.results.answer import Answer
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels.rule import Rule

# The types that a study's keys may have, beside str, list, dict and bool.
NUMBER = (int, float, str)
RANGES = (dict, list, str)


@dataclass(frozen=True)
class Section:
    """One [[section]] of a study, with its rule made ready.

    `given` has the question's own keys. `measures` are those that the section names, or else the study's. `options`
    are the method, trials and the like.
    """

    rule: Rule
    given: Mapping[str, Any]
    measures: tuple[Measure, ...]
    names_measure: bool
    options: Mapping[str, Any]
    file: Callable[[str], str]  # a file's name, found from the study's folder
    values: Callable[[str, Any], Any]  # a number's name and its values, with any files among them found likewise
    variant: Callable[[str], tuple[Rule, Measure | None]]  # a label, to that variant and any measure of its own

    @property
    def measure(self) -> Measure | None:
        return self.measures[0] if self.measures else None

    def ranges(self, key: str) -> Any:
        """The key's numbers and their values, as a sweep takes them."""
        given = self.given.get(key)
        return {name: self.values(name, tried) for name, tried in given.items()} if isinstance(given, dict) else given


@dataclass(frozen=True)
class Question:
    """A kind of [[section]].

    `keys` has each key's type or types, and `needs` those that must be given. `plan` validates a section, and returns
    a function that answers it. `example` is a small study, which the tests take to every output.
    """

    key: str
    keys: Mapping[str, Any]
    plan: Callable[[Section], Callable[[], Answer]]
    example: str
    needs: tuple[str, ...] = ()
    leads: bool = False  # a study with no variants opens with this answer, and not with the bare rule's odds
