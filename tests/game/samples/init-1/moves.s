@ The three moves (flag, reveal, chord), and how a game is won and lost.
@
@ A move returns MOVE_DONE, or else the address of a message that says why it can do nothing.
@ The caller prints the name of the square, and then the message.

        .equ    MOVE_DONE, 0

        .section .rodata
already_open:   .asciz  " is already open.\n"
under_a_flag:   .asciz  " is flagged: take the flag off first.\n"
no_chords:      .asciz  " cannot be chorded: the original rules have no chords.\n"
still_covered:  .asciz  " is covered: a chord needs an open square.\n"
flags_differ:   .asciz  " does not have as many flags around it as its number says.\n"
nothing_around: .asciz  " has nothing left to reveal around it.\n"

@ The flood's list of things to do. A square joins it only as it is opened, so it joins only once.
        .bss
        .balign 2
pending:        .space  2 * MAX_SQUARES

        .text

@ toggle_flag: plant a flag on a covered square, or pull it up again.
@   in:       r0  index of the square
@   out:      r0  MOVE_DONE, or why not
@   clobbers: r1-r2
toggle_flag:
        ldr     r1, =cells
        ldrb    r2, [r1, r0]
        tst     r2, #CELL_OPEN
        ldrne   r0, =already_open
        bxne    lr
        eor     r2, r2, #CELL_FLAG
        strb    r2, [r1, r0]

        tst     r2, #CELL_FLAG          @ ne: planted; eq: pulled up
        ldr     r1, =flags
        ldr     r2, [r1]
        addne   r2, r2, #1
        subeq   r2, r2, #1
        str     r2, [r1]
        mov     r0, #MOVE_DONE
        bx      lr

@ reveal_square: open a covered square. Under the modern rules the first one lays the mines.
@   in:       r0  index of the square
@   out:      r0  MOVE_DONE, or why not
@   clobbers: r1-r3, r12
square          .req    r4
reveal_square:
        ldr     r1, =cells
        ldrb    r1, [r1, r0]
        tst     r1, #CELL_OPEN
        ldrne   r0, =already_open
        bxne    lr
        tst     r1, #CELL_FLAG
        ldrne   r0, =under_a_flag
        bxne    lr

        push    {r4, lr}
        mov     square, r0
        ldr     r1, =mines_laid
        ldr     r1, [r1]
        cmp     r1, #0
        bne     reveal_open
        bl      lay_mines
        cmp     r0, #MOVE_DONE
        popne   {r4, pc}

reveal_open:
        ldr     r1, =rules
        ldr     r1, [r1]
        cmp     r1, #RULES_ORIGINAL
        ldreq   r1, =open_square
        ldrne   r1, =flood
        mov     r0, square
        blx     r1
        mov     r0, #MOVE_DONE
        pop     {r4, pc}
        forget  square

@ open_square: open one square, unless it is open or flagged, and see whether that ends the game.
@   in:       r0  index of the square
@   out:      r0  1 if it has just been opened and is a zero, or else 0
@   clobbers: r1-r3
cell            .req    r2
open_square:
        ldr     r1, =cells
        ldrb    cell, [r1, r0]
        tst     cell, #CELL_OPEN | CELL_FLAG
        bne     open_no_zero
        orr     cell, cell, #CELL_OPEN
        strb    cell, [r1, r0]

@ The mine comes first: it loses even when only one safe square is left.
        ldr     r3, =state
        tst     cell, #CELL_MINE
        movne   r0, #STATE_LOST
        strne   r0, [r3]
        bne     open_no_zero

        ldr     r1, =squares_left
        ldr     r0, [r1]
        subs    r0, r0, #1              @ eq: that was the last safe square
        str     r0, [r1]
        moveq   r0, #STATE_WON
        streq   r0, [r3]

        tst     cell, #CELL_COUNT
        moveq   r0, #1
        bxeq    lr
open_no_zero:
        mov     r0, #0
        bx      lr
        forget  cell

@ flood: open a square and, if it is a zero, its whole region and the border of that.
@   in:       r0  index of the square
@   clobbers: r0-r3, r12
@
@ No mine touches a zero, so all its neighbours may be opened, and some of them are zeros in turn.
@ Recursion could go hundreds of calls deep. Instead the zeros wait in `pending`, and the stack
@ holds only the list of squares that we are working through. It starts as just the one.
listed          .req    r4              @ squares of that list that are still to be opened
waiting         .req    r5              @ the end of the zeros in `pending`
square          .req    r6
flood:
        push    {r4-r6, lr}
        sub     sp, sp, #LIST_SIZE
        str     r0, [sp]
        mov     listed, #1
        ldr     waiting, =pending
