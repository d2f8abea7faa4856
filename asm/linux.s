@ The system calls: all that this program asks of Linux, or of the Python
@ that stands in for it.
@
@ The number of the call goes in r7 and its arguments in r0-r2. `svc #0`
@ makes the call, and the result comes back in r0, negative for an error.
@ A call costs as much as thousands of instructions, so characters wait in
@ buffers and travel many at a time.
@
@       input           input_next      input_end
@       v               v               v
@       | already taken | still waiting | empty     |
@
@       output                  output + output_length
@       v                       v
@       | waiting to be written | empty             |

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
input_next:     .space  4               @ an address in `input`
input_end:      .space  4               @ and another
output_length:  .space  4
input:          .space  INPUT_SIZE
output:         .space  OUTPUT_SIZE

        .text

@ put_char: add a character to the output, and write that if it is full.
@   in:       r0  the character
@   clobbers: r0-r3, r12
@   reads:    output_length, output
@   writes:   output_length, output
        .type   put_char, %function
put_char:
        ldr     r1, =output_length
        ldr     r2, [r1]                @ how many are waiting
        ldr     r3, =output
        strb    r0, [r3, r2]            @ put this one after them
        add     r2, r2, #1
        str     r2, [r1]
        cmp     r2, #OUTPUT_SIZE        @ is the buffer full?
        bxlo    lr                      @ lo: no, so return
        b       flush                   @ a tail call
        .size   put_char, . - put_char

@ flush: write out the characters that are waiting.
@   clobbers: r0-r3, r12
@   reads:    output_length, output
@   writes:   output_length
        .type   flush, %function
flush:
        ldr     r3, =output_length
        ldr     r2, [r3]                @ how many are waiting
        mov     r0, #0
        str     r0, [r3]                @ the buffer will be empty
        mov     r0, #STDOUT
        ldr     r1, =output
        add     r2, r1, r2              @ just past the last of them
        b       write_all               @ a tail call
        .size   flush, . - flush

@ write_all: write some bytes, or exit with status 1 if that fails.
@   in:       r0  the file descriptor
@             r1  the first byte
@             r2  the end, just past the last
@   clobbers: r0-r3, r12
@   reads:    the bytes
@
@ Linux may take only some of the bytes, so we ask until it has them all.
descriptor      .req    r3
end             .req    r12
        .type   write_all, %function
write_all:
        push    {r7, lr}                @ r7 is the caller's
        mov     descriptor, r0          @ `svc` changes only r0, so
        mov     end, r2                 @ r3 and r12 are safe here
        mov     r7, #SYS_WRITE
write_rest:
        subs    r2, end, r1             @ how many bytes are left
        popeq   {r7, pc}                @ eq: none, so return
        mov     r0, descriptor
        svc     #0                      @ write(r0, r1, r2)
        add     r1, r1, r0              @ step past those it took
        cmp     r0, #0                  @ gt: it took some
        bgt     write_rest
        mov     r0, #1                  @ le: an error, so status 1
        bl      exit_with
        forget  descriptor, end
        .size   write_all, . - write_all

@ get_char: take the next character of the input, waiting if need be.
@   out:      r0  the character, or END_OF_INPUT
@   clobbers: r1-r3, r12
@   reads:    input_next, input_end, input; as flush
@   writes:   input_next, input_end, input; as flush
        .type   get_char, %function
get_char:
        push    {r7, lr}
        ldr     r3, =input_next
        ldm     r3, {r1, r2}            @ input_next and input_end
        cmp     r1, r2                  @ lo: some are still waiting
        blo     get_buffered

        bl      flush                   @ show the prompt before we wait
        mov     r0, #STDIN
        ldr     r1, =input              @ where to put the characters
        mov     r2, #INPUT_SIZE         @ how many at most
        mov     r7, #SYS_READ
        svc     #0                      @ r0 = how many were read
        cmp     r0, #0                  @ le: no more input, or an error
        movle   r0, #END_OF_INPUT
        pople   {r7, pc}
        add     r2, r1, r0              @ the new input_end
        ldr     r3, =input_next         @ flush has changed r3
get_buffered:
        ldrb    r0, [r1], #1            @ take one, and move on
        stm     r3, {r1, r2}            @ store both addresses
        pop     {r7, pc}
        .size   get_char, . - get_char

@ draw_seed: fill `seed` with random bytes. A very old Linux leaves it 0.
@   clobbers: r0-r2
@   writes:   seed
        .type   draw_seed, %function
draw_seed:
        push    {r7, lr}
        ldr     r0, =seed               @ where to put the bytes
        mov     r1, #4                  @ how many
        mov     r2, #0                  @ no options
        mov     r7, #SYS_GETRANDOM
        svc     #0                      @ getrandom(r0, r1, r2)
        pop     {r7, pc}
        .size   draw_seed, . - draw_seed

@ exit: write what is waiting and leave with status 0. It never returns.
@   reads:    as flush
@   writes:   as flush
        .type   exit, %function
exit:
        bl      flush
        mov     r0, #0                  @ status 0 means success
        bl      exit_with
        .size   exit, . - exit

@ exit_with: leave at once. It never returns.
@   in:       r0  the status
        .type   exit_with, %function
exit_with:
        mov     r7, #SYS_EXIT
        svc     #0                      @ exit(r0)
        .size   exit_with, . - exit_with

        .ltorg
