"""Running the `armsweeper` command as users do: through pipes, or on a terminal."""

import os
import subprocess
import sys
import time

import pexpect
import pyte

ARMSWEEPER = [sys.executable, "-m", "armsweeper"]


def armsweeper(*arguments, input="", timeout=100, **options):
    """The finished process. Its streams are bytes if `input` is, and otherwise text."""
    text = {} if isinstance(input, bytes) else {"encoding": "utf-8", "errors": "replace"}
    command = [*ARMSWEEPER, *map(str, arguments)]
    result = subprocess.run(
        command, input=input, capture_output=True, timeout=timeout, **text, **options
    )
    assert "Traceback" not in str(result.stderr), result.stderr
    return result


class Terminal:
    """The command on a real pseudo-terminal, and what a person would see there."""

    def __init__(self, *arguments, rows=24, cols=80, **options):
        self.screen = pyte.Screen(cols, rows)
        self._stream = pyte.ByteStream(self.screen)
        self.raw = b""
        environment = {**os.environ, "TERM": "xterm-256color", **options.pop("env", {})}
        words = [*ARMSWEEPER[1:], *map(str, arguments)]
        self.child = pexpect.spawn(
            sys.executable, words, dimensions=(rows, cols), env=environment, **options
        )
        self.child.delaybeforesend = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.child.close(force=True)

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def send(self, keys):
        self.child.send(keys)

    def _read(self):
        """Whether the terminal is still open."""
        try:
            data = self.child.read_nonblocking(1 << 16, timeout=0.05)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        self.raw += data
        self._stream.feed(data)
        return True

    def wait_for(self, text):
        deadline = time.monotonic() + 30
        while text not in self.text:
            assert self._read() and time.monotonic() < deadline, f"no {text!r} in:\n{self.text}"

    def exit_status(self):
        deadline = time.monotonic() + 30
        while self._read():
            assert time.monotonic() < deadline, f"still running:\n{self.text}"
        self.child.wait()
        assert b"Traceback" not in self.raw, self.text
        return self.child.exitstatus
