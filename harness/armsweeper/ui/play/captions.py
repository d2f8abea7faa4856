"""The words around the board."""

from collections.abc import Sequence

from textual.geometry import Size

from armsweeper.diagnostics import Diagnostic, printable
from armsweeper.game.best_times import Best
from armsweeper.game.board import LOST, OPEN
from armsweeper.game.moves import square_name
from armsweeper.game.session import GameSession
from armsweeper.ui.play.marks import hit_marks

MAX_MESSAGE = 1000  # characters; an edited guest may print megabytes
WELCOME = "Type a square such as a1, or click one, or use the arrows.\nEnter reveals; Space flags."
NEW_GAME = "F2 starts a new game."
DEBUGGING = "A copy of your game. S steps back, :who square b2 goes to a write, q returns."
WORKING = "The ARM is still working on it... F2 gives up and starts a new game."
HALTED = f"The program has stopped, so this game cannot go on. {NEW_GAME}"


def title(session: GameSession) -> str:
    settings = session.settings
    size = f"{settings.rows}×{settings.cols}/{settings.mines}"
    words = [settings.level.title() if settings.level else size]
    words += ["no-guess"] if settings.no_guess else []
    words += ["original"] if settings.rules == "original" else []
    words.append("fixed board" if settings.seed is None else f"seed {settings.seed}")
    return ", ".join(words)


def too_small(needed: Size) -> str:
    return f"Board needs {needed.width}×{needed.height}"


def steps(count: int | None, width: int) -> str:
    if count is None:
        return ""
    return f"Last move: {count:,} ARM instructions" if width >= 80 else f"{count:,} instructions"


def chance(session: GameSession, chances: Sequence[int], square: int) -> str:
    """For the square under the cursor, while the board is shaded."""
    if not chances or session.board.cells[square] & OPEN:
        return ""
    return f"{square_name(square, session.board.cols)}: {chances[square] / 10:.1f}%"


def status(session: GameSession, best: Best | None, risk: str, width: int) -> str:
    board, seconds = session.board, session.clock.seconds
    words = [
        f"Mines left: {board.mines - board.flags}",
        f"Squares left: {board.squares_left}",
        f"Time: {seconds:.1f}" if session.over else f"Time: {int(seconds)}",
    ]
    words += [f"Best: {best.seconds:.1f}"] if best else []
    words += ["Recording"] if session.recorder and not session.over else []
    words += [risk] if risk else []
    line = "   ".join(words)
    return line if len(line) <= width else " ".join(words).replace(" left", "")


def brief(diagnostic: Diagnostic) -> str:
    return str(diagnostic._replace(source="", notes=()))


def guest_text(text: str) -> str:
    return "\n".join(map(printable, text.strip()[:MAX_MESSAGE].split("\n")))


def ending(session: GameSession, last_output: str) -> str:
    """The last line that the guest printed, and then which mine was hit, or a best time."""
    verdict = guest_text(last_output.rstrip().rpartition("\n")[2])
    board = session.board
    if board.state == LOST and (hit := [square_name(s, board.cols) for s in hit_marks(board)]):
        verdict += f" {' and '.join(hit)} {'was a mine' if len(hit) == 1 else 'were mines'}."
        if (wrong_flag := "".join(board.view()).find("X")) >= 0:
            verdict += f" {''.join(session.symbols)[wrong_flag]} marks a wrong flag."
    if session.is_best_time:
        verdict += " That is your best time at this level."
    return f"{verdict}\n{NEW_GAME}"
