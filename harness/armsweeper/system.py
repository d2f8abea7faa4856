"""All that differs between Windows and POSIX systems. The rest of the package is the same on both.

Most functions are written twice. What holds for both is said on the POSIX one.
"""

import codecs
import contextlib
import errno
import io
import os
import re
import shlex
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator

WINDOWS = sys.platform == "win32"
LONGEST_WAIT = 0.2  # seconds. Ctrl-C may be noticed only after a wait, so no wait is long.


def cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)  # a container may have fewer than there are
    return len(allowed(0)) if allowed else os.cpu_count() or 1


if sys.platform != "win32":
    import select

    ENDING_SIGNALS: tuple[int, ...] = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
    MAX_WORKERS = 256
    OUTPUT_ENCODING: str | None = None  # the locale's
    USES_POWERSHELL = False
    KEYS_ARE_BYTES = True  # and not text
    USUAL_EDITORS: tuple[str, ...] = ("nano", "vi")
    VENV_PROGRAMS = "bin"  # the folder of a virtual environment that holds its Python
    # None where Keystone cannot be compiled.
    HOW_TO_GET_A_COMPILER: str | None = (
        "`xcode-select --install`"
        if sys.platform == "darwin"
        else "`sudo apt install build-essential` (on Debian, Ubuntu or Raspberry Pi OS)"
    )

    def is_terminal(descriptor: int) -> bool:
        return os.isatty(descriptor)

    def obey_escape_sequences(descriptor: int) -> None:
        """Make a terminal act on them, and not show them. These terminals always do."""

    def terminal_filter() -> Callable[[bytes], bytes]:
        """Makes each piece of one stream fit for a terminal. These terminals take any bytes."""
        return lambda data: data

    def write_some(file: io.RawIOBase, data: memoryview) -> int:
        """How many bytes were taken, once there was room for any."""
        while (count := file.write(data)) is None:  # it is full, and was set not to block
            select.select([], [file], [], LONGEST_WAIT)
        return count

    def input_is_ready(wait: float = 0) -> bool:
        """Whether `read_input` would answer at once."""
        return bool(select.select([sys.stdin], [], [], wait)[0])

    def read_input(size: int) -> bytes:
        """Up to `size` bytes of standard input, once it has any; nothing at its end."""
        while True:
            if input_is_ready(LONGEST_WAIT):
                with contextlib.suppress(BlockingIOError):  # another reader was quicker
                    return os.read(sys.stdin.fileno(), size)

    def read_keys() -> bytes:
        """What has been typed, inside `single_keys`. Ctrl-D stands for the end of the input."""
        return read_input(1 << 12)

    @contextlib.contextmanager
    def single_keys() -> Iterator[None]:
        """Keys come one by one and unechoed. Every way out, and Ctrl-Z, undoes that."""
        import termios

        local_flags, control_characters = 3, 6
        usual, single = termios.tcgetattr(sys.stdin), termios.tcgetattr(sys.stdin)
        single[local_flags] &= ~(termios.ICANON | termios.ECHO)
        single[control_characters][termios.VMIN] = 1
        single[control_characters][termios.VTIME] = 0

        def switch(*, on: bool) -> None:
            with contextlib.suppress(termios.error):  # the terminal has gone
                termios.tcsetattr(sys.stdin, termios.TCSANOW, single if on else usual)

        def on_signal(number: int, _frame: object) -> None:
            switch(on=False)
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
            signal.signal(number, on_signal)  # continued after Ctrl-Z
            switch(on=True)

        with contextlib.ExitStack() as on_exit:
            for number in (*ENDING_SIGNALS, signal.SIGTSTP):
                if signal.getsignal(number) is signal.SIG_DFL:
                    on_exit.callback(signal.signal, number, signal.signal(number, on_signal))
            on_exit.callback(switch, on=False)
            switch(on=True)
            yield

    @contextlib.contextmanager
    def interrupts_held() -> Iterator[None]:
        """No Ctrl-C comes in here, nor to a process that starts in here."""
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)

    def expand_wildcards(paths: Iterable[str]) -> list[str]:
        """The files that these words of a command line name. The shell has done the work."""
        return list(paths)

    def split_command(command: str) -> list[str]:
        """Raises ValueError if a quote is not closed."""
        return shlex.split(command)

    @contextlib.contextmanager
    def ctrl_c_as_key(press: Callable[[], object]) -> Iterator[None]:
        """On a full screen, call `press` if Ctrl-C comes as a signal. Here it is always a key."""
        yield

