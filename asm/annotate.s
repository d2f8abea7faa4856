@ Counting the mines on a board of any size, for `armsweeper annotate`.
@ The game never calls this.
@
@ The board is text: * is a mine, and a newline ends each row. With a row
@ of no mines above and another below, every square has eight neighbours
@ in memory, and there are no edges to test for.
@
@       . . . . \n      Three columns of three cover a square and its
@       .[* . .]\n      neighbours. One step to the right, two of those
@       .[. ? *]\n      columns are the same. So count each column once,
@       .[. . .]\n      and slide the three counts along.

        .text

@ annotate_text: write on each safe square its count, unless that is 0.
@   in:       r0  the first square of the first row
@             r1  the distance from one row to the next
@             r2  the end, just past the last row's newline
@   clobbers: r0, r3, r12
@   reads:    the text, the rows above and below it
@   writes:   the text
place           .req    r0
stride          .req    r1
end             .req    r2
character       .req    r3
previous        .req    r12             @ the square in the middle
left            .req    r4
middle          .req    r5
right           .req    r6
        .type   annotate_text, %function
annotate_text:
        push    {r4-r6, lr}
        mov     middle, #0              @ no mines before the first square
        mov     right, #0
        mov     character, #'\n'        @ as if a row had just ended
annotate_next:
        mov     previous, character     @ the middle moves one step right
        add     left, middle, right     @ the two columns that we know
        mov     middle, right           @ slide the counts along

        mov     right, #0               @ now count the new column:
        ldrb    character, [place, -stride] @ the square above,
        cmp     character, #'*'
        addeq   right, right, #1
        ldrb    character, [place, stride] @ the square below,
        cmp     character, #'*'
        addeq   right, right, #1
        ldrb    character, [place], #1  @ this row's, and move on
        cmp     character, #'*'
        addeq   right, right, #1

        adds    left, left, right       @ ne: there is a count to write,
        cmpne   previous, #'*'          @ ne: not on a mine,
        cmpne   previous, #'\n'         @ ne: and not on a newline
        addne   left, left, #'0'        @ from a number to its digit
        strbne  left, [place, #-2]      @ the middle is now two back
        cmp     place, end              @ lo: there is more text
        blo     annotate_next
        pop     {r4-r6, pc}
        forget  place, stride, end, character, previous, left, middle, right
        .size   annotate_text, . - annotate_text
