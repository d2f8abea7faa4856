factorial:
        push    {r4, lr}                @ mistakes: push {r4} | delete
        cmp     r0, #1                  @ mistakes: cmp r0, #2
        bgt     recurse                 @ mistakes: bne recurse | blt recurse
        mov     r0, #1                  @ mistakes: mov r0, #0 | delete
        b       leave                   @ mistakes: delete
recurse:
        mov     r4, r0                  @ mistakes: swap | mov r0, r4
        sub     r0, r0, #1              @ mistakes: delete | add r0, r0, #1
        bl      factorial               @ mistakes: b factorial
        mul     r0, r4, r0              @ mistakes: add r0, r4, r0 | mul r4, r0, r4
leave:
        pop     {r4, pc}                @ mistakes: bx lr