flood_next_square:
        subs    listed, listed, #1
        bmi     flood_next_zero
        ldr     square, [sp, listed, lsl #2]
        mov     r0, square
        bl      open_square
        cmp     r0, #0                  @ ne: a new zero
        strhne  square, [waiting], #2
        b       flood_next_square

flood_next_zero:
        ldr     r0, =pending
        cmp     waiting, r0
        beq     flood_done
        ldrh    r0, [waiting, #-2]!
        mov     r1, sp
        bl      list_neighbours
        mov     listed, r0
        b       flood_next_square
flood_done:
        add     sp, sp, #LIST_SIZE
        pop     {r4-r6, pc}
        forget  listed, waiting, square

@ chord_square: reveal the other neighbours of an open square that has all its flags around it.
@   in:       r0  index of the square
@   out:      r0  MOVE_DONE, or why not
@   clobbers: r1-r3, r12
listed          .req    r4
missing         .req    r5              @ the square's number, less the flags seen so far
board           .req    r6
covered         .req    r3              @ neighbours that are neither open nor flagged
chord_square:
        ldr     r1, =rules
        ldr     r1, [r1]
        cmp     r1, #RULES_ORIGINAL
        ldreq   r0, =no_chords
        bxeq    lr

        push    {r4-r6, lr}
        sub     sp, sp, #LIST_SIZE
        ldr     board, =cells
        ldrb    r1, [board, r0]
        tst     r1, #CELL_OPEN
        ldreq   r0, =still_covered
        beq     chord_done
        and     missing, r1, #CELL_COUNT
        mov     r1, sp
        bl      list_neighbours
        mov     listed, r0

        mov     covered, #0
chord_survey:
        subs    r0, r0, #1
        bmi     chord_decide
        ldr     r1, [sp, r0, lsl #2]
        ldrb    r1, [board, r1]
        tst     r1, #CELL_FLAG
        subne   missing, missing, #1
        tst     r1, #CELL_OPEN | CELL_FLAG
        addeq   covered, covered, #1
        b       chord_survey
chord_decide:
        cmp     missing, #0
        ldrne   r0, =flags_differ
        bne     chord_done
        cmp     covered, #0
        ldreq   r0, =nothing_around
        beq     chord_done

@ The flags are taken on trust. If one is wrong, a mine is among the squares that we open.
chord_open:
        sub     listed, listed, #1
        ldr     r0, [sp, listed, lsl #2]
        bl      flood
        cmp     listed, #0
        bne     chord_open
        mov     r0, #MOVE_DONE
chord_done:
        add     sp, sp, #LIST_SIZE
        pop     {r4-r6, pc}
        forget  listed, missing, board, covered

@ show_ending: if the game is over, mark the squares that the last board gives away.
@   clobbers: r0-r3, r12
@
@ A win shows every mine. A loss under the modern rules shows the mistakes: a mine with no flag,
@ and a flag with no mine. One loop does both, since for a win it just does not look at the flags.
looked_at       .req    r12
show_ending:
        ldr     r0, =state
        ldr     r0, [r0]
        cmp     r0, #STATE_WON
        bxlo    lr                      @ lo: still STATE_PLAYING
        mov     looked_at, #CELL_MINE
        beq     ending_mark
        ldr     r0, =rules
        ldr     r0, [r0]
        cmp     r0, #RULES_ORIGINAL
        bxeq    lr                      @ only the mine that was hit, which is open already
        mov     looked_at, #CELL_MINE | CELL_FLAG
ending_mark:
        ldr     r1, =cells
        ldr     r0, =squares
        ldr     r0, [r0]
ending_next:
        subs    r0, r0, #1
        bxmi    lr
        ldrb    r2, [r1, r0]
        and     r3, r2, looked_at
        cmp     r3, #CELL_MINE
        cmpne   r3, #CELL_FLAG          @ eq: one of the two without the other
        orreq   r2, r2, #CELL_SHOWN
        strbeq  r2, [r1, r0]
        b       ending_next
        forget  looked_at

        .ltorg
