add_long:
        adds    r0, r0, r2              @ mistakes: add r0, r0, r2 | adds r0, r0, r1 | swap
        adc     r1, r1, r3              @ mistakes: add r1, r1, r3 | adc r3, r1, r3
        bx      lr
