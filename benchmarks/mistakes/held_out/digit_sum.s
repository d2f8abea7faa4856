digit_sum:
        mov     r1, #0
        mov     r12, #10                @ mistakes: mov r12, #9
digits:
        udiv    r2, r0, r12             @ mistakes: udiv r2, r12, r0
        mul     r3, r2, r12             @ mistakes: mul r3, r0, r12 | mul r2, r2, r12
        sub     r3, r0, r3              @ mistakes: sub r3, r3, r0 | delete
        add     r1, r1, r3              @ mistakes: add r1, r1, r2
        movs    r0, r2                  @ mistakes: mov r0, r2 | delete
        bne     digits                  @ mistakes: bne digit_sum
        mov     r0, r1
        bx      lr
