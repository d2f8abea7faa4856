@ Only `gcd` is begun, and it has a mistake.

        .text

gcd:
        cmp     r0, r1
        subgt   r0, r0, r1
        sublt   r1, r1, r0
        b       gcd
        bx      lr
