remainder
        PUSH    {R4, LR}
        BL      quotient                ; mistakes: B quotient
        MUL     R4, R2, R1              ; mistakes: MUL R4, R2, R0
        SUB     R0, R0, R4              ; mistakes: SUB R0, R4, R0 | delete
        POP     {R4, PC}                ; mistakes: POP {PC}
quotient
        MOV     R2, #0                  ; mistakes: MOV R2, #1 | delete
        MOV     R3, R0                  ; mistakes: after take
take
        CMP     R3, R1                  ; mistakes: CMP R0, R1
        BLT     back                    ; mistakes: BLE back
        SUB     R3, R3, R1              ; mistakes: SUB R3, R3, #1
        ADD     R2, R2, #1              ; mistakes: delete | after take
        B       take
back
        MOV     PC, LR
