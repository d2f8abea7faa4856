@ The third rule: the count of mines.
@
@ The count is one more number, which touches every square, and so has a need and a spare too.
@ With no need left, every unknown square is safe. And it overlaps every other number: if that one
@ has the same need, the rest of the board is safe, and if the same spare, the rest is mines.

        .text

@ count_spare: count the safe squares that are still unknown.
@   out:      r0  how many; 0 when the board is solved
@   clobbers: r1-r3, r12
count_spare:
        push    {r4, lr}
        mov     r0, #POSSIBLE
        bl      count_plane
        ldr     r1, =mines
        ldr     r1, [r1]
        sub     r0, r0, r1
        pop     {r4, pc}

@ find_by_total: find what the count of mines decides. find_pair must have run out first.
@   out:      r0-r3  a finding
@   clobbers: r12
need            .req    r4
spare           .req    r5
spot            .req    r6
find_by_total:
        push    {r4-r6, lr}
        bl      count_spare
        movs    spare, r0
        beq     total_none
        mov     r0, #CERTAIN
        bl      count_plane
        ldr     need, =mines
        ldr     need, [need]
        subs    need, need, r0
        moveq   r0, #0
        moveq   r1, #0
        beq     total_is_safe_side

        mov     spot, #NO_SPOT
total_next_number:
        mov     r0, spot
        mov     r1, #COMPARED
        bl      next_spot
        movs    spot, r0                @ eq: NO_SPOT
        beq     total_none
        ldr     r0, =summaries
        add     r0, r0, spot, lsl #SUMMARY_SHIFT
        ldrh    r1, [r0, #NEED]
        ldrh    r2, [r0, #SPARE]
        cmp     r1, need
        beq     total_same_need
        cmp     r2, spare
        bne     total_next_number
        mov     r0, #EVERYWHERE
        mov     r1, #EVERYWHERE
        clue_at r2, r3, spot
        pop     {r4-r6, pc}

total_same_need:
        cmp     r2, spare               @ eq: it touches every unknown square, so there is no rest
        beq     total_next_number
        clue_at r0, r1, spot
total_is_safe_side:
        mov     r2, #EVERYWHERE
        mov     r3, #EVERYWHERE
        pop     {r4-r6, pc}
total_none:
        mov     r2, #NO_FINDING
        pop     {r4-r6, pc}
        forget  need, spare, spot

        .ltorg
