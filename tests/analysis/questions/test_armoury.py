"""Armouries, worked by hand. A weapon rolls so many D6 and the target's armour comes off: 3.5 a die, less armour."""

from fractions import Fraction

import openpyxl
import pandas as pd
import pytest

import blastodds as bo
from blastodds.cli.main import main
from blastodds.reports.charts import drawing

RULE = "(dice)d6 + edge - armour"
WEAPONS = "Name,Points,Dice,Edge\nKnife,2,1,0\nSword,7,2,0\nClub,9,2,0\nMaul,10,4,0\n"
TARGETS = "name,armour,weight\nPeasant,0,3\nKnight,2,1\n"
MEANS = {"Knife": 3, "Sword": 6.5, "Club": 6.5, "Maul": 13.5}


@pytest.fixture(autouse=True)
def sheets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "weapons.csv").write_text(WEAPONS)
    (tmp_path / "targets.csv").write_text(TARGETS)
    return tmp_path


def workbook(name, **tables):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, text in tables.items():
        sheet = book.create_sheet(title)
        for line in text.splitlines():
            sheet.append([int(cell) if cell.isdecimal() else cell for cell in line.split(",")])
    book.save(name)
    return name


def test_effects_and_fair_prices():
    armoury = bo.armoury(RULE, "weapons.csv", "targets.csv")
    assert armoury.frame.set_index(["weapon", "target"]).loc[("Maul", "Knight"), ["mean", "per_point"]].tolist() == [
        12,
        1.2,
    ]
    assert armoury.prices["fair"].to_dict() == pytest.approx({name: 28 * mean / 29.5 for name, mean in MEANS.items()})
    assert (armoury.over_priced, armoury.under_priced) == (["Club", "Sword"], ["Knife", "Maul"])
    assert armoury.outclassed == {"Club": ["Sword"]}
    assert armoury.sentences == [
        "Knife and Maul are under-priced; Club and Sword are over-priced.",
        "Judged by the average roll, Knife costs 2 points and is worth 2.8; Club costs 9 points and is worth 6.2.",
        "Club is outclassed: Sword does at least as well against every target, for fewer points.",
    ]
    assert drawing.kinds(armoury) == ["heat_map", "per_point", "prices"]
    assert all("Maul" in drawing.svg(armoury, kind) for kind in drawing.kinds(armoury))


def test_a_weapon_that_is_better_against_any_target_is_not_outclassed():
    weapons = {"Sure": {"points": 5, "dice": 1, "edge": 4}, "Wild": {"points": 5, "dice": 2, "edge": 0}}
    assert bo.armoury(RULE, weapons, {"Any": {"armour": 0}}).outclassed == {"Wild": ["Sure"]}
    targets = {"Soft": {"armour": 0}, "Hard": {"armour": 6}}
    assert bo.armoury(RULE, weapons, targets, measure="total >= 5").outclassed == {}


def test_simulated_prices_cover_the_exact_ones_and_noise_outclasses_nothing():
    """2d6 and d6 + 3.5 cannot be told apart, so nor can 2d6 + 7 and 4d6."""
    weapons = {"A": {"points": 5, "dice": 2, "edge": 7}, "B": {"points": 5, "dice": 4, "edge": 0}}
    for seed in range(10):
        armoury = bo.armoury(RULE, weapons, "targets.csv", method="simulate", trials=500, seed=seed)
        assert (armoury.prices["fair_low"] < 5).all() and (armoury.prices["fair_high"] > 5).all()
        assert not armoury.outclassed


class Range(bo.Numbers):
    reach: int = 0
    distance: int = 0

    def prepare(self):
        if self.distance > self.reach:
            raise bo.RuleError("The target is out of range.")


class Hit(bo.State):
    hit: bool = False


def aim(dice, n, s):
    s.hit = dice.d(2) == 1


def test_a_forbidden_pairing_counts_as_nothing_and_a_forbidden_row_is_refused():
    rule, targets = bo.Rule(Range, Hit, aim), {"Near": {"distance": 2}, "Far": {"distance": 9}}
    weapons = {"Bow": {"points": 3, "reach": 9}, "Dart": {"points": 3, "reach": 2}}
    armoury = bo.armoury(rule, weapons, targets)
    assert armoury.prices["fair"].tolist() == [4, 2]
    assert armoury.frame["forbidden"].tolist() == ["", "", "", "The target is out of range."]
    assert "forbids Dart against Far" in armoury.verdict
    with pytest.raises(bo.RuleError, match=r"weapons, row 3: .* out of range"):
        bo.armoury(rule, weapons | {"Fist": {"points": 1, "reach": 1}}, targets)


