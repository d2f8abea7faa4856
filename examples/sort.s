@ Fill a block from malloc with random numbers, sort it with qsort, and print it.

        .equ    COUNT, 8

        .text
        .global main
main:
        push    {r4-r6, lr}
        mov     r0, #4 * COUNT
        bl      malloc
        mov     r4, r0                  @ r4-r11 outlast a call

        mov     r5, #0
fill:   bl      rand
        mov     r1, #100
        bl      __aeabi_uidivmod        @ r0 / r1 in r0, and the remainder in r1
        str     r1, [r4, r5, lsl #2]
        add     r5, r5, #1
        cmp     r5, #COUNT
        blt     fill

        mov     r0, r4
        mov     r1, #COUNT
        mov     r2, #4                  @ the size of one element
        ldr     r3, =compare
        bl      qsort

        mov     r5, #0
show:   ldr     r0, =format
        ldr     r1, [r4, r5, lsl #2]
        bl      printf
        add     r5, r5, #1
        cmp     r5, #COUNT
        blt     show
        mov     r0, #'\n'
        bl      putchar

        mov     r0, r4
        bl      free
        mov     r0, #0
        pop     {r4-r6, pc}

@ qsort calls this with the addresses of two elements. A negative result puts the first one first.
compare:
        ldr     r0, [r0]
        ldr     r1, [r1]
        subs    r0, r0, r1
        movlt   r0, #-1                 @ right even if the subtraction overflows
        movgt   r0, #1
        bx      lr

        .section .rodata
format: .asciz  "%3d"
