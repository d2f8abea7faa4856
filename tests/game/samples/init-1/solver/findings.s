@ Findings: what a rule of deduction returns, and how it becomes knowledge.
@
@ Every rule finds the same kind of thing: two clues, such that the unknown squares which touch
@ only the first are mines, and those which touch only the second are safe. A clue is a number,
@ or nothing, or the count of mines, which is a number that touches every square.
@
@       rule            mine side       safe side
@       one number      the number      -               its unknown neighbours are mines
@                       -               the number      its unknown neighbours are safe
@       two numbers     one             the other
@       the count       -               the count       every unknown square is safe
@                       a number        the count       all but its neighbours are safe
@                       the count       a number        all but its neighbours are mines
@
@ A clue is a set of rows and a set of columns: one bit in each for a number, none for nothing,
@ and all for the count. So a finding travels in r0-r3 and never goes through memory:
@
@       r0, r1  rows and columns of the mine side
@       r2, r3  rows and columns of the safe side; r2 is NO_FINDING if the rule found nothing

        .equ    NO_FINDING, 0
        .equ    EVERYWHERE, -1

@ Turn a spot into a clue.
        .macro  clue_at row_bit, column_bit, spot
        mov     \column_bit, #JUST_ONE
        lsr     \row_bit, \spot, #5
        lsr     \row_bit, \column_bit, \row_bit
        ror     \column_bit, \column_bit, \spot
        .endm

@ Have find_pair look again at the numbers in some columns of a row, and above and below it.
        .macro  compare_again row, columns, scratch
        .irp    offset, -ROW_SIZE, 0, ROW_SIZE
        ldr     \scratch, [\row, #COMPARED + \offset]
        bic     \scratch, \scratch, \columns
        str     \scratch, [\row, #COMPARED + \offset]
        .endr
        .endm

        .text

@ start_solving: know nothing. Every square is unknown, and gives its number once it is safe.
@   clobbers: r0-r3
all_columns     .req    r0
row             .req    r2
end             .req    r3
start_solving:
        ldr     r0, =rows
        ldm     r0, {r1, r2}            @ rows and cols
        mvn     r3, #0
        mvn     r1, r3, lsr r1          @ that many bits, from the left
        lsr     r1, r1, #MARGIN
        ldr     r0, =unread_rows
        str     r1, [r0]
        mvn     all_columns, r3, lsr r2
        lsr     all_columns, all_columns, #1

        mov     r1, #0
        board_rows row, end
start_next_row:
        strd    all_columns, r1, [row, #POSSIBLE]
        str     all_columns, [row, #READABLE]
        str     r1, [row, #COMPARED]
        add     row, row, #ROW_SIZE
        cmp     row, end
        blo     start_next_row
        bx      lr
        forget  all_columns, row, end

@ settle: mark the mines and the safe squares of a finding.
@   in:       r0-r3  the finding
@   clobbers: r0-r3, r12
@
@ The two sets of rows slide left as we go down the board, so the row in hand is always the sign
@ bit. `asr #31` copies that over the whole word, and makes a mask of it without a branch.
mine_rows       .req    r0
mine_columns    .req    r1
safe_rows       .req    r2
safe_columns    .req    r3
possible        .req    r4
certain         .req    r5
row             .req    r6
nearby_rows     .req    r7
unread          .req    r8
mined           .req    r12
changed         .req    lr
settle:
        push    {r4-r8, lr}
        spread  mine_rows               @ from the clues to the squares that they touch
        spread  mine_columns
        spread  safe_rows
        spread  safe_columns
        orr     r4, mine_rows, safe_rows
        clz     r4, r4                  @ go straight to the first row that matters
        lsl     mine_rows, mine_rows, r4
        lsl     safe_rows, safe_rows, r4
        ldr     row, =planes
        add     row, row, r4, lsl #ROW_SHIFT
        mov     nearby_rows, #WITHIN_ONE
        ror     nearby_rows, nearby_rows, r4
        ldr     unread, =unread_rows
        ldr     unread, [unread]
settle_row:
        ldrd    possible, certain, [row, #POSSIBLE]
        and     mined, mine_columns, mine_rows, asr #31
        and     changed, safe_columns, safe_rows, asr #31
        eor     changed, changed, mined @ touched by one side only
        and     changed, changed, possible
        bics    changed, changed, certain
        beq     settle_next_row         @ eq: none of those is unknown, so spare the stores

        and     mined, mined, changed
        orr     certain, certain, mined
        bic     possible, possible, changed
        orr     possible, possible, mined
        strd    possible, certain, [row, #POSSIBLE]
        orr     unread, unread, nearby_rows
        spread  changed
        compare_again row, changed, r12
settle_next_row:
        add     row, row, #ROW_SIZE
        ror     nearby_rows, nearby_rows, #1
        lsl     mine_rows, mine_rows, #1
        lsl     safe_rows, safe_rows, #1
        orrs    r12, mine_rows, safe_rows
        bne     settle_row
        ldr     r0, =unread_rows
        str     unread, [r0]
        pop     {r4-r8, pc}
        forget  mine_rows, mine_columns, safe_rows, safe_columns, possible, certain
        forget  row, nearby_rows, unread, mined, changed

        .ltorg
