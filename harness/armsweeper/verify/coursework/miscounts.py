"""Judging a board against its own mines, and telling what sort of miscount it has."""

from armsweeper.verify.coursework import contract
from armsweeper.verify.coursework.contract import (
    MINE,
    MINES,
    SIDE,
    SQUARES,
    mines_of,
    rows_of,
    square_name,
)
from armsweeper.verify.routine.runner import Words
from armsweeper.verify.routine.trial import Difference, Fault


def judge_board(board: Words) -> Fault | None:
    mines = mines_of(board)
    expected = contract.board_with(mines)
    wrong = [at for at in range(SQUARES) if board[at] != expected[at]]
    if len(mines) == MINES and not wrong:
        return None
    boards = Difference(rows_of(board), rows_of(expected))
    if len(mines) != MINES:
        message = f"it lays {len(mines)} mine{'s' * (len(mines) != 1)}, not {MINES}"
        return Fault("mine-count", message, boards, size=abs(len(mines) - MINES))
    kind, square = min((_kind_of_miscount(board, expected, at) for at in wrong), key=_rank)
    message = f"{square_name(square)} holds {board[square]}, " + _reason(kind, expected, square)
    return Fault(kind, message, boards, square, len(wrong))


def _rank(miscount: tuple[str, int]) -> int:
    return ("count-on-mine", "wrapped-count", "missed-neighbour", "wrong-count").index(miscount[0])


def _across_the_edge(board: Words, square: int) -> list[int]:
    """The mines that lie beside a square in memory, or a row from there, but not on the board."""
    step = {0: -1, SIDE - 1: 1}.get(square % SIDE)
    near = [square + step + rows * SIDE for rows in (-1, 0, 1)] if step else []
    return [at for at in near if at in mines_of(board)]


def _kind_of_miscount(board: Words, expected: Words, square: int) -> tuple[str, int]:
    if expected[square] == MINE:
        return "count-on-mine", square
    if 0 <= board[square] < expected[square]:
        return "missed-neighbour", square
    if 0 < board[square] - expected[square] <= len(_across_the_edge(board, square)):
        return "wrapped-count", square
    return "wrong-count", square


def _reason(kind: str, expected: Words, square: int) -> str:
    if kind == "count-on-mine":
        return f"not {MINE}: a count was added on to the mine"
    if kind == "wrapped-count":
        mine = square_name(_across_the_edge(expected, square)[0])
        return f"not {expected[square]}: the mine at {mine} is counted across the edge"
    beside = [at for at in mines_of(expected) if contract.board_with([at])[square]]
    if kind == "missed-neighbour" and len(beside) == 1:
        return f"not 1: the mine at {square_name(beside[0])} is not counted"
    names = contract.square_names(beside)
    touches = f"the mine{'s' * (len(beside) > 1)} at {names}" if beside else "no mine"
    return f"not {expected[square]}: it touches {touches}"
