@ The second rule: two numbers that overlap.
@
@ Of a number's unknown neighbours, some are mines (its *need*) and the rest are safe (its
@ *spare*). The squares that A and B share hold at most A's spare of safe squares, and at most B's
@ need of mines. If there are just spare + need of them, both are used up: A's other neighbours
@ are mines, and B's are safe. Every pattern of two numbers that players learn is a case of this.
@
@       a b c d         The 2 needs two of a, b and c, and has one to spare. The 1 needs one.
@       . 2 1 .         They share 1 + 1 squares, so a is a mine and d is safe.

@ What the rule must know of a number. It holds for as long as the number is COMPARED.
        .equ    UNKNOWN_SET, 0          @ a word: its unknown neighbours, wound as below
        .equ    NEED, 4                 @ a halfword
        .equ    SPARE, 6                @ a halfword
        .equ    SUMMARY_SHIFT, 3

@ To fit three rows of neighbours in one word, wind the board round it: a square goes to bit
@ WINDING * row + column, modulo 32. Far squares share a bit. But the neighbours of two numbers
@ that overlap lie within 5 x 5 squares, which all get different bits. So whichever way the two
@ numbers lie, a single `and` gives the squares that they share.
        .equ    WINDING, 5

        .bss
        .balign 4
summaries:      .space  END_SPOT << SUMMARY_SHIFT

        .text

@ find_pair: find two numbers that decide a square. find_singles must have run out first.
@   out:      r0-r3  a finding
@   clobbers: r12
@
@ A pair that said nothing goes on saying nothing until a neighbour of one of them is decided.
@ So try only the numbers that are not COMPARED, and only against those that are: each pair
@ meets once, when the later of the two has its turn. With no finding, all ACTIVE are COMPARED.
row             .req    r4
end             .req    r5
row_spot        .req    r6
spot            .req    r7
find_pair:
        push    {r4-r8, lr}
        board_rows row, end
        mov     row_spot, #32 * MARGIN
pair_next_number:
        ldr     r0, [row, #ACTIVE]
        ldr     r1, [row, #COMPARED]
        bics    r0, r0, r1
        bne     pair_try
        add     row_spot, row_spot, #32
        add     row, row, #ROW_SIZE
        cmp     row, end
        blo     pair_next_number
        mov     r2, #NO_FINDING
        pop     {r4-r8, pc}

pair_try:
        clz     spot, r0
        add     spot, row_spot, spot
        mov     r0, spot
        bl      summarise
        mov     r3, spot
        bl      find_partner
        cmp     r2, #NO_FINDING
        popne   {r4-r8, pc}
        mov     r0, #JUST_ONE
        ldr     r1, [row, #COMPARED]
        orr     r1, r1, r0, ror spot
        str     r1, [row, #COMPARED]
        b       pair_next_number
        forget  row, end, row_spot, spot

@ summarise: work out the summary of a number, and store it.
@   in:       r0  its spot
@   out:      r0  its unknown neighbours
@             r1  its need
@             r2  its spare
@   clobbers: r3, r12
certain         .req    r1
possible        .req    r2
number          .req    r3
spot            .req    r6
row             .req    r12
columns         .req    lr
summarise:
        push    {r4-r6, lr}
        mov     spot, r0
        locate  row, columns, spot, WITHIN_ONE
        ldrd    r4, r5, [row, #POSSIBLE + ROW_SIZE]
        and     possible, r4, columns
        and     certain, r5, columns
        .irp    offset, 0, -ROW_SIZE
        ldrd    r4, r5, [row, #POSSIBLE + \offset]
        and     r4, r4, columns
        and     r5, r5, columns
        orr     possible, r4, possible, ror #WINDING
        orr     certain, r5, certain, ror #WINDING
        .endr
        lsr     r4, spot, #5
        add     r4, r4, r4, lsl #2      @ WINDING * row
        eor     r0, possible, certain
        ror     r0, r0, r4

@ Shift the square's bit out of each digit's plane into the carry, and from there into `number`.
        and     r5, spot, #31
        add     r5, r5, #1
        mov     number, #0
        .irp    digit, EIGHTS, FOURS, TWOS, ONES
        ldr     r4, [row, #\digit]
        lsls    r4, r4, r5
        adc     number, number, number
        .endr

        count_bits certain, r4, r5
        count_bits possible, r4, r5
        sub     r1, number, certain
        sub     r2, possible, number
        ldr     r3, =summaries
        add     r3, r3, spot, lsl #SUMMARY_SHIFT
        str     r0, [r3, #UNKNOWN_SET]
        strh    r1, [r3, #NEED]
        strh    r2, [r3, #SPARE]
        pop     {r4-r6, pc}
        forget  certain, possible, number, spot, row, columns

@ find_partner: try a number against each COMPARED number within two squares of it.
@   in:       r0-r2  its summary, as summarise gives it
@             r3  its spot
@   out:      r0-r3  a finding
@   clobbers: r12
unknown_set     .req    r0
need            .req    r1
spare           .req    r2
spot            .req    r3
row_spot        .req    r4
partners        .req    r5              @ those in this row that are still to be tried
other           .req    r6
summary         .req    r7
shared          .req    r8
find_partner:
        push    {r4-r8, lr}
        bic     row_spot, spot, #31
        sub     row_spot, row_spot, #3 * 32
partner_next_row:
        add     row_spot, row_spot, #32
        sub     r12, row_spot, spot
        cmp     r12, #2 * 32            @ gt: three rows down
        bgt     partner_none
        ldr     r12, =planes + COMPARED
        ldr     partners, [r12, row_spot, lsl #ROW_SHIFT - 5]
        mov     r12, #WITHIN_TWO
        and     partners, partners, r12, ror spot
partner_next:
        cmp     partners, #0
        beq     partner_next_row
        clz     other, partners
        mov     r12, #JUST_ONE
        bic     partners, partners, r12, lsr other
        add     other, row_spot, other
        ldr     summary, =summaries
        ldr     r12, [summary, other, lsl #SUMMARY_SHIFT]!

@ The first rule has taken every number with no need or no spare, so it takes two shared squares
@ to say anything. Taking 1 from a word clears its lowest bit, which shows whether it has a second.
        and     shared, unknown_set, r12
        sub     lr, shared, #1
        tst     lr, shared
        cmpne   unknown_set, r12        @ eq: too few, or neither has a square of its own
        beq     partner_next

        count_bits shared, r12, lr
        ldrh    r12, [summary, #NEED]
        add     r12, r12, spare
        cmp     r12, shared
        beq     partner_is_safe_side
        ldrh    r12, [summary, #SPARE]
        add     r12, r12, need
        cmp     r12, shared
        bne     partner_next
        clue_at r0, r1, other
        mov     other, spot
        b       partner_found
partner_is_safe_side:
        clue_at r0, r1, spot
partner_found:
        clue_at r2, r3, other
        pop     {r4-r8, pc}
partner_none:
        mov     r2, #NO_FINDING
        pop     {r4-r8, pc}
        forget  unknown_set, need, spare, spot, row_spot, partners, other, summary, shared

        .ltorg
