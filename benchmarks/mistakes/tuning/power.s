power:
        mov     r2, #1                  @ mistakes: mov r2, #0 | mov r2, r0
square:
        cmp     r1, #0
        beq     raised
        ands    r3, r1, #1              @ mistakes: and r3, r1, #1 | ands r1, r1, #1 | orrs r3, r1, #1
        beq     even                    @ mistakes: bne even | beq square
        mul     r2, r0, r2              @ mistakes: mul r2, r0, r0
even:
        mul     r0, r0, r0              @ mistakes: before even | delete
        lsr     r1, r1, #1              @ mistakes: sub r1, r1, #1
        b       square
raised:
        mov     r0, r2                  @ mistakes: mov r0, r1
        bx      lr
