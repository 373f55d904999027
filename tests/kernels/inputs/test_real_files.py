"""Tables and maps as rulebooks print them and spreadsheets save them, each with a figure worked by hand."""

import pickle
import unicodedata
from fractions import Fraction

import openpyxl
import pandas as pd
import pytest
import xlsxwriter
from openpyxl.styles import Font

import blastodds as bo


class Effect(bo.Choice):
    UNHURT = NONE = 0
    PINNED = 1
    KILLED = 2


class Soldier(bo.Figure):
    hit: bo.Chance = "1/2"
    save: int = 0


class Numbers(bo.Numbers):
    figures: list[Soldier] = ()
    base: bo.Length = "25mm"
    hit: bo.Chance = "1/2"
    hits: bo.Table = bo.table("2d6", {"2-12": 0})
    effect: bo.Table = bo.table("2d6", {"2-12": Effect.UNHURT})
    words: bo.Table = bo.table("2d6", {"2-6": "miss", "7+": "hit"})
    any_dice: bo.Table[int] | None = None
    need: bo.RangeBands[int] = bo.stated({10: 3})
    accuracy: bo.RangeBands[bo.Chance] = bo.stated({10: 1})
    map: bo.Map = "."


class State(bo.State):
    nothing: int = 0


RULE = bo.Rule(Numbers, State, lambda dice, n, s: None)


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def number(**given):
    return RULE.using(**given).numbers[next(iter(given))]


def column(source, name):
    return [getattr(figure, name) for figure in RULE.using(figures=source).variant.prepared.figures]


def chances(**given):
    weights, total = number(**given).parsed.odds
    return {result: Fraction(weight, total) for result, weight in weights}


def remarks(**given):
    return " ".join(RULE.using(**given).remarks)


def workbook(rows, merged=(), change=lambda sheet: None, **formats):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for block in merged:
        book.active.merge_cells(block)
    for cell, pattern in formats.items():
        book.active[cell].number_format = pattern
    change(book.active)
    book.save("table.xlsx")
    return "table.xlsx"


@pytest.mark.parametrize("heading", ["Hit (%)", "Hit %", "hit [percent]", "hit_pct"])
def test_a_percentage_is_divided_by_100_once(heading):
    rows = [["x", "y", heading], [0, 0, 0.25], [0, 0, 25], [0, 0, "25%"], [0, 0, 25]]
    assert column(workbook(rows, C2="0.0%", C5='0"%"'), "hit") == [Fraction(1, 4)] * 4
    bands = number(accuracy=workbook([["Range", heading], [5, 0.5], [10, 1]], B2="0%")).parsed
    assert bands.edges == {5: Fraction(1, 2), 10: Fraction(1, 100)}


def test_percentages_that_may_be_shares_are_remarked_on():
    assert "0.25%" in remarks(figures="x,y,hit (%)\n0,0,0.25\n0,0,1")
    assert not remarks(figures="x,y,hit (%)\n0,0,0.25\n0,0,30")


def test_a_result_repeats_the_remarks():
    assert "write 4d3cs<2" in " ".join(str(bo.odds("4d3<2")).split())
    hashed = RULE.using(figures="name,x,y\n#Gunner,0,0\nScout,1,0")
    assert "row 2 is left out" in " ".join(str(bo.odds(hashed)).split())
    with pytest.raises(bo.RuleError, match="4d6dl1"):
        bo.odds("4d6-L")
    assert bo.odds(bo.load("4d6-L").using(L=1)).mean().fraction == 13


def test_a_unit_that_only_the_cell_s_format_shows():
    assert column(workbook([["x", "y"], [254, 0]], A2='0" mm"'), "x") == [10]


