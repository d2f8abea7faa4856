"""What users already have keeps working: the folder that `init` wrote, and the Python API."""

import json
import re
import zlib
from pathlib import Path

import pytest

from armsweeper.assembler import assemble, assemble_text
from armsweeper.cli import main
from armsweeper.diagnostics import InputError
from armsweeper.game.source import game_image
from armsweeper.machine import Machine, Stop
from commands import armsweeper

COPY = Path(__file__).parent / "game" / "samples" / "init-1"
OLD_GAME, OLD_REFERENCE = ["--asm", str(COPY)], ["--reference", str(COPY / "reference.py")]
QUICK = ["--level", "classic", "--games", "12", "--jobs", "1"]


def test_the_copy_is_as_it_was_released():
    files = [*sorted(COPY.rglob("*.s")), COPY / "reference.py"]
    assert zlib.crc32(b"".join(file.read_bytes() for file in files)) == 0xE8A72564


def test_the_copy_plays(tmp_path):
    (tmp_path / "board").write_text("*..\n...\n..*\n")
    moves = "a3\nhint\nflag a1\nchord a2\nc1\n"
    result = armsweeper("play", *OLD_GAME, "--board", tmp_path / "board", input=moves)
    assert (result.returncode, "warning" in result.stderr) == (0, False)
    assert "Hint: " in result.stdout and result.stdout.endswith("You win!\n")


@pytest.mark.parametrize("command", ["deal --seed 7 --no-guess", "annotate *.. ..."])
def test_the_copy_answers_as_our_game_does(command, capsys):
    assert main([*command.split(), *OLD_GAME]) == 0
    old = capsys.readouterr().out
    assert main(command.split()) == 0
    assert "*" in old and capsys.readouterr().out == old


def test_the_copy_is_debugged(tmp_path):
    (tmp_path / "moves").write_text("d4\n")
    commands = "break flood", "continue", "backtrace", "reverse-stepi", "print/d *(int *)&rows"
    options = [word for command in commands for word in ("-ex", command)]
    result = armsweeper(
        "debug", *OLD_GAME, "--seed", 7, "--input", tmp_path / "moves", "--batch", *options
    )
    assert result.returncode == 0, result.stderr
    assert re.search(r"#0 .*flood.*init-1.moves\.s:\d+\n#1 ", result.stdout), result.stdout
    assert result.stdout.endswith("= 8\n")


@pytest.mark.parametrize(
    "extent", [QUICK, pytest.param([], marks=pytest.mark.slow)], ids=["quick", "whole"]
)
@pytest.mark.parametrize(
    "pair",
    [OLD_GAME + OLD_REFERENCE, OLD_GAME, OLD_REFERENCE],
    ids=["old game, old reference", "old game, our reference", "our game, old reference"],
)
def test_difftest_passes(pair, extent, tmp_path, capsys):
    status = main(["difftest", "--json", "--out", str(tmp_path), *pair, *extent])
    facts = json.loads(capsys.readouterr().out)
    assert (status, facts["mismatches"]) == (0, 0), facts
    assert facts["games"] >= 12


PROGRAM = """
.equ STDERR, 2
main:   mov r0, #STDERR
        ldr r1, =text
        mov r2, #2
        mov r7, #4
        svc #0
        mov r0, #3
        bx lr
add:    add r0, r0, r1
        bx lr
crash:  mov r0, #0
        ldr r0, [r0]
spin:   b spin
.data
text:   .ascii "hi!?"
"""


def test_the_api_assembles(tmp_path):
    (tmp_path / "p.s").write_text(PROGRAM)
    image = assemble(path=str(tmp_path / "p.s"), dialect="gnu")
    assert image.constants["STDERR"] == 2
    assert image.labels["crash"] - image.labels["add"] == 8
    assert assemble_text(text="N EQU 5\nSVC 2", name="k.s", dialect="komodo").constants["N"] == 5
    with pytest.raises(InputError, match=r"k\.s:1: error"):
        assemble_text("mvo r0, r1", "k.s")


def test_the_api_runs_a_program():
    machine = Machine(image=assemble_text(PROGRAM), arguments=())
    text = machine.address(label="text")
    machine.memory.write(address=text, data=b"H")
    assert machine.memory.read(address=text, size=2) == b"Hi"
    assert machine.memory.word(address=text) == int.from_bytes(b"Hi!?", "little")
    assert (machine.run(limit=2), machine.steps, machine.status) == (Stop.LIMIT, 2, None)
    assert (machine.run(), machine.status, machine.streams.errors) == (Stop.EXITED, 3, b"Hi")


def test_the_api_calls_a_routine():
    machine = Machine(assemble_text(PROGRAM))
    assert machine.call("add", 40, 2) == 42
    for routine in ("crash", "spin", "absent"):
        with pytest.raises(InputError):
            machine.call(routine, limit=100)


def test_the_api_explains_a_fault():
    machine = Machine(assemble_text("main: mov r0, #0\nldr r0, [r0]"))
    assert machine.run() is Stop.FAULT
    assert str(machine.diagnose()).startswith("program.s:2: error: ")


@pytest.mark.parametrize("folder", [None, str(COPY)], ids=["ours", "released"])
def test_the_api_plays_the_game(folder):
    game = Machine(game_image(folder=folder), ["board=*.."])
    assert game.run() is Stop.WAITING
    assert game.streams.output.endswith(b"Enter square to reveal: ")
    game.streams.feed(data=b"")
    assert (game.run(), game.status) == (Stop.EXITED, 0)
