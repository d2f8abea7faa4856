"""Keeping a record up to date as its game is played, so that any crash leaves it whole."""

import contextlib
import errno
import fcntl
import os
import stat

from armsweeper.diagnostics import Diagnostic, InputError, Location
from armsweeper.files import draft_beside, file_error, within_limit
from armsweeper.game import records
from armsweeper.game.locks import try_lock
from armsweeper.game.records import Record
from armsweeper.game.settings import Layout, Settings

_APPEND = os.O_RDWR | os.O_APPEND
_CREATE = _APPEND | os.O_CREAT | os.O_EXCL


class Recorder:
    """An open record. It is locked, so that no other copy of armsweeper adds to it."""

    def __init__(self, path: str, descriptor: int, data: bytes) -> None:
        self.path = path
        self.record: Record = records.parse_record(data, path)  # as it was when opened
        self._descriptor = descriptor
        self._encoding = records.encoding_of(data)
        self._newline = "\r\n" if "\r\n".encode(self._encoding) in data else "\n"
        self._has_layout = self.record.settings.layout is not None
        self._failing = False
        data = records.whole_characters(data)
        while self.record.cut_short and not records.ends_a_line(data):
            data = data[: -len("\n".encode(self._encoding))]
        self._size = len(data)  # of what is worth keeping
        self._separator = "" if records.ends_a_line(data) else "\n"
        self._unwritten = ""

    @classmethod
    def create(cls, path: str, settings: Settings) -> "Recorder":
        data = records.record_text(Record(settings)).encode()
        try:
            return cls(path, _publish(path, data), data)
        except FileExistsError:
            message = "it exists already: continue it with --resume, or choose another name"
            raise InputError(Diagnostic(message, Location(path))) from None
        except (OSError, ValueError) as error:
            raise file_error(path, "create it", error) from None

    @classmethod
    def reopen(cls, path: str) -> "Recorder":
        """The file stays as it is until a move is added. One that is read-only can be looked at."""
        with contextlib.ExitStack() as on_failure:
            try:
                access = _APPEND if os.access(path, os.W_OK) else os.O_RDONLY
                descriptor = os.open(path, access | os.O_NONBLOCK)  # a pipe would wait
                on_failure.callback(os.close, descriptor)
                if not stat.S_ISREG(os.fstat(descriptor).st_mode):
                    raise ValueError("it is not an ordinary file")
                if not try_lock(descriptor):
                    raise ValueError("another armsweeper is playing this game")
                with open(descriptor, "rb", closefd=False) as file:
                    data = file.read(records.MAX_BYTES + 1)
            except (OSError, ValueError) as error:
                raise file_error(path, "resume it", error) from None
            recorder = cls(path, descriptor, within_limit(data, records.MAX_BYTES, path))
            on_failure.pop_all()
        return recorder

    @property
    def writable(self) -> bool:
        return fcntl.fcntl(self._descriptor, fcntl.F_GETFL) & os.O_ACCMODE != os.O_RDONLY

    def add(self, move: str, layout: Layout | None) -> Diagnostic | None:
        """Append a move, and the layout if that is news. Gives a warning when writing first fails.

        What could not be written is kept, and goes out with a later move if there is room by then.
        """
        self._unwritten += records.move_line(move)
        if layout and not self._has_layout:
            self._unwritten += records.layout_line(layout)
            self._has_layout = True
        was_failing, error = self._failing, self._write()
        self._failing = error is not None
        if error and not was_failing:
            return self._warning(error, "the game goes on, and each move will try again")
        return None

    def close(self) -> Diagnostic | None:
        """Gives a warning if moves are still missing from the file."""
        error = self._write() if self._unwritten else None
        os.close(self._descriptor)
        return self._warning(error, "the record lacks the last moves") if error else None

    def _write(self) -> OSError | None:
        text = (self._separator + self._unwritten).replace("\n", self._newline)
        data = text.encode(self._encoding)
        if self._size + len(data) > records.MAX_BYTES:
            return OSError(errno.EFBIG, "the record has reached its limit")
        try:
            os.ftruncate(self._descriptor, self._size)  # drops a line that was cut short
            _write_all(self._descriptor, data)
        except OSError as error:
            with contextlib.suppress(OSError):
                os.ftruncate(self._descriptor, self._size)
            return error
        self._size += len(data)
        self._separator = self._unwritten = ""
        return None

    def _warning(self, error: OSError, outcome: str) -> Diagnostic:
        (cause,) = file_error(self.path, "record the game", error).diagnostics
        return cause._replace(message=f"{cause.message}; {outcome}", severity="warning")


def _publish(path: str, data: bytes) -> int:
    """Make a new file that has its contents, and its lock, from the moment that it has its name."""
    draft = draft_beside(path)
    descriptor = _create(draft, data)
    try:
        os.link(draft, path)  # unlike a rename, it never replaces a file
    except OSError:  # the name is taken, which this finds again, or the disk has no hard links
        os.close(descriptor)
        descriptor = _create(path, data)
    finally:
        os.unlink(draft)
    return descriptor


def _create(path: str, data: bytes) -> int:
    descriptor = os.open(path, _CREATE, 0o666)
    try:
        try_lock(descriptor)
        _write_all(descriptor, data)
    except OSError:
        os.close(descriptor)
        os.unlink(path)
        raise
    return descriptor


def _write_all(descriptor: int, data: bytes) -> None:
    """One write, unless the disk fills; the second then says why."""
    while data:
        data = data[os.write(descriptor, data) :]