def test_weapons_that_do_nothing_have_no_price():
    armoury = bo.armoury(RULE, "weapons.csv", "targets.csv", measure="total > 99")
    assert armoury.prices["fair"].isna().all()
    assert armoury.verdict.startswith("No fair prices can be given")


@pytest.mark.parametrize(
    "sources",
    [
        lambda: [workbook("a.xlsx", Targets=TARGETS, Notes="Mine", WEAPONS=WEAPONS)],
        lambda: [workbook("a.xlsx", Weapons=WEAPONS, Units=TARGETS)] * 2,
        lambda: [workbook("a.xlsx", One=WEAPONS, Two=TARGETS) + ":one", "a.xlsx:Two"],
        lambda: [pd.read_csv("weapons.csv"), pd.read_csv("targets.csv", index_col="name")],
        lambda: [
            WEAPONS.replace("Name,Points", "Weapon,Cost").replace(",2,1", ",2 pts,1"),
            TARGETS.replace(",3", ",75%").replace(",1", ",25%"),
        ],
    ],
)
def test_other_ways_to_give_the_two_tables(sources):
    assert bo.armoury(RULE, *sources()).prices["mean"].to_dict() == MEANS


def test_columns_of_a_real_export_are_passed_over_and_listed(sheets):
    spare = "ID,Faction,Type,Bulk,Range,Weight,Page,Source,Role,Keywords"
    (sheets / "weapons.csv").write_text(
        f"Weapon,Points,Template,{spare}\nFrag,5,3,1,Any,Blast,0,8,2,31,Core,Light,One use\n"
    )
    rule = bo.load("generic.blast").using(hit=1, directions=4)
    printed = repr(bo.armoury(rule, "weapons.csv"))
    assert all(f'"{heading}"' in printed for heading in spare.split(","))
    for slip in "Templete", "tempalte", "Kil", "wuonds", "hits", "Damages", "spaceing", "damage roled":
        with pytest.raises(bo.RuleError, match=f'there is no column "{slip}". Did you mean'):
            bo.armoury(rule, [{"name": "Frag", "points": 5, slip: 3}])


def test_a_dash_is_nothing_unless_the_rule_has_something_there():
    rule, weapons = bo.load("generic.blast").using(hit=1, directions=4), [{"name": "Frag", "points": 5}]
    assert bo.armoury(rule, weapons, "name,save\nRabble,–\nGuard,4+\n").frame["mean"].tolist() == [0.5, 0.25]
    with pytest.raises(bo.RuleError, match='row 2: kill is "-"'):
        bo.armoury(rule, weapons, "name,kill\nRabble,-\n")


def test_a_roll_may_name_a_column_of_either_sheet():
    """One figure is always caught, and dies if d6 + power - armour reaches 5."""
    rule = bo.load("generic.blast").using(hit=1, directions=4)
    weapons = "name,points,kill,Power\nGun,5,d6 + power - armour >= 5,2\nKnife,1,6+,\n"
    armoury = bo.armoury(rule, weapons, "name,Armour\nSoft,0\nHard,3\n")
    assert armoury.frame["mean"].tolist() == pytest.approx([4 / 6, 1 / 6, 1 / 6, 1 / 6])
    assert "passed over" not in repr(armoury)
    with pytest.raises(bo.RuleError, match='weapons, row 2: a roll names "armour", which has no value'):
        bo.armoury(rule, weapons, "name,armour\nSoft,0\nHard,\n")
    kits = {"Gun": {"kill": "d6 + power >= 5", "power": 2}}
    assert bo.sweep(rule, {"kit": kits}).frame["mean"].tolist() == pytest.approx([4 / 6])


