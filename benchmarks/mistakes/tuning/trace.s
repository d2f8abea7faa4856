trace:
        push    {fp, lr}
        mov     fp, sp                  @ mistakes: swap
        sub     sp, sp, #8              @ mistakes: delete
        mov     r2, #0
        str     r2, [fp, #-4]           @ mistakes: delete | str r2, [fp, #4]
diagonal:
        cmp     r2, r0
        beq     summed
        mla     r3, r2, r0, r2          @ mistakes: mul r3, r2, r0 | mla r3, r2, r2, r0
        ldr     r3, [r1, r3, lsl #2]    @ mistakes: ldr r3, [r0, r3, lsl #2]
        ldr     r12, [fp, #-4]          @ mistakes: ldr r12, [fp, #-8]
        add     r12, r12, r3
        str     r12, [fp, #-4]          @ mistakes: delete | strb r12, [fp, #-4]
        add     r2, r2, #1
        b       diagonal
summed:
        ldr     r0, [fp, #-4]           @ mistakes: sub r0, fp, #4
        mov     sp, fp                  @ mistakes: delete | mov fp, sp
        pop     {fp, pc}
