"""`armsweeper check` on whole games, start-up included, against the time that a student waits."""

from functools import partial
from pathlib import Path

from measure import ARMSWEEPER, Row, best_time, output_of

BUDGET = 10  # seconds
EXAMPLES = Path(__file__).parent.parent / "examples" / "coursework"


def rows():
    for name in ("minesweeper.s", "boxed.s"):
        seconds = best_time(partial(output_of, [*ARMSWEEPER, "check", str(EXAMPLES / name)]))
        yield Row(f"Check a whole game, {name}", "s", seconds, "budget", BUDGET, ("<=", 1))
