"""What every kind of result offers: a verdict, tables, a chart, a post, a PDF and a saved form.

This is the one place where this layer calls up into `reports`, and it does so only when asked.
"""

import copy
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from blastodds.analysis.results import figure_rows, frames
from blastodds.analysis.results.as_json import described, without_folders
from blastodds.analysis.results.figure_rows import FigureRow
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.wording import figures, meaning, own
from blastodds.analysis.stats.estimate import Estimate
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels.errors import RuleError
from blastodds.kernels.model.bytecode import history
from blastodds.kernels.rule import Rule
from blastodds.kernels.version import VERSION

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from blastodds.analysis.vary.axis import Axis

AS_WRITTEN = "As written"  # the label of a study's only variant


@dataclass(frozen=True)
class StudyEntry:
    """What a study must hold to give an answer again.

    `top` has its top-level keys, `own` the measures of variants that have their own, and `sections` each
    question's keys.
    """

    top: Mapping[str, Any]
    rules: Mapping[str, Rule]
    measures: Sequence[Measure]
    own: Mapping[str, Measure] = field(default_factory=dict)
    sections: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def with_keys(self, keys: Mapping[str, Any]) -> "StudyEntry":
        """The same with more keys in its one section."""
        return replace(self, sections={name: {**section, **keys} for name, section in self.sections.items()})


class Asked(NamedTuple):
    """The call that gave an answer. `question` is its key."""

    question: str
    rule: Rule
    arguments: Mapping[str, Any]
    options: Mapping[str, Any]


