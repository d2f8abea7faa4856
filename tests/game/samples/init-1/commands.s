@ From a typed line to a move.
@
@ Under armsweeper, Python has checked the line before it gets here. On a real Linux nothing
@ stands in front of us, so we trust none of it.

@ read_line gives lower case, single spaces and a final newline, so these are all the spellings.
@ An empty text matches anything, and so ends a table.
        .section .rodata
        .balign ENTRY_SIZE
commands:       entry   "quit\n", quit
                entry   "hint\n", give_hint
                entry   "", make_move

moves:          entry   "flag ", toggle_flag
                entry   "f ", toggle_flag
                entry   "chord ", chord_square
                entry   "c ", chord_square
                entry   "", reveal_square

not_a_move:     .asciz  "Type a square of this board, such as a1, or flag a1, chord a1, hint or quit.\n"

        .text

@ make_move: make the move that a line asks for and print the board, or say why not.
@   in:       r0  the line
@   clobbers: r0-r3, r12
move            .req    r4
square          .req    r5
why_not         .req    r6
make_move:
        push    {r4-r6, lr}
        ldr     r1, =moves
        bl      match_word
        mov     move, r1
        bl      parse_square
        cmp     r0, #NO_SQUARE
        ldreq   why_not, =not_a_move
        beq     move_complain

        mov     square, r0
        blx     move
        movs    why_not, r0             @ eq: MOVE_DONE
        bne     move_refused
        bl      show_ending
        bl      print_board
        pop     {r4-r6, pc}

move_refused:
        mov     r0, square
        bl      put_square
move_complain:
        mov     r0, why_not
        bl      put_string
        pop     {r4-r6, pc}
        forget  move, square, why_not

@ parse_square: read a letter and a number, which must be all that is left of the line.
@   in:       r0  the text
@   out:      r0  index of the square, or NO_SQUARE if the board has none of that name
@   clobbers: r1-r3, r12
row             .req    r4
parse_square:
        push    {r4, lr}
        ldrb    row, [r0], #1
        sub     row, row, #'a'
        ldr     r1, =rows
        ldr     r1, [r1]
        cmp     row, r1                 @ hs: past the last row, or before 'a'
        bhs     square_unknown
        ldrb    r1, [r0]
        cmp     r1, #'0'
        beq     square_unknown

        mov     r1, #10
        bl      parse_digits
        ldrb    r0, [r0]
        cmp     r0, #'\n'
        bne     square_unknown
        sub     r1, r1, #1
        ldr     r2, =cols
        ldr     r2, [r2]
        cmp     r1, r2                  @ lo: on the board
        mlalo   r0, row, r2, r1
        poplo   {r4, pc}
square_unknown:
        mov     r0, #NO_SQUARE
        pop     {r4, pc}
        forget  row

@ quit: finish the prompt's line and leave. It never returns.
quit:
        mov     r0, #'\n'
        bl      put_char
        bl      exit

        .ltorg
