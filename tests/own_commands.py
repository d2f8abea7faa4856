"""A copy of the game with question marks, kept in an array of their own, and `P` for a flag."""

from armsweeper.cli import main
from game_edits import replace_code

ROUTINES = r"""
        .bss
queried: .space MAX_SQUARES
        .section .rodata
greeting: .asciz "Good luck!\n"
        .text
toggle_query:
        ldr     r1, =cells
        ldrb    r2, [r1, r0]
        tst     r2, #CELL_OPEN
        ldrne   r0, =already_open
        bxne    lr
        ldr     r1, =queried
        ldrb    r2, [r1, r0]
        eor     r2, r2, #1
        strb    r2, [r1, r0]
        mov     r0, #MOVE_DONE
        bx      lr
greet:  ldr     r0, =greeting
        b       put_string
"""
DRAWING = """bl cell_symbol
        ldr     r1, =cells + 1
        sub     r2, cell, r1
        ldr     r1, =queried
        ldrb    r1, [r1, r2]
        cmp     r1, #1
        cmpeq   r0, #'*'
        moveq   r0, #'?'
"""
REFERENCE = """
COMMANDS["help\\n"] = "greet"
MOVES["query "] = MOVES["? "] = "query"


class Game(Game):
    queried = frozenset()

    def greet(self, rest):
        return "Good luck!\\n" + PROMPT

    def query(self, square):
        if square in self.opened:
            return "is already open"
        self.queried ^= {square}
        return None

    def symbols(self):
        pairs = zip(self.squares, super().symbols().replace("F", "P"))
        return "".join("?" if s == "*" and at in self.queried else s for at, s in pairs)
"""


def make_copy(folder):
    main(["init", str(folder)])
    commands, display = folder / "commands.s", folder / "display.s"
    replace_code(commands, "commands:", 'commands: entry "help\\n", greet\n')
    replace_code(
        commands, "moves:", 'moves: entry "query ", toggle_query\nentry "? ", toggle_query\n'
    )
    commands.write_text(commands.read_text() + ROUTINES)
    replace_code(display, "bl cell_symbol", DRAWING)
    replace_code(display, "#'F'", "#'P'")
    with (folder / "reference.py").open("a") as file:
        file.write(REFERENCE)
    return folder
