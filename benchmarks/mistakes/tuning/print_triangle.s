print_triangle
        MOV     R3, R0                  ; mistakes: delete
        MOV     R1, #1                  ; mistakes: MOV R1, #0
row
        CMP     R1, R3                  ; mistakes: CMP R1, R0
        BGT     drawn                   ; mistakes: BGE drawn
        MOV     R2, #0                  ; mistakes: before row | MOV R2, #1
star
        MOV     R0, #'*'                ; mistakes: MOV R0, #41
        SWI     0                       ; mistakes: SWI 4 | SWI 3
        ADD     R2, R2, #1
        CMP     R2, R1                  ; mistakes: CMP R2, R3
        BLT     star                    ; mistakes: BLE star | BLT row
        MOV     R0, #10                 ; mistakes: MOV R0, #13 | delete
        SWI     0                       ; mistakes: delete
        ADD     R1, R1, #1              ; mistakes: ADD R2, R2, #1
        B       row
drawn
        MOV     PC, LR
