import datetime
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from blastodds import RuleError
from blastodds.kernels import limits
from blastodds.kernels.inputs.files import read_text
from blastodds.kernels.inputs.tables.headings import Columns
from blastodds.kernels.inputs.tables.lookups import read_pairs
from blastodds.kernels.inputs.tables.reader import read
from blastodds.kernels.inputs.tables.sources import names_file

COLUMNS = ("name", "x", "y", "base", "in_cover")
CSV = "name,x,in_cover\nRené,1.5,yes\nBig Bob,-2,\n"
SQUAD = [{"name": "René", "x": "1.5", "in_cover": "yes"}, {"name": "Big Bob", "x": "-2"}]
EFFECTS = [("2-3", "killed"), ("4, 6", "no effect"), ("7+", "pinned")]


def lines(source):
    return read(source, Columns(COLUMNS), name="figures").lines


def cells(source):
    return [line.cells for line in lines(source)]


def pairs(source):
    return [(key, value) for _, key, value in read_pairs(source, name="effect", fits=lambda *_: True)]


def workbook(folder, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(folder / "squad.xlsx")
    return folder / "squad.xlsx"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end(tmp_path, encoding, line_end):
    path = tmp_path / "squad.csv"
    path.write_bytes(CSV.replace("\n", line_end).encode(encoding))
    assert read_text(path) == CSV
    assert [line[:2] for line in lines(str(path))] == [("squad.csv, row 2", SQUAD[0]), ("squad.csv, row 3", SQUAD[1])]


def test_files_that_cannot_be_read_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 100)
    (tmp_path / "folder.csv").mkdir()
    for name, data in {
        "picture.csv": b"\x89PNG\x00\x01\x02 and so on",
        "big.csv": b"x" * 101,
        "bad.xlsx": b"x",
    }.items():
        (tmp_path / name).write_bytes(data)
    advice = {"folder.csv": "folder", "picture.csv": "not a text", "big.csv": "limit", "bad.xlsx": "as a workbook"}
    for name, words in (advice | {"missing.csv": "Check its name", "old.xls": "save as xlsx or CSV"}).items():
        with pytest.raises(RuleError, match=f"{name}.*{words}"):
            cells(tmp_path / name)


def test_tells_a_file_from_a_table():
    assert all(map(names_file, [Path("squad"), "squad.csv", "My Squad.XLSX", "old.ods"]))
    assert not any(map(names_file, ["x,y", "name\nnotes.txt", ["squad.csv"], None]))


@pytest.mark.parametrize(
    "text",
    [
        "Name; X ;In Cover\n René\xa0;1,5;yes\nBig Bob;-2;",
        "sep=;\nname;x;in-cover;;\nRené;1,5;yes;;\n;;;;\nBig Bob;-2;;;",
        'name,x,inCover\n"René","1,5",yes\n"Big Bob",-2',
        "\tname\tx\t\tin_cover\n\tRené\t1.5\t\tyes\n\tBig Bob\t-2",
        'Squad 2, at the bridge\nPoints,500\n\n# the "new list\n' + CSV + "// Cy,3,no\n",
        "Name\n" + CSV,
        ",name,x,in_cover\n0,René,1.5,yes\n3,Big Bob,-2,",
        "#,name,x,in_cover\n1,René,1.5,yes\n2,Big Bob,-2,",
        "```csv\n" + CSV + "```",
        "\n  | **name** | x | in cover |\n  |:--|--:|---|\n  | René | 1.5 | yes |\n  | Big Bob | -2 | |\n  ",
        "\n    Squad 2\n    name       x  in cover\n    René     1.5  yes\n    Big Bob   -2\n",
        "      name    x  in_cover\n0     René  1.5       yes\n1  Big Bob   -2",
    ],
)
def test_the_same_table_however_it_is_typed(text):
    assert cells(text) == SQUAD


