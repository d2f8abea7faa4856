@ Laying the mines, and counting them.

        .text

@ new_game: get the board ready for the first move.
@   clobbers: r0-r3, r12
new_game:
        ldr     r0, =rows
        ldm     r0, {r0-r2}             @ rows, cols and mines
        mul     r0, r1, r0
        ldr     r1, =squares
        str     r0, [r1]
        sub     r0, r0, r2
        ldr     r1, =squares_left
        str     r0, [r1]

@ Nothing is left to do after either branch, so `b` does for `bl`: the routine that we go to
@ returns straight to our caller. That is a tail call.
        ldr     r0, =layout
        ldr     r0, [r0]
        cmp     r0, #0
        bne     count_mines             @ ne: board= has placed the mines already
        ldr     r0, =rules
        ldr     r0, [r0]
        cmp     r0, #RULES_ORIGINAL
        moveq   r0, #NO_SQUARE
        beq     lay_mines
        bx      lr                      @ the modern rules wait for the first reveal

@ lay_mines: lay the mines at random, away from the first move, and count them.
@   in:       r0  index of the first square revealed, or NO_SQUARE
@   out:      r0  MOVE_DONE, or why not: only a board that must need no guess can fail
@   clobbers: r1-r3, r12
lay_mines:
        push    {r4, lr}
        sub     sp, sp, #LIST_SIZE
        mov     r1, sp
        bl      list_clearing
        mov     r1, sp
        ldr     r2, =no_guess
        ldr     r2, [r2]
        cmp     r2, #0
        bne     lay_solvably
        bl      scatter_mines
        b       lay_count
lay_solvably:
        bl      scatter_solvably
        cmp     r0, #MOVE_DONE
        bne     lay_done
lay_count:
        bl      count_mines
        mov     r0, #MOVE_DONE
lay_done:
        add     sp, sp, #LIST_SIZE
        pop     {r4, pc}

@ list_clearing: list the squares that must stay free of mines.
@   in:       r0  index of the first square revealed, or NO_SQUARE
@             r1  where to put the list
@   out:      r0  how many there are
@   clobbers: r1-r3, r12
list_clearing:
        cmp     r0, #NO_SQUARE
        moveq   r0, #0
        bxeq    lr
        push    {r4, lr}
        str     r0, [r1], #4            @ the square itself, and then its neighbours
        bl      list_neighbours
        add     r0, r0, #1
        ldr     r1, =squares_left
        ldr     r1, [r1]
        cmp     r0, r1                  @ hi: the board has not that many safe squares
        movhi   r0, #1
        pop     {r4, pc}

@ scatter_mines: choose the squares for the mines, every choice as likely as any other.
@   in:       r0  how many squares must stay free
@             r1  the list of them
@   clobbers: r0-r3, r12
@
@ Walk the board once. With `wanted` mines to lay in the `room` squares still to come, this square
@ gets one with a chance of wanted in room. When the two are equal that is a certainty, so the
@ walk always ends with every mine laid, however dense the board. (Knuth's selection sampling.)
length          .req    r4
list            .req    r5
room            .req    r6
wanted          .req    r7
square          .req    r8
scatter_mines:
        push    {r4-r8, lr}
        mov     length, r0
        mov     list, r1
        ldr     room, =squares
        ldr     room, [room]
        sub     room, room, length
        ldr     wanted, =mines
        ldr     wanted, [wanted]
        mov     square, #-1
scatter_next:
        cmp     wanted, #0
        popeq   {r4-r8, pc}
        add     square, square, #1

        mov     r0, length
scatter_search:
        subs    r0, r0, #1
        bmi     scatter_draw            @ mi: the square is not in the list
        ldr     r1, [list, r0, lsl #2]
        cmp     r1, square
        bne     scatter_search
        b       scatter_next

scatter_draw:
        mov     r0, room
        bl      random_below
        sub     room, room, #1
        cmp     r0, wanted
        bhs     scatter_next
        ldr     r1, =cells
        ldrb    r0, [r1, square]        @ it may hold a flag already
        orr     r0, r0, #CELL_MINE
        strb    r0, [r1, square]
        sub     wanted, wanted, #1
        b       scatter_next
        forget  length, list, room, wanted, square

@ count_mines: give every square the number of mines next to it.
@   clobbers: r0-r3, r12
@
@ Mines are few, so let each add one to its neighbours, rather than have every square look round.
board           .req    r4
square          .req    r5
count_mines:
        push    {r4-r6, lr}
        sub     sp, sp, #LIST_SIZE
        ldr     board, =cells
        ldr     square, =squares
        ldr     square, [square]
count_next_square:
        subs    square, square, #1
        bmi     count_done
        ldrb    r0, [board, square]
        tst     r0, #CELL_MINE
        beq     count_next_square
        mov     r0, square
        mov     r1, sp
        bl      list_neighbours
count_next_neighbour:
        subs    r0, r0, #1
        bmi     count_next_square
        ldr     r1, [sp, r0, lsl #2]
        ldrb    r2, [board, r1]
        add     r2, r2, #1              @ 8 at most, so it never carries into CELL_MINE
        strb    r2, [board, r1]
        b       count_next_neighbour
count_done:
        ldr     r0, =mines_laid
        mov     r1, #1
        str     r1, [r0]
        add     sp, sp, #LIST_SIZE
        pop     {r4-r6, pc}
        forget  board, square

        .ltorg
