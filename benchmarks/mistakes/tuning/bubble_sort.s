bubble_sort:
        push    {r4-r6, lr}             @ mistakes: push {r4, r5, lr}
pass:
        subs    r1, r1, #1              @ mistakes: subs r1, r1, #2 | sub r1, r1, #1
        ble     sorted                  @ mistakes: beq sorted
        mov     r2, #0                  @ mistakes: before pass | mov r2, #1 | delete
pair:
        add     r6, r0, r2, lsl #2      @ mistakes: add r6, r0, r2
        ldr     r4, [r6]
        ldr     r5, [r6, #4]            @ mistakes: ldr r5, [r6, #1]
        cmp     r4, r5
        ble     in_order                @ mistakes: bls in_order | bge in_order | ble pair
        str     r5, [r6]                @ mistakes: str r4, [r6] | delete
        str     r4, [r6, #4]            @ mistakes: str r4, [r6] | strb r4, [r6, #4]
in_order:
        add     r2, r2, #1              @ mistakes: before in_order
        cmp     r2, r1
        blt     pair                    @ mistakes: ble pair
        b       pass                    @ mistakes: delete
sorted:
        pop     {r4-r6, pc}             @ mistakes: pop {r4-r6, lr} | pop {r4, r5, pc}
