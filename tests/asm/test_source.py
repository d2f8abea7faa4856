"""The game's source is for reading: its routines have sizes, and its notes fit the debugger."""

import subprocess

from elftools.elf.elffile import ELFFile

from armsweeper.game.source import game_image, main_file
from game_edits import without_comments
from gnu_tools import gnu_build
from judges import judge

SOURCE_PANE_WIDTH = 74  # in a terminal of 80 columns


def test_gnu_as_makes_every_routine_a_function_of_the_right_size(tmp_path):
    with gnu_build(main_file(), tmp_path).open("rb") as file:
        functions = {
            symbol.name: (symbol["st_value"], symbol["st_size"])
            for symbol in ELFFile(file).get_section_by_name(".symtab").iter_symbols()
            if symbol["st_info"]["type"] == "STT_FUNC"
        }
    assert functions == {r.name: (r.start, r.end - r.start) for r in game_image().routines}


def test_gdb_disassembles_a_whole_routine_past_its_inner_labels(tmp_path):
    program = gnu_build(main_file(), tmp_path)
    command = [judge("gdb-multiarch"), "-nx", "-batch", "-ex", "disassemble divide", program]
    output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert output.splitlines()[-2].split()[-2:] == ["bx", "lr"]


def test_every_comment_fits_the_debugger_at_80_columns():
    """The source pane draws a margin note as near as two spaces from its code."""
    too_long = []
    for lines in game_image().sources.values():
        for line in lines:
            code = without_comments(line).rstrip()
            comment = line[len(code) :].strip()
            if comment and len(f"{code}  {comment}" if code else comment) > SOURCE_PANE_WIDTH:
                too_long.append(line)
    assert too_long == []
