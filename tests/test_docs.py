"""The examples in the README and the manual run, and the tables that come from the code are current.

A page's blocks run in order, in an empty folder. A block whose first line is `# NAME.ext` is saved as that file.
Other `python` blocks share one namespace, and in `sh` blocks the lines that start `blastodds ` are run.
"""

import re
import runpy
import shlex
import sys
from pathlib import Path
from types import ModuleType
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from blastodds.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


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


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    reader = ModuleType("reader_of_the_manual")
    monkeypatch.setitem(sys.modules, reader.__name__, reader)
    for block in tokens(page):
        if block.type != "fence":
            continue
        if file := re.match(r"# ([\w/-]+\.\w+)\n", block.content):
            Path(file[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(file[1]).write_text(block.content[file.end() :], encoding="utf-8")
        elif block.info == "python":
            lines_above = "\n" * (block.map[0] + 1)  # so that a traceback names the line of the page
            exec(compile(lines_above + block.content, str(page), "exec"), vars(reader))
        elif block.info == "sh":
            run_commands(block.content)


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_files(page):
    parts = (part for token in tokens(page) for part in token.children or ())
    targets = [part.attrs.get("href") or part.attrs["src"] for part in parts if part.type in ("link_open", "image")]
    files = [unquote(target.partition("#")[0]) for target in targets if ":" not in target]
    assert [file for file in files if not (page.parent / file).exists()] == []


@pytest.mark.parametrize("page", sorted((ROOT / "docs" / "games").glob("*.md")), ids=name)
def test_generated_tables_are_current(page):
    refreshed = runpy.run_path(str(ROOT / "docs" / "refresh.py"))["refreshed"]
    assert page.read_text(encoding="utf-8") == refreshed(page), f"Run: python docs/refresh.py {name(page)}"
