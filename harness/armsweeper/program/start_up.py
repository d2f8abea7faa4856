"""The code with which an executable calls `main`, and exits with its result."""

import struct

from armsweeper.program.image import PAGE, Image, Section

_CODE = (
    0xE59D0000,  # ldr r0, [sp]             argc
    0xE28D1004,  # add r1, sp, #4           argv
    0xE0812100,  # add r2, r1, r0, lsl #2
    0xE2822004,  # add r2, r2, #4           the environment comes after the 0 that ends argv
    0xE59FC008,  # ldr ip, [pc, #8]         the word after this code
    0xE12FFF3C,  # blx ip
    0xE3A07001,  # mov r7, #1               exit
    0xEF000000,  # svc #0
)
CODE_SIZE = 4 * len(_CODE)


def start_up_section(image: Image) -> Section:
    """It lies above the program, after an unmapped page, so no address differs from `run`'s."""
    end = max((section.end for section in image.sections), default=PAGE)
    address = end + -end % PAGE + PAGE
    data = struct.pack(f"<{len(_CODE) + 1}I", *_CODE, image.require_entry())
    return Section(".start", address, len(data), data, writable=False, executable=True)
