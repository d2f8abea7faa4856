"""Readers that leave, writes that fall short, and streams that do not block."""

import os
import subprocess
import sys
import time

import pytest

from armsweeper.cli import main
from commands import ARMSWEEPER, armsweeper

PRINTS_2000_BYTES = """
main: mov r0, #1
      sub r1, sp, #4096
      mov r2, #2000
      mov r7, #4
      svc #0
      mov r0, #0
      mov r4, #9
      bx lr
"""
THREE_BOARDS = ["deal", "--level", "expert", "--count", "3", "--seed", "1"]


@pytest.fixture(autouse=True)
def in_a_folder_with_programs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "p.s").write_text(PRINTS_2000_BYTES)
    (tmp_path / "komodo.s").write_text("MOV R0, #65\nSWI 0\nSWI 2\n")


def status_with_no_reader(words, streams, monkeypatch):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w", 1) as pipe, open(os.devnull) as nothing, monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", nothing)
        for name in streams:
            patch.setattr(sys, name, pipe)
        return main(words)


@pytest.mark.parametrize("streams", [["stdout"], ["stdout", "stderr"]], ids="+".join)
@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("check komodo.s", 141),
        ("run --check p.s", 141),
        ("run komodo.s", 141),
        ("debug p.s --batch -ex step -ex nonsense", 141),
        ("deal", 0),
        ("annotate *.", 0),
        ("play", 0),
    ],
)
def test_a_lost_reader_never_hides_a_verdict(command, status, streams, monkeypatch, capsys):
    assert status_with_no_reader(command.split(), streams, monkeypatch) == status
    assert "error" not in capsys.readouterr().err


@pytest.mark.parametrize("command", ["deal --board missing", "deal"])
def test_a_lost_reader_of_messages_is_no_success(command, monkeypatch):
    assert status_with_no_reader(command.split(), ["stderr"], monkeypatch) == 141


def test_text_has_the_same_bytes_on_every_system():
    assert armsweeper("annotate", "*.", input=b"").stdout == b"*1\n"
    assert "→é" in armsweeper("run", "→é.s").stderr


def test_the_null_device_is_no_terminal():
    nothing = dict.fromkeys(("stdin", "stdout"), subprocess.DEVNULL)
    result = subprocess.run([*ARMSWEEPER, "debug"], **nothing, stderr=subprocess.PIPE, timeout=60)
    assert b"needs a terminal" in result.stderr


@pytest.mark.posix
@pytest.mark.parametrize("words", [THREE_BOARDS, ["run", "p.s"], ["debug", "--help"]], ids=" ".join)
def test_a_short_write_is_a_failure(words):
    import resource

    with open("output", "wb") as output:
        result = subprocess.run(
            [*ARMSWEEPER, *words],
            stdout=output,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024)),
        )
    assert result.returncode == 2
    assert b"cannot write the output: file too large" in result.stderr


@pytest.mark.posix
def test_streams_that_do_not_block_lose_nothing():
    import fcntl
    import termios

    def unread(descriptor):
        return any(fcntl.ioctl(descriptor, termios.FIONREAD, bytes(4)))

    (its_input, typing), (reading, its_output) = os.pipe(), os.pipe()
    os.set_blocking(its_input, False)
    os.set_blocking(its_output, False)
    with subprocess.Popen([*ARMSWEEPER, "annotate"], stdin=its_input, stdout=its_output) as child:
        os.close(its_output)
        with open(typing, "wb") as input:
            os.write(typing, b"1 1\n")
            while unread(its_input) and child.poll() is None:
                time.sleep(0.01)
            os.close(its_input)
            input.write(b"*\n" + b"1 1\n*\n" * 9999)
        with open(reading, "rb") as output:
            fields = [f"Field #{number}:\n*\n" for number in range(1, 10_001)]
            assert output.read().decode() == "\n".join(fields)
    assert child.returncode == 0
