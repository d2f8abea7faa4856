@ Print a line, and exit with status 0.

        .equ    SYS_EXIT, 1
        .equ    SYS_WRITE, 4
        .equ    STDOUT, 1

        .text
        .global _start
_start:
        mov     r0, #STDOUT
        ldr     r1, =message
        mov     r2, #message_end - message
        mov     r7, #SYS_WRITE
        svc     #0

        mov     r0, #0
        mov     r7, #SYS_EXIT
        svc     #0

        .section .rodata
message:
        .ascii  "Hello, ARM!\n"
message_end:
