"""Where routines start and end, and what their headers say."""

import pytest

from armsweeper.assembler import assemble_text
from armsweeper.game.source import game_image

SIZED = ".type f, %function; f: bx lr; inner: bx lr; .size f, . - f"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("_start: bl f; loop: b loop; f: nop; more: bx lr", {"_start": 8, "f": 8}),
        ("f: bx lr; by_pointer: bx lr", {"f": 4, "by_pointer": 4}),
        ("f: bx lr; .balign 16; by_pointer: bx lr", {"f": 16, "by_pointer": 4}),
        ("f: b tail; g: bx lr; tail: bx lr", {"f": 4, "g": 4, "tail": 4}),
        ("f: b test; loop: nop; test: bne loop; bx lr", {"f": 16}),
        ("f: bxeq lr; rest: bx lr", {"f": 8}),
        ("f: b shared; g: nop; shared: bx lr", {"f": 4, "g": 8}),
        ("f: bx r0; .Lcase: bx lr", {"f": 8}),
        ("f: nop; .type g, %function; g: bx lr", {"f": 4, "g": 4}),
        ("@ f: a table of cases.\nf: bx r0; case: bx lr", {"f": 8}),
        (SIZED, {"f": 8}),
        (SIZED + "; .balign 16; g: bx lr", {"f": 16, "g": 4}),
        (".data; x: .word 1", {}),
    ],
)
def test_where_routines_start(source, expected):
    routines = assemble_text(source, dialect="gnu").routines
    assert {routine.name: routine.end - routine.start for routine in routines} == expected


def test_a_header_names_registers_and_memory():
    header = """\
@ f: add.
@   in:       r0  one number
@             r1  the other
@   out:      r0  the sum
@   clobbers: r2-r3, ip
@   writes:   total
@             r5 is not a register here
f: bx lr
@ g: say nothing of registers.
@   reads:    total
g: bx lr
"""
    f, g = assemble_text(header).routines
    assert (f.inputs, f.outputs, f.may_change) == ({0, 1}, {0}, {0, 2, 3, 12})
    assert f.header[0] == "f: add."
    assert g.may_change is None


def test_the_routines_of_the_game_are_its_functions():
    image = game_image()
    functions = {symbol.address for symbol in image.symbols if symbol.kind == "function"}
    assert functions == {routine.start for routine in image.routines}
    assert image.labels["set_number"] in functions  # no `bl` calls it
    assert image.routines.at(image.labels["cells"]) is None
