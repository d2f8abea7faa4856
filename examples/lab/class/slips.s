@ An answer with a mistake in `sort`.

        .text

gcd:
        cmp     r0, r1
        subgt   r0, r0, r1              @ take the smaller from the larger
        sublt   r1, r1, r0
        bne     gcd
        bx      lr

@ Insertion sort: the words before index r2 are in order.
sort:
        push    {r4, r5}
        mov     r2, #1
next_word:
        cmp     r2, r1
        bge     sorted
        ldr     r3, [r0, r2, lsl #2]    @ the word to insert
        mov     r4, r2                  @ the index of the gap
move_gap:
        subs    r12, r4, #1
        bmi     insert                  @ the gap is at the front
        ldr     r5, [r0, r12, lsl #2]
        cmp     r5, r3
        bls     insert
        str     r5, [r0, r4, lsl #2]    @ a larger word moves up
        mov     r4, r12
        b       move_gap
insert:
        str     r3, [r0, r4, lsl #2]
        add     r2, r2, #1
        b       next_word
sorted:
        pop     {r4, r5}
        bx      lr

count_spaces:
        mov     r1, r0
        mov     r0, #0
next_character:
        ldrb    r2, [r1], #1
        cmp     r2, #' '
        addeq   r0, r0, #1
        cmp     r2, #0
        bne     next_character
        bx      lr

@ Writes the end of one long line of stars.
stars:
        push    {r7, lr}
        ldr     r1, =newline
        sub     r1, r1, r0
        add     r2, r0, #1
        mov     r0, #1                  @ standard output
        mov     r7, #4                  @ write
        svc     #0
        pop     {r7, pc}

        .data
        .ascii  "********************"
newline:
        .ascii  "\n"
