"""Play Minesweeper, full screen on a terminal. Every rule runs in ARM assembly."""

import argparse
import os
import sys

from armsweeper.cli.options import (
    GAME_OPTIONS,
    add_game_options,
    game_settings,
    load_game,
    refuse_together,
    show_drawn_seed,
)
from armsweeper.cli.standard_streams import reader_may_leave
from armsweeper.game.engine import Engine
from armsweeper.game.session import GameSession
from armsweeper.ui import lines

EXAMPLE = """\
armsweeper play --level expert --no-guess
armsweeper play --plain --seed 7 --record game.txt
armsweeper play --resume game.txt"""


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--plain", action="store_true", help="line mode, even on a terminal")
    add("--theme", choices=("light", "dark"), help="the colours of the full screen")
    add("--record", metavar="FILE", help="write each move to a new file")
    add("--resume", metavar="FILE", help="continue a recorded game, in the same file")
    add_game_options(parser)


@reader_may_leave
def run(options: argparse.Namespace) -> int:
    session = _open_session(options)
    try:
        if options.plain or not _on_a_terminal():
            if options.resume is None:
                show_drawn_seed(options, session.settings)
            lines.play(session)
            return 0
        from armsweeper.ui.play import play

        return play(session, theme=options.theme, ranked=options.asm is None)
    finally:
        session.close()
        lines.report_warnings(session)


def _open_session(options: argparse.Namespace) -> GameSession:
    refuse_together(options, "resume", *GAME_OPTIONS, "record")
    if options.resume is not None:
        return GameSession.resume(Engine(load_game(options)), options.resume)
    settings = game_settings(options)
    ranked = options.seed is None and options.board is None and options.asm is None
    session = GameSession(Engine(load_game(options)), settings, ranked=ranked)
    if options.record is not None:  # last, so that no other error leaves a file behind
        session.record_to(options.record)
    return session


def _on_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
