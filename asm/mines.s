@ Laying the mines, and counting them.

        .text

@ new_game: get the board ready for the first move.
@   clobbers: r0-r3, r12
@   reads:    rows, cols, mines, layout, rules; as lay_mines
@   writes:   squares, squares_left; as lay_mines
        .type   new_game, %function
new_game:
        ldr     r0, =rows
        ldm     r0, {r0-r2}             @ rows, cols and mines
        mul     r0, r1, r0
        ldr     r1, =squares
        str     r0, [r1]                @ squares = rows * cols
        sub     r0, r0, r2              @ squares - mines
        ldr     r1, =squares_left
        str     r0, [r1]                @ every safe square is covered

@ Nothing is left to do after either branch, so it needs no `bl`: the
@ routine that we go to returns straight to our caller. That is a tail
@ call.
        ldr     r0, =layout
        ldr     r0, [r0]                @ the text after board=, or 0
        cmp     r0, #0
        bne     count_mines             @ ne: the mines are placed already
        ldr     r0, =rules
        ldr     r0, [r0]
        cmp     r0, #RULES_ORIGINAL     @ eq: lay them before any move,
        moveq   r0, #NO_SQUARE          @ so no square must stay free
        beq     lay_mines
        bx      lr                      @ modern rules wait for a reveal
        .size   new_game, . - new_game

@ lay_mines: lay the mines away from the first move, and count them.
@   in:       r0  index of the first square revealed, or NO_SQUARE
@   out:      r0  MOVE_DONE, or why not: only a board that must need no
@                 guess can fail
@   clobbers: r1-r3, r12
@   reads:    no_guess, squares_left; as scatter_mines, count_mines,
@             scatter_solvably
@   writes:   cells, seed, mines_laid; as scatter_solvably
        .type   lay_mines, %function
lay_mines:
        push    {r4, lr}                @ r4 keeps sp a multiple of 8
        sub     sp, sp, #LIST_SIZE      @ make room for a list
        mov     r1, sp                  @ the list starts at sp
        bl      list_clearing           @ r0 = the length of the list
        mov     r1, sp                  @ the call has changed r1
        ldr     r2, =no_guess
        ldr     r2, [r2]
        cmp     r2, #0                  @ must the board need no guess?
        bne     lay_solvably
        bl      scatter_mines           @ no: any layout will do
        b       lay_count
lay_solvably:
        bl      scatter_solvably        @ yes: ask the solver
        cmp     r0, #MOVE_DONE
        bne     lay_done                @ ne: r0 says why it failed
lay_count:
        bl      count_mines
        mov     r0, #MOVE_DONE
lay_done:
        add     sp, sp, #LIST_SIZE      @ give the room back
        pop     {r4, pc}
        .size   lay_mines, . - lay_mines

@ list_clearing: list the squares that must stay free of mines.
@   in:       r0  index of the first square revealed, or NO_SQUARE
@             r1  where to put the list
@   out:      r0  how many there are
@   clobbers: r1-r3, r12
@   reads:    rows, cols, squares_left
@   writes:   the list
        .type   list_clearing, %function
list_clearing:
        cmp     r0, #NO_SQUARE          @ no first square?
        moveq   r0, #0                  @ then the list is empty
        bxeq    lr
        push    {r4, lr}
        str     r0, [r1], #4            @ first the square itself,
        bl      list_neighbours         @ then its neighbours
        add     r0, r0, #1              @ count the square too
        ldr     r1, =squares_left
        ldr     r1, [r1]                @ the number of safe squares
        cmp     r0, r1                  @ hi: too few for the whole list,
        movhi   r0, #1                  @ so keep only the first square
        pop     {r4, pc}
        .size   list_clearing, . - list_clearing

@ scatter_mines: choose the mines' squares, all choices equally likely.
@   in:       r0  how many squares must stay free
@             r1  the list of them
@   clobbers: r0-r3, r12
@   reads:    the list, squares, mines, cells, seed
@   writes:   cells, seed
@
@ Walk the board once. With `wanted` mines to lay in the `room` squares
@ still to come, this square gets one with a chance of wanted in room.
@ When the two are equal that is a certainty, so the walk always ends with
@ every mine laid, however dense the board. (Knuth's selection sampling.)
length          .req    r4
list            .req    r5
room            .req    r6
wanted          .req    r7
square          .req    r8
        .type   scatter_mines, %function
scatter_mines:
        push    {r4-r8, lr}
        mov     length, r0
        mov     list, r1
        ldr     room, =squares
        ldr     room, [room]
        sub     room, room, length      @ squares that may get a mine
        ldr     wanted, =mines
        ldr     wanted, [wanted]
        mov     square, #-1             @ the loop begins by adding 1
scatter_next:
        cmp     wanted, #0              @ every mine laid?
        popeq   {r4-r8, pc}             @ then return
        add     square, square, #1

        mov     r0, length              @ search the list from its end
scatter_search:
        subs    r0, r0, #1
        bmi     scatter_draw            @ mi: the square is not in it
        ldr     r1, [list, r0, lsl #2]  @ r1 = list[r0]
        cmp     r1, square
        bne     scatter_search
        b       scatter_next            @ listed: it stays free

scatter_draw:
        mov     r0, room
        bl      random_below            @ r0 = 0 to room - 1
        sub     room, room, #1          @ one square fewer to come
        cmp     r0, wanted              @ lo: `wanted` times in `room`
        bhs     scatter_next            @ hs: no mine here
        ldr     r1, =cells
        ldrb    r0, [r1, square]        @ it may hold a flag already
        orr     r0, r0, #CELL_MINE      @ so set only the mine's bit
        strb    r0, [r1, square]
        sub     wanted, wanted, #1      @ one mine fewer to lay
        b       scatter_next
        forget  length, list, room, wanted, square
        .size   scatter_mines, . - scatter_mines

@ count_mines: count the mines next to every square, and set mines_laid.
@   clobbers: r0-r3, r12
@   reads:    rows, cols, squares, cells
@   writes:   cells, mines_laid
@
@ Mines are few, so each mine adds one to its neighbours. That is less
@ work than for every square to look around. The counts must start at 0.
board           .req    r4
square          .req    r5
        .type   count_mines, %function
count_mines:
        push    {r4-r6, lr}             @ r6 keeps sp a multiple of 8
        sub     sp, sp, #LIST_SIZE      @ make room for a list
        ldr     board, =cells
        ldr     square, =squares
        ldr     square, [square]        @ start just past the last
count_next_square:
        subs    square, square, #1      @ walk backwards
        bmi     count_done              @ mi: we have passed square 0
        ldrb    r0, [board, square]
        tst     r0, #CELL_MINE          @ is it a mine?
        beq     count_next_square       @ eq: no
        mov     r0, square
        mov     r1, sp                  @ the list goes on the stack
        bl      list_neighbours         @ r0 = how many neighbours
count_next_neighbour:
        subs    r0, r0, #1              @ take them from the end
        bmi     count_next_square       @ mi: none is left
        ldr     r1, [sp, r0, lsl #2]    @ r1 = list[r0]
        ldrb    r2, [board, r1]         @ that neighbour's byte
        add     r2, r2, #1              @ at most 8, so it fits 4 bits
        strb    r2, [board, r1]
        b       count_next_neighbour
count_done:
        ldr     r0, =mines_laid
        mov     r1, #1
        str     r1, [r0]                @ the board is ready
        add     sp, sp, #LIST_SIZE      @ give the room back
        pop     {r4-r6, pc}
        forget  board, square
        .size   count_mines, . - count_mines

        .ltorg
