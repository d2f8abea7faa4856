; generateBoard alone, with code of its own for each of the eight directions.
        B main
seed    DEFW 0xC0FFEE
board   DEFS 256
spare   DEFS 64
main    MOV SP,#0x10000
        ADR R0,board
        BL generateBoard
        SWI 2

randu   LDR R0,seed
        ADD R1,R0,R0,LSL #1
        ADD R0,R1,R0,LSL #16
        BIC R0,R0,#0x80000000
        STR R0,seed
        MOV PC,LR

generateBoard
        PUSH {R4-R8,LR}
        MOV R4,R0
        MOV R8,#8
again   BL randu
        MOV R0,R0,LSR #8
        AND R0,R0,#63
        ADD R5,R4,R0,LSL #2
        LDR R1,[R5]
        CMP R1,#66
        BEQ again
        MOV R1,#66
        STR R1,[R5]
        MOV R6,R0,LSR #3
        AND R7,R0,#7
        CMP R6,#0
        BEQ sides
        SUB R0,R5,#32
        BL bump ; up
        CMP R7,#0 ; up left
        BEQ upRight
        SUB R0,R5,#36
        BL bump ; up left
upRight CMP R7,#7 ; up right
        BEQ sides ; up right
        SUB R0,R5,#28
        BL bump ; up right
sides   CMP R7,#0 ; left
        BEQ right
        LDR R1,[R5,#-4]
        CMP R1,#66 ; left
        ADDNE R1,R1,#1 ; left
        STR R1,[R5,#-4]
right   CMP R7,#7 ; right
        BEQ below
        LDR R1,[R5,#4]
        CMP R1,#66 ; right
        ADDNE R1,R1,#1 ; right
        STR R1,[R5,#4]
below   CMP R6,#7
        BEQ laid
        ADD R0,R5,#32
        BL bump ; down
        CMP R7,#0 ; down left
        BEQ downRight
        ADD R0,R5,#28
        BL bump ; down left
downRight CMP R7,#7 ; down right
        BEQ laid ; down right
        ADD R0,R5,#36
        BL bump ; down right
laid    SUBS R8,R8,#1
        BNE again
        POP {R4-R8,PC}

bump    LDR R1,[R0]
        CMP R1,#66 ; bump
        MOVEQ PC,LR
        ADD R1,R1,#1
        STR R1,[R0]
        MOV PC,LR
