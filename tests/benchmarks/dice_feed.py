"""Write the dice's 32-bit draws without end, for a battery of statistical tests to read.

    python tests/benchmarks/dice_feed.py 1 | dieharder -g 200 -a        across trials: the first draw of each
    python tests/benchmarks/dice_feed.py 4096 | dieharder -g 200 -a     within one: 4,096 draws of each in turn

`Dice` itself makes them, handed arrays in place of numbers.
"""

import argparse
import sys
from contextlib import suppress
from itertools import count

import numpy as np

from blastodds.kernels.dice import stream

CHUNK = 1 << 16  # draws


def chunks(draws, seed):
    step, places = stream.mix(stream.name_key("step", 0)), np.arange(stream.BLOCK, dtype=np.uint64)
    along, width = np.arange(draws, dtype=np.uint32) * np.uint32(stream._ALONG), max(CHUNK // draws, 1)
    for first in count(0, 64):
        keys = stream.stream(stream.seed_key(seed), np.arange(first, first + 64, dtype=np.uint64)) + np.uint64(step)
        dice = stream.Dice(keys[:, None], places)
        starts, salts = (half.astype(np.uint32).reshape(-1, 1) for half in (dice._counter, dice._salt))
        for at in range(0, len(starts), width):
            dice._counter, dice._salt = starts[at : at + width] + along, salts[at : at + width]
            yield dice._bits()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("draws", type=int, help="how many to take from each trial")
    parser.add_argument("--seed", type=int, default=0)
    with suppress(BrokenPipeError):
        for chunk in chunks(**vars(parser.parse_args())):
            sys.stdout.buffer.write(chunk)
