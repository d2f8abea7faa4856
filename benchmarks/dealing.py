"""No-guess boards: emulated ARM against Simon Tatham's native generator, start-up included."""

from functools import partial

from measure import ARMSWEEPER, Row, best_time, output_of, peer

from armsweeper.game.settings import LEVELS

# Enough boards to keep the peer busy for about a second.
COUNTS = {"classic": 4000, "beginner": 4000, "intermediate": 1000, "expert": 300}
DENSE = {(9, 9, 30): 500, (16, 30, 130): 200}


def rows():
    sgt_mines = peer("sgt-mines")
    for level, count in COUNTS.items():
        yield _row(sgt_mines, level, LEVELS[level], count, (">=", 1))
    for size, count in DENSE.items():
        yield _row(sgt_mines, "{}×{}/{}".format(*size), size, count, None)


def _row(sgt_mines, name, size, count, target):
    height, width, mines = size
    options = f"--rows {height} --cols {width} --mines {mines} --seed 1 --count {count}"
    ours = [*ARMSWEEPER, "deal", "--no-guess", *options.split()]
    theirs = [sgt_mines, "--generate", str(count), f"{width}x{height}n{mines}"]
    speed, peer_speed = (count / best_time(partial(output_of, c)) for c in (ours, theirs))
    return Row(
        f"Deal {count:,} no-guess, {name}", "boards/s", speed, "sgt-mines", peer_speed, target
    )
