@ The three moves (flag, reveal, chord), and how a game is won and lost.
@
@ A move returns MOVE_DONE, or else the address of a message that says why
@ it can do nothing. The caller prints the name of the square, and then
@ the message.

        .equ    MOVE_DONE, 0

        .section .rodata
already_open:   .asciz  " is already open.\n"
under_a_flag:   .asciz  " is flagged: take the flag off first.\n"
no_chords:      .asciz  " cannot be chorded: the original rules have no chords.\n"
still_covered:  .asciz  " is covered: a chord needs an open square.\n"
flags_differ:   .asciz  " does not have as many flags around it as its number says.\n"
nothing_around: .asciz  " has nothing left to reveal around it.\n"

@ The zeros that `flood` has opened, but whose neighbours it has not
@ opened yet. Each is an index, in a halfword (2 bytes). A square is added
@ only when it is opened, so it is never added twice.
@
@       pending                 waiting
@       v                       v
@       |   2   |   9   |   8   |       |  ...
@                           ^       ^
@              next to be taken     next to be filled
        .bss
        .balign 2
pending:        .space  2 * MAX_SQUARES

        .text

@ toggle_flag: plant a flag on a covered square, or pull it up again.
@   in:       r0  index of the square
@   out:      r0  MOVE_DONE, or why not
@   clobbers: r1-r2
@   reads:    cells, flags
@   writes:   cells, flags
        .type   toggle_flag, %function
toggle_flag:
        ldr     r1, =cells
        ldrb    r2, [r1, r0]            @ r2 = cells[index]
        tst     r2, #CELL_OPEN          @ ne: it is open,
        ldrne   r0, =already_open       @ so refuse the move
        bxne    lr
        eor     r2, r2, #CELL_FLAG      @ flip the flag's bit
        strb    r2, [r1, r0]

        tst     r2, #CELL_FLAG          @ ne: planted; eq: pulled up
        ldr     r1, =flags
        ldr     r2, [r1]                @ loads leave N, Z, C, V alone
        addne   r2, r2, #1              @ one flag more,
        subeq   r2, r2, #1              @ or one fewer
        str     r2, [r1]
        mov     r0, #MOVE_DONE
        bx      lr
        .size   toggle_flag, . - toggle_flag

@ reveal_square: open a covered square. If no mines are laid, lay them.
@   in:       r0  index of the square
@   out:      r0  MOVE_DONE, or why not
@   clobbers: r1-r3, r12
@   reads:    cells, mines_laid, rules; as lay_mines, flood
@   writes:   as lay_mines, flood
square          .req    r4
        .type   reveal_square, %function
reveal_square:
        ldr     r1, =cells
        ldrb    r1, [r1, r0]            @ r1 = cells[index]
        tst     r1, #CELL_OPEN          @ ne: it is open,
        ldrne   r0, =already_open       @ so refuse the move
        bxne    lr
        tst     r1, #CELL_FLAG          @ ne: it has a flag,
        ldrne   r0, =under_a_flag       @ so refuse that too
        bxne    lr

        push    {r4, lr}                @ only now do we call anything
        mov     square, r0              @ keep it safe across calls
        ldr     r1, =mines_laid
        ldr     r1, [r1]
        cmp     r1, #0                  @ is this the first reveal?
        bne     reveal_open             @ ne: no, the mines are there
        bl      lay_mines               @ r0 is still the square
        cmp     r0, #MOVE_DONE
        popne   {r4, pc}                @ ne: r0 says why it failed

reveal_open:
        ldr     r1, =rules
        ldr     r1, [r1]
        cmp     r1, #RULES_ORIGINAL     @ choose a routine:
        ldreq   r1, =open_square        @ original rules: one square
        ldrne   r1, =flood              @ modern rules: a whole region
        mov     r0, square
        blx     r1                      @ call the chosen one
        mov     r0, #MOVE_DONE
        pop     {r4, pc}
        forget  square
        .size   reveal_square, . - reveal_square

