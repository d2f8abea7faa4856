"""`armsweeper deal`, from its command line to its output."""

import shutil

import pytest

from armsweeper.cli import main
from armsweeper.game.engine import Engine
from armsweeper.game.settings import Settings
from armsweeper.game.source import builtin_folder


@pytest.fixture
def deal(capsys):
    def run(words, *more):
        status = main(["deal", *words.split(), *map(str, more)])
        return status, *capsys.readouterr()

    return run


def played(settings, first):
    engine = Engine()
    engine.start(settings)
    engine.send(first)
    return "\n".join(engine.board.layout()) + "\n"


@pytest.mark.parametrize(
    ("words", "settings", "first"),
    [
        ("", Settings(), "e5"),
        ("--first H1", Settings(), "h1"),
        ("--rules original", Settings(rules="original"), "a1"),
        ("--no-guess --level expert", Settings(16, 30, 99, no_guess=True), "i16"),
        ("--no-guess --mines 20 --first a8", Settings(mines=20, no_guess=True), "a8"),
    ],
)
def test_each_board_is_the_one_that_play_gives_for_its_seed(deal, words, settings, first):
    boards = [played(settings._replace(seed=seed), first) for seed in (2**32 - 1, 0, 1)]
    assert deal(f"{words} --seed 0xffffffff --count 3") == (0, "\n".join(boards), "")


def test_a_drawn_seed_is_shown_and_deals_the_same_again(deal):
    _, board, message = deal("--no-guess")
    assert deal("--no-guess --seed", message.removeprefix("Seed: ").strip()) == (0, board, "")


def test_revealed(deal, tmp_path):
    (path := tmp_path / "board").write_text("*...\n..*.\n")
    assert deal("--revealed --board", path) == (0, "  1 2 3 4\nA M 2 1 1\nB 1 2 M 1\n", "")


@pytest.mark.parametrize("form", ["", "--revealed"])
def test_board_reads_what_deal_prints(deal, tmp_path, form):
    (path := tmp_path / "board").write_text(deal(f"--level expert --seed 4 {form}")[1])
    assert deal("--board", path) == deal("--level expert --seed 4")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--rows 2 --cols 3 --mines 1 --no-guess --first a1", "no board without guesses"),
        ("--first i1", "--first: There is no row I"),
        ("--first=", "--first: '' is not a square"),
        ("--count 0", "--count"),
        ("--no-guess --rules original", "contradict"),
    ],
)
def test_errors(deal, words, message):
    status, output, errors = deal(words)
    assert (status, output) == (2, "")
    assert message in errors


@pytest.mark.parametrize(("label", "feature"), [("lay_mines", "deal"), ("no_guess", "--no-guess")])
def test_a_copy_that_lacks_a_feature_is_told_so(deal, tmp_path, label, feature):
    copy = shutil.copytree(builtin_folder(), tmp_path / "asm")
    for path in copy.glob("*.s"):
        path.write_text(
            path.read_text().replace(label, "renamed").replace("renamed.s", f"{label}.s")
        )
    status, _, errors = deal("--no-guess --asm", copy)
    assert status == 2
    assert f"no `{label}`, which {feature} needs" in errors
