@ The solver: the advanced chapter. It gives hints, and deals boards that
@ need no guess.
@
@ The game gives each square a byte, which is easy to follow. Dealing
@ solves a whole board several times over, so the solver gives each square
@ one bit instead. A row of squares then fits a register, and one
@ instruction does the work of thirty. Bits run from the left, as squares
@ do, so a word written in binary looks like its row, and `clz` finds the
@ first square in it:
@
@       clz     0   1   2   3  ...  30  31
@       column  -   1   2   3  ...  30  -     both end bits are always 0
@
@ One fact about every square, a word for each row, is a *plane*. The
@ words of a row lie side by side, so one pointer reaches all of them, and
@ those of the rows above and below as well. Two empty rows lie above the
@ board and more below it. With those margins nothing needs to test for an
@ edge. A square's *spot* is 32 * row + column, margins counted: A1 is
@ spot 65.
@
@                     POSSIBLE  CERTAIN  READABLE  ONES  ...    spots
@                     +0        +4       +8        +12
@       planes        0         0        0         0            margin
@       planes + 64   0         0        0         0            margin
@       planes + 128  row A     row A    row A     row A        65, 66...
@       planes + 192  row B     row B    row B     row B        97, 98...
@
@ A plane is a column of this picture, and is named by its offset. Here is
@ one row, with a known mine (M), three numbers and two unknown squares:
@
@       the row       M 1 2 3 ? ?
@       POSSIBLE    0 1 0 0 0 1 1 0 ...
@       CERTAIN     0 1 0 0 0 0 0 0 ...
@       ONES        0 0 1 0 1 0 0 0 ...     3 is 11 in binary, so its
@       TWOS        0 0 0 1 1 0 0 0 ...     bit is set in both

@ What the player knows. The three rules of deduction read nothing else of
@ the board. A square that is POSSIBLE but not CERTAIN is *unknown*. Those
@ two planes lie side by side, so that one `ldrd` loads both.
        .equ    POSSIBLE, 0             @ not known to be safe
        .equ    CERTAIN, 4              @ known to be a mine
        .equ    READABLE, 8             @ if safe, its number may be used
        .equ    ONES, 12                @ the numbers' four binary digits
        .equ    TWOS, 16
        .equ    FOURS, 20
        .equ    EIGHTS, 24

@ What the rules remember, to save doing anything twice.
        .equ    ACTIVE, 28              @ a number with unknown neighbours
        .equ    COMPARED, 32            @ find_pair need not try it again

@ The dealer's and the hint's own planes are named in their files.
        .equ    DEALER_PLANES, 36
        .equ    HINT_PLANES, 56

        .equ    ROW_SHIFT, 6
        .equ    ROW_SIZE, 1 << ROW_SHIFT
        .equ    MARGIN, 2
        .equ    FIRST_SPOT, 32 * MARGIN + 1
        .equ    END_SPOT, 32 * (MARGIN + MAX_ROWS)
        .equ    NO_SPOT, 0

@ Masks for column 0, or for row 0 in a set of rows. `ror` moves them to
@ any other, and since it turns modulo 32, a spot serves as its own column
@ number.
@
@       JUST_ONE   ror 3     0 0 0 1 0 0 0 ...
@       WITHIN_ONE ror 3     0 0 1 1 1 0 0 ...
@       WITHIN_TWO ror 3     0 1 1 1 1 1 0 ...
        .equ    JUST_ONE, 0x80000000
        .equ    WITHIN_ONE, 0xc0000001
        .equ    WITHIN_TWO, 0xe0000003

        .bss
        .balign 8
planes:         .space  32 * ROW_SIZE

@ A bit for each row whose numbers may say something new.
unread_rows:    .space  4

@ The steps below are macros because they run in the innermost loops,
@ where a call and the registers saved for it would cost more than the
@ work.

@ Point `row` at the words of the board's first row, and `end` just past
@ those of its last.
        .macro  board_rows row, end
        ldr     \row, =planes + MARGIN * ROW_SIZE @ skip the empty rows
        ldr     \end, =rows
        ldr     \end, [\end]
        add     \end, \row, \end, lsl #ROW_SHIFT @ + rows * ROW_SIZE
        .endm

@ Point `row` at the words of a spot's row, and turn `mask` to its column.
        .macro  locate row, bits, spot, mask=JUST_ONE
        ldr     \row, =planes
        lsr     \bits, \spot, #5        @ spot / 32 is the row
        add     \row, \row, \bits, lsl #ROW_SHIFT @ its words
        mov     \bits, #\mask           @ the mask for column 0,
        ror     \bits, \bits, \spot     @ turned to the spot's column
        .endm

@ Set the bit on either side of each bit that is set.
        .macro  spread bits
        orr     \bits, \bits, \bits, lsl #1 @ the bit to the left,
        orr     \bits, \bits, \bits, lsr #1 @ and the bit to the right
        .endm

@ Replace a word by the number of its bits that are set: add them in twos,
@ fours, eights and so on, every group at once. There is no loop, and so
@ no branch to wait for.
        .macro  count_bits bits, mask, scratch
        ldr     \mask, =0x55555555      @ every other bit
        and     \scratch, \mask, \bits, lsr #1
        sub     \bits, \bits, \scratch  @ 16 counts of 2 bits each
        ldr     \mask, =0x33333333      @ every other pair
        and     \scratch, \mask, \bits, lsr #2
        and     \bits, \bits, \mask
        add     \bits, \bits, \scratch  @ 8 counts of 4 bits each
        ldr     \mask, =0x0f0f0f0f      @ every other group of 4
        add     \bits, \bits, \bits, lsr #4
        and     \bits, \bits, \mask     @ 4 counts of 8 bits each
        add     \bits, \bits, \bits, lsl #8 @ add all four bytes
        add     \bits, \bits, \bits, lsl #16 @ into the top one,
        lsr     \bits, \bits, #24       @ and bring it down
        .endm

