"""The cases of which there are few enough to try them all."""

from collections.abc import Iterator
from itertools import product

from armsweeper.game.moves import square_name
from armsweeper.game.settings import Settings
from armsweeper.verify.difftest.case import GameCase

PATTERNS = 256


def neighbourhoods(row_phase: int, col_phase: int) -> Iterator[GameCase]:
    """Every pattern of mines around every third square of every third row of the 8x8 board.

    Squares three apart share no neighbour, so one board tries a pattern on all of them.
    """
    for pattern in range(PATTERNS):
        bits = f"{pattern:08b}".replace("0", ".").replace("1", "*")
        block = f"{bits[:4]}.{bits[4:]}"
        layout = tuple(
            "".join(
                block[(row - row_phase + 1) % 3 * 3 + (col - col_phase + 1) % 3] for col in range(8)
            )
            for row in range(8)
        )
        yield GameCase(Settings().with_layout(layout))


def small_sizes(long: bool) -> list[tuple[int, int]]:
    return sorted(product(range(1, 5 if long else 4), range(1, 5)), key=lambda s: s[0] * s[1])


def first_moves(rows: int, cols: int, layouts: range) -> Iterator[GameCase]:
    """Every first move on each layout, whose number has a bit for each mine."""
    moves = [(square_name(index, cols),) for index in range(rows * cols)]
    for number in layouts:
        squares = f"{number:0{rows * cols}b}".replace("0", ".").replace("1", "*")
        layout = tuple(squares[start : start + cols] for start in range(0, rows * cols, cols))
        settings = Settings().with_layout(layout)
        for move in moves:
            yield GameCase(settings, move)
