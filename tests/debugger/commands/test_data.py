"""Memory in the type that the source gives it."""

import pytest

from armsweeper.assembler import assemble_text
from armsweeper.debugger.commands import Interpreter
from armsweeper.debugger.session import Session
from armsweeper.diagnostics import InputError

SWAP = """\
_start: ldr r0, =table
        add r1, r0, #4
        ldm r0, {r2, r3}
        str r2, [r1]
end:    b end
        .data
table:  .word 31, -4
        .word 7
room:   .space 4000
"""


def run(source, script, dialect="gnu"):
    user = Interpreter(Session(assemble_text(source, dialect=dialect)))
    return [user.execute(line) for line in script.split("; ")][-1]


@pytest.mark.parametrize(
    ("data", "shown"),
    [
        (".word 31, -4  @ .byte", "31 -4"),
        (".word 1\n.word 4000000000", "1 4000000000"),
        (".WORD 0xff", "0x000000ff"),
        (".word it + 4, 0, _start", "it+4 0 _start"),
        (".word 65536", "65536"),
        (".hword -2, 300", "-2 300"),
        (".byte 200, 1", "200 1"),
        (".byte -56", "-56"),
        (".byte 0b101", "00000101"),
        (".byte 'a', 'b'", '"ab"'),
        (".quad -5000000000", "-5000000000"),
        (".float 0.1, 3", "0.1 3.0"),
        (".double 1e-300", "1e-300"),
        (r'.asciz ".word@\n\033"', r'".word@\n\033\0"'),
        (".fill 2, 4, 9", "9 9"),
        (".space 2", "00 00"),
        (".word 1; other: .float 2", "1 other 2.0"),
        (".rept 2\n.hword 5\n.endr", "5 5"),
    ],
)
def test_each_directive_gives_its_type(data, shown):
    assert run(f"_start: ldr r0, =it\n.data\nit: {data}\n", "memory").split() == [
        "it",
        *shown.split(),
    ]


def test_komodo_data():
    source = ' B main\ntext DEFB "a;b",0\nn DEFW -3, 4 ; DEFB\nmain SWI 2\n'
    assert run(source, "memory", "komodo").split() == ["text", r'"a;b\0"', "n", "-3", "4"]


def test_changes_and_pointers_are_marked_in_both_directions():
    assert run(SWAP, "si 4; memory table").split("\n") == [
        "table             31   *31     7",
        "                  ↑r0   ↑r1",
    ]
    assert "*-4" in run(SWAP, "si 4; rsi; memory table")
    assert "*" not in run(SWAP, "si 3; memory table")


def test_a_format_and_a_count():
    assert run(SWAP, "memory/3xh table+4").split() == ["table+4", "0xfffc", "0xffff", "0x0007"]
    assert run(SWAP, "memory").endswith("`memory/4000 room` shows more")
    assert run(SWAP, "memory/1000dw room").split().count("0") == 1000


@pytest.mark.parametrize(
    "line", ["memory 12", "memory/i table", "memory/fb table", "memory/-1 room"]
)
def test_what_cannot_be_shown_is_refused(line):
    with pytest.raises(InputError):
        run(SWAP, line)
