"""The picture for a post, and the animated fire."""

import numpy as np
import pytest
from PIL import Image

import blastodds as bo
from blastodds import Study
from blastodds.cli.main import main
from blastodds.reports.charts import post

ALIGHT = 0xEF, 0x8A, 0x17


@pytest.fixture
def words(monkeypatch):
    """The paragraphs that are written round the chart."""
    written, panel = [], post._panel
    monkeypatch.setattr(post, "_panel", lambda some: written.extend(one.text for one in some) or panel(some))
    return written


def test_a_picture_has_the_question_the_finding_and_the_source(tmp_path, words):
    (tmp_path / "study.toml").write_text('title = "Is $8$ hard?"\nrule = "2d6 >= 8"')
    assert main(["answer", str(tmp_path / "study.toml"), "--image", str(tmp_path / "post.png")]) == 0
    assert Image.open(tmp_path / "post.png").width == 1080
    question, finding, source = words
    assert question == "Is $8$ hard?" and "42%" in finding.replace("41.7", "42") and "blastodds" in source


@pytest.mark.parametrize("title", ["WWW MMM " * 12, "x" * 300])
def test_long_words_stay_inside_the_picture(title, tmp_path):
    pixels = np.asarray(Image.open(Study.of(bo.odds("2d6"), title=title).save(tmp_path / "post.png")))
    assert (pixels[:400, -30:] == 255).all() and (pixels[:200, -200:-30] < 100).any()


@pytest.mark.parametrize(
    ("ask", "title"),
    [
        (lambda: bo.odds("2d6"), "The odds of 2d6"),
        (lambda: bo.compare(["2d6", "d12", "d8", "d6", "d4"]), "2d6 against d12, d8 and 2 more"),
    ],
)
def test_a_result_with_no_question_goes_by_its_rule_or_its_variants(ask, title, tmp_path, words):
    ask().save(tmp_path / "post.png")
    assert words[0] == title


def test_a_built_in_rule_goes_by_what_it_is_about(tmp_path, words):
    bo.odds("burning_terrain.ignition").save(tmp_path / "post.png")
    assert words[0] in bo.load("burning_terrain.ignition").about


def test_the_key_to_stacked_bars_stays_inside_the_picture(tmp_path):
    rolls = bo.compare({"Two dice with a long name": "2d6", "One die": "d12", "Low": "d6 - 5"})
    assert (np.asarray(Image.open(rolls.save(tmp_path / "post.png")))[:, -4:] == 255).all()


def test_a_gif_has_a_frame_for_each_turn_in_which_the_fire_is_a_piece_longer(tmp_path):
    fuse = bo.load("burning_terrain.spread").using(map="Ffff", turns=3, spread="chance", chance=1)
    gif, burning = Image.open(bo.odds(fuse).save(tmp_path / "fire.gif")), []
    for frame in range(gif.n_frames):
        gif.seek(frame)
        burning.append((abs(np.asarray(gif.convert("RGB")) - np.array(ALIGHT)) < 12).all(axis=2).sum())
    assert np.array(burning) / burning[0] == pytest.approx([1, 2, 3, 4], rel=0.1)


def test_refusals(tmp_path, capsys):
    with pytest.raises(bo.RuleError, match="fire that spreads"):
        bo.odds("2d6").save(tmp_path / "dice.gif")
    assert main(["answer", "2d6", "--image", str(tmp_path / "post.jpg")]) == 2
    assert ".png or .gif" in capsys.readouterr().err and not list(tmp_path.iterdir())
