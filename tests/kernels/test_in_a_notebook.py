"""What a cell shows of a mistake and of a wait, in a real kernel; and how bars nest."""

import re

import nbformat
import pytest
from nbclient import NotebookClient

from blastodds.kernels import progress

CELLS = {
    "start": "import blastodds as bo\nfrom blastodds.kernels import progress\nprogress._QUIET = progress._REDRAW = 0",
    "mistake": 'rule = bo.load("2d6 >= need")\nbo.odds(rule.using(ned=3))',
    "mistake in a helper": 'def ask():\n    return bo.odds("2d6", "totl")\n\nask()',
    "wait": 'found = progress.over(lambda n: bo.sweep("2d6 >= need", {"need": range(n)}), [3, 4], "sweeps")',
    "notice": 'progress.say("One moment.")',
}


@pytest.fixture(scope="module")
def outputs():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in CELLS.values()])
    NotebookClient(notebook, allow_errors=True, timeout=300).execute()
    return {name: cell.outputs for name, cell in zip(CELLS, notebook.cells, strict=True)}


def lines(error):
    return [re.sub(r"\x1b\[\d+m", "", line) for line in error.traceback]


def test_a_mistake_shows_the_users_line_and_the_message(outputs):
    (error,) = outputs["mistake"]
    assert lines(error) == [
        "Line 2: bo.odds(rule.using(ned=3))",
        'RuleError: 2d6 >= need has no number "ned". Did you mean "need"?',
    ]


def test_a_mistake_in_a_helper_shows_both_of_the_users_lines(outputs):
    (error,) = outputs["mistake in a helper"]
    assert lines(error)[:-1] == ["Line 4: ask()", 'Line 2: return bo.odds("2d6", "totl")']


def test_a_wait_has_one_bar_which_is_no_error_and_is_cleared(outputs):
    (bar,) = outputs["wait"]
    assert (bar.output_type, bar.data) == ("display_data", {"text/plain": ""})


def test_a_notice_is_no_error(outputs):
    (notice,) = outputs["notice"]
    assert (notice.output_type, notice.data) == ("display_data", {"text/plain": "One moment."})


@pytest.fixture
def bars(monkeypatch):
    """Each bar that is opened, as its total and then the places that it moves to."""
    opened = []

    class Bar(list):
        move_to = list.append

        def __init__(self, total, unit, reached):
            super().__init__([total, reached])
            opened.append(self)

        def close(self):
            pass

    monkeypatch.setattr(progress, "_QUIET", -1)
    monkeypatch.setattr(progress, "_in_notebook", lambda: True)
    monkeypatch.setattr(progress, "_NotebookBar", Bar)
    return opened


def test_inner_work_fills_the_outer_bar(bars):
    assert progress.over(lambda word: progress.over(str.upper, word, "letters"), ["ab", "cdef"], "words")[0] == [
        "A",
        "B",
    ]
    assert bars == [[2, 0.5, 1, 1, 1.25, 1.5, 1.75, 2, 2]]


def test_a_job_that_fails_leaves_the_next_its_own_bar(bars):
    with pytest.raises(ValueError, match="invalid literal"):
        progress.over(int, "1x", "digits")
    progress.over(int, "123", "digits")
    assert bars == [[2, 1], [3, 1, 2, 3]]
