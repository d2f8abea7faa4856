sum_array:
        mov     r2, #0                  @ mistakes: mov r2, #1 | delete | after loop
        mov     r3, #0                  @ mistakes: mov r3, #1 | delete
loop:
        cmp     r3, r1                  @ mistakes: cmp r1, r3 | cmp r2, r1
        bge     done                    @ mistakes: bgt done | blt done | delete
        ldr     r12, [r0, r3, lsl #2]   @ mistakes: ldr r12, [r0, r3] | ldrb r12, [r0, r3, lsl #2] | ldr r12, [r0]
        add     r2, r2, r12             @ mistakes: mov r2, r12 | add r2, r2, r3
        add     r3, r3, #1              @ mistakes: add r3, r3, #4 | delete
        b       loop                    @ mistakes: delete
done:
        mov     r0, r2                  @ mistakes: delete | mov r2, r0
        bx      lr
