"""The C library as the linker sees it: its names, and their fixed addresses outside any image."""

import re

_C_LIBRARY = re.compile(
    r"(__isoc\d\d_)?(f|s|sn)?(printf|scanf)|f?(puts|gets|putc|getc|open|close|read|write|flush)"
    r"|(put|get)char|(m|c|re)alloc|free|_?exit|abort|ato[if]|s?rand|time|u?sleep|to(upper|lower)"
    r"|str(len|n?cpy|n?cmp|n?cat|chr|tol)|mem(cpy|set|move|cmp)|std(in|out|err)|__aeabi_\w+"
)
ADDRESSES: dict[str, int] = {}


def address_of(name: str) -> int | None:
    """Asked only for a name that the program does not define."""
    return ADDRESSES.get(name)


def why_missing(name: str) -> str | None:
    """The error for a name of the real C library that has no address here."""
    if not _C_LIBRARY.fullmatch(name):
        return None
    return (
        f"`{name}` is not defined: there is no C library here. Write the routine yourself; "
        "Linux's read, write and exit calls (`svc #0`) are there for input and output"
    )
