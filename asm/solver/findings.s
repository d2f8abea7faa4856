@ Findings: what a rule of deduction returns, and how it becomes
@ knowledge.
@
@ Every rule finds the same kind of thing: two clues, such that the
@ unknown squares which touch only the first are mines, and those which
@ touch only the second are safe. A clue is a number, or nothing, or the
@ count of mines, which is a number that touches every square.
@
@     rule         mine side   safe side   unknown squares
@     one number   the number  -           next to it are mines
@                  -           the number  next to it are safe
@     two numbers  one         the other   (see pairs.s)
@     the count    -           the count   are all safe
@                  a number    the count   away from the number are safe
@                  the count   a number    away from the number are mines
@
@ A clue is a set of rows and a set of columns: one bit in each for a
@ number, none for nothing, and all for the count. So a finding travels in
@ r0-r3 and never goes through memory:
@
@       r0, r1  rows and columns of the mine side
@       r2, r3  rows and columns of the safe side
@
@ If the rule found nothing, r2 is NO_FINDING. The number at B3 is:
@
@       rows      0 0 0 1 0 0 ...       two rows of margin, A, B
@       columns   0 0 0 1 0 0 ...       one column of margin, 1, 2, 3

        .equ    NO_FINDING, 0
        .equ    EVERYWHERE, -1

@ Turn a spot into a clue.
        .macro  clue_at row_bit, column_bit, spot
        mov     \column_bit, #JUST_ONE
        lsr     \row_bit, \spot, #5     @ the row's number
        lsr     \row_bit, \column_bit, \row_bit @ its bit
        ror     \column_bit, \column_bit, \spot @ the column's bit
        .endm

@ Have find_pair look again at the numbers in some columns of a row, and
@ above and below it.
        .macro  compare_again row, columns, scratch
        .irp    offset, -ROW_SIZE, 0, ROW_SIZE
        ldr     \scratch, [\row, #COMPARED + \offset]
        bic     \scratch, \scratch, \columns @ no longer COMPARED
        str     \scratch, [\row, #COMPARED + \offset]
        .endr
        .endm

        .text

@ start_solving: make every square unknown, and readable once it is safe.
@   clobbers: r0-r3
@   reads:    rows, cols
@   writes:   POSSIBLE, CERTAIN, READABLE, COMPARED, unread_rows
all_columns     .req    r0
row             .req    r2
end             .req    r3
        .type   start_solving, %function
start_solving:
        ldr     r0, =rows
        ldm     r0, {r1, r2}            @ rows and cols
        mvn     r3, #0                  @ all 32 bits set
        mvn     r1, r3, lsr r1          @ `rows` bits, from the left
        lsr     r1, r1, #MARGIN         @ move them past the margin
        ldr     r0, =unread_rows
        str     r1, [r0]                @ every row is unread
        mvn     all_columns, r3, lsr r2 @ `cols` bits, from the left
        lsr     all_columns, all_columns, #1 @ columns count from 1

        mov     r1, #0
        board_rows row, end
start_next_row:
        strd    all_columns, r1, [row, #POSSIBLE] @ none is CERTAIN
        str     all_columns, [row, #READABLE] @ all may give a number
        str     r1, [row, #COMPARED]    @ no pair has been tried
        add     row, row, #ROW_SIZE     @ one row down
        cmp     row, end
        blo     start_next_row
        bx      lr
        forget  all_columns, row, end
        .size   start_solving, . - start_solving

@ settle: mark the mines and the safe squares of a finding.
@   in:       r0-r3  the finding
@   clobbers: r0-r3, r12
@   reads:    POSSIBLE, CERTAIN, COMPARED, unread_rows
@   writes:   POSSIBLE, CERTAIN, COMPARED, unread_rows
@
@ The two sets of rows slide left as we go down the board, so the current
@ row is always the sign bit. `asr #31` copies that over the whole word,
@ and makes a mask of it without a branch.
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
        .type   settle, %function
settle:
        push    {r4-r8, lr}
        spread  mine_rows               @ from the clues to the squares
        spread  mine_columns            @ that they touch
        spread  safe_rows
        spread  safe_columns
        orr     r4, mine_rows, safe_rows @ the rows of either side
        clz     r4, r4                  @ the first row that matters
        lsl     mine_rows, mine_rows, r4 @ bring it to the sign bit
        lsl     safe_rows, safe_rows, r4
        ldr     row, =planes
        add     row, row, r4, lsl #ROW_SHIFT @ the address of its words
        mov     nearby_rows, #WITHIN_ONE
        ror     nearby_rows, nearby_rows, r4 @ it and the rows next to it
        ldr     unread, =unread_rows
        ldr     unread, [unread]
settle_row:
        ldrd    possible, certain, [row, #POSSIBLE]
        and     mined, mine_columns, mine_rows, asr #31 @ the mine side
        and     changed, safe_columns, safe_rows, asr #31 @ the safe side
        eor     changed, changed, mined @ touched by one side only
        and     changed, changed, possible @ not known to be safe,
        bics    changed, changed, certain @ nor known to be a mine
        beq     settle_next_row         @ eq: nothing new in this row

        and     mined, mined, changed   @ the new mines
        orr     certain, certain, mined @ become CERTAIN
        bic     possible, possible, changed @ the rest are safe,
        orr     possible, possible, mined @ so only mines stay POSSIBLE
        strd    possible, certain, [row, #POSSIBLE]
        orr     unread, unread, nearby_rows @ read these rows again
        spread  changed                 @ the numbers next to a change
        compare_again row, changed, r12 @ must be compared again
settle_next_row:
        add     row, row, #ROW_SIZE     @ one row down
        ror     nearby_rows, nearby_rows, #1
        lsl     mine_rows, mine_rows, #1 @ its bit becomes the sign bit
        lsl     safe_rows, safe_rows, #1
        orrs    r12, mine_rows, safe_rows @ ne: some rows are left
        bne     settle_row
        ldr     r0, =unread_rows
        str     unread, [r0]
        pop     {r4-r8, pc}
        forget  mine_rows, mine_columns, safe_rows, safe_columns, possible, certain
        forget  row, nearby_rows, unread, mined, changed
        .size   settle, . - settle

        .ltorg
