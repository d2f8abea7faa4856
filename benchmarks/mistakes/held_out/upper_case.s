upper_case:
        ldrb    r1, [r0]                @ mistakes: ldr r1, [r0] | ldrb r1, [r0], #1
        cmp     r1, #0
        bxeq    lr                      @ mistakes: bxne lr | delete
        cmp     r1, #'a'                @ mistakes: cmp r1, #'A' | cmp r1, #96
        blt     keep                    @ mistakes: ble keep | blt upper_case
        cmp     r1, #'z'                @ mistakes: delete
        bgt     keep                    @ mistakes: bge keep | delete
        sub     r1, r1, #32             @ mistakes: add r1, r1, #32 | sub r1, r1, #20 | after keep
        strb    r1, [r0]                @ mistakes: str r1, [r0] | delete | strb r0, [r1]
keep:
        add     r0, r0, #1              @ mistakes: add r0, r0, #4 | before keep
        b       upper_case
