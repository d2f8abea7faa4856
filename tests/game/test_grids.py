"""Reading boards that are written as text."""

import pytest

from armsweeper.diagnostics import InputError
from armsweeper.game.grids import MAX_SIDE, read_grids


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("* *\n*", 2, "editors strip trailing spaces"),
        ("..\n.x", 2, "row 2 has 'x' in column 2"),
        ("+--+\n|* \n+--+", 2, "frame is broken"),
        ("+--+\n|*  |\n+--+", 2, "the frame holds 2"),
        ("+--+\n|* |\n+-+", 3, "bottom row"),
        ("+--*\n|* |\n+--+", 1, "top row"),
        ("2 2\n*.\n0 0", 3, "row 2 has '0'"),
        ("2 2\n*.", 1, "ends before row 2"),
        ("1 1\n*\n.\n0 0", 3, "field 2 must start"),
        ("1 1\n*\n0 0\n1 1", 4, "more after"),
        ("4097 1", 1, "1 to 4096"),
        ("." * (MAX_SIDE + 1), 1, "more than 4096 columns"),
        (".\n" * (MAX_SIDE + 1), 4097, "more than 4096 rows"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_board_is_refused_at_its_line(text, line, cause):
    with pytest.raises(InputError) as error:
        read_grids(text.split("\n"), "b.txt")
    assert f"b.txt:{line}: error:" in str(error.value)
    assert cause in str(error.value)


def test_boards_at_the_limit_are_read():
    assert len(read_grids(["."] * MAX_SIDE, "tall").boards[0]) == MAX_SIDE
    assert len(read_grids(["." * MAX_SIDE], "wide").boards[0][0]) == MAX_SIDE
