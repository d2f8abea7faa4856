"""How soon the first prompt comes, and how much memory a game takes."""

import subprocess
import sys
import time

from measure import ARMSWEEPER, ENVIRONMENT, Row, best_time, output_of, peak_megabytes

PLAY = [*ARMSWEEPER, "play", "--plain", "--seed", "1"]


def first_prompt() -> float:
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    start, printed = time.perf_counter(), b""
    with subprocess.Popen(PLAY, env=ENVIRONMENT, **pipes) as game:
        while not printed.endswith(b"reveal: ") and game.poll() is None:
            printed += game.stdout.read1()
        seconds = time.perf_counter() - start
        game.communicate()
    assert game.returncode == 0
    return seconds


def rows():
    ours = min(first_prompt() for _ in range(15))
    peer = best_time(lambda: output_of([sys.executable, "-c", "import unicorn"]), 15)
    yield Row("First prompt, warm", "ms", ours * 1e3, "`import unicorn`", peer * 1e3, ("<=", 2))
    peak = peak_megabytes([*PLAY, "--level", "expert"], "h15\nflag a1\n")
    yield Row("Memory of a game of Expert", "MB", peak, "budget", 100, ("<=", 1))
