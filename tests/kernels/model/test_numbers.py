"""Setting a rule's numbers, as people type them."""

import json
import math
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from small_rules import Barrage, Crater, barrage, land

import blastodds as bo


class Everything(Barrage):
    scale: float = 1.5
    prone: bool = False
    delay: int | bool = 0
    side: bo.Side = "enemy"
    bonuses: list[int] = (1, 2)
    bands: bo.RangeBands[int] = bo.assumed({"10": 4, "20": 5})
    ground: bo.Map = "..\n.n"
    walls: list[bo.Wall] = ()

    def prepare(self):
        self.need = self.bands.at(self.radius, "radius")


rule = bo.Rule(Everything, Crater, land)


def value(name, typed):
    return rule.using(**{name: typed}).numbers[name].value


def rows(figures, *columns, **numbers):
    prepared = rule.using(figures=figures, **numbers).plan().n
    return [tuple(getattr(figure, column) for column in columns) for figure in prepared.figures]


@pytest.mark.parametrize(
    ("name", "spellings", "expected"),
    [
        ("shells", [3, 3.0, "3", " +3 ", "3.0", "３", np.int8(3), Decimal(3)], 3),
        ("save", ["−2", "-2"], -2),
        ("scale", [2.5, "2,5", "2½", "2 1/2", Fraction(5, 2), np.float32(2.5)], 2.5),
        ("radius", ["1in", '1"', "1″", "25.4mm", "2.54 cm", "2,54CM", "0.0254m", "1 inch", 1], 1),
        ("dud", ["1/4", 0.25, "25%", "1 in 4", "¼"], "1/4"),
        ("dud", [1 / 3, "1/3"], "1/3"),
        ("prone", [True, "yes", "TRUE", " X ", 1, np.True_], True),
        ("delay", [True, "yes", 1], 1),
        ("delay", ["3"], 3),
        ("side", ["Friend", " FRIENDLY ", bo.Side.FRIEND], "friend"),
        ("directions", ["any", "Any"], "any"),
        ("limit", [None, "none", ""], None),
        ("bonuses", ["1, 2, 3", (1, 2, 3), range(1, 4), np.arange(1, 4)], [1, 2, 3]),
        ("drift", [2, "2"], "2"),
    ],
)
def test_spellings(name, spellings, expected):
    assert [value(name, typed) for typed in spellings] == [expected] * len(spellings)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"shels": 1}, 'has no number "shels". Did you mean "shells"'),
        ({"need": 1}, 'no number "need"'),
        ({"shells": 51}, "shells is 51. It must be from 0 to 50"),
        ({"shells": 1.5}, "shells is 1.5. Write a whole number"),
        ({"shells": True}, "shells is True"),
        ({"save": 10**5_000}, "save is a number of over"),
        ({"scale": math.nan}, "scale is nan"),
        ({"scale": "1,000"}, 'scale is "1,000"'),
        ({"radius": "25 mn"}, 'radius is "25 mn". Write a length'),
        ({"radius": -1}, "radius is -1. It must be at least 0"),
        ({"radius": 21}, 'radius is 21 in, past the last band of "bands": 20 in'),
        ({"dud": 25}, "dud is 25. Write a chance from 0 to 1"),
        ({"side": "neutral"}, 'side is "neutral". Choose from enemy or friend'),
        ({"directions": 0}, "directions is 0"),
        ({"drift": "2d6 + skil"}, 'no whole number "skil"'),
        ({"effect": {"1-2": "unhurt", "4-6": "killed"}}, "no row for a roll of 3"),
        ({"effect": {"1-3": "unhurt", "3-6": "killed"}}, "two rows for a roll of 3"),
        ({"effect": {"1-6": "dead"}}, '"dead". Choose from unhurt, pinned or killed'),
        ({"figures": "x,y\n"}, "headings but no rows"),
        ({"figures": [{"x": 0}]}, "figures, row 1 has no y"),
        ({"figures": [{"x": 0, "y": 0, "sav": 1}]}, 'no column "sav". Did you mean "save"'),
        ({"figures": [{"x": 0, "y": 0, "X": 1}]}, '"x" is there twice'),
        ({"figures": [{"x": 0, "y": 0}], "spacing": 2}, "listed one by one"),
        ({"formation": "wedge"}, "Choose from line, ranks, ring or cluster"),
    ],
)
def test_a_bad_number_is_named_with_its_value(change, words):
    with pytest.raises(bo.RuleError, match=words):
        rule.using(**change)


def test_a_variant_leaves_its_rule_alone_and_records_origins():
    variant = rule.using(radius=2, save=bo.assumed(3, plausible=[2, 4]))
    origins = [[each.numbers[name].origin for name in ("radius", "shells", "save")] for each in (rule, variant)]
    assert origins == [["rules", "assumed", "yours"], ["yours", "assumed", "assumed"]]
    assert rule.numbers["radius"].value == 1
    with pytest.raises(bo.RuleError, match="using"):
        rule.radius = 2


