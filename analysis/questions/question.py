"""The one declaration of a question, which gives its function, its study section, its command and its rerun line."""

import functools
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeVar, get_args

from blastodds.analysis.load.rules import as_rule
from blastodds.analysis.questions.arguments import Argument, Command, Section
from blastodds.analysis.results.answer import AS_WRITTEN, Answer, Asked, StudyEntry
from blastodds.analysis.results.run import DEFAULTS
from blastodds.kernels import job

P = ParamSpec("P")
A = TypeVar("A", bound=Answer)


@dataclass(frozen=True)
class Question:
    """`plan` takes a rule, the `arguments` and a run's options. It refuses every mistake that needs no dice, and
    returns the work to do, so that a study can check all its sections before it answers any.

    If it `leads`, a study with no variants opens with its answer, and not with the bare rule's odds.
    """

    plan: Callable[..., Callable[[], Answer]]
    arguments: Mapping[str, Argument]
    leads: bool

    @property
    def key(self) -> str:
        return self.plan.__name__

    @property
    def keys(self) -> dict[str, Any]:
        """Those of its section in a study, each with its types."""
        return {key: types for name, one in self.arguments.items() for key, types in one.keys(name).items()}

    @property
    def needs(self) -> list[str]:
        parameters = inspect.signature(self.plan).parameters
        return [name for name in self.arguments if parameters[name].default is inspect.Parameter.empty]

    def planned(self, /, *args: Any, **keywords: Any) -> Callable[[], Answer]:
        given = inspect.signature(self.plan).bind(*args, **keywords).arguments
        rule, options = as_rule(given.pop("rule")), given.pop("run", {})
        work = self.plan(rule, **given, **options)

        def answered() -> Answer:
            answer = work()
            answer.asked = Asked(self.key, rule, given, options)
            return answer

        return answered

    @job.unedited()
    def asked(self, /, *args: Any, **keywords: Any) -> Answer:
        return self.planned(*args, **keywords)()

    def in_study(self, section: Section) -> Callable[[], Answer]:
        given = {name: one.from_study(name, section) for name, one in self.arguments.items()}
        return self.planned(section.rule, **self._stated(given), **section.options)

    def on_command_line(self, command: Command) -> Answer:
        given = {name: one.from_command(name, command) for name, one in self.arguments.items()}
        varied = {name: tried for key, one in self.arguments.items() for name, tried in one.varied(given[key]).items()}
        return self.asked(command.rule(varied=varied), **self._stated(given), **command.options)

    def _stated(self, given: Mapping[str, Any]) -> dict[str, Any]:
        return {name: value for name, value in given.items() if value is not None or name in self.needs}

    def entry(self, answer: Answer, asked: Asked) -> StudyEntry:
        """The study that asks it again. Other options could take a search down another path, so they stay as given."""
        options = {key: one for key, one in asked.options.items() if key not in ("threads", "executor")}
        how = {"method": "auto"} | {key: one for key, one in options.items() if one is not None}
        entry = StudyEntry(how, {AS_WRITTEN: asked.rule}, [], sections={self.key: {}})
        given = {**asked.arguments, **answer.as_read}
        for name, one in self.arguments.items():
            entry = one.written(name, given.get(name), answer, entry)
        return entry


def question(*, leads: bool = False, **arguments: Argument) -> Callable[[Callable[P, Callable[[], A]]], Callable[P, A]]:
    """Make a plan the public function of its question, whose key is its name. List that in `registry.py`."""

    def declare(plan: Callable[P, Callable[[], A]]) -> Callable[P, A]:
        declared = Question(plan, arguments, leads)
        ask: Any = functools.wraps(plan)(lambda *args, **keywords: declared.asked(*args, **keywords))
        ask.question, ask.__signature__ = declared, _as_users_see_it(inspect.signature(plan))
        public: Callable[P, A] = ask
        return public

    return declare


def _as_users_see_it(plan: inspect.Signature) -> inspect.Signature:
    """Each of the run's options is spelt out, and what is returned is the answer."""
    *own, _ = plan.parameters.values()
    run = [inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=usual) for name, usual in DEFAULTS.items()]
    return inspect.Signature([*own, *run], return_annotation=get_args(plan.return_annotation)[1])
