"""The ARM engine: the game's executable, started and typed at as on Linux."""

from armsweeper.game.board import PLAYING, Board, board_reader
from armsweeper.game.settings import Settings
from armsweeper.game.source import game_image, require_settings
from armsweeper.machine import Machine, Stop
from armsweeper.program.image import Image

MOVE_LIMIT = 2_000_000_000  # instructions; the longest search for a no-guess board takes far fewer


class Engine:
    """One machine that plays game after game. A guest that goes wrong raises GuestError."""

    def __init__(self, image: Image | None = None) -> None:
        self.machine = Machine(image or game_image())
        self._read_board = board_reader(self.machine)
        self.last_steps = 0  # the instructions that the last start or line took

    def start(self, settings: Settings) -> str:
        """Begin a game, and give what it prints up to its first prompt."""
        require_settings(self.machine.image, settings)
        self.machine.restart(settings.arguments())
        return self._run()

    def send(self, line: str) -> str:
        """Type a line, and give what the game prints up to its next prompt or its end."""
        self.machine.streams.feed(line.encode("utf-8", "surrogateescape") + b"\n")
        return self._run()

    def _run(self) -> str:
        before = self.machine.steps
        stop = self.machine.run(MOVE_LIMIT)
        self.last_steps = self.machine.steps - before
        if stop is not Stop.WAITING and (stop is not Stop.EXITED or self.machine.status):
            raise self.machine.failure(stop, "the game did not ask for a move")
        return self.machine.streams.take_output().decode("utf-8", "replace")

    @property
    def board(self) -> Board:
        return self._read_board()

    @property
    def over(self) -> bool:
        return self.machine.status is not None or self.board.state != PLAYING
