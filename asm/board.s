@ The board: how a game lies in memory, and how to get from a square to
@ its neighbours.
@
@ A square is known by its index, row * cols + column, with both counted
@ from 0. On 8 x 8:
@
@            1   2   3       8      A8 and B1 are next to each other in
@       A    0   1   2  ...  7      memory, but not on the board. To
@       B    8   9  10  ... 15      forget that is the classic bug.
@
@ `cells` has one byte for each square:
@
@       bit    7       6       5       4       3  2  1  0
@            SHOWN   FLAG    OPEN    MINE    mines next to it
@
@ So 0x23 is an open square that shows a 3, and 0x50 is a flagged mine.

        .equ    CELL_COUNT, 0x0f
        .equ    CELL_MINE,  0x10
        .equ    CELL_OPEN,  0x20        @ the player has revealed it
        .equ    CELL_FLAG,  0x40
        .equ    CELL_SHOWN, 0x80        @ shown because the game is over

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
rows:           .word   8               @ keep these three in this order:
cols:           .word   8               @ `ldm` and `stm` load and store
mines:          .word   8               @ them with one instruction
rules:          .word   RULES_MODERN
no_guess:       .word   0               @ 1: the board must need no guess

        .bss
        .balign 4
squares:        .space  4               @ rows * cols
state:          .space  4
mines_laid:     .space  4               @ 1 once the mines are on the board
flags:          .space  4               @ how many are planted
squares_left:   .space  4               @ safe squares that are still covered
cells:          .space  MAX_SQUARES

@ The way from a square to each of its neighbours: rows down, columns
@ right.
        .section .rodata
directions:     .byte   -1, -1,   -1, 0,   -1, 1
                .byte    0, -1,             0, 1
                .byte    1, -1,    1, 0,    1, 1
directions_end:

@ A routine that needs a list of squares keeps it on the stack. The list
@ has a word for each neighbour and one for the square itself, rounded up
@ so that sp stays a multiple of 8. After `push {r4, lr}` and
@ `sub sp, sp, #LIST_SIZE`, the routine's part of the stack, its *frame*,
@ is:
@
@       sp + 48   the caller's frame     higher addresses
@       sp + 44   saved lr
@       sp + 40   saved r4
@       sp + 36   not used
@       sp + 32   list[8]
@         ...
@       sp + 4    list[1]                list[i] is at sp + 4 * i,
@       sp        list[0]                written [sp, i, lsl #2]
        .equ    LIST_SIZE, 40

        .text

@ divide: divide one number by another, by subtracting again and again.
@   in:       r0  dividend
@             r1  divisor, not zero
@   out:      r0  quotient
@             r1  remainder
@   clobbers: r2
@
@ Many ARM cores have no instruction to divide. This way is slow for large
@ numbers, but ours are small.
        .type   divide, %function
divide:
        mov     r2, r0                  @ r2 = what is left to divide
        mov     r0, #0                  @ the quotient starts at 0
divide_again:
        subs    r2, r2, r1              @ hs: the divisor fitted again
        addhs   r0, r0, #1              @ so count it,
        bhs     divide_again            @ and try once more
        add     r1, r2, r1              @ undo the one that did not fit
        bx      lr                      @ return to the caller
        .size   divide, . - divide

@ `height .req r5` lets us write `height` for r5, and `.unreq height` ends
@ that. A *macro* is a name for some lines, which the assembler copies
@ wherever the name is used. This one, `forget a, b`, does `.unreq` for
@ each of its names, so that the next routine can use them again.
        .macro  forget names:vararg     @ vararg: any number of names
        .irp    name, \names            @ repeat for each of them
        .unreq  \name
        .endr
        .endm

@ list_neighbours: list the squares that touch a square.
@   in:       r0  index of the square
@             r1  where to put the list, a word for each
@   out:      r0  how many there are, up to 8
@   clobbers: r1-r3, r12
@   reads:    rows, cols
@   writes:   the list
list            .req    r4
height          .req    r5
width           .req    r6
row             .req    r7
column          .req    r8
direction       .req    r12
        .type   list_neighbours, %function
list_neighbours:
        push    {r4-r8, lr}             @ save what we must give back
        mov     list, r1                @ r1 will not survive the call
        ldr     height, =rows           @ the address of `rows`,
        ldr     height, [height]        @ and then its value
        ldr     width, =cols
        ldr     width, [width]
        mov     r1, width
        bl      divide                  @ index / width
        mov     row, r0                 @ the quotient is the row,
        mov     column, r1              @ the remainder is the column

@ `lo` compares without signs, and then -1 is the largest number of all.
@ So one test finds a step off either edge.
        mov     r0, #0                  @ no neighbours so far
        ldr     direction, =directions
        ldr     r3, =directions_end     @ the loop stops here
neighbours_next:
        ldrsb   r1, [direction], #1     @ rows down: -1, 0 or 1
        ldrsb   r2, [direction], #1     @ columns right: -1, 0 or 1
        add     r1, row, r1             @ the neighbour's row
        add     r2, column, r2          @ the neighbour's column
        cmp     r1, height              @ lo: the row is on the board
        cmplo   r2, width               @ lo: and so is the column
        mlalo   r1, r1, width, r2       @ index = row * width + column
        strlo   r1, [list, r0, lsl #2]  @ list[r0] = index
        addlo   r0, r0, #1              @ one more in the list
        cmp     direction, r3           @ all eight directions tried?
        bne     neighbours_next
        pop     {r4-r8, pc}             @ restore them, and return
        forget  list, height, width, row, column, direction
        .size   list_neighbours, . - list_neighbours

        .ltorg
