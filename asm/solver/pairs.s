@ The second rule: two numbers that overlap.
@
@ Of a number's unknown neighbours, some are mines (its *need*) and the
@ rest are safe (its *spare*). The squares that A and B share hold at most
@ A's spare of safe squares, and at most B's need of mines. If there are
@ just spare + need of them, both are used up: A's other neighbours are
@ mines, and B's are safe. Every pattern of two numbers that players learn
@ is a case of this.
@
@       a b c d     The 2 needs two of a, b and c, and has one to spare.
@       . 2 1 .     The 1 needs one. They share 1 + 1 squares, b and c,
@                   so a is a mine and d is safe.

@ A number's *summary* is what the rule must know of it. It is true for as
@ long as the number is COMPARED. `summaries` has one for each spot:
@
@       byte  0                       4           6           8
@             |      UNKNOWN_SET      |   NEED    |   SPARE   |
        .equ    UNKNOWN_SET, 0          @ its unknown neighbours, as below
        .equ    NEED, 4                 @ a halfword
        .equ    SPARE, 6                @ a halfword
        .equ    SUMMARY_SHIFT, 3

@ To fit three rows of neighbours in one word, wind the board round it: a
@ square goes to bit WINDING * row + column, modulo 32. Far squares share
@ a bit. But the neighbours of two numbers that overlap lie within 5 x 5
@ squares, which all get different bits. So whichever way the two numbers
@ lie, a single `and` gives the squares that they share. Here the bits are
@ counted from the left, and from the corner of the 5 x 5:
@
@        0  1  2  3  4      A is at 6, and B is at 13.
@        5  A  7  8  9
@       10 11 12  B 14      bit       0     5     10    15
@       15 16 17 18 19      round A   11100 10100 11100 00000
@       20 21 22 23 24      round B   00000 00111 00101 00111
@                           and       00000 00100 00100 00000   7 and 12
        .equ    WINDING, 5

        .bss
        .balign 4
summaries:      .space  END_SPOT << SUMMARY_SHIFT

        .text

@ find_pair: find two numbers that together decide a square.
@   out:      r0-r3  a finding
@   clobbers: r12
@   reads:    rows, ACTIVE, COMPARED, summaries; as summarise
@   writes:   COMPARED, summaries
@
@ Call it only when find_singles finds nothing more.
@
@ A pair that said nothing goes on saying nothing until a neighbour of one
@ of them is decided. So try only the numbers that are not COMPARED, and
@ only against those that are: each pair meets once, when the later of the
@ two has its turn. With no finding, all ACTIVE are COMPARED.
row             .req    r4
end             .req    r5
row_spot        .req    r6
spot            .req    r7
        .type   find_pair, %function
find_pair:
        push    {r4-r8, lr}
        board_rows row, end
        mov     row_spot, #32 * MARGIN  @ the spot at the row's start
