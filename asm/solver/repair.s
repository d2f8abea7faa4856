@ Moving a mine when the rules have run out.
@
@ The *front* is the unknown squares that touch a number. Each mine taken
@ from it brings a number closer to needing none, so the game soon goes
@ on. The best place for that mine is beyond the front, where it changes
@ no number that has been read. If there is no front, known mines form a
@ wall round the unknown squares, and we make a gap in the wall.
@
@       1 f b b     f  the front; its mines are FRONT_MINES
@       2 f b b     b  beyond it; its safe squares are ROOM_BEYOND
@       2 M b b     M  a known mine next to an unknown square, and
@                      so one of WALL_MINES

        .equ    FRONT_MINES, DEALER_PLANES + 8
        .equ    WALL_MINES, DEALER_PLANES + 12
        .equ    ROOM_BEYOND, DEALER_PLANES + 16

        .text

@ move_mine: move one mine, so that the rules can go on.
@   clobbers: r0-r3, r12
@   reads:    seed, FRONT_MINES, WALL_MINES, ROOM_BEYOND; as survey_front,
@             toggle_mine
@   writes:   seed, POSSIBLE, CERTAIN; as survey_front, toggle_mine
@
@ Call it only when the rules have run out on an unsolved board.
@
@ The two second choices, WALL_MINES and ROOM, are never empty when they
@ are needed. Some safe square is unknown, so there is ROOM; and the
@ unknown squares border on something, which is a mine if it is not a
@ number.
source          .req    r4
target          .req    r5
        .type   move_mine, %function
move_mine:
        push    {r4-r6, lr}
        bl      survey_front
        mov     r0, #FRONT_MINES        @ take a mine from the front
        bl      pick_spot
        cmp     r0, #NO_SPOT            @ eq: there is none,
        moveq   r0, #WALL_MINES         @ so take one from the wall
        bleq    pick_spot
        mov     source, r0
        mov     r0, #ROOM_BEYOND        @ put it beyond the front
        bl      pick_spot
        cmp     r0, #NO_SPOT            @ eq: there is no room there,
        moveq   r0, #ROOM               @ so put it anywhere
        bleq    pick_spot
        mov     target, r0
        bl      toggle_mine             @ add the mine at the target
        mov     r0, source
        bl      toggle_mine             @ take it from the source

