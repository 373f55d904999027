"""Charts show the true figures. Each expected one is counted here from the dice."""

import math
from collections import Counter
from itertools import product

import numpy as np
import pytest
from matplotlib.collections import LineCollection, QuadMesh
from matplotlib.figure import Figure
from matplotlib.patches import Circle, PathPatch
from pytest import approx
from scipy.stats import binom
from small_rules import barrage, duel

import blastodds as bo

TWO_DICE = Counter(map(sum, product(range(1, 7), repeat=2)))


def at_least(need):
    return sum(ways for total, ways in TWO_DICE.items() if total >= need) / 36


def drawn(thing, kind=None, **options):
    return thing.plot(kind, ax=Figure(figsize=(7, 5)).add_subplot(), **options)


def heights(ax):
    return [bar.get_height() for bar in ax.patches]


def ticks(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


def words(ax):
    key = ax.get_legend().get_texts() if ax.get_legend() else []
    return " | ".join(text.get_text() for text in (*ax.texts, *key)).replace("\n", " ")


def whiskers(ax):
    return [span for one in ax.collections if isinstance(one, LineCollection) for span in one.get_segments()]


def test_distribution_and_at_least():
    ax = drawn(bo.odds("2d6"))
    assert ticks(ax.xaxis) == [str(total) for total in range(2, 13)]
    assert heights(ax) == approx([TWO_DICE[total] / 36 for total in range(2, 13)])
    assert "16.7%" in words(ax) and not whiskers(ax)
    assert heights(drawn(bo.odds("2d6"), "at_least")) == approx([at_least(total) for total in range(2, 13)])


def test_a_simulated_bar_has_its_interval():
    ax = drawn(bo.odds("d4", method="simulate", trials=10_000))
    assert heights(ax) == approx([1 / 4] * 4, abs=4 * math.sqrt(3 / 16 / 10_000))
    assert [high - low for (_, low), (_, high) in whiskers(ax)] == approx([3.92 * math.sqrt(3 / 16e4)] * 4, rel=0.05)
    assert "Simulated, 10,000 trials. Whiskers are 95% intervals." in words(ax)


def test_a_label_with_no_margin_has_no_digit_that_luck_decides():
    ax = drawn(bo.odds("d4", method="simulate", trials=100_000))  # the margin is 0.27%
    assert [text.get_text() for text in ax.texts[:4]] == ["25%"] * 4


@pytest.mark.parametrize("roll", ["d1000", "20d20", "d6!", "d100 * d6", "d6 - d100"])
def test_grouping_a_long_distribution_loses_no_chance(roll):
    bars = heights(drawn(bo.odds(roll)))
    assert sum(bars) == approx(1) and len(bars) <= 66


def test_what_never_ends_has_its_own_bar_and_no_average():
    jamming = duel.using(wounds=1, jam="1/2")
    ax = drawn(bo.odds(jamming))
    assert ticks(ax.xaxis)[-1].replace("\n", " ") == "never ends"
    assert heights(ax)[-1] == approx((1 / 2) / (1 / 2 + 1 / 4))  # a jam before a hit
    ax = drawn(bo.compare({"Sound": duel, "Jamming": jamming}), "variants")
    assert len(ax.patches) == 1 and "no average" in words(ax)


def test_variants():
    ax = drawn(bo.compare({"Two dice": "2d6", "One die": "d12", "Low": "d6 - 5"}), "variants")
    assert ticks(ax.yaxis) == ["Two dice", "One die", "Low"]
    assert [bar.get_width() for bar in ax.patches] == approx([7, 6.5, -1.5])
    assert ax.get_xlim()[0] < -1.5 and ax.get_xlim()[1] > 7


def test_one_variant_can_be_picked_out():
    assert heights(drawn(bo.compare({"A": "d4", "B": "d8"}), variant="B")) == approx([1 / 8] * 8)


def test_sweep_lines_and_heat_map():
    sweep = bo.sweep("2d6 + bonus >= need", {"bonus": [0, 2], "need": [9, 7, 8]})
    for line, bonus in zip(drawn(sweep, "lines").lines, (0, 2), strict=True):
        assert line.get_xydata() == approx(np.array([(need, at_least(need - bonus)) for need in (7, 8, 9)]))
    ax = drawn(sweep, "heat_map")
    (mesh,) = ax.findobj(lambda one: isinstance(one, QuadMesh) and one.axes is ax)
    assert (ticks(ax.xaxis), ticks(ax.yaxis)) == (["9", "7", "8"], ["0", "2"])
    assert mesh.get_array().data == approx(np.array([[at_least(n - b) for n in (9, 7, 8)] for b in (0, 2)]))
    assert {text.xy: text.get_text() for text in ax.texts}[1, 0] == "58.3%"


def test_a_forbidden_cell_is_never_drawn_as_a_figure():
    sweep = bo.sweep("burst_of_fire.grenade", {"distance": [15, 30], "drift_step": [1, 2]}, "on_target")
    ax = drawn(sweep, "lines", x="distance")
    assert np.isnan(ax.lines[0].get_ydata()).tolist() == [False, True] and "Forbidden" in words(ax)
    ax = drawn(sweep, "heat_map")
    assert ax.collections[0].get_array().mask.tolist() == [[False, False], [True, True]] and "Forbidden" in words(ax)


def test_a_solution_stars_the_nearest_to_its_target():
    ax = drawn(bo.solve("2d6 >= need", target=0.3, vary={"need": range(2, 13)}))
    (star,) = (line for line in ax.lines if line.get_marker() == "*")
    assert star.get_xydata()[0] == approx([9, 10 / 36])
    assert [0.3, 0.3] in [list(line.get_ydata()) for line in ax.lines]


def test_tornado():
    ax = drawn(bo.sensitivity(duel, numbers={"wounds": 1, "hit": 0.25}))  # it takes wounds / hit turns
    assert [label.split()[0] for label in ticks(ax.yaxis)] == ["hit", "wounds"]
    assert [bar.get_width() for bar in ax.patches] == approx([12 - 6, 4 - 6, 4 - 6, 8 - 6])


def test_turns():
    (line,) = drawn(bo.odds(duel), "turns", turns=8).lines
    assert list(line.get_xdata()) == list(range(1, 9))
    assert line.get_ydata() == approx([binom.cdf(2, turn - 1, 1 / 2) for turn in range(1, 9)])


def test_the_board_is_to_scale_with_each_figures_risk():
    figures = [{"x": 0, "y": 0, "base": 1}, {"x": 2.4, "y": 0, "base": 1}]
    ax = drawn(bo.odds(barrage.using(shells=1, dud=0, figures=figures)), "board")
    bases = [(*patch.center, patch.radius) for patch in ax.patches if isinstance(patch, Circle)]
    assert bases == [(0, 0, 0.5), (2.4, 0, 0.5)] and ax.get_aspect() == 1
    (template,) = (patch for patch in ax.patches if isinstance(patch, PathPatch))
    assert np.hypot(*template.get_path().vertices.T) == approx(1)
    landings = [drift * way for drift in (0, 1, 2) for way in (1, -1, 1j, -1j)]
    labels = {text.xy: text.get_text() for text in ax.texts}
    for x in 0, 2.4:
        risk = np.mean([abs(landing - x) <= 1.5 for landing in landings]) * 4 / 6 * 1 / 2
        assert float(labels[x, 0].removesuffix("%")) == approx(100 * risk, abs=0.05)
    assert "(in)" in ax.get_xlabel()


def test_landings_on_squares():
    ball = bo.load("generic.blast").using(board="square8", hit=0, drift=1, scatters=3, template=1, figures=[])
    moves = [complex(x, y) for x, y in product((-1, 0, 1), repeat=2) if x or y]
    ways = Counter(map(sum, product(moves, repeat=3)))
    labels = {
        complex(*text.xy): text.get_text() for text in drawn(bo.odds(ball), "board").texts if "%" in text.get_text()
    }
    assert {at: float(text[:-1]) for at, text in labels.items()} == approx(
        {at: 100 * count / 512 for at, count in ways.items()}, abs=0.051
    )


def test_landings_on_hexes():
    shot = bo.load("generic.blast").using(board="hex", hit="1/4", drift=1, template=1, figures=[])
    ax = drawn(bo.odds(shot), "board")
    labels = sorted((round(math.hypot(*text.xy), 6), text.get_text()) for text in ax.texts if "%" in text.get_text())
    assert [(away, float(text[:-1])) for away, text in labels] == [(0, 25)] + [(1, 12.5)] * 6
    assert "(hexes)" in ax.get_xlabel()
