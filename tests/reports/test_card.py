"""Cards to print. Chances are counted from the 36 ways that two dice fall."""

import re
from itertools import product

import pytest
from PIL import Image
from pypdf import PdfReader

import blastodds as bo
from blastodds.cli.main import main


def ways(need):
    return sum(a + b >= need for a, b in product(range(1, 7), repeat=2))


def pages(path):
    return [page.extract_text() for page in PdfReader(path).pages]


def test_whole_percentages(tmp_path):
    (text,) = pages(bo.odds("2d6").card(tmp_path / "a.pdf"))
    assert re.findall(r"(\d+) or more\s*(\d+)%", text) == [(str(n), f"{100 * ways(n) / 36:.0f}") for n in range(3, 13)]


def test_only_a_certainty_is_100_and_only_what_cannot_happen_is_0(tmp_path):
    (text,) = pages(bo.sweep("d1000 >= need", {"need": [1, 2, 1000, 1001]}).card(tmp_path / "a.pdf"))
    assert re.findall(r"[<>]?\d+%", text) == ["100%", ">99%", "<1%", "0%"]


@pytest.mark.parametrize("sides", [6, 10, 20])
def test_no_roll_of_the_die_is_nearer(tmp_path, sides):
    (text,) = pages(bo.odds("2d6").card(tmp_path / "a.pdf", roll=f"D{sides}"))
    rows = re.findall(r"(\d+) or more\s*(?:(\d+)\+|–)", text)
    assert len(rows) == 10
    for total, need in rows:
        out = [abs(faces * 36 - ways(int(total)) * sides) for faces in range(sides + 1)]
        assert out[sides + 1 - int(need) if need else 0] == min(out)


@pytest.mark.parametrize(("size", "mm"), [("a6", [105, 148]), ("A5", [148, 210]), ("playing", [63, 88])])
def test_sizes(tmp_path, size, mm):
    box = PdfReader(bo.odds("d6").card(tmp_path / "a.pdf", size=size)).pages[0].mediabox
    assert sorted(round(side * 25.4 / 72) for side in (box.width, box.height)) == mm
    with Image.open(bo.odds("d6").card(tmp_path / "a.png", size=size)) as picture:
        assert sorted(round(side * 25.4 / 300) for side in picture.size) == mm


def test_the_number_that_runs_across_is_named_once(tmp_path):
    (text,) = pages(bo.sweep("d20 + bonus >= need", {"bonus": [0, 1], "need": [11, 16]}).card(tmp_path / "a.pdf"))
    assert text.count("Need") == 1 and re.search(r"→\s*11\s*16", text)


def test_a_large_table_is_split_and_loses_nothing(tmp_path):
    large = bo.sweep("d100 + bonus > need", {"bonus": "0..11", "need": "40..59"})
    cards = pages(large.card(tmp_path / "a.pdf", size="playing"))
    assert len(cards) > 1 and f"Card 2 of {len(cards)}" in cards[1]
    expected = [100 - need + bonus for bonus in range(12) for need in range(40, 60)]
    assert sorted(map(int, re.findall(r"(\d\d)%", " ".join(cards)))) == sorted(expected)
    with pytest.raises(bo.RuleError, match="save it as a PDF"):
        large.card(tmp_path / "a.png", size="playing")


@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("a.toml", {}, r"\.pdf or \.png"),
        ("a.pdf", {"size": "a4"}, "a6, a5 or playing"),
        ("a.pdf", {"roll": "d8"}, "d6, d10 or d20"),
        ("a.pdf", {"roll": "d6"}, "holds averages"),
        ("a.pdf", {"size": "playing"}, "larger size"),
    ],
)
def test_refusals(tmp_path, name, options, words):
    with pytest.raises(bo.RuleError, match=words):
        bo.sweep("d6 + bonus", {"bonus": "1..200"}).card(tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


def test_the_command_replaces_only_its_own_card(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert main(["card", "2d6"]) == main(["card", "d6", "--roll", "d6", "--title", "$5 a $hot"]) == 0
    assert "$5 a $hot" in pages("card.pdf")[0]
    (tmp_path / "card.pdf").write_text("mine")
    assert main(["card", "2d6"]) != 0 and (tmp_path / "card.pdf").read_text() == "mine"
