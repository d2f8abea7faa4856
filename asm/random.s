@ Random numbers. The seed decides every one of them, so a game can be
@ played again.
@
@ The generator is a counter and a scrambler. The counter goes up in odd
@ steps, so it visits all 2^32 values, and no seed is a bad one. The
@ scrambler spreads each bit of it over the whole word, so seeds 1, 2 and
@ 3 give boards that have nothing to do with each other.

        .equ    SEED_STEP, 0x9e3779b9   @ 2^32 divided by the golden ratio

@ The multipliers of Chris Wellons's lowbias32 hash.
        .equ    SCRAMBLE_1, 0x7feb352d
        .equ    SCRAMBLE_2, 0x846ca68b

        .bss
        .balign 4
seed:           .space  4               @ the counter

        .text

@ random_word: draw 32 random bits.
@   out:      r0  the bits
@   clobbers: r1-r2
@   reads:    seed
@   writes:   seed
        .type   random_word, %function
random_word:
        ldr     r1, =seed
        ldr     r0, [r1]                @ the counter
        ldr     r2, =SEED_STEP          @ too wide for `mov`
        add     r0, r0, r2              @ it wraps round at 2^32
        str     r0, [r1]                @ keep it for the next draw

@ Multiplying carries low bits upwards; the shifts bring high bits back
@ down.
        eor     r0, r0, r0, lsr #16     @ mix the top half into the low
        ldr     r2, =SCRAMBLE_1
        mul     r0, r2, r0              @ mix low bits into high ones
        eor     r0, r0, r0, lsr #15     @ and down again
        ldr     r2, =SCRAMBLE_2
        mul     r0, r2, r0              @ and up
        eor     r0, r0, r0, lsr #16     @ and down
        bx      lr
        .size   random_word, . - random_word

@ random_below: draw a number under a limit, each as likely as any other.
@   in:       r0  the limit, at least 1
@   out:      r0  0 to limit - 1
@   clobbers: r1-r2
@   reads:    seed
@   writes:   seed
@
@ A remainder would favour the small numbers. So keep just enough bits to
@ hold the largest answer, and draw again if the number is too large. More
@ than half of the draws succeed.
largest         .req    r4
        .type   random_below, %function
random_below:
        push    {r4, lr}
        sub     largest, r0, #1         @ the largest answer allowed
below_draw:
        bl      random_word
        clz     r1, largest             @ how many bits we do not need
        lsr     r0, r0, r1              @ drop that many
        cmp     r0, largest             @ hi: too large,
        bhi     below_draw              @ so draw again
        pop     {r4, pc}
        forget  largest
        .size   random_below, . - random_below

        .ltorg
