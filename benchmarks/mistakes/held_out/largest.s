largest:
        ldr     r2, [r0], #4            @ mistakes: mov r2, #0 | ldr r2, [r0], #1
next:
        subs    r1, r1, #1              @ mistakes: sub r1, r1, #1
        beq     finish                  @ mistakes: bmi finish | bne finish
        ldr     r3, [r0], #4            @ mistakes: ldr r3, [r0] | ldr r3, [r0, #4] | ldr r3, [r0, #4]!
        cmp     r3, r2                  @ mistakes: delete | cmp r2, r3
        movgt   r2, r3                  @ mistakes: movhi r2, r3 | movlt r2, r3 | mov r2, r3 | movgt r3, r2
        b       next                    @ mistakes: b largest
finish:
        mov     r0, r2                  @ mistakes: mov r0, r3
        bx      lr                      @ mistakes: delete
