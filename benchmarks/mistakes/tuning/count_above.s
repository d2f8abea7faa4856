        .data
unused: .word 5
limit: .word 20
        .text
count_above:
        push    {r4-r8, lr}
        mov     r4, r0
        mov     r5, r1                  @ mistakes: mov r5, r0
        ldr     r7, =limit              @ mistakes: ldr r7, =unused
        ldr     r7, [r7]                @ mistakes: delete
        mov     r6, #0
        b       test                    @ mistakes: delete
body:
        ldr     r0, [r4], #4
        mov     r1, r7                  @ mistakes: before body | mov r1, r6
        bl      is_greater
        add     r6, r6, r0              @ mistakes: add r6, r6, #1
        sub     r5, r5, #1              @ mistakes: sub r1, r1, #1
test:
        cmp     r5, #0                  @ mistakes: cmp r1, #0
        bgt     body                    @ mistakes: bge body
        mov     r0, r6
        pop     {r4-r8, pc}

is_greater:
        cmp     r0, r1
        movgt   r0, #1                  @ mistakes: movhi r0, #1
        movle   r0, #0                  @ mistakes: movlt r0, #0 | mov r0, #0
        bx      lr                      @ mistakes: delete
