"""The examples in the README and the manual run, and their links lead somewhere.

A page's blocks run in order, in an empty folder. A block whose first line is `# NAME.ext` is saved as that file.
Other `python` blocks share one namespace, and in `sh` blocks the lines that start `blastodds ` are run. A study
that no command names is answered too. A `text output` block quotes what the block before it prints.
"""

import re
import shlex
import sys
from itertools import pairwise
from pathlib import Path
from types import ModuleType
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from blastodds.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def name(page):
    return page.relative_to(ROOT).as_posix()


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def run_commands(text):
    for line in text.replace("\\\n", " ").splitlines():
        if line.startswith("blastodds "):
            words = shlex.split(line, comments=True)[1:]
            words = words[: next((at for at, word in enumerate(words) if word in (">", "|")), None)]
            try:
                status = main(words)
            except SystemExit as stop:  # argparse, after --help or a wrong option
                status = stop.code
            assert status == 0, line


@pytest.mark.filterwarnings("error:Outdated", "error::blastodds.SlowStepWarning")
@pytest.mark.parametrize("page", PAGES, ids=name)
def test_the_examples_run(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    reader = ModuleType("reader_of_the_manual")
    monkeypatch.setitem(sys.modules, reader.__name__, reader)
    for block in tokens(page):
        if block.type != "fence":
            continue
        printed = capsys.readouterr().out
        if block.info == "text output":
            assert " ".join(printed.split()) == " ".join(block.content.split())
        elif file := re.match(r"# ([\w/-]+\.\w+)\n", block.content):
            Path(file[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(file[1]).write_text(block.content[file.end() :], encoding="utf-8")
        elif block.info == "python":
            lines_above = "\n" * (block.map[0] + 1)  # so that a traceback names the line of the page
            exec(compile(lines_above + block.content, str(page), "exec"), vars(reader))
        elif block.info == "sh":
            run_commands(block.content)
    for study in sorted(Path().glob("*.toml")):
        if page.read_text(encoding="utf-8").count(study.name) == 1:
            run_commands(f"blastodds answer {study}")


def anchors(page):
    titles = (text.content for opening, text in pairwise(tokens(page)) if opening.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_files_and_headings(page):
    def leads_somewhere(target):
        file, _, anchor = unquote(target).partition("#")
        path = page.parent / file if file else page
        return path.exists() and (not anchor or anchor in anchors(path))

    parts = (part for token in tokens(page) for part in token.children or ())
    targets = [part.attrs.get("href") or part.attrs["src"] for part in parts if part.type in ("link_open", "image")]
    assert [target for target in targets if ":" not in target and not leads_somewhere(target)] == []
