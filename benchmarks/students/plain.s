; A whole game in a first-year style: rows and columns, long chains of branches, nothing shared.
        B main
prompt  DEFB "Enter square to reveal: ",0
already DEFB "That square has already been revealed...\n",0
loseMsg DEFB "You stepped on a mine, you lose!\n",0
winMsg  DEFB "You found every safe square, you win!\n",0
header  DEFB "\n     1    2    3    4    5    6    7    8\n\n",0
empty   DEFB "     ",0
mine    DEFB "    M",0
star    DEFB "    *",0
pad     DEFB "    ",0
        ALIGN
seed    DEFW 0xC0FFEE
mult    DEFW 65539
bits    DEFW 0x7FFFFFFF
board   DEFS 256
boardMask DEFS 256,255

main    MOV R13,#0x10000
        ADRL R0,board
        BL generateBoard
        MOV R8,#56
turn    BL clearScreen
        ADRL R0,board
        ADRL R1,boardMask
        BL printMaskedBoard
input   ADRL R0,prompt
        BL boardSquareInput
        MOV R4,R0 LSL #2
        ADRL R5,boardMask
        LDR R6,[R5,R4]
        CMP R6,#0
        BNE fresh
        ADRL R0,already
        SWI 3
        B input
fresh   MOV R6,#0
        STR R6,[R5,R4]
        ADRL R5,board
        LDR R7,[R5,R4]
        CMP R7,#66
        BEQ lost
        SUB R8,R8,#1
        CMP R8,#0
        BGT turn
        ADRL R0,winMsg
        SWI 3
        SWI 2
lost    ADRL R0,loseMsg
        SWI 3
        SWI 2

clearScreen
        MOV R1,#0
clear   MOV R0,#10
        SWI 0
        ADD R1,R1,#1
        CMP R1,#100
        BLT clear
        MOV PC,R14

randu   LDR R1,seed
        LDR R2,mult
        MUL R0,R1,R2
        LDR R2,bits
        AND R0,R0,R2
        STR R0,seed
        MOV PC,R14

generateBoard
        STMFD R13!,{R4-R9,R14}
        MOV R4,R0
        MOV R5,#0
place   BL randu
        MOV R0,R0 ASR #8
        AND R6,R0,#0x3F
        LDR R1,[R4,R6 LSL #2]
        CMP R1,#66
        BEQ place
        MOV R1,#66
        STR R1,[R4,R6 LSL #2]
        MOV R7,#-1
rowLoop MOV R8,#-1
colLoop ADD R2,R7,R6 LSR #3
        CMP R2,#0
        BLT skip
        CMP R2,#7
        BGT skip
        AND R3,R6,#7
        ADD R3,R3,R8
        CMP R3,#0
        BLT skip
        CMP R3,#7
        BGT skip
        ADD R9,R3,R2 LSL #3
        LDR R0,[R4,R9 LSL #2]
        CMP R0,#66
        BEQ skip
        ADD R0,R0,#1
        STR R0,[R4,R9 LSL #2]
skip    ADD R8,R8,#1
        CMP R8,#2
        BLT colLoop
        ADD R7,R7,#1
        CMP R7,#2
        BLT rowLoop
        ADD R5,R5,#1
        CMP R5,#8
        BLT place
        LDMFD R13!,{R4-R9,R14}
        MOV PC,R14

printMaskedBoard
        STMFD R13!,{R4-R7}
        MOV R4,R0
        MOV R5,R1
        ADRL R0,header
        SWI 3
        MOV R6,#0
pRow    ADD R0,R6,#65
        SWI 0
        MOV R7,#0
pCol    LDR R2,[R4],#4
        LDR R3,[R5],#4
        CMP R3,#-1
        BEQ pStar
        CMP R2,#66
        BEQ pMine
        CMP R2,#0
        BEQ pEmpty
        ADRL R0,pad
        SWI 3
        MOV R0,R2
        SWI 4
        B pNext
pStar   ADRL R0,star
        SWI 3
        B pNext
pMine   ADRL R0,mine
        SWI 3
        B pNext
pEmpty  ADRL R0,empty
        SWI 3 ; the blank
pNext   ADD R7,R7,#1
        CMP R7,#8
        BLT pCol
        MOV R0,#10
        SWI 0
        SWI 0
        ADD R6,R6,#1
        CMP R6,#8
        BLT pRow
        LDMFD R13!,{R4-R7}
        MOV PC,R14

boardSquareInput
        MOV R12,R0
retry   MOV R0,#10
        SWI 0
        MOV R0,R12
        SWI 3
        SWI 1 ; the letter
        SWI 0
        CMP R0,#97
        SUBGE R0,R0,#32
        CMP R0,#65
        BLT drain
        CMP R0,#72
        BGT drain
        SUB R1,R0,#65
        SWI 1 ; the digit
        SWI 0
        CMP R0,#49
        BLT drain
        CMP R0,#56
        BGT drain
        SUB R2,R0,#49
        SWI 1 ; Enter
        CMP R0,#10
        BNE drain
        MOV R3,#8
        MLA R0,R1,R3,R2
        MOV PC,R14
drain   CMP R0,#10
        BEQ retry
        SWI 1
        B drain
