@ Dealing a board that needs no guess.
@
@ To draw boards until one can be solved works for easy levels, but only one Expert board in ten
@ can, and hardly any denser one. So we play the board, and wherever the rules run out we move a
@ mine and play on. A move changes numbers that earlier steps relied on, so that game proves
@ nothing. We play again from the first square, until a whole game goes by with no mine moved.

@ The dealer knows where the mines are. The rules see that only through the numbers.
        .equ    SECRET, DEALER_PLANES           @ the mines
        .equ    ROOM, DEALER_PLANES + 4         @ no mine, but it may have one

@ Some boards do not exist. Give up after about this many moves of a mine for each square.
        .equ    PATIENCE, 32

        .section .rodata
no_board:       .asciz  " cannot start this game: no board without guesses was found.\n"

        .text

@ scatter_solvably: as scatter_mines, but so that deduction can finish the board.
@   in:       r0  how many squares must stay free
@             r1  the list of them, which begins with the first square revealed
@   out:      r0  MOVE_DONE, or why not, and then the game is as it was
@   clobbers: r1-r3, r12
length          .req    r4
list            .req    r5
old_seed        .req    r6
patience        .req    r7
per_draw        .req    r8              @ moves allowed: at first, one for each mine
moves_left      .req    r9              @ before we draw afresh
moves_before    .req    r10             @ moves_left at the start of this game
scatter_solvably:
        push    {r4-r10, lr}
        mov     length, r0
        mov     list, r1
        ldr     old_seed, =seed
        ldr     old_seed, [old_seed]
        ldr     per_draw, =mines
        ldr     per_draw, [per_draw]
        ldr     r0, =squares
        ldr     r0, [r0]
        mov     patience, #PATIENCE
        mul     patience, r0, patience
solvably_draw:
        mov     r0, length
        mov     r1, list
        bl      make_room
        bl      draw_mines
        mov     moves_left, per_draw

