"""What is on the table for a spreading fire: the terrain, as a map or loose pieces, and what is placed on it."""

import blastodds as bo
from blastodds.games.burning_terrain.burning import Burning, Terrain

WOODS = """
    ..nn....nf.
    .nnff..nnff
    nnfffnnnff.
    .nffFfn.nn.
    ..nffnn....
    ...nn..nfn.
    ....n.nnff.
"""


class Grid(bo.Choice):
    SQUARE4, SQUARE8, HEX = range(3)


class Piece(bo.Piece):
    terrain: Terrain = Terrain.NORMAL
    alight: bool = False


class Placed(bo.Row):
    """Something on the terrain: `at` a named piece, in a map's `column` and `row`, or at `x` and `y` among pieces."""

    at: str = ""
    column: int | None = None
    row: int | None = None
    x: bo.Length | None = None
    y: bo.Length | None = None
    piece: int = bo.derived(-1)

    def find(self, ground: bo.Ground) -> int:
        given = [name for name in ("at", "column", "row", "x", "y") if getattr(self, name) not in (None, "")]
        if self.column is not None and self.row is not None and len(given) == 2:
            return ground.in_cell(self.column, self.row)
        if self.x is not None and self.y is not None and len(given) == 2:
            return ground.under(self.x, self.y)
        if given != ["at"]:
            raise bo.RuleError("Give its place in one way: at, or column and row, or x and y.")
        if len(found := ground.find(self.at)) != 1:
            raise bo.RuleError(f'"{self.at}" is {len(found)} pieces. Name just one, or give its place.')
        return found[0]


class Landmark(Placed):
    name: str


class Shot(Placed):
    turn: int = bo.set_up(1, low=1)
    terrain: Terrain = bo.derived(Terrain.NORMAL)


class Model(Placed):
    models: int = bo.set_up(1, low=0)
    name: str = ""
    armour: int
    toughness: int
    enclosed: bool


class TableTop(Burning):
    map: bo.Map = bo.set_up(WOODS, "One row a line: . bare, n normal, f flammable, and capitals alight")
    grid: Grid = bo.set_up(
        "square4",
        "Which cells of the map are neighbours",
        says={
            "square4": "fire does not cross corners",
            "square8": "fire crosses corners too",
            "hex": "the map is of hexes",
        },
    )
    pieces: list[Piece] = bo.set_up([], "Loose terrain pieces, used in place of the map")
    jump: bo.Length = bo.set_up(
        2,
        "The widest gap between loose pieces that fire can cross",
        low=0,
        label="widest jump",
        says="fire can jump {}",
    )
    table_width: bo.Length = bo.set_up(72, "West to east, for loose pieces; the centre is (0, 0)", low=1)
    table_depth: bo.Length = bo.set_up(48, "South to north", low=1)
    fuel: int | None = bo.set_up(
        None,
        "End Phases that a piece can burn; with none, no limit",
        low=1,
        high=100,
        label="turns of fuel",
        says="a piece's turns of fuel are {}",
    )
    relight: bool = bo.assumed(
        False,
        "A piece that has gone out, and has fuel, can catch again",
        plausible=[True],
        label="rule for relighting",
        says={True: "a piece that went out can catch again", False: "a piece that went out stays out"},
    )
    names: list[Landmark] = bo.set_up([], "Names for cells of the map")
    goal: str = bo.set_up("any edge", 'What "reached" is about: an edge, a name, or "column, row"')

    def prepare(self) -> None:
        super().prepare()
        if self.pieces:
            for piece in self.pieces:
                piece.strength = self.start_strength if piece.alight else -1
            self.ground = bo.Ground.of_pieces(self.pieces, self.jump, self.table_width, self.table_depth)
        else:
            legend: dict[str, Piece | None] = {".": None}
            for letter in "nfNF":
                terrain = Terrain.NORMAL if letter in "nN" else Terrain.FLAMMABLE
                strength = self.start_strength if letter.isupper() else -1
                legend[letter] = Piece(terrain=terrain, strength=strength, fuel=self.fuel or 0, size=1.0)
            self.ground = bo.Ground.of_map(self.map, legend, self.grid.word)
        self.place("names", on_terrain=True)
        for landmark in self.names:
            self.ground.name(landmark.piece, landmark.name)
        self.ground.relight, self.ground.goal = self.relight, self.ground.find(self.goal)

    def place(self, table: str, *, on_terrain: bool) -> None:
        for number, placed in enumerate(getattr(self, table), 1):
            try:
                placed.piece = placed.find(self.ground)
            except bo.RuleError as error:
                raise bo.RuleError(f"{table}, row {number}: {error}") from None
            if on_terrain and placed.piece < 0:
                raise bo.RuleError(f"{table}, row {number} is on bare ground, which cannot burn.")
