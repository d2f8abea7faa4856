@ The solver: the advanced chapter. It gives hints, and deals boards that need no guess.
@
@ The rules look at one byte at a time, which is easy to follow. Dealing solves a whole board
@ several times over, so the solver gives each square one bit instead. A row of squares then fits
@ a register, and one instruction does the work of thirty. Bits run from the left, as squares do,
@ so a word written in binary looks like its row, and `clz` finds the first square in it:
@
@       clz     0   1   2   3  ...  30  31
@       column  -   1   2   3  ...  30  -       the bit at each end is always zero
@
@ One fact about every square, a word for each row, is a *plane*. The words of a row lie side by
@ side, so one pointer reaches all of them, and those of the rows above and below as well.
@ Two empty rows lie above the board and more below it. With those margins nothing needs to test
@ for an edge. A square's *spot* is 32 * row + column, margins counted: A1 is spot 65.

@ What the player knows. The three rules of deduction read nothing else of the board.
@ A square that is POSSIBLE but not CERTAIN is *unknown*.
        .equ    POSSIBLE, 0             @ not known to be safe
        .equ    CERTAIN, 4              @ known to be a mine; next to POSSIBLE, for `ldrd`
        .equ    READABLE, 8             @ once it is known to be safe, its number may be used
        .equ    ONES, 12                @ the numbers, in binary: a plane for each digit
        .equ    TWOS, 16
        .equ    FOURS, 20
        .equ    EIGHTS, 24

@ What the rules remember, to save doing anything twice.
        .equ    ACTIVE, 28              @ a number that has unknown neighbours
        .equ    COMPARED, 32            @ find_pair has tried it, and nothing near has changed

@ The dealer's and the hint's own planes are named in their files.
        .equ    DEALER_PLANES, 36
        .equ    HINT_PLANES, 56

        .equ    ROW_SHIFT, 6
        .equ    ROW_SIZE, 1 << ROW_SHIFT
        .equ    MARGIN, 2
        .equ    FIRST_SPOT, 32 * MARGIN + 1
        .equ    END_SPOT, 32 * (MARGIN + MAX_ROWS)
        .equ    NO_SPOT, 0

@ Masks for column 0, or for row 0 in a set of rows. `ror` moves them to any other, and since it
@ turns modulo 32, a spot serves as its own column number.
        .equ    JUST_ONE, 0x80000000
        .equ    WITHIN_ONE, 0xc0000001
        .equ    WITHIN_TWO, 0xe0000003

        .bss
        .balign 8
planes:         .space  32 * ROW_SIZE
unread_rows:    .space  4               @ a bit for each row whose numbers may say something new

@ The steps below are macros because they run in the innermost loops, where a call and the
@ registers saved for it would cost more than the work.

@ Point `row` at the words of the board's first row, and `end` just past those of its last.
        .macro  board_rows row, end
        ldr     \row, =planes + MARGIN * ROW_SIZE
        ldr     \end, =rows
        ldr     \end, [\end]
        add     \end, \row, \end, lsl #ROW_SHIFT
        .endm

@ Point `row` at the words of a spot's row, and turn `mask` to its column.
        .macro  locate row, bits, spot, mask=JUST_ONE
        ldr     \row, =planes
        lsr     \bits, \spot, #5
        add     \row, \row, \bits, lsl #ROW_SHIFT
        mov     \bits, #\mask
        ror     \bits, \bits, \spot
        .endm

@ Set the bit on either side of each bit that is set.
        .macro  spread bits
        orr     \bits, \bits, \bits, lsl #1
        orr     \bits, \bits, \bits, lsr #1
        .endm

@ Replace a word by the number of its bits that are set: add them in twos, fours, eights and so
@ on, every group at once. There is no loop, and so no branch to wait for.
        .macro  count_bits bits, mask, scratch
        ldr     \mask, =0x55555555
        and     \scratch, \mask, \bits, lsr #1
        sub     \bits, \bits, \scratch
        ldr     \mask, =0x33333333
        and     \scratch, \mask, \bits, lsr #2
        and     \bits, \bits, \mask
        add     \bits, \bits, \scratch
        ldr     \mask, =0x0f0f0f0f
        add     \bits, \bits, \bits, lsr #4
        and     \bits, \bits, \mask
        add     \bits, \bits, \bits, lsl #8
        add     \bits, \bits, \bits, lsl #16
        lsr     \bits, \bits, #24
        .endm

