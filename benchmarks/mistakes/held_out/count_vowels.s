vowels DEFB "aeiou", 0                  ; mistakes: DEFB "aeio", 0
        ALIGN
count_vowels
        MOV     R1, #0
letter
        LDRB    R2, [R0], #1            ; mistakes: LDRB R2, [R0] | LDR R2, [R0], #1
        CMP     R2, #0
        BEQ     total
        ADR     R3, vowels              ; mistakes: before letter | LDR R3, vowels
vowel
        LDRB    R12, [R3], #1           ; mistakes: LDRB R12, [R3], #4
        CMP     R12, #0                 ; mistakes: CMP R3, #0
        BEQ     letter                  ; mistakes: BEQ total
        CMP     R12, R2
        BNE     vowel                   ; mistakes: BEQ vowel | BNE letter
        ADD     R1, R1, #1              ; mistakes: MOV R1, #1
        B       letter                  ; mistakes: delete
total
        MOV     R0, R1
        MOV     PC, LR
