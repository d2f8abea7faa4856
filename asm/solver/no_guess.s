@ Dealing a board that needs no guess.
@
@ We could draw boards until one can be solved. That works for easy
@ levels, but only one Expert board in ten can be solved, and almost no
@ board with more mines. So we play the board, and wherever the rules run
@ out we move a mine and play on. A move changes numbers that earlier
@ steps relied on, so that game proves nothing. We play again from the
@ first square, until a whole game goes by with no mine moved.

@ The dealer knows where the mines are. The rules see that only through
@ the numbers.
        .equ    SECRET, DEALER_PLANES           @ the mines
        .equ    ROOM, DEALER_PLANES + 4         @ no mine, but it may have one

@ Some boards do not exist. Give up after about this many moves of a mine
@ for each square.
        .equ    PATIENCE, 32

        .section .rodata
no_board:       .asciz  " cannot start this game: no board without guesses was found.\n"

        .text

@ scatter_solvably: choose the mines so that the board needs no guess.
@   in:       r0  how many squares must stay free
@             r1  the list of them, which begins with the first square
@                 revealed
@   out:      r0  MOVE_DONE, or why not, and then the game is as it was
@   clobbers: r1-r3, r12
@   reads:    the list, squares; as draw_mines, deduce, move_mine,
@             copy_mines
@   writes:   cells, seed, planes, unread_rows, summaries
length          .req    r4
list            .req    r5
old_seed        .req    r6
patience        .req    r7
per_draw        .req    r8              @ moves allowed for one layout
moves_left      .req    r9              @ before we draw a new one
moves_before    .req    r10             @ moves_left at the start of this game
        .type   scatter_solvably, %function
scatter_solvably:
        push    {r4-r10, lr}
        mov     length, r0
        mov     list, r1
        ldr     old_seed, =seed
        ldr     old_seed, [old_seed]    @ in case we must give up
        ldr     per_draw, =mines
        ldr     per_draw, [per_draw]
        ldr     r0, =squares
        ldr     r0, [r0]
        mov     patience, #PATIENCE
        mul     patience, r0, patience  @ moves allowed in all
solvably_draw:
        mov     r0, length
        mov     r1, list
        bl      make_room               @ an empty board
        bl      draw_mines              @ a fresh layout
        mov     moves_left, per_draw

