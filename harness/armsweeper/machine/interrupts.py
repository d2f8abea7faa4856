"""Ctrl-C while Unicorn runs.

Python raises KeyboardInterrupt in whatever code runs next. During emulation that is a hook, and
ctypes prints and drops an exception there. So it is held back until the slice has ended.
"""

import contextlib
import signal
from types import FrameType


class _Gate:
    closed = False
    knocked = False

    def install(self) -> None:
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            with contextlib.suppress(ValueError):  # not the main thread, which alone gets signals
                signal.signal(signal.SIGINT, self._on_signal)

    def _on_signal(self, number: int, frame: FrameType | None) -> None:
        if not self.closed:
            raise KeyboardInterrupt
        self.knocked = True

    def open(self) -> None:
        self.closed = False
        if self.knocked:
            self.knocked = False
            raise KeyboardInterrupt


gate = _Gate()
