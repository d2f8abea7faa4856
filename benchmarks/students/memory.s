; No stack: registers are saved in words of memory, and a line is read into a buffer.
	b main
ask	defb "Square? ",0
wrong	defb "\nNot a square\n",0
ruler	defb "\t1\t2\t3\t4\t5\t6\t7\t8\n",0
buffer	defs 16
	align
keep4	defw 0
keep5	defw 0
keepLR	defw 0
text	defw 0
board	defw 66,1,0,0,0,0,0,0,1,1
	defs 216
main	bl clearScreen
	adrl r0,board
	bl printBoard
	adrl r0,ask
	bl boardSquareInput
	swi 4
	swi 2

clearScreen
	mov r2,#1000
	mov r0,#8
rub	swi 0
	subs r2,r2,#1
	bne rub
	mov pc,lr ; cleared

printBoard
	str r4,keep4
	str r5,keep5
	mov r4,r0
	adrl r0,ruler
	swi 3
	mov r5,#0
next	ands r1,r5,#7
	bne value
	mov r0,r5,lsr #3
	add r0,r0,#'A'
	swi 0
value	mov r0,#9
	swi 0
	ldr r0,[r4,r5,lsl #2]
	cmp r0,#0
	beq after
	cmp r0,#66
	moveq r0,#'M'
	addne r0,r0,#48
	swi 0 ; the square
after	cmp r1,#7
	moveq r0,#10
	swieq 0
	add r5,r5,#1
	cmp r5,#64
	blt next
	ldr r4,keep4
	ldr r5,keep5
	mov pc,lr ; printed

readLine
	adrl r1,buffer
	mov r2,#0
key	swi 1
	cmp r0,#10
	moveq pc,lr
	swi 0
	cmp r2,#15
	strltb r0,[r1,r2]
	add r2,r2,#1
	b key

boardSquareInput
	str lr,keepLR
	str r0,text
once	ldr r0,text
	swi 3 ; the prompt
	bl readLine
	cmp r2,#2
	bne refuse
	ldrb r3,[r1]
	bic r3,r3,#32
	subs r3,r3,#'A'
	bmi refuse ; letter
	cmp r3,#7
	bgt refuse ; letter
	ldrb r2,[r1,#1]
	subs r2,r2,#'1'
	bmi refuse ; digit
	cmp r2,#7
	bgt refuse ; digit
	add r0,r2,r3,lsl #3
	ldr pc,keepLR
refuse	adrl r0,wrong
	swi 3
	b once
