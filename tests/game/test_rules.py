"""The rules, against boards written out in full. The reference has no say here."""

from collections import Counter
from itertools import combinations

import pytest

from armsweeper.game.board import LOST, PLAYING, WON
from armsweeper.game.moves import square_name
from armsweeper.game.settings import Settings

COURSEWORK_MINES = ["A2", "A7", "A8", "B8", "E2", "F5", "H2", "H4"]
COURSEWORK = "/".join(
    "".join("*" if f"{row}{col}" in COURSEWORK_MINES else "." for col in range(1, 9))
    for row in "ABCDEFGH"
)


def play(engine, layout, moves, rules="modern"):
    """The last thing printed."""
    answer = engine.start(Settings(rules=rules).with_layout(tuple(layout.split("/"))))
    for move in moves:
        assert not engine.over
        answer = engine.send(move)
    return answer


def test_the_coursework_game_is_lost_on_this_screen(engine):
    moves = "a1 a6 b7 c5 d1 d2 e4 e5 f2 f4 g3 h1 h5 h6 a8"
    assert play(engine, COURSEWORK, moves.split(), "original").endswith(
        "  1 2 3 4 5 6 7 8\n"
        "A 1 * * * * 1 * M\n"
        "B * * * * * * 3 *\n"
        "C * * * *   * * *\n"
        "D 1 1 * * * * * *\n"
        "E * * * 1 1 * * *\n"
        "F * 1 * 1 * * * *\n"
        "G * * 2 * * * * *\n"
        "H 1 * * * 1   * *\n"
        "You lose...\n"
    )


def test_its_56_safe_squares_win(engine):
    safe = [name for i in range(64) if (name := square_name(i, 8)) not in COURSEWORK_MINES]
    assert len(safe) == 56
    answer = play(engine, COURSEWORK, safe, "original")
    assert answer.endswith("H 1 M 2 M 1      \nYou win!\n")


@pytest.mark.parametrize(
    ("layout", "moves", "view", "state"),
    [
        ("..../..../...*", ["f a2", "a1"], [" F  ", "  11", "  1*"], PLAYING),
        ("....*", ["f a2", "a1"], [" F***"], PLAYING),
        ("....*", ["f a2", "a1", "f a2", "c a1"], ["   1M"], WON),
        ("*../.../..*", ["b1", "f a1", "c b1"], ["F1*", "12*", " 1*"], PLAYING),
        ("*../.../..*", ["b1", "f a2", "f c3", "c b1"], ["MX*", "12*", " 1F"], LOST),
        ("*.*.", ["a2", "f a1", "f a3"], ["F2F*"], PLAYING),
        ("*.*.", ["a2", "a1"], ["M2M*"], LOST),
        ("*.", ["f a1", "a1", "a2"], ["M1"], WON),
    ],
    ids=["round", "wall", "zero chord", "chord", "bad chord", "flags", "last square", "flagged"],
)
def test_modern_rules(engine, layout, moves, view, state):
    play(engine, layout, moves)
    assert (engine.board.view(), engine.board.state) == (view, state)


def test_original_rules_open_one_square_and_show_one_mine(engine):
    assert "no chords" in play(engine, "...*.*", ["a1", "f a2", "c a1"], "original")
    engine.send("a4")
    assert engine.board.view() == [" F*M**"]


def test_wide_boards_have_a_line_of_tens_and_expert_fits_80_columns(engine):
    lines = engine.start(Settings(16, 30, 99, seed=1)).split("\n")
    assert lines[1] == "Mines left: 99   Squares left: 381"
    assert lines[2] == " " * 19 + " 1" * 10 + " 2" * 10 + " 3"
    assert lines[3] == " " + " 1 2 3 4 5 6 7 8 9 0" * 3


def dealt(engine, settings, first):
    engine.start(settings)
    engine.send(first)
    return engine.board.layout()


def test_a_seed_gives_the_same_board_in_every_release(engine):
    assert (
        "/".join(dealt(engine, Settings(seed=0), "d4"))
        == "***.*.../......../.*...*../......../.....*../......../......../.*......"
    )
    assert (
        "/".join(dealt(engine, Settings(3, 5, 6, "original", 0xFFFFFFFF), "a1"))
        == ".*.../..*.*/..***"
    )


def test_the_first_move_is_alone_safe_where_its_neighbours_cannot_be(engine):
    assert dealt(engine, Settings(3, 4, 8, seed=5), "a1") == ("..**", "..**", "****")
    assert dealt(engine, Settings(3, 3, 8, seed=5), "b2") == ("***", "*.*", "***")


def chi_squared(counts, outcomes):
    expected = counts.total() / len(outcomes)
    return sum((counts[outcome] - expected) ** 2 / expected for outcome in outcomes)


# The bounds are the 0.1% and 99.9% points: too even a spread is as suspect as too uneven a one.
@pytest.mark.parametrize("stride", [1, 0x10000, 2654435], ids=["consecutive", "high", "spread"])
def test_every_layout_is_as_likely_as_any_other(engine, stride):
    counts = Counter()
    for seed in range(1400):
        engine.start(Settings(1, 7, 3, "original", seed * stride))
        counts[tuple(i for i, c in enumerate(engine.board.layout()[0]) if c == "*")] += 1
    assert 14.06 < chi_squared(counts, list(combinations(range(7), 3))) < 65.25


def test_mines_fall_evenly_outside_the_first_moves_block(engine):
    counts = Counter()
    for seed in range(1500):
        layout = "".join(dealt(engine, Settings(seed=seed), "d4"))
        counts.update(i for i, char in enumerate(layout) if char == "*")
    outside = [i for i in range(64) if not (2 <= i // 8 <= 4 and 2 <= i % 8 <= 4)]
    assert sorted(counts) == outside
    # Eight of 55 are drawn without replacement, which shrinks the variance by 47/54.
    assert 27.47 < chi_squared(counts, outside) * 54 / 47 < 91.87
