@ Words, numbers and lines: the little of a C library that we need.

@ The longest move, "chord z30", is far shorter, so a line that fills this is never a good one.
        .equ    LINE_SIZE, 16

        .bss
line:           .space  LINE_SIZE

        .section .rodata
quit_line:      .ascii  "quit\n"

        .text

@ put_string: print the characters up to a zero.
@   in:       r0  the first of them
@   clobbers: r0-r3, r12
text            .req    r4
put_string:
        push    {r4, lr}
        mov     text, r0
string_next:
        ldrb    r0, [text], #1
        cmp     r0, #0
        popeq   {r4, pc}
        bl      put_char
        b       string_next
        forget  text

@ put_number: print a signed number in decimal.
@   in:       r0  the number
@   clobbers: r0-r3, r12
@
@ Dividing gives the last digit first. So the routine calls itself to print all the others, while
@ that digit waits in r4. Each call saves its caller's r4, and so has one of its own.
put_number:
        push    {r4, lr}
        movs    r4, r0
        bpl     number_digits
        mov     r0, #'-'
        bl      put_char
        rsb     r0, r4, #0
number_digits:
        mov     r1, #10
        bl      divide
        mov     r4, r1
        cmp     r0, #0
        blne    put_number
        add     r0, r4, #'0'
        bl      put_char
        pop     {r4, pc}

@ read_line: read a line, in lower case, with one space between its words and none around them.
@   out:      r0  the line, which ends in a newline; at the end of the input, "quit"
@   clobbers: r1-r3, r12
start           .req    r4
length          .req    r5
previous        .req    r6
read_line:
        push    {r4-r6, lr}
        ldr     start, =line
        mov     length, #0
        mov     previous, #' '          @ so that spaces at the start are dropped too
line_next:
        bl      get_char
        cmp     r0, #'\n'
        beq     line_end
        cmp     r0, #END_OF_INPUT
        beq     line_input_ended
        cmp     r0, #' '
        movlo   r0, #' '                @ a tab or a carriage return is as good as a space
        cmpls   previous, #' '          @ eq: two spaces together
        beq     line_next
        mov     previous, r0

        sub     r1, r0, #'A'
        cmp     r1, #'Z' - 'A'          @ ls: a capital
        addls   r0, r0, #'a' - 'A'
        cmp     length, #LINE_SIZE - 1  @ lo: it fits, and so will the newline
        strblo  r0, [start, length]
        addlo   length, length, #1
        b       line_next

line_input_ended:
        cmp     length, #0              @ ne: a last line with no newline, which still counts
        ldreq   r0, =quit_line
        popeq   {r4-r6, pc}
line_end:
        cmp     previous, #' '
        bne     line_finish
        cmp     length, #0
        subne   length, length, #1      @ drop the space at the end
line_finish:
        mov     r0, #'\n'
        strb    r0, [start, length]
        mov     r0, start
        pop     {r4-r6, pc}
        forget  start, length, previous

@ match_word: find the first entry of a table with which a text begins.
@   in:       r0  the text
@             r1  the table, whose last entry must be empty
@   out:      r0  the rest of the text
@             r1-r3  the three words of the entry
@   clobbers: r12
offset          .req    r12
match_word:
        mov     offset, #0
match_next_character:
        add     r2, r1, #ENTRY_TEXT
        ldrb    r2, [r2, offset]
        cmp     r2, #0
        beq     match_found
        ldrb    r3, [r0, offset]
        add     offset, offset, #1
        cmp     r2, r3
        addne   r1, r1, #ENTRY_SIZE     @ ne: start again with the next entry
        movne   offset, #0
        b       match_next_character
match_found:
        add     r0, r0, offset
        ldm     r1, {r1-r3}
        bx      lr
        forget  offset

@ parse_digits: read as many digits as there are, and as fit in 32 bits.
@   in:       r0  the text
@             r1  the base, 10 or 16
@   out:      r0  the rest of the text
@             r1  the number, or 0 if there were no digits
@   clobbers: r2-r3, r12
number          .req    r1
digit           .req    r3
base            .req    r12
parse_digits:
        mov     base, r1
        mov     number, #0
digits_next:
        ldrb    r2, [r0]
        sub     digit, r2, #'0'
        cmp     digit, #10
        blo     digits_append
        orr     r2, r2, #'a' - 'A'      @ one bit is all that tells the cases apart
        subs    digit, r2, #'a'
        bxlo    lr
        add     digit, digit, #10
        cmp     digit, base
        bxhs    lr
digits_append:
        mov     r2, #0
        umlal   digit, r2, number, base @ in 64 bits: number * base + digit, the top half in r2
        cmp     r2, #0
        bxne    lr
        mov     number, digit
        add     r0, r0, #1
        b       digits_next
        forget  number, digit, base

        .ltorg
