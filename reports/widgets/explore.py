"""A rule's numbers as sliders in a notebook, with a chart and a table that follow them."""

from collections.abc import Sequence
from keyword import iskeyword
from typing import Any

from blastodds.analysis.load.rules import as_rule
from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.results.listing import Listing
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.run import Run
from blastodds.analysis.results.runner import Runner
from blastodds.analysis.stats.evaluate import Reader
from blastodds.analysis.stats.measure import Measure
from blastodds.kernels.errors import RuleError
from blastodds.kernels.rule import Rule
from blastodds.reports.charts import drawing, style
from blastodds.reports.text import tables

# Counts of work, which keep a redraw to about a quarter of a second without asking a clock.
_EXACT_WORK = 60_000
_STEPS = 4_000_000
_TRIALS = 200_000

_BEFORE, _NOW = "At the start", "Now"
_SIZE = 6.2, 3.2
_TABLE = 'class="jp-RenderedHTMLCommon tex2jax_ignore" style="line-height:1.2"'
_ALERT = f"padding:0.5em 0.8em;line-height:1.4;border-left:4px solid {style.RED};background:#d55e0020"
_WORKING = '<span role="status"><progress></progress> Working…</span>'
_WIDGET = "application/vnd.jupyter.widget-view+json"


class Explorer:
    """`rule` is the variant on show and `result` its odds. `controls` has each number's widget, by name."""

    def __init__(
        self, rule: Rule, measure: Measure, numbers: str | Sequence[str] | None, run: Run, fixed: bool
    ) -> None:
        import ipywidgets as widgets

        from blastodds.reports.widgets.controls import controls
        from blastodds.reports.widgets.panel import Panel

        self._start, self._run, self._fixed, self._resetting = rule, run, fixed, False
        self._controls = controls(rule, numbers)
        self._panel = Panel(rule, self._controls)
        self.controls = {control.name: control.widget for control in self._controls}
        self._code = rule.plan().fingerprint
        self.rule, self.result = rule, self._odds(rule)
        self._baselines = {self.result.run: self.result}
        measures = {measure.text: measure} | {name: Measure(name) for name in rule.outcomes if name != measure.text}
        self._measure = widgets.Dropdown(options=[(str(one), one) for one in measures.values()], description="Measure")
        kinds = [(kind.replace("_", " "), kind) for kind in drawing.kinds(self.result)]
        self._kind = widgets.Dropdown(options=kinds, description="Chart")
        self._status, self._message, self._table = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self._chart = widgets.Image(format="png", layout={"width": "100%", "max_width": "620px"})
        redraw = widgets.Button(description="Redraw", tooltip="Work it out again, after an edit or a stop")
        reset = widgets.Button(description="Reset", tooltip="Put every number back")
        redraw.on_click(self._changed)
        reset.on_click(self._reset)
        for widget in (*self.controls.values(), self._measure, self._kind):
            widget.observe(self._changed, "value")
        wrapping = {"flex_flow": "row wrap"}
        rows = [
            widgets.HBox(row, layout=wrapping) for row in ([self._measure, self._kind], [redraw, reset, self._status])
        ]
        view = widgets.VBox([*rows, self._message, self._chart, self._table], layout={"flex": "1 1 30em"})
        self.widget = widgets.HBox([self._panel.widget, view], layout=wrapping)
        self._show(rule, self.result, {})

    def _odds(self, rule: Rule) -> Result:
        """Exact if that is very quick, and otherwise as many trials as there is time for."""

        def result(runner: Runner) -> Result:
            return (runner if runner.is_exact or self._fixed else runner.affording(_STEPS, rule)).result(rule)

        return Runner(self._run, work=_EXACT_WORK).by_one_method(result)

    def _beside_the_start(self, result: Result) -> dict[str, Result]:
        """Both by one method, and by the code as it is now."""
        if (code := self._start.plan().fingerprint) != self._code:
            start = self._odds(self._start)
            self._code, self._baselines = code, {start.run: start}
        first = next(iter(self._baselines.values()))
        if result.method == "exact" and first.method != "exact":
            result = Runner(first.run).result(result.rule)
        if result.run not in self._baselines:
            self._baselines[result.run] = Runner(result.run).result(self._start)
        return {_BEFORE: self._baselines[result.run], _NOW: result}

    def _reset(self, _: object) -> None:
        self._resetting = True
        for control in self._controls:
            control.reset()
        self._resetting = False
        self._changed(None)

    def _changed(self, _: object) -> None:
        if self._resetting:
            return
        changes = {control.name: control.value for control in self._controls if control.is_moved}
        self._panel.count_changes()
        self._status.value = _WORKING
        try:
            rule = self._start.using(**changes) if changes else self._start
            self._show(rule, self._odds(rule), changes)
        except RuleError as error:
            self._show_nothing(str(error))
        except KeyboardInterrupt:
            self._show_nothing("Stopped before this setting was worked out. Press Redraw to try again.")
        except Exception as error:
            self._show_nothing(f"{type(error).__name__}: {error}")
            raise
        finally:
            self._status.value = ""

    def _show_nothing(self, reason: str) -> None:
        """The old figures go, as they are not those of the controls."""
        self._message.value = _alert(reason)
        self._chart.layout.display, self._table.value = "none", ""

    def _show(self, rule: Rule, result: Result, changes: dict[str, Any]) -> None:
        """Nothing changes on the page until all of it is ready."""
        measure, found = self._measure.value, self._beside_the_start(result) if changes else {_NOW: result}
        chart = self._picture(Comparison(found, [measure], {}))
        rows: list[tuple[Any, ...]] = [
            (str(one), *(each.mean(one) for each in found.values()))
            for _, one in self._measure.options
            if not result.reader(one).words
        ]
        result = found[_NOW]
        guesses = sum(number.origin == "assumed" for number in rule.numbers.values())
        assumed = "One of the numbers is assumed." if guesses == 1 else f"{guesses} of the numbers are assumed."
        notes = [style.method(result.run), assumed if guesses else "", rule.house_rule]
        small = f'<p style="line-height:1.4">{tables.html_text(" ".join(filter(None, notes)))}</p>'
        if changes:
            small += f'<p><code style="white-space:pre-wrap">{tables.html_text(_call(rule, changes))}</code></p>'
        table = f"<div {_TABLE}>{tables.as_html(Listing('', ('Average or chance', *found), rows))}{small}</div>"
        self.rule, self.result = rule, result
        self._message.value, self._chart.value, self._table.value = _alert(" ".join(result.remarks)), chart, table
        self._chart.layout.display = None

    def _picture(self, both: Comparison) -> bytes:
        kind = self._kind.value if self._kind.value in drawing.kinds(both) else "distribution"
        if kind in ("distribution", "at_least"):
            return drawing.picture(both, kind, "png", dpi=120, size=_SIZE)
        return drawing.picture(both, kind, "png", dpi=120, variant=None if kind == "turns" else _NOW)

    def __repr__(self) -> str:
        return f"<Explorer showing {self.rule!r}>"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """The widget, and for a notebook that is only being read, its table.

        The view is written out, as ipywidgets 7 has no method that gives it.
        """
        still = f"<p><i>Run this cell to get sliders for {tables.html_text(', '.join(self.controls))}.</i></p>"
        return {
            _WIDGET: {"version_major": 2, "version_minor": 0, "model_id": self.widget.model_id},
            "text/plain": repr(self),
            "text/html": still + self._message.value + self._table.value,
        }


