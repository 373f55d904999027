import _thread
import json
import math
import threading
import time
from fractions import Fraction
from itertools import product

import pytest

import blastodds as bo
from blastodds.analysis.vary import grid
from blastodds.kernels import limits
from blastodds.kernels.backends import engines
from blastodds.kernels.backends.native.jit import cache

GRENADE = bo.load("warstrike.grenade")


@bo.rule
def volley(dice, need=4, shots=2):
    hits = 0
    for _ in range(shots):
        hits += dice.d(6) >= need
    return hits


def mean_hits(need, shots):
    return Fraction(shots * (7 - need), 6)


@pytest.fixture
def no_work(monkeypatch):
    monkeypatch.setattr(grid.Cells, "fill", lambda *_: pytest.fail("work was begun"))


def test_exact_cells_are_the_hand_worked_means():
    found = bo.sweep(volley, {"need": range(2, 7), "shots": [1, 3]})
    assert (found.method, found.partial) == ("exact", False)
    for need, shots in product(range(2, 7), [1, 3]):
        assert found.at(need=need, shots=shots).mean().fraction == mean_hits(need, shots)
        assert found.table().loc[need, shots] == float(mean_hits(need, shots))


def test_the_frame_is_tidy_and_its_intervals_hold_the_truth():
    measures = ["result", "result >= 1"]
    frame = bo.sweep(volley, {"need": [3, 5], "shots": [1, 2, 3]}, measures, method="simulate", trials=20_000).frame
    assert list(frame) == ["need", "shots", "measure", "mean", "low", "high", "trials", "forbidden"]
    assert len(frame) == 12
    for row in frame.itertuples():
        truth = mean_hits(row.need, row.shots) if row.measure == "result" else 1 - ((row.need - 1) / 6) ** row.shots
        assert abs(row.mean - truth) < 4.5 * (row.high - row.low) / 2 / 1.96


@pytest.mark.parametrize("threads", [1, 2, 5])
def test_a_cell_is_the_same_as_a_run_of_its_own_whatever_the_threads(threads):
    found = bo.sweep(GRENADE, {"skill": [2, 5, 8], "flip": [1.5, 3]}, trials=5_000, seed=3, threads=threads)
    for skill, flip in product([2, 5, 8], [1.5, 3]):
        alone = bo.odds(GRENADE.using(skill=skill, flip=flip), trials=5_000, seed=3)
        assert found.at(skill=skill, flip=flip).to_dict() == alone.to_dict()


@pytest.mark.parametrize(
    ("name", "over"),
    [
        ("warstrike.grenade", {"grenades": [1, 2], "reaction": ["stand", "dive"], "spacing": [1, 2]}),
        ("generic.blast", {"figures": [bo.line(2), bo.line(3)], "shots": [1, 2], "drift": ["d3", "2d6"]}),
        ("burning_terrain.fire", {"turns": [0, 2], "terrain": ["normal", "flammable"]}),
        ("burning_terrain.lifetime", {"terrain": ["flammable", "normal"], "start": ["shot", "alight"]}),
        ("burning_terrain.spread", {"map": ["Fnn", "nnF", "Ffff"], "start_strength": [1, 6]}),
    ],
)
def test_a_cell_keeps_nothing_of_the_one_before(name, over):
    found = bo.sweep(name, over, method="simulate", trials=1_000, threads=1)
    for values in product(*over.values()):
        numbers = dict(zip(over, values, strict=True))
        alone = bo.odds(bo.load(name).using(**numbers), method="simulate", trials=1_000)
        assert found.at(**numbers).frame.equals(alone.frame)


def test_a_measure_reads_each_cell_s_own_numbers():
    frame = bo.sweep(volley, {"shots": [1, 2, 3]}, "result / shots").frame
    assert frame["mean"].tolist() == [0.5, 0.5, 0.5]


def test_a_sweep_compiles_nothing_more():
    bo.odds(GRENADE, trials=300)
    loaded = len(cache._loaded)
    bo.sweep(GRENADE, {"grenades": [1, 2], "formation": None, "flip": [None, 2], "spacing": "1,2"}, trials=300)
    assert len(cache._loaded) == loaded


