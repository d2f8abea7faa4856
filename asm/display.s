@ Drawing the board as text.
@
@       Mines left: 7   Squares left: 51
@                           1 1 1       the tens, from column 10
@         1 2 3 4 5 6 7 8 9 0 1 2
@       A     1 F * * * * * * * *

        .section .rodata
mines_caption:  .asciz  "\nMines left: "
left_caption:   .asciz  "   Squares left: "

        .text

@ print_board: print the status, the column numbers and the rows.
@   clobbers: r0-r3, r12
@   reads:    rows, cols, cells; as print_status
@   writes:   as put_char
row             .req    r4
        .type   print_board, %function
print_board:
        push    {r4, lr}
        bl      print_status
        ldr     r0, =cols
        ldr     r0, [r0]
        cmp     r0, #10                 @ hs: some numbers have two digits,
        ldrhs   r0, =tens_digit         @ so print a line of tens first
        blhs    print_ruler
        ldr     r0, =units_digit        @ a routine's address as argument
        bl      print_ruler

        mov     row, #0                 @ r4 survives the calls below
board_next_row:
        mov     r0, row
        bl      print_row
        add     row, row, #1
        ldr     r0, =rows
        ldr     r0, [r0]
        cmp     row, r0                 @ lo: there are more rows
        blo     board_next_row
        pop     {r4, pc}
        forget  row
        .size   print_board, . - print_board

@ print_status: print a blank line, and the mines and squares left.
@   clobbers: r0-r3, r12
@   reads:    mines, flags, squares_left; as put_char
@   writes:   as put_char
        .type   print_status, %function
print_status:
        push    {r4, lr}                @ r4 keeps sp a multiple of 8
        ldr     r0, =mines_caption
        bl      put_string              @ "Mines left: "
        ldr     r0, =mines
        ldr     r0, [r0]
        ldr     r1, =flags
        ldr     r1, [r1]
        sub     r0, r0, r1              @ negative with too many flags
        bl      put_number
        ldr     r0, =left_caption
        bl      put_string              @ "Squares left: "
        ldr     r0, =squares_left
        ldr     r0, [r0]
        bl      put_number
        mov     r0, #'\n'               @ end the line
        bl      put_char
        pop     {r4, pc}
        .size   print_status, . - print_status

@ print_ruler: print a line with one digit of each column's number.
@   in:       r0  the routine that picks the digit: tens_digit or
@                 units_digit
@   clobbers: r0-r3, r12
@   reads:    cols; as put_char
@   writes:   as put_char
pick_digit      .req    r4
column          .req    r5
width           .req    r6
        .type   print_ruler, %function
print_ruler:
        push    {r4-r6, lr}
        mov     pick_digit, r0          @ keep the routine's address
        ldr     width, =cols
        ldr     width, [width]
        mov     r0, #' '                @ a space above the rows' letters
        bl      put_char
        mov     column, #0
ruler_next:
        mov     r0, #' '                @ a space before each digit
        bl      put_char
        add     column, column, #1      @ the player counts from 1
        mov     r0, column
        mov     r1, #10
        bl      divide                  @ r0 = tens; r1 = units
        blx     pick_digit              @ r0 = the character
        bl      put_char
        cmp     column, width           @ lo: there are more columns
        blo     ruler_next
        mov     r0, #'\n'               @ end the line
        bl      put_char
        pop     {r4-r6, pc}
        forget  pick_digit, column, width
        .size   print_ruler, . - print_ruler

@ tens_digit: the character for a number's tens, or a space for none.
@   in:       r0  tens
@   out:      r0  the character
        .type   tens_digit, %function
tens_digit:
        cmp     r0, #0                  @ no tens?
        moveq   r0, #' '                @ then a space, not a 0
        addne   r0, r0, #'0'            @ from a number to its digit
        bx      lr
        .size   tens_digit, . - tens_digit

@ units_digit: the character for the units of a number.
@   in:       r1  units
@   out:      r0  the character
        .type   units_digit, %function
units_digit:
        add     r0, r1, #'0'            @ from a number to its digit
        bx      lr
        .size   units_digit, . - units_digit

@ print_row: print a row's letter, and then each of its squares.
@   in:       r0  the row, from 0
@   clobbers: r0-r3, r12
@   reads:    cols, cells; as put_char
@   writes:   as put_char
cell            .req    r4
remaining       .req    r5
        .type   print_row, %function
print_row:
        push    {r4-r6, lr}
        ldr     remaining, =cols
        ldr     remaining, [remaining]
        ldr     cell, =cells
        mla     cell, r0, remaining, cell @ cells + row * cols
        add     r0, r0, #'A'            @ row 0 is A, row 1 is B, ...
        bl      put_char
row_next_square:
        mov     r0, #' '                @ a space before each square
        bl      put_char
        ldrb    r0, [cell], #1          @ take its byte, and move on
        bl      cell_symbol             @ r0 = what the player sees
        bl      put_char
        subs    remaining, remaining, #1 @ ne: the row has more squares
        bne     row_next_square
        mov     r0, #'\n'               @ end the line
        bl      put_char
        pop     {r4-r6, pc}
        forget  cell, remaining
        .size   print_row, . - print_row

@ cell_symbol: the character that the player sees for a square.
@   in:       r0  its byte from `cells`
@   out:      r0  the character
        .type   cell_symbol, %function
cell_symbol:
        tst     r0, #CELL_OPEN | CELL_SHOWN @ may the player see it?
        bne     symbol_visible
        tst     r0, #CELL_FLAG          @ no, so only a flag can show
        moveq   r0, #'*'                @ covered
        movne   r0, #'F'                @ flagged
        bx      lr
symbol_visible:
        tst     r0, #CELL_MINE
        movne   r0, #'M'                @ a mine
        bxne    lr
        tst     r0, #CELL_FLAG          @ a flag with no mine under it
        movne   r0, #'X'                @ is a mistake
        bxne    lr
        ands    r0, r0, #CELL_COUNT     @ keep only the count
        moveq   r0, #' '                @ eq: a zero is left blank
        addne   r0, r0, #'0'            @ ne: the digit, 1 to 8
        bx      lr
        .size   cell_symbol, . - cell_symbol

@ put_square: print the name of a square, such as B7.
@   in:       r0  its index
@   clobbers: r0-r3, r12
@   reads:    cols; as put_char
@   writes:   as put_char
column          .req    r4
        .type   put_square, %function
put_square:
        push    {r4, lr}
        ldr     r1, =cols
        ldr     r1, [r1]
        bl      divide                  @ r0 = row; r1 = column
        mov     column, r1              @ put_char will change r1
        add     r0, r0, #'A'            @ the row's letter
        bl      put_char
        add     r0, column, #1          @ the player counts from 1
        bl      put_number
        pop     {r4, pc}
        forget  column
        .size   put_square, . - put_square

        .ltorg
