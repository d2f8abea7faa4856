"""From a key to its frame on Expert, timed from outside on a pseudo-terminal."""

import contextlib
import statistics
import time

import pexpect
import pyte
from measure import ARMSWEEPER, ENVIRONMENT, Row

from armsweeper.game.board import lettered
from armsweeper.game.engine import Engine
from armsweeper.game.settings import LEVELS, Settings

BUDGET = 50  # milliseconds
SEED = 3
KEYS = 40
QUIET = 0.03  # seconds without output that end a burst


class Terminal:
    def __init__(self) -> None:
        self.screen = pyte.Screen(80, 24)
        self.stream = pyte.ByteStream(self.screen)
        arguments = [*ARMSWEEPER[1:], "--level", "expert", "--no-guess", "--seed", str(SEED)]
        environment = {**ENVIRONMENT, "TERM": "xterm-256color", "COLORTERM": "truecolor"}
        self.child = pexpect.spawn(ARMSWEEPER[0], arguments, dimensions=(24, 80), env=environment)
        self.child.delaybeforesend = None

    def time(self, keys: str, drawn, *expected) -> float:
        """Milliseconds until the output arrived that made `drawn(screen, *expected)` true."""
        start, latency = time.perf_counter(), None
        self.child.send(keys)
        while latency is None:
            if time.perf_counter() > start + 30:
                raise TimeoutError("\n".join(self.screen.display))
            for arrival, data in self._burst():  # parsed afterwards, since pyte is slow
                self.stream.feed(data)
                if latency is None and drawn(self.screen, *expected):
                    latency = 1000 * (arrival - start)
        return latency

    def _burst(self) -> list[tuple[float, bytes]]:
        chunks = []
        with contextlib.suppress(pexpect.TIMEOUT):
            while True:
                data = self.child.read_nonblocking(1 << 16, QUIET)
                chunks.append((time.perf_counter(), data))
        return chunks


def shows(screen: pyte.Screen, *texts: str) -> bool:
    whole = "\n".join(screen.display)
    return all(text in whole for text in texts)


def cursor(screen: pyte.Screen) -> list[tuple[int, int]]:
    return [(y, x) for y, line in screen.buffer.items() for x in line if line[x].reverse]


def has_moved(screen: pyte.Screen, before: list[tuple[int, int]]) -> bool:
    return len(now := cursor(screen)) == len(before) and now != before


def rows():
    twin, terminal = Engine(), Terminal()  # the twin says what each frame must show
    twin.start(Settings(*LEVELS["expert"], seed=SEED, no_guess=True))
    reveals, arrows, square = [], [], "h15"
    with contextlib.closing(terminal.child):
        terminal.time("", shows, "Enter square to reveal:")
        for _ in range(KEYS):
            terminal.time(square, shows, f"reveal: {square}")
            twin.send(square)
            reveals.append(terminal.time("\r", shows, *lettered(twin.board.view())))
            square = twin.send("hint").split()[1].lower()
        terminal.time("\x1b[H\x1b[5~", lambda screen: True)
        for arrow in ("\x1b[B", "\x1b[A") * (KEYS // 2):
            arrows.append(terminal.time(arrow, has_moved, cursor(terminal.screen)))
    for what, latency in (
        ("an arrow, median", statistics.median(arrows)),
        ("a reveal, median", statistics.median(reveals)),
        (f"a reveal, slowest of {KEYS}", max(reveals)),
    ):
        yield Row(f"Key to frame on Expert: {what}", "ms", latency, "budget", BUDGET, ("<=", 1))
