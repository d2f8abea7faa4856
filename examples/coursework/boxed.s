; The same coursework, done another way at every turn: data first, a stack that grows upwards,
; global arrays, helpers with conventions of their own, a boxed board, and a title screen.

        b start

seed    defw &2545F491
board   defs 256
boardmask defs 256
; For each of the eight neighbours: the step in rows, and the step in columns.
steps   defw -1,-1, -1,0, -1,1, 0,-1, 0,1, 1,-1, 1,0, 1,1
stack   defs 128

title   defb "M I N E S W E E P E R\nPress any key.\n",0
where   defb "Dig where? ",0
oops    defb " <- not a square\n",0
dug     defb "Dug there before.\n",0
hooray  defb "Field cleared. Well done!\n",0
boom    defb "BOOM\n",0
another defb "Another go (y/n)? ",0
columns defb "   1 2 3 4 5 6 7 8\n",0
fence   defb "  +-+-+-+-+-+-+-+-+\n",0
        align

start   adr sp,stack
        adrl r0,title
        swi 3
        swi 1

new     adrl r0,board                   ; wipe the board, and hide every square
        adrl r1,boardmask
        mov r2,#0
        mvn r3,#0
        mov r4,#64
wipe    str r2,[r0],#4
        str r3,[r1],#4
        subs r4,r4,#1
        bne wipe
        bl GenerateBoard
        mov r8,#56                      ; safe squares to go

show    bl ClearScreen
        bl PrintMaskedBoard
dig     adrl r0,where
        bl BoardSquareInput
        adrl r1,boardmask
        ldr r2,[r1,r0 lsl #2]!
        adds r2,r2,#1                   ; -1 becomes 0, which uncovers it
        adrlne r0,dug
        swine 3
        bne dig
        str r2,[r1]
        ldr r2,[r1,#board - boardmask]
        cmp r2,#66
        adrleq r0,boom
        beq over
        subs r8,r8,#1
        bne show
        adrl r0,hooray
over    swi 3
        adrl r0,another
        swi 3
        swi 1
        cmp r0,#'y'
        beq new
        swi 2

; 65539 is 2^16 + 2 + 1.
Randu   ldr r1,seed
        add r0,r1,r1 lsl #16
        add r0,r0,r1 lsl #1
        mov r0,r0 lsl #1
        mov r0,r0 lsr #1
        str r0,seed
        bx lr

; Lays all the mines, then has each safe square look around it. The board must start blank.
GenerateBoard
        stmea sp!,{r4-r9,lr}
        adrl r4,board
        mov r5,#0
lay     bl Randu
        mov r0,r0 lsr #25               ; the top six of its 31 bits
        ldr r1,[r4,r0 lsl #2]
        teq r1,#0
        moveq r1,#66
        streq r1,[r4,r0 lsl #2]
        addeq r5,r5,#1
        cmp r5,#8
        blo lay
        mov r5,#63
tally   ldr r0,[r4,r5 lsl #2]
        cmp r0,#66
        blne around
        subs r5,r5,#1
        bpl tally
        ldmea sp!,{r4-r9,pc}

; Stores the count of square r5 in the board at r4. Uses r6-r9, which its caller has saved.
around  adrl r6,steps
        mov r7,#8
        mov r8,#0
look    ldmia r6!,{r0,r1}
        add r0,r0,r5 lsr #3
        and r9,r5,#7
        add r1,r1,r9
        orr r9,r0,r1
        bics r9,r9,#7                   ; both are 0 to 7, or else it is off the board
        bne looked
        add r0,r1,r0 lsl #3
        ldr r0,[r4,r0 lsl #2]
        cmp r0,#66
        addeq r8,r8,#1
looked  subs r7,r7,#1
        bne look
        str r8,[r4,r5 lsl #2]
        bx lr

; A mine is 66, which prints as B, for bomb.
PrintMaskedBoard
        adrl r0,columns
        swi 3
        adrl r1,board
        mov r2,#'a'
line    adrl r0,fence
        swi 3
        cmp r2,#'i'
        bxeq lr
        mov r0,r2
        swi 0
        mov r0,#' '
        swi 0
        mov r3,#8
cell    mov r0,#'|'
        swi 0
        ldr r12,[r1,#boardmask - board]
        ldr r0,[r1],#4
        cmp r12,#0
        movne r0,#'*'
        cmp r0,#8
        swils 4
        swihi 0
        subs r3,r3,#1
        bne cell
        mov r0,#'|'
        swi 0
        mov r0,#10
        swi 0
        add r2,r2,#1
        b line

; Complains at the first key that cannot be right, and starts afresh.
BoardSquareInput
        mov r3,r0
afresh  mov r0,r3
        swi 3
        swi 1
        swi 0
        cmp r0,#'a'
        subhs r0,r0,#32
        sub r1,r0,#'A'
        cmp r1,#7
        bhi wrong
        swi 1
        swi 0
        sub r2,r0,#'1'
        cmp r2,#7
        bhi wrong
        swi 1
        swi 0
        cmp r0,#10
        addeq r0,r2,r1 lsl #3
        bxeq lr
wrong   adrl r0,oops
        swi 3
        b afresh

; In Komodo's window a backspace deletes, even across lines.
ClearScreen
        mov r0,#8
        mov r1,#512
rubout  swi 0
        subs r1,r1,#1
        bne rubout
        bx lr
