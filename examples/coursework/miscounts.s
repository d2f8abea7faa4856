; generateBoard on its own, with one wrong letter. docs/coursework.md finds it.

            B       main

seed        DEFW    0xC0FFEE
board       DEFS    256

main        MOV     SP, #0x10000
            ADRL    R0, board
            BL      generateBoard
            SWI     2

randu       LDR     R0, seed
            LDR     R1, =65539
            MUL     R2, R0, R1
            BIC     R0, R2, #0x80000000
            STR     R0, seed
            MOV     PC, LR

generateBoard
            STMFD   SP!, {R4-R7, LR}
            MOV     R4, R0
            MOV     R5, #8              ; mines still to lay
draw        BL      randu
            MOV     R0, R0, LSR #8
            AND     R0, R0, #63
            LDR     R1, [R4, R0, LSL #2]
            CMP     R1, #66
            BEQ     draw
            MOV     R1, #66
            STR     R1, [R4, R0, LSL #2]

            MOV     R6, R0, LSR #3      ; the mine's row
            AND     R7, R0, #7          ; and column
            SUB     R2, R6, #1
row         SUB     R3, R7, #1
square      CMP     R2, #0
            BLE     next                ; above the board
            CMP     R2, #7
            BGT     next                ; below it
            CMP     R3, #7
            BHI     next                ; beside it
            ADD     R0, R3, R2, LSL #3
            LDR     R1, [R4, R0, LSL #2]
            CMP     R1, #66
            ADDNE   R1, R1, #1
            STR     R1, [R4, R0, LSL #2]
next        CMP     R3, R7
            ADD     R3, R3, #1
            BLE     square
            CMP     R2, R6
            ADD     R2, R2, #1
            BLE     row

            SUBS    R5, R5, #1
            BNE     draw
            LDMFD   SP!, {R4-R7, PC}
