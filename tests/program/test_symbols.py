"""The kind and size of each symbol."""

import pytest
from elftools.elf.elffile import ELFFile

from armsweeper.assembler import assemble, assemble_text
from gnu_tools import gnu_build


def described(source):
    return {s.name: (s.kind, s.size) for s in assemble_text(source, dialect="gnu").symbols}


def test_a_symbol_lasts_until_the_next_routine_or_data():
    assert described(
        "f: nop; loop: b loop; a: .word 1, 2; .Lb: .word 3; .data; c: .byte 1; end:"
    ) == {
        "f": ("function", 8),
        "loop": ("label", 0),
        "a": ("object", 12),
        ".Lb": ("label", 0),
        "c": ("object", 1),
        "end": ("label", 0),
    }


@pytest.mark.parametrize("kind", [", %function", ", #function", ', "function"', " STT_FUNC"])
def test_type_and_size_are_honoured(kind):
    source = (
        f"f: nop; .type g{kind}; .size g, end - g; g: nop; end: nop; .data; x: .space 8; .size x, 2"
    )
    assert described(source) == {
        "f": ("function", 4),
        "g": ("function", 4),
        "end": ("function", 4),
        "x": ("object", 2),
    }


@pytest.mark.parametrize("size", [". - typo", "-4", "f", "", "1 << 40"])
def test_a_wrong_size_is_only_a_warning(size):
    image = assemble_text(f"f: nop\n.size f, {size}")
    (warning,) = image.warnings
    assert "`.size` is ignored" in warning.message and warning.location.line == 2
    assert image.symbols[0].size == 4


def test_global_is_recorded():
    image = assemble_text(".global f, h; f: nop; g: nop; h: nop")
    assert [symbol.is_global for symbol in image.symbols] == [True, False, True]


def test_stated_sizes_are_those_of_gnu_as(tmp_path):
    source = tmp_path / "sized.s"
    source.write_text(
        ".global _start; .type _start, %function; _start: ldr r0, =x; b f; .ltorg\n"
        ".size _start, . - _start; .balign 32\n"
        ".type f, %function; f: bx r0; case: bx lr; .size f, . - f\n"
        ".data; .type x, %object; x: .word 1; middle: .word 2; .size x, 8\n"
    )
    with gnu_build(source, tmp_path).open("rb") as file:
        table = ELFFile(file).get_section_by_name(".symtab").iter_symbols()
        theirs = {(s.name, s["st_value"], s["st_size"]) for s in table if s["st_size"]}
    ours = {(s.name, s.address, s.size) for s in assemble(str(source)).symbols}
    assert len(theirs) == 3 and theirs <= ours
