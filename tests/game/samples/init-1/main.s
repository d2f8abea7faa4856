@ Minesweeper for 32-bit ARM Linux.
@
@ Read this file first, and then the others in the order in which it includes them.
@
@ Every routine keeps the AAPCS, ARM's calling convention: arguments arrive in r0-r3, results
@ leave in r0 and up, r4-r11 and sp come back as they were, and sp is a multiple of 8 at each call.
@ Its header says which of r0-r3 and r12 it may change, and `armsweeper difftest` holds it to that.
@
@       0x00010000   .text     these instructions          read and execute
@       next page    .rodata   messages and tables         read only
@       one page on  .data     the settings                read and write
@       after it     .bss      the board and the buffers   read and write, zero at the start
@           ...
@       high up      stack     grows down; the command's arguments lie just above it

        .syntax unified
        .arch   armv7-a
        .arm

@ The Python side reads a few labels of this program. This says which set of them it will find.
        .equ    CONTRACT_VERSION, 1

@ `name .req r4` calls a register by its role. At the end of the routine, this takes the names back.
        .macro  forget names:vararg
        .irp    name, \names
        .unreq  \name
        .endr
        .endm

@ One row of a table that match_word searches: a text, and up to three words that go with it.
        .equ    ENTRY_TEXT, 12
        .equ    ENTRY_SIZE, 32
        .macro  entry text, first=0, second=0, third=0
        .word   \first, \second, \third
        .asciz  "\text"
        .balign ENTRY_SIZE
        .endm

        .text
        .global _start

@ _start: where Linux starts the program. It never returns.
@   in:       sp  the number of arguments, then the address of each, then a zero
_start:
        add     r0, sp, #8              @ past the count and the program's own name
        bl      read_options
        bl      new_game
        bl      print_board

@ One turn. The table of commands gives the routine that deals with the line.
next_turn:
        ldr     r0, =prompt
        bl      put_string
        bl      read_line
        ldr     r1, =commands
        bl      match_word              @ r0: the rest of the line; r1: the routine
        blx     r1

        ldr     r0, =state
        ldr     r0, [r0]
        cmp     r0, #STATE_WON
        blo     next_turn               @ lo: still STATE_PLAYING
        ldreq   r0, =you_win
        ldrne   r0, =you_lose
        bl      put_string
        bl      exit

        .ltorg                          @ the constants of each `ldr =` above are stored here

        .section .rodata
prompt:         .asciz  "Enter square to reveal: "
you_win:        .asciz  "You win!\n"
you_lose:       .asciz  "You lose...\n"

@ The rules.
        .include "board.s"
        .include "random.s"
        .include "mines.s"
        .include "moves.s"

@ Talking to the player.
        .include "display.s"
        .include "commands.s"
        .include "options.s"
        .include "text.s"
        .include "linux.s"

@ Counting on a board of any size.
        .include "annotate.s"

@ The advanced chapter: hints, and boards that need no guess.
        .include "solver/planes.s"
        .include "solver/findings.s"
        .include "solver/singles.s"
        .include "solver/pairs.s"
        .include "solver/total.s"
        .include "solver/no_guess.s"
        .include "solver/repair.s"
        .include "solver/hint.s"
        .include "solver/explain.s"