def test_tables_aligned_with_spaces():
    assert cells("x y base\n0 1,5 25 mm") == [{"x": "0", "y": "1.5", "base": "25 mm"}]
    assert cells("x   y   base\n0       25") == [{"x": "0", "base": "25"}]


def test_python_data():
    records = [{"name": "A", "X": 1.5, "y": 0}, {"name": "B", "y": 2}]
    frame = pd.DataFrame(records)
    columns = {"name": ["A", " B"], "x": [1.5, None], "y": frame["y"].to_numpy()}
    for source in records, columns, frame, frame.convert_dtypes(), frame.set_index("name"):
        assert cells(source) == [{"name": "A", "x": 1.5, "y": 0}, {"name": "B", "y": 2}]
        assert lines(source)[1].where == "figures, row 2"
    assert cells({"x": [], "y": []}) == []
    with pytest.raises(RuleError, match="figures is empty"):
        cells([])


def test_rows_are_numbered_as_in_a_spreadsheet(tmp_path):
    path = tmp_path / "squad.csv"
    path.write_text('sep=,\nSquad\n\nname,x\n"two\nlines",1\n# note\nB,2\n')
    assert [line.where for line in lines(path)] == ["squad.csv, row 4", "squad.csv, row 6"]


def test_a_heading_s_unit_goes_to_bare_numbers():
    assert cells("x [cm];Base (mm)\n2,5;1 in") == [{"x": "2.5 cm", "base": "1 in"}]
    assert cells({"base (mm)": [25]}) == [{"base": "25 mm"}]


def test_commas_in_numbers():
    found = cells("x;y\n2,5 cm;1,250\n1.200,5;1 200,5\n0,125;#1")
    assert found == [{"x": "2.5 cm", "y": "1.250"}, {"x": "1200.5", "y": "1200.5"}, {"x": "0.125", "y": "#1"}]


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("x,bsae\n1,2", 'row 1: there is no column "bsae". Did you mean "base"'),
        ("Squad\nnmae,bsae\nA,2", 'row 2: there is no column "nmae"'),
        ([{"x": 1}, {"x": 2, "colour": "red"}], 'no column "colour"'),
        ("x,y,X\n1,2,3", '"x" is there twice'),
        ("x,y\n1,5,2", "row 2 has more cells"),
        ("x\n1,5", "row 2 has more cells"),
        ("x,,y\n1,7,2", "no heading"),
        ("1,2\n3,4", "no headings"),
        ("1,2\nx,y\n3,4", "row 1 is above the headings"),
        ("x;y\n1,250;2", 'row 2: x is "1,250".*1250 or 1.25'),
        ("x;y\n1.250;2,5", 'row 2: x is "1.250"'),
        ('name,x\n"A,1\nB,2', "row 2.*never closed"),
        ("x,y\n#N/A,2", "row 2: x is #N/A"),
        ("name,x\nA,1\nB,2\nTotal,3", "row 4 is a row of totals"),
        ("x y\n1 2 3", "row 2 has 3 cells under 2 headings"),
        ({"x": [1, 2], "y": [1]}, "differ in length"),
        (" \n", "empty"),
        (7, "not a table"),
    ],
)
def test_refusals_say_where_and_what(source, advice):
    with pytest.raises(RuleError, match=advice):
        cells(source)


def test_too_many_rows():
    with pytest.raises(RuleError, match="100,000 rows"):
        cells("x\n" + "1\n" * 100_001)


def test_empty_rows_and_columns_do_not_count_toward_the_limits():
    assert cells("x,y" + "," * 2_000 + "\n1,2\n" + ",,\n" * 100_200) == cells("x,y\n1,2")


