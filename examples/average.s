@ Read numbers until the input ends, and print their average.

        .fpu    vfp
        .text
        .global main
main:
        push    {r4, lr}
        vpush   {d8}                    @ d8-d15 outlast a call, like r4-r11
        sub     sp, sp, #8              @ room for one double
        mov     r4, #0                  @ how many
        vmov    d8, r4, r4              @ their sum: all bits zero is 0.0

next:   ldr     r0, =pattern
        mov     r1, sp
        bl      scanf
        cmp     r0, #1
        bne     report
        vldr    d0, [sp]
        vadd.f64 d8, d8, d0
        add     r4, r4, #1
        b       next

report: vmov    s0, r4
        vcvt.f64.s32 d0, s0
        vdiv.f64 d0, d8, d0
        ldr     r0, =result
        mov     r1, r4
        vmov    r2, r3, d0              @ printf takes a double in r2 and r3, not in d0
        bl      printf

        mov     r0, #0
        add     sp, sp, #8
        vpop    {d8}
        pop     {r4, pc}

        .section .rodata
pattern:
        .asciz  "%lf"                   @ a double; %f would store a float
result: .asciz  "The average of %d numbers is %.2f\n"
