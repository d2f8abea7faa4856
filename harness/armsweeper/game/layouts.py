"""Reading a fixed layout for `--board`."""

import re
from collections.abc import Callable, Sequence

from armsweeper.diagnostics import Diagnostic, InputError, Location
from armsweeper.files import MEBIBYTE, read_lines
from armsweeper.game.board import rulers
from armsweeper.game.grids import read_grids
from armsweeper.game.moves import row_letter
from armsweeper.game.settings import MAX_COLS, Layout, Settings

_LETTERED_ROW = re.compile(r"A( .*)?")


def read_layout(path: str, warn: Callable[[Diagnostic], object] | None = None) -> Layout:
    lines = read_lines(path, MEBIBYTE)
    if any(_LETTERED_ROW.fullmatch(line) for line in lines[1:5]):
        rows = _lettered(lines, path)
    else:
        form, boards = read_grids(lines, path)
        if len(boards) != 1:
            message = f"it holds {len(boards)} fields, and a game needs just one"
            raise InputError(Diagnostic(message, Location(path)))
        if warn and form == "plain" and _has_stray_column(boards[0]):
            message = "every row ends in a space, which makes one more column of safe squares"
            warn(Diagnostic(message, Location(path), severity="warning"))
        rows = [row.replace(" ", ".") for row in boards[0]]
    problem = Settings().with_layout(tuple(rows)).problem() if rows else "it holds no board"
    if problem:
        raise InputError(Diagnostic(problem, Location(path)))
    return tuple(rows)


def _has_stray_column(rows: Sequence[str]) -> bool:
    return any("." in row for row in rows) and all(row.endswith(" ") for row in rows)


def _lettered(lines: Sequence[str], path: str) -> list[str]:
    """The board that `deal --revealed` prints. Only its mines count, not its numbers."""

    def error(index: int, message: str) -> InputError:
        return InputError(Diagnostic(message, Location(path, index + 1), lines[index]))

    start = next(i for i, line in enumerate(lines) if i and _LETTERED_ROW.fullmatch(line))
    cols = len(lines[start - 1].split())
    if not 1 <= cols <= MAX_COLS or lines[start - 1].split() != rulers(cols)[-1].split():
        raise error(start - 1, f"the line over row A must number the columns, {MAX_COLS} at most")
    rows: list[str] = []
    for index in range(start, len(lines)):
        line = lines[index].expandtabs().rstrip().ljust(1 + 2 * cols)  # editors strip the zeros
        if line.strip() in ("", "You win!"):
            continue
        letter = row_letter(len(rows))
        if "*" in line or "F" in line[1:]:
            raise error(
                index, f"row {letter} has covered squares: the board must be fully revealed"
            )
        if not re.fullmatch(rf"{re.escape(letter)}( [M0-8. ]){{{cols}}}", line):
            raise error(index, f"this should be row {letter}, with {cols} of M, 1-8 or a space")
        rows.append("".join("*" if symbol == "M" else "." for symbol in line[2::2]))
    return rows
