"""A study: a file of questions, and their answers. Notebook, forum post and PDF all show this one result."""

import copy
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from blastodds.analysis.questions.check.check import Warnings, of_variants
from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.questions.second_guess.second_guess import Guesses, of_study
from blastodds.analysis.questions.sensitivity.nudges import Numbers
from blastodds.analysis.questions.sensitivity.sensitivity import Sensitivity, of_baseline
from blastodds.analysis.questions.solve.solution import Solution
from blastodds.analysis.questions.sweep.sweep import Sweep
from blastodds.analysis.results import figure_rows
from blastodds.analysis.results.answer import Answer
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.play.picked import picks_made
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.wording import own
from blastodds.analysis.results.wording.figures import MEASURE, SECTION, NamedFigure
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.study import schema
from blastodds.analysis.study.export import rerun, written_out
from blastodds.analysis.study.numbers import Folder
from blastodds.analysis.study.plan import Questions
from blastodds.analysis.study.sway import sway
from blastodds.analysis.study.trials import answers
from blastodds.kernels import job
from blastodds.kernels.errors import RuleError, errors_in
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
        self.folder: Folder | None = None
        self.run, self.wanted = parts[0].run, wanted
        self.subject: Answer | None = None
        # For each comparison and variant, the numbers that its measures set for themselves.
        self.measures_numbers: Sequence[Mapping[str, set[str]]] = ()
        self.files: dict[str, bytes] = {}  # the study that gives it again, and then the designer's Python that it needs
        self.command = ""  # that gives it again, if one can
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
            made = copy.copy(shown)
            made.title, made.note = title or shown.title, shown.note if note is None else note
            made.has_title |= bool(title)
            return made
        if not shown.rules:
            raise RuleError("This holds no rule to report on. Print it, or set a fresh result against the saved one.")
        part = Comparison.of(shown) if isinstance(shown, Result) else shown
        name = next(iter(shown.rules.values())).name
        made = cls([part], title or name, note or "", _NO_EXTRAS if shown.partial else {})
        made.subject, made.own_words, made.has_title = shown, shown.own_words, bool(title)
        made.files, made.command, made.needs = rerun(shown, made.title, made.note)
        return made

    def at_setting(self, parts: Sequence[Comparison], name: str, *, is_start: bool) -> "Study":
        """One setting of its page, with a comparison for each rule. No guess is tried: the reader has the controls."""
        made = Study.of(parts[0], title=name)
        made.note, made.typed = self.note, self.typed
        if self.has_title:
            made.title = self.title if is_start or name == self.title else f"{self.title} — {name}"
        made.parts, made.as_written, made.wanted = list(parts), list(parts), _NO_EXTRAS
        if parts[1:]:
            made.command = ""  # it would give only the first rule's figures
        return made

    @property
    def text(self) -> str | None:
        """The study that gives it again, if any can."""
        return next((data.decode() for data in self.files.values()), None)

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

    @property
    def warnings(self) -> Warnings:
        """What `check` finds in the variants. There are none if the file says `check = false`."""
        return self.subject if isinstance(self.subject, Warnings) else self._extra("warnings", self._checked)

    def _checked(self) -> Warnings:
        rules = self.all_rules()
        if not self.wanted.get("check", True):
            return Warnings(rules, [], [], self.run)
        variants = [
            (label if len(part.results) > 1 else "", result.rule, part.measure_for(label, None))
            for part in self.comparisons
            for label, result in part.results.items()
        ]
        if not variants:
            ready = (one for one in rules.values() if (picks_made(one) if self.varied else not one.variant.unset))
            variants = [("", rule, Measure.read(rule.measure)) for rule in ready]
        return of_variants(rules, variants, Run(seed=self.run.seed, threads=self.run.threads))

    @property
    def guesses(self) -> Guesses | None:
        """Whether the verdict survives other values of the assumed numbers."""
        return self._guesses(quick=False)

    @property
    def quick_guesses(self) -> Guesses | None:
        """The same conclusions, as a post or a report gets them: a retry stops once its fate is known."""
        return self._guesses(quick=True)

    def _guesses(self, *, quick: bool) -> Guesses | None:
        if isinstance(self.subject, Guesses):
            return self.subject
        if not (wanted := self.wanted.get("guesses", True)) or not (lead := self.comparison) or lead.is_in_words:
            return None
        return self._extra(f"guesses {quick}", lambda: of_study(lead, None if wanted is True else wanted, quick=quick))

    def sway_of(self, parts: Sequence[Answer], names: Collection[str]) -> dict[str, float]:
        """How far these guesses move the figures of some of its parts. If the file lists guesses, only those."""
        if isinstance(listed := self.wanted.get("guesses"), list):
            names = [name for name in names if name in listed]
        return self._extra(
            f"sway of {sorted(names)} in {list(map(self.parts.index, parts))}", lambda: sway(parts, names)
        )

    @property
    def sensitivity(self) -> Sensitivity | None:
        """What one more and one less of each number do to the baseline's first measure."""
        return self.sensitivity_to(self.wanted.get("sensitivity"))

    @property
    def quick_sensitivity(self) -> Sensitivity | None:
        """The sensitivity as a report gets it, with trials enough to rank the numbers."""
        return self.sensitivity_to(self.wanted.get("sensitivity"), quick=True)

    def sensitivity_to(self, numbers: Numbers | bool, *, quick: bool = False) -> Sensitivity | None:
        if isinstance(self.subject, Sensitivity):
            return self.subject
        if numbers is False or not (lead := self.comparison) or lead.is_in_words:
            return None
        return self._extra(f"sensitivity to {numbers} {quick}", lambda: of_baseline(lead, numbers, quick=quick))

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
    made.folder, made.sections, made.measures_numbers = questions.folder, questions.sections, questions.measures_numbers
    places = {place: list(top).index(key) for place, (key, _) in made.sections.items()}
    made.as_written = [parts[place] for place in sorted(range(len(parts)), key=lambda place: places.get(place, -1))]
    made.typed = [name for entry in (top, *top["variant"][:1]) for name in entry.get("numbers", ())]
    return made


@job.unedited()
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
    top = schema.read(file)
    given = {"method": method, "trials": trials, "seed": seed, "precision": precision, "threads": threads}
    options = {name: value for name, value in given.items() if value is not None}
    with errors_in(file.name):
        written = own.checked(top)
        questions = Questions(top, file.absolute().parent, options)
    for parts in answers(questions):
        made = _of_file(file, top, questions, parts)
        if written:
            with errors_in(file.name):
                made.own_words = own.fill(written, made.named_figures())
        if not made.own_words.in_doubt:
            break
    made.files = written_out(file.name, top, questions, parts)
    is_built_in = file in schema.built_in_studies().values()
    typed = file.stem if is_built_in else f"./{file.name}" if file.name.startswith("-") else file.name
    made.needs = [] if is_built_in else list(record.own_names([str(file), *questions.files]).values())
    flags = [word for name, value in options.items() if name != "threads" for word in (f"--{name}", str(value))]
    made.command = command_line("blastodds", "answer", typed, *flags)
    return made