def test_finds_the_table_in_a_workbook(tmp_path):
    rows = [["Squad", datetime.date(2024, 3, 2)], [], [None, "X", "In cover"], [None, 1.5, True], [None, 2]]
    path = workbook(tmp_path, Notes=[["Name"], ["=1+1"]], Squad=rows)
    assert lines(path)[0][:2] == ('squad.xlsx, sheet "Squad", row 4', {"x": 1.5, "in_cover": True})
    book = openpyxl.load_workbook(path)
    book["Squad"].merge_cells("C4:C5")
    book.save(path)
    assert cells(path)[1] == {"x": 2, "in_cover": True}


def test_spare_columns_and_a_chosen_sheet(tmp_path):
    rows = [["ID", "Weapon", "x", "y", "Bought", "Notes"], [7, "Mortar", 2, None, datetime.date(2024, 3, 2), "new"]]
    path = workbook(tmp_path, Targets=[["x", "y"], [1, 2]], Weapons=rows)
    sheet = read(path, Columns(COLUMNS, ["weapon"]), name="weapons", allows_spare=True)
    assert [line.cells for line in sheet.lines] == [{"name": "Mortar", "x": 2}]
    assert (tuple(sheet.columns), tuple(sheet.spare)) == (("name", "x", "y"), ("ID", "Bought"))
    assert sheet.where == 'squad.xlsx, sheet "Weapons", row 1'


def test_workbook_refusals(tmp_path):
    with pytest.raises(RuleError, match=r"row 2: y \(cell B2\) is a formula with no saved result"):
        cells(workbook(tmp_path, Squad=[["x", "y"], [1, "=A2+1"]]))
    with pytest.raises(RuleError, match='sheets "Red" and "Blue"'):
        cells(workbook(tmp_path, Red=[["x", "y"], [1, 2]], Blue=[["x", "y"], [3, 4]]))
    with pytest.raises(RuleError, match=r"row 1: the roll is a date.*2-3"):
        pairs(workbook(tmp_path, Effect=[[datetime.date(2024, 3, 2), "killed"], [4, "pinned"]]))


@pytest.mark.parametrize(
    "source",
    [
        'roll,result\n2-3,killed\n"4, 6",no effect\n7+,pinned',
        "2-3,killed\n4,6,no effect\n7+,pinned",
        "2-3   ,killed\n4, 6  ,no effect\n7+    ,pinned",
        "Table 3: effects\n\n2D6;Effect\n2-3;killed\n4, 6;no effect\n7+;pinned",
        "2024 edition\nWurf\tErgebnis\n2-3\tkilled\n4, 6\tno effect\n7+\tpinned",
        "  2D6 roll   Result\n  2-3        killed\n  4, 6       no effect\n  7+         pinned",
        "2-3 killed\n4, 6 no effect\n7+ pinned",
        "result;roll\nkilled;2-3\nno effect;4, 6\npinned;7+",
        ',roll,result\n0,2-3,killed\n1,"4, 6",no effect\n2,7+,pinned',
        "| 2D6 | 2-3 | 4, 6 | 7+ |\n|---|---|---|---|\n| Effect | killed | no effect | pinned |",
        "Effects\n2-3;4, 6;7+\nkilled;no effect;pinned",
        "Roll    2-3     4, 6       7+\nEffect  killed  no effect  pinned",
        EFFECTS,
        dict(EFFECTS),
        [{"roll": roll, "result": result} for roll, result in EFFECTS],
        {"roll": list(dict(EFFECTS)), "result": list(dict(EFFECTS).values())},
        pd.DataFrame(EFFECTS),
        pd.DataFrame(EFFECTS, columns=["2d6", "result"]),
    ],
)
def test_the_same_look_up_table_however_it_is_typed(source):
    assert pairs(source) == EFFECTS


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("15+,4", [("15+", "4")]),
        ("2,5;1,5\n2,5,8;0", [("2,5", "1.5"), ("2,5,8", "0")]),
        ("up to,need\n5cm,18\n10 cm,16", [("5cm", "18"), ("10 cm", "16")]),
        ("up to (cm);need (4D6)\n2,5;18\n7,5 in;16", [("2.5 cm", "18"), ("7.5 in", "16")]),
        ("1-3,4-6\nmiss,hit", [("1-3", "miss"), ("4-6", "hit")]),
        ("up to,5cm,10cm\nneed,18,16", [("5cm", "18"), ("10cm", "16")]),
        ("armour,roll\n1,4+\n2,5+", [("1", "4+"), ("2", "5+")]),
        ("l-3,miss\n4-6,hit", [("l-3", "miss"), ("4-6", "hit")]),
    ],
)
def test_keys_and_values(text, expected):
    assert pairs(text) == expected


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("roll,result\none,miss\n2,hit", 'row 2: the roll is "one"'),
        ("Wurf,Ergebnis\n,miss\n2,hit", "row 2: the roll is"),
        ("1;miss\n2,hit\n3,hit", "row 1.* has no result"),
        ("roll,need\n2,5,4\n3,6,1", "row 2 has 3 cells"),
        ("roll,result\n02-Mar,miss\n4,hit", "row 2: the roll is a date"),
        ("roll,1,2,3\nresult,miss,,hit", 'column 3: "2" has no result'),
        ("roll,result", "no entries"),
        ("Roll  1  2\nHits  a  b\nRoll  3  4\nHits  c  d", "no entries"),
    ],
)
def test_look_up_refusals(text, advice):
    with pytest.raises(RuleError, match=advice):
        pairs(text)


