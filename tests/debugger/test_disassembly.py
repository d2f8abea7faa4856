"""Instructions as text, with the program's labels."""

import pytest

from armsweeper.assembler import assemble_text
from armsweeper.debugger.disassembly import instruction_text

GNU = "_start: {}\nleaf: bx lr\n.ltorg\n.data\ntotal: .word 7"
KOMODO = "_start {}\nleaf MOV PC, LR\ntotal DEFW 7"


@pytest.mark.parametrize(
    ("dialect", "line", "text"),
    [
        ("gnu", "bl leaf", "bl leaf"),
        ("gnu", "ldr r9, =total", "ldr r9, [pc, #-0]  @ =total"),
        ("gnu", "adr r0, leaf", "sub r0, pc, #4  @ leaf"),
        ("gnu", "push {r4}", "push {r4}"),
        ("gnu", "ldrhs r0, [sp], #4", "pophs {r0}"),
        ("gnu", "ldrsb r0, [sp], #4", "ldrsb r0, [sp], #4"),
        ("gnu", "ldrsh r0, [sp], #4", "ldrsh r0, [sp], #4"),
        ("gnu", "strbeq r0, [sp, #-4]!", "strbeq r0, [sp, #-4]!"),
        ("gnu", ".word 0xffffffff", ".word 0xffffffff"),
        ("komodo", "LDR R0, total", "ldr r0, [pc]  ; total"),
    ],
)
def test_disassembly(dialect, line, text):
    image = assemble_text((GNU if dialect == "gnu" else KOMODO).format(line), dialect=dialect)
    start = image.labels["_start"]
    assert instruction_text(image, start, int.from_bytes(image.read(start, 4), "little")) == text
