"""What Python reads for the game: moves, text boards and layouts."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from armsweeper.diagnostics import InputError
from armsweeper.game.grids import MAX_SIDE, read_grids
from armsweeper.game.layouts import read_layout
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


FORMS = ["*..\n...\n", "*  \n   \n", "+---+\n|*  |\n|   |\n+---+\n", "  1 2 3\nA M 1\nB 1 1\n"]
SAVED = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "unended": lambda text: text[:-1].encode(),
    "blank lines": lambda text: f"{text}\n\n".encode(),
}


@pytest.mark.parametrize("save", SAVED.values(), ids=SAVED)
def test_a_layout_reads_the_same_in_every_form_however_saved(tmp_path, save):
    for form in FORMS:
        (tmp_path / "board").write_bytes(save(form))
        assert read_layout(str(tmp_path / "board")) == ("*..", "...")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no board"),
        ("**\n**", "one square must be safe"),
        ("." * 31, "1 to 30 columns"),
        (".\n" * 27, "1 to 26 rows"),
        ("  1 2\nA * 1", "fully revealed"),
        ("  1 2\nA M 1\nC 1 1", "should be row B"),
    ],
)
def test_a_bad_layout_is_refused(tmp_path, text, cause):
    (tmp_path / "board").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_layout(str(tmp_path / "board"))


@given(st.text("*. +-|012ABM\n\r\t", max_size=40).map(str.encode) | st.binary(max_size=40))
def test_any_file_gives_a_playable_layout_or_an_error(tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "any-board"
    path.write_bytes(data)
    with contextlib.suppress(InputError):
        layout = read_layout(str(path))
        assert {len(row) for row in layout} == {len(layout[0])}
        assert "." in "".join(layout)
