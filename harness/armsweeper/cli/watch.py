"""`--watch`: running a command again whenever one of its files is saved."""

import sys
import time
from collections.abc import Callable, Iterable
from typing import NoReturn

from armsweeper.diagnostics import InputError
from armsweeper.files import Stamps, stamps

_POLL = 0.1  # seconds
_CLEAR_SCREEN = "\x1b[H\x1b[2J"


def watch(run_once: Callable[[], object], paths: Callable[[], Iterable[str]]) -> NoReturn:
    """Only Ctrl-C ends this. `paths` is asked again after each run, which may find more files."""
    while True:
        before = stamps(paths())  # so that a save during the run is not missed
        if sys.stdout.isatty():
            print(_CLEAR_SCREEN, end="", flush=True)
        try:
            run_once()
        except InputError as error:
            print(error, file=sys.stderr)
        sys.stdout.flush()
        seen = {path: before.get(path, stamp) for path, stamp in stamps(paths()).items()}
        print("\nWatching for changes. Press Ctrl-C to stop.", file=sys.stderr, flush=True)
        _wait_for_change(seen)


def _wait_for_change(seen: Stamps) -> None:
    while stamps(seen) == seen:
        time.sleep(_POLL)
    # An editor may save in several steps, so wait until the files are at rest.
    previous = seen
    while (latest := stamps(seen)) != previous:
        previous = latest
        time.sleep(_POLL)
