"""Play Minesweeper. Every rule runs in ARM assembly."""

import argparse
import sys
import time

from armsweeper.cli.options import add_game_options, game_settings, load_game, show_drawn_seed
from armsweeper.game.engine import Engine
from armsweeper.ui import lines

EXAMPLE = "armsweeper play --level expert --no-guess\narmsweeper play --plain --seed 7"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--plain", action="store_true", help="line mode, even on a terminal")
    add_game_options(parser)


def run(options: argparse.Namespace) -> int:
    settings = game_settings(options)
    engine = Engine(load_game(options))
    show_drawn_seed(options, settings)
    started = time.monotonic()
    lines.play(engine, engine.start(settings))
    print(f"Time: {time.monotonic() - started:.1f} s", file=sys.stderr)
    return 0