def test_a_cell_may_name_a_file_beside_its_sheet_or_hold_a_formation(sheets):
    (sheets / "lists").mkdir()
    (sheets / "lists/pair.csv").write_text("x,y\n0,0\n1,0\n")
    (sheets / "lists/targets.csv").write_text('name,figures\nPair,pair.csv\nLine,"{ line = 5, spacing = 1.5 }"\n')
    rule = bo.load("generic.blast").using(hit=1, directions=4)
    armoury = bo.armoury(rule, [{"name": "Frag", "points": 5, "kill": "4+"}], "lists/targets.csv")
    assert armoury.frame["mean"].tolist() == [1, 1.5]
    assert bo.armoury(rule, armoury.save("out.xlsx")).frame["mean"].tolist() == [1, 1.5]


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("weapons", "Club", "sword", 'weapons.csv, row 4: name is "sword", as in weapons.csv, row 3'),
        ("weapons", "Club", "", "weapons.csv, row 4: name is empty"),
        ("weapons", "Club,9", "Club,", "weapons.csv, row 4: points is empty"),
        ("weapons", "Club,9", "Club,-1", 'weapons.csv, row 4: points is "-1"'),
        ("weapons", "Club,9", "Club,rare", 'weapons.csv, row 4: points is "rare"'),
        ("weapons", "Points", "Value", 'weapons.csv, row 1: there is no column "points"'),
        ("weapons", "Club,9,2", "Club,9,two and a bit", 'weapons.csv, row 4: dice is "two and a bit"'),
        ("weapons", "Edge", "Armour", "armour is set twice: by weapons.csv, row 2 and targets.csv, row 2"),
        ("targets", "Knight,2,1", "Knight,2,-1", 'targets.csv, row 3: weight is "-1"'),
        ("targets", "weight", "wieght", 'Did you mean "weight"'),
        ("targets", "Knight", "Peasant", 'targets.csv, row 3: name is "Peasant"'),
    ],
)
def test_a_bad_sheet_is_refused_with_its_place(sheets, file, old, new, words):
    path = sheets / f"{file}.csv"
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(bo.RuleError, match=words):
        bo.armoury(RULE, "weapons.csv", "targets.csv")


def test_the_workbook_holds_numbers_keeps_text_as_text_and_can_be_read_again(sheets, capsys):
    (sheets / "weapons.csv").write_text(WEAPONS.replace("Maul", "=1+1"))
    assert main(["armoury", RULE, "--weapons", "weapons.csv", "--targets", "targets.csv", "--save", "out.xlsx"]) == 0
    assert "under-priced" in capsys.readouterr().out
    book = openpyxl.load_workbook("out.xlsx")
    assert book.sheetnames == ["Prices", "Effect", "Per point", "Every pairing", "Weapons", "Targets", "The rule"]
    assert ("=1+1", 14, 12) in [row[:3] for row in book["Effect"].values]
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)
    again = bo.armoury(RULE, "out.xlsx")
    assert again.fair["=1+1"].fraction == Fraction(28 * 27, 59)
    with pytest.raises(bo.RuleError, match="made from"):
        again.save("out.xlsx")


def test_a_study_finds_its_sheets_and_opens_with_the_armoury(sheets, monkeypatch):
    workbook("arms.xlsx", A=WEAPONS, B=TARGETS)
    (sheets / "s.toml").write_text(f'rule = "{RULE}"\n[[armoury]]\nweapons = "arms.xlsx:A"\ntargets = "arms.xlsx:B"')
    monkeypatch.chdir(sheets.parent)
    study = bo.study(sheets / "s.toml")
    assert study.verdict.startswith("Knife and Maul are under-priced")
    assert "arms.xlsx" in study.needs


def test_bundles_are_an_axis_of_any_sweep(sheets):
    swept = bo.sweep(RULE, {"weapon": "weapons.csv", "armour": [0, 2]})
    assert swept.table().loc["Maul", 2] == swept.at(weapon="Maul", armour=2).mean().value == 12
    kits = {"Light": {"dice": 1, "edge": 1}, "Heavy": {"dice": 3, "edge": 0}}
    swept = bo.sweep(RULE, {"kit": kits, "target": "targets.csv"})
    assert swept.frame["mean"].tolist() == [4.5, 2.5, 10.5, 8.5]
    (sheets / "again.toml").write_text(bo.Study.of(swept).text)
    assert bo.study("again.toml").parts[-1].frame.equals(swept.frame)
    assert bo.tune(RULE, {"kit": kits, "armour": "0..3"}, {"total": "8..9"}).best == {"kit": "Heavy", "armour": 2}
    with pytest.raises(bo.RuleError, match="dice is set twice"):
        bo.sweep(RULE, {"kit": kits, "dice": [1, 2], "armour": [0]})
    with pytest.raises(bo.RuleError, match=r'kit "Odd": .* no number "dise"'):
        bo.sweep(RULE, {"kit": {"Odd": {"dise": 1}}})
