"""Counting windows of 5 + 5 in ten million symbols, beside pyinform's C code."""

from timing import print_header, print_row, timed  # isort: skip

from functools import partial

import numpy as np
from pyinform import block_entropy

import predinf_lite as pi

if __name__ == "__main__":
    print_header("symbols", "ours (ms)", "pyinform (ms)", "our time ÷ theirs")
    for n_symbols in (2, 3, 4):
        series = np.random.default_rng(n_symbols).integers(n_symbols, size=10**7)
        ours, _ = timed(partial(pi.past_future, series, 5, 5))
        theirs, _ = timed(partial(block_entropy, series, 10))
        print_row(n_symbols, f"{1000 * ours:.0f}", f"{1000 * theirs:.0f}", f"{ours / theirs:.2f}")
