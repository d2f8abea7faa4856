; Minesweeper for Komodo: eight mines on an 8 by 8 board.
;
; A square's index is 8 * row + column, and each array has a word for each square.
; Routines may use R0-R3, and keep every other register.

SIDE        EQU     8
SQUARES     EQU     SIDE * SIDE
MINES       EQU     8
MINE        EQU     66              ; in the board; any other word is a count
HIDDEN      EQU     -1              ; in the mask
SHOWN       EQU     0
NEWLINE     EQU     10

PUT_CHAR    EQU     0               ; Komodo's calls
GET_KEY     EQU     1
HALT        EQU     2
PUT_TEXT    EQU     3
PUT_NUMBER  EQU     4


; main: play one game.
;   R4 the board, R5 the mask, R6 the safe squares uncovered, R7 the square typed
main        MOV     SP, #0x10000
            ADRL    R4, board
            ADRL    R5, boardMask
            MOV     R0, R4
            BL      generateBoard
            MOV     R0, R5
            MOV     R1, #HIDDEN
            BL      fill
            MOV     R6, #0

turn        BL      clearScreen
            MOV     R0, R4
            MOV     R1, R5
            BL      printMaskedBoard
ask         ADRL    R0, prompt
            BL      boardSquareInput
            MOV     R7, R0
            LDR     R0, [R5, R7, LSL #2]
            CMP     R0, #SHOWN
            BEQ     complain

            MOV     R0, #SHOWN
            STR     R0, [R5, R7, LSL #2]
            LDR     R0, [R4, R7, LSL #2]
            CMP     R0, #MINE           ; first: a mine loses even as the 56th square
            BEQ     lose
            ADD     R6, R6, #1
            CMP     R6, #SQUARES - MINES
            BLT     turn

            ADRL    R6, winText
            B       finish
lose        ADRL    R6, loseText
finish      BL      clearScreen
            MOV     R0, R4
            BL      printBoard
            MOV     R0, R6
            SWI     PUT_TEXT
            SWI     HALT

complain    ADRL    R0, shownText
            SWI     PUT_TEXT
            B       ask


; randu: the next pseudo-random number.
;   out: R0  seed * 65539, cut to 31 bits
randu       LDR     R0, seed
            LDR     R1, =65539
            MUL     R2, R0, R1
            BIC     R0, R2, #0x80000000
            STR     R0, seed
            MOV     PC, LR


; fill: store one word in every square.
;   in:  R0  an array
;        R1  the word
;   clobbers: R2
fill        MOV     R2, #SQUARES - 1
fillNext    STR     R1, [R0, R2, LSL #2]
            SUBS    R2, R2, #1
            BGE     fillNext
            MOV     PC, LR


; generateBoard: lay the mines, and count each one into its neighbours.
;   in:  R0  the board
generateBoard
            STMFD   SP!, {R4-R5, LR}
            MOV     R4, R0
            MOV     R1, #0
            BL      fill
            MOV     R5, #MINES          ; still to lay
draw        BL      randu
            MOV     R0, R0, LSR #8      ; the lowest bits are hardly random
            AND     R1, R0, #SQUARES - 1
            LDR     R2, [R4, R1, LSL #2]
            CMP     R2, #MINE
            BEQ     draw
            MOV     R2, #MINE
            STR     R2, [R4, R1, LSL #2]
            MOV     R0, R4
            BL      countMine
            SUBS    R5, R5, #1
            BNE     draw
            LDMFD   SP!, {R4-R5, PC}


; countMine: add 1 to each square of the 3 by 3 block around a mine that is not itself a mine.
;   in:  R0  the board
;        R1  the mine's index
;   clobbers: R1-R3
countMine   STMFD   SP!, {R4-R6}
            MOV     R4, R1, LSR #3      ; the mine's row
            AND     R5, R1, #SIDE - 1   ; and column
            SUB     R2, R4, #1
countRow    SUB     R3, R5, #1
countSquare CMP     R2, #SIDE           ; unsigned, so -1 is off the board too
            BHS     countNext
            CMP     R3, #SIDE
            BHS     countNext
            ADD     R1, R3, R2, LSL #3
            LDR     R6, [R0, R1, LSL #2]
            CMP     R6, #MINE
            ADDNE   R6, R6, #1
            STR     R6, [R0, R1, LSL #2]
countNext   CMP     R3, R5
            ADD     R3, R3, #1
            BLE     countSquare         ; that was not yet the column after the mine's
            CMP     R2, R4
            ADD     R2, R2, #1
            BLE     countRow
            LDMFD   SP!, {R4-R6}
            MOV     PC, LR


; printBoard: print a board with nothing hidden.
;   in:  R0  the board
printBoard  ADRL    R1, noMask
            B       printMaskedBoard    ; which returns to our caller


; printMaskedBoard: print a board, with * for each hidden square.
;   in:  R0  the board
;        R1  the mask
printMaskedBoard
            STMFD   SP!, {R4-R6, LR}
            MOV     R4, R0
            MOV     R5, R1
            ADRL    R0, ruler
            SWI     PUT_TEXT
            MOV     R6, #0              ; the index
printRow    MOV     R0, R6, LSR #3
            ADD     R0, R0, #'A'
            SWI     PUT_CHAR
printSquare ADRL    R0, gap
            SWI     PUT_TEXT
            LDR     R0, [R4, R6, LSL #2]
            LDR     R1, [R5, R6, LSL #2]
            BL      symbolFor
            SWI     PUT_CHAR
            ADD     R6, R6, #1
            TST     R6, #SIDE - 1       ; eq: the row is done
            BNE     printSquare
            ADRL    R0, rowEnd
            SWI     PUT_TEXT
            CMP     R6, #SQUARES
            BLT     printRow
            LDMFD   SP!, {R4-R6, PC}


; symbolFor: the character that stands for a square.
;   in:  R0  its word in the board
;        R1  its word in the mask
;   out: R0  the character
symbolFor   CMP     R1, #HIDDEN
            MOVEQ   R0, #'*'
            MOVEQ   PC, LR
            CMP     R0, #MINE
            MOVEQ   R0, #'M'
            MOVEQ   PC, LR
            CMP     R0, #0
            MOVEQ   R0, #' '
            ADDNE   R0, R0, #'0'
            MOV     PC, LR


; boardSquareInput: ask until a line is a letter and a digit that name a square.
;   in:  R0  the prompt
;   out: R0  the square's index
boardSquareInput
            STMFD   SP!, {R4, LR}
            MOV     R4, R0
askAgain    MOV     R0, R4
            SWI     PUT_TEXT
            MOV     R3, #0              ; the length of the line
readKey     SWI     GET_KEY
            SWI     PUT_CHAR            ; Komodo does not echo
            CMP     R0, #NEWLINE
            BEQ     lineRead
            CMP     R3, #0
            MOVEQ   R1, R0              ; the letter
            CMP     R3, #1
            MOVEQ   R2, R0              ; the digit
            ADD     R3, R3, #1
            B       readKey

lineRead    CMP     R3, #2
            BNE     askAgain
            ORR     R1, R1, #'a' - 'A'  ; to lower case
            SUB     R1, R1, #'a'
            CMP     R1, #SIDE           ; unsigned, so what comes before `a` fails too
            BHS     askAgain
            SUB     R2, R2, #'1'
            CMP     R2, #SIDE
            BHS     askAgain
            ADD     R0, R2, R1, LSL #3
            LDMFD   SP!, {R4, PC}


; clearScreen: push all that was printed out of sight.
clearScreen MOV     R1, #100
            MOV     R0, #NEWLINE
clearLine   SWI     PUT_CHAR
            SUBS    R1, R1, #1
            BNE     clearLine
            MOV     PC, LR


prompt      DEFB    "Enter square to reveal: ", 0
shownText   DEFB    "That square is already shown.\n", 0
winText     DEFB    "You win: every safe square is uncovered!\n", 0
loseText    DEFB    "That was a mine. You lose...\n", 0
ruler       DEFB    "     1    2    3    4    5    6    7    8"
rowEnd      DEFB    "\n\n", 0           ; which ends the ruler too
gap         DEFB    "    ", 0

            ALIGN
seed        DEFW    0xC0FFEE
board       DEFS    4 * SQUARES
boardMask   DEFS    4 * SQUARES
noMask      DEFS    4 * SQUARES, SHOWN
