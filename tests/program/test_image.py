"""What an image says besides its bytes, and how source files may be saved."""

import codecs

import pytest

from armsweeper.assembler import assemble, assemble_text
from armsweeper.diagnostics import InputError, Location
from armsweeper.program.image import Alias


def test_sections_and_their_permissions():
    image = assemble_text("nop; .section .rodata; .byte 1; .data; .byte 2; .bss; .align; .space 8")
    assert [(s.name, s.address, s.size, s.writable, s.executable) for s in image.sections] == [
        (".text", 0x10000, 4, False, True),
        (".rodata", 0x11000, 1, False, False),
        (".data", 0x13000, 1, True, False),
        (".bss", 0x13004, 8, True, False),
    ]


def test_labels_and_constants():
    image = assemble_text("b: nop; 1: a: nop; size = . - b; end = .; minus = -1")
    assert list(image.labels.items()) == [("b", 0x10000), ("a", 0x10004), ("end", 0x10008)]
    assert image.constants == {"size": 8, "minus": -1}


def test_spans_cover_instructions_data_and_literals():
    image = assemble_text("ldr r0, =0x12345\n.word 1, 2\n.ltorg")
    assert [(s.address, s.size, s.is_code, s.location.line) for s in image.spans] == [
        (0x10000, 4, True, 1),
        (0x10004, 8, False, 2),
        (0x1000C, 4, False, 1),
    ]


def test_spans_see_through_macros_and_includes(tmp_path):
    main, macros = tmp_path / "main.s", tmp_path / "macros.s"
    macros.write_text(".macro inner\nnop\n.endm\n.macro outer\ninner\n.endm\n")
    main.write_text('.include "macros.s"\n\nouter\n')
    (span,) = assemble(str(main)).spans
    assert span.location == Location(str(macros), 2)
    assert span.callers == (Location(str(macros), 5), Location(str(main), 3))


def test_an_alias_holds_until_its_unreq():
    image = assemble_text("nop; n .req r4; nop; nop; .unreq n; n .req r5; nop; .data; .word 1")
    assert image.aliases == [Alias("n", 4, 0x10004, 0x1000C), Alias("n", 5, 0x1000C, 0x10010)]


@pytest.mark.parametrize(
    "data",
    [
        b"nop\r\n\tbx\tlr",
        codecs.BOM_UTF8 + b"nop\nbx lr\n",
        "nop\r\nbx lr\r\n".encode("utf-16"),
        b"nop @ caf\xe9\nbx lr\n",
        "nop\nbx\N{NO-BREAK SPACE}lr\n".encode(),
    ],
)
def test_files_as_people_save_them(data, tmp_path):
    (tmp_path / "saved.s").write_bytes(data)
    assert assemble(str(tmp_path / "saved.s")).sections == assemble_text("nop\nbx lr").sections


def test_an_executable_is_not_taken_for_source():
    with pytest.raises(InputError, match="binary file"):
        assemble_text("\x7fELF\1\1\1")
