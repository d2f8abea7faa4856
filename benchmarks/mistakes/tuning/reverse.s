reverse:
        sub     r1, r1, #1              @ mistakes: delete
        add     r1, r0, r1, lsl #2      @ mistakes: add r1, r0, r1 | lsl r1, r1, #2
exchange:
        cmp     r0, r1
        bhs     reversed                @ mistakes: beq reversed
        ldr     r2, [r0]                @ mistakes: ldrb r2, [r0]
        ldr     r3, [r1]                @ mistakes: ldr r3, [r0] | swap
        str     r3, [r0]                @ mistakes: str r2, [r0] | ldr r3, [r0]
        str     r2, [r1]                @ mistakes: str r1, [r2]
        add     r0, r0, #4              @ mistakes: add r0, r0, #1 | delete
        sub     r1, r1, #4              @ mistakes: add r1, r1, #4
        b       exchange                @ mistakes: b reverse
reversed:
        bx      lr