solvably_replay:
        mov     moves_before, moves_left
        bl      start_solving
        ldr     r0, [list]
        bl      spot_of
        locate  r1, r2, r0
        ldr     r3, [r1, #POSSIBLE]
        bic     r3, r3, r2              @ open the first square
        str     r3, [r1, #POSSIBLE]
solvably_play_on:
        bl      deduce
        bl      count_spare
        cmp     r0, #0
        beq     solvably_finished
        subs    moves_left, moves_left, #1
        bmi     solvably_going_round
        bl      move_mine
        b       solvably_play_on

solvably_finished:
        cmp     moves_left, moves_before
        bne     solvably_replay
        bl      copy_mines
        mov     r0, #MOVE_DONE
        pop     {r4-r10, pc}

@ On a small board the same few moves can go round for ever, so draw afresh. A long thin board
@ just needs more of them, so allow more each time: one for every 16 squares.
solvably_going_round:
        ldr     r0, =squares
        ldr     r0, [r0]
        subs    patience, patience, per_draw
        add     per_draw, per_draw, r0, lsr #4
        bgt     solvably_draw
        ldr     r0, =seed               @ so that another first move gets its usual board
        str     old_seed, [r0]
        ldr     r0, =no_board
        pop     {r4-r10, pc}
        forget  length, list, old_seed, patience, per_draw, moves_left, moves_before

@ deduce: apply the three rules until none finds anything, always the cheapest that will serve.
@   clobbers: r0-r3, r12
deduce:
        push    {r4, lr}
deduce_again:
        bl      find_singles
        cmp     r2, #NO_FINDING
        bleq    find_pair
        cmp     r2, #NO_FINDING
        bleq    find_by_total
        cmp     r2, #NO_FINDING
        popeq   {r4, pc}
        bl      settle
        b       deduce_again

@ make_room: begin with no mines, and with ROOM for one on every square that is not listed.
@   in:       r0  how many squares must stay free, at least 1
@             r1  the list of them
@   clobbers: r0-r3, r12
length          .req    r4
list            .req    r5
make_room:
        push    {r4-r6, lr}
        mov     length, r0
        mov     list, r1
        bl      start_solving           @ which makes POSSIBLE the whole board
        mov     r0, #0
        board_rows r2, r3
room_next_row:
        ldr     r1, [r2, #POSSIBLE]
        str     r0, [r2, #SECRET]
        str     r1, [r2, #ROOM]
        add     r2, r2, #ROW_SIZE
        cmp     r2, r3
        blo     room_next_row
room_next_square:
        ldr     r0, [list], #4
        bl      spot_of
        locate  r1, r2, r0
        ldr     r3, [r1, #ROOM]
        bic     r3, r3, r2
        str     r3, [r1, #ROOM]
        subs    length, length, #1
        bne     room_next_square
        pop     {r4-r6, pc}
        forget  length, list

@ draw_mines: put the mines anywhere in ROOM, and work out the numbers.
@   clobbers: r0-r3, r12
@
@ scatter_mines draws a number for each square; this throws a dart for each mine, and again if it
@ misses. One random word aims it. Taken as a fraction of 2^32 and multiplied by the height, its
@ whole part is a row, and what is left over is a fraction that gives the column in the same way.
height          .req    r4
width           .req    r5
wanted          .req    r6
row             .req    r7
end             .req    r8
draw_mines:
        push    {r4-r8, lr}
        ldr     r0, =rows
        ldm     r0, {height, width, wanted}
        board_rows row, end
draw_next:
        cmp     wanted, #0
        beq     draw_numbers
draw_again:
        bl      random_word
        umull   r0, r1, height, r0
        umull   r0, r2, width, r0
        add     r1, row, r1, lsl #ROW_SHIFT
        mov     r0, #JUST_ONE >> 1
        lsr     r0, r0, r2
        ldr     r2, [r1, #ROOM]
        tst     r2, r0
        beq     draw_again
        bic     r2, r2, r0
        str     r2, [r1, #ROOM]
        ldr     r2, [r1, #SECRET]
        orr     r2, r2, r0
        str     r2, [r1, #SECRET]
        sub     wanted, wanted, #1
        b       draw_next
draw_numbers:
        mov     r0, row
        mov     r1, end
        bl      number_rows
        pop     {r4-r8, pc}
        forget  height, width, wanted, row, end

@ number_rows: work out the numbers of some rows from SECRET.
@   in:       r0  the words of the first row
@             r1  the end, just past those of the last
@   clobbers: r0, r2-r3, r12
row             .req    r0
end             .req    r1
number_rows:
        push    {r4, lr}
numbers_next_row:
        ldr     r2, [row, #SECRET - ROW_SIZE]
        ldr     r3, [row, #SECRET]
        ldr     r4, [row, #SECRET + ROW_SIZE]
        count_around r2, r3, r4, r12, lr
        add     lr, row, #ONES
        stm     lr, {r2-r4, r12}
        add     row, row, #ROW_SIZE
        cmp     row, end
        blo     numbers_next_row
        pop     {r4, pc}
        forget  row, end

@ copy_mines: put the mines of SECRET in `cells`.
@   clobbers: r0-r3, r12
waiting         .req    r0              @ the mines of this row that are still to be copied
row_cells       .req    r3
row             .req    r4
end             .req    r5
width           .req    r12
copy_mines:
        push    {r4-r6, lr}
        ldr     row_cells, =cells - 1   @ columns count from 1
        ldr     width, =cols
        ldr     width, [width]
        board_rows row, end
copy_next_row:
        ldr     waiting, [row, #SECRET]
copy_next:
        cmp     waiting, #0
        beq     copy_row_done
        clz     r1, waiting
        mov     r2, #JUST_ONE
        bic     waiting, waiting, r2, lsr r1
        ldrb    r2, [row_cells, r1]     @ it may hold a flag already
        orr     r2, r2, #CELL_MINE
        strb    r2, [row_cells, r1]
        b       copy_next
copy_row_done:
        add     row_cells, row_cells, width
        add     row, row, #ROW_SIZE
        cmp     row, end
        blo     copy_next_row
        pop     {r4-r6, pc}
        forget  waiting, row_cells, row, end, width

        .ltorg
