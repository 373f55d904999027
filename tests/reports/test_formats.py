import csv
import io
import json

import pytest

import blastodds as bo
from blastodds.reports.text import formats


@pytest.fixture
def rows_of(tmp_path):
    return lambda thing: list(csv.DictReader(io.StringIO(thing.save(tmp_path / "a.csv").read_text("utf-8-sig"))))


def test_csv_has_a_distribution_as_numbers(rows_of):
    rows = rows_of(bo.odds("2d6"))
    assert {int(row["Value"]): float(row["Exactly"]) for row in rows} == {
        t: (6 - abs(t - 7)) / 36 for t in range(2, 13)
    }
    assert {row["Method"] for row in rows} == {"exact"}


def test_csv_has_intervals_when_simulated(rows_of):
    comparison = bo.compare(["d6", "d8"], ["total", "total >= 6"], method="simulate", trials=20_000)
    rows, frame = rows_of(comparison), comparison.frame
    assert [float(row["Average or chance low"]) for row in rows] == list(frame["low"])
    assert [float(row["Average or chance"]) for row in rows] == list(frame["mean"])
    assert {row["Method"] for row in rows} == {"simulated"}


def test_csv_of_a_wide_sweep_has_every_cell(rows_of):
    sweep = bo.sweep("d6 + a * b", {"a": range(3), "b": range(20)})
    found = {(int(row["a"]), int(row["b"])): float(row["d6 + a * b"]) for row in rows_of(sweep)}
    assert found == {(a, b): 3.5 + a * b for a in range(3) for b in range(20)}


def test_json_is_the_result_itself():
    result = bo.odds("burning_terrain.ignition")
    assert json.loads(formats.render(result, "json")) == result.to_dict()


def every_form(thing):
    return [*(formats.render(thing, form) for form in ("table", "csv", "markdown", "bbcode")), thing._repr_html_()]


def test_every_form_says_how_and_owns_up_to_house_rules_and_guesses():
    rule = bo.load("d6 + bonus").using(bonus=bo.assumed(2)).with_parts(house_rule="Ours alone.")
    for thing in bo.odds(rule), bo.compare({"a": rule, "b": "d8"}):
        for text in every_form(thing):
            assert (
                "exact" in text.lower()
                and "Ours alone." in text
                and "Assumed" in text
                and ("bonus is 2" in text or "bonus = 2" in text)
            )


def test_a_swept_number_is_not_called_assumed():
    rule = bo.load("d6 + bonus - cover").using(bonus=bo.assumed(1), cover=bo.assumed(2))
    assumed = str(bo.sweep(rule, {"bonus": [0, 1]})).partition("Assumed")[2]
    assert "cover is 2" in assumed and "bonus" not in assumed


def test_a_rule_shows_each_number_with_its_unit_and_origin():
    rule = bo.load("burning_terrain.crossing").using(factor=1)
    lines = [" ".join(line.split()) for line in str(rule).splitlines()]
    for start in "move 12 in game's rules", "terrain normal assumed", "factor 1 yours":
        assert any(line.startswith(start) for line in lines)
    assert "12 in" in rule._repr_html_() and "game's rules" in bo.odds(rule)._repr_html_()


def test_wide_letters_keep_the_columns_in_line():
    lines = str(bo.compare({"手榴弾": "d6", "sixsix": "d8"})).splitlines()
    wide, narrow = (next(line for line in lines if line.startswith(start)) for start in ("手榴弾", "sixsix"))
    assert wide.index("3.5") + 3 == narrow.index("4.5")


def test_an_unknown_format_is_refused():
    with pytest.raises(bo.RuleError, match="xml"):
        formats.render(bo.odds("d6"), "xml")
