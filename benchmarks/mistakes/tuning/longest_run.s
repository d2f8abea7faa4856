longest_run
        MOV     R2, #0
        MOV     R3, #0                  ; mistakes: delete
look
        SUBS    R1, R1, #1
        BMI     longest                 ; mistakes: BEQ longest
        LDR     R12, [R0], #4           ; mistakes: LDR R12, [R0, #4]
        CMP     R12, #0
        BNE     grow                    ; mistakes: BEQ grow
        MOV     R2, #0                  ; mistakes: delete | MOV R3, #0
        B       look                    ; mistakes: delete
grow
        ADD     R2, R2, #1              ; mistakes: ADD R3, R3, #1
        CMP     R2, R3                  ; mistakes: CMP R3, R2
        MOVGT   R3, R2                  ; mistakes: MOV R3, R2 | MOVGT R2, R3
        B       look
longest
        MOV     R0, R3                  ; mistakes: MOV R0, R2
        MOV     PC, LR
