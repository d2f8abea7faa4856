@ Write these four routines. Each must leave r4-r11 and sp as it found them.
@ To test them each time that you save:  armsweeper check --spec lab.py start.s --watch

        .text

@ r0 and r1 are numbers from 1 to 1000. Return their greatest common divisor in r0.
gcd:
        bx      lr

@ r0 is the address of some signed words, and r1 says how many. Sort them, the smallest first.
sort:
        bx      lr

@ r0 is the address of a string that ends with a zero byte. Return the number of spaces in it.
count_spaces:
        bx      lr

@ Print r0 stars, and then a newline.
stars:
        bx      lr
