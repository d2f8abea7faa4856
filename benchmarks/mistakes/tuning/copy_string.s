copy_string
        MOV     R3, #0
copy
        LDRB    R2, [R1, R3]            ; mistakes: LDR R2, [R1, R3] | LDRB R2, [R0, R3]
        CMP     R2, #0
        BEQ     copied
        STRB    R2, [R0, R3]            ; mistakes: STR R2, [R0, R3] | STRB R2, [R0] | swap | STRB R2, [R1, R3]
        ADD     R3, R3, #1              ; mistakes: ADD R3, R3, #4
        B       copy                    ; mistakes: B copy_string
copied
        STRB    R2, [R0, R3]            ; mistakes: delete | STRB R3, [R0, R2]
        MOV     PC, LR
