gcd
        CMP     R0, R1                  ; mistakes: CMP R0, #0
        BEQ     found                   ; mistakes: BNE found | delete
        BLT     less                    ; mistakes: BGT less
        SUB     R0, R0, R1              ; mistakes: SUB R0, R1, R0 | ADD R0, R0, R1
        B       gcd                     ; mistakes: delete
less
        SUB     R1, R1, R0              ; mistakes: SUB R1, R0, R1 | SUB R0, R1, R0
        B       gcd                     ; mistakes: B less | delete
found
        MOV     PC, LR                  ; mistakes: MOV LR, PC