else:
    import _winapi
    import ctypes
    import glob
    import msvcrt
    import threading

    ENDING_SIGNALS: tuple[int, ...] = ()  # a full screen gets Ctrl-C as a key
    MAX_WORKERS = 61  # Windows can wait for no more at once
    OUTPUT_ENCODING: str | None = "utf-8"  # Python would pick an old code page for a file
    USES_POWERSHELL = True
    KEYS_ARE_BYTES = False
    USUAL_EDITORS: tuple[str, ...] = ("notepad",)
    VENV_PROGRAMS = "Scripts"
    HOW_TO_GET_A_COMPILER: str | None = None

    _kernel = ctypes.windll.kernel32
    _VIRTUAL_TERMINAL_PROCESSING = 4
    _KEY_WITH_NO_CHARACTER = re.compile(rb"[\0\xe0].?", re.DOTALL)
    _CTRL_C, _CTRL_D, _CTRL_Z = b"\x03", b"\x04", b"\x1a"
    _unread_line = bytearray()

    def _handle(descriptor: int) -> ctypes.c_void_p:
        return ctypes.c_void_p(msvcrt.get_osfhandle(descriptor))

    def _console_mode(descriptor: int) -> int | None:
        mode = ctypes.c_uint32()
        is_console = _kernel.GetConsoleMode(_handle(descriptor), ctypes.byref(mode))
        return mode.value if is_console else None

    def is_terminal(descriptor: int) -> bool:
        return _console_mode(descriptor) is not None  # `isatty` would say yes to NUL as well

    def obey_escape_sequences(descriptor: int) -> None:
        mode = _console_mode(descriptor) or 0
        _kernel.SetConsoleMode(_handle(descriptor), mode | _VIRTUAL_TERMINAL_PROCESSING)

    def terminal_filter() -> Callable[[bytes], bytes]:
        """A console takes only whole characters."""
        characters = codecs.getincrementaldecoder("utf-8")("replace")
        return lambda data: characters.decode(data).encode()

    def write_some(file: io.RawIOBase, data: memoryview) -> int:
        try:
            return file.write(data) or 0
        except OSError as error:
            if error.errno == errno.EINVAL:  # how Windows says that a pipe has no reader
                raise BrokenPipeError(errno.EPIPE, "broken pipe") from None
            raise

    def input_is_ready() -> bool:
        descriptor = sys.stdin.fileno()
        try:
            return bool(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(descriptor))[0])
        except OSError:  # it is not a pipe, or the pipe has ended
            return not is_terminal(descriptor)

    def read_input(size: int) -> bytes:
        if is_terminal(sys.stdin.fileno()):
            return _read_console(size)
        pause = 0.0001
        while not input_is_ready():  # Ctrl-C would not end a read that waits
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_WAIT / 10)
        return os.read(sys.stdin.fileno(), size)

    def _read_console(size: int) -> bytes:
        if not _unread_line:
            # In a thread, since Ctrl-C does not end this read on every console.
            reader = threading.Thread(target=_read_line, daemon=True)
            reader.start()
            while reader.is_alive():
                reader.join(LONGEST_WAIT)
        data = bytes(_unread_line[:size])
        del _unread_line[:size]
        return data

    def _read_line() -> None:
        """Python's reader gives UTF-8, and nothing for Ctrl-Z. Enter becomes one byte."""
        assert sys.__stdin__ is not None and isinstance(sys.__stdin__.buffer, io.BufferedReader)
        line = sys.__stdin__.buffer.raw.read(1 << 14) or b""
        _unread_line.extend(line.replace(b"\r\n", b"\n"))

    def read_keys() -> bytes:
        keys = b""
        while not keys:
            time.sleep(0.01)
            while msvcrt.kbhit():
                keys += msvcrt.getch()
            keys = _KEY_WITH_NO_CHARACTER.sub(b"", keys)
        if _CTRL_C in keys:
            raise KeyboardInterrupt
        return keys.replace(_CTRL_Z, _CTRL_D)

    @contextlib.contextmanager
    def single_keys() -> Iterator[None]:
        """A console echoes and edits only while a line is being read, so no mode need change."""
        # Wine leaves the keyboard to Linux until a program has looked for input in this way.
        count = ctypes.c_uint32()
        _kernel.PeekConsoleInputW(_handle(sys.stdin.fileno()), None, 0, ctypes.byref(count))
        yield

    @contextlib.contextmanager
    def interrupts_held() -> Iterator[None]:
        """Windows drops a Ctrl-C that comes in here, so be quick."""
        _kernel.SetConsoleCtrlHandler(None, True)
        try:
            yield
        finally:
            _kernel.SetConsoleCtrlHandler(None, False)

    def expand_wildcards(paths: Iterable[str]) -> list[str]:
        expanded = []
        for path in paths:
            pattern = path.replace("[", "[[]")  # only * and ? are wild here
            expanded += sorted(glob.glob(pattern)) or [path]
        return expanded

    def split_command(command: str) -> list[str]:
        return shlex.split(command.replace("\\", "/"))

    @contextlib.contextmanager
    def ctrl_c_as_key(press: Callable[[], object]) -> Iterator[None]:
        """Wine's console sends a signal."""
        signal.signal(signal.SIGINT, lambda *_: press())
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, signal.default_int_handler)
