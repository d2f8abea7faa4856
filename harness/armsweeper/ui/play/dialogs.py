"""The screens that open over the game: help, and the choice of level."""

from typing import ClassVar, TypeVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import VerticalScroll
from textual.coordinate import Coordinate
from textual.screen import ModalScreen
from textual.widgets import DataTable, Static

from armsweeper.game.best_times import VARIANTS, Best, Category
from armsweeper.game.settings import LEVELS
from armsweeper.game.words import Words
from armsweeper.ui.lines import help_text

KEYS = """\
  Arrows      move the cursor (Home, End, PgUp and PgDn go to the edges)
  Enter       reveal at the cursor; on a number, chord
  Space       flag at the cursor
  Mouse       left reveals or chords; right, or Ctrl and left, flags

  F2  Ctrl-N  new game            F4  Ctrl-T  hint
  F3  Ctrl-L  level, best times   F5  Ctrl-B  light or dark theme
  F1  Ctrl-G  this help           F12 Ctrl-E  debugger, on this game
      Ctrl-Q  quit                F6  Ctrl-O  shade the board by risk

  * covered   F flag   M mine   X wrong flag   + safe, by the hint"""

T = TypeVar("T")


class Dialog(ModalScreen[T]):
    DEFAULT_CSS = """
    Dialog { align: center middle; }
    Dialog > VerticalScroll {
        width: 78; max-width: 100%; height: auto; max-height: 100%;
        padding: 0 1; border: round $foreground; background: $surface;
        scrollbar-size-vertical: 1;
    }
    """

    def action_close(self, result: T | None = None) -> None:
        if self.is_active:  # a second key may be on its way already, and would close the game
            self.dismiss(result)


class HelpScreen(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape,enter,space,q,f1,ctrl+g", "close")]

    def __init__(self, words: Words) -> None:
        super().__init__()
        self._words = words

    def compose(self) -> ComposeResult:
        with VerticalScroll() as frame:
            frame.border_title, frame.border_subtitle = "Help", "Esc closes"
            yield Static(f"{help_text(self._words)}\n{KEYS}", markup=False)


class LevelScreen(Dialog[Category]):
    """The table of best times, in which each cell starts that kind of game."""

    AUTO_FOCUS = "DataTable"
    CSS = """
    LevelScreen DataTable { margin: 1 0; height: auto; max-height: 7; }
    LevelScreen:nocolor DataTable > .datatable--cursor { text-style: bold reverse; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [("escape,q,f3,ctrl+l", "close")]

    def __init__(self, current: Category | None, times: dict[Category, Best]) -> None:
        super().__init__()
        self._current, self._times = current, times

    def compose(self) -> ComposeResult:
        with VerticalScroll(can_focus=False) as frame:
            frame.border_title = "Level and best times"
            frame.border_subtitle = "Enter starts a game, Esc closes"
            yield DataTable[str](cursor_foreground_priority="css")
            yield Static(
                "Modern    the first square is safe, and zeros open their region\n"
                "No-guess  modern, and deduction alone can finish the board\n"
                "Original  no safe start, floods or chords"
            )

    def on_mount(self) -> None:
        table = self.query_one(DataTable)
        for variant in VARIANTS:
            table.add_column(variant.capitalize(), width=12)
        for level, (rows, cols, mines) in LEVELS.items():
            times = (self._times.get(Category(level, variant)) for variant in VARIANTS)
            cells = (f"{best.seconds:.1f} s" if best else "-" for best in times)
            table.add_row(*cells, label=f"{level.title():13}{rows:2}×{cols}/{mines}")
        if self._current:
            level, variant = self._current
            table.cursor_coordinate = Coordinate(list(LEVELS).index(level), VARIANTS.index(variant))

    def on_data_table_cell_selected(self, event: DataTable.CellSelected) -> None:
        row, column = event.coordinate
        self.action_close(Category(list(LEVELS)[row], VARIANTS[column]))
