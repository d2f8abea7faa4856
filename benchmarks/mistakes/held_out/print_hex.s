        .bss
buffer: .space 12
        .text
print_hex:
        push    {r7, lr}
        ldr     r1, =buffer
        mov     r3, #0
nibble:
        lsr     r2, r0, #28             @ mistakes: asr r2, r0, #28 | lsr r2, r0, #24
        cmp     r2, #10                 @ mistakes: cmp r2, #9 | cmp r2, #0x10
        addlt   r2, r2, #'0'            @ mistakes: addle r2, r2, #'0'
        addge   r2, r2, #55             @ mistakes: addge r2, r2, #'A'
        strb    r2, [r1, r3]
        lsl     r0, r0, #4              @ mistakes: lsl r0, r0, #1 | delete
        add     r3, r3, #1
        cmp     r3, #8                  @ mistakes: cmp r3, #7
        blt     nibble                  @ mistakes: bgt nibble
        mov     r2, #'\n'
        strb    r2, [r1, #8]            @ mistakes: strb r2, [r1, #9] | delete
        mov     r0, #1                  @ mistakes: delete
        mov     r2, #9                  @ mistakes: mov r2, #8
        mov     r7, #4                  @ mistakes: mov r7, #1 | delete
        svc     #0
        pop     {r7, pc}
