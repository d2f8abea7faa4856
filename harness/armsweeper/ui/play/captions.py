"""The words around the board."""

from armsweeper.diagnostics import printable
from armsweeper.game.best_times import Best
from armsweeper.game.board import LOST
from armsweeper.game.moves import square_name
from armsweeper.game.session import Session
from armsweeper.ui.play.marks import hit_mines

MAX_MESSAGE = 1000  # characters; an edited guest may print megabytes
WELCOME = "Type a square such as a1, or click one, or use the arrows.\nEnter reveals; Space flags."
WORKING = "The ARM is still working on it... F2 gives up and starts a new game."
HALTED = "The program has stopped, so this game cannot go on. F2 starts a new one."


def title(session: Session) -> str:
    settings = session.settings
    size = f"{settings.rows}×{settings.cols}/{settings.mines}"
    words = [settings.level.title() if settings.level else size]
    words += ["no-guess"] * settings.no_guess + ["original"] * (settings.rules == "original")
    words.append("fixed board" if settings.seed is None else f"seed {settings.seed}")
    return ", ".join(words)


def steps(count: int | None) -> str:
    return "" if count is None else f"Last move: {count:,} ARM instructions"


def status(session: Session, best: Best | None) -> str:
    board, seconds = session.board, session.clock.seconds
    words = [
        f"Mines left: {board.mines - board.flags}",
        f"Squares left: {board.squares_left}",
        f"Time: {seconds:.1f}" if session.over else f"Time: {int(seconds)}",
    ]
    words += [f"Best: {best.seconds:.1f}"] if best else []
    words += ["Recording"] if session.recorder and not session.over else []
    return "   ".join(words)


def guest_text(text: str) -> str:
    return "\n".join(map(printable, text.strip()[:MAX_MESSAGE].split("\n")))


def ending(session: Session, last_words: str) -> str:
    """The guest's verdict, which is the last line that it printed, and what lies behind it."""
    verdict = guest_text(last_words.rstrip().rpartition("\n")[2])
    board = session.board
    if board.state == LOST and (hit := [square_name(s, board.cols) for s in hit_mines(board)]):
        verdict += f" {' and '.join(hit)} {'was a mine' if len(hit) == 1 else 'were mines'}."
        if "X" in "".join(board.view()):
            verdict += " X marks a wrong flag."
    if session.is_best_time:
        verdict += " That is your best time at this level."
    return f"{verdict}\nF2 starts a new game."