def test_saved_values_give_the_same_rule_back():
    variant = rule.using(figures=[bo.ring(3, side="friend"), {"x": "5cm", "y": 0}], dud=0.123, effect="1+,pinned\n")
    saved = json.loads(json.dumps({name: number.value for name, number in variant.numbers.items()}))
    assert {name: number.value for name, number in rule.using(**saved).numbers.items()} == saved


def test_a_roll_takes_its_names_from_the_rule():
    assert bo.odds(barrage.using(drift="d1 + save", save=2, directions=4)).table("x").index.tolist() == [-3, 0, 3]


@pytest.mark.parametrize("blank", [None, "", " ", math.nan, pd.NA])
def test_an_empty_cell_takes_the_rules_number(blank):
    assert rows([{"x": 0, "y": 0, "save": blank}, {"x": 1, "y": 0, "save": 2}], "save", save=6) == [(6,), (2,)]


def test_every_source_of_figures_gives_the_same_rows(tmp_path, monkeypatch):
    frame = pd.DataFrame({"x": [0, 1.5], "y": [0, -2], "side": ["Enemy", "friend"], "save": [None, 3]})
    frame.to_csv(tmp_path / "squad.csv", sep=";", decimal=",", index=False, encoding="utf-8-sig")
    frame.to_excel(tmp_path / "squad.xlsx", index=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    sources = [frame, frame.to_dict("records"), frame.to_dict("list"), frame.to_csv(), tmp_path / "squad.xlsx"]
    for source in [*sources, "~/squad.csv"]:
        assert rows(source, "x", "y", "side", "save") == [(0, 0, 0, 5), (1.5, -2, 1, 3)]


def test_a_column_of_notes_is_passed_over():
    assert rows('Notes,x,y\n"first, of two",1,2\n,3,4', "x", "y") == [(1, 2), (3, 4)]
    assert rows([{"x": 1, "y": 2, "comment": "the sergeant"}], "x", "y") == [(1, 2)]
    effect = value("effect", "Roll,Result,Remarks\n1-5,unhurt,see page 4\n6,killed,")
    assert effect["rows"] == {"1-5": "unhurt", "6": "killed"}


def test_a_bad_cell_is_named_by_file_row_and_column(tmp_path):
    (tmp_path / "squad.csv").write_text("My squad\n\nx,y,base\n0,0,25 mn\n")
    with pytest.raises(bo.RuleError, match=r'squad\.csv, row 4: base is "25 mn"\. Write a length'):
        rule.using(figures=tmp_path / "squad.csv")


def test_ranks_stand_north_of_the_first():
    assert rows(bo.ranks(5, 2, wide=3, x=1), "x", "y") == [(-1, 0), (1, 0), (3, 0), (0, 2), (2, 2)]


@pytest.mark.parametrize("formation", ["line", "ranks", "ring", "cluster"])
@pytest.mark.parametrize("count", [2, 7, 30])
def test_neighbours_in_a_formation_are_its_spacing_apart(formation, count):
    places = rows(bo.line(count), "x", "y", formation=formation, spacing="2in")
    assert len(places) == count
    assert min(math.dist(*pair) for pair in combinations(places, 2)) == pytest.approx(2)


def test_a_guessed_spacing_keeps_its_rivals():
    rule = bo.load("generic.blast").using(figures=bo.line(3), spacing=bo.assumed(2, plausible=[1, 3]))
    spacing = dict(rule.numbers)["spacing"]
    assert (spacing.origin, spacing.value, spacing.plausible) == ("assumed", 2, (1, 3))
    assert [figure.x for figure in rule.variant.prepared.figures] == [-2, 0, 2]
    assert "spacing" not in dict(rule.using(spacing=1).numbers)


words = st.sampled_from(["x", "y", "roll", "rows", "line", "1-6", "6+", "killed", "d6", "2in", "any", "x,y\n1,2", "~"])
cells = st.none() | st.booleans() | st.integers() | st.floats() | words | st.text(max_size=6) | st.binary(max_size=2)
anything = st.recursive(
    cells, lambda of: st.lists(of, max_size=3) | st.dictionaries(cells, of, max_size=3), max_leaves=6
)


@settings(max_examples=500, derandomize=True, deadline=None, database=None)
@given(st.sampled_from([*rule.numbers, "spacing", "formation"]), anything)
@example("figures", "a\0.csv")
@example("ground", "")
def test_any_value_is_taken_or_refused_with_a_rule_error(name, typed):
    with suppress(bo.RuleError):
        numbers = rule.using(**{name: typed}).numbers.values()
        json.dumps([(number.value, number.text) for number in numbers], allow_nan=False)
