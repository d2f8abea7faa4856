parse_number:
        push    {r4, lr}
        mov     r1, #0                  @ mistakes: delete
        mov     r12, #10                @ mistakes: mov r12, #0x10
        ldrb    r4, [r0]
        cmp     r4, #'-'                @ mistakes: cmp r4, #'+'
        addeq   r0, r0, #1              @ mistakes: add r0, r0, #1 | delete
digit:
        ldrb    r2, [r0], #1            @ mistakes: ldr r2, [r0], #1 | ldrb r2, [r0, #1] | ldrb r2, [r0, #1]!
        cmp     r2, #0
        beq     sign
        sub     r2, r2, #'0'            @ mistakes: delete | sub r2, r2, #30 | sub r2, r2, #0
        mul     r1, r12, r1             @ mistakes: swap | mul r1, r12, r2
        add     r1, r1, r2
        b       digit
sign:
        cmp     r4, #'-'                @ mistakes: cmp r2, #'-'
        rsbeq   r1, r1, #0              @ mistakes: subeq r1, r1, #0 | mvneq r1, r1
        mov     r0, r1
        pop     {r4, pc}
