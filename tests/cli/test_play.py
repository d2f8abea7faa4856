import os
import random
import subprocess

import pytest

from armsweeper.game.moves import square_name
from armsweeper.game.settings import LEVELS, Settings
from commands import ARMSWEEPER, Terminal, armsweeper
from judges import judge

PROMPT = "Enter square to reveal: "


def test_a_bad_line_gets_one_line_and_the_prompt_again():
    result = armsweeper("--seed", 1, input="i1\na0\n\n" + "x" * 5000 + "\nd4\nd4\n")
    answers = result.stdout.split(PROMPT)
    assert result.returncode == 0
    assert [answer.count("\n") for answer in answers] == [11, 1, 1, 1, 1, 11, 1, 1]
    assert answers[6] == "D4 is already open.\n"


def test_a_drawn_seed_is_shown_and_plays_the_same_game():
    first = armsweeper("play", input="d4\n")
    seed = first.stderr.split()[1]
    assert armsweeper("play", "--seed", hex(int(seed)), input="d4\n").stdout == first.stdout


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_moves_may_come_from_a_file_as_windows_saves_it(encoding):
    saved = armsweeper("--seed", 1, input="d4\r\nf a1".encode(encoding))
    assert saved.stdout == armsweeper("--seed", 1, input=b"d4\nf a1\n").stdout


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--level expert --rows 3", "--level and --rows"),
        ("--board b --seed 0", "--board and --seed"),
        ("--no-guess --rules original", "--no-guess and --rules original"),
        ("--rows 27", "from 1 to 26"),
        ("--rows 2 --cols 2 --mines 4", "0 to 3 mines"),
        ("--seed 4294967296", "--seed"),
        ("--board absent", "absent: error: cannot read it"),
        ("--asm absent", "no main.s"),
    ],
)
def test_bad_options_are_refused_by_name(options, words):
    result = armsweeper("play", *options.split())
    assert (result.returncode, result.stdout) == (2, "")
    assert words in result.stderr


def test_a_closed_pipe_ends_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    streams = {"stdout": writer, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
    result = subprocess.run([*ARMSWEEPER, "--seed", "1"], **streams)
    os.close(writer)
    assert (result.returncode, result.stderr) == (0, b"")


@pytest.mark.parametrize(("key", "status"), [("\x03", 130), ("\x04", 0)])
def test_a_terminal_plays_and_leaves(key, status):
    with Terminal("play", "--plain", "--seed", 1) as terminal:
        terminal.wait_for(PROMPT.strip())
        terminal.send("a9\r")
        terminal.wait_for("There is no column 9")
        terminal.send("F A1\r")
        terminal.wait_for("A F * *")
        terminal.send(key)
        assert terminal.exit_status() == status


def test_an_edited_copy_is_played_and_never_overwritten(tmp_path):
    folder = tmp_path / "my game"
    assert f"--asm '{folder}'" in armsweeper("init", folder).stdout
    main = folder / "main.s"
    main.write_text(main.read_text().replace("Enter square to reveal", "Your move"))
    assert armsweeper("play", "--asm", folder, input="zz\n").stdout.count("Your move: ") == 2
    assert armsweeper("init", folder).returncode == 2
    assert "Your move" in main.read_text()
    assert (folder / "reference.py").exists()


def test_a_fault_in_an_edited_copy_names_its_line(edited_game):
    folder = edited_game("moves.s", "eor     r2, r2, #CELL_FLAG", "ldr r2, [r0]")
    result = armsweeper("play", "--asm", folder, input="f a1\n")
    assert result.returncode == 2
    assert "moves.s:" in result.stderr
    assert "read from 0x0" in result.stderr


def test_a_copy_from_another_contract_is_told_so(edited_game):
    folder = edited_game("main.s", "CONTRACT_VERSION, 1", "CONTRACT_VERSION, 9")
    assert "CONTRACT_VERSION is 9" in armsweeper("play", "--asm", folder).stderr


def test_the_executable_plays_the_same_games_under_qemu(tmp_path, engine):
    qemu, executable = judge("qemu-arm"), tmp_path / "game"
    assert armsweeper("build", "-o", executable).returncode == 0
    draw = random.Random(1)
    for size in [*LEVELS.values(), (1, 2, 1), (26, 30, 40), (26, 30, 779)]:
        for rules in ("modern", "original"):
            settings = Settings(*size, rules, draw.getrandbits(32))
            expected, typed = engine.start(settings), ""
            while not engine.over:
                square = square_name(draw.randrange(size[0] * size[1]), size[1])
                line = draw.choice(["", "", "", "f ", "c ", "? "]) + square
                expected += engine.send(line)
                typed += line + "\n"
            command = [qemu, executable, *settings.arguments()]
            result = subprocess.run(command, input=typed, capture_output=True, text=True)
            assert (result.returncode, result.stdout) == (0, expected)


def test_gdb_finds_the_games_source_lines(tmp_path):
    armsweeper("build", "-o", tmp_path / "game")
    command = [judge("gdb-multiarch"), "-batch", "-ex", "list flood", tmp_path / "game"]
    assert "mov     listed, #1" in subprocess.run(command, capture_output=True, text=True).stdout
