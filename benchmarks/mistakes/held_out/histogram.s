        .equ    DIGITS, 10              @ mistakes: .equ DIGITS, 9
histogram:
        mov     r2, #0
        mov     r3, #0                  @ mistakes: delete
clear:
        str     r3, [r0, r2, lsl #2]    @ mistakes: str r2, [r0, r2, lsl #2] | str r3, [r0, r2]
        add     r2, r2, #1
        cmp     r2, #DIGITS
        blt     clear                   @ mistakes: ble clear
count:
        ldrb    r2, [r1], #1
        cmp     r2, #0                  @ mistakes: swap
        bxeq    lr
        sub     r2, r2, #48             @ mistakes: sub r2, r2, #47 | delete
        ldr     r3, [r0, r2, lsl #2]    @ mistakes: delete | ldr r3, [r1, r2, lsl #2]
        add     r3, r3, #1              @ mistakes: add r3, r2, #1
        str     r3, [r0, r2, lsl #2]    @ mistakes: delete | str r3, [r0, r2]
        b       count                   @ mistakes: b clear
