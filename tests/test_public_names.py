"""Each public name is a promise, so adding or losing one has to be meant."""

import ast
from pathlib import Path

import pytest

import blastodds as bo

GAMES = Path(bo.games.__file__).parent
PUBLIC = """
Chart Check Deck armoury best_play caught_in_cone decide playtest suggest tune
Blaze Ground Piece at_piece spread spread_table
Caught Chance Choice Comparison Dice Directions Estimate Figure Figures Hexes Length Map Measure Numbers RangeBands
Result Roll Row Rule RuleError Side SlowStepWarning Squares State Study Sweep Table Wall against assumed best_aim
casualty_table caught caught_in_square caught_in_teardrop check cluster compare crosses derived each elsewhere
explain explore free_path games heading line load odds outcome per ranks repeat ring rule scratch second_guess
sensitivity set_up solve stated study sweep table through_circle through_square through_teardrop when within worth
"""


def test_the_public_names():
    assert sorted(bo.__all__) == sorted(PUBLIC.split())


@pytest.mark.parametrize("name", bo.__all__)
def test_each_can_be_imported(name):
    assert getattr(bo, name) is not None


def private_uses(source):
    """What a module takes from the package that a designer's own file could not."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names):
                used = [alias.name for alias in names]
            case ast.ImportFrom(module, names):
                used = [f"{module}.{alias.name}" for alias in names]
            case ast.Attribute(ast.Name("bo"), name):
                used = [f"blastodds.{name}"]
            case ast.Attribute(owner, name) if name.startswith("_") and ast.unparse(owner) not in ("self", "super()"):
                used = [] if name.startswith("__") else [f"blastodds.{name}"]
            case _:
                used = []
        yield from (name for name in used if name.startswith("blastodds.") and name.split(".")[1] not in bo.__all__)


def test_private_uses_are_noticed():
    source = "import blastodds as bo\nfrom blastodds.kernels import dice\nbo.analysis, bo.Rule, rule._plan()"
    assert sorted(private_uses(source)) == ["blastodds._plan", "blastodds.analysis", "blastodds.kernels.dice"]


def test_the_games_use_only_public_names():
    uses = {file.name: list(private_uses(file.read_text(encoding="utf-8"))) for file in GAMES.rglob("*.py")}
    assert len(uses) > 10
    assert {file: names for file, names in uses.items() if names} == {}
