@ Hints: the same three rules, on the board as the player sees it.
@
@ The dealer wants every finding as soon as it can have it. A hint wants
@ one safe square and the reason for it, so it takes a finding at a time,
@ and notes which clues decided each square.

        .equ    FLAGGED, HINT_PLANES
        .equ    UNEXPLAINED, HINT_PLANES + 4 @ unknown until this finding

@ A *proof* is a finding in one word. `proofs` has one for each spot.
@
@       bit  31                    16 15                     0
@            | spot of the safe side | spot of the mine side |
@
@ For example, "the 1 at B3 already touches all its mines" has spot 99 in
@ the top half, and NO_CLUE in the low half.
@
@ A clue's spot is 32 * clz(rows) + clz(columns). The count has every bit
@ set, so its spot is 0. A side without a clue has no bit set, and `clz`
@ of 0 is 32, so that gives NO_CLUE.
        .equ    THE_COUNT, 0
        .equ    NO_CLUE, 32 * 32 + 32

        .bss
        .balign 4
proofs:         .space  4 * END_SPOT

        .section .rodata
any_square:     .asciz  "Hint: any square will do, as the first one is always safe.\n"
no_safe_square: .asciz  "Hint: no safe square found\n"

        .text

@ give_hint: name a safe square and say why, or say that none is known.
@   clobbers: r0-r3, r12
@   reads:    mines_laid; as look_at_board, deduce, note_proof, explain
@   writes:   planes, unread_rows, summaries, proofs; as put_char
@
@ A flag is only the player's opinion, so it proves nothing. But a square
@ that can be revealed at once is the better hint, and a flagged one is
@ kept back until the rules have run out.
flagged         .req    r4
proof           .req    r5
        .type   give_hint, %function
give_hint:
        ldr     r0, =mines_laid
        ldr     r0, [r0]
        cmp     r0, #0                  @ eq: no square is open yet
        ldreq   r0, =any_square
        beq     put_string              @ a tail call

        push    {r4-r6, lr}
        bl      start_solving           @ know nothing,
        bl      look_at_board           @ then what the player sees
        mov     flagged, #NO_SPOT       @ no flagged safe square so far
hint_next_finding:
        bl      find_one_single         @ one number
        orrs    r12, r0, r2             @ ne: a finding, on either side
        bne     hint_settle
        bl      find_pair               @ two numbers
        cmp     r2, #NO_FINDING
        bleq    find_by_total           @ eq: try the count of mines
        cmp     r2, #NO_FINDING
        beq     hint_run_out            @ eq: all three have run out
hint_settle:
        clz     r12, r2                 @ the safe side's row
        clz     proof, r3               @ and its column
        add     proof, proof, r12, lsl #5 @ make its spot
        clz     r12, r0                 @ the mine side's row
        add     proof, r12, proof, lsl #16 - 5 @ put it in
        clz     r12, r1                 @ and its column
        add     proof, r12, proof, lsl #5 @ put it in
        bl      settle                  @ r0-r3 are still the finding
        mov     r0, proof
        bl      note_proof              @ r0, r1 = new safe squares
        cmp     flagged, #NO_SPOT
        moveq   flagged, r1             @ keep the first, flagged or not
        cmp     r0, #NO_SPOT            @ eq: none without a flag yet
        beq     hint_next_finding
hint_explain:
        bl      explain
        pop     {r4-r6, pc}

hint_run_out:
        movs    r0, flagged             @ ne: use a flagged one after all
        bne     hint_explain
        ldr     r0, =no_safe_square
        bl      put_string
        pop     {r4-r6, pc}
        forget  flagged, proof
        .size   give_hint, . - give_hint

@ look_at_board: fill the planes with the open numbers and the flags.
@   clobbers: r0-r3, r12
@   reads:    rows, cells, POSSIBLE
@   writes:   POSSIBLE, READABLE, ONES, TWOS, FOURS, EIGHTS, FLAGGED,
@             UNEXPLAINED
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
        .type   look_at_board, %function
look_at_board:
        push    {r4-r10, lr}
        ldr     next_cell, =cells
        board_rows row, end
