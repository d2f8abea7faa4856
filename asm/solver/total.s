@ The third rule: the count of mines.
@
@ The count is one more number, which touches every square, and so has a
@ need and a spare too. With no need left, every unknown square is safe.
@ And it overlaps every other number: if that one has the same need, the
@ rest of the board is safe, and if the same spare, the rest is mines.

        .text

@ count_spare: count the safe squares that are still unknown.
@   out:      r0  how many; 0 when the board is solved
@   clobbers: r1-r3, r12
@   reads:    rows, mines, POSSIBLE
        .type   count_spare, %function
count_spare:
        push    {r4, lr}
        mov     r0, #POSSIBLE
        bl      count_plane             @ the mines, and the unknown safe
        ldr     r1, =mines
        ldr     r1, [r1]
        sub     r0, r0, r1              @ take away the mines
        pop     {r4, pc}
        .size   count_spare, . - count_spare

@ find_by_total: find what the count of mines decides.
@   out:      r0-r3  a finding
@   clobbers: r12
@   reads:    rows, mines, POSSIBLE, CERTAIN, COMPARED, summaries
@
@ Call it only when find_pair finds nothing more.
need            .req    r4
spare           .req    r5
spot            .req    r6
        .type   find_by_total, %function
find_by_total:
        push    {r4-r6, lr}
        bl      count_spare
        movs    spare, r0               @ eq: the board is solved
        beq     total_none
        mov     r0, #CERTAIN
        bl      count_plane             @ r0 = the mines that are known
        ldr     need, =mines
        ldr     need, [need]
        subs    need, need, r0          @ eq: every mine is known,
        moveq   r0, #0                  @ so there is no mine side
        moveq   r1, #0
        beq     total_is_safe_side

        mov     spot, #NO_SPOT          @ start from the first number
total_next_number:
        mov     r0, spot
        mov     r1, #COMPARED           @ only these have summaries
        bl      next_spot
        movs    spot, r0                @ eq: NO_SPOT, no more numbers
        beq     total_none
        ldr     r0, =summaries
        add     r0, r0, spot, lsl #SUMMARY_SHIFT @ its summary
        ldrh    r1, [r0, #NEED]
        ldrh    r2, [r0, #SPARE]
        cmp     r1, need                @ eq: it touches every mine left
        beq     total_same_need
        cmp     r2, spare               @ eq: it touches every safe one
        bne     total_next_number
        mov     r0, #EVERYWHERE         @ the count is the mine side,
        mov     r1, #EVERYWHERE
        clue_at r2, r3, spot            @ and the number the safe side
        pop     {r4-r6, pc}

total_same_need:
        cmp     r2, spare               @ eq: it touches all the unknown,
        beq     total_next_number       @ so there is no other square
        clue_at r0, r1, spot            @ the number is the mine side,
total_is_safe_side:
        mov     r2, #EVERYWHERE         @ and the count the safe side
        mov     r3, #EVERYWHERE
        pop     {r4-r6, pc}
total_none:
        mov     r2, #NO_FINDING
        pop     {r4-r6, pc}
        forget  need, spare, spot
        .size   find_by_total, . - find_by_total

        .ltorg