solvably_replay:
        mov     moves_before, moves_left
        bl      start_solving           @ forget all that was known
        ldr     r0, [list]              @ the first square revealed
        bl      spot_of
        locate  r1, r2, r0              @ r1 = its row; r2 = its bit
        ldr     r3, [r1, #POSSIBLE]
        bic     r3, r3, r2              @ open it: it is known to be safe
        str     r3, [r1, #POSSIBLE]
solvably_play_on:
        bl      deduce                  @ play until the rules run out
        bl      count_spare
        cmp     r0, #0                  @ eq: every safe square is found
        beq     solvably_finished
        subs    moves_left, moves_left, #1 @ stuck, so a mine must move
        bmi     solvably_going_round    @ mi: too many moves for one draw
        bl      move_mine
        b       solvably_play_on

solvably_finished:
        cmp     moves_left, moves_before @ did this game move any mine?
        bne     solvably_replay         @ ne: then it proves nothing
        bl      copy_mines              @ the layout is good: keep it
        mov     r0, #MOVE_DONE
        pop     {r4-r10, pc}

@ On a small board the same few moves can go round for ever, so draw a new
@ layout. A long thin board just needs more of them, so allow more each
@ time: one for every 16 squares.
solvably_going_round:
        ldr     r0, =squares
        ldr     r0, [r0]
        subs    patience, patience, per_draw @ gt: we may go on
        add     per_draw, per_draw, r0, lsr #4 @ + squares / 16
        bgt     solvably_draw
        ldr     r0, =seed               @ give up, and put the seed back
        str     old_seed, [r0]          @ for another first move
        ldr     r0, =no_board
        pop     {r4-r10, pc}
        forget  length, list, old_seed, patience, per_draw, moves_left, moves_before
        .size   scatter_solvably, . - scatter_solvably

@ deduce: apply the three rules, cheapest first, until they find nothing.
@   clobbers: r0-r3, r12
@   reads:    as find_singles, find_pair, find_by_total, settle
@   writes:   as find_singles, find_pair, settle
        .type   deduce, %function
deduce:
        push    {r4, lr}
deduce_again:
        bl      find_singles            @ one number
        cmp     r2, #NO_FINDING
        bleq    find_pair               @ eq: try two numbers
        cmp     r2, #NO_FINDING
        bleq    find_by_total           @ eq: try the count of mines
        cmp     r2, #NO_FINDING
        popeq   {r4, pc}                @ eq: all three have run out
        bl      settle                  @ learn from it, and start again
        b       deduce_again
        .size   deduce, . - deduce

@ make_room: take away all mines, and make every unlisted square ROOM.
@   in:       r0  how many squares must stay free, at least 1
@             r1  the list of them
@   clobbers: r0-r3, r12
@   reads:    the list, rows, cols, POSSIBLE, ROOM
@   writes:   SECRET, ROOM; as start_solving
length          .req    r4
list            .req    r5
        .type   make_room, %function
make_room:
        push    {r4-r6, lr}
        mov     length, r0
        mov     list, r1
        bl      start_solving           @ POSSIBLE is now the whole board
        mov     r0, #0
        board_rows r2, r3
room_next_row:
        ldr     r1, [r2, #POSSIBLE]
        str     r0, [r2, #SECRET]       @ no mines
        str     r1, [r2, #ROOM]         @ room everywhere
        add     r2, r2, #ROW_SIZE       @ one row down
        cmp     r2, r3
        blo     room_next_row
room_next_square:
        ldr     r0, [list], #4          @ the next listed square
        bl      spot_of
        locate  r1, r2, r0              @ r1 = its row; r2 = its bit
        ldr     r3, [r1, #ROOM]
        bic     r3, r3, r2              @ no mine may go there
        str     r3, [r1, #ROOM]
        subs    length, length, #1
        bne     room_next_square
        pop     {r4-r6, pc}
        forget  length, list
        .size   make_room, . - make_room

@ draw_mines: put the mines anywhere in ROOM, and work out the numbers.
@   clobbers: r0-r3, r12
@   reads:    rows, cols, mines, seed, SECRET, ROOM
@   writes:   seed, SECRET, ROOM; as number_rows
@
@ scatter_mines draws a number for each square; this draws a square for
@ each mine, and draws again if that square is not ROOM. One random word
@ chooses the square. Taken as a fraction of 2^32 and multiplied by the
@ height, its whole part is a row, and what is left over is a fraction
@ that gives the column in the same way.
height          .req    r4
width           .req    r5
wanted          .req    r6
row             .req    r7
end             .req    r8
        .type   draw_mines, %function
draw_mines:
        push    {r4-r8, lr}
        ldr     r0, =rows
        ldm     r0, {height, width, wanted} @ rows, cols and mines
        board_rows row, end
draw_next:
        cmp     wanted, #0              @ every mine laid?
        beq     draw_numbers
draw_again:
        bl      random_word
        umull   r0, r1, height, r0      @ r1 = a row; r0 = the fraction
        umull   r0, r2, width, r0       @ r2 = a column
        add     r1, row, r1, lsl #ROW_SHIFT @ the row's words
        mov     r0, #JUST_ONE >> 1      @ the first column's bit
        lsr     r0, r0, r2              @ the chosen column's bit
        ldr     r2, [r1, #ROOM]
        tst     r2, r0                  @ may a mine go there?
        beq     draw_again              @ eq: no, so try again
        bic     r2, r2, r0              @ the room is taken
        str     r2, [r1, #ROOM]
        ldr     r2, [r1, #SECRET]
        orr     r2, r2, r0              @ by a mine
        str     r2, [r1, #SECRET]
        sub     wanted, wanted, #1
        b       draw_next
draw_numbers:
        mov     r0, row
        mov     r1, end
        bl      number_rows             @ number the whole board
        pop     {r4-r8, pc}
        forget  height, width, wanted, row, end
        .size   draw_mines, . - draw_mines

@ number_rows: work out the numbers of some rows from SECRET.
@   in:       r0  the words of the first row
@             r1  the end, just past those of the last
@   clobbers: r0, r2-r3, r12
@   reads:    SECRET
@   writes:   ONES, TWOS, FOURS, EIGHTS
row             .req    r0
end             .req    r1
        .type   number_rows, %function
number_rows:
        push    {r4, lr}
numbers_next_row:
        ldr     r2, [row, #SECRET - ROW_SIZE] @ the mines above,
        ldr     r3, [row, #SECRET]      @ in this row,
        ldr     r4, [row, #SECRET + ROW_SIZE] @ and below
        count_around r2, r3, r4, r12, lr @ four digits for each square
        add     lr, row, #ONES
        stm     lr, {r2-r4, r12}        @ into ONES, TWOS, FOURS, EIGHTS
        add     row, row, #ROW_SIZE     @ one row down
        cmp     row, end
        blo     numbers_next_row
        pop     {r4, pc}
        forget  row, end
        .size   number_rows, . - number_rows

@ copy_mines: put the mines of SECRET in `cells`.
@   clobbers: r0-r3, r12
@   reads:    rows, cols, cells, SECRET
@   writes:   cells
waiting         .req    r0              @ this row's mines still to copy
row_cells       .req    r3
row             .req    r4
end             .req    r5
width           .req    r12
        .type   copy_mines, %function
copy_mines:
        push    {r4-r6, lr}
        ldr     row_cells, =cells - 1   @ columns count from 1
        ldr     width, =cols
        ldr     width, [width]
        board_rows row, end
copy_next_row:
        ldr     waiting, [row, #SECRET]
copy_next:
        cmp     waiting, #0             @ any mines left in this row?
        beq     copy_row_done
        clz     r1, waiting             @ the first one's column
        mov     r2, #JUST_ONE
        bic     waiting, waiting, r2, lsr r1 @ take it out
        ldrb    r2, [row_cells, r1]     @ it may hold a flag already
        orr     r2, r2, #CELL_MINE      @ so set only the mine's bit
        strb    r2, [row_cells, r1]
        b       copy_next
copy_row_done:
        add     row_cells, row_cells, width @ one row down in `cells`,
        add     row, row, #ROW_SIZE     @ and in the planes
        cmp     row, end
        blo     copy_next_row
        pop     {r4-r6, pc}
        forget  waiting, row_cells, row, end, width
        .size   copy_mines, . - copy_mines

        .ltorg