def with_formulas(*results):
    with xlsxwriter.Workbook("squad.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["x", "y"])
        for row, result in enumerate(results, 1):
            sheet.write_formula(row, 0, "=B2+30", None, result)
            sheet.write(row, 1, 0)
    return "squad.xlsx"


def test_formulas_that_were_never_calculated():
    with pytest.raises(bo.RuleError, match=r"row 2: x \(cell A2\) is a formula with no saved result"):
        column(with_formulas(0, 0), "x")
    assert column(with_formulas(30, 0), "x") == [30, 0]
    assert "A3 is saved as 0" in remarks(figures="squad.xlsx")


@pytest.mark.parametrize("base", ["25", "25.0", "28.5", "28,5", "2.5e1", 25, 25.0, 28.5])
def test_a_base_in_bare_millimetres_is_refused(base):
    frame = pd.DataFrame({"x": [0], "y": [0], "base": [base]})
    sources = f"x;y;base\n0;0;{base}", frame, frame.to_dict("records"), bo.line(2, base=base)
    for given in {"base": base}, *({"figures": source} for source in sources):
        with pytest.raises(bo.RuleError, match=r"Write 2\d(\.5)?mm"):
            RULE.using(**given)


def test_a_depth_that_may_be_in_millimetres_is_remarked_on():
    assert "row 2, depth has no unit, so it is 100 in" in remarks(figures="x,y,base,depth\n0,0,60mm,100")
    assert not remarks(figures="x,y,base,depth\n0,0,2,18\n0,0,60mm,18in")


def test_a_large_base_with_its_unit_can_be_handed_back():
    rule = RULE.using(base="20in", figures=[bo.line(2, base='18"')])
    again = rule.using(base=rule.numbers["base"].value, figures=rule.numbers["figures"].value).using(spacing=30)
    assert [again.variant.prepared.base, again.variant.prepared.figures[0].base] == [20, 18]
    assert column("x,y,base_mm\n0,0,25.4", "base") == [1]


def test_names_that_start_with_a_hash():
    rows = [
        ["name", "x", "y"],
        ["#1", 1, 0],
        ["# 2", 2, 0],
        ["#A", 3, 0],
        ["# a note"],
        ["# Gunner", 4, 0],
        ["D", 5, 0],
    ]
    for gap in ",", "\t", " | ", "     ":
        text = "\n".join(gap.join(map(str, row)) for row in rows)
        assert column(text, "name") == column(workbook(rows), "name") == ["#1", "# 2", "#A", "D"]
        assert "row 6 is left out" in remarks(figures=text)
    assert column("name,x,y\n#Alpha,0,0\n#Bravo,1,0", "name") == ["#Alpha", "#Bravo"]
    assert column("name,x,y\n#1,0,0\n#Bravo,1,0", "name") == ["#1", "#Bravo"]
    assert column("x,y\n# 2,0\n1,0", "x") == [1]


def test_merged_cells():
    rows = [["Squad"], ["name", "x", "y", "save"], ["A", 2, None, 4], ["B", 3, None, 5], [None, None, None, 6]]
    path = workbook(rows, ["A1:D1", "B3:C3", "B4:C5"])
    assert [column(path, name) for name in ("x", "y", "save")] == [[2, 3, 3], [2, 3, 3], [4, 5, 6]]
    two_rows_tall = workbook([["x", "y"], [], [1, 2], []], ["A1:A2", "B1:B2", "A3:A4", "B3:B4"])
    assert column(two_rows_tall, "y") == [2]


def test_hidden_and_struck_rows_need_the_user_s_word():
    def change(sheet):
        sheet.row_dimensions[3].hidden = sheet.column_dimensions["B"].hidden = True
        sheet["A4"].font = sheet["B4"].font = Font(strike=True)

    path = workbook([["x", "y"], [1, 0], [2, 0], [3, 0]], change=change)
    for number in "figures", "need":
        with pytest.raises(bo.RuleError, match=r"rows 3 and 4 are hidden or struck out.*xlsx \(visible rows\)"):
            remarks(**{number: path})
    assert column(f"{path} (all rows)", "x") == [1, 2, 3]
    assert column(f"{path} (visible rows)", "x") == [1]
    for words in "struck out, and left out", "column B is hidden":
        assert words in remarks(figures=f"{path} (visible rows)")


@pytest.mark.parametrize("heading", ["label", "Model", "Figure", "Model name"])
def test_other_headings_for_name(heading):
    assert column(f"{heading},x,y\nA,0,0", "name") == column([{heading: "A", "x": 0, "y": 0}], "name") == ["A"]
    with pytest.raises(bo.RuleError, match="no column"):
        column(f"name,{heading},x,y\nA,B,0,0", "name")


def test_a_path_copied_from_windows(tmp_path):
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists" / "new.csv").write_text("x,y\n7,0")
    assert column('"lists\\new.csv"', "x") == column("\u202alists/new.csv", "x") == [7]


def test_a_chance_or_a_number_written_as_a_roll():
    for typed, chance in {"3+": "2/3", "1+": 1, "5++": "1/3", "2d6 >= 10": "1/6", "d10 ≤ 3": "3/10"}.items():
        found = pickle.loads(pickle.dumps(number(hit=typed).parsed))
        assert (found, found.typed, number(hit=typed).text) == (Fraction(chance), typed, typed)
    assert number(hit="8+ on a D10").parsed == Fraction(3, 10)
    assert column("x,y,hit,save\n0,0,4+,5+", "save") == [5]
    assert "In save, a roll" in remarks(figures="x,y,save\n0,0,5+")
    for typed, advice in {"8+": "2d6 >= 8", "3d6cs>=4": "passes or fails"}.items():
        with pytest.raises(bo.RuleError, match=advice):
            number(hit=typed)


@pytest.mark.parametrize(
    ("heading", "chance"),
    [
        ("2D6+1", "15/36"),
        ("Roll (2d6 – 1)", "6/36"),
        ("D6+D8", "21/48"),
        ("3D6 + mods", "160/216"),
        ("3D6 + DRM", "160/216"),
        ("Wurf 2W6", "10/36"),
        ("Two D6 plus 1", "15/36"),
        ("D20 roll (1-20)", "12/20"),
        ("Table 3 D10", "2/10"),
        ("2d10kh1", "36/100"),
        ("High explosive (D12)", "4/12"),
        ("D6 x 2", "2/6"),
    ],
)
def test_a_table_is_rolled_on_the_dice_that_head_it(heading, chance):
    down, across = f"{heading},Result\n8 or less,0\n9+,1", f"{heading},8 or less,9+\nResult,0,1"
    spaced = f"{heading}    Result\n8 or less    0\n9+    1"
    assert chances(hits=down)[1] == chances(hits=across)[1] == chances(hits=spaced)[1] == Fraction(chance)


@pytest.mark.parametrize("heading", ["2D6 + Strength", "Highest of 2D6", "D6 or D8", "2 x D6", "2D6/2", "Skill + D6"])
def test_a_heading_whose_dice_are_unclear_is_refused(heading):
    with pytest.raises(bo.RuleError, match="not clear which dice"):
        number(hits=f"{heading},Result\n8 or less,0\n9+,1")


def test_rows_for_other_dice_do_not_keep_the_old_ones():
    for rows, dice in {"1-10,0\n11-20,1": "D20", "1-19,0\n20+,1": "D20", "5 or less,0\n6-00,1": "D100"}.items():
        with pytest.raises(bo.RuleError, match=f'its dice are 2d6.*"{dice}"'):
            number(hits=f"Roll,Result\n{rows}")
    assert chances(hits="Hits (D20)\nRoll,Result\n1-15,0\n16-20,1")[1] == Fraction(1, 4)
    for_modifiers = "Roll,Result\n0-9,0\n10-14,1"
    assert chances(hits=for_modifiers)[1] == Fraction(1, 6)
    assert "keeps 2d6" in remarks(hits=for_modifiers)


@pytest.mark.parametrize(
    "text",
    [
        "d100,Result\n01-90,0\n91-00,1",
        "D%,Result\n01-90,0\n91-99,1\n00,1",
        "d100,Result\n00-09,1\n10-99,0",
        "d10,Result\n1-9,0\n0,1",
        "D10,Result\n1,1\n2-0,0",
    ],
)
def test_zero_is_the_top_of_a_d10_or_d100(text):
    assert chances(hits=text)[1] == chances(any_dice=text)[1] == Fraction(1, 10)


def test_zero_stays_zero_where_the_top_has_a_row():
    assert number(hits="d10,Result\n0,7\n1-10,1").parsed[0] == 7
    assert number(any_dice="Roll,Result\n01-99,0\n00,1").parsed[100] == 1
    assert bo.table("d10", {"1-9": 0, 0: 1})[10] == 1


@pytest.mark.parametrize("typed", ["-3--1", "−3–−1", "-3 - -1", "-3 to -1"])
def test_a_row_between_two_negative_rolls(typed):
    """A D6 less 4 is below 0 on 1 to 3."""
    table = {"roll": "d6 - 4", "rows": {typed: "killed", "0+": "unhurt"}}
    assert bo.odds(bo.load("generic.blast").using(hit=1, effect=table)).mean("enemy_casualties").value == 1 / 2


def test_every_dash():
    dashes = [chr(code) for code in range(0x11000) if unicodedata.category(chr(code)) == "Pd"]
    for dash in *dashes, "−", "~":
        assert chances(hits=f"Roll,Result\n2{dash}9,0\n10 {dash} 12,1")[1] == Fraction(1, 6)
    assert {column(f"x;y\n{dash}1,5;0", "x")[0] for dash in dashes} == {-1.5}


@pytest.mark.parametrize(
    "text",
    [
        "2D6,Hits,Description\n2-9,0,It goes wide\n10-12,1,It strikes home",
        "2D6,Description,Result,Page\n2-9,It goes wide,0,12\n10-12,It strikes home,1,13",
        "2D6,Result,Damage\n2-9,Graze,0\n10-12,Solid,1",
        "Result,2D6,What happens\n0,2-9,Wide\n1,10-12,Home",
        "2D6     Result   What happens\n2-9     0        It goes wide\n10-12   1        It strikes home",
        "2-9,0,It goes wide\n10-12,1,It strikes home",
        "From,To,Result\n2,9,0\n10,12,1",
        "Min roll,Max roll,Result,Notes\n2,9,0,x\n10,12,1,",
        "Roll,Result,Roll,Result\n2-5,0,10-12,1\n6-9,0,,",
        "Roll,Result\n2-9,No effect\n10-11,1 hit\n12,One hit",
        "2D6,2-9,10,11-12\nResult,0,1,1\nNotes,Wide,Close,Home",
        "Roll,Result\nUnder 10,—\n10 and above,1",
    ],
)
def test_look_up_tables_as_rulebooks_print_them(text):
    assert chances(hits=text) == {0: Fraction(5, 6), 1: Fraction(1, 6)}


def test_two_columns_that_could_be_the_results_are_refused():
    with pytest.raises(bo.RuleError, match='"Infantry" and "Vehicle"'):
        number(hits="Roll,Infantry,Vehicle\n2-9,0,0\n10+,2,1")
    assert 'under "Damage"' in remarks(hits="2D6,Result,Damage\n2-9,Graze,0\n10-12,Solid,1")


def test_words_for_results():
    found = chances(effect="2D6,Effect\n2-9,No effect\n10-11,Pinned (see page 4)\n12,Killed: remove the model.")
    assert found == {Effect.UNHURT: Fraction(30, 36), Effect.PINNED: Fraction(5, 36), Effect.KILLED: Fraction(1, 36)}
    with pytest.raises(bo.RuleError, match="Choose from"):
        number(effect="2D6,Effect\n2-12,Killed (on a 4+)")
    assert chances(words="Roll,Result\n2-9,Miss\n10+,HIT")["hit"] == Fraction(1, 6)


def test_a_table_that_runs_across_with_merged_cells():
    rows = [["Hits"], ["D6", 1, 2, 3, 4, 5, 6], ["Result", 0, None, None, 1, None, 2]]
    assert chances(hits=workbook(rows, ["A1:G1", "B3:D3", "E3:F3"])) == {0: 0.5, 1: Fraction(1, 3), 2: Fraction(1, 6)}
    rows = [["D6", "1-3", None, "4-6", None], ["Result", 0, None, 1, None]]
    assert chances(hits=workbook(rows, ["B1:C1", "D1:E1", "B2:C2", "D2:E2"])) == {0: 0.5, 1: 0.5}


@pytest.mark.parametrize(
    "text",
    [
        "Range,Need\n0-10,3\n11-20,5",
        'Range\tNeed\n0–10"\t3\n10–20"\t5',
        "Range (cm),Need\n0-25.4,3\n25.4 to 50.8,5",
        "Range in cm,Need\nup to 25.4,3\nup to 50.8,5",
        "Range,1-10 in,11-20 in\nNeed,3+,5+",
        "Range （cm）,Need\n25.4,3\n50.8,5",
        "Range (cm) at most,Need\n25.4,3\n50.8,5",
        "Need,Range\n3,10\n5,20",
        "From,To,Need\n0,10,3\n11,20,5",
    ],
)
def test_range_bands(text):
    assert number(need=text).parsed.edges == {10: 3, 20: 5}


def test_range_bands_that_are_open_or_do_not_meet():
    open_ended = number(need={"0-10": 3, "11+": 6})
    assert (open_ended.parsed.at(10), open_ended.parsed.at(500)) == (3, 6)
    assert number(need=open_ended.value).text == "up to 10 in: 3; further: 6"
    for rows, advice in ({"0-10": 3, "15-20": 4}, "gap"), ({"6-10": 3}, "gap"), ({"0-10": 3, "8-20": 4}, "overlaps"):
        with pytest.raises(bo.RuleError, match=advice):
            number(need=rows)


@pytest.mark.parametrize(
    "source",
    [
        "F\t\tf\n\t\t\n\tf\t\n",
        "F\t\tf\n\n\tf\n",
        "sep=,\nF,,f\n\n,,\n,f,",
        "F,,f\r\n,,\r\n,f,\r\n",
        "| F |   | f |\n|---|---|---|\n|   |   |   |\n|   | f |   |",
        "\tF\t.\tf\t\n\n\t.\t.\t.\t\n\t.\tf\t.\t",
        "  F . f\n\n  . . .\n  .  f .",
        [["F", None, "f"], ["", "", ""], [None, "f", None]],
        lambda: workbook([["F", None, "f"], [], [None, "f"]]),
    ],
)
def test_a_map_keeps_its_blank_cells(source):
    assert number(map=source() if callable(source) else source).text == "F.f / ... / .f."


def test_gaps_in_a_map_that_may_be_open_ground_are_refused():
    assert number(map="F f f\n f f f").text == "Fff / fff"
    with pytest.raises(bo.RuleError, match="uneven gaps"):
        number(map="F ff\nf ff")
    assert len(bo.Ground.of_map("F\t\tf", {"-": None, "F": bo.Piece(), "f": bo.Piece()}).neighbours(0)) == 0


def test_rows_that_are_declared_stat_lines_are_read_as_an_armoury_s_are():
    class Gun(bo.Row):
        name: str
        damage: int = 1
        ap: int = 0

    class ListedGun(Gun, stat_lines="weapons"):
        pass

    class Army(bo.Numbers):
        arms: list[ListedGun] = ()
        weapons: list[Gun] = ()
        tools: list[Gun] = ()

    rule, sheet = bo.Rule(Army, State, lambda dice, n, s: None), "Weapon,Dmg,Rend,Maker\nLance,3,-,Dwarves"
    for table in "arms", "weapons":
        assert rule.using(**{table: sheet}).numbers[table].value == [{"name": "Lance", "damage": 3, "ap": 0}]
    with pytest.raises(bo.RuleError):
        rule.using(tools=sheet)
    with pytest.raises(bo.RuleError, match='Did you mean "weapons"'):
        type("Slip", (Gun,), {}, stat_lines="weapon")
