left .req r0
right .req r1
compare_strings:
1:
        ldrb    r2, [left], #1          @ mistakes: ldr r2, [left], #1
        ldrb    r3, [right], #1         @ mistakes: ldrb r3, [left], #1 | ldrb r3, [right]
        cmp     r2, r3                  @ mistakes: cmp left, right
        blo     before                  @ mistakes: bls before | blo after
        bhi     after                   @ mistakes: delete
        cmp     r2, #0                  @ mistakes: delete
        bne     1b                      @ mistakes: beq 1b | b 1b
        mov     r0, #0
        bx      lr                      @ mistakes: delete
before:
        mov     r0, #-1                 @ mistakes: mvn r0, #1
        bx      lr
after:
        mov     r0, #1                  @ mistakes: mov r0, #-1
        bx      lr
