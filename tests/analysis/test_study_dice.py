"""A study names its dice and decks once."""

import base64
import gzip
import re
from fractions import Fraction

import pytest

import blastodds as bo

DICE = """
[dice]
red = "d{hit: 2, hit hit, blank}"
bag = "{ours: 3, theirs}"
sword = "d4 + 1"
"""


def run(tmp_path, top, sections="", dice=DICE):
    (file := tmp_path / "dice.toml").write_text(f"{top}\n{dice}\n{sections}")
    return bo.study(file)


@pytest.mark.parametrize(
    ("roll", "mean"),
    [("3 red + 2red", 5), ("2d(red) + red", 3), ("deal(2, bag); ours", 1.5), ("2 sword + sword", 10.5)],
)
def test_a_rule_uses_the_names(tmp_path, roll, mean):
    assert run(tmp_path, f'rule = "{roll}"').comparison.mean("As written").value == mean


def test_a_number_a_cell_and_a_sweep_use_the_names(tmp_path):
    numbers = 'hit = 1, kill = 1, wounds = 99, damage = "2 red", figures = [{ name = "red", x = 0, y = 0 }]'
    sections = '[[measure]]\nof = "enemy_damage"\n[[sweep]]\nover = { damage = ["red", "sword", 2] }'
    study = run(tmp_path, f'rule = "generic.blast"\nnumbers = {{ directions = 4, {numbers} }}', sections)
    assert study.comparison.mean("As written").fraction == Fraction(2)
    assert study.comparison.rules["As written"].numbers["figures"].value[0]["name"] == "red"
    frame = study.sweeps[0].frame
    assert dict(zip(frame["damage"], frame["mean"], strict=True)) == {"red": 1, "sword": 3.5, "2": 2}


@pytest.mark.parametrize(
    ("line", "advice"),
    [('red = "{2 hit, blank}"', "hit hit"), ("red = [1, 2]", "in quotes"), ('d6 = "{1, 2}"', "cannot name a die")],
)
def test_a_bad_die_is_refused_though_it_is_not_used(tmp_path, line, advice):
    with pytest.raises(bo.RuleError, match=rf"\[dice\].*{advice}"):
        run(tmp_path, 'rule = "d6"', dice=f"[dice]\n{line}")


def test_a_pages_control_uses_the_names(tmp_path):
    top = 'rule = "burning_terrain.ignition"'
    study = run(tmp_path, top, '[page]\ncontrols = { normal_roll = ["d6 - d6", "2 red"] }')
    page = study.share(tmp_path / "page.html").read_text(encoding="utf-8")
    data = gzip.decompress(base64.b64decode(re.search(r'application/gzip">([^<]*)', page)[1])).decode()
    assert "2 red" in data
    assert "93.8%" in data  # all but two blanks, which is 15 in 16
