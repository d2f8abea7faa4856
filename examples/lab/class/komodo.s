; A right answer, in Komodo's dialect, with a main program of its own.

main    MOV     SP, #0x10000
        MOV     R0, #5
        BL      stars
        SWI     2

gcd     CMP     R0, R1
        SUBGT   R0, R0, R1
        SUBLT   R1, R1, R0
        BNE     gcd
        MOV     PC, LR

; Bubble sort: each pass takes the largest word to the end, and R1 counts the pairs that are left.
sort    STMFD   SP!, {R4}
pass    SUBS    R1, R1, #1
        BLE     sorted
        MOV     R2, R0
        ADD     R12, R0, R1, LSL #2     ; the last word of this pass
pair    LDR     R3, [R2]
        LDR     R4, [R2, #4]!
        CMP     R3, R4
        STRGT   R4, [R2, #-4]
        STRGT   R3, [R2]
        CMP     R2, R12
        BNE     pair
        B       pass
sorted  LDMFD   SP!, {R4}
        MOV     PC, LR

count_spaces
        MOV     R1, R0
        MOV     R0, #0
letter  LDRB    R2, [R1], #1
        CMP     R2, #' '
        ADDEQ   R0, R0, #1
        CMP     R2, #0
        BNE     letter
        MOV     PC, LR

stars   MOV     R1, R0
        MOV     R0, #'*'
star    SUBS    R1, R1, #1
        SWIGE   0
        BGT     star
        MOV     R0, #10
        SWI     0
        MOV     PC, LR
