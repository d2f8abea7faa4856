"""Running the `armsweeper` command as users do: through pipes, or on a terminal."""

import contextlib
import faulthandler
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from unittest import mock

import pexpect
import pyte
import pytest

from armsweeper.cli import main
from armsweeper.system import WINDOWS

ARMSWEEPER = [sys.executable, "-m", "armsweeper"]


def armsweeper(*arguments, input="", cwd=".", timeout=100, **process_options):
    """The finished command. Its streams are bytes if `input` is, and otherwise text.

    Starting Python costs more than most commands do. So the command gets a process of its own
    only if there are options for one, such as `env`.
    """
    words = [*map(str, arguments)]
    data = input if isinstance(input, bytes) else input.encode()
    if process_options:
        options = {"input": data, "cwd": cwd, "timeout": timeout, **process_options}
        result = subprocess.run([*ARMSWEEPER, *words], capture_output=True, **options)
    else:
        with contextlib.chdir(cwd):
            result = _run_in_this_process(words, data, timeout)
    assert b"Traceback" not in result.stderr, result.stderr
    if isinstance(input, str):
        result.stdout = result.stdout.decode(errors="replace")
        result.stderr = result.stderr.decode(errors="replace")
    return result


def words_of(printed):
    """A command that armsweeper printed, as this system's shell would split it."""
    if not WINDOWS:
        return shlex.split(printed)
    words = re.findall(r"'((?:[^']|'')*)'|(\S+)", printed)
    words = [bare or quoted.replace("''", "'") for quoted, bare in words]
    return words[3:] if words[:1] == ["&"] else words  # without `& python -m`


def _run_in_this_process(words, data, timeout):
    with (
        tempfile.TemporaryFile("w+", encoding="utf-8") as stdin,
        tempfile.TemporaryFile("w+", encoding="utf-8") as stdout,
        tempfile.TemporaryFile("w+", encoding="utf-8", errors="backslashreplace") as stderr,
        mock.patch.multiple(sys, stdin=stdin, stdout=stdout, stderr=stderr),
    ):
        stdin.buffer.write(data)
        stdin.seek(0)
        faulthandler.dump_traceback_later(timeout, exit=True, file=sys.__stderr__)
        try:
            status = main(words)
        finally:
            faulthandler.cancel_dump_traceback_later()
        stdout.seek(0)
        stderr.seek(0)
        printed = stdout.buffer.read(), stderr.buffer.read()
    return subprocess.CompletedProcess(words, status, *printed)


class Terminal:
    """The command on a real pseudo-terminal, and what a person would see there."""

    def __init__(self, *arguments, rows=24, cols=80, command=ARMSWEEPER, **options):
        if WINDOWS:
            pytest.skip("it needs a POSIX pseudo-terminal")
        self.screen = pyte.Screen(cols, rows)
        self._stream = pyte.ByteStream(self.screen)
        self.raw = b""
        environment = {**os.environ, "TERM": "xterm-256color", **options.pop("env", {})}
        program, *words = [*command, *map(str, arguments)]
        self.child = pexpect.spawn(
            program, words, dimensions=(rows, cols), env=environment, **options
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
        self.wait_until(lambda: text in self.text, f"no {text!r}")

    def wait_until(self, condition, complaint):
        deadline = time.monotonic() + 30
        while not condition():
            assert self._read() and time.monotonic() < deadline, f"{complaint} in:\n{self.text}"

    def exit_status(self):
        deadline = time.monotonic() + 30
        while self._read():
            assert time.monotonic() < deadline, f"still running:\n{self.text}"
        self.child.wait()
        assert b"Traceback" not in self.raw, self.text
        return self.child.exitstatus
