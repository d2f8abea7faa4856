"""What the benchmarks share. Each topic is a module whose `rows()` yields Row."""

import os
import shutil
import subprocess
import sys
import time
from typing import Literal, NamedTuple

ARMSWEEPER = [sys.executable, "-m", "armsweeper"]
# Users have their bytecode cached, whatever the shell that runs this says.
ENVIRONMENT = {name: v for name, v in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
_DEBIAN_PACKAGES = {
    "arm-linux-gnueabihf-gcc": "gcc-arm-linux-gnueabihf",
    "qemu-arm": "qemu-user",
    "gdb-multiarch": "gdb-multiarch",
    "sgt-mines": "sgt-puzzles",
}


class Row(NamedTuple):
    """Our figure and the peer's, in one unit and from one run. The target is for ours / peer."""

    what: str
    unit: str
    ours: float
    peer_name: str
    peer: float
    target: tuple[Literal[">=", "<="], float] | None = None


class MissingPeerError(Exception):
    pass


def peer(program: str) -> str:
    """The path of an outside program. Debian keeps games off root's PATH."""
    path = shutil.which(program) or shutil.which(program, path="/usr/games")
    if path is None:
        raise MissingPeerError(f"{program} is missing (Debian: {_DEBIAN_PACKAGES[program]})")
    return path


def best_time(action, repeats: int = 3) -> float:
    """The shortest of a few tries, in seconds: other load only ever adds time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return min(times)


def output_of(command: list[str], text: str = "") -> str:
    options = {"capture_output": True, "text": True, "check": True, "env": ENVIRONMENT}
    return subprocess.run(command, input=text, **options).stdout


def peak_megabytes(command: list[str], text: str = "") -> float:
    """The most memory that a command held. A small launcher asks, or ours would be counted too."""
    launcher = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    peak = int(output_of([sys.executable, "-c", launcher, *command], text))
    return peak / 1e6 if sys.platform == "darwin" else peak * 1024 / 1e6
