sum_of_six:
        push    {r4, r5}
        ldr     r4, [sp, #8]            @ mistakes: ldr r4, [sp] | ldr r4, [sp, #4]
        ldr     r5, [sp, #12]           @ mistakes: ldr r5, [sp, #9]
        subs    r0, r0, r1              @ mistakes: sub r0, r0, r1
        rsbmi   r0, r0, #0              @ mistakes: rsbpl r0, r0, #0 | delete
        mul     r1, r2, r3              @ mistakes: mul r0, r2, r3
        add     r0, r0, r1
        add     r0, r0, r4
        sub     r0, r0, r5              @ mistakes: sub r0, r5, r0
        pop     {r4, r5}                @ mistakes: pop {r4}
        bx      lr