def _alert(words: str) -> str:
    return words and f'<div role="alert" style="{_ALERT}">{tables.html_text(words)}</div>'


def _call(rule: Rule, changes: dict[str, Any]) -> str:
    """The Python that makes this variant. A cell's name has a dot, and one in dice notation may be a keyword."""
    plain = {name: rule.numbers[name].value for name in changes}
    if any(iskeyword(name) or not name.isidentifier() for name in plain):
        return f"rule.using(**{plain!r})"
    return f"rule.using({', '.join(f'{name}={value!r}' for name, value in plain.items())})"


def explore(
    rule: Rule | str,
    measure: str | Measure | None = None,
    *,
    numbers: str | Sequence[str] | None = None,
    trials: int | None = None,
    seed: int = 0,
) -> Explorer:
    """Sliders and drop-downs for a rule's numbers, in a notebook. Leave it last in a cell to see it.

    Args:
        rule: A rule, a built-in rule's name, or dice notation with named numbers that are set.
        measure: What the chart shows at first.
        numbers: The names of those that get a control. The default is all.
        trials: For a simulation. The default is as many as keep a redraw quick.
        seed: The same seed gives the same figures.

    Returns:
        The sliders. Afterwards their `rule` is the variant on show, and their `result` its odds.

    Example:
        >>> bench = bo.explore(bo.load("2d6 >= need").using(need=8))
        >>> print(bench.result.chance())
        41.7%
    """
    rule, run = as_rule(rule), Run.asked("auto", _TRIALS if trials is None else trials, seed)
    read = Reader(Measure.read(rule.measure if measure is None else measure), rule).measure
    try:
        import ipywidgets  # noqa: F401
    except ImportError:
        raise RuleError(
            'explore needs ipywidgets. Run "pip install ipywidgets", or install "blastodds[notebook]", and restart.'
        ) from None
    rule.plan()  # a number that is not set is refused as such
    return Explorer(rule, read, numbers, run, trials is not None)
