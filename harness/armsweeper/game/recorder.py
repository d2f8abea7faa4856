"""Keeping a record up to date as its game is played, so that any crash leaves it whole."""

import contextlib
import errno
import os
import stat
from collections.abc import Callable
from io import FileIO

import filelock

from armsweeper.diagnostics import Diagnostic, InputError, Location
from armsweeper.files import encoding_of, file_error, within_limit
from armsweeper.game import records
from armsweeper.game.records import Record
from armsweeper.game.settings import Layout, Settings


class Recorder:
    """An open record. It is locked, so that no other copy of armsweeper adds to it."""

    def __init__(self, path: str, file: FileIO, data: bytes) -> None:
        self.path = path
        self.record: Record = records.parse_record(data, path)  # as it was when opened
        self._file = file
        self._encoding = encoding_of(data)  # an editor may have saved it as UTF-16
        self._newline = "\r\n" if "\r\n".encode(self._encoding) in data else "\n"
        self._has_layout = self.record.settings.layout is not None
        self._failing = False
        data = records.whole_characters(data)
        while self.record.cut_short and not records.ends_a_line(data):
            data = data[: -len("\n".encode(self._encoding))]
        self._data = bytearray(data)  # what the file should hold, without a line that was cut short
        self._written = len(data)  # how much of that it does hold

    @classmethod
    def create(cls, path: str, settings: Settings) -> "Recorder":
        data = records.record_text(Record(settings)).encode()
        with contextlib.ExitStack() as on_failure:
            try:
                file = FileIO(path, "x")
                on_failure.callback(os.unlink, path)
                _lock(on_failure.enter_context(file))
                _write_all(file, data)
            except FileExistsError:
                message = "it exists already: continue it with --resume, or choose another name"
                raise InputError(Diagnostic(message, Location(path))) from None
            except (OSError, ValueError) as error:
                raise file_error(path, "create it", error) from None
            on_failure.pop_all()
        return cls(path, file, data)

    @classmethod
    def reopen(cls, path: str) -> "Recorder":
        """The file stays as it is until a move is added. One that is read-only can be looked at."""
        with contextlib.ExitStack() as on_failure:
            try:
                if not stat.S_ISREG(os.stat(path).st_mode):  # opening a pipe would wait
                    raise ValueError("it is not an ordinary file")
                file = FileIO(path, "r+" if os.access(path, os.W_OK) else "r")
                _lock(on_failure.enter_context(file))
                data = file.read(records.MAX_BYTES + 1)
            except (OSError, ValueError) as error:
                raise file_error(path, "resume it", error) from None
            recorder = cls(path, file, within_limit(data, records.MAX_BYTES, path))
            on_failure.pop_all()
        return recorder

    @property
    def writable(self) -> bool:
        return self._file.writable()

    def add(self, move: str, layout: Layout | None) -> Diagnostic | None:
        """Append a move, and the layout once it is known. Warns when writes start to fail.

        What could not be written is kept, and goes out with a later move if there is room by then.
        """
        endings = tuple(ending.encode(self._encoding) for ending in "\r\n")
        text = "" if self._data.endswith(endings) else "\n"
        text += records.move_line(move)
        if layout and not self._has_layout:
            text += records.layout_line(layout)
            self._has_layout = True
        self._data += text.replace("\n", self._newline).encode(self._encoding)
        return self._catch_up()

    def take_back(self, is_move: Callable[[str], bool], *, keep_layout: bool) -> Diagnostic | None:
        """Remove the last move. Unless the file was edited, that only makes it shorter."""
        before = self._data
        text = before.decode(self._encoding, "surrogateescape")
        shorter = records.without_last_move(text, is_move, keep_layout=keep_layout)
        self._data = bytearray(shorter.encode(self._encoding, "surrogateescape"))
        pairs = enumerate(zip(before, self._data, strict=False))
        first_change = next((at for at, (old, new) in pairs if old != new), len(self._data))
        self._written = min(self._written, first_change)
        self._has_layout = self._has_layout and keep_layout
        return self._catch_up()

    def close(self) -> Diagnostic | None:
        """Gives a warning if moves are still missing from the file."""
        error = self._write() if self._failing else None
        self._file.close()
        return self._warning(error, "the record lacks the last moves") if error else None

    def _catch_up(self) -> Diagnostic | None:
        was_failing, error = self._failing, self._write()
        self._failing = error is not None
        if error and not was_failing:
            return self._warning(error, "the game goes on, and each move will try again")
        return None

    def _write(self) -> OSError | None:
        if len(self._data) > records.MAX_BYTES:
            return OSError(errno.EFBIG, "the record has reached its limit")
        try:
            self._file.seek(self._written)
            self._file.truncate()  # drops a line that was cut short, or taken back
            _write_all(self._file, bytes(self._data[self._written :]))
        except OSError as error:
            with contextlib.suppress(OSError):
                self._file.truncate(self._written)
            return error
        self._written = len(self._data)
        return None

    def _warning(self, error: OSError, outcome: str) -> Diagnostic:
        (cause,) = file_error(self.path, "record the game", error).diagnostics
        return cause._replace(message=f"{cause.message}; {outcome}", severity="warning")


def _lock(file: FileIO) -> None:
    """The lock lasts until the file is closed, or the process ends."""
    # Some network file systems have no locks, which is no reason not to play.
    with contextlib.suppress(OSError):
        if not filelock.lock_descriptor(file.fileno(), blocking=False):
            raise ValueError("another armsweeper is playing this game")


def _write_all(file: FileIO, data: bytes) -> None:
    """One write, unless the disk fills; the second then says why."""
    while data:
        data = data[file.write(data) :]
