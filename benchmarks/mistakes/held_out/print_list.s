comma DEFB ", ", 0                      ; mistakes: DEFB ",", 0
closing DEFB "]\n", 0
        ALIGN
print_list
        STMFD   SP!, {R4, R5}           ; mistakes: STMFD SP, {R4, R5}
        MOV     R4, R0                  ; mistakes: MOV R0, R4
        MOV     R5, R1
        MOV     R0, #'['
        SWI     0                       ; mistakes: SWI 3
        CMP     R5, #0                  ; mistakes: delete
        BEQ     close                   ; mistakes: delete
item
        LDR     R0, [R4], #4            ; mistakes: LDRB R0, [R4], #4 | LDR R0, [R4], #1 | MOV R0, R4
        SWI     4                       ; mistakes: SWI 0
        SUBS    R5, R5, #1              ; mistakes: SUB R5, R5, #1
        BEQ     close                   ; mistakes: BMI close
        ADR     R0, comma               ; mistakes: LDR R0, comma | ADR R0, closing
        SWI     3
        B       item
close
        ADR     R0, closing             ; mistakes: delete
        SWI     3
        LDMFD   SP!, {R4, R5}           ; mistakes: LDMFA SP!, {R4, R5}
        MOV     PC, LR
