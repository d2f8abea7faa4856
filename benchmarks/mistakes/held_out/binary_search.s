binary_search:
        push    {r4, r5}
        mov     r3, #0                  @ mistakes: mov r3, #1
        sub     r1, r1, #1              @ mistakes: delete
halve:
        cmp     r3, r1
        bgt     absent                  @ mistakes: bge absent | bhi absent
        add     r4, r3, r1              @ mistakes: sub r4, r1, r3
        asr     r4, r4, #1              @ mistakes: asr r4, r4, #2 | lsl r4, r4, #1
        ldr     r5, [r0, r4, lsl #2]    @ mistakes: ldr r5, [r0, r4]
        cmp     r5, r2                  @ mistakes: cmp r4, r2 | cmp r2, r5
        beq     present
        addlt   r3, r4, #1              @ mistakes: movlt r3, r4 | addslt r3, r4, #1
        subgt   r1, r4, #1              @ mistakes: sub r1, r4, #1
        b       halve
absent:
        mov     r4, #-1                 @ mistakes: mov r4, #0
present:
        mov     r0, r4                  @ mistakes: mov r0, r5
        pop     {r4, r5}                @ mistakes: delete
        bx      lr