@ open_square: open one square, and see whether that ends the game.
@   in:       r0  index of the square
@   out:      r0  1 if it has just been opened and is a zero, or else 0
@   clobbers: r1-r3
@   reads:    cells, squares_left
@   writes:   cells, squares_left, state
@
@ A square that is open or flagged is left as it is.
cell            .req    r2
        .type   open_square, %function
open_square:
        ldr     r1, =cells
        ldrb    cell, [r1, r0]
        tst     cell, #CELL_OPEN | CELL_FLAG @ test both bits at once
        bne     open_no_zero            @ ne: leave it as it is
        orr     cell, cell, #CELL_OPEN  @ mark it open
        strb    cell, [r1, r0]

@ The mine comes first: it loses even when only one safe square is left.
        ldr     r3, =state
        tst     cell, #CELL_MINE
        movne   r0, #STATE_LOST         @ ne: a mine, so the game is lost
        strne   r0, [r3]
        bne     open_no_zero

        ldr     r1, =squares_left
        ldr     r0, [r1]
        subs    r0, r0, #1              @ eq: the last safe square,
        str     r0, [r1]
        moveq   r0, #STATE_WON          @ so the game is won
        streq   r0, [r3]

        tst     cell, #CELL_COUNT       @ eq: no mine is next to it,
        moveq   r0, #1                  @ so it is a zero
        bxeq    lr
open_no_zero:
        mov     r0, #0
        bx      lr
        forget  cell
        .size   open_square, . - open_square

@ flood: open a square and, if it is a zero, the whole region around it.
@   in:       r0  index of the square
@   clobbers: r0-r3, r12
@   reads:    rows, cols, cells, squares_left, pending
@   writes:   cells, squares_left, state, pending
@
@ No mine touches a zero, so all its neighbours may be opened, and some of
@ them are zeros in turn. Recursion could go hundreds of calls deep.
@ Instead the zeros wait in `pending`, and the stack holds only the list
@ of squares that we are working through. At first, that list holds only
@ the square in r0.
listed          .req    r4              @ how many of the list are left
waiting         .req    r5              @ the end of the zeros in `pending`
square          .req    r6
        .type   flood, %function
flood:
        push    {r4-r6, lr}
        sub     sp, sp, #LIST_SIZE      @ make room for a list
        str     r0, [sp]                @ list[0] = the first square
        mov     listed, #1              @ and there is no other yet
        ldr     waiting, =pending       @ no zeros are waiting
