"""What holds of every built-in rule."""

import csv

import pytest

import blastodds as bo

GAMES = [getattr(bo.games, name) for name in bo.games.__all__]
RULES = {rule.name: rule for game in GAMES for rule in vars(game).values() if isinstance(rule, bo.Rule)}
each_rule = pytest.mark.parametrize("rule", RULES.values(), ids=RULES)


def simulated(rule, **options):
    return bo.odds(rule, method="simulate", trials=5_003, seed=3, **options)


@each_rule
def test_threads_change_nothing(rule):
    one, two, seven = (simulated(rule, threads=threads).to_dict() for threads in (1, 2, 7))
    assert one == two == seven


@each_rule
def test_explain_ends_with_the_outcomes_that_the_kernel_reached(rule):
    sample = simulated(rule).sample(300)
    for trial in range(0, 300, 13):
        outcomes = bo.explain(rule, trial=trial, seed=3).outcomes
        outcomes = {name: getattr(value, "word", value) for name, value in outcomes.items()}
        assert sample.loc[trial].to_dict() == pytest.approx(outcomes), trial


@pytest.mark.parametrize(
    ("name", "number", "headings", "cells"),
    [
        ("ambush.grenade", "figures", "hex", "nowhere"),
        ("ambush.boobytrap", "figures", "hex", "short"),
        ("ambush.minefield", "figures", "in_vehicle", "yes"),
        ("generic.blast", "figures", "x,y", "1,"),
        ("rpg.explosive", "walls", "x1,y1,x2,y2", "1,1,1,1"),
        ("rpg.explosive", "blocks", "x,y,base", "1,1,0"),
    ],
)
def test_a_row_that_a_game_refuses_is_named_by_its_place_in_the_file(name, number, headings, cells, tmp_path):
    (path := tmp_path / "board.csv").write_text(f"# Hill 112\n{headings}\n\n{cells}\n")
    with pytest.raises(bo.RuleError, match=r"^board\.csv, row 4"):
        RULES[name].using(**{number: path})


def tables():
    """Each look-up table and set of range bands, as its rows."""
    for name, rule in RULES.items():
        for number in rule.numbers.values():
            if isinstance(saved := number.value, dict):
                yield pytest.param(rule, number.name, saved.get("rows", saved), id=f"{name} {number.name}")


@pytest.mark.parametrize(("rule", "number", "rows"), list(tables()))
def test_a_table_can_be_replaced_from_a_csv_file(rule, number, rows, tmp_path):
    keys, results = list(rows), list(rows.values())
    turned = dict(zip(keys, results[1:] + results[:1], strict=True))
    with (path := tmp_path / "table.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("roll", "result"), *turned.items()])
    variant = rule.using(**{number: path})
    saved = variant.numbers[number].value
    assert saved.get("rows", saved) == turned != rows
    assert variant.numbers[number].origin == "yours"