PIECES = [*'\n\n\n,,;|\t "#-(', "  ", "x", "y", "roll", "1", "2-3", "1,5", "1.250", "(mm)", "sep=", "\x00", "\x03"]
loose_cells = st.none() | st.integers(0, 9) | st.floats() | st.sampled_from(PIECES) | st.dates()
sources = st.one_of(
    st.text(max_size=20),
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join),
    st.lists(st.lists(loose_cells, max_size=4), max_size=4),
    st.lists(st.dictionaries(st.sampled_from(["x", "y", 1]), loose_cells), max_size=3),
    st.dictionaries(loose_cells, loose_cells | st.lists(loose_cells, max_size=2), max_size=3),
)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(sources)
def test_any_source_gives_rows_or_a_rule_error(source):
    for reader in cells, pairs:
        with suppress(RuleError):
            reader(source)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged")


def damaged(data, damage):
    place, lost, put = damage
    place %= len(data)
    return data[:place] + put + data[place + lost :]


damages = st.tuples(st.integers(0, 10_000), st.integers(0, 3), st.binary(max_size=3) | st.sampled_from([b"9", b"-"]))


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"]), damages)
def test_a_damaged_text_file_gives_rows_or_a_rule_error(folder, encoding, damage):
    (path := folder / "squad.csv").write_bytes(damaged(CSV.encode(encoding), damage))
    for reader in cells, pairs:
        with suppress(RuleError):
            reader(path)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(["xl/worksheets/sheet1.xml", "xl/workbook.xml", "the zip itself"]), damages)
def test_a_damaged_workbook_gives_rows_or_a_rule_error(folder, part, damage):
    path = workbook(folder, Squad=[["x", "y"], [1.5, True], [2, "3 cm"]])
    with zipfile.ZipFile(path) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    with zipfile.ZipFile(path, "w") as book:
        for name, data in parts.items():
            book.writestr(name, damaged(data, damage) if name == part else data)
    if part not in parts:
        path.write_bytes(damaged(path.read_bytes(), damage))
    with suppress(RuleError):
        cells(path)


def test_loads_nothing_heavy():
    code = """
import sys, blastodds as bo
class Squad(bo.Numbers):
    figures: bo.Figures = ()
class Shot(bo.State):
    hits: int = 0
bo.Rule(Squad, Shot, lambda dice, n, s: None).using(figures="x,y\\n1,2")
print(*sys.modules)
"""
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numpy", "pandas", "openpyxl"} & set(loaded)
