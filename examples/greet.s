@ Ask for a name and an age with scanf, and answer with printf.

        .text
        .global main
main:
        push    {r4, lr}                @ two registers, so that sp stays a multiple of 8

        ldr     r0, =question
        bl      printf

        ldr     r0, =pattern
        ldr     r1, =name               @ scanf needs addresses, not values
        ldr     r2, =age
        bl      scanf
        cmp     r0, #2                  @ how many values it stored
        movne   r0, #1
        bne     done

        ldr     r0, =answer             @ a call changes r0-r3, so set them again
        ldr     r1, =name
        ldr     r2, =age
        ldr     r2, [r2]                @ printf needs the value for %d
        add     r2, r2, #1
        bl      printf

        mov     r0, #0                  @ the exit status
done:   pop     {r4, pc}

        .section .rodata
question:
        .asciz  "Your name and age?\n"
pattern:
        .asciz  "%31s %d"
answer: .asciz  "Hello, %s! Next year you will be %d.\n"

        .bss
        .balign 4
age:    .space  4
name:   .space  32                      @ 31 characters and a zero
