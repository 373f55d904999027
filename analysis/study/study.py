"""A study: a file of questions, and their answers. Notebook, forum post and PDF all show this one result."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from blastodds.analysis.questions.check.check import Warnings
from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.questions.registry import QUESTIONS
from blastodds.analysis.questions.second_guess.second_guess import Guesses
from blastodds.analysis.questions.sensitivity.sensitivity import Sensitivity
from blastodds.analysis.questions.solve.solution import Solution
from blastodds.analysis.questions.sweep.sweep import Sweep
from blastodds.analysis.results import figure_rows
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.wording import own
from blastodds.analysis.results.wording.figures import MEASURE, SECTION, NamedFigure
from blastodds.analysis.study import extras, schema
from blastodds.analysis.study.export import rerun, written_out
from blastodds.analysis.study.plan import Questions
from blastodds.analysis.study.sway import sway
from blastodds.analysis.study.trials import answers
from blastodds.kernels import job
from blastodds.kernels.errors import RuleError
from blastodds.kernels.inputs import record
from blastodds.kernels.rule import Rule
from blastodds.kernels.shell import command_line

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
_NO_EXTRAS = {"check": False, "guesses": False, "sensitivity": False}


class Study(Answer):
    """A study's answers, which are its `parts`. `warnings`, `guesses` and `sensitivity` are worked out on demand.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("dice.toml").write_text('rule = "2d6"')
        >>> bo.study("dice.toml").comparison.mean("As written")
        7
    """

    def __init__(self, parts: Sequence[Answer], title: str, note: str, wanted: Mapping[str, Any]) -> None:
        self.parts, self.title, self.note = list(parts), title, note
        self.as_written = self.parts  # the same, with the sections in the file's order
        self.typed: Sequence[str] = ()  # the baseline's numbers, in the file's order
        self.path: Path | None = None
        self.run, self.wanted = parts[0].run, wanted
        self.subject: Answer | None = None
        # For each comparison and variant, the numbers that its measures set for themselves.
        self.measures_numbers: Sequence[Mapping[str, set[str]]] = ()
        self.text: str | None = None
        self.files: dict[str, bytes] = {}  # `text` under its name, and then the designer's Python that it needs
        self.command, self.is_runnable = "", False  # it is not, if it names a study file that was never saved
        self.needs: Sequence[str] = ()  # the designer's own files that the command reads
        self.has_title = False  # of its own, and not its file's name or its rule's
        self.partial = any(part.partial for part in parts)
        self._extras: dict[str, Any] = {}  # shared with its copies, so that a post and a report work them out once
        self.sections: dict[int, tuple[str, int]] = {}  # by a part's place: its key, and its number among those

    @classmethod
    def of(cls, shown: Answer, *, title: str | None = None, note: str | None = None) -> "Study":
        """Any result as a study, with the text that reruns it where that can be written."""
        shown.refuse_edited()
        if isinstance(shown, Study):
            made = object.__new__(cls)
            vars(made).update(vars(shown), title=title or shown.title, note=shown.note if note is None else note)
            made.has_title |= bool(title)
            return made
        if not shown.rules:
            raise RuleError("This holds no rule to report on. Print it, or set a fresh result against the saved one.")
        part = Comparison.of(shown) if isinstance(shown, Result) else shown
        made = cls(
            [part], title or next(iter(shown.rules.values())).name, note or "", _NO_EXTRAS if shown.partial else {}
        )
        made.subject, made.own_words, made.has_title = shown, shown.own_words, bool(title)
        made.text, made.files, made.command, made.is_runnable, made.needs = rerun(shown, made.title, made.note)
        return made

    def at_setting(self, parts: Sequence[Comparison], name: str, *, is_start: bool) -> "Study":
        """One setting of its page, with a comparison for each rule. No guess is tried: the reader has the controls."""
        made = Study.of(parts[0], title=name)
        made.note, made.typed = self.note, self.typed
        if self.has_title:
            made.title = self.title if is_start or name == self.title else f"{self.title} — {name}"
        made.parts, made.as_written, made.wanted = list(parts), list(parts), _NO_EXTRAS
        made.is_runnable &= len(parts) == 1  # the command would give only the first rule's figures
        return made

    @property
    def comparisons(self) -> list[Comparison]:
        """One for each rule that the measures name."""
        return [part for part in self.parts if isinstance(part, Comparison)]

    @property
    def comparison(self) -> Comparison | None:
        """The variants side by side on the first measure's rule."""
        return next(iter(self.comparisons), None)

    @property
    def sweeps(self) -> list[Sweep]:
        return [part for part in self.parts if isinstance(part, Sweep)]

    @property
    def solutions(self) -> list[Solution]:
        return [part for part in self.parts if isinstance(part, Solution)]

    def _extra(self, name: str, work: Callable[[], T]) -> T:
        if name not in self._extras:
            self.refuse_edited()
            with job.unedited():
                self._extras[name] = work()
        found: T = self._extras[name]
        return found

    @cached_property
    def warnings(self) -> Warnings:
        """What `check` finds in the variants. There are none if the file says `check = false`."""
        return self._extra("warnings", lambda: extras.warnings(self))

    @cached_property
    def guesses(self) -> Guesses | None:
        """Whether the verdict survives other values of the assumed numbers."""
        return self._extra("guesses", lambda: extras.guesses(self))

    @cached_property
    def quick_guesses(self) -> Guesses | None:
        """The same conclusions, as a post or a report gets them: a retry stops once its fate is known."""
        return self._extra("quick guesses", lambda: extras.guesses(self, quick=True))

    def sway_of(self, parts: Sequence[Answer], names: Collection[str]) -> dict[str, float]:
        """How far these guesses move the figures of some of its parts. If the file lists guesses, only those."""
        if isinstance(listed := self.wanted.get("guesses"), list):
            names = [name for name in names if name in listed]
        return self._extra(
            f"sway of {sorted(names)} in {list(map(self.parts.index, parts))}", lambda: sway(parts, names)
        )

    @cached_property
    def quick_sensitivity(self) -> Sensitivity | None:
        """The sensitivity as a report gets it, with trials enough to rank the numbers."""
        wanted = self.wanted.get("sensitivity")
        return self._extra("quick sensitivity", lambda: extras.sensitivity(self, wanted, quick=True))

    @cached_property
    def sensitivity(self) -> Sensitivity | None:
        """What one more and one less of each number do to the baseline's first measure."""
        return self._extra("sensitivity", lambda: extras.sensitivity(self, self.wanted.get("sensitivity")))

    @property
    def has_average(self) -> bool:
        return self.comparison is not None and not self.comparison.is_in_words

    @property
    def chief(self) -> Answer:
        """The answer that the verdict is about."""
        return self.parts[0] if self.subject is None else self.subject

    @property
    def sentences(self) -> list[str]:
        return self.chief.sentences

    @property
    def faults(self) -> int:
        return len(self.own_words.flagged)

    def named_figures(self) -> list[NamedFigure]:
        """Only the first comparison's measure may be left unsaid. A section is also named by its key, as "sweep 2"."""
        if self.subject is not None:
            return self.subject.named_figures()
        found = []
        for place, part in enumerate(self.parts):
            for figure in part.named_figures():
                names, optional = dict(figure.names), figure.optional
                if place in self.sections:
                    key, number = self.sections[place]
                    optional |= set() if SECTION in names else {SECTION}
                    names[SECTION] = [f"{key} {number}", key, *names.get(SECTION, ())]
                elif place:
                    optional -= {MEASURE}
                found.append(replace(figure, names=names, optional=optional))
        return found

    @property
    def frame(self) -> "pd.DataFrame":
        """A row for each measure and variant."""
        import pandas as pd

        frames = [part.frame for part in self.comparisons or self.parts[:1]]
        return pd.concat(frames, ignore_index=True)

    def listings(self) -> list[Listing]:
        """A later sweep's or search's verdict is the note under its first table."""
        listings = []
        for part in self.parts:
            own = part.listings()
            if own and part is not self.parts[0] and not isinstance(part, Comparison):
                own[0] = replace(own[0], note=f"{part.verdict} {own[0].note}".strip())
            listings += own
        return listings

    def _remarks(self) -> list[str]:
        return [line for part in self.parts for line in part.remarks]

    @property
    def rules(self) -> dict[str, Rule]:
        return self.parts[0].rules

    @property
    def varied(self) -> list[str]:
        return self.parts[0].varied

    def csv_listing(self) -> Listing:
        rows = [row for part in self.comparisons for row in part.rows()]
        return figure_rows.as_listing(rows) if rows else self.parts[0].csv_listing()

    def all_rules(self) -> dict[str, Rule]:
        """The variants of every comparison. Past the first, a label also names its rule."""
        rules = dict(self.rules)
        for part in self.comparisons[1:]:
            for label, rule in part.rules.items():
                name = f"{label} ({rule.name})"
                rules[f"{label} ({part.measures[0]})" if name in rules else name] = rule
        return rules

    def set_up(self) -> dict[str, Any]:
        return {"title": self.title, "note": self.note}

    def details(self) -> dict[str, Any]:
        return {"parts": [{"name": part.saved_name, **part.to_dict()} for part in self.parts]}


