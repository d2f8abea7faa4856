"""Dealing boards without playing them, by calling the guest's `lay_mines`."""

from armsweeper.assembler import Image
from armsweeper.diagnostics import InputError
from armsweeper.game.board import Board
from armsweeper.game.engine import MOVE_LIMIT, Engine
from armsweeper.game.moves import square_name
from armsweeper.game.settings import Settings
from armsweeper.game.source import require


class NoBoardError(InputError):
    """The search for a no-guess board gave up."""


class Dealer:
    """One machine, wound back to its first prompt for each board."""

    def __init__(self, settings: Settings, image: Image | None = None) -> None:
        engine = Engine(image)
        self.machine = engine.machine
        self._settings = settings
        require(self.machine.image, "deal", "lay_mines", "seed")
        engine.start(settings._replace(seed=0))
        self._engine = engine
        self._empty = engine.board
        self._start = self.machine.snapshot()

    def deal(self, seed: int, first: int) -> Board:
        """The board that a game with this seed has once square `first` is about to open."""
        machine = self.machine
        if self._empty.mines_laid:  # the original rules, or a fixed layout: no move plays a part
            self._engine.start(self._settings._replace(seed=seed))
            return self._engine.board
        machine.restore(self._start)
        machine.memory.set_word(machine.address("seed"), seed)
        machine.call("lay_mines", first, limit=MOVE_LIMIT)
        if not machine.memory.word(machine.address("mines_laid")):
            raise NoBoardError(
                f"no board without guesses was found for seed {seed} with "
                f"{square_name(first, self._empty.cols)} first: "
                "try fewer mines, or another --first square"
            )
        cells = machine.memory.read(machine.address("cells"), len(self._empty.cells))
        return self._empty._replace(mines_laid=1, cells=cells)
