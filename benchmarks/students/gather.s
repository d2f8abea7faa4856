; Lays the mines first, then looks round each square through a table. Prints with separators.
SIZE    EQU 8
MINE    EQU 66
start   LDR SP, =0x100000
        LDR R0, =board
        BL generateBoard
        LDR R0, =board
        BL printBoard
        SVC 2

randu   LDR R3, =seed
        LDR R0, [R3]
        LDR R1, =65539
        MUL R0, R1, R0
        MVN R1, #0x80000000
        AND R0, R0, R1
        STR R0, [R3]
        BX LR

generateBoard
        STMFD SP!, {R4-R10, LR}
        MOV R10, R0
        MOV R4, #0
        MOV R1, #0
wipe    STR R1, [R10, R4, LSL #2]
        ADD R4, R4, #1
        CMP R4, #64
        BNE wipe
        MOV R4, #8
pick    BL randu
        MOV R0, R0, LSR #25
        LDR R1, [R10, R0, LSL #2]
        CMP R1, #0
        BNE pick
        MOV R1, #MINE
        STR R1, [R10, R0, LSL #2]
        SUB R4, R4, #1
        CMP R4, #0
        BGT pick
        MOV R5, #0
square  LDR R0, [R10, R5, LSL #2]
        CMP R0, #MINE
        BEQ done1
        MOV R6, #0
        ADR R7, steps
        MOV R8, #8
look    LDMIA R7!, {R1, R2}
        ADD R1, R1, R5, LSR #3
        AND R3, R5, #7
        ADD R2, R2, R3
        CMP R1, #SIZE
        BHS away ; row
        CMP R2, #SIZE
        BHS away ; column
        ADD R1, R2, R1, LSL #3
        LDR R1, [R10, R1, LSL #2]
        CMP R1, #MINE
        ADDEQ R6, R6, #1
away    SUBS R8, R8, #1
        BNE look
        STR R6, [R10, R5, LSL #2]
done1   ADD R5, R5, #1
        CMP R5, #64
        BLT square
        LDMFD SP!, {R4-R10, PC}
steps   DEFW -1,-1, -1,0, -1,1, 0,-1, 0,1, 1,-1, 1,0, 1,1

printBoard
        STMFD SP!, {R4-R6, LR}
        MOV R4, R0
        ADR R0, top
        SVC 3
        MOV R5, #'A'
line    MOV R0, R5
        BL boxed
        MOV R6, #SIZE
cell    LDR R1, [R4], #4
        ADD R0, R1, #'0'
        CMP R1, #0 ; blank
        MOVEQ R0, #' '
        CMP R1, #MINE ; print
        MOVEQ R0, #'M'
        BL boxed ; a square
        SUBS R6, R6, #1
        BNE cell
        MOV R0, #'\n'
        SVC 0
        ADD R5, R5, #1
        CMP R5, #'H'
        BLE line
        LDMFD SP!, {R4-R6, PC}
boxed   SVC 0
        ADR R0, bar
        SVC 3
        BX LR
top     DEFB "  | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 |\n", 0
bar     DEFB " | ", 0
        ALIGN
        LTORG
seed    DEFW 0x12345677
board   DEFS 64 * 4
