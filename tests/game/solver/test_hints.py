"""What `hint` says, word for word, and against the reference's own solver."""

import random

import pytest

from armsweeper.game import reference
from armsweeper.game.board import FLAG, OPEN, WON
from armsweeper.game.engine import Engine
from armsweeper.game.settings import LEVELS, Settings


@pytest.fixture(scope="module")
def engine():
    return Engine()


def hint(engine):
    line, prompt = engine.send("hint").split("\n")
    assert prompt == reference.PROMPT
    return line


def position(engine, picture):
    """`o` is open, `*` a mine, `.` safe and covered, `f` safe and flagged, `F` a flagged mine."""
    rows = picture.split("/")
    layout = tuple("".join("*" if char in "*F" else "." for char in row) for row in rows)
    engine.start(Settings(rules="original").with_layout(layout))
    game = reference.Game(
        len(rows), len(rows[0]), "".join(layout).count("*"), "original", 0, layout
    )
    for row, col in game.squares:
        if verb := {"o": " ", "f": "flag ", "F": "flag "}.get(rows[row][col]):
            move = verb + reference.name((row, col))
            assert engine.send(move) == game.play(move)
    return game


HINTS = {
    "o..*": "A2 is safe: A1 touches no mines.",
    "o*o..*": "A4 is safe: the 1 at A3 already touches all its mines. Known mines: A2 (from A1).",
    "o*of.*": "A4 is safe, though you have flagged it: the 1 at A3 already touches all its mines. "
    "Known mines: A2 (from A1).",
    "of.*..o": "A6 is safe: A7 touches no mines.",
    "*...*/oo...": "B3 is safe: the 1 at B2 must share all its missing mines with the 1 at B1.",
    "o*.": "A3 is safe: the numbers account for every mine on the board.",
    ".o*.": "A4 is safe: by the mine count, every mine still missing touches the 1 at A2.",
    "***./*o*./***.": "C4 is safe: the numbers account for every mine on the board.",
    "..": "A2 is safe: the numbers account for every mine on the board.",
}


@pytest.mark.parametrize(("picture", "expected"), HINTS.items())
def test_each_kind_of_reason(engine, picture, expected):
    game = position(engine, picture)
    assert hint(engine) == f"Hint: {expected}"
    assert game.hint(f"Hint: {expected}\n") == f"Hint: {expected}\n"


@pytest.mark.parametrize("picture", [".o*", ".oF", "fo*", "*../...", "oo*/oo."])
def test_no_hint_where_a_guess_is_needed(engine, picture):
    position(engine, picture)
    assert hint(engine) == "Hint: no safe square found"


@pytest.mark.parametrize(
    "wrong",
    [
        "no safe square found",
        "A5 is safe: the 1 at A3 already touches all its mines. Known mines: A2 (from A1).",
        "A4 is safe: the 2 at A3 already touches all its mines. Known mines: A2 (from A1).",
        "A4 is safe: the 1 at A1 already touches all its mines. Known mines: A2 (from A1).",
        "A4 is safe: the 1 at A3 already touches all its mines. Known mines: A2 (from A5).",
        "A4 is safe: the 1 at A3 already touches all its mines.",
        "A4 is safe: the numbers account for every mine on the board.",
    ],
)
def test_the_reference_rejects_a_bad_hint(engine, wrong):
    game = position(engine, "o*o..*")
    assert game.hint(f"Hint: {wrong}\n") == "Hint: one of A4 is safe, for a true reason\n"


def test_any_square_will_do_before_the_mines_are_laid(engine):
    engine.start(Settings(seed=1))
    assert hint(engine).startswith("Hint: any square will do")


@pytest.mark.parametrize("size", [*LEVELS.values(), (9, 9, 30), (16, 30, 130), (26, 30, 200)])
def test_following_hints_wins_a_no_guess_board(engine, size):
    engine.start(Settings(*size, seed=3, no_guess=True))
    engine.send("a1")
    while not engine.over:
        _, square, verdict = hint(engine).split(" ", 2)
        assert verdict.startswith("is safe")
        engine.send(square)
    assert engine.board.state == WON


@pytest.mark.parametrize("rules", ["modern", "original"])
def test_hints_agree_with_the_reference_among_wrong_flags(engine, rules):
    rng = random.Random(rules)
    outcomes = set()
    for seed in range(60):
        rows, cols = rng.choice([(3, 4), (4, 4), (5, 6), (2, 30), (26, 2)])
        mines = rows * cols // rng.choice([3, 4, 5])
        engine.start(Settings(rows, cols, mines, rules, seed))
        game = reference.Game(rows, cols, mines, rules, seed)
        for _ in range(12):
            covered = [square for square in game.squares if square not in game.opened]
            safe = [square for square in covered if square not in game.mines]
            for move in (
                f"f {reference.name(rng.choice(covered))}",
                reference.name(rng.choice(safe)),
            ):
                assert engine.send(move) == game.play(move)
            if engine.over:
                break
            before, printed = engine.board, engine.send("hint")
            assert printed == game.play("hint", printed)
            assert engine.board == before
            outcomes |= {
                word for word in ("no safe", "flagged", "share", "count") if word in printed
            }
    assert len(outcomes) == 4


def test_a_hint_does_not_look_under_covered_squares(engine):
    engine.start(Settings(*LEVELS["intermediate"], seed=5, no_guess=True))
    engine.send("h8")
    memory, cells = engine.machine.memory, engine.machine.address("cells")
    for _ in range(20):
        honest, truth = hint(engine), engine.board.cells
        memory.write(cells, bytes(cell if cell & OPEN else cell & FLAG for cell in truth))
        assert hint(engine) == honest
        memory.write(cells, truth)
        engine.send(honest.split()[1])
