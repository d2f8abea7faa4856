"""Ctrl-C while Unicorn runs.

Python raises KeyboardInterrupt in whatever Python code runs next. During emulation that is a hook,
where ctypes would print it and drop it. So for the length of a run, a handler of ours holds it
back.
"""

# The `signal` module wraps these in conversions to enums, which cost twice as much as a step.
from _signal import SIGINT, default_int_handler, getsignal, signal  # type: ignore[import-not-found]


class CtrlCGuard:
    """Inside `with`, a Ctrl-C that comes while `holding` is set waits for `release` or the end."""

    def __init__(self) -> None:
        self.holding = self._held = self._installed = False

    def __enter__(self) -> None:
        if getsignal(SIGINT) is default_int_handler:  # any other is its owner's business
            try:
                self._installed = True
                signal(SIGINT, self._on_signal)
            except ValueError:  # this is not the main thread, which alone gets signals
                self._installed = False

    def __exit__(self, *_: object) -> None:
        self.holding = True  # or a Ctrl-C just now would leave our handler in place
        if self._installed:
            signal(SIGINT, default_int_handler)
        self.holding = self._installed = False
        self.release()

    def _on_signal(self, *_: object) -> None:
        if not self.holding:
            raise KeyboardInterrupt
        self._held = True

    def release(self) -> None:
        if self._held:
            self._held = False
            raise KeyboardInterrupt
