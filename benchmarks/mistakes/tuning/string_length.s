string_length:
        mov     r1, #0                  @ mistakes: mov r1, #1 | delete
scan:
        ldrb    r2, [r0, r1]            @ mistakes: ldr r2, [r0, r1] | ldrb r2, [r0]
        cmp     r2, #0                  @ mistakes: cmp r2, #'0' | cmp r1, #0
        beq     end                     @ mistakes: bne end
        add     r1, r1, #1              @ mistakes: add r1, r1, #4 | after scan | add r0, r0, #1
        b       scan
end:
        mov     r0, r1                  @ mistakes: delete
        bx      lr
