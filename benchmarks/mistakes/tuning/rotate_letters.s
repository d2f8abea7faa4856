rotate_letters
        SUB     R0, R0, #1              ; mistakes: delete
fetch
        LDRB    R2, [R0, #1]!           ; mistakes: LDRB R2, [R0, #1] | LDRB R2, [R0], #1
        CMP     R2, #0
        MOVEQ   PC, LR                  ; mistakes: MOV PC, LR
        CMP     R2, #' '                ; mistakes: CMP R2, #20
        BEQ     fetch                   ; mistakes: BEQ rotate_letters | delete
        ADD     R2, R2, R1              ; mistakes: SUB R2, R2, R1 | swap
        CMP     R2, #'z'                ; mistakes: CMP R2, #'Z'
        SUBGT   R2, R2, #26             ; mistakes: SUBGE R2, R2, #26 | SUBGT R2, R2, #25
        STRB    R2, [R0]                ; mistakes: STR R2, [R0] | STRB R2, [R0, #1]
        B       fetch
