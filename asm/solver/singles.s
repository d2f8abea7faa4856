@ The first rule: one number at a time, though we take a whole row of them
@ at once.
@
@ A number that equals the count of POSSIBLE squares round it needs them
@ all: they are mines. A number that equals the count of CERTAIN squares
@ round it has enough: the others are safe.
@
@       . M ?       The 1 has three POSSIBLE neighbours, and one of them
@       . 1 ?       is CERTAIN. That is enough, so both ? are safe.

@ Compare four digits with those of the row's numbers. `ones` is left set
@ where they differ.
        .macro  compare_numbers row, ones, twos, fours, eights, scratch
        ldr     \scratch, [\row, #ONES]
        eor     \ones, \ones, \scratch  @ set where this digit differs
        ldr     \scratch, [\row, #TWOS]
        eor     \twos, \twos, \scratch
        ldr     \scratch, [\row, #FOURS]
        eor     \fours, \fours, \scratch
        ldr     \scratch, [\row, #EIGHTS]
        eor     \eights, \eights, \scratch
        orr     \ones, \ones, \twos     @ set where any digit differs
        orr     \ones, \ones, \fours
        orr     \ones, \ones, \eights
        .endm

        .text

@ find_singles: find a row with numbers that decide squares on their own.
@   out:      r0-r3  a finding, which may have any number of columns on
@             each side
@   clobbers: r12
@   reads:    POSSIBLE, CERTAIN, READABLE, ONES, TWOS, FOURS, EIGHTS,
@             unread_rows
@   writes:   ACTIVE, unread_rows
@
@ Only the rows in `unread_rows` are tried. When there is no finding,
@ ACTIVE is up to date.
row_bit         .req    r0
active          .req    r3
possible_above  .req    r4
certain_above   .req    r5
possible_here   .req    r6
certain_here    .req    r7
possible_below  .req    r8
certain_below   .req    r9
unread          .req    r10
row             .req    lr
        .type   find_singles, %function
find_singles:
        push    {r4-r10, lr}
        ldr     unread, =unread_rows
        ldr     unread, [unread]        @ rows that may say something new
singles_next_row:
        movs    r2, unread              @ eq: none; r2 is NO_FINDING
        beq     singles_done
        clz     r1, unread              @ the first of those rows
        mov     row_bit, #JUST_ONE
        lsr     row_bit, row_bit, r1    @ its bit
        bic     unread, unread, row_bit @ it is read now
        ldr     row, =planes
        add     row, row, r1, lsl #ROW_SHIFT @ the address of its words
        ldrd    possible_above, certain_above, [row, #POSSIBLE - ROW_SIZE]
        ldrd    possible_here, certain_here, [row, #POSSIBLE]
        ldrd    possible_below, certain_below, [row, #POSSIBLE + ROW_SIZE]

@ Many rows are finished, or not yet reached. Find that out before doing
@ any sums.
        eor     active, possible_above, certain_above @ unknown, above
        eor     r1, possible_here, certain_here @ unknown, here
        orr     active, active, r1
        eor     r1, possible_below, certain_below @ unknown, below
        orr     active, active, r1      @ unknown in any of the three
        spread  active                  @ next to an unknown square
        ldr     r1, [row, #READABLE]
        bic     r1, r1, possible_here   @ the numbers that we know
        ands    active, active, r1      @ those with an unknown neighbour
        str     active, [row, #ACTIVE]
        beq     singles_next_row        @ eq: there is none in this row

@ Count the POSSIBLE squares round each square, and then the CERTAIN ones.
@ `possible_above` and `certain_above` end up with a 0 wherever that count
@ equals the number.
        count_around possible_above, possible_here, possible_below, r2, r12
        compare_numbers row, possible_above, possible_here, possible_below, r2, r12
        count_around certain_above, certain_here, certain_below, r2, r12
        compare_numbers row, certain_above, certain_here, certain_below, r2, r12
        bic     r1, active, possible_above @ equal: the rest are mines
        bic     r3, active, certain_above @ equal: the rest are safe
        orrs    r2, r1, r3              @ eq: neither, in any column
        beq     singles_next_row
        mov     r2, row_bit             @ both sides are in this row
singles_done:
        ldr     r12, =unread_rows
        str     unread, [r12]           @ the rows that are still unread
        pop     {r4-r10, pc}
        forget  row_bit, active, possible_above, certain_above, possible_here, certain_here
        forget  possible_below, certain_below, unread, row
        .size   find_singles, . - find_singles

        .ltorg
