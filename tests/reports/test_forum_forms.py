"""Each forum's own traps."""

import re
import shlex
from html import unescape

import pytest
from markdown_it import MarkdownIt

import blastodds as bo
from blastodds.cli.main import main
from blastodds.reports.text import forum

ODD = "HE<5 (1 in 8) :) $3 \\$4 <b> [/c] & co"


@pytest.fixture(scope="module")
def odd():
    return bo.compare({ODD: "d8 <= 1", "Other": "d8 <3"}).saying(f"{ODD} wins.")


def test_our_own_sentences_make_no_smiley():
    assert not any("8)" in post for post in forum.posts(bo.odds("d8 >= 8")).values())


@pytest.mark.parametrize("form", ["bbcode", "bgg"])
def test_a_users_words_make_no_smiley(odd, form):
    headline = odd.answer(form).splitlines()[0]
    assert "8)" not in headline and ":)" not in headline and "(1 in 8) :)" in headline.replace("\u200b", "")


def test_boardgamegeek_gets_its_own_code_tag_and_no_bare_angle(odd):
    post = odd.answer("bgg")
    assert not re.search(r"<\S|\[/?code\]", post)
    assert post.count("[c]") == post.count("[/c]") == 2


@pytest.mark.parametrize(("roll", "figure"), [("4d6 <= 14", "55.6%"), ("2d6<7", "41.7%")])
def test_the_rerun_line_still_works_on_boardgamegeek(roll, figure, capsys):
    command = re.search(r"\[c\]blastodds (.*)\[/c\]$", bo.odds(roll).answer("bgg"))[1]
    assert main(shlex.split(command)) == 0 and figure in capsys.readouterr().out


def test_a_dollar_starts_no_formula(odd):
    post = odd.answer("markdown")
    shown = unescape(MarkdownIt("commonmark").render(post))
    assert "$" not in post and "\\$" not in shown and ODD in shown.replace("\u200b", "")


def test_a_blog_comment_has_only_the_tags_allowed(odd):
    post = odd.answer("blogger")
    assert set(re.findall(r"<([^>]*)>", post)) == {"b", "/b"}
    assert f"- {ODD}: 12.5%" in unescape(post)


@pytest.mark.parametrize(("form", "limit"), [("discord", 2_000), ("blogger", 4_096)])
def test_a_post_fits_one_message(form, limit):
    crowd = bo.compare({f"{'A very long name, ' * 24}{sides}": f"d{sides}" for sides in range(2, 40)})
    post = crowd.answer(form)
    assert len(post) <= limit < len(crowd.answer("text")) and "Exact" in post and "|" not in post
