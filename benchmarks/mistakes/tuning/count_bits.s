count_bits:
        mov     r1, #0                  @ mistakes: after again
again:
        cmp     r0, #0
        beq     counted                 @ mistakes: ble counted
        tst     r0, #1                  @ mistakes: cmp r0, #1 | tst r0, #0
        addne   r1, r1, #1              @ mistakes: addeq r1, r1, #1 | add r1, r1, #1
        lsr     r0, r0, #1              @ mistakes: asr r0, r0, #1 | lsl r0, r0, #1 | lsr r0, r0, #2 | delete | after again
        b       again
counted:
        mov     r0, r1
        bx      lr