@ A square that was known stays known: a gap in the wall as safe, and an
@ open square that the mine has landed on as a mine. What we know is then
@ still true, and this game can go on to mend other places before the next
@ one finds out what harm was done.
        locate  r0, r1, source          @ r0 = its row; r1 = its bit
        ldrd    r2, r3, [r0, #POSSIBLE] @ r2 = POSSIBLE; r3 = CERTAIN
        and     r1, r1, r3              @ if it was a known mine,
        bic     r2, r2, r1              @ it is now known to be safe
        bic     r3, r3, r1
        strd    r2, r3, [r0, #POSSIBLE]
        locate  r0, r1, target          @ r0 = its row; r1 = its bit
        ldrd    r2, r3, [r0, #POSSIBLE]
        bic     r1, r1, r2              @ if it was known to be safe,
        orr     r2, r2, r1              @ it is now a known mine
        orr     r3, r3, r1
        strd    r2, r3, [r0, #POSSIBLE]
        pop     {r4-r6, pc}
        forget  source, target
        .size   move_mine, . - move_mine

@ survey_front: fill in the three planes from which move_mine chooses.
@   clobbers: r0-r3, r12
@   reads:    rows, POSSIBLE, CERTAIN, ACTIVE, SECRET, ROOM
@   writes:   FRONT_MINES, WALL_MINES, ROOM_BEYOND
front           .req    r2
unknown         .req    r3
near_unknown    .req    r4
row             .req    r12
end             .req    lr
        .type   survey_front, %function
survey_front:
        push    {r4, lr}
        board_rows row, end
front_next_row:
        ldrd    r0, r1, [row, #POSSIBLE]
        bic     unknown, r0, r1         @ POSSIBLE, but not CERTAIN
        mov     near_unknown, unknown
        ldr     front, [row, #ACTIVE]   @ the numbers of this row
        .irp    offset, -ROW_SIZE, ROW_SIZE
        ldrd    r0, r1, [row, #POSSIBLE + \offset] @ above, then below
        bic     r0, r0, r1
        orr     near_unknown, near_unknown, r0 @ add its unknown
        ldr     r0, [row, #ACTIVE + \offset]
        orr     front, front, r0        @ add its numbers
        .endr
        spread  near_unknown            @ next to an unknown square
        spread  front                   @ next to a number,
        and     front, front, unknown   @ and unknown itself

        ldr     r0, [row, #SECRET]
        and     r0, r0, front           @ the mines in the front
        str     r0, [row, #FRONT_MINES]
        ldr     r0, [row, #CERTAIN]
        and     r0, r0, near_unknown    @ known mines next to the unknown
        str     r0, [row, #WALL_MINES]
        ldr     r0, [row, #ROOM]
        and     r0, r0, unknown         @ room that is unknown,
        bic     r0, r0, front           @ but not in the front
        str     r0, [row, #ROOM_BEYOND]
        add     row, row, #ROW_SIZE     @ one row down
        cmp     row, end
        blo     front_next_row
        pop     {r4, pc}
        forget  front, unknown, near_unknown, row, end
        .size   survey_front, . - survey_front

@ pick_spot: choose a square of a plane, each as likely as any other.
@   in:       r0  the plane
@   out:      r0  its spot, or NO_SPOT if the plane is empty
@   clobbers: r1-r3, r12
@   reads:    the plane, rows, seed
@   writes:   seed
skip            .req    r0              @ how many squares to pass over
word            .req    r4
row_spot        .req    r5
bits            .req    r12
        .type   pick_spot, %function
pick_spot:
        push    {r4-r6, lr}
        ldr     word, =planes + MARGIN * ROW_SIZE
        add     word, word, r0          @ this plane's word in the row
        bl      count_plane
        cmp     r0, #0                  @ eq: empty, and 0 is NO_SPOT
        popeq   {r4-r6, pc}
        bl      random_below            @ skip = 0 to count - 1

        mov     row_spot, #32 * (MARGIN - 1) @ the loop adds a row first
pick_next_row:
        add     row_spot, row_spot, #32
        ldr     bits, [word], #ROW_SIZE @ take it, and go one row down
        mov     r1, bits
        count_bits r1, r2, r3           @ r1 = the squares in this row
        subs    skip, skip, r1          @ pass over them
        bpl     pick_next_row           @ pl: ours is in a later row

@ `skip` is now negative: -1 picks the first square of this row, -2 the
@ second, and so on.
pick_next_square:
        clz     r1, bits                @ the first square's column
        mov     r2, #JUST_ONE
        bic     bits, bits, r2, lsr r1  @ take it out
        adds    skip, skip, #1          @ count up towards 0
        bne     pick_next_square
        add     r0, row_spot, r1        @ from a column to a spot
        pop     {r4-r6, pc}
        forget  skip, word, row_spot, bits
        .size   pick_spot, . - pick_spot

@ toggle_mine: add or remove a mine, and renew the numbers round it.
@   in:       r0  its spot
@   clobbers: r0-r3, r12
@   reads:    SECRET, ROOM, COMPARED, unread_rows
@   writes:   SECRET, ROOM, COMPARED, unread_rows; as number_rows
spot            .req    r0
row             .req    r1
bit             .req    r2
        .type   toggle_mine, %function
toggle_mine:
        locate  row, bit, spot
        .irp    plane, SECRET, ROOM
        ldr     r3, [row, #\plane]
        eor     r3, r3, bit             @ flip it in both planes
        str     r3, [row, #\plane]
        .endr
        spread  bit                     @ the numbers next to it
        compare_again row, bit, r3      @ must be compared again

        lsr     r0, spot, #5            @ the row's number
        mov     r2, #WITHIN_ONE
        ldr     r12, =unread_rows
        ldr     r3, [r12]
        orr     r3, r3, r2, ror r0      @ read three rows again
        str     r3, [r12]
        sub     r0, row, #ROW_SIZE      @ from the row above
        add     r1, row, #2 * ROW_SIZE  @ to just past the row below
        b       number_rows             @ a tail call
        forget  spot, row, bit
        .size   toggle_mine, . - toggle_mine

        .ltorg
