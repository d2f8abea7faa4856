set_field:
        lsl     r1, r1, #2              @ mistakes: lsl r1, r1, #4 | delete
        mov     r3, #0xf                @ mistakes: mov r3, #0xff | mov r3, #4
        lsl     r3, r3, r1              @ mistakes: lsl r3, r1, r3 | lsr r3, r3, r1
        bic     r0, r0, r3              @ mistakes: and r0, r0, r3 | delete | eor r0, r0, r3
        orr     r0, r0, r2, lsl r1      @ mistakes: orr r0, r0, r2 | and r0, r0, r2, lsl r1
        bx      lr
