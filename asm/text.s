@ Words, numbers and lines: the little of a C library that we need.

@ The longest word that a table can hold, with a square after it, is
@ shorter. So a line that fills this is never a good one.
        .equ    LINE_SIZE, 32

        .bss
line:           .space  LINE_SIZE

        .section .rodata
quit_line:      .ascii  "quit\n"

        .text

@ put_string: print the characters up to a zero.
@   in:       r0  the first of them
@   clobbers: r0-r3, r12
@   reads:    the text; as put_char
@   writes:   as put_char
text            .req    r4
        .type   put_string, %function
put_string:
        push    {r4, lr}
        mov     text, r0                @ put_char will change r0
string_next:
        ldrb    r0, [text], #1          @ take a character, and move on
        cmp     r0, #0                  @ a zero ends the text
        popeq   {r4, pc}                @ eq: so return
        bl      put_char
        b       string_next
        forget  text
        .size   put_string, . - put_string

@ put_number: print a signed number in decimal.
@   in:       r0  the number
@   clobbers: r0-r3, r12
@   reads:    as put_char
@   writes:   as put_char
@
@ Dividing gives the last digit first. So the routine calls itself to
@ print all the others, while that digit waits in r4. Each call saves its
@ caller's r4, and so has one of its own. To print 123:
@
@       put_number(123)   r4 = 3                   prints 3 last
@         put_number(12)    r4 = 2                 prints 2
@           put_number(1)     r4 = 1, and no call  prints 1 first
        .type   put_number, %function
put_number:
        push    {r4, lr}
        movs    r4, r0                  @ copy it, and test its sign
        bpl     number_digits           @ pl: not negative
        mov     r0, #'-'
        bl      put_char
        rsb     r0, r4, #0              @ r0 = 0 - r4
number_digits:
        mov     r1, #10
        bl      divide                  @ r0 = the other digits
        mov     r4, r1                  @ the last digit waits here
        cmp     r0, #0                  @ ne: there are others,
        blne    put_number              @ so print them first
        add     r0, r4, #'0'            @ from a number to its digit
        bl      put_char
        pop     {r4, pc}
        .size   put_number, . - put_number

@ read_line: read a line, in lower case and with no extra spaces.
@   out:      r0  the line, which ends in a newline; at the end of the
@                 input, "quit"
@   clobbers: r1-r3, r12
@   reads:    as get_char
@   writes:   line; as get_char
start           .req    r4
length          .req    r5
previous        .req    r6
        .type   read_line, %function
read_line:
        push    {r4-r6, lr}
        ldr     start, =line
        mov     length, #0
        mov     previous, #' '          @ so leading spaces are dropped
line_next:
        bl      get_char
        cmp     r0, #'\n'
        beq     line_end
        cmp     r0, #END_OF_INPUT
        beq     line_input_ended
        cmp     r0, #' '                @ lo: a tab or a carriage return,
        movlo   r0, #' '                @ which counts as a space
        cmpls   previous, #' '          @ eq: two spaces together,
        beq     line_next               @ so drop this one
        mov     previous, r0

        sub     r1, r0, #'A'            @ below 'A' becomes very large
        cmp     r1, #'Z' - 'A'          @ ls: a capital letter,
        addls   r0, r0, #'a' - 'A'      @ so make it a small one
        cmp     length, #LINE_SIZE - 1  @ lo: it and a newline both fit
        strblo  r0, [start, length]     @ line[length] = the character
        addlo   length, length, #1
        b       line_next

line_input_ended:
        cmp     length, #0              @ ne: a last line with no newline
        ldreq   r0, =quit_line          @ eq: no more input means quit
        popeq   {r4-r6, pc}
line_end:
        cmp     previous, #' '          @ does it end in a space?
        bne     line_finish
        cmp     length, #0              @ an empty line has none to drop
        subne   length, length, #1      @ drop that space
line_finish:
        mov     r0, #'\n'
        strb    r0, [start, length]     @ every line ends in a newline
        mov     r0, start
        pop     {r4-r6, pc}
        forget  start, length, previous
        .size   read_line, . - read_line

@ match_word: find the first entry of a table with which a text begins.
@   in:       r0  the text
@             r1  the table, whose last entry must be empty
@   out:      r0  the rest of the text
@             r1-r3  the three words of the entry
@   clobbers: r12
@   reads:    the text
offset          .req    r12
        .type   match_word, %function
match_word:
        mov     offset, #0              @ start at the first character
match_next_character:
        add     r2, r1, #ENTRY_TEXT     @ the text of this entry
        ldrb    r2, [r2, offset]        @ its next character
        cmp     r2, #0                  @ eq: all of it has matched
        beq     match_found
        ldrb    r3, [r0, offset]        @ our text's next character
        add     offset, offset, #1
        cmp     r2, r3
        addne   r1, r1, #ENTRY_SIZE     @ ne: try the next entry,
        movne   offset, #0              @ from its first character
        b       match_next_character
match_found:
        add     r0, r0, offset          @ step past the matched part
        ldm     r1, {r1-r3}             @ the entry's three words
        bx      lr
        forget  offset
        .size   match_word, . - match_word

@ parse_digits: read as many digits as there are, and as fit in 32 bits.
@   in:       r0  the text
@             r1  the base, 10 or 16
@   out:      r0  the rest of the text
@             r1  the number, or 0 if there were no digits
@   clobbers: r2-r3, r12
@   reads:    the text
number          .req    r1
digit           .req    r3
base            .req    r12
        .type   parse_digits, %function
parse_digits:
        mov     base, r1
        mov     number, #0
digits_next:
        ldrb    r2, [r0]                @ look, but do not move on yet
        sub     digit, r2, #'0'         @ below '0' becomes very large
        cmp     digit, #10              @ lo: 0 to 9
        blo     digits_append
        orr     r2, r2, #'a' - 'A'      @ one bit makes a letter small
        subs    digit, r2, #'a'         @ a is 0, b is 1, ...
        bxlo    lr                      @ lo: not a letter, so stop
        add     digit, digit, #10       @ a is 10, b is 11, ...
        cmp     digit, base
        bxhs    lr                      @ hs: not a digit in this base
digits_append:
        mov     r2, #0                  @ r2 is the top half of 64 bits
        umlal   digit, r2, number, base @ digit += number * base
        cmp     r2, #0                  @ ne: it needs over 32 bits,
        bxne    lr                      @ so stop before this digit
        mov     number, digit
        add     r0, r0, #1              @ now move on
        b       digits_next
        forget  number, digit, base
        .size   parse_digits, . - parse_digits

        .ltorg
