clamp:
        cmp     r0, r1                  @ mistakes: cmp r0, r2
        bge     not_low                 @ mistakes: bhs not_low | ble not_low | bge clamped
        mov     r0, r1                  @ mistakes: mov r1, r0
        b       clamped
not_low:
        cmp     r0, r2                  @ mistakes: delete
        ble     clamped                 @ mistakes: b clamped
        mov     r0, r2                  @ mistakes: mov r0, r1 | after clamped
clamped:
        bx      lr
