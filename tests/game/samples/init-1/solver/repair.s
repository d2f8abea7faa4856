@ Moving a mine when the rules have run out.
@
@ The *front* is the unknown squares that touch a number. Each mine taken from it brings a number
@ closer to needing none, so the game soon goes on. The best place for that mine is beyond the
@ front, where it changes no number that has been read. If there is no front, known mines wall
@ the unknown squares in, and we make a gap in the wall.

        .equ    FRONT_MINES, DEALER_PLANES + 8
        .equ    WALL_MINES, DEALER_PLANES + 12
        .equ    ROOM_BEYOND, DEALER_PLANES + 16

        .text

@ move_mine: move one mine out of the way. The rules must have run out on an unsolved board.
@   clobbers: r0-r3, r12
@
@ Neither second choice can fail. Some safe square is unknown, so there is ROOM; and the unknown
@ squares border on something, which is a mine if it is not a number.
source          .req    r4
target          .req    r5
move_mine:
        push    {r4-r6, lr}
        bl      survey_front
        mov     r0, #FRONT_MINES
        bl      pick_spot
        cmp     r0, #NO_SPOT
        moveq   r0, #WALL_MINES
        bleq    pick_spot
        mov     source, r0
        mov     r0, #ROOM_BEYOND
        bl      pick_spot
        cmp     r0, #NO_SPOT
        moveq   r0, #ROOM
        bleq    pick_spot
        mov     target, r0
        bl      toggle_mine
        mov     r0, source
        bl      toggle_mine

@ A square that was known stays known: a gap in the wall as safe, and an open square that the mine
@ has landed on as a mine. What we know is then still true, and this game can go on to mend other
@ places before the next one finds out what harm was done.
        locate  r0, r1, source
        ldrd    r2, r3, [r0, #POSSIBLE]
        and     r1, r1, r3
        bic     r2, r2, r1
        bic     r3, r3, r1
        strd    r2, r3, [r0, #POSSIBLE]
        locate  r0, r1, target
        ldrd    r2, r3, [r0, #POSSIBLE]
        bic     r1, r1, r2
        orr     r2, r2, r1
        orr     r3, r3, r1
        strd    r2, r3, [r0, #POSSIBLE]
        pop     {r4-r6, pc}
        forget  source, target

@ survey_front: fill in the three planes from which move_mine chooses.
@   clobbers: r0-r3, r12
front           .req    r2
unknown         .req    r3
near_unknown    .req    r4
row             .req    r12
end             .req    lr
survey_front:
        push    {r4, lr}
        board_rows row, end
front_next_row:
        ldrd    r0, r1, [row, #POSSIBLE]
        bic     unknown, r0, r1
        mov     near_unknown, unknown
        ldr     front, [row, #ACTIVE]
        .irp    offset, -ROW_SIZE, ROW_SIZE
        ldrd    r0, r1, [row, #POSSIBLE + \offset]
        bic     r0, r0, r1
        orr     near_unknown, near_unknown, r0
        ldr     r0, [row, #ACTIVE + \offset]
        orr     front, front, r0
        .endr
        spread  near_unknown
        spread  front
        and     front, front, unknown

        ldr     r0, [row, #SECRET]
        and     r0, r0, front
        str     r0, [row, #FRONT_MINES]
        ldr     r0, [row, #CERTAIN]
        and     r0, r0, near_unknown
        str     r0, [row, #WALL_MINES]
        ldr     r0, [row, #ROOM]
        and     r0, r0, unknown
        bic     r0, r0, front
        str     r0, [row, #ROOM_BEYOND]
        add     row, row, #ROW_SIZE
        cmp     row, end
        blo     front_next_row
        pop     {r4, pc}
        forget  front, unknown, near_unknown, row, end

@ pick_spot: choose a square of a plane, each as likely as any other.
@   in:       r0  the plane
@   out:      r0  its spot, or NO_SPOT if the plane is empty
@   clobbers: r1-r3, r12
skip            .req    r0              @ how many squares to pass over
word            .req    r4
row_spot        .req    r5
bits            .req    r12
pick_spot:
        push    {r4-r6, lr}
        ldr     word, =planes + MARGIN * ROW_SIZE
        add     word, word, r0
        bl      count_plane
        cmp     r0, #0
        popeq   {r4-r6, pc}
        bl      random_below

        mov     row_spot, #32 * (MARGIN - 1)
pick_next_row:
        add     row_spot, row_spot, #32
        ldr     bits, [word], #ROW_SIZE
        mov     r1, bits
        count_bits r1, r2, r3
        subs    skip, skip, r1
        bpl     pick_next_row

@ That overshoots by 1 to all of this row's squares, which says which of them to take.
pick_next_square:
        clz     r1, bits
        mov     r2, #JUST_ONE
        bic     bits, bits, r2, lsr r1
        adds    skip, skip, #1
        bne     pick_next_square
        add     r0, row_spot, r1
        pop     {r4-r6, pc}
        forget  skip, word, row_spot, bits

@ toggle_mine: add a mine or take one away, and have the rules read the numbers round it again.
@   in:       r0  its spot
@   clobbers: r0-r3, r12
spot            .req    r0
row             .req    r1
bit             .req    r2
toggle_mine:
        locate  row, bit, spot
        .irp    plane, SECRET, ROOM
        ldr     r3, [row, #\plane]
        eor     r3, r3, bit
        str     r3, [row, #\plane]
        .endr
        spread  bit
        compare_again row, bit, r3

        lsr     r0, spot, #5
        mov     r2, #WITHIN_ONE
        ldr     r12, =unread_rows
        ldr     r3, [r12]
        orr     r3, r3, r2, ror r0
        str     r3, [r12]
        sub     r0, row, #ROW_SIZE
        add     r1, row, #2 * ROW_SIZE
        b       number_rows
        forget  spot, row, bit

        .ltorg
