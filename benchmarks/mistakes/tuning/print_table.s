        .data
line: .asciz "%d x %d = %d\n"           @ mistakes: .asciz "%d x %d = %d"
        .text
print_table:
        push    {r4-r6, lr}
        mov     r4, r0
        mov     r5, r1                  @ mistakes: delete
        mov     r6, #1                  @ mistakes: mov r6, #0
multiple:
        cmp     r6, r5                  @ mistakes: cmp r6, r1
        bgt     printed                 @ mistakes: bge printed
        ldr     r0, =line               @ mistakes: before multiple
        mov     r1, r6                  @ mistakes: mov r1, r4
        mov     r2, r4                  @ mistakes: delete
        mul     r3, r4, r6              @ mistakes: mul r4, r4, r6 | add r3, r4, r6
        bl      printf                  @ mistakes: b printf
        add     r6, r6, #1              @ mistakes: add r1, r1, #1
        b       multiple
printed:
        pop     {r4-r6, pc}