def test_spacing_and_formation_are_swept_like_any_number():
    """A sure throw reaches 1.5 in and half a base: so three of a line at 1 in, one at 3 in, and none of a wide ring."""
    rule = GRENADE.using(skill=10, figures=bo.line(9))
    table = bo.sweep(rule, {"formation": ["line", "ring"], "spacing": ["1in", 3]}, "enemy_hit").table()
    assert table.loc["line"].tolist() == [3, 1]
    assert table.loc["ring"].tolist() == [9, 0]


def test_a_forbidden_cell_is_marked_and_the_rest_run():
    found = bo.sweep(GRENADE, {"movement": ["held", "double"], "distance": [4, 8]}, trials=1_000)
    frame = found.frame
    assert frame["mean"].isna().tolist() == [False, False, False, True]
    assert "the range is 4 in" in frame["forbidden"][3]
    assert "One cell is forbidden" in found.verdict
    assert found.listings()[0].rows[1][2].note == "forbidden"
    assert "forbidden: distance is 8 in" in found.csv_listing().rows[3][-1]
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["figures"][3]["mean"] is None
    with pytest.raises(bo.RuleError, match="no result for movement = double, distance = 8 in"):
        found.at(movement="double", distance=8)


def test_a_value_past_its_limits_is_a_forbidden_cell():
    assert "from 0 to 10" in bo.sweep(GRENADE, {"skill": [10, 11]}, trials=300).frame["forbidden"][1]


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_a_step_that_goes_wrong_names_its_cell(method):
    @bo.rule
    def share(dice, among=2):
        return dice.d(6) // among

    with pytest.raises(bo.RuleError, match=r"With among = 0: .*division by zero"):
        bo.sweep(share, {"among": [2, 1, 0, 3]}, method=method, trials=300)


@pytest.mark.parametrize(
    ("over", "options", "words"),
    [
        ({"skill": []}, {}, "empty"),
        ({"skill": range(5, 2)}, {}, "empty"),
        ({"skill": "8..2"}, {}, "empty"),
        ({}, {}, "Name the numbers"),
        (7, {}, "Name the numbers"),
        ({"skil": [1]}, {}, 'Did you mean "skill"'),
        ({"skill": [1, "lots"]}, {}, 'skill is "lots"'),
        ({"formation": ["wedge"]}, {}, "Choose from line"),
        ({"skill": [1]}, {"measure": "enemy_casualty"}, 'Did you mean "enemy_casualties"'),
        ({"skill": range(10**15)}, {}, "10,000"),
        ({"skill": "0..1e15"}, {}, "10,000"),
        ({"flip": range(101), "ap": range(100)}, {}, r"101 × 100\): 10,100 is past the limit"),
        ({"distance": [20, 30]}, {}, "allows none of these values. distance is 20 in"),
        ({"skill": [1]}, {"executor": 4}, "executor is 4"),
        ({"skill": [1]}, {"trials": 0}, "trials is 0"),
    ],
)
def test_bad_input_is_refused_before_any_work(no_work, over, options, words):
    with pytest.raises(bo.RuleError, match=words):
        bo.sweep(GRENADE, over, **options)


