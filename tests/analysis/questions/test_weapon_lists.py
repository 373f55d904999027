"""Weapon lists as people keep them. Every shot lands on one figure, so a weapon's mean is that of its damage."""

import json
import shlex
from pathlib import Path

import openpyxl
import pytest

import blastodds as bo
from blastodds.cli.main import main

BLAST = bo.load("generic.blast").using(directions=4)
SURE = BLAST.using(hit=1, wounds=100)
TWO = {"Iron ram": 3.5, "Bolt thrower": 7}
ROWS = "Iron ram,4,d6\nBolt thrower,8,2d6\n"
KIT = f"Name,Cost,Damage\n{ROWS}"
FROZEN = Path(__file__).parents[1] / "frozen"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def priced(sheet, rule=SURE, **options):
    return bo.armoury(rule, sheet, measure="enemy_damage", **options)


def means(sheet, rule=SURE, **options):
    return priced(sheet, rule, **options).prices["mean"].round(9).to_dict()


def saved(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def workbook(rows, change):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    book.save("kit.xlsx")
    return "kit.xlsx"


@pytest.mark.parametrize(
    "headings",
    ["Weapon Name,Pts,Dmg", "itemName,Points cost,DAM.", "Siege weapons,Price (gp),D", "Weapon,Weapon cost,Weapon dmg"],
)
@pytest.mark.parametrize("gap", [",", "\t", ";", " | "])
def test_usual_headings(headings, gap):
    assert means(f"{headings}\n{ROWS}".replace(",", gap)) == TWO


def test_the_likeliest_heading_has_the_names():
    assert means("Weapon type,Siege weapon,Cost,Dmg\nRam,Iron ram,4,d6\nBow,Bolt thrower,8,2d6\n") == TWO
    assert means("ID,Faction name,Weapon name,Cost,Dmg\n1,Orc,Iron ram,4,d6\n2,Elf,Bolt thrower,8,2d6\n") == TWO
    assert means("Name,Pts,To hit,Dmg\nSling,4,4+,d6\n", SURE.using(drift=50)) == {"Sling": 1.75}


@pytest.mark.parametrize(
    "cells", [("1", "3"), ("d4", "d8"), ("", "-1"), ("Melee", '24"'), ("20/60", "30/90"), ("Heavy D6", "Heavy D3")]
)
def test_unread_figures_stop_the_run_until_they_are_mapped_or_dropped(cells):
    sheet = "Name,Cost,Damage,Oomph\nIron ram,4,d6,{}\nBolt thrower,8,2d6,{}\n".format(*cells)
    with pytest.raises(bo.RuleError, match=r'columns=\{"Oomph": ""\}'):
        means(sheet)
    with pytest.raises(bo.RuleError, match='"my Oomph"'):
        bo.sweep(SURE, {"weapon": sheet})
    assert means(sheet, columns={"Oomph": ""}) == means(sheet.replace("Oomph", "my Oomph")) == TWO


def test_the_lines_that_are_offered_work(capsys):
    saved("kit.csv", "Name,Cost,Hurt,Max reach\nIron ram,4,d6,1\nBolt thrower,8,2d6,36\n")
    told = {"Hurt": "damage"}
    with pytest.raises(bo.RuleError) as refusal:
        means("kit.csv", columns=told)
    python, command, study = (line.partition(":")[2].strip() for line in str(refusal.value).splitlines()[1:])
    assert means("kit.csv", **eval(f"dict({python})")) == TWO
    numbers = "numbers = { hit = 1, wounds = 100, directions = 4 }"
    saved(
        "s.toml",
        f'rule = "generic.blast"\n{numbers}\n[[armoury]]\nweapons = "kit.csv"\nmeasure = "enemy_damage"\n{study}',
    )
    for file in "s.toml", saved("again.toml", bo.study("s.toml").text):
        assert bo.study(file).parts[-1].prices["mean"].to_dict() == TWO
    setup = "armoury generic.blast --set hit=1 --set wounds=100 --set directions=4 --measure enemy_damage"
    assert main(shlex.split(f"{setup} --weapons kit.csv {command}")) == 0
    assert "damage 2d6" in capsys.readouterr().out
    for wrong, advice in ({"Hurt": "damag"}, '"damage"'), ({"Hrut": "damage"}, 'no column "Hrut"'):
        with pytest.raises(bo.RuleError, match=advice):
            means("kit.csv", columns=wrong)


def test_a_cell_that_may_mean_something_else():
    for column, advice in ("Damage\nNet,1,-", "Write 0"), ("Damage dice\nNet,1,2", '"Damage dice"'):
        with pytest.raises(bo.RuleError, match=advice):
            means(f"Name,Cost,{column}\nAxe,2,3\n")
    assert means("Name,Cost,Damage,Kill\nNet,1,-,1/4\nAxe,2,3,\n") == {"Net": 0.25, "Axe": 3}


@pytest.mark.parametrize("heading", ["S", "Strength"])
def test_a_column_that_the_rule_would_not_use_stops_the_run(heading):
    sheet = f"Name,Cost,{heading}\nSling,4,3\nMaul,8,5\n"
    with pytest.raises(bo.RuleError, match=f'column "{heading}".* read as strength, also set'):
        means(sheet)
    assert means(sheet, SURE.using(damage="d6 + strength")) == {"Sling": 6.5, "Maul": 8.5}


def test_a_roll_to_wound_is_made_before_the_damage():
    """Six attacks that hit on 4+ and do 2 damage, against a 4+ save."""
    sheet = "Name,Cost,Attacks,To hit,To wound,Rend,Damage\nSpear,4,6,4+,4+,-,2\nAxe,8,6,4+,3+,-1,2\n"
    found = means(sheet, bo.load("generic.attack").using(wounds=100, save="4+"))
    assert found == pytest.approx({"Spear": 6 / 2 * (1 / 2) * (1 / 2) * 2, "Axe": 6 / 2 * (2 / 3) * (2 / 3) * 2})


def test_each_sheet_has_its_own_columns():
    weapons, targets = "Name,Cost,Dmg,Weight\nA,1,9,2\nB,1,9,5\n", "Name,HP,Weight\nImp,1,3\nOgre,5,1\n"
    found = means(weapons, BLAST.using(hit=1), targets=targets, columns={"Weight": None})
    assert found == {"A": 2, "B": 2}  # (3 * 1 + 5) / 4


@pytest.mark.parametrize(
    ("cell", "mean"),
    [
        ("1-3", 2),
        ("1 – 6", 3.5),
        ("1 to 4 cold", 2.5),
        ("1d6 fire", 3.5),
        ("3d6 (12mm)", 10.5),
        ("1 piercing", 1),
        ("2d4 acid + 1d10 Fire damage", 10.5),
        ("d6+1 (9x19mm)", 4.5),
        ("d6-1", 2.5),
    ],
)
def test_rolls_as_profiles_print_them(cell, mean):
    assert means(f"Name,Cost,Damage\nA,1,{cell}\n") == {"A": mean}
    assert bo.odds(SURE.using(damage=cell)).mean("enemy_damage").value == mean


@pytest.mark.parametrize("cell", ["2-12", "0-3", "2d6 exploding", "d6 each", "1d8 (1d10)", "2d6 AP 2", "d6 cm"])
def test_nothing_that_could_change_a_roll_is_dropped(cell):
    with pytest.raises(bo.RuleError, match="row 2"):
        means(f"Name,Cost,Damage\nA,1,{cell}\n")


@pytest.mark.parametrize("column", ["Drift (cm)\nA,1,d6", "Scatter\nA,1,d6 cm", "drift_cm\nA,1,1-6"])
def test_a_roll_in_centimetres(column):
    """The template touches the base from 1.5 in + 12.5 mm = 5.06 cm away: five faces of six, and half of those kill."""
    found = bo.armoury(rule := BLAST.using(hit=0), f"Name,Points,{column}\n")
    assert found.frame["mean"][0] == bo.armoury(rule, found.save("out.xlsx")).frame["mean"][0] == pytest.approx(5 / 12)


@pytest.mark.parametrize(
    "row",
    ["Total points,12,", "Subtotal,12,3d6", "Average,6,5.25", "TOTAL (pts):,12,", "Total for Orcs,12,3d6", "Mean,6,"],
)
def test_totals_are_no_weapon(row):
    for sheet in f"{KIT}{row}\n", f"{KIT}{row}\nSling,1,1\n"[: None if "5.25" not in row else -10]:
        with pytest.raises(bo.RuleError, match="row 4 is a row of totals"):
            means(sheet)


def test_totals_are_no_trial_and_names_are_no_totals():
    with pytest.raises(bo.RuleError, match="row of totals"):
        bo.playtest("d6", "Game,total\nfirst,1\nsecond,3\nAverage,2\n")
    assert list(means(f"Name,Cost,Damage\nPoor,1,1\nAverage,2,2\nTotal Eclipse,7,9\n{ROWS}"))[1:3] == [
        "Average",
        "Total Eclipse",
    ]


def test_costs():
    def points(*cells):
        return (
            priced("Name;Cost;Damage\n" + "".join(f"{k};{cell};d6\n" for k, cell in enumerate(cells)))
            .prices["points"]
            .tolist()
        )

    assert points("1,300", "50", "2,000,000") == [1300, 50, 2_000_000]
    assert points("1,300", "2,5") == [1.3, 2.5]
    assert points("$1,300", "$5", "free") == [1300, 5, 0]
    assert points("2 gp", "5 sp", "—") == [2, 0.5, 0]
    for cells, advice in (("1.300", "50"), "two things"), (("5k", "300"), "one unit"), (("0", "free"), "every weapon"):
        with pytest.raises(bo.RuleError, match=advice):
            points(*cells)


def test_a_free_weapon_reaches_every_output():
    found = priced(f"{KIT}Fist,0,d6\n")
    assert found.fair["Fist"].value == 3  # a quarter of 12 points
    assert "Fist is free and is worth 3" in found.answer()
    assert found.outclassed == {"Iron ram": ["Fist"]}
    assert means(found.save("out.xlsx")) == TWO | {"Fist": 3.5}
    found.save("out.json")


def test_one_weapon_in_two_modes():
    for second in "Tube,narrow,6", ",narrow,":
        found = priced(f"Name,Mode,Cost,Damage\nTube,wide,6,d6\n{second},2d6\nKnife,,1,1\n").prices
        assert found["mean"].to_dict() == {"Tube (wide)": 3.5, "Tube (narrow)": 7, "Knife": 1}
        assert found["points"].tolist() == [6, 6, 1]


@pytest.mark.parametrize(
    "note",
    [
        "\nCosts are per model",
        "Note: 2 per squad, at most",
        "* only for heavy squads",
        "All of these need a crew of 2.",
    ],
)
def test_a_note_under_the_table(note):
    assert means(f"{KIT}{note}\n") == TWO
    assert len(BLAST.using(figures=f"x,y\n0,0\n1,0\n{note}\n").variant.prepared.figures) == 2
    assert "taken for a note" in " ".join(BLAST.using(effect=f"d6,Result\n1-3,unhurt\n4-6,killed\n{note}\n").remarks)


def test_titles_and_headings_between_the_rows():
    assert means("Name,Cost,Damage\nRams,,\nIron ram,4,d6\nName,Cost,Damage\nBows,,\nBolt thrower,8,2d6\n") == TWO


MARKDOWN = """# Siege kit
Prices are from the 2nd edition, 2019.
## Rams
| Weapon Name | Cost | Damage | Rules |
|:--|--:|---|---|
| [Iron ram](#ram) | 4 | `d6` | Slow \\| loud |

Rams need 4 crew, or 2 ogres
## Bows
| Weapon Name | Cost | Damage | Rules |
|---|---|---|---|
| *Bolt thrower* | 8 | 2d6 | |
"""


def test_markdown_and_json():
    assert means(saved("kit.md", MARKDOWN)) == TWO
    both = saved("both.md", f"{MARKDOWN}## Targets\n| Name | HP |\n|---|---|\n| Imp | 1 |\n")
    assert means(both, BLAST.using(hit=1)) == dict.fromkeys(TWO, 1)
    rows = {"Iron ram": {"cost": 4, "damage": "d6", "tags": ["slow"]}, "Bolt thrower": {"cost": 8, "damage": "2d6"}}
    records = [{"name": name, **row} for name, row in rows.items()]
    for data in rows, records, {"version": 2, "weapons": records}:
        assert means(saved("kit.json", json.dumps(data))) == TWO
    nested = [{"name": "A", "cost": 1, "stats": {"damage": 2}}, {"name": "B", "cost": 1, "stats": {"damage": 5}}]
    for text, advice in (json.dumps(nested), '"stats"'), ('{"A": {}, "A": {}}', "twice"), ("[{", "not valid JSON"):
        with pytest.raises(bo.RuleError, match=advice):
            means(saved("kit.json", text))
    effect = saved("effect.json", '{"1-4": "unhurt", "5-6": "killed"}')
    assert bo.odds(BLAST.using(hit=1, effect=effect)).mean("enemy_casualties").value == pytest.approx(1 / 3)


def test_a_file_s_name_is_no_table():
    for name in "weapon name.yaml", "lists/kit.cvs", saved("weapons", KIT):
        with pytest.raises(bo.RuleError, match="no kind of file"):
            means(name)


@pytest.mark.parametrize(
    ("pattern", "mean"), [('0"d6"', 7), ('0\\d"6+1"', 8), ('"D"0', 1.5), ('"d6+"0', 5.5), ('0" hp"', 2)]
)
def test_dice_in_a_number_format(pattern, mean):
    rows = [["Weapon", "Points", "Damage"], ["Keg", 8, 2]]
    assert means(workbook(rows, lambda sheet: setattr(sheet["C2"], "number_format", pattern))) == {"Keg": mean}


def test_hidden_rows_are_named():
    rows = [["Weapon", "Points", "Damage"], ["Ram", 4, "d6"], ["Retired", 1, 9]]
    path = workbook(rows, lambda sheet: setattr(sheet.row_dimensions[3], "hidden", True))
    with pytest.raises(bo.RuleError, match=r'row 3 is hidden \("Retired"\)'):
        means(path)
    assert means(f"{path} (visible rows)") == {"Ram": 3.5}
    assert means(f"{path} (all rows)") == {"Ram": 3.5, "Retired": 9}


def test_names_come_back_from_our_workbook():
    names = ["007", "7", "1.50", "1,300", "1e3", "# one", "TRUE"]
    found = priced({name: {"points": 1, "damage": "d6"} for name in names})
    assert list(means(found.save("out.xlsx"))) == names


def test_a_workbook_of_the_first_form_opens_whole():
    """Each mean is the chance to hit, times the damage, times the figures that are caught and fail their save."""
    found = priced(FROZEN / "armoury_1.xlsx", BLAST.using(drift=50))
    assert found.prices["points"].to_dict() == {"#1": 4, "=Ram": 2.5, "Subtotal": 1300, "Average": 7}
    assert found.targets == ["Pair", "Lone", "All of the rest of them."]
    assert [float(weight) for weight in found.lists.weights.values()] == [0.25, 0.5, 0.25]
    each = [3.5 / 2, 4 / 3, 7 * 5 / 6, 3 / 2]
    assert found.frame["mean"].tolist() == pytest.approx([mean for mean in each for _ in range(3)])


def test_a_piece_may_be_called_west():
    ground = bo.Ground.of_pieces(
        [bo.Piece(x=-9, y=0, size=2, name="Barn"), bo.Piece(x=0, y=0, size=2, name="West")], 1, 20, 20
    )
    assert (ground.find("West"), ground.find("west edge")) == ([1], [0])


def test_a_stat_line_with_a_roll_to_wound():
    sheet = "Weapon,Pts,Atk,WS,To Wound,Rend,Dmg\nSword,10,2,3+,4+,-1,1\nBreath,12,1,Auto,3+,-,2\n"
    rule = bo.load("generic.attack").using(wounds=9)
    found = bo.armoury(rule, sheet, "Name,Sv,FNP\nOgre,4+,5+\nImp,4+,6+", measure="enemy_damage")
    assert found.at("Sword", "Ogre").mean("enemy_damage").value == pytest.approx(2 * 4 / 6 * 3 / 6 * 4 / 6 * 4 / 6)
    assert found.at("Breath", "Imp").mean("enemy_damage").value == pytest.approx(4 / 6 * 3 / 6 * 2 * 5 / 6)
