"""The figures, and where they stand."""

from collections.abc import Iterator

import blastodds as bo
from blastodds.games.generic.aiming import Aim
from blastodds.games.generic.boards import cell_at
from blastodds.games.generic.harm import Victim

NOWHERE = 1e15  # the x and y of a figure whose row leaves them out


class Target(Victim, bo.Figure):
    x: bo.Length = NOWHERE
    y: bo.Length = NOWHERE
    column: int | None = None
    row: int | None = None


class Targets(Aim):
    base: bo.Length = bo.assumed(
        "25mm",
        "Diameter of a round base, or width of a square one",
        low=0,
        plausible=["32mm"],
        label="base size",
        says="bases are {} across",
    )
    figures: list[Target] = bo.set_up(bo.line(1), "Who stands where")

    def prepare(self) -> None:
        super().prepare()
        for figure in self.figures:
            self.place(figure)

    def cannot_matter(self) -> Iterator[str]:
        yield from super().cannot_matter()
        if self.on_grid or all(figure.base != self.base for figure in self.figures):
            yield "base"

    def place(self, figure: Target) -> None:
        """On a grid a figure fills one cell, and stands at its centre."""
        if figure.column is None and figure.row is None:
            if NOWHERE in (figure.x, figure.y):
                raise bo.RuleError(f"{figure} has no {'x' if figure.x == NOWHERE else 'y'}. Fill it in.")
            if self.grid:
                figure.x, figure.y = self.grid.centre(cell_at(self.grid, figure.x, figure.y))
        elif not self.grid:
            raise bo.RuleError(f"{figure} has a column or row, but board is open. Give x and y, or choose a grid.")
        elif figure.column is None or figure.row is None or min(figure.x, figure.y) != NOWHERE:
            raise bo.RuleError(f"{figure} needs either a column and a row, or an x and a y.")
        else:
            figure.x, figure.y = self.grid.centre((figure.column, figure.row))
        if self.grid and figure.depth:
            raise bo.RuleError(f"{figure} has a depth, but on a grid a figure fills one cell.")