@ Add each bit to the one on either side. This is a hardware adder, 32 times over: `sum` is set
@ where an odd number of the three are, and `bits` becomes the carry, set where two or more are.
        .macro  add_across sum, bits, scratch
        eor     \sum, \bits, \bits, lsl #1
        and     \scratch, \sum, \bits, lsr #1
        eor     \sum, \sum, \bits, lsr #1
        and     \bits, \bits, \bits, lsl #1
        orr     \bits, \bits, \scratch
        .endm

@ Count the set bits in the 3 x 3 block round every square of a row. The row above, the row itself
@ and the row below come in `ones`, `twos` and `fours`; the four digits of the counts go out.
@ Add the columns first. That gives two digits, and each of those is then added across.
        .macro  count_around ones, twos, fours, eights, scratch
        eor     \scratch, \ones, \fours
        and     \fours, \ones, \fours
        and     \ones, \scratch, \twos
        orr     \fours, \fours, \ones           @ the high digit of each column's sum
        eor     \twos, \scratch, \twos          @ and the low one
        add_across \ones, \twos, \scratch
        add_across \eights, \fours, \scratch    @ for now `eights` holds a second lot of twos
        and     \scratch, \twos, \eights
        eor     \twos, \twos, \eights
        and     \eights, \fours, \scratch
        eor     \fours, \fours, \scratch
        .endm

        .text

@ spot_of: turn the index of a square into its spot.
@   in:       r0  the index
@   out:      r0  the spot
@   clobbers: r1-r2
spot_of:
        push    {r4, lr}
        ldr     r1, =cols
        ldr     r1, [r1]
        bl      divide
        add     r0, r1, r0, lsl #5
        add     r0, r0, #FIRST_SPOT
        pop     {r4, pc}

@ square_at: turn a spot into the index of its square.
@   in:       r0  the spot
@   out:      r0  the index
@   clobbers: r1-r2
square_at:
        sub     r0, r0, #FIRST_SPOT
        and     r1, r0, #31
        lsr     r0, r0, #5
        ldr     r2, =cols
        ldr     r2, [r2]
        mla     r0, r2, r0, r1
        bx      lr

@ next_spot: find the next square of a plane, in reading order.
@   in:       r0  the spot to go on from, or NO_SPOT for the first
@             r1  the plane
@   out:      r0  the spot, or NO_SPOT if there are no more
@   clobbers: r1-r3
ahead           .req    r3              @ the columns of this row that are still to come
next_spot:
        ldr     r2, =planes
        add     r1, r2, r1
        and     r2, r0, #31
        mvn     ahead, #JUST_ONE
        lsr     ahead, ahead, r2
        bic     r0, r0, #31
spot_next_row:
        ldr     r2, [r1, r0, lsl #ROW_SHIFT - 5]
        ands    r2, r2, ahead
        bne     spot_found
        mvn     ahead, #0
        add     r0, r0, #32
        cmp     r0, #END_SPOT
        blo     spot_next_row
        mov     r0, #NO_SPOT
        bx      lr
spot_found:
        clz     r2, r2
        add     r0, r0, r2
        bx      lr
        forget  ahead

@ count_plane: count the squares of a plane.
@   in:       r0  the plane
@   out:      r0  how many
@   clobbers: r1-r3, r12
total           .req    r0
row             .req    r4
end             .req    r12
count_plane:
        push    {r4, lr}
        board_rows row, end
        add     row, row, r0
        mov     total, #0
plane_next_row:
        ldr     r1, [row], #ROW_SIZE
        count_bits r1, r2, r3
        add     total, total, r1
        cmp     row, end
        blo     plane_next_row
        pop     {r4, pc}
        forget  total, row, end

        .ltorg
