"""Dealing boards without playing them, by calling the guest's `lay_mines`."""

from armsweeper.diagnostics import InputError
from armsweeper.game.board import Board
from armsweeper.game.engine import MOVE_LIMIT, Engine
from armsweeper.game.moves import square_name
from armsweeper.game.settings import Settings
from armsweeper.game.source import require
from armsweeper.program.image import Image


class NoBoardError(InputError):
    """The search for a no-guess board gave up."""


class Dealer:
    """One machine, whose memory goes back to the first prompt for each board."""

    def __init__(self, settings: Settings, image: Image | None = None) -> None:
        self._settings = settings
        self._engine = Engine(image)
        self.machine = self._engine.machine
        require(self.machine.image, "deal", "lay_mines", "seed")
        self._engine.start(settings._replace(seed=0))
        self._blank = self._engine.board
        self._pages = self.machine.memory.save()

    def deal(self, seed: int, first: int) -> Board:
        """The board that a game with this seed has when square `first` is about to open."""
        if self._blank.mines_laid:  # under the original rules, or with a fixed layout
            self._engine.start(self._settings._replace(seed=seed))
            return self._engine.board
        memory, labels = self.machine.memory, self.machine.image.labels
        memory.restore(self._pages)
        memory.set_word(labels["seed"], seed)
        self.machine.call("lay_mines", first, limit=MOVE_LIMIT)
        if self._settings.no_guess and not memory.word(labels["mines_laid"]):
            raise NoBoardError(
                f"no board without guesses was found for seed {seed} with "
                f"{square_name(first, self._blank.cols)} first: "
                "try fewer mines, or another --first square"
            )
        cells = memory.read(labels["cells"], len(self._blank.cells))
        return self._blank._replace(mines_laid=1, cells=cells)
