"""Replace each safe square of a board by the number of mines next to it, counted in ARM assembly.

`*` is a mine; `.` or a space is safe. The board may be plain, framed in + - and |,
or contest fields that each start with ROWS COLS. It is answered in the same form.
"""

import argparse
import re
import sys

from armsweeper.cli.options import add_asm_option, load_game
from armsweeper.files import decode_lines, read_lines, within_limit
from armsweeper.game.annotate import Annotator
from armsweeper.game.grids import MAX_FILE_BYTES, read_grids

EXAMPLE = "armsweeper annotate '.*.' '...' '*..'\narmsweeper annotate board.txt"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "rows", nargs="*", metavar="ROW... | FILE", help="default: read standard input"
    )
    add_asm_option(parser)


def run(options: argparse.Namespace) -> int:
    if not options.rows:
        name = "<stdin>"
        data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        lines = decode_lines(within_limit(data, MAX_FILE_BYTES, name))
    elif len(options.rows) == 1 and not re.fullmatch(r"[*. +|-]*", options.rows[0]):
        name = options.rows[0]
        lines = read_lines(name, MAX_FILE_BYTES)
    else:
        name, lines = "<arguments>", options.rows
    grids = read_grids(lines, name)
    sys.stdout.writelines(f"{line}\n" for line in Annotator(load_game(options)).answer(grids))
    return 0