@pytest.mark.parametrize(
    ("name", "given", "values"),
    [
        ("skill", "2..5", [2, 3, 4, 5]),
        ("skill", "2-4", [2, 3, 4]),
        ("skill", "2 to 8 by 3", [2, 5, 8]),
        ("skill", "1, 2,5..7", [1, 2, 5, 6, 7]),
        ("skill", 4, [4]),
        ("skill", iter([3, 3.0, "3", 1]), [3, 1]),
        ("aim_x", "−2..-1:0.5", [-2, -1.5, -1]),
        ("flip", "1..3:0.5", [1, 1.5, 2, 2.5, 3]),
        ("flip", "0..0.3:0.1", [0, 0.1, 0.2, 0.3]),
        ("flip", "none,1in,25.4mm", [None, 1]),
        ("flip", "1in..3in", [1, 2, 3]),
        ("base", "20..30mm:5", [20 / 25.4, 25 / 25.4, 30 / 25.4]),
        ("base", "20mm..70mm", [millimetres / 25.4 for millimetres in range(20, 71, 5)]),
        ("shot_first", "0..50%:25", [0, 0.25, 0.5]),
        ("shot_first", "1/6, 1 in 3", [1 / 6, 1 / 3]),
        ("shot_first", "d20 - 1 >= 10, d6>=6-1", [10 / 20, 2 / 6]),
        ("shot_first", "d10 >= 10 - d10 >= 8 by 0.1", [0.1, 0.2, 0.3]),
        ("directions", "4..6,any", [4, 5, 6, "any"]),
        ("lone", None, [False, True]),
        ("skill", None, list(range(11))),
        ("movement", "Held, ADVANCED", ["held", "advanced"]),
        ("figures", {"few": bo.line(2), "many": bo.ranks(10)}, ["few", "many"]),
    ],
)
def test_values_are_read_as_people_type_them(name, given, values):
    assert bo.sweep(GRENADE, {name: given}, method="simulate", trials=1).over[name] == pytest.approx(values)


def test_rolls_and_unset_numbers_can_be_swept():
    @bo.rule
    def damage(dice, roll="d6"):
        return dice.draw(roll)

    assert bo.sweep(damage, {"roll": "2d6, d{0..9}, d{1,5}"}).frame["mean"].tolist() == [7, 4.5, 3]
    assert bo.sweep("d20 <= need", {"need": "5..15:5"}).frame["mean"].tolist() == [0.25, 0.5, 0.75]


def test_tables_that_read_alike_stay_apart():
    squads = [[{"x": x + shift, "y": 0} for x in range(6)] for shift in (0, 50)]
    found = bo.sweep(GRENADE.using(skill=10), {"figures": squads}, "enemy_hit")
    assert found.frame["mean"].tolist() == [2, 0]


def test_a_number_may_share_a_name_with_a_column():
    frame = bo.sweep("d6 >= low", {"low": [4]}).frame
    assert (frame["low_number"][0], frame["low"][0]) == (4, 0.5)


def test_auto_picks_one_method_and_soon_gives_up_on_exact(monkeypatch):
    """Only the cells with any direction have no exact answer, and they lie in the middle."""
    tried, exact = [], engines.exact_tally
    monkeypatch.setattr(engines, "exact_tally", lambda plan, work: tried.append(work) or exact(plan, work))
    found = bo.sweep(GRENADE, {"directions": [4, "any", 6], "skill": range(1, 10)}, trials=300)
    assert {result.method for result in found.found.values()} == {found.method} == {"simulate"}
    assert len(tried) < 9


def test_the_allowance_for_exact_work_is_shared_among_the_cells(monkeypatch):
    allowed, exact = [], engines.exact_tally
    monkeypatch.setattr(engines, "exact_tally", lambda plan, work: allowed.append(work) or exact(plan, work))
    for count in 1, 2, 100:
        bo.sweep("d6 + bonus", {"bonus": range(count)})
    assert allowed[0] > allowed[1] == limits.QUICK_WORK
    assert sum(allowed[3:]) <= 10 * limits.QUICK_WORK


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_ctrl_c_hands_back_the_finished_cells(method, capsys):
    class Numbers(bo.Numbers):
        need: int = 4

        def prepare(self):
            if self.need == 4:
                _thread.interrupt_main()
                time.sleep(0.3)

    class Shot(bo.State):
        hit: bool = False

    def shoot(dice, n, s):
        s.hit = dice.d(6) >= n.need

    found = bo.sweep(bo.Rule(Numbers, Shot, shoot), {"need": range(1, 7)}, method=method, trials=9_000, threads=1)
    frame = found.frame
    assert found.partial and frame.attrs["partial"] and found.to_dict()["partial"]
    assert 0 < len(frame) < 6 and 4 not in frame["need"].tolist()
    assert frame["mean"].tolist() == pytest.approx([(7 - need) / 6 for need in frame["need"]], abs=0.024)
    assert found.verdict.startswith("Partial") and "(partial)" in found.listings()[0].title
    assert math.isnan(found.table().loc[4].iloc[0])
    assert "partial" in capsys.readouterr().err