def _of_file(file: Path, top: schema.Entry, questions: Questions, parts: Sequence[Answer]) -> Study:
    wanted: dict[str, Any] = {key: top[key] for key in schema.WANTED if key in top}
    made = Study(parts, top.get("title") or file.stem, top.get("note", ""), wanted)
    made.path, made.has_title = file.absolute(), bool(top.get("title"))
    made.measures_numbers = questions.measures_numbers
    sections = [(key, number) for key in QUESTIONS for number in range(1, len(top[key]) + 1)]
    made.sections = dict(enumerate(sections, len(questions.comparisons)))
    places = {place: list(top).index(key) for place, (key, _) in made.sections.items()}
    made.as_written = [parts[place] for place in sorted(range(len(parts)), key=lambda place: places.get(place, -1))]
    made.typed = [name for entry in (top, *top["variant"][:1]) for name in entry.get("numbers", ())]
    return made


def study(
    path: str | PathLike[str],
    *,
    method: str | None = None,
    trials: int | None = None,
    seed: int | None = None,
    precision: float | None = None,
    threads: int | None = None,
) -> Study:
    """Run a study. The file is parsed, never evaluated, but a Python file that it names as a rule is run.

    Args:
        path: A .toml file, or the name of a built-in study such as "warstrike".
        method, trials, seed, precision, threads: As for `odds`. One that is given overrides the file's.

    Returns:
        A Study.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("dice.toml").write_text('rule = "2d6"')
        >>> bo.study("dice.toml").verdict
        '2d6: 7 on average.'
    """
    file = schema.find(path)
    _, top = schema.read(file)
    given = {"method": method, "trials": trials, "seed": seed, "precision": precision, "threads": threads}
    options = {name: value for name, value in given.items() if value is not None}
    with schema.at(file.name):
        written = own.checked(top)
        questions = Questions(top, file.absolute().parent, options)
    for parts in answers(questions):
        made = _of_file(file, top, questions, parts)
        if written:
            with schema.at(file.name):
                made.own_words = own.fill(written, made.named_figures())
        if not made.own_words.in_doubt:
            break
    made.text, made.files, *_ = written_out(file.name, top, questions, parts)
    is_built_in = file in schema.built_in_studies().values()
    typed = file.stem if is_built_in else f"./{file.name}" if file.name.startswith("-") else file.name
    made.is_runnable, made.needs = (
        True,
        [] if is_built_in else list(record.own_names([str(file), *questions.files]).values()),
    )
    flags = [word for name, value in options.items() if name != "threads" for word in (f"--{name}", str(value))]
    made.command = command_line("blastodds", "answer", typed, *flags)
    return made
