print_backwards:
        push    {r4, lr}
        ldrb    r4, [r0]                @ mistakes: ldr r4, [r0] | mov r4, r0
        cmp     r4, #0                  @ mistakes: cmp r0, #0
        beq     nothing                 @ mistakes: bne nothing
        add     r0, r0, #1              @ mistakes: delete | add r4, r4, #1
        bl      print_backwards         @ mistakes: b print_backwards
        mov     r0, r4                  @ mistakes: delete | swap
        bl      putchar                 @ mistakes: bl puts
nothing:
        pop     {r4, pc}                @ mistakes: pop {r4, lr}
