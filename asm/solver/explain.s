@ From a proof to a player's words.
@
@       Hint: C4 is safe: the 1 at B3 already touches all its mines.
@       Known mines: C2 (from B1).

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

@ Make the condition `ls` hold if a spot touches a clue. Seen from the
@ corner of the clue's 3 x 3 block, it must be at most two columns along
@ and two rows down. THE_COUNT and NO_CLUE lie too far out in the margins
@ to touch anything.
        .macro  test_touch spot, clue
        sub     r0, \spot, \clue        @ how far from the clue,
        add     r0, r0, #32 + 1         @ and from its block's corner
        and     r1, r0, #31             @ the columns of that distance
        cmp     r1, #2                  @ ls: inside the block's columns,
        cmpls   r0, #2 * 32 + 2         @ ls: and inside its rows
        .endm

        .text

@ explain: print the hint for a safe square.
@   in:       r0  its spot
@   clobbers: r0-r3, r12
@   reads:    cols, cells, proofs, CERTAIN, FLAGGED; as put_char
@   writes:   as put_char
spot            .req    r4
proof           .req    r5
        .type   explain, %function
explain:
        push    {r4-r6, lr}
        mov     spot, r0
        ldr     proof, =proofs
        ldr     proof, [proof, spot, lsl #2] @ proofs[spot]
        say     hint_start              @ "Hint: "
        mov     r0, spot
        bl      put_spot                @ "C4"
        locate  r0, r1, spot            @ r0 = its row; r1 = its bit
        ldr     r0, [r0, #FLAGGED]
        tst     r0, r1                  @ ne: the player has flagged it
        ldreq   r0, =is_safe
        ldrne   r0, =safe_flagged
        bl      put_string              @ " is safe: "
        mov     r0, proof
        bl      put_reason              @ "the 1 at B3 already ..."
        mov     r0, proof
        bl      put_known_mines         @ ". Known mines: ..."
        say     hint_end
        pop     {r4-r6, pc}
        forget  spot, proof
        .size   explain, . - explain

@ put_reason: print how the clues of a proof show that a square is safe.
@   in:       r0  the proof
@   clobbers: r0-r3, r12
@   reads:    cols, cells; as put_char
@   writes:   as put_char
mine_side       .req    r4
safe_side       .req    r5
        .type   put_reason, %function
put_reason:
        push    {r4-r6, lr}
        uxth    mine_side, r0           @ the low half
        lsrs    safe_side, r0, #16      @ the top half; eq: THE_COUNT
        beq     reason_count
        mov     r0, safe_side
        bl      number_at_spot
        cmp     r0, #0                  @ eq: a zero, which shows no digit
        beq     reason_blank

        mov     r0, safe_side
        bl      put_clue                @ "the 1 at B3"
        cmp     mine_side, #NO_CLUE
        ldreq   r0, =has_enough         @ eq: one number
        ldrne   r0, =must_share         @ ne: two numbers
        b       reason_finish

reason_blank:
        mov     r0, safe_side
        bl      put_spot                @ "B3"
        ldr     r0, =touches_none
        b       reason_finish

reason_count:
        cmp     mine_side, #NO_CLUE
        ldreq   r0, =all_found          @ eq: the count alone
        ldrne   r0, =rest_touch         @ ne: the count and a number
reason_finish:
        bl      put_string
        mov     r0, mine_side
        cmp     r0, #NO_CLUE
        blne    put_clue                @ ne: name the mine side too
        pop     {r4-r6, pc}
        forget  mine_side, safe_side
        .size   put_reason, . - put_reason

@ put_known_mines: print the mines that a proof relies on, with reasons.
@   in:       r0  the proof
@   clobbers: r0-r3, r12
@   reads:    cols, proofs, CERTAIN; as put_char
@   writes:   as put_char
proof           .req    r4
mine            .req    r5
its_proof       .req    r6
separator       .req    r7
        .type   put_known_mines, %function
put_known_mines:
        push    {r4-r8, lr}
        mov     proof, r0
        mov     mine, #NO_SPOT          @ start from the first mine
        ldr     separator, =known_mines @ the heading, the first time
known_next:
        mov     r0, mine
        mov     r1, #CERTAIN
        bl      next_spot
        movs    mine, r0                @ eq: NO_SPOT, no more mines
        popeq   {r4-r8, pc}
        lsr     r2, proof, #16          @ the safe side
        test_touch mine, r2
        bls     known_nearby            @ ls: the mine touches it
        uxth    r2, proof               @ the mine side
        test_touch mine, r2
        bhi     known_next              @ hi: it touches neither
known_nearby:
        ldr     its_proof, =proofs
        ldr     its_proof, [its_proof, mine, lsl #2] @ proofs[mine]
        cmp     its_proof, proof        @ eq: a result of this proof,
        beq     known_next              @ and not a reason for it

        mov     r0, separator
        bl      put_string
        ldr     separator, =next_mine   @ a comma from now on
        mov     r0, mine
        bl      put_spot                @ "C2"
        mov     r0, its_proof
        bl      put_sources             @ " (from B1)"
        b       known_next
        forget  proof, mine, its_proof, separator
        .size   put_known_mines, . - put_known_mines

@ put_sources: print, in brackets, the clues that show a mine.
@   in:       r0  its proof
@   clobbers: r0-r3, r12
@   reads:    cols; as put_char
@   writes:   as put_char
mine_side       .req    r4
safe_side       .req    r5
        .type   put_sources, %function
put_sources:
        push    {r4-r6, lr}
        uxth    mine_side, r0           @ the low half
        lsr     safe_side, r0, #16      @ the top half
        say     source_start            @ " (from "
        movs    r0, mine_side           @ eq: THE_COUNT,
        ldreq   r0, =mine_count         @ which has a text,
        ldreq   r1, =put_string
        ldrne   r1, =put_spot           @ ne: a number, which has a spot
        blx     r1                      @ print the one or the other
        cmp     safe_side, #NO_CLUE     @ eq: there is no second clue
        beq     sources_done
        say     source_and              @ " and "
        mov     r0, safe_side
        bl      put_spot
sources_done:
        mov     r0, #')'
        bl      put_char
        pop     {r4-r6, pc}
        forget  mine_side, safe_side
        .size   put_sources, . - put_sources

@ put_clue: print a number and where it is, such as "the 2 at B3".
@   in:       r0  its spot
@   clobbers: r0-r3, r12
@   reads:    cols, cells; as put_char
@   writes:   as put_char
spot            .req    r4
        .type   put_clue, %function
put_clue:
        push    {r4, lr}
        mov     spot, r0
        say     number_start            @ "the "
        mov     r0, spot
        bl      number_at_spot
        bl      put_number              @ "2"
        say     number_at               @ " at "
        mov     r0, spot
        bl      put_spot                @ "B3"
        pop     {r4, pc}
        forget  spot
        .size   put_clue, . - put_clue

@ put_spot: print the name of a spot's square.
@   in:       r0  the spot
@   clobbers: r0-r3, r12
@   reads:    cols; as put_char
@   writes:   as put_char
        .type   put_spot, %function
put_spot:
        push    {r4, lr}
        bl      square_at               @ r0 = its index
        bl      put_square
        pop     {r4, pc}
        .size   put_spot, . - put_spot

@ number_at_spot: the number on an open square.
@   in:       r0  its spot
@   out:      r0  the number
@   clobbers: r1-r2
@   reads:    cols, cells
        .type   number_at_spot, %function
number_at_spot:
        push    {r4, lr}
        bl      square_at               @ r0 = its index
        ldr     r1, =cells
        ldrb    r0, [r1, r0]            @ r0 = cells[index]
        and     r0, r0, #CELL_COUNT     @ keep only the count
        pop     {r4, pc}
        .size   number_at_spot, . - number_at_spot

        .ltorg
