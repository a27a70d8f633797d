"""bitbully, with no opening book, on a file of Connect Four positions. Prints a score a line."""

import sys
from pathlib import Path

import bitbully

solver = bitbully.BitBully(opening_book=None)
for line in Path(sys.argv[1]).read_text().split():
    print(solver.mtdf(bitbully.Board([int(digit) - 1 for digit in line])))
