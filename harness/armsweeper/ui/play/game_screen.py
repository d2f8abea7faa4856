"""The game's screen: keys and clicks become moves, and the guest's memory becomes the picture."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import TypeVar

from textual import events
from textual.app import ComposeResult
from textual.containers import HorizontalGroup
from textual.geometry import clamp
from textual.screen import Screen

from armsweeper.diagnostics import Diagnostic, InputError, printable
from armsweeper.game.best_times import Best, Category, read_times
from armsweeper.game.board import OPEN
from armsweeper.game.moves import MoveError, parse_square, square_name
from armsweeper.game.session import Session
from armsweeper.game.settings import MAX_COLS, MAX_ROWS, Settings, draw_seed
from armsweeper.machine import GuestError
from armsweeper.ui.colours import THEMES, Scheme
from armsweeper.ui.play import captions
from armsweeper.ui.play.board_view import BoardView, Picture, full_size
from armsweeper.ui.play.dialogs import HelpScreen, LevelScreen
from armsweeper.ui.play.guest_thread import GuestThread
from armsweeper.ui.play.marks import Marks, hint_marks, hit_mines
from armsweeper.ui.play.widgets import KeyLabel, Line, Paragraph, Prompt

T = TypeVar("T")

PATIENCE = 0.5  # seconds for which keys wait their turn behind a move, before the screen goes on
LINES_AROUND_BOARD = 6

# Not Textual's bindings, which would overtake or trail the letters typed around them.
COMMANDS = {
    ("f1", "ctrl+g"): ("Help", "help"),
    ("f2", "ctrl+n"): ("New", "new_game"),
    ("f3", "ctrl+l"): ("Level", "choose_level"),
    ("f4", "ctrl+t"): ("Hint", "hint"),
    ("f5", "ctrl+b"): ("Light/dark", "switch_theme"),
    ("ctrl+q",): ("Quit", "quit"),
}
_ACTIONS = {key: action for keys, (_, action) in COMMANDS.items() for key in keys}
_CURSOR_KEYS = {
    "up": (-1, 0),
    "down": (1, 0),
    "left": (0, -1),
    "right": (0, 1),
    "pageup": (-MAX_ROWS, 0),
    "pagedown": (MAX_ROWS, 0),
    "home": (0, -MAX_COLS),
    "end": (0, MAX_COLS),
}


class GameScreen(Screen[None]):
    DEFAULT_CSS = """
    GameScreen { overflow: hidden; align-vertical: middle; }
    GameScreen > HorizontalGroup { background: $panel; }
    #top { dock: top; padding: 0 1; }
    #title { width: auto; text-style: bold; }
    #steps { width: 1fr; text-align: right; }
    #status, #message { text-align: center; }
    #message { min-height: 2; max-height: 30%; padding: 0 1; }
    #message.ending { text-style: bold; }
    #keys { dock: bottom; align-horizontal: center; }
    BoardView { height: 1fr; }
    GameScreen.-cramped #top, GameScreen.-cramped #keys { display: none; }
    GameScreen.-cramped #message { min-height: 1; }
    """
    VERTICAL_BREAKPOINTS = [(0, "-cramped"), (12, "-roomy")]  # noqa: RUF012

    def __init__(self, session: Session, scheme: Scheme, *, ranked: bool) -> None:
        super().__init__()
        self.session = session
        self.fault: InputError | None = None  # of the game in hand
        self.troubles: list[Diagnostic] = []  # every warning and fault, to repeat at the end
        self._scheme, self._ranked = scheme, ranked
        self._guest = GuestThread(session.engine)
        self._typed_ahead: deque[str] = deque()
        self._halted = False  # the guest stopped in mid-move
        self._cursor = 0
        self._hint: Marks = {}
        self._times: dict[Category, Best] = {}
        self._title, self._steps = Line(id="title"), Line(id="steps")
        self._status, self._message = Line(id="status"), Paragraph(id="message")
        self._prompt = Prompt()
        self._board = BoardView(self._picture())

    def compose(self) -> ComposeResult:
        yield HorizontalGroup(self._title, self._steps, id="top")
        yield from (self._status, self._board, self._prompt, self._message)
        with HorizontalGroup(id="keys"):
            for (key, *_), (purpose, action) in COMMANDS.items():
                if action != "switch_theme" or self._scheme != "none":
                    yield KeyLabel(key, purpose)

    def on_mount(self) -> None:
        self._begin(self.session)
        self.set_interval(0.1, self._draw_status)

    def on_resize(self) -> None:
        self._draw_title()

    def on_unmount(self) -> None:
        self._guest.close()
        self.session.close()
        self.troubles += self.session.take_warnings()

    # Keys and clicks

    async def on_key(self, event: events.Key) -> None:
        event.stop()
        key, prompt = event.key, self._prompt
        if key in _ACTIONS:
            await self._command(key)
        elif key in _CURSOR_KEYS:
            self._move_cursor(*_CURSOR_KEYS[key])
        elif key in ("enter", "space") and not prompt.typed:
            await self._act_on(self._cursor, flagging=key == "space")
        elif key in ("enter", "ctrl+j") and prompt.typed:
            await self._enter(prompt.take())
        elif key == "ctrl+d" and not prompt.typed:
            self.action_quit()
        elif key in ("backspace", "ctrl+h"):
            prompt.typed = prompt.typed[:-1]
        elif key in ("escape", "ctrl+u"):
            prompt.typed = ""
        elif event.is_printable:
            prompt.typed += event.character or ""

    async def on_paste(self, event: events.Paste) -> None:
        *lines, rest = (self._prompt.take() + event.text).replace("\r", "\n").split("\n")
        self._prompt.typed = rest
        self._typed_ahead.extend(filter(str.strip, lines))
        await self._catch_up()

    async def on_board_view_pressed(self, event: BoardView.Pressed) -> None:
        await self._act_on(event.square, flagging=event.flagging)

    async def on_key_label_clicked(self, event: KeyLabel.Clicked) -> None:
        await self._command(event.key)

    async def _command(self, key: str) -> None:
        await self.run_action(_ACTIONS[key])

    def _move_cursor(self, down: int, right: int) -> None:
        board = self.session.board
        if board.cells:
            row, column = divmod(self._cursor, board.cols)
            row, column = (
                clamp(row + down, 0, board.rows - 1),
                clamp(column + right, 0, board.cols - 1),
            )
            self._cursor = row * board.cols + column
            self._board.show(self._picture())

    async def _act_on(self, square: int, *, flagging: bool) -> None:
        """Never kept for later: it would land on a board that the player has not seen."""
        board = self.session.board
        if not self._guest.job and not self.session.over and square < len(board.cells):
            verb = "flag" if flagging else "chord" if board.cells[square] & OPEN else ""
            await self._enter(f"{verb} {square_name(square, board.cols)}")

    # Commands

    def action_help(self) -> None:
        self.app.push_screen(HelpScreen())

    async def action_new_game(self) -> None:
        settings = self.session.settings
        await self._start(settings if settings.seed is None else settings._replace(layout=None))

    def action_choose_level(self) -> None:
        async def chosen(category: Category | None) -> None:
            if category:
                await self._start(category.settings())

        self._load_times()
        self.app.push_screen(LevelScreen(Category.of(self.session.settings), self._times), chosen)

    async def action_hint(self) -> None:
        await self._enter("hint")

    def action_switch_theme(self) -> None:
        if self._scheme != "none":
            self._scheme = "light" if self._scheme == "dark" else "dark"
            self.app.theme = THEMES[self._scheme]
            self._board.show(self._picture())

    def action_quit(self) -> None:
        self.app.exit()

    # Moves

    async def _enter(self, line: str) -> None:
        if self._guest.job and line.strip().lower() == "quit":
            self.action_quit()
        self._typed_ahead.append(line)
        await self._catch_up()

    async def _catch_up(self) -> None:
        while self._typed_ahead and not self._guest.job:
            try:
                await self._play(self.session.parse(self._typed_ahead.popleft()))
            except MoveError as complaint:
                self._say(str(complaint))

    async def _play(self, move: str) -> None:
        session, moves_before = self.session, len(self.session.moves)

        def answered(answer: str) -> None:
            self._steps.text = captions.steps(session.engine.last_steps)
            if len(session.moves) > moves_before:
                self._hint, words = {}, ""
            else:
                words = captions.guest_text(answer.removesuffix(session.prompt))
            if move == "hint":
                self._hint = hint_marks(words, session.board)
                self._cursor = next(iter(self._hint), self._cursor)
            self._say(captions.ending(session, answer) if session.over else words)
            if session.is_best_time:
                self._load_times()

        if move in ("help", "quit"):
            await self.run_action(move)
        elif self._halted:
            self._say(captions.HALTED)
        elif not session.over:
            if move != "hint":
                self._cursor = parse_square(move.split()[-1], *session.board[:2])
            await self._ask_guest(lambda: session.send(move), answered)

    async def _start(self, settings: Settings) -> None:
        self._halted |= self._guest.job is not None
        self._guest.abandon()
        self._typed_ahead.clear()
        if settings.layout is None:
            settings = settings._replace(seed=draw_seed())
        engine, ranked = self.session.engine, self._ranked and settings.layout is None
        await self._ask_guest(lambda: Session(engine, settings, ranked=ranked), self._begin)

    def _begin(self, session: Session) -> None:
        previous, self.session = self.session, session
        self.fault, self._halted, self._hint = None, False, {}
        self._cursor = session.board.rows // 2 * session.board.cols + session.board.cols // 2
        self._steps.text = self._prompt.typed = ""
        words = captions.ending(session, session.picture) if session.over else captions.WELCOME
        if previous is not session:
            if previous.recorder:
                path = printable(previous.recorder.path)
                words = f"{path} keeps the last game. This one is not recorded."
            previous.close()
            words = self._with_warnings(words, previous.take_warnings())
        self._board.styles.max_height = full_size(session.board).height
        self._draw_title()
        self._say(words)
        self._load_times()

    async def _ask_guest(self, work: Callable[[], T], then: Callable[[T], None]) -> None:
        job = self._guest.start(work)
        await asyncio.wait([job], timeout=PATIENCE)
        if job.done():
            self._finish(job, then)
        else:
            self._say(captions.WORKING)
            job.add_done_callback(lambda _: self.call_later(self._finish_late, job, then))

    async def _finish_late(self, job: asyncio.Future[T], then: Callable[[T], None]) -> None:
        self._finish(job, then)
        await self._catch_up()

    def _finish(self, job: asyncio.Future[T], then: Callable[[T], None]) -> None:
        if not self._guest.claim(job):
            return
        try:
            then(job.result())
        except GuestError as fault:
            self.fault, self._halted = fault, True
            self._typed_ahead.clear()
            self.session.clock.stop()
            self._with_warnings("", fault.diagnostics)
            self._say(str(fault.diagnostics[0]._replace(source="", notes=())))
        except (InputError, MoveError) as refusal:
            self._say(str(refusal))

    # Drawing

    def _picture(self) -> Picture:
        board = self.session.board
        if self.session.over:
            return Picture(board, dict.fromkeys(hit_mines(board), "hit"), None, self._scheme)
        return Picture(board, self._hint, self._cursor, self._scheme)

    def _say(self, words: str) -> None:
        """Show a message, and the game as it now stands."""
        self._message.text = self._with_warnings(words, self.session.take_warnings())
        self._message.set_class(self.session.over, "ending")
        self._prompt.question = "" if self.session.over else printable(self.session.prompt[-60:])
        self._board.show(self._picture())
        self._draw_status()

    def _with_warnings(self, words: str, warnings: list[Diagnostic]) -> str:
        """Each is told once."""
        news = [warning for warning in warnings if warning not in self.troubles]
        self.troubles += news
        lines = [str(warning._replace(source="", notes=())) for warning in news]
        return "\n".join([words.partition("\n")[0], *lines]).strip() if lines else words

    def _load_times(self) -> None:
        try:
            self._times = read_times()
        except InputError as error:
            warnings = [trouble._replace(severity="warning") for trouble in error.diagnostics]
            self._message.text = self._with_warnings(self._message.text, warnings)
        self._draw_status()

    def _draw_status(self) -> None:
        category = Category.of(self.session.settings)
        best = self._times.get(category) if category else None
        self._status.text = captions.status(self.session, best)

    def _draw_title(self) -> None:
        width, height = full_size(self.session.board)
        height += LINES_AROUND_BOARD
        fits = self.app.size.width >= width and self.app.size.height >= height
        self._title.text = (
            captions.title(self.session) if fits else f"Scrolling: the board needs {width}×{height}"
        )
        self._title.refresh(layout=True)
