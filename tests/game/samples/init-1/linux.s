@ The system calls: all that this program asks of Linux, or of the Python that stands in for it.
@
@ The number of the call goes in r7 and its arguments in r0-r2. `svc #0` hands over, and the
@ result comes back in r0, negative for an error. A call costs as much as thousands of
@ instructions, so characters wait in buffers and travel many at a time.

        .equ    SYS_EXIT, 1
        .equ    SYS_READ, 3
        .equ    SYS_WRITE, 4
        .equ    SYS_GETRANDOM, 384

        .equ    STDIN, 0
        .equ    STDOUT, 1
        .equ    STDERR, 2

        .equ    END_OF_INPUT, -1
        .equ    INPUT_SIZE, 64
        .equ    OUTPUT_SIZE, 1024

        .bss
        .balign 4
input_next:     .space  4               @ the address of the next character to hand out
input_end:      .space  4               @ and of the one past the last that was read
output_length:  .space  4
input:          .space  INPUT_SIZE
output:         .space  OUTPUT_SIZE

        .text

@ put_char: print a character, sooner or later.
@   in:       r0  the character
@   clobbers: r0-r3, r12
put_char:
        ldr     r1, =output_length
        ldr     r2, [r1]
        ldr     r3, =output
        strb    r0, [r3, r2]
        add     r2, r2, #1
        str     r2, [r1]
        cmp     r2, #OUTPUT_SIZE
        bxlo    lr
        b       flush

@ flush: write out the characters that are waiting.
@   clobbers: r0-r3, r12
flush:
        ldr     r3, =output_length
        ldr     r2, [r3]
        mov     r0, #0
        str     r0, [r3]
        mov     r0, #STDOUT
        ldr     r1, =output
        add     r2, r1, r2
        b       write_all

@ write_all: write some bytes, or leave with status 1. Linux may take only a few at a time.
@   in:       r0  the file descriptor
@             r1  the first byte
@             r2  the end, just past the last
@   clobbers: r0-r3, r12
descriptor      .req    r3
end             .req    r12
write_all:
        push    {r7, lr}
        mov     descriptor, r0
        mov     end, r2
        mov     r7, #SYS_WRITE
write_rest:
        subs    r2, end, r1
        popeq   {r7, pc}
        mov     r0, descriptor
        svc     #0
        add     r1, r1, r0
        cmp     r0, #0
        bgt     write_rest
        mov     r0, #1
        bl      exit_with
        forget  descriptor, end

@ get_char: take the next character of the input, and wait for one if need be.
@   out:      r0  the character, or END_OF_INPUT
@   clobbers: r1-r3, r12
get_char:
        push    {r7, lr}
        ldr     r3, =input_next
        ldm     r3, {r1, r2}            @ input_next and input_end
        cmp     r1, r2
        blo     get_buffered

        bl      flush                   @ the player must see the prompt before we wait
        mov     r0, #STDIN
        ldr     r1, =input
        mov     r2, #INPUT_SIZE
        mov     r7, #SYS_READ
        svc     #0
        cmp     r0, #0                  @ le: the end of the input, or an error
        movle   r0, #END_OF_INPUT
        pople   {r7, pc}
        add     r2, r1, r0
        ldr     r3, =input_next
get_buffered:
        ldrb    r0, [r1], #1
        stm     r3, {r1, r2}
        pop     {r7, pc}

@ draw_seed: fill `seed` with random bytes. A Linux too old for the call leaves it at 0.
@   clobbers: r0-r2
draw_seed:
        push    {r7, lr}
        ldr     r0, =seed
        mov     r1, #4
        mov     r2, #0                  @ no options
        mov     r7, #SYS_GETRANDOM
        svc     #0
        pop     {r7, pc}

@ exit: write what is waiting and leave with status 0. It never returns.
exit:
        bl      flush
        mov     r0, #0
        bl      exit_with

@ exit_with: leave at once. It never returns.
@   in:       r0  the status
exit_with:
        mov     r7, #SYS_EXIT
        svc     #0

        .ltorg
