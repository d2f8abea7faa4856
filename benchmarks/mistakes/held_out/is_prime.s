is_prime:
        cmp     r0, #2                  @ mistakes: cmp r0, #1
        blt     composite               @ mistakes: ble composite | blt prime
        mov     r1, #2                  @ mistakes: mov r1, #1 | mov r1, #3
try:
        mul     r2, r1, r1
        cmp     r2, r0
        bgt     prime                   @ mistakes: bge prime
        mov     r3, r0                  @ mistakes: before try
reduce:
        subs    r3, r3, r1              @ mistakes: sub r3, r3, r1 | subs r3, r0, r1
        bgt     reduce                  @ mistakes: bge reduce
        beq     composite               @ mistakes: bne composite | delete
        add     r1, r1, #1              @ mistakes: add r1, r1, #2
        b       try
prime:
        mov     r0, #1
        bx      lr                      @ mistakes: delete
composite:
        mov     r0, #0                  @ mistakes: delete
        bx      lr
