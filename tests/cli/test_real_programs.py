"""What programs from textbooks and courses get away with under GNU's tools and qemu-arm."""

import pytest

from commands import armsweeper

EXIT = "\nmov r7, #1\nsvc #0\n"
SHORT_VECTOR = """\
_start: adr r0, numbers
    vldm r0!, {s8-s9}
    vldm r0, {s16-s17}
    mov r1, #0x10000
    vmsr fpscr, r1
    vadd.f32 s24, s8, s16
    mov r1, #0
    vmsr fpscr, r1
    vcvt.s32.f32 s0, s25
    vmov r0, s0
    mov r7, #1
    svc #0
numbers: .float 1, 5, 2, 6
"""


@pytest.mark.parametrize(
    ("source", "status", "message"),
    [
        ("start: mov r0, #5" + EXIT, 5, "is `start` a misspelling?"),
        (".text\nadd r0, r0, #5" + EXIT, 5, "p.s:2: warning: there is no label `_start` or"),
        ("_start: ldr r0, =0x512345607" + EXIT, 7, "p.s:1: warning: 0x512345607 does not fit"),
        (".global main\n_start: b .\nmain: mov r0, #3\nbx lr", 3, ""),
        (SHORT_VECTOR, 11, ""),
        ("_start: mov r2, #4\nswp r0, r2, [sp]" + EXIT, 1, ""),
        ("_start: mov r0, #6\nswi 0x900001", 6, ""),
        (
            "_start: mov r7, #1\nswi 0x11" + EXIT,
            125,
            "p.s:2: error: `swi 0x11` is a call of the ARMSim#",
        ),
        ("_start: b done\nnop\ndone:", 125, "p.s:1: error: jumped to `done`, but no instruction"),
        ("_start: ldr r0, =0x12345\nb done\nnop\ndone:", 125, "with the exit call"),
        ("_start: b table\nnop\ntable: .word 0", 125, "table, which is data"),
    ],
)
def test_ending(tmp_path, source, status, message):
    (tmp_path / "p.s").write_text(source)
    result = armsweeper("run", "p.s", cwd=tmp_path)
    assert result.returncode == status
    assert message in result.stderr
    assert bool(message) == bool(result.stderr)
