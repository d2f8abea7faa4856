selection_sort:
        push    {r4-r6, lr}
        mov     r4, r0
        mov     r5, r1
select:
        cmp     r5, #1                  @ mistakes: cmp r5, #2
        ble     selected
        mov     r0, r4                  @ mistakes: delete
        mov     r1, r5                  @ mistakes: before select
        bl      find_least
        ldr     r1, [r4]
        ldr     r2, [r0]                @ mistakes: mov r2, r0 | swap
        str     r1, [r0]                @ mistakes: str r2, [r0]
        str     r2, [r4], #4            @ mistakes: str r2, [r4] | str r2, [r4, #4]!
        sub     r5, r5, #1              @ mistakes: delete
        b       select
selected:
        pop     {r4-r6, pc}

find_least:
        mov     r2, r0
candidate:
        ldr     r3, [r2]                @ mistakes: ldr r6, [r2]
        ldr     r12, [r0]               @ mistakes: before candidate
        cmp     r3, r12
        movlt   r0, r2                  @ mistakes: movlt r0, r3 | movlo r0, r2
        add     r2, r2, #4              @ mistakes: add r2, r2, #1
        subs    r1, r1, #1              @ mistakes: sub r1, r1, #1
        bgt     candidate               @ mistakes: bge candidate
        bx      lr
