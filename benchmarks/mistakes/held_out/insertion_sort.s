insertion_sort:
        stmfd   sp!, {r4, r5}           @ mistakes: stmfd sp, {r4, r5}
        mov     r2, #1                  @ mistakes: mov r2, #2
take:
        cmp     r2, r1
        bge     all_done                @ mistakes: bgt all_done | beq all_done
        ldr     r4, [r0, r2, lsl #2]    @ mistakes: ldr r4, [r0, r2, lsl #4]
        mov     r3, r2                  @ mistakes: before take | mov r3, r1
shift:
        cmp     r3, #0                  @ mistakes: cmp r3, #1
        ble     place                   @ mistakes: blt place
        sub     r12, r3, #1             @ mistakes: add r12, r3, #1
        ldr     r5, [r0, r12, lsl #2]   @ mistakes: ldr r5, [r0, r3, lsl #2]
        cmp     r5, r4                  @ mistakes: cmp r4, r5
        ble     place                   @ mistakes: bls place | ble take
        str     r5, [r0, r3, lsl #2]    @ mistakes: str r4, [r0, r3, lsl #2] | swap
        sub     r3, r3, #1              @ mistakes: delete
        b       shift
place:
        str     r4, [r0, r3, lsl #2]    @ mistakes: str r4, [r0, r2, lsl #2] | delete
        add     r2, r2, #1
        b       take
all_done:
        ldmfd   sp!, {r4, r5}           @ mistakes: ldmfd sp, {r4, r5} | delete
        bx      lr