flood_next_square:
        subs    listed, listed, #1      @ take the list from its end
        bmi     flood_next_zero         @ mi: the list is used up
        ldr     square, [sp, listed, lsl #2] @ square = list[listed]
        mov     r0, square
        bl      open_square
        cmp     r0, #0                  @ ne: a new zero,
        strhne  square, [waiting], #2   @ so add it to `pending`
        b       flood_next_square

flood_next_zero:
        ldr     r0, =pending
        cmp     waiting, r0             @ is `pending` empty?
        beq     flood_done              @ eq: the region is open
        ldrh    r0, [waiting, #-2]!     @ take out the newest zero
        mov     r1, sp
        bl      list_neighbours         @ its neighbours are the new list
        mov     listed, r0
        b       flood_next_square
flood_done:
        add     sp, sp, #LIST_SIZE      @ give the room back
        pop     {r4-r6, pc}
        forget  listed, waiting, square
        .size   flood, . - flood

@ chord_square: reveal around a number that has all its flags.
@   in:       r0  index of the square
@   out:      r0  MOVE_DONE, or why not
@   clobbers: r1-r3, r12
@   reads:    rules, cells; as flood
@   writes:   as flood
listed          .req    r4
missing         .req    r5              @ its number, less the flags seen
board           .req    r6
covered         .req    r3              @ neighbours to be revealed
        .type   chord_square, %function
chord_square:
        ldr     r1, =rules
        ldr     r1, [r1]
        cmp     r1, #RULES_ORIGINAL     @ the original rules have no chord
        ldreq   r0, =no_chords
        bxeq    lr

        push    {r4-r6, lr}
        sub     sp, sp, #LIST_SIZE      @ make room for a list
        ldr     board, =cells
        ldrb    r1, [board, r0]         @ r1 = cells[index]
        tst     r1, #CELL_OPEN          @ eq: it is covered,
        ldreq   r0, =still_covered      @ so refuse the move
        beq     chord_done
        and     missing, r1, #CELL_COUNT @ the number that it shows
        mov     r1, sp                  @ the list goes on the stack
        bl      list_neighbours
        mov     listed, r0              @ keep the length for later

        mov     covered, #0
chord_survey:
        subs    r0, r0, #1              @ look at each neighbour
        bmi     chord_decide            @ mi: all have been seen
        ldr     r1, [sp, r0, lsl #2]    @ its index
        ldrb    r1, [board, r1]         @ its byte
        tst     r1, #CELL_FLAG
        subne   missing, missing, #1    @ ne: one more flag is found
        tst     r1, #CELL_OPEN | CELL_FLAG
        addeq   covered, covered, #1    @ eq: one more to reveal
        b       chord_survey
chord_decide:
        cmp     missing, #0             @ ne: too few flags, or too many
        ldrne   r0, =flags_differ
        bne     chord_done
        cmp     covered, #0             @ eq: nothing to reveal
        ldreq   r0, =nothing_around
        beq     chord_done

@ We trust the flags. If one is wrong, a mine is among the squares that we
@ open.
chord_open:
        sub     listed, listed, #1      @ go through the list again
        ldr     r0, [sp, listed, lsl #2] @ r0 = list[listed]
        bl      flood                   @ it skips open and flagged ones
        cmp     listed, #0
        bne     chord_open
        mov     r0, #MOVE_DONE
chord_done:
        add     sp, sp, #LIST_SIZE      @ give the room back
        pop     {r4-r6, pc}
        forget  listed, missing, board, covered
        .size   chord_square, . - chord_square

@ show_ending: if the game is over, mark the squares to show at the end.
@   clobbers: r0-r3, r12
@   reads:    state, rules, squares, cells
@   writes:   cells
@
@ A win shows every mine. A loss under the modern rules shows the
@ mistakes: a mine with no flag, and a flag with no mine. One loop does
@ both, since for a win it just does not look at the flags.
looked_at       .req    r12
        .type   show_ending, %function
show_ending:
        ldr     r0, =state
        ldr     r0, [r0]
        cmp     r0, #STATE_WON
        bxlo    lr                      @ lo: still STATE_PLAYING
        mov     looked_at, #CELL_MINE   @ `mov` keeps the result of `cmp`
        beq     ending_mark             @ eq: won, so show every mine
        ldr     r0, =rules
        ldr     r0, [r0]
        cmp     r0, #RULES_ORIGINAL     @ lost; eq: show only the mine
        bxeq    lr                      @ that was hit, which is open
        mov     looked_at, #CELL_MINE | CELL_FLAG
ending_mark:
        ldr     r1, =cells
        ldr     r0, =squares
        ldr     r0, [r0]                @ start just past the last
ending_next:
        subs    r0, r0, #1              @ walk backwards
        bxmi    lr                      @ mi: we have passed square 0
        ldrb    r2, [r1, r0]
        and     r3, r2, looked_at       @ keep only the bits that matter
        cmp     r3, #CELL_MINE          @ eq: a mine with no flag,
        cmpne   r3, #CELL_FLAG          @ or a flag with no mine
        orreq   r2, r2, #CELL_SHOWN     @ give it away
        strbeq  r2, [r1, r0]
        b       ending_next
        forget  looked_at
        .size   show_ending, . - show_ending

        .ltorg
