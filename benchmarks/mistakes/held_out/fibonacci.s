fibonacci:
        cmp     r0, #2                  @ mistakes: cmp r0, #1
        bxlt    lr                      @ mistakes: bxle lr
        push    {r4-r6, lr}             @ mistakes: push {r4, r6, lr}
        mov     r4, r0                  @ mistakes: delete
        sub     r0, r4, #1
        bl      fibonacci               @ mistakes: b fibonacci
        mov     r5, r0                  @ mistakes: mov r1, r0 | swap
        sub     r0, r4, #2              @ mistakes: sub r0, r0, #2 | sub r0, r4, #1
        bl      fibonacci               @ mistakes: delete
        add     r0, r0, r5              @ mistakes: add r0, r0, r4 | add r5, r5, r0
        pop     {r4-r6, pc}
