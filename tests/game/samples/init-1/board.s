@ The board: how a game lies in memory, and how to get from a square to its neighbours.
@
@ A square is known by its index, row * cols + column, with both counted from 0. On 8 x 8:
@
@            1   2   3       8
@       A    0   1   2  ...  7          A8 and B1 are next to each other in memory, but not on
@       B    8   9  10  ... 15          the board. To forget that is the classic bug.
@
@ `cells` has one byte for each square:
@
@       bit    7       6       5       4       3  2  1  0
@            SHOWN   FLAG    OPEN    MINE    mines next to it

        .equ    CELL_COUNT, 0x0f
        .equ    CELL_MINE,  0x10
        .equ    CELL_OPEN,  0x20        @ the player has revealed it
        .equ    CELL_FLAG,  0x40
        .equ    CELL_SHOWN, 0x80        @ the end of the game has given it away

        .equ    MAX_ROWS, 26
        .equ    MAX_COLS, 30
        .equ    MAX_SQUARES, MAX_ROWS * MAX_COLS
        .equ    NO_SQUARE, -1

        .equ    RULES_MODERN, 0
        .equ    RULES_ORIGINAL, 1

        .equ    STATE_PLAYING, 0
        .equ    STATE_WON, 1
        .equ    STATE_LOST, 2

        .data
        .balign 4
rows:           .word   8               @ set_level stores these three at once
cols:           .word   8
mines:          .word   8
rules:          .word   RULES_MODERN
no_guess:       .word   0               @ 1 for a board that deduction can finish

        .bss
        .balign 4
squares:        .space  4               @ rows * cols
state:          .space  4
mines_laid:     .space  4               @ 1 once the mines are on the board
flags:          .space  4               @ how many are planted
squares_left:   .space  4               @ safe squares that are still covered
cells:          .space  MAX_SQUARES

@ The way from a square to each of its neighbours: rows down, columns right.
        .section .rodata
directions:     .byte   -1, -1,   -1, 0,   -1, 1
                .byte    0, -1,             0, 1
                .byte    1, -1,    1, 0,    1, 1
directions_end:

@ Room on the stack for a list of squares: a word for each neighbour and one for the square
@ itself, rounded up so that sp stays a multiple of 8.
        .equ    LIST_SIZE, 40

        .text

@ divide: divide by taking away. Many ARM cores have no instruction for it; our numbers are small.
@   in:       r0  dividend
@             r1  divisor, not zero
@   out:      r0  quotient
@             r1  remainder
@   clobbers: r2
divide:
        mov     r2, r0
        mov     r0, #0
divide_again:
        subs    r2, r2, r1              @ hs: the divisor fitted once more
        addhs   r0, r0, #1
        bhs     divide_again
        add     r1, r2, r1              @ give back the one that did not fit
        bx      lr

@ list_neighbours: list the squares that touch a square.
@   in:       r0  index of the square
@             r1  where to put the list, a word for each
@   out:      r0  how many there are, up to 8
@   clobbers: r1-r3, r12
list            .req    r4
height          .req    r5
width           .req    r6
row             .req    r7
column          .req    r8
direction       .req    r12
list_neighbours:
        push    {r4-r8, lr}
        mov     list, r1
        ldr     height, =rows
        ldr     height, [height]
        ldr     width, =cols
        ldr     width, [width]
        mov     r1, width
        bl      divide
        mov     row, r0
        mov     column, r1

@ Compared as unsigned, -1 is the largest number of all, so one test guards both edges.
        mov     r0, #0
        ldr     direction, =directions
        ldr     r3, =directions_end
neighbours_next:
        ldrsb   r1, [direction], #1
        ldrsb   r2, [direction], #1
        add     r1, row, r1
        add     r2, column, r2
        cmp     r1, height              @ lo: the row is on the board
        cmplo   r2, width               @ lo: and so is the column
        mlalo   r1, r1, width, r2
        strlo   r1, [list, r0, lsl #2]
        addlo   r0, r0, #1
        cmp     direction, r3
        bne     neighbours_next
        pop     {r4-r8, pc}
        forget  list, height, width, row, column, direction

        .ltorg
