@ Counting the mines on a board of any size, for `armsweeper annotate`. The game never calls this.
@
@ The board is text: * is a mine, and a newline ends each row. With a row of no mines above and
@ another below, every square has eight neighbours in memory, and there are no edges to test for.
@
@       . . . . \n          Three columns of three cover a square and its neighbours. One step
@       .[* . .]\n          to the right, two of those columns are the same. So count each
@       .[. ? *]\n          column once, and slide the three counts along.
@       .[. . .]\n

        .text

@ annotate_text: write over each safe square the number of mines next to it, unless that is 0.
@   in:       r0  the first square of the first row
@             r1  the distance from one row to the next
@             r2  the end, just past the last row's newline
@   clobbers: r0, r3, r12
place           .req    r0
stride          .req    r1
end             .req    r2
character       .req    r3
previous        .req    r12             @ the character before `place`: the square in the middle
left            .req    r4
middle          .req    r5
right           .req    r6
annotate_text:
        push    {r4-r6, lr}
        mov     middle, #0
        mov     right, #0
        mov     character, #'\n'
annotate_next:
        mov     previous, character
        add     left, middle, right     @ the two columns that we know already, as one sum
        mov     middle, right

        mov     right, #0
        ldrb    character, [place, -stride]
        cmp     character, #'*'
        addeq   right, right, #1
        ldrb    character, [place, stride]
        cmp     character, #'*'
        addeq   right, right, #1
        ldrb    character, [place], #1
        cmp     character, #'*'
        addeq   right, right, #1

        adds    left, left, right       @ ne: there is a count to write
        cmpne   previous, #'*'
        cmpne   previous, #'\n'         @ ne: and a safe square to write it on
        addne   left, left, #'0'
        strbne  left, [place, #-2]
        cmp     place, end
        blo     annotate_next
        pop     {r4-r6, pc}
        forget  place, stride, end, character, previous, left, middle, right
