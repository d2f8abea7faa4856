steps DEFW 0
collatz
        MOV     R1, #0
        STR     R1, steps               ; mistakes: delete | LDR R1, steps
step
        CMP     R0, #1                  ; mistakes: CMP R0, #0
        BEQ     arrived
        AND     R2, R0, #1              ; mistakes: AND R0, R0, #1 | AND R2, R0, #2
        CMP     R2, #0
        BEQ     halve
        ADD     R0, R0, R0, LSL #1      ; mistakes: ADD R0, R0, R0, LSL #2 | MOV R0, R0, LSL #3
        ADD     R0, R0, #1              ; mistakes: delete
        B       tally                   ; mistakes: delete | B step
halve
        MOV     R0, R0, LSR #1          ; mistakes: MOV R0, R0, LSR #2
tally
        LDR     R1, steps               ; mistakes: ADR R1, steps
        ADD     R1, R1, #1
        STR     R1, steps               ; mistakes: delete
        B       step
arrived
        LDR     R0, steps               ; mistakes: ADR R0, steps
        MOV     PC, LR
