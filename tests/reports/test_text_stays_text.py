"""A user's words come out as typed in every format, as that format's own reader sees them."""

import csv
import io
import json
from html.parser import HTMLParser

import bbcode
import pytest
from markdown_it import MarkdownIt
from pypdf import PdfReader

import blastodds as bo
from blastodds.reports.text import formats, tables

NAME = '#read("x") $5 *a* [b] | <i> =SUM(A1) Żółć'
AWKWARD = [
    NAME,
    "# one",
    "- two",
    "1. three",
    "> four",
    "_a_ __b__ c_d ~~e~~ `f` \\g",
    "[x](http://example.com) ![y](z) <b>&amp;</b> <http://example.com>",
    "[/b][url=x]y[/url] [code] [ i ]",
    "---",
]


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.text, self.tags = "", []
        self.feed(html)

    def handle_data(self, data):
        self.text += data

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)


def from_markdown(text):
    return Page(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text))


def from_bbcode(text):
    return Page(bbcode.Parser(replace_links=False, replace_cosmetic=False).format(text))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    path = tmp_path_factory.mktemp("study") / "odd.toml"
    path.write_text(
        f"format = 1\ntitle = 'Title {NAME}'\nnote = 'Note {NAME}'\nrule = '2d6 + bonus'\n[numbers]\nbonus = 0\n"
        f"[[variant]]\nlabel = '{NAME}'\n[[variant]]\nlabel = '=1+1'\nnumbers = {{ bonus = 1 }}\n",
        encoding="utf-8",
    )
    return bo.study(path)


@pytest.mark.parametrize("text", AWKWARD)
def test_markdown(text):
    page = from_markdown(tables.markdown_text(text))
    assert (page.text.strip(), page.tags) == (text, ["p"])


@pytest.mark.parametrize("text", AWKWARD)
def test_bbcode(text):
    assert from_bbcode(tables.bbcode_text(text)).text == text


@pytest.mark.parametrize(
    ("form", "read"),
    [("markdown", from_markdown), ("discord", from_markdown), ("bbcode", from_bbcode), ("text", None)],
)
def test_forum_posts(study, form, read):
    post = study.answer(form)
    text = read(post).text if read else post
    assert f"Title {NAME}" in text and f"Note {NAME}" in text and f"“{NAME}”" in text
    assert text.count(NAME) >= 4  # the last is in the table


def test_a_bar_does_not_add_a_column(study):
    tags = from_markdown(study.answer()).tags
    assert (tags.count("th"), tags.count("td")) == (2, 4)


def test_the_command_line_formats(study):
    assert NAME in formats.render(study, "table")
    assert NAME in from_markdown(formats.render(study, "markdown")).text
    assert NAME in from_bbcode(formats.render(study, "bbcode")).text
    assert json.loads(formats.render(study, "json"))["title"] == f"Title {NAME}"


def test_notebook_html(study):
    page = Page(study._repr_html_())
    assert page.text.count(NAME) >= 3 and "i" not in page.tags


def test_pdf_and_its_charts(study, tmp_path):
    pdf = PdfReader(study.report(tmp_path / "odd.pdf"))
    text = " ".join(pdf.pages[0].extract_text().split())
    assert pdf.metadata.title == f"Title {NAME}"
    assert f"Title {NAME}" in text and f"Note {NAME}" in text
    assert text.count(NAME) >= 5  # also in the verdict, the table and the chart


def test_no_cell_is_a_formula(study):
    variants = [row["Variant"] for row in csv.DictReader(io.StringIO(formats.csv_text(study)))]
    assert variants == [NAME, "'=1+1"]


@pytest.mark.parametrize("label", ["=SUM(A1)", "+1 to hit", "-2+3", "@x", " =1", "\t=1"])
def test_each_start_of_a_formula_is_disarmed(label):
    rows = csv.DictReader(io.StringIO(formats.csv_text(bo.compare({label: "d6", "other": "d8"}))))
    assert next(rows)["Variant"] == f"'{label}"


def test_a_name_cannot_end_a_code_block_or_call_everyone():
    comparison = bo.compare({"[/code][b]x": "d6", "``` @everyone": "d8"})
    assert comparison.answer("bbcode").count("[/code]") == comparison.answer("bbcode").count("[code]")
    assert "@everyone" not in comparison.answer("discord").split("To rerun")[0]
    assert "pre" not in from_markdown(comparison.answer("discord")).tags