@ Add each bit to the one on either side. This is a hardware adder, 32
@ times over: `sum` is set where an odd number of the three are, and
@ `bits` becomes the carry, set where two or more are.
@
@       bits, before    0 1 1 1 0 1 0
@       the totals      1 2 3 2 2 1 1
@       sum             1 0 1 0 0 1 1
@       bits, after     0 1 1 1 1 0 0
        .macro  add_across sum, bits, scratch
        eor     \sum, \bits, \bits, lsl #1 @ self + right
        and     \scratch, \sum, \bits, lsr #1 @ carry from adding left
        eor     \sum, \sum, \bits, lsr #1 @ self + right + left
        and     \bits, \bits, \bits, lsl #1 @ carry from self + right
        orr     \bits, \bits, \scratch  @ either carry
        .endm

@ Count the set bits in the 3 x 3 block round every square of a row. The
@ row above, the row itself and the row below come in `ones`, `twos` and
@ `fours`; the four digits of the counts go out. Add the columns first.
@ That gives two digits, and each of those is then added across.
        .macro  count_around ones, twos, fours, eights, scratch
        eor     \scratch, \ones, \fours @ above + below
        and     \fours, \ones, \fours   @ the carry from that
        and     \ones, \scratch, \twos  @ carry from the middle
        orr     \fours, \fours, \ones   @ column sums: high digit
        eor     \twos, \scratch, \twos  @ column sums: low digit
        add_across \ones, \twos, \scratch @ ones, and some twos
        add_across \eights, \fours, \scratch @ more twos, fours
        and     \scratch, \twos, \eights @ add both sets of twos
        eor     \twos, \twos, \eights
        and     \eights, \fours, \scratch @ add their carry to fours
        eor     \fours, \fours, \scratch
        .endm

        .text

@ spot_of: turn the index of a square into its spot.
@   in:       r0  the index
@   out:      r0  the spot
@   clobbers: r1-r2
@   reads:    cols
        .type   spot_of, %function
spot_of:
        push    {r4, lr}
        ldr     r1, =cols
        ldr     r1, [r1]
        bl      divide                  @ r0 = row; r1 = column
        add     r0, r1, r0, lsl #5      @ 32 * row + column
        add     r0, r0, #FIRST_SPOT     @ add the margins
        pop     {r4, pc}
        .size   spot_of, . - spot_of

@ square_at: turn a spot into the index of its square.
@   in:       r0  the spot
@   out:      r0  the index
@   clobbers: r1-r2
@   reads:    cols
        .type   square_at, %function
square_at:
        sub     r0, r0, #FIRST_SPOT     @ take off the margins
        and     r1, r0, #31             @ the column: spot % 32
        lsr     r0, r0, #5              @ the row: spot / 32
        ldr     r2, =cols
        ldr     r2, [r2]
        mla     r0, r2, r0, r1          @ row * cols + column
        bx      lr
        .size   square_at, . - square_at

@ next_spot: find the next square of a plane, in reading order.
@   in:       r0  the spot to go on from, or NO_SPOT for the first
@             r1  the plane
@   out:      r0  the spot, or NO_SPOT if there are no more
@   clobbers: r1-r3
@   reads:    the plane
ahead           .req    r3              @ the columns still to come
        .type   next_spot, %function
next_spot:
        ldr     r2, =planes
        add     r1, r2, r1              @ this plane's word in row 0
        and     r2, r0, #31             @ the spot's column
        mvn     ahead, #JUST_ONE        @ every column after column 0
        lsr     ahead, ahead, r2        @ every column after the spot's
        bic     r0, r0, #31             @ the spot at the row's start
spot_next_row:
        ldr     r2, [r1, r0, lsl #ROW_SHIFT - 5] @ this row's word
        ands    r2, r2, ahead           @ ne: it has a square ahead
        bne     spot_found
        mvn     ahead, #0               @ later rows count in full
        add     r0, r0, #32             @ one row down
        cmp     r0, #END_SPOT
        blo     spot_next_row
        mov     r0, #NO_SPOT
        bx      lr
spot_found:
        clz     r2, r2                  @ the column of the first one
        add     r0, r0, r2              @ from a column to a spot
        bx      lr
        forget  ahead
        .size   next_spot, . - next_spot

@ count_plane: count the squares of a plane.
@   in:       r0  the plane
@   out:      r0  how many
@   clobbers: r1-r3, r12
@   reads:    the plane, rows
total           .req    r0
row             .req    r4
end             .req    r12
        .type   count_plane, %function
count_plane:
        push    {r4, lr}
        board_rows row, end
        add     row, row, r0            @ this plane's word in the row
        mov     total, #0
plane_next_row:
        ldr     r1, [row], #ROW_SIZE    @ take it, and go one row down
        count_bits r1, r2, r3           @ r1 = the squares in this row
        add     total, total, r1
        cmp     row, end                @ lo: there are more rows
        blo     plane_next_row
        pop     {r4, pc}
        forget  total, row, end
        .size   count_plane, . - count_plane

        .ltorg
