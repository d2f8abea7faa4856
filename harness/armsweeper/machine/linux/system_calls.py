"""The system calls that move bytes, and the names of the calls that are not supported."""

import errno

from armsweeper.machine.memory import Memory
from armsweeper.machine.streams import Streams

ENOSYS = 38  # macOS numbers this one differently
GETPID, MADE_UP_PID = 20, 1000  # programs mostly want it only as a seed
_RANDOM_FLAGS = 0b111
_UNSUPPORTED = """
    2 fork  5 open  6 close  8 creat  9 link  10 unlink  11 execve  12 chdir  13 time  15 chmod
    19 lseek  20 getpid  24 getuid  29 pause  33 access  36 sync  37 kill  38 rename  39 mkdir
    40 rmdir  41 dup  42 pipe  43 times  45 brk  47 getgid  54 ioctl  55 fcntl  63 dup2  64 getppid
    67 sigaction  78 gettimeofday  90 mmap  91 munmap  92 truncate  93 ftruncate  106 stat
    108 fstat  114 wait4  116 sysinfo  118 fsync  120 clone  122 uname  125 mprotect  140 _llseek
    141 getdents  142 select  145 readv  146 writev  158 sched_yield  162 nanosleep  163 mremap
    168 poll  174 rt_sigaction  175 rt_sigprocmask  180 pread64  181 pwrite64  183 getcwd
    190 vfork  192 mmap2  195 stat64  197 fstat64  199 getuid32  217 getdents64  224 gettid
    240 futex  263 clock_gettime  265 clock_nanosleep  281 socket  282 bind  283 connect
    284 listen  285 accept  289 send  291 recv  322 openat  403 clock_gettime64
"""
_BEYOND_LINUX = 512
_AARCH64 = {63: "read", 64: "write", 93: "exit"}
_OURS = {"exit": 1, "read": 3, "write": 4}


def unsupported_result(number: int) -> int:
    return MADE_UP_PID if number == GETPID else -ENOSYS


def why_unsupported(number: int) -> str:
    words = _UNSUPPORTED.split()
    name = dict(zip(map(int, words[::2]), words[1::2], strict=True)).get(number)
    call = f"`{name}` (r7 = {number})" if name else f"{number} (r7)"
    result = f"a made-up {MADE_UP_PID}" if number == GETPID else f"-{ENOSYS} (ENOSYS)"
    message = f"the system call {call} is not supported here, so r0 gets {result}"
    if meant := _AARCH64.get(number):
        return f"{message}: on 32-bit ARM, `{meant}` is number {_OURS[meant]}"
    if name or 0 < number < _BEYOND_LINUX:
        return message
    return f"{message}: put the number of the call in r7 first"


def read(memory: Memory, streams: Streams, descriptor: int, address: int, size: int) -> int | None:
    """None if the program must wait."""
    if descriptor != 0:
        return -errno.EBADF
    if size == 0:
        return 0
    room = min(size, memory.extent(address, writing=True))
    if room == 0:
        return -errno.EFAULT
    data = streams.read(room)
    if data is None:
        return None
    memory.write(address, data)
    return len(data)


def write(memory: Memory, streams: Streams, descriptor: int, address: int, size: int) -> int:
    if descriptor not in (1, 2):
        return -errno.EBADF
    if size > memory.extent(address):
        return -errno.EFAULT
    written = streams.write(descriptor, memory.read(address, size))
    return -errno.ENOSPC if size and not written else written


def getrandom(memory: Memory, streams: Streams, address: int, size: int, flags: int) -> int:
    if flags & ~_RANDOM_FLAGS:
        return -errno.EINVAL
    room = min(size, memory.extent(address, writing=True))
    if size and not room:
        return -errno.EFAULT
    memory.write(address, streams.random(room))
    return room