look_next_row:
        .irp    plane, flagged, open, ones, twos, fours, eights
        mov     \plane, #0              @ the row starts empty
        .endr
        ldr     covered, [row, #POSSIBLE] @ every column of the board
        mov     bit, #JUST_ONE >> 1     @ the first column's bit
look_next_square:
        ldrb    cell, [next_cell], #1   @ take its byte, and move on
        tst     cell, #CELL_FLAG
        orrne   flagged, flagged, bit   @ the player can see a flag
        tst     cell, #CELL_OPEN
        beq     look_away               @ eq: covered, so read no more
        orr     open, open, bit
        tst     cell, #1                @ copy each bit of the count
        orrne   ones, ones, bit         @ into its own plane
        tst     cell, #2
        orrne   twos, twos, bit
        tst     cell, #4
        orrne   fours, fours, bit
        tst     cell, #8
        orrne   eights, eights, bit
look_away:
        lsr     bit, bit, #1            @ the next column
        tst     covered, bit            @ eq: past the last column
        bne     look_next_square

        bic     covered, covered, open  @ an open square is safe
        str     covered, [row, #POSSIBLE]
        str     covered, [row, #UNEXPLAINED] @ no proofs yet
        str     flagged, [row, #FLAGGED]
        add     r0, row, #READABLE
        stm     r0, {open, ones, twos, fours, eights} @ five planes
        add     row, row, #ROW_SIZE     @ one row down
        cmp     row, end
        blo     look_next_row
        pop     {r4-r10, pc}
        forget  cell, bit, covered, flagged, open, ones, twos, fours, eights, next_cell, end, row
        .size   look_at_board, . - look_at_board

@ find_one_single: as find_singles, but keep only one of the numbers.
@   out:      r0-r3  a finding with one side only; r0 and r2 are both 0 if
@             there is none
@   clobbers: r12
@   reads:    as find_singles
@   writes:   as find_singles
@
@ A number that shows a safe square is better than one that shows a mine.
        .type   find_one_single, %function
find_one_single:
        push    {r4, lr}
        bl      find_singles
        movs    r0, r2                  @ eq: there is no finding
        popeq   {r4, pc}
        cmp     r3, #0                  @ is there a safe side?
        moveq   r2, #0                  @ eq: no, so keep the mine side
        movne   r0, #0                  @ ne: yes, so drop the mine side
        movne   r1, #0
        rsb     r12, r1, #0             @ x and -x share only one bit:
        and     r1, r1, r12             @ the lowest, which is one number
        rsb     r12, r3, #0             @ the same for the safe side
        and     r3, r3, r12
        pop     {r4, pc}
        .size   find_one_single, . - find_one_single

@ note_proof: give a proof to each square decided since the last call.
@   in:       r0  the proof
@   out:      r0  the spot of a safe one with no flag, or NO_SPOT
@             r1  the spot of any safe one, or NO_SPOT
@   clobbers: r2-r3, r12
@   reads:    rows, POSSIBLE, CERTAIN, FLAGGED, UNEXPLAINED
@   writes:   proofs, UNEXPLAINED
certain         .req    r3
proof           .req    r4
row             .req    r5
end             .req    r6
row_spot        .req    r7
decided         .req    r8
spot            .req    r12
bit             .req    lr
        .type   note_proof, %function
note_proof:
        push    {r4-r8, lr}
        mov     proof, r0
        mov     r0, #NO_SPOT
        mov     r1, #NO_SPOT
        board_rows row, end
        mov     row_spot, #32 * MARGIN  @ the spot at the row's start
note_next_row:
        ldrd    r2, certain, [row, #POSSIBLE]
        bic     r2, r2, certain         @ unknown now
        ldr     decided, [row, #UNEXPLAINED] @ unknown last time
        bics    decided, decided, r2    @ eq: no change in this row
        beq     note_row_done
        str     r2, [row, #UNEXPLAINED]
note_next_square:
        clz     spot, decided           @ the first one's column
        mov     bit, #JUST_ONE
        lsr     bit, bit, spot          @ its bit
        add     spot, row_spot, spot    @ from a column to a spot
        ldr     r2, =proofs
        str     proof, [r2, spot, lsl #2] @ proofs[spot] = proof
        tst     certain, bit            @ ne: a mine, so not a hint
        bne     note_square_done
        mov     r1, spot                @ a safe square
        ldr     r2, [row, #FLAGGED]
        tst     r2, bit
        moveq   r0, spot                @ eq: and it has no flag
note_square_done:
        bics    decided, decided, bit   @ take it out; ne: there are more
        bne     note_next_square
note_row_done:
        add     row_spot, row_spot, #32 @ one row down
        add     row, row, #ROW_SIZE
        cmp     row, end
        blo     note_next_row
        pop     {r4-r8, pc}
        forget  certain, proof, row, end, row_spot, decided, spot, bit
        .size   note_proof, . - note_proof

        .ltorg
