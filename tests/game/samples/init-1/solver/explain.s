@ From a proof to a player's words.
@
@       Hint: C4 is safe: the 1 at B3 already touches all its mines. Known mines: C2 (from B1).

        .section .rodata
hint_start:     .asciz  "Hint: "
is_safe:        .asciz  " is safe: "
safe_flagged:   .asciz  " is safe, though you have flagged it: "
touches_none:   .asciz  " touches no mines"
has_enough:     .asciz  " already touches all its mines"
must_share:     .asciz  " must share all its missing mines with "
all_found:      .asciz  "the numbers account for every mine on the board"
rest_touch:     .asciz  "by the mine count, every mine still missing touches "
number_start:   .asciz  "the "
number_at:      .asciz  " at "
known_mines:    .asciz  ". Known mines: "
next_mine:      .asciz  ", "
source_start:   .asciz  " (from "
source_and:     .asciz  " and "
mine_count:     .asciz  "the mine count"
hint_end:       .asciz  ".\n"

@ Print a fixed text.
        .macro  say text
        ldr     r0, =\text
        bl      put_string
        .endm

@ Set the flags to `ls` if a spot touches a clue. Seen from the corner of the clue's 3 x 3 block,
@ it must be at most two columns along and two rows down. THE_COUNT and NO_CLUE lie too far out in
@ the margins to touch anything.
        .macro  test_touch spot, clue
        sub     r0, \spot, \clue
        add     r0, r0, #32 + 1
        and     r1, r0, #31
        cmp     r1, #2
        cmpls   r0, #2 * 32 + 2
        .endm

        .text

@ explain: print the hint for a safe square.
@   in:       r0  its spot
@   clobbers: r0-r3, r12
spot            .req    r4
proof           .req    r5
explain:
        push    {r4-r6, lr}
        mov     spot, r0
        ldr     proof, =proofs
        ldr     proof, [proof, spot, lsl #2]
        say     hint_start
        mov     r0, spot
        bl      put_spot
        locate  r0, r1, spot
        ldr     r0, [r0, #FLAGGED]
        tst     r0, r1
        ldreq   r0, =is_safe
        ldrne   r0, =safe_flagged
        bl      put_string
        mov     r0, proof
        bl      put_reason
        mov     r0, proof
        bl      put_known_mines
        say     hint_end
        pop     {r4-r6, pc}
        forget  spot, proof

@ put_reason: print how the clues of a proof show that a square is safe.
@   in:       r0  the proof
@   clobbers: r0-r3, r12
mine_side       .req    r4
safe_side       .req    r5
put_reason:
        push    {r4-r6, lr}
        uxth    mine_side, r0
        lsrs    safe_side, r0, #16      @ eq: THE_COUNT
        beq     reason_count
        mov     r0, safe_side
        bl      number_at_spot
        cmp     r0, #0
        beq     reason_blank

        mov     r0, safe_side
        bl      put_clue
        cmp     mine_side, #NO_CLUE
        ldreq   r0, =has_enough
        ldrne   r0, =must_share
        b       reason_finish

reason_blank:
        mov     r0, safe_side
        bl      put_spot
        ldr     r0, =touches_none
        b       reason_finish

reason_count:
        cmp     mine_side, #NO_CLUE
        ldreq   r0, =all_found
        ldrne   r0, =rest_touch
reason_finish:
        bl      put_string
        mov     r0, mine_side
        cmp     r0, #NO_CLUE
        blne    put_clue
        pop     {r4-r6, pc}
        forget  mine_side, safe_side

@ put_known_mines: print the mines that a proof takes for granted, and the clues that show each.
@   in:       r0  the proof
@   clobbers: r0-r3, r12
proof           .req    r4
mine            .req    r5
its_proof       .req    r6
separator       .req    r7
put_known_mines:
        push    {r4-r8, lr}
        mov     proof, r0
        mov     mine, #NO_SPOT
        ldr     separator, =known_mines
known_next:
        mov     r0, mine
        mov     r1, #CERTAIN
        bl      next_spot
        movs    mine, r0                @ eq: NO_SPOT
        popeq   {r4-r8, pc}
        lsr     r2, proof, #16
        test_touch mine, r2
        bls     known_nearby
        uxth    r2, proof
        test_touch mine, r2
        bhi     known_next
known_nearby:
        ldr     its_proof, =proofs
        ldr     its_proof, [its_proof, mine, lsl #2]
        cmp     its_proof, proof        @ eq: it follows from the proof, and is no part of it
        beq     known_next

        mov     r0, separator
        bl      put_string
        ldr     separator, =next_mine
        mov     r0, mine
        bl      put_spot
        mov     r0, its_proof
        bl      put_sources
        b       known_next
        forget  proof, mine, its_proof, separator

@ put_sources: print, in brackets, the clues that show a mine.
@   in:       r0  its proof
@   clobbers: r0-r3, r12
mine_side       .req    r4
safe_side       .req    r5
put_sources:
        push    {r4-r6, lr}
        uxth    mine_side, r0
        lsr     safe_side, r0, #16
        say     source_start
        movs    r0, mine_side           @ eq: THE_COUNT
        ldreq   r0, =mine_count
        ldreq   r1, =put_string
        ldrne   r1, =put_spot
        blx     r1
        cmp     safe_side, #NO_CLUE
        beq     sources_done
        say     source_and
        mov     r0, safe_side
        bl      put_spot
sources_done:
        mov     r0, #')'
        bl      put_char
        pop     {r4-r6, pc}
        forget  mine_side, safe_side

@ put_clue: print a number and where it is, such as "the 2 at B3".
@   in:       r0  its spot
@   clobbers: r0-r3, r12
spot            .req    r4
put_clue:
        push    {r4, lr}
        mov     spot, r0
        say     number_start
        mov     r0, spot
        bl      number_at_spot
        bl      put_number
        say     number_at
        mov     r0, spot
        bl      put_spot
        pop     {r4, pc}
        forget  spot

@ put_spot: print the name of a spot's square.
@   in:       r0  the spot
@   clobbers: r0-r3, r12
put_spot:
        push    {r4, lr}
        bl      square_at
        bl      put_square
        pop     {r4, pc}

@ number_at_spot: the number on an open square.
@   in:       r0  its spot
@   out:      r0  the number
@   clobbers: r1-r2
number_at_spot:
        push    {r4, lr}
        bl      square_at
        ldr     r1, =cells
        ldrb    r0, [r1, r0]
        and     r0, r0, #CELL_COUNT
        pop     {r4, pc}

        .ltorg