def test_ctrl_c_stops_the_cells_that_are_running():
    class Numbers(bo.Numbers):
        rolls: int = 1

        def prepare(self):
            if self.rolls == 9_999:
                threading.Timer(0.2, _thread.interrupt_main).start()

    class Pool(bo.State):
        sixes: int = 0

    def roll(dice, n, s):
        s.sixes += dice.d(6) == 6

    rule = bo.Rule(Numbers, Pool, bo.repeat(roll, times="rolls"))
    found = bo.sweep(rule, {"rolls": [1, 9_999]}, method="simulate", trials=10**7, threads=1)
    assert found.frame["rolls"].tolist() == [1]
    for thread in (thread for thread in threading.enumerate() if thread.name == "blastodds sweep"):
        thread.join(5)  # left to run, the second cell would take minutes
        assert not thread.is_alive()


def test_one_bar_counts_the_cells(monkeypatch, capsys):
    monkeypatch.setattr("blastodds.kernels.progress._QUIET", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    bo.sweep(GRENADE, {"skill": range(7)}, trials=300)
    shown = capsys.readouterr().err
    assert shown.count("0/7") == 1 and "cells" in shown and "trials" not in shown


def test_a_wide_table_is_cut_into_blocks_that_keep_every_cell():
    found = bo.sweep("d20 + bonus >= need", {"bonus": [0, 1], "need": range(1, 21)})
    blocks = found.listings()[0].blocks()
    assert str(found).count("(continued)") == len(blocks) - 1 == 3
    assert max(len(block.header) for block in blocks) <= 7
    assert [cell.fraction for block in blocks for cell in block.rows[0][1:]] == [
        Fraction(21 - need, 20) for need in range(1, 21)
    ]


def test_the_casualty_table_has_friends_beside_enemies():
    """Each of them is caught only by a grenade on target, and then falls on 6 in 10 times 5 in 10."""
    figures = [{"x": 0, "y": 0}, {"x": 0.5, "y": 0}, {"x": 0, "y": 0.5, "side": "friend"}]
    found = bo.casualty_table(GRENADE.using(figures=figures, flip=9, directions=4), {"skill": [2, 7]}, "movement")
    table = found.table()
    for skill in 2, 7:
        assert table.loc[skill, "held"].tolist() == pytest.approx([2 * 0.03 * skill, 0.03 * skill])
    assert table["double"].isna().all(axis=None)
    header = found.listings()[0].header
    assert [text.rpartition(" ")[2] for text in header[1:3]] == ["enemies", "friends"] and "held" in header[1]


def test_the_casualty_table_is_skill_by_range_unless_told():
    found = bo.casualty_table(GRENADE, trials=100)
    assert found.over == {"skill": tuple(range(11)), "distance": tuple(range(0, 17, 2))}
    spacings = bo.casualty_table(GRENADE, "spacing", {"template": [3]}, trials=100).over["spacing"]
    assert min(spacings) >= 25 / 25.4 and 1.5 in spacings
    with pytest.raises(bo.RuleError, match="both the rows and the columns"):
        bo.casualty_table(GRENADE, "skill", "skill")
    with pytest.raises(bo.RuleError, match="need and shots"):
        bo.casualty_table(volley)


def test_a_helper_edited_between_two_sweeps_changes_the_second():
    cell = {"bo": bo}
    exec("def more(): return 0\n@bo.rule\ndef plus(dice, k=0): return dice.d(1) + k + more()", cell)
    before = bo.sweep(cell["plus"], {"k": [0, 1, 2]}, method="simulate", trials=100)
    exec("def more(): return 10", cell)
    after = bo.sweep(cell["plus"], {"k": [0, 1, 2]}, method="simulate", trials=100)
    assert (before.frame["mean"].tolist(), after.frame["mean"].tolist()) == ([1, 2, 3], [11, 12, 13])
