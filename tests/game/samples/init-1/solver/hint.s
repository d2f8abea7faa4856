@ Hints: the same three rules, on the board as the player sees it.
@
@ The dealer wants every finding as soon as it can have it. A hint wants one safe square and the
@ reason for it, so it takes a finding at a time, and notes which clues decided each square.

        .equ    FLAGGED, HINT_PLANES
        .equ    UNEXPLAINED, HINT_PLANES + 4    @ unknown, as of the last finding

@ A proof is a finding in one word: the spot of the safe side in the top half, and that of the
@ mine side below. `clz` makes a spot of a clue, and these two of the clues that are no number.
        .equ    THE_COUNT, 0
        .equ    NO_CLUE, 32 * 32 + 32

        .bss
        .balign 4
proofs:         .space  4 * END_SPOT

        .section .rodata
any_square:     .asciz  "Hint: any square will do, as the first one is always safe.\n"
no_safe_square: .asciz  "Hint: no safe square found\n"

        .text

@ give_hint: print a line that names a safe square and says why, or says that none follows.
@   clobbers: r0-r3, r12
@
@ A flag is only the player's opinion, so it proves nothing. But a square that can be revealed at
@ once is the better hint, and a flagged one is kept back until the rules have run out.
flagged         .req    r4
proof           .req    r5
give_hint:
        ldr     r0, =mines_laid
        ldr     r0, [r0]
        cmp     r0, #0
        ldreq   r0, =any_square
        beq     put_string

        push    {r4-r6, lr}
        bl      start_solving
        bl      look_at_board
        mov     flagged, #NO_SPOT
hint_next_finding:
        bl      find_one_single
        orrs    r12, r0, r2
        bne     hint_settle
        bl      find_pair
        cmp     r2, #NO_FINDING
        bleq    find_by_total
        cmp     r2, #NO_FINDING
        beq     hint_run_out
hint_settle:
        clz     r12, r2
        clz     proof, r3
        add     proof, proof, r12, lsl #5
        clz     r12, r0
        add     proof, r12, proof, lsl #16 - 5
        clz     r12, r1
        add     proof, r12, proof, lsl #5
        bl      settle
        mov     r0, proof
        bl      note_proof
        cmp     flagged, #NO_SPOT
        moveq   flagged, r1
        cmp     r0, #NO_SPOT
        beq     hint_next_finding
hint_explain:
        bl      explain
        pop     {r4-r6, pc}

hint_run_out:
        movs    r0, flagged             @ eq: NO_SPOT
        bne     hint_explain
        ldr     r0, =no_safe_square
        bl      put_string
        pop     {r4-r6, pc}
        forget  flagged, proof

@ look_at_board: fill the planes with what the player sees: the open numbers, and the flags.
@   clobbers: r0-r3, r12
cell            .req    r0
bit             .req    r1
covered         .req    r2
flagged         .req    r3
open            .req    r4
ones            .req    r5
twos            .req    r6
fours           .req    r7
eights          .req    r8
next_cell       .req    r9
end             .req    r10
row             .req    r12
look_at_board:
        push    {r4-r10, lr}
        ldr     next_cell, =cells
        board_rows row, end
look_next_row:
        .irp    plane, flagged, open, ones, twos, fours, eights
        mov     \plane, #0
        .endr
        ldr     covered, [row, #POSSIBLE]
        mov     bit, #JUST_ONE >> 1
look_next_square:
        ldrb    cell, [next_cell], #1
        tst     cell, #CELL_FLAG
        orrne   flagged, flagged, bit
        tst     cell, #CELL_OPEN
        beq     look_away               @ the rest of a covered square's byte is not ours to see
        orr     open, open, bit
        tst     cell, #1
        orrne   ones, ones, bit
        tst     cell, #2
        orrne   twos, twos, bit
        tst     cell, #4
        orrne   fours, fours, bit
        tst     cell, #8
        orrne   eights, eights, bit
look_away:
        lsr     bit, bit, #1
        tst     covered, bit            @ eq: past the last column
        bne     look_next_square

        bic     covered, covered, open
        str     covered, [row, #POSSIBLE]
        str     covered, [row, #UNEXPLAINED]
        str     flagged, [row, #FLAGGED]
        add     r0, row, #READABLE
        stm     r0, {open, ones, twos, fours, eights}
        add     row, row, #ROW_SIZE
        cmp     row, end
        blo     look_next_row
        pop     {r4-r10, pc}
        forget  cell, bit, covered, flagged, open, ones, twos, fours, eights, next_cell, end, row

@ find_one_single: as find_singles, but keep one number: one that shows a safe square if any does.
@   out:      r0-r3  a finding with one side only; r0 and r2 are both 0 if there is none
@   clobbers: r12
find_one_single:
        push    {r4, lr}
        bl      find_singles
        movs    r0, r2
        popeq   {r4, pc}
        cmp     r3, #0
        moveq   r2, #0
        movne   r0, #0
        movne   r1, #0
        rsb     r12, r1, #0             @ a word and its negative share only their lowest bit
        and     r1, r1, r12
        rsb     r12, r3, #0
        and     r3, r3, r12
        pop     {r4, pc}

@ note_proof: give a proof to every square that has been decided since the last call.
@   in:       r0  the proof
@   out:      r0  the spot of a safe one with no flag, or NO_SPOT
@             r1  the spot of any safe one, or NO_SPOT
@   clobbers: r2-r3, r12
certain         .req    r3
proof           .req    r4
row             .req    r5
end             .req    r6
row_spot        .req    r7
decided         .req    r8
spot            .req    r12
bit             .req    lr
note_proof:
        push    {r4-r8, lr}
        mov     proof, r0
        mov     r0, #NO_SPOT
        mov     r1, #NO_SPOT
        board_rows row, end
        mov     row_spot, #32 * MARGIN
note_next_row:
        ldrd    r2, certain, [row, #POSSIBLE]
        bic     r2, r2, certain
        ldr     decided, [row, #UNEXPLAINED]
        bics    decided, decided, r2
        beq     note_row_done
        str     r2, [row, #UNEXPLAINED]
note_next_square:
        clz     spot, decided
        mov     bit, #JUST_ONE
        lsr     bit, bit, spot
        add     spot, row_spot, spot
        ldr     r2, =proofs
        str     proof, [r2, spot, lsl #2]
        tst     certain, bit
        bne     note_square_done
        mov     r1, spot
        ldr     r2, [row, #FLAGGED]
        tst     r2, bit
        moveq   r0, spot
note_square_done:
        bics    decided, decided, bit
        bne     note_next_square
note_row_done:
        add     row_spot, row_spot, #32
        add     row, row, #ROW_SIZE
        cmp     row, end
        blo     note_next_row
        pop     {r4-r8, pc}
        forget  certain, proof, row, end, row_spot, decided, spot, bit

        .ltorg