pair_next_number:
        ldr     r0, [row, #ACTIVE]
        ldr     r1, [row, #COMPARED]
        bics    r0, r0, r1              @ ACTIVE, but not yet COMPARED
        bne     pair_try                @ ne: this row has one
        add     row_spot, row_spot, #32 @ one row down
        add     row, row, #ROW_SIZE
        cmp     row, end
        blo     pair_next_number
        mov     r2, #NO_FINDING         @ every pair has been tried
        pop     {r4-r8, pc}

pair_try:
        clz     spot, r0                @ the first one's column
        add     spot, row_spot, spot    @ from a column to a spot
        mov     r0, spot
        bl      summarise               @ r0-r2 = its summary
        mov     r3, spot
        bl      find_partner
        cmp     r2, #NO_FINDING
        popne   {r4-r8, pc}             @ ne: r0-r3 are a finding
        mov     r0, #JUST_ONE
        ldr     r1, [row, #COMPARED]
        orr     r1, r1, r0, ror spot    @ mark it as COMPARED
        str     r1, [row, #COMPARED]
        b       pair_next_number
        forget  row, end, row_spot, spot
        .size   find_pair, . - find_pair

@ summarise: work out the summary of a number, and store it.
@   in:       r0  its spot
@   out:      r0  its unknown neighbours
@             r1  its need
@             r2  its spare
@   clobbers: r3, r12
@   reads:    POSSIBLE, CERTAIN, ONES, TWOS, FOURS, EIGHTS
@   writes:   summaries
certain         .req    r1
possible        .req    r2
number          .req    r3
spot            .req    r6
row             .req    r12
columns         .req    lr
        .type   summarise, %function
summarise:
        push    {r4-r6, lr}
        mov     spot, r0
        locate  row, columns, spot, WITHIN_ONE @ three columns
        ldrd    r4, r5, [row, #POSSIBLE + ROW_SIZE] @ the row below
        and     possible, r4, columns   @ keep only the neighbours
        and     certain, r5, columns
        .irp    offset, 0, -ROW_SIZE
        ldrd    r4, r5, [row, #POSSIBLE + \offset] @ this row, then above
        and     r4, r4, columns
        and     r5, r5, columns
        orr     possible, r4, possible, ror #WINDING @ wind one row
        orr     certain, r5, certain, ror #WINDING
        .endr
        lsr     r4, spot, #5            @ the row's number
        add     r4, r4, r4, lsl #2      @ WINDING * row
        eor     r0, possible, certain   @ the unknown neighbours,
        ror     r0, r0, r4              @ wound to their own bits

@ Shift the square's bit out of each digit's plane into the carry, and
@ from there into `number`.
        and     r5, spot, #31           @ the column
        add     r5, r5, #1              @ one more pushes its bit out
        mov     number, #0
        .irp    digit, EIGHTS, FOURS, TWOS, ONES
        ldr     r4, [row, #\digit]
        lsls    r4, r4, r5              @ carry = this digit
        adc     number, number, number  @ number * 2 + carry
        .endr

        count_bits certain, r4, r5      @ known mines next to it
        count_bits possible, r4, r5     @ those, and the unknown ones
        sub     r1, number, certain     @ need: mines still to find
        sub     r2, possible, number    @ spare: safe ones to find
        ldr     r3, =summaries
        add     r3, r3, spot, lsl #SUMMARY_SHIFT @ its summary
        str     r0, [r3, #UNKNOWN_SET]
        strh    r1, [r3, #NEED]
        strh    r2, [r3, #SPARE]
        pop     {r4-r6, pc}
        forget  certain, possible, number, spot, row, columns
        .size   summarise, . - summarise

@ find_partner: try a number with each COMPARED one within two squares.
@   in:       r0-r2  its summary, as summarise gives it
@             r3  its spot
@   out:      r0-r3  a finding
@   clobbers: r12
@   reads:    COMPARED, summaries
unknown_set     .req    r0
need            .req    r1
spare           .req    r2
spot            .req    r3
row_spot        .req    r4
partners        .req    r5              @ those of this row still to try
other           .req    r6
summary         .req    r7
shared          .req    r8
        .type   find_partner, %function
find_partner:
        push    {r4-r8, lr}
        bic     row_spot, spot, #31     @ the spot at the row's start
        sub     row_spot, row_spot, #3 * 32 @ so as to begin two rows up
partner_next_row:
        add     row_spot, row_spot, #32 @ one row down
        sub     r12, row_spot, spot
        cmp     r12, #2 * 32            @ gt: three rows below ours
        bgt     partner_none
        ldr     r12, =planes + COMPARED
        ldr     partners, [r12, row_spot, lsl #ROW_SHIFT - 5] @ its row
        mov     r12, #WITHIN_TWO
        and     partners, partners, r12, ror spot @ five columns
partner_next:
        cmp     partners, #0            @ any left in this row?
        beq     partner_next_row
        clz     other, partners         @ the first one's column
        mov     r12, #JUST_ONE
        bic     partners, partners, r12, lsr other @ take it out
        add     other, row_spot, other  @ from a column to a spot
        ldr     summary, =summaries
        ldr     r12, [summary, other, lsl #SUMMARY_SHIFT]! @ r12: its set

@ The first rule has taken every number with no need or no spare, so it
@ takes two shared squares to say anything. Taking 1 from a word clears
@ its lowest bit, which shows whether it has a second.
        and     shared, unknown_set, r12 @ unknown to both
        sub     lr, shared, #1
        tst     lr, shared              @ ne: at least two squares
        cmpne   unknown_set, r12        @ ne: and the sets differ
        beq     partner_next            @ eq: this pair says nothing

        count_bits shared, r12, lr      @ now it is how many they share
        ldrh    r12, [summary, #NEED]
        add     r12, r12, spare         @ its need + our spare
        cmp     r12, shared             @ eq: our other squares are mines
        beq     partner_is_safe_side
        ldrh    r12, [summary, #SPARE]
        add     r12, r12, need          @ its spare + our need
        cmp     r12, shared             @ eq: its other squares are mines
        bne     partner_next
        clue_at r0, r1, other           @ it is the mine side,
        mov     other, spot             @ and we are the safe side
        b       partner_found
partner_is_safe_side:
        clue_at r0, r1, spot            @ we are the mine side
partner_found:
        clue_at r2, r3, other           @ the safe side
        pop     {r4-r8, pc}
partner_none:
        mov     r2, #NO_FINDING
        pop     {r4-r8, pc}
        forget  unknown_set, need, spare, spot, row_spot, partners, other, summary, shared
        .size   find_partner, . - find_partner

        .ltorg
