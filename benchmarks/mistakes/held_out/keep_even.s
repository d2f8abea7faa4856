keep_even:
        push    {r4, lr}
        mov     r2, #0
        mov     r3, #0                  @ mistakes: after examine
examine:
        cmp     r2, r1                  @ mistakes: cmp r3, r1
        bge     filtered
        ldr     r4, [r0, r2, lsl #2]    @ mistakes: ldr r4, [r0, r3, lsl #2]
        tst     r4, #1                  @ mistakes: tst r2, #1 | tst r4, #2
        bne     odd                     @ mistakes: beq odd | bne examine | delete
        str     r4, [r0, r3, lsl #2]    @ mistakes: str r4, [r0, r2, lsl #2] | swap | str r4, [r0, r3]
        add     r3, r3, #1              @ mistakes: after odd
odd:
        add     r2, r2, #1
        b       examine
filtered:
        mov     r0, r3                  @ mistakes: mov r0, r2
        pop     {r4, pc}
