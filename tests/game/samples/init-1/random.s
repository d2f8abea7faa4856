@ Random numbers. The seed decides every one of them, so a game can be played again.
@
@ The generator is a counter and a scrambler. The counter goes up in odd steps, so it visits all
@ 2^32 values, and no seed is a bad one. The scrambler spreads each bit of it over the whole word,
@ so seeds 1, 2 and 3 give boards that have nothing to do with each other.

        .equ    SEED_STEP, 0x9e3779b9   @ 2^32 divided by the golden ratio
        .equ    SCRAMBLE_1, 0x7feb352d  @ the multipliers of Chris Wellons's lowbias32 hash
        .equ    SCRAMBLE_2, 0x846ca68b

        .bss
        .balign 4
seed:           .space  4               @ the counter

        .text

@ random_word: draw 32 random bits.
@   out:      r0  the bits
@   clobbers: r1-r2
random_word:
        ldr     r1, =seed
        ldr     r0, [r1]
        ldr     r2, =SEED_STEP
        add     r0, r0, r2
        str     r0, [r1]

@ Multiplying carries low bits upwards; the shifts bring high bits back down.
        eor     r0, r0, r0, lsr #16
        ldr     r2, =SCRAMBLE_1
        mul     r0, r2, r0
        eor     r0, r0, r0, lsr #15
        ldr     r2, =SCRAMBLE_2
        mul     r0, r2, r0
        eor     r0, r0, r0, lsr #16
        bx      lr

@ random_below: draw a number under a limit, each as likely as any other.
@   in:       r0  the limit, at least 1
@   out:      r0  0 to limit - 1
@   clobbers: r1-r2
@
@ A remainder would favour the small numbers. So keep just enough bits to hold the largest
@ answer, and draw again if they make too much. More than half of the draws succeed.
largest         .req    r4
random_below:
        push    {r4, lr}
        sub     largest, r0, #1
below_draw:
        bl      random_word
        clz     r1, largest             @ the number of bits that we do not need
        lsr     r0, r0, r1
        cmp     r0, largest
        bhi     below_draw
        pop     {r4, pc}
        forget  largest

        .ltorg