class Answer(ABC):
    """`run` is how it was worked out. `partial` is true if it was stopped before the end."""

    run: Run
    rule: Rule
    asked: Asked | None = None
    as_read: Mapping[str, Any] = {}  # arguments that a study holds otherwise than as given, such as a sheet's rows
    measures: Sequence[Measure] = ()
    title = ""
    partial = False
    is_about_a_change = False  # to its first rule, which a reader must then be told as it was
    own_words = own.OwnWords({})
    _made: int  # the moment in `history`

    def __new__(cls, *_: Any, **__: Any) -> Self:
        made = super().__new__(cls)
        made._made = history.now()
        return made

    @property
    @abstractmethod
    def sentences(self) -> list[str]:
        """The answer, made from the figures. The first sentence is the finding, and can stand alone."""

    @property
    def verdict(self) -> str:
        """The sentences as one paragraph."""
        return " ".join(self.sentences)

    @abstractmethod
    def listings(self) -> list[Listing]:
        """Its tables, the chief one first."""

    @property
    def rules(self) -> dict[str, Rule]:
        """The rules that it ran, by label, the baseline first."""
        return {self.rule.name: self.rule}

    def measure_named(self, measure: str | Measure | None) -> Measure:
        return Measure.among(self.measures, measure)

    def heading_of(self, measure: Measure) -> str:
        """What its sentences, tables and charts all call a measure."""
        return meaning.heading(measure, *self.rules.values())

    def rows(self) -> list[FigureRow]:
        """Every figure that it gives, in one long table."""
        return []

    def details(self) -> dict[str, Any]:
        """What else it found, as JSON can hold it."""
        return {}

    @property
    def frame(self) -> frames.Frame:
        """A row for each figure, with its interval."""
        frame = figure_rows.as_frame([row for row in self.rows() if not row.aside])
        frame.attrs["partial"] = self.partial
        return frame

    def to_dict(self) -> dict[str, Any]:
        """The inputs and the figures, as JSON can hold them. No folder's name gets out through it."""
        data = {"version": VERSION, **self.set_up(), "verdict": self.verdict, **self.own_words.to_dict()}
        data |= self.details() | {"figures": [row.saved() for row in self.rows()], "remarks": self.remarks}
        written: dict[str, Any] = without_folders(data)
        return written

    def set_up(self) -> dict[str, Any]:
        """Its rule, or its first, with every file that was read, and how it was run."""
        about = described(self.rule if hasattr(self, "rule") else next(iter(self.rules.values())))
        return about | {"files": about["files"] | self._files(), **self.run.saved}

    def _files(self) -> dict[str, str]:
        """The hashes of the files that the question read besides its rule's."""
        return {}

    @property
    def saved_name(self) -> str:
        """What tells it from a study's other parts in a saved result, and so must not be reworded."""
        return self.asked.question if self.asked else ""

    @property
    def axes(self) -> "Sequence[Axis]":
        """The numbers that it tried other values of."""
        return ()

    @property
    def method(self) -> str:
        """Either "exact" or "simulate"."""
        return self.run.method

    @property
    def capped(self) -> bool:
        """Whether the cap on trials was hit before the precision asked for."""
        return self.run.capped

    @cached_property
    def parts(self) -> "list[Answer]":
        """The answers that it is made of. Only a study has more than itself."""
        return [self]

    @property
    def varied(self) -> list[str]:
        """The numbers that the question sets for itself, which are therefore not assumed."""
        return [name for axis in self.axes for name in axis.varied]

    @property
    def left_alone(self) -> list[str]:
        """Those of them that it settles on leaving as they are."""
        return []

    @property
    def heading(self) -> str:
        """What it is called as one part of a study."""
        return self.title

    @property
    def faults(self) -> int:
        """How many things it found wrong, for a script that must fail on any."""
        return 0

    @property
    def remarks(self) -> list[str]:
        """What must be said of the input, such as how a roll or a sheet was read. Every output repeats these."""
        own = (line for rule in self.rules.values() for line in rule.remarks)
        return list(dict.fromkeys([*self._edits(), *own, *self._remarks()]))

    def _edits(self) -> list[str]:
        """A sentence for each of its rules that would no longer give these figures."""
        return [
            f"Outdated: the code of {rule.name}, or a file that it reads, has changed since this result was made."
            for part in self.parts
            for rule in part.rules.values()
            if rule.is_edited_since(part._made)  # noqa: SLF001
        ]

    def refuse_edited(self) -> None:
        """Call before running its rules again, or new figures would stand beside its old ones."""
        if edits := self._edits():
            raise RuleError(f"{edits[0]} Ask again.")

    def _remarks(self) -> Iterable[str]:
        """Those on what the question read besides its `rules`."""
        return ()

    def named_figures(self) -> list[figures.NamedFigure]:
        """The figures that a designer's own sentences can name. Unless overridden, those in its tables."""
        return figures.of_listings(self.listings())

    def figure(self, *names: str) -> Estimate | str:
        """One figure, by the names that would stand between braces in a sentence of your own.

        Args:
            names: Such as a measure's label, a variant's label, "skill=5" or "difference", in any order.

        Returns:
            An Estimate, or text for what is not a number.

        Example:
            >>> bo.compare({"Two dice": "2d6", "One die": "d12"}).figure("One die", "difference")
            -0.5 (exactly -1/2)
        """
        return own.figure([str(name) for name in names], self.named_figures())[0]

    def saying(
        self,
        headline: own.Written | None = None,
        findings: Sequence[own.Written] | own.Written = (),
        recommendation: own.Written | None = None,
    ) -> Self:
        """The same result with your own words, which every output then opens with.

        Name a figure between braces, and it is filled in. In place of text, give a dict with the text as `say` and a
        condition as `when`: the sentence is flagged if the figures do not bear it out.

        Args:
            headline: The finding, in a sentence.
            findings: The reasons and figures behind it. One with a `lead` starts a paragraph.
            recommendation: What to do about it.

        Returns:
            A copy. What is not given here stays as it was.

        Example:
            >>> said = bo.odds("2d6").saying("A 7 comes up {total == 7 | odds}.")
            >>> said.answer("text").splitlines()[0]
            'A 7 comes up 1 time in 6.'
        """
        given = own.checked({"headline": headline, "findings": findings, "recommendation": recommendation})
        said = copy.copy(self)
        if self.parts[0] is self:
            said.parts = [said]
        said.own_words = own.fill({**self.own_words.written, **given}, self.named_figures())
        return said

    def study_entry(self) -> StudyEntry | None:
        """For an answer that no declared question gave. None if no study can ask it."""
        return None

    def csv_listing(self) -> Listing:
        """One table for a spreadsheet: the chief one, with any others of its shape below it."""
        if not (listings := [listing for listing in self.listings() if listing.rows]):
            return Listing("", ("Verdict",), [(self.verdict,)])
        header = list(listings[0].header)
        rows = [(one.title, *row) for one in listings if list(one.header) == header for row in one.rows]
        return Listing("", ("Table", *header), rows).trimmed()

    def refuse_partial(self, what: str) -> None:
        """Call before any output that takes long, such as "A report": whoever pressed Stop wants no more work."""
        if self.partial:
            raise RuleError(
                f"{what} needs the whole result, and this one was stopped part way. Run it again; "
                "or print it, plot it, or save it under a new name."
            )

    def protect(self, path: str | PathLike[str]) -> None:
        """Call before writing a file: one that is there may hold a finished result."""
        if self.partial and isinstance(path, str | PathLike) and Path(path).expanduser().exists():
            raise RuleError(f"This result was stopped part way, so {path} is left as it is. Give it a new name.")

    def plot(self, kind: str | None = None, *, ax: "Axes | None" = None, **options: Any) -> "Axes":
        """Draw the usual chart, or the `kind` named.

        Args:
            kind: Such as "distribution", "board" or "heat_map". A wrong name is answered with those that it has.
            ax: Matplotlib Axes to draw on, in place of a new figure.
            options: `title`, `size` in inches, `variant`, and the chart's own.

        Returns:
            The Axes.

        Example:
            >>> axes = bo.odds("2d6").plot("at_least")
        """
        from blastodds.reports.charts import drawing

        return drawing.plot(self, kind, ax=ax, **options)

    def report(self, path: str | PathLike[str], **options: Any) -> Path:
        """Write a PDF.

        Args:
            path: A name that ends in .pdf.
            options: `title`, `note`, `paper` ("a4" or "letter"), the `sections` that follow the first page, the
                variants that get `boards`, `against`, a result that was saved earlier, and `python=True` to attach
                the rule's Python files.

        Returns:
            The file's path.

        Example:
            >>> bo.odds("2d6").report("dice.pdf").name
            'dice.pdf'
        """
        from blastodds.reports.pdf import document

        self.refuse_partial("A report")
        return document.report(self, path, **options)

    def answer(
        self, format: str = "markdown", *, title: str | None = None, note: str | None = None, short: bool = False
    ) -> str:
        """A forum post.

        Args:
            format: "markdown", "bbcode", "bgg" (BoardGameGeek), "discord", "blogger" (a blog's comments) or "text".
            title: The question that it answers.
            note: The set-up in your own words, in place of the rule's description.
            short: Give a reply of about three lines, with no table.

        Returns:
            The text to paste. Left last in a notebook's cell, it shows ready to copy.

        Example:
            >>> "41.7%" in bo.odds("2d6 >= 8").answer("text")
            True
        """
        from blastodds.reports.text import forum

        return forum.answer(self, format, title=title, note=note, short=short)

    def card(
        self, path: str | PathLike[str], *, roll: str | None = None, size: str = "a6", title: str | None = None
    ) -> Path:
        """Write a bare look-up table to print. One that does not fit a card is split over several.

        Args:
            path: A name that ends in .pdf or .png.
            roll: "d6", "d10" or "d20", to give each chance as the nearest roll, and not as a whole percentage.
            size: "a6", "a5" or "playing", which is 63 by 88 mm.
            title: Its heading.

        Returns:
            The file's path.

        Example:
            >>> bo.odds("2d6").card("card.png", roll="d20").name
            'card.png'
        """
        from blastodds.reports.card import card

        self.refuse_partial("A card")
        return card(self, path, roll, size, title)

    def share(self, path: str | PathLike[str], **options: Any) -> Path:
        """Write one web page, on which a reader with no Python can try other numbers. It opens offline.

        Args:
            path: A name that ends in .html.
            options: `title`, `note`, and the keys of a study's [page]: `controls`, `labels`, `measures`, `trials`
                and `board`.

        Returns:
            The file's path.

        Example:
            >>> rule = bo.load("2d6 >= need").using(need=8)
            >>> bo.odds(rule).share("dice.html", controls={"need": "2..12"}).name
            'dice.html'
        """
        from blastodds.reports.share import page as share

        self.refuse_partial("A page")
        return share.share(self, path, **options)

    def save(self, path: str | PathLike[str]) -> Path:
        """Keep the result.

        Args:
            path: A .json file for the whole result, .csv for its table, .png for a picture to post, or .gif for a
                spreading fire, turn by turn.

        Returns:
            The file's path.

        Example:
            >>> bo.odds("2d6").save("dice.csv").name
            'dice.csv'
        """
        from blastodds.reports import saving

        self.protect(path)
        return saving.save(self, path)

    def __repr__(self) -> str:
        from blastodds.reports.text import display

        return display.text(self)

    def _repr_html_(self) -> str:
        from blastodds.reports.text import display

        return display.html(self)
