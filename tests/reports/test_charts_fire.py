"""The charts of a spreading fire. Along a row with one turn of fuel, piece k burns on turn k, with chance 1/2^k."""

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from pytest import approx

import blastodds as bo
from blastodds.reports.charts import drawing
from blastodds.reports.scene.fire import SHADES

KINDS = ["burn_map", "fire_turns", "sample_fire"]
NAME = "$a^$ <i> Żółć"
spread = bo.load("burning_terrain.spread")
halves = spread.using(spread="chance", chance="1/2", fuel=1, turns=3)
fuse = halves.using(map="Ffff.f")
certain = halves.using(chance=1)
LOOSE = [
    {"name": NAME, "x": 0, "y": 0, "size": 4, "alight": True, "fuel": 1},
    {"x": 6, "y": 1, "width": 6, "depth": 3, "fuel": 1},
    {"x": -12, "y": 0},
]


def drawn(thing, kind=None, **options):
    return thing.plot(kind, ax=Figure(figsize=(7, 5)).add_subplot(), **options)


def maps(ax):
    return [one for one in ax.collections if isinstance(one, PolyCollection) and len(one.get_facecolor())]


def chances(pieces, most=1):
    """Read back from the colours, as a reader would against the scale."""
    scale = SHADES(np.linspace(0, 1, 256))
    return [most * np.abs(scale - colour[:3]).sum(axis=1).argmin() / 255 for colour in pieces.get_facecolor()]


def labels(ax):
    return {tuple(text.xy): text.get_text() for text in ax.texts if text.get_text().endswith("%")}


def small_print(ax):
    return " ".join(text.get_text() for text in ax.texts).replace("\n", " ")


def test_a_fire_has_maps_and_no_board():
    manned = bo.odds(fuse.using(figures=[{"column": 2, "row": 1}]))
    assert drawing.kinds(manned) == [*KINDS, "distribution", "at_least", "turns"]
    assert drawing.kinds(manned.given("burnt > 1")) == ["distribution", "at_least"]


@pytest.mark.parametrize("kind", [*KINDS, "distribution", "turns", "variants"])
def test_every_chart_says_that_it_is_a_house_rule(kind):
    ax = drawn(bo.compare({"Even": fuse, "Sure": fuse.using(chance=1)}), kind)
    assert "is a house rule" in small_print(ax) and "assumed" in small_print(ax)


def test_burn_map():
    ax = drawn(bo.odds(fuse))
    assert chances(*maps(ax)) == approx([1, 1 / 2, 1 / 4, 1 / 8, 0], abs=0.01)
    assert labels(ax) == {(1, 0): "50%", (2, 0): "25%", (3, 0): "13%", (5, 0): "0%"}
    assert [label.get_text() for label in ax.get_xticklabels()] == list("123456")
    assert "within 3 turns" in ax.get_title()


def test_a_simulated_map_never_says_never_or_always():
    ax = drawn(bo.odds(certain.using(map="Ff.f"), method="simulate", trials=5_000))
    assert labels(ax) == {(1, 0): ">99%", (3, 0): "<1%"}


def test_a_variant_is_named_and_drawn():
    ax = drawn(bo.compare({"Even": fuse, NAME: fuse.using(chance="1/5")}), variant=NAME)
    assert ax.get_title().startswith(NAME) and labels(ax)[2, 0] == "4%"


def test_on_hexes_north_is_up_and_the_second_row_is_shifted_east():
    ax = drawn(bo.odds(halves.using(map="F./f.", grid="hex")))
    assert [len(path.vertices) - 1 for path in maps(ax)[0].get_paths()] == [6, 6]
    ((at, text),) = labels(ax).items()
    assert at == approx((0.5, -(3**0.5) / 2)) and text == "50%"


def test_loose_pieces_are_to_scale():
    result = bo.odds(halves.using(pieces=LOOSE, figures=[{"x": 6, "y": 1, "models": 7}]))
    ax = drawn(result)
    round_one, box, _ = (path.get_extents().extents for path in maps(ax)[0].get_paths())
    assert (round_one, box) == (approx([-2, -2, 2, 2]), approx([3, -0.5, 9, 2.5]))
    assert sorted(labels(ax).values()) == ["0%", "50%"] and "7" in [text.get_text() for text in ax.texts]
    assert "$a^$ &lt;i&gt; Żółć" in drawing.svg(result)


