"""Reading what a player types."""

import pytest

from armsweeper.game.moves import MoveError, parse_move


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        (" B1\r\n", "b1"),
        ("b 1", "b1"),
        ("f1", "f1"),
        ("C1", "c1"),
        ("F \t h8", "flag h8"),
        ("c c1", "chord c1"),
        ("QUIT", "quit"),
    ],
)
def test_a_good_move_gets_its_plain_spelling(typed, plain):
    assert parse_move(typed, 8, 8) == plain


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("i1", "no row I"),
        ("a0", "no column 0"),
        ("a9", "no column 9"),
        ("flag a12", "no column 12"),
        ("1a", "letter comes first"),
        ("", "empty"),
        ("f 1", "which square"),
        ("a1 2", "not a square"),
        ("a\u0661", "not a square"),
        ("\x1b[2J", r"\x1b[2J"),
        ("a" + "9" * 5000, "not a square"),
    ],
)
def test_a_bad_move_gets_its_cause(typed, cause):
    with pytest.raises(MoveError) as complaint:
        parse_move(typed, 8, 8)
    assert cause in str(complaint.value)
