"""`run` takes only the input that its program asks for, and does not keep it all."""

import os
import sys
import tracemalloc

import pytest

from armsweeper.cli import main
from commands import armsweeper

READS_TO_THE_END = """
.bss
buffer: .space 50000
.text
main:   push {r4-r7, lr}
        mov r5, #0
again:  mov r0, #0
        ldr r1, =buffer
        ldr r2, =50000
        mov r7, #3
        svc #0
        add r5, r0
        cmp r0, #0
        bne again
        ENDING
"""
READS_THREE = "_start: mov r0, #0\nsub r1, sp, #8\nmov r2, #3\nmov r7, #3\nsvc 0\nmov r7, #1\nsvc 0"
EVERY_WAY = pytest.mark.parametrize("options", [[], ["--max-steps", "99999"], ["--check"]], ids=str)


@pytest.mark.parametrize("kind", ["file", "pipe"])
@pytest.mark.parametrize("text", [READS_THREE, "SWI 1\nSWI 1\nSWI 1\nSWI 2"], ids=["gnu", "komodo"])
def test_what_the_program_does_not_read_is_left_for_the_next(text, kind, tmp_path, monkeypatch):
    (tmp_path / "p.s").write_text(text)
    if kind == "file":
        source = tmp_path / "input"
        source.write_bytes(b"onetwo")
    else:
        source, writer = os.pipe()
        os.write(writer, b"onetwo")
        os.close(writer)
    with open(source) as input:
        monkeypatch.setattr(sys, "stdin", input)
        main(["run", str(tmp_path / "p.s")])
        assert input.read() == "two"


def test_what_the_c_library_read_ahead_goes_back_to_a_file(tmp_path, monkeypatch):
    (tmp_path / "p.s").write_text("main: push {r4, lr}\nbl getchar\npop {r4, pc}")
    (tmp_path / "input").write_bytes(b"Arest")
    with open(tmp_path / "input") as input:
        monkeypatch.setattr(sys, "stdin", input)
        assert main(["run", str(tmp_path / "p.s")]) == ord("A")
        assert input.read() == "rest"


@EVERY_WAY
def test_a_fault_is_explained_after_any_amount_of_input(options, tmp_path):
    (tmp_path / "p.s").write_text(READS_TO_THE_END.replace("ENDING", "bx r5"))
    result = armsweeper("run", tmp_path / "p.s", *options, input=bytes(0x500000))
    assert result.returncode == 125
    assert b"p.s:15: error: " in result.stderr
    assert b"0x500000" in result.stderr


@EVERY_WAY
def test_memory_does_not_grow_with_the_input(options, tmp_path, monkeypatch):
    program = tmp_path / "p.s"
    program.write_text(READS_TO_THE_END.replace("ENDING", "lsr r0, r5, #20\npop {r4-r7, pc}"))
    armsweeper("run", program, *options)  # so that its imports are not counted
    (tmp_path / "input").write_bytes(bytes(40 << 20))
    with open(tmp_path / "input") as input:
        monkeypatch.setattr(sys, "stdin", input)
        tracemalloc.start()
        try:
            assert main(["run", str(program), *options]) == 40
            _, peak = tracemalloc.get_traced_memory()
        finally:
            tracemalloc.stop()
    assert peak < 10 << 20
