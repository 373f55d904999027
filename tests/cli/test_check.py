import json

import pytest

from blastodds.cli.main import main


def checked(capsys, *words):
    assert main(["check", *words, "--format", "json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_warnings_fail_only_when_strict(capsys):
    assert checked(capsys, "burning_terrain.lifetime")["warnings"][0]["numbers"] == {"terrain": "flammable"}
    assert main(["check", "burning_terrain.lifetime", "--strict"]) == 1
    assert main(["check", "2d6", "--strict"]) == 0


def test_sensitivity(capsys):
    figures = checked(capsys, "2d6 >= need", "--set", "need=7", "--sensitivity", "need=2")["figures"]
    assert [row["difference"]["value"] for row in figures[1:]] == pytest.approx([9 / 36, -11 / 36])


def test_guesses(capsys):
    words = ["burning_terrain.crossing", "--variant", "Straw", "terrain=flammable", "--guesses", "move=0,12"]
    assert checked(capsys, *words)["verdict"].startswith("The gap in “Distance” depends on")
    assert main(["check", *words, "--strict"]) == 1


def test_a_study(capsys, tmp_path):
    (tmp_path / "s.toml").write_text('rule = "d6 >= need"\n[numbers]\nneed = { value = 4, assumed = [6] }')
    assert checked(capsys, str(tmp_path / "s.toml"))["warnings"] == []
    assert "falls to 17% if need is 6" in checked(capsys, str(tmp_path / "s.toml"), "--guesses")["verdict"]
    assert checked(capsys, str(tmp_path / "s.toml"), "--sensitivity")["figures"][1]["numbers"]["number"] == "need"


@pytest.mark.parametrize(
    "words",
    [["warstrike.grenad"], ["d6", "--variant", "a=1"], ["warstrike", "--set", "skill=1"], ["d6", "--sensitivity"]],
)
def test_mistakes(capsys, words):
    assert main(["check", *words]) == 2
    assert capsys.readouterr().err.startswith("blastodds: ")
