"""The section on where things happen, and when: the board to scale, each figure's risk, a fire's map, and the turns."""

from collections.abc import Sequence

from blastodds.analysis.questions.compare import Comparison
from blastodds.analysis.results import battlefield, fire_map
from blastodds.analysis.results.battle_survey import game_of
from blastodds.analysis.results.first_trials import first_trials
from blastodds.analysis.results.odds import Result
from blastodds.analysis.results.wording.battle_report import Report
from blastodds.analysis.stats.measure import Measure
from blastodds.analysis.study.study import Study
from blastodds.kernels.errors import listed
from blastodds.reports.charts import turns as turn_charts
from blastodds.reports.pdf import blocks, distributions
from blastodds.reports.pdf.blocks import Block
from blastodds.reports.pdf.options import Options
from blastodds.reports.scene.catalogue import scenes

_DRAWN, _TABLES = 2, 4  # variants, unless the designer names them; and the tables that a battle is drawn on
_HEIGHT, _TALL = 4.1, 4.55  # inches, so that two boards share a page
_TRIALS = 100_000  # following each figure or piece is slow, and a picture has room for few digits


def section(study: Study, options: Options) -> list[Block]:
    if (comparison := distributions.subject(study)) is None:
        return []
    every = study.comparison or comparison
    drawable = [label for label, result in every.results.items() if scenes(result)]
    labels = drawable[:_DRAWN] if options.boards is None else [one for one in options.boards if one in drawable]
    if labels and all(battlefield.applies(every.rules[label]) for label in labels):
        return blocks.section("The board", _battles(study.comparisons or [every], labels))
    drawn = {label * (len(every.results) > 1): first_trials(every.results[label], _TRIALS) for label in labels}
    is_on_page_one = options.chart is not None and options.chart.kind == "burn_map"
    boards = [] if is_on_page_one else [block for one in drawn.items() for block in _board(*one)]
    if lacking := [f"“{label}”" for label in options.boards or () if label not in drawable]:
        boards += blocks.words("small", f"There is no board to draw for {listed(lacking, 'or')}.")
    if fire := next((one for one in drawn.items() if fire_map.applies(one[1].rule)), None):
        return blocks.section("The board", boards + _by_turn(*fire) + _fire_tables(fire[1]))
    return blocks.section("The board" if boards else "Turn by turn", boards + _turns(comparison))


def _board(label: str, result: Result) -> list[Block]:
    """The chart gives each figure's risk, so there is no table of them. A lone variant has no `label`."""
    kind, *by_turn = scenes(result)
    alone = Comparison({label: result}, [Measure(result.rule.measure)], {})
    return blocks.chart(alone, kind, tallest=_TALL if by_turn else _HEIGHT, variant=label)


def _by_turn(label: str, result: Result) -> list[Block]:
    _, *kinds = scenes(result)
    heading = blocks.words("heading", f"Turn by turn: {label}" if label else "Turn by turn")
    return heading + [block for kind in kinds for block in blocks.chart(result, kind)]


def _turns(comparison: Comparison) -> list[Block]:
    if not all(map(turn_charts.has_turns, comparison.results.values())):
        return []
    fewer = {label: first_trials(result, _TRIALS) for label, result in comparison.results.items()}
    return blocks.chart(Comparison(fewer, comparison.measures, comparison.own_measures), "turns", tallest=2.4)


def _battles(tables: Sequence[Comparison], labels: Sequence[str]) -> list[Block]:
    """Each game that goes differently, on each measure's own table. The last on the first table is then replayed."""
    games = [_different_games(table, labels, is_one_of_many=len(tables) > 1) for table in tables[:_TABLES]]
    boards = [block for some in games for game in some for block in _board(*game)]
    name, result = games[0][-1]
    opening, turns, ending = Report(game_of(result, 0)).parts()
    told = [opening, *([f"Turn {number}.", *lines] for number, lines in enumerate(turns, 1) if lines), ending]
    return boards + _by_turn(name, result) + [block for lines in told for block in blocks.words("small", *lines)]


def _different_games(table: Comparison, labels: Sequence[str], *, is_one_of_many: bool) -> list[tuple[str, Result]]:
    games: list[tuple[str, Result]] = []
    for label in labels:
        result = table.results[label]
        name = f"{label} ({table.measures[0]})" if is_one_of_many else label * (len(table.results) > 1)
        if battlefield.applies(result.rule) and all(result.tally.rows != other.tally.rows for _, other in games):
            games.append((name, result))
    return games


def _fire_tables(result: Result) -> list[Block]:
    found = [block for listing in fire_map.listings(result) for block in blocks.table(listing, "dense")]
    return found + blocks.words("small", f"These tables are from {result.trials:,} trials." if result.trials else "")