def test_fire_turns():
    ax = drawn(bo.odds(fuse), "fire_turns")
    expected = [[0, 1 / 2, 0, 0, 0], [0, 0, 1 / 4, 0, 0], [0, 0, 0, 1 / 8, 0]]
    assert np.array([chances(one, most=1 / 2) for one in maps(ax)]) == approx(np.array(expected), abs=0.01)
    ax = drawn(bo.odds(fuse), "fire_turns", turns=[0, 2])
    assert [text.get_text() for text in ax.texts[:2]] == ["Start", "Turn 2"] and len(maps(ax)) == 2


def test_sample_fire():
    ax = drawn(bo.odds(certain.using(map="Fff.f")), "sample_fire")
    key = zip(ax.get_legend().legend_handles, ax.get_legend().get_texts(), strict=True)
    letters = {to_hex(patch.get_facecolor()): text.get_text()[0] for patch, text in key}
    told = ["".join(letters[to_hex(colour)] for colour in one.get_facecolor()) for one in maps(ax)]
    assert told == ["ANNN", "BANN", "BBAN", "BBBN"]  # Alight, Burnt out, Not yet burnt


def test_a_sample_fire_is_that_trial_of_the_simulation():
    result = bo.odds(spread, method="simulate", trials=100, seed=5)
    for trial, burnt in result.sample(3)["burnt"].items():
        ax = drawn(result, "sample_fire", trial=trial, turns=6)
        unburnt = ax.get_legend().legend_handles[0].get_facecolor()
        assert sum(tuple(colour) != unburnt for colour in maps(ax)[0].get_facecolor()) == burnt


def test_fire_by_turn():
    burnt, alight, _ = drawn(bo.odds(fuse), "turns").lines
    assert (burnt.get_ydata(), alight.get_ydata()) == (approx([1.5, 1.75, 1.875]), approx([1 / 2, 1 / 4, 1 / 8]))
    ax = drawn(bo.odds(fuse.using(goal="3, 1")), "turns", measure="reached", turns=2)
    assert ax.lines[0].get_ydata() == approx([0, 1 / 4]) and ax.get_title().startswith("Reached")


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "numbers", [{"map": "F"}, {"map": "Ff", "turns": 0}, {"map": "F/f/f/f/f"}, {"pieces": LOOSE[:1]}]
)
def test_the_smallest_fires_fit_their_page(kind, numbers):
    ax = bo.odds(halves.using(**numbers)).plot(kind)
    pyplot.close(ax.figure)
    ax.figure.draw_without_rendering()
    page, used = ax.figure.bbox.padded(1), ax.get_tightbbox()
    assert page.contains(*used.min) and page.contains(*used.max)


def big_map(side, lit):
    cells = np.full((side, side), "f")
    cells[lit] = "F"
    return "\n".join(map("".join, cells))


def test_a_large_map_is_cut_down_to_the_fire_unless_asked():
    result = bo.odds(certain.using(map=big_map(100, (19, 69))), method="simulate", trials=100)
    ax = drawn(result)
    assert len(maps(ax)[0].get_paths()) == 9 * 9 and "Only the ground near the fire" in small_print(ax)
    (image,) = drawn(result, close_up=False).images
    dark = image.get_array()[:, ::2, 0] < 0.6
    assert np.array_equal(dark, np.add.outer(abs(np.arange(100) - 19), abs(np.arange(100) - 69)) <= 3)
    assert list(image.get_extent()) == [-0.5, 99.5, -99.5, 0.5]


@pytest.mark.parametrize("kind", KINDS)
def test_the_largest_map_makes_a_small_picture_for_a_pdf(kind):
    rule = halves.using(map=big_map(256, np.s_[::51, ::51]), grid="hex")
    assert len(drawing.svg(bo.odds(rule, method="simulate", trials=100), kind)) < 300_000


@pytest.mark.parametrize(
    ("kind", "options", "words"),
    [
        ("board", {}, "Choose from .*burn_map"),
        ("fire_turns", {"turns": [4]}, "turn"),
        ("fire_turns", {"turns": []}, "Give 1 to 24"),
        ("sample_fire", {"trial": -1}, "trial"),
        ("turns", {"measure": "alite"}, 'Did you mean "alight"'),
    ],
)
def test_refusals(kind, options, words):
    with pytest.raises(bo.RuleError, match=words):
        drawn(bo.odds(fuse), kind, **options)


def test_a_fire_with_mixed_picks_opens_with_a_chart_that_it_can_draw():
    pennies = halves.using(turns=1).wanting(a="burnt == 2", b="-(burnt == 2)").picking("a", chance=[0, 1])
    result = bo.odds(pennies.picking("b", map=["Fff", "FFf"], blind=True))
    assert drawn(result).get_title() == "Burnt: the chance of each result"
