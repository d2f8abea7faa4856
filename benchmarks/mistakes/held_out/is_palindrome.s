is_palindrome:
        push    {r4, lr}
        mov     r4, r0                  @ mistakes: swap
        bl      find_end                @ mistakes: b find_end
        sub     r1, r0, #1              @ mistakes: mov r1, r0
compare:
        cmp     r4, r1
        bhs     yes                     @ mistakes: beq yes | bls yes | bhs no
        ldrb    r2, [r4], #1            @ mistakes: ldrb r2, [r4] | ldr r2, [r4], #1
        ldrb    r3, [r1], #-1           @ mistakes: ldrb r3, [r1], #1 | ldrb r2, [r1], #-1
        cmp     r2, r3                  @ mistakes: cmp r4, r1
        beq     compare                 @ mistakes: bne compare
no:
        mov     r0, #0
        pop     {r4, pc}                @ mistakes: delete
yes:
        mov     r0, #1                  @ mistakes: mov r1, #1
        pop     {r4, pc}

find_end:
        ldrb    r1, [r0]
        cmp     r1, #0
        addne   r0, r0, #1              @ mistakes: add r0, r0, #1
        bne     find_end
        bx      lr
