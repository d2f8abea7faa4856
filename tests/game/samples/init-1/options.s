@ The command's arguments, each of them NAME=VALUE:
@
@       ./armsweeper seed=7 rows=9 cols=9 mines=10 rules=original
@       ./armsweeper board=..*/.../*..

        .bss
        .balign 4
seed_given:     .space  4
layout:         .space  4               @ the address of the text after board=, or 0

@ An option's entry holds two arguments for a routine, and then the routine. It is called with
@ the value's text in r0, and returns the first character that it did not understand.
        .section .rodata
        .balign ENTRY_SIZE
options:        entry   "rows=", rows, 0, set_number
                entry   "cols=", cols, 0, set_number
                entry   "mines=", mines, 0, set_number
                entry   "seed=", seed, seed_given, set_seed
                entry   "rules=", rules, rule_names, set_choice
                entry   "no-guess=", no_guess, yes_or_no, set_choice
                entry   "level=", 0, 0, set_level
                entry   "board=", layout, 0, set_text
                entry   "", 0, 0, refuse_options

rule_names:     entry   "modern", RULES_MODERN
                entry   "original", RULES_ORIGINAL
                entry   ""

yes_or_no:      entry   "1", 1
                entry   "yes", 1
                entry   "true", 1
                entry   "0", 0
                entry   "no", 0
                entry   "false", 0
                entry   ""

levels:         entry   "classic", 8, 8, 8
                entry   "beginner", 9, 9, 10
                entry   "intermediate", 16, 16, 40
                entry   "expert", 16, 30, 99
                entry   ""

bases:          entry   "0x", 16
                entry   "0X", 16
                entry   "", 10

usage:          .ascii  "Bad arguments. These are understood:\n"
                .ascii  "  level=classic|beginner|intermediate|expert\n"
                .ascii  "  rows=1..26 cols=1..30 mines=N (leave one square safe)\n"
                .ascii  "  board=..*/.../*.. (a fixed layout, which sets the size)\n"
                .ascii  "  seed=N rules=modern|original\n"
                .ascii  "  no-guess=yes|no (not with board= or rules=original)\n"
usage_end:

        .text

@ read_options: take the settings from the arguments, or refuse them.
@   in:       r0  the list of the arguments' addresses, which a zero ends
@   clobbers: r0-r3, r12
arguments       .req    r4
value           .req    r5
read_options:
        push    {r4-r6, lr}
        mov     arguments, r0
options_next:
        ldr     r0, [arguments], #4
        cmp     r0, #0
        beq     options_done
        ldr     r1, =options
        bl      match_word
        mov     value, r0
        blx     r3
        cmp     r0, value               @ eq: it understood nothing
        bleq    refuse_options
        ldrb    r0, [r0]
        cmp     r0, #0                  @ ne: it did not understand everything
        blne    refuse_options
        b       options_next

options_done:
        ldr     r0, =seed_given
        ldr     r0, [r0]
        cmp     r0, #0
        bleq    draw_seed
        ldr     r0, =layout
        ldr     r0, [r0]
        cmp     r0, #0
        blne    load_layout
        bl      check_settings
        bl      check_no_guess
        pop     {r4-r6, pc}
        forget  arguments, value

@ set_seed: as set_number, and note that no seed need be drawn.
@   in:       r0  the text
@             r1  the variable
@             r2  the note
@   out:      r0  the rest of the text
@   clobbers: r1-r3, r12
set_seed:
        str     r0, [r2]                @ an address is never zero
        b       set_number

@ set_number: store a decimal or hexadecimal number.
@   in:       r0  the text
@             r1  the variable
@   out:      r0  the rest of the text
@   clobbers: r1-r3, r12
variable        .req    r4
digits          .req    r5
set_number:
        push    {r4-r6, lr}
        mov     variable, r1
        ldr     r1, =bases
        bl      match_word
        mov     digits, r0
        bl      parse_digits
        cmp     r0, digits
        bleq    refuse_options
        str     r1, [variable]
        pop     {r4-r6, pc}
        forget  variable, digits

@ set_choice: store the number that a table gives for a word.
@   in:       r0  the text
@             r1  the variable
@             r2  the table
@   out:      r0  the rest of the text
@   clobbers: r1-r3, r12
variable        .req    r4
set_choice:
        push    {r4, lr}
        mov     variable, r1
        mov     r1, r2
        bl      match_word
        str     r1, [variable]
        pop     {r4, pc}
        forget  variable

@ set_level: store the rows, columns and mines of a level.
@   in:       r0  the text
@   out:      r0  the rest of the text
@   clobbers: r1-r3, r12
set_level:
        push    {r4, lr}
        ldr     r1, =levels
        bl      match_word
        ldr     r12, =rows
        stm     r12, {r1-r3}
        pop     {r4, pc}

@ set_text: store the address of the text, for later.
@   in:       r0  the text
@             r1  the variable
@   out:      r0  the end of the text
@   clobbers: r1
set_text:
        str     r0, [r1]
text_next:
        ldrb    r1, [r0]
        cmp     r1, #0
        addne   r0, r0, #1
        bne     text_next
        bx      lr

@ load_layout: take the size and the mines from rows of * and . with a / between them.
@   in:       r0  the text
@   clobbers: r0-r3, r12
height          .req    r1
width           .req    r2
found           .req    r3
character       .req    r12
square          .req    r4
column          .req    r5
board           .req    r6
load_layout:
        push    {r4-r6, lr}
        ldr     board, =cells
        mov     height, #0
        mov     found, #0
        mov     square, #0
layout_next_row:
        mov     column, #0
layout_next:
        ldrb    character, [r0], #1
        cmp     character, #'.'
        cmpne   character, #'*'
        bne     layout_row_end
        cmp     square, #MAX_SQUARES
        blhs    refuse_options
        cmp     character, #'*'
        moveq   character, #CELL_MINE
        strbeq  character, [board, square]
        addeq   found, found, #1
        add     square, square, #1
        add     column, column, #1
        b       layout_next

layout_row_end:
        cmp     height, #0              @ the first row sets the width; the others must match it
        moveq   width, column
        cmp     column, width
        blne    refuse_options
        add     height, height, #1
        cmp     character, #'/'
        beq     layout_next_row
        cmp     character, #0
        blne    refuse_options
        ldr     r0, =rows
        stm     r0, {height, width, found}
        pop     {r4-r6, pc}
        forget  height, width, found, character, square, column, board

@ check_settings: refuse a board that does not fit in `cells`, or that has no safe square.
@   clobbers: r0-r3
check_settings:
        ldr     r0, =rows
        ldm     r0, {r0-r2}             @ rows, cols and mines
        mul     r3, r0, r1
        cmp     r0, #MAX_ROWS
        cmpls   r1, #MAX_COLS
        bhi     refuse_options
        cmp     r2, r3                  @ this refuses 0 rows or columns as well
        bhs     refuse_options
        bx      lr

@ check_no_guess: refuse no-guess if the mines are to be laid before the first move is known.
@   clobbers: r0-r1
check_no_guess:
        ldr     r0, =no_guess
        ldr     r0, [r0]
        cmp     r0, #0
        bxeq    lr
        ldr     r0, =rules
        ldr     r0, [r0]
        ldr     r1, =layout
        ldr     r1, [r1]
        cmp     r0, #RULES_MODERN
        cmpeq   r1, #0
        bne     refuse_options
        bx      lr

@ refuse_options: print the usage as an error and leave with status 2. It never returns.
refuse_options:
        mov     r0, #STDERR
        ldr     r1, =usage
        ldr     r2, =usage_end
        bl      write_all
        mov     r0, #2
        bl      exit_with

        .ltorg
