@ Drawing the board as text.
@
@       Mines left: 7   Squares left: 51
@                           1 1 1               the tens, past nine columns
@         1 2 3 4 5 6 7 8 9 0 1 2
@       A     1 F * * * * * * * *

        .section .rodata
mines_caption:  .asciz  "\nMines left: "
left_caption:   .asciz  "   Squares left: "

        .text

@ print_board: print a blank line, the status, the column numbers and the rows.
@   clobbers: r0-r3, r12
row             .req    r4
print_board:
        push    {r4, lr}
        bl      print_status
        ldr     r0, =cols
        ldr     r0, [r0]
        cmp     r0, #10
        ldrhs   r0, =tens_digit
        blhs    print_ruler
        ldr     r0, =units_digit
        bl      print_ruler

        mov     row, #0
board_next_row:
        mov     r0, row
        bl      print_row
        add     row, row, #1
        ldr     r0, =rows
        ldr     r0, [r0]
        cmp     row, r0
        blo     board_next_row
        pop     {r4, pc}
        forget  row

@ print_status: print the mines less the flags, and the safe squares still to find.
@   clobbers: r0-r3, r12
print_status:
        push    {r4, lr}                @ r4 only keeps sp a multiple of 8
        ldr     r0, =mines_caption
        bl      put_string
        ldr     r0, =mines
        ldr     r0, [r0]
        ldr     r1, =flags
        ldr     r1, [r1]
        sub     r0, r0, r1
        bl      put_number
        ldr     r0, =left_caption
        bl      put_string
        ldr     r0, =squares_left
        ldr     r0, [r0]
        bl      put_number
        mov     r0, #'\n'
        bl      put_char
        pop     {r4, pc}

@ print_ruler: print a line with one digit of each column's number.
@   in:       r0  the routine that picks the digit: tens_digit or units_digit
@   clobbers: r0-r3, r12
pick_digit      .req    r4
column          .req    r5
width           .req    r6
print_ruler:
        push    {r4-r6, lr}
        mov     pick_digit, r0
        ldr     width, =cols
        ldr     width, [width]
        mov     r0, #' '
        bl      put_char
        mov     column, #0
ruler_next:
        mov     r0, #' '
        bl      put_char
        add     column, column, #1
        mov     r0, column
        mov     r1, #10
        bl      divide
        blx     pick_digit
        bl      put_char
        cmp     column, width
        blo     ruler_next
        mov     r0, #'\n'
        bl      put_char
        pop     {r4-r6, pc}
        forget  pick_digit, column, width

@ tens_digit: the character for the tens of a number, or a space if it has none.
@   in:       r0  tens
@   out:      r0  the character
tens_digit:
        cmp     r0, #0
        moveq   r0, #' '
        addne   r0, r0, #'0'
        bx      lr

@ units_digit: the character for the units of a number.
@   in:       r1  units
@   out:      r0  the character
units_digit:
        add     r0, r1, #'0'
        bx      lr

@ print_row: print a row's letter, and then a space and a character for each of its squares.
@   in:       r0  the row, from 0
@   clobbers: r0-r3, r12
cell            .req    r4
remaining       .req    r5
print_row:
        push    {r4-r6, lr}
        ldr     remaining, =cols
        ldr     remaining, [remaining]
        ldr     cell, =cells
        mla     cell, r0, remaining, cell
        add     r0, r0, #'A'
        bl      put_char
row_next_square:
        mov     r0, #' '
        bl      put_char
        ldrb    r0, [cell], #1
        bl      cell_symbol
        bl      put_char
        subs    remaining, remaining, #1
        bne     row_next_square
        mov     r0, #'\n'
        bl      put_char
        pop     {r4-r6, pc}
        forget  cell, remaining

@ cell_symbol: the character that the player sees for a square.
@   in:       r0  its byte from `cells`
@   out:      r0  the character
cell_symbol:
        tst     r0, #CELL_OPEN | CELL_SHOWN
        bne     symbol_visible
        tst     r0, #CELL_FLAG
        moveq   r0, #'*'
        movne   r0, #'F'
        bx      lr
symbol_visible:
        tst     r0, #CELL_MINE
        movne   r0, #'M'
        bxne    lr
        tst     r0, #CELL_FLAG
        movne   r0, #'X'
        bxne    lr
        ands    r0, r0, #CELL_COUNT
        moveq   r0, #' '
        addne   r0, r0, #'0'
        bx      lr

@ put_square: print the name of a square, such as B7.
@   in:       r0  its index
@   clobbers: r0-r3, r12
column          .req    r4
put_square:
        push    {r4, lr}
        ldr     r1, =cols
        ldr     r1, [r1]
        bl      divide
        mov     column, r1
        add     r0, r0, #'A'
        bl      put_char
        add     r0, column, #1
        bl      put_number
        pop     {r4, pc}
        forget  column

        .ltorg
