"""What every kind of chart promises, and how a wrong request is refused."""

import warnings
from functools import cache
from xml.etree import ElementTree

import matplotlib as mpl
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from matplotlib.text import Text
from small_rules import barrage, duel

import blastodds as bo
from blastodds.reports.charts import drawing

NAME = '#read("x") $5 *a* [b] | <i> =SUM(A1) Żółć'
MAKERS = {
    "distribution": lambda: bo.odds("3d6", method="simulate", trials=2_000),
    "at_least": lambda: bo.compare({"A": "2d6", "B": "d12"}),
    "variants": lambda: bo.compare({"A": "2d6", "B": "d12"}),
    "turns": lambda: bo.odds(duel),
    "board": lambda: bo.odds(barrage),
    "lines": lambda: bo.sweep("2d6 + bonus >= need", {"need": range(5, 12), "bonus": [0, 1]}),
    "heat_map": lambda: bo.sweep("2d6 + bonus >= need", {"need": range(5, 12), "bonus": [0, 1]}),
    "solution": lambda: bo.solve("2d6 <= need", target=0.5, vary={"need": range(2, 13)}),
    "tornado": lambda: bo.sensitivity(duel, numbers={"wounds": 1}),
}
every_kind = pytest.mark.parametrize("kind", MAKERS)


@cache
def made(kind):
    return MAKERS[kind]()


@pytest.fixture(autouse=True)
def close_figures():
    pyplot.close("all")  # any that another file's test left open
    yield
    pyplot.close("all")


def lines_of(svg):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(".//{*}text")]


@every_kind
def test_it_draws_on_the_axes_given_and_touches_nothing_else(kind):
    figure = Figure(figsize=(11, 4))
    other, ax = figure.subplots(1, 2)
    with mpl.rc_context({"font.size": 21, "font.family": "serif", "hatch.linewidth": 3}):
        before = dict(mpl.rcParams)
        assert made(kind).plot(kind, ax=ax) is ax
        assert dict(mpl.rcParams) == before
    assert ax.has_data() and not other.has_data()
    assert list(figure.get_size_inches()) == [11, 4]
    assert pyplot.get_fignums() == []


@every_kind
def test_it_is_labelled_and_all_of_its_words_are_on_the_page(kind):
    ax = made(kind).plot(kind)
    assert pyplot.get_fignums() == [ax.figure.number]
    with warnings.catch_warnings(action="error"):
        ax.figure.canvas.draw()
    assert ax.get_title() and ax.get_xlabel()
    assert ax.get_ylabel() or kind in ("variants", "tornado")  # their rows are named
    assert any("Exact." in text.get_text() or "Simulated, " in text.get_text() for text in ax.texts)
    drawn, page = ax.get_tightbbox(), ax.figure.bbox.padded(1)
    assert page.contains(*drawn.min) and page.contains(*drawn.max)


@every_kind
def test_a_title_stays_text_in_a_vector_picture_that_never_varies(kind):
    title = r"$x^2$ <i> & \frac Żółć"
    svg = drawing.svg(made(kind), kind, title=title)
    assert title in lines_of(svg)
    assert "<image" not in svg
    with mpl.rc_context({"text.usetex": True, "axes.facecolor": "black", "lines.linewidth": 9}):
        assert drawing.svg(made(kind), kind, title=title) == svg


@pytest.mark.parametrize("kind", ["variants", "distribution", "at_least", "turns"])
@pytest.mark.parametrize("name", [NAME, r"$\nonsense{$", "_first"])
def test_a_variant_is_named_as_typed(kind, name):
    both = bo.compare({name: duel, "Tougher": duel.using(wounds=4)})
    assert name in " ".join(lines_of(drawing.svg(both, kind)))


def test_a_users_own_settings_never_turn_words_into_mathematics():
    with mpl.rc_context({"text.usetex": True}):
        ax = bo.compare({"$1 or $2": "d6", "B": "d8"}, bo.Measure("total", label="$^$")).plot()
    ax.figure.canvas.draw()
    assert not any(text.get_usetex() or text.get_parse_math() for text in ax.findobj(Text) if "$" in text.get_text())


def test_lines_differ_in_more_than_colour():
    ax = bo.sweep("d20 + bonus >= need", {"need": range(5, 20), "bonus": range(6)}).plot("lines")
    assert len({(line.get_marker(), line.get_linestyle()) for line in ax.lines}) == 6


def test_the_usual_chart_comes_first():
    usual = {kind: drawing.kinds(made(kind))[0] for kind in ("board", "variants", "lines", "solution", "tornado")}
    assert list(usual.values()) == ["distribution", "stacked", "lines", "solution", "tornado"]
    assert drawing.kinds(bo.odds("d6 > 3")) == ["distribution"]
    assert drawing.kinds(bo.sweep("d20 + a > b", {"a": range(6), "b": range(6)})) == ["heat_map", "lines"]


def test_size_is_in_inches():
    assert list(made("board").plot("board", size=(5, 7)).figure.get_size_inches()) == [5, 7]


@pytest.mark.parametrize(
    ("thing", "kind", "options", "words"),
    [
        ("distribution", "board", {}, 'no "board" chart. Choose from .*distribution.* or .*at_least'),
        ("distribution", None, {"mesure": "total"}, 'no option "mesure". Did you mean "measure"'),
        ("distribution", None, {"measure": "totl"}, "totl"),
        ("distribution", None, {"variant": "A"}, "only a comparison or a study has variants"),
        ("distribution", None, {"ax": "left"}, "Give one matplotlib Axes"),
        ("distribution", None, {"size": (0, 3)}, "from 1 to 100 inches"),
        ("distribution", "at_least", {"measure": "total > 3"}, 'Draw its "distribution"'),
        ("variants", None, {"variant": "C"}, 'no variant "C"'),
        ("lines", None, {"x": "nede"}, 'not over "nede". Did you mean "need"'),
        ("turns", "turns", {"measure": "damag"}, 'Did you mean "damage"'),
        ("board", "board", {"measure": "kiled"}, 'Did you mean "killed"'),
        ("tornado", None, {"most": 0}, "most"),
    ],
)
def test_a_wrong_request_is_refused_and_leaves_no_empty_figure(thing, kind, options, words):
    with pytest.raises(bo.RuleError, match=words):
        made(thing).plot(kind, **options)
    assert pyplot.get_fignums() == []
