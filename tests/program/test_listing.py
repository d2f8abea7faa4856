import os
import subprocess
from pathlib import Path

import pytest

from armsweeper.assembler import assemble, assemble_text
from armsweeper.program.elf import executable
from armsweeper.program.listing import listing, memory_image
from judges import judge

GAME = Path(__file__).parents[2] / "asm" / "main.s"
NOP = bytes.fromhex("00f020e3")

MAIN = """\
@ Count down.
.equ STEP, -1
.include "macros.s"
_start:\tmov r0, #3\t@ from three
        twice r0
.rept 2
        nop
.endr
.data
title:  .asciz "Minesweeper"
.bss
cells:  .space 780
"""

MACROS = """\
.macro once register
        add \\register, \\register, #STEP
.endm
.macro twice register
        once \\register
        once \\register
.endm
"""

LISTING = """\
File work/main.s
                                   main.s:1      @ Count down.
                                   main.s:2      .equ STEP, -1
                                   main.s:3      .include "macros.s"
00010000  e3a00003                 main.s:4      _start: mov r0, #3      @ from three
                                   main.s:5              twice r0
                                   +macros.s:5           once \\register
00010004  e2400001                 ++macros.s:2          add \\register, \\register, #STEP
                                   +macros.s:6           once \\register
00010008  e2400001                 ++macros.s:2          add \\register, \\register, #STEP
                                   main.s:6      .rept 2
0001000c  e320f000                 main.s:7              nop
00010010  e320f000
                                   main.s:8      .endr
                                   main.s:9      .data
00012000  4d 69 6e 65 73 77 65 65  main.s:10     title:  .asciz "Minesweeper"
00012008  70 65 72 00
                                   main.s:11     .bss
0001200c  (780 zero bytes)         main.s:12     cells:  .space 780

File work/macros.s
                                   macros.s:1  .macro once register
                                   macros.s:2          add \\register, \\register, #STEP
                                   macros.s:3  .endm
                                   macros.s:4  .macro twice register
                                   macros.s:5          once \\register
                                   macros.s:6          once \\register
                                   macros.s:7  .endm

Labels
00010000  .text  _start
00012000  .data  title
0001200c  .bss   cells

Constants
ffffffff  STEP = -1
"""


def test_listing_shows_source_output_expansions_and_symbols(tmp_path, monkeypatch):
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "main.s").write_text(MAIN)
    (tmp_path / "work" / "macros.s").write_text(MACROS)
    monkeypatch.chdir(tmp_path)
    assert listing(assemble(os.path.join("work", "main.s"))) == LISTING.replace("/", os.sep)


def test_listing_cuts_long_data_short():
    assert "more" not in listing(assemble_text(".space 64, 1\n"))
    assert "00010040  (and 1 more)\n" in listing(assemble_text(".space 65, 1\n"))


@pytest.mark.posix
def test_listing_escapes_control_characters_and_stray_bytes(tmp_path):
    path = tmp_path / "bell\a.s"
    path.write_bytes(b"nop @ \x1b[2J caf\xe9\n")
    text = listing(assemble(str(path)))
    assert r"bell\x07.s:1  nop @ \x1b[2J caf\xe9" in text
    assert all(line.isprintable() for line in text.split("\n"))


def test_listing_of_the_game_leaves_no_output_out():
    game = assemble(str(GAME))
    source_part = listing(game).partition("\nLabels\n")[0]
    listed = {line[:8] for line in source_part.splitlines()}
    assert {f"{span.address:08x}" for span in game.spans} <= listed


def test_memory_image_fills_gaps_and_leaves_bss_out():
    image = assemble_text("nop\n.data\n.byte 7, 0\n.bss\n.space 100\n")
    gap = image.sections[1].address - image.sections[0].end
    assert memory_image(image) == NOP + bytes(gap) + b"\7\0"


def test_memory_image_is_empty_when_nothing_is_emitted():
    assert memory_image(assemble_text("@ nothing\n")) == b""
    assert memory_image(assemble_text(".bss\n.space 100\n")) == b""


def test_memory_image_of_the_game_is_what_objcopy_takes_from_its_executable(tmp_path):
    game = assemble(str(GAME))
    (tmp_path / "game").write_bytes(executable(game))
    command = [judge("arm-linux-gnueabihf-objcopy"), "-O", "binary", "game", "game.bin"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert memory_image(game) == (tmp_path / "game.bin").read_bytes()
