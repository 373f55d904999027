"""How much of each thing a rule may have. All are far above real use, and past one comes a quick refusal."""

from blastodds.kernels.errors import RuleError

WHOLE = 2**53  # the size of a whole number or an outcome
SIDES = 1_000_000
DICE = 10_000  # in one roll
DECK = 63  # cards in a deck that lasts the trial
ROWS = 2_000  # figures, walls or pieces in one table
LIST = 100_000  # items in a number that is a list
TABLE_SPAN = 100_000  # from a look-up table's lowest roll to its highest
PASSES = 10_000  # of one loop
STEP_RUNS = 10_000_000  # in one trial, with its loops multiplied out
NESTING = 8
MEASURE_LENGTH = 1_000  # characters
TRIALS = 10**12
THREADS = 1_024
DISTINCT_RESULTS = 1_000_000
SAMPLE = 50_000_000  # values kept, when single trials are asked for
SWEEP_CELLS = 10_000
PAGE_SETTINGS = 2_000  # on a shared page: its variants times each control's values
EXACT_STATES = 1_000_000
EXACT_WORK = 60_000_000
QUICK_WORK = 1_200_000  # "auto" gives up on an exact answer after this much
COMPILE_WORK = 2_400_000  # and for a lone rule this much more, which is about what compiling it would take
MAP_PIECES = 512 * 512  # cells
MAP_SIDE = 4_096
LINKS = 8 * MAP_PIECES  # from a piece to a neighbour

# Choices
OPTIONS = 100  # of one decision, from the lowest to the highest
PICKS = 2_000  # combinations of all the picks
SITUATIONS = 1_500_000  # at which a side decides
PLAN_STATES = 8_000_000  # between any two steps
PLAN_MOVES = 30_000_000  # from one state to the next
PLAN_PATHS = 1_500_000  # runs of a step in Python
PLAN_PASSES = 1_024  # of an open-ended loop, with new situations still arising

# Dice notation
NOTATION_LENGTH = 2_000  # characters
BRACKETS = 20  # deep
OPERATIONS = 100
POOL_DICE = 1_000
POOL_SIDES = 10_000
TOTALS = 100_000  # different ones, of one roll
JOINT_RESULTS = 500_000  # combinations of its total, named rolls and symbols
REPEATS = 3  # deep
EXPLOSIONS = 1_000  # of one die
NOTATION_WORK = 6_000_000

# Files and pasted tables
FILE_BYTES = 20_000_000
UNPACKED_BYTES = 50_000_000  # of a workbook
WORKBOOK_CELLS = 2_000_000
SHEET_ROWS = 100_000
SHEET_COLUMNS = 1_000


def at_most(what: str, count: int, limit: int) -> None:
    if count > limit:
        raise RuleError(f"{what}: {count:,} is past the limit of {limit:,}.")
