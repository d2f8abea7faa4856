"""A program under the debugger: all that a screen shows, and all that commands change.

Commands are lines given to a `commands.Interpreter`. `reload` and `run` replace the machine, so
ask the session for it each time.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from armsweeper.assembler import Image
from armsweeper.assembler.errors import quoted
from armsweeper.debugger import locations
from armsweeper.debugger.console import Console
from armsweeper.debugger.expressions import (
    Compiled,
    Scope,
    Type,
    Value,
    compile_expression,
    memory_at,
    read_memory,
)
from armsweeper.debugger.motion import Motion, Outcome, Reason
from armsweeper.debugger.plugin import Place, Plugin
from armsweeper.debugger.points import Point
from armsweeper.debugger.trace.calls import Frame
from armsweeper.debugger.trace.checks import CHECKS
from armsweeper.debugger.trace.tracer import Tracer
from armsweeper.diagnostics import InputError, Location
from armsweeper.machine import Machine
from armsweeper.machine.cpu import CPSR, PC
from armsweeper.machine.komodo.terminal import as_keys, window_text
from armsweeper.machine.platform import HOST_RETURN
from armsweeper.program.routines import Routine, routines_of

_FLAG_BITS = 0xF80F0000  # N, Z, C, V, Q and GE: all of cpsr that a user program can set


class Call(NamedTuple):
    """A line of a backtrace."""

    name: str
    pc: int  # the next instruction of this call
    location: Location | None  # of that instruction; in a caller, of the call
    frame: Frame


def _is_whole(routine: Routine, outermost: Frame) -> bool:
    """Without headers, a part of the main program that follows a routine is counted as its end."""
    is_entry = routine.start == outermost.entry or routine.name in ("main", "_start")
    return is_entry or bool(routine.header)


class Session:
    def __init__(
        self,
        image: Image,
        arguments: Sequence[str] = (),
        input: Iterable[bytes] = (),
        *,
        plugin: Plugin | None = None,
        reassemble: Callable[[], Image] | None = None,
    ) -> None:
        self.arguments = list(arguments)
        self.plugin = plugin or Plugin()
        self._reassemble = reassemble
        self._given_input = list(input)
        self.points: dict[int, Point] = {}
        self._last_number = 0
        self.values: list[Value] = []  # those that `print` has numbered
        self.notices: list[str] = []  # for whoever opens the session to show first,
        self.startup: list[str] = []  # and commands for them to run then
        self._load(image, self._given_input, CHECKS)

    def _load(self, image: Image, input: Iterable[bytes], checks: Iterable[str]) -> None:
        image.require_entry()
        console = Console(input)
        self.machine = Machine(image, self.arguments, console.streams)
        self.image, self.console = image, console
        self.tracer = Tracer(self.machine, checks)
        self.motion = Motion(self.tracer, console)
        self.outcome = Outcome()  # of the last move
        self.selected = 0  # the level in the backtrace that commands look at

    def restart(self) -> None:
        """Start again with the input that the session was given, and none that was typed."""
        self._start_over(self.image, self._given_input)

    def reload(self) -> list[str]:
        """Assemble again and start again, keeping all input. Says which points were lost."""
        if self._reassemble is None:
            raise InputError("this program has no file to read again")
        return self._start_over(self._reassemble(), self.machine.streams.chunks)

    def _start_over(self, image: Image, input: Iterable[bytes]) -> list[str]:
        old, entropy, ends = self.image, self.machine.streams.entropy, self.motion.input_ends
        self._load(image, input, self.tracer.checks.enabled)
        self.machine.streams.entropy, self.motion.input_ends = entropy, ends
        losses = []
        for point in list(self.points.values()) if image is not old else ():
            try:
                point.line = point.line and locations.follow_edit(point.line, old, image)
                self._place(point)
            except InputError as error:
                losses.append(
                    f"Deleted {point.number} ({point.text}): {error.diagnostics[0].message}"
                )
                del self.points[point.number]
        self.refresh_points()
        return losses

    # Where the program is.

    @property
    def pc(self) -> int:
        return self.machine.cpu.register(PC)

    @property
    def steps(self) -> int:
        return self.machine.steps

    @property
    def location(self) -> Location | None:
        return self.image.location_at(self.pc)

    @property
    def routine(self) -> Routine | None:
        return routines_of(self.image).at(self.pc)

    @property
    def waiting(self) -> bool:
        return self.outcome.reason is Reason.WAITING

    def backtrace(self, limit: int, first: int = 0) -> list[Call]:
        """The calls from level `first` outwards. `tracer.frame.depth` is the last level."""
        calls: list[Call] = []
        pc = shown = self.pc
        if first:
            callee = self._frame_at(first - 1)
            pc, shown = callee.return_address or 0, callee.call_site or 0
        for frame in islice(self.tracer.frame, first, first + limit):
            routine = routines_of(self.image).at(shown)
            start = routine.start if routine else shown
            if start < frame.entry <= shown:  # it is only ever called through a register
                start = frame.entry
            elif routine and frame.parent is None and not _is_whole(routine, frame):
                start = shown - (self.image.label_before(shown) or ("", 0))[1]
            name = (
                routine.name if routine and start == routine.start else self.image.symbolic(start)
            )
            name = "the exit" if pc == HOST_RETURN else name
            calls.append(Call(name, pc, self.image.location_at(shown), frame))
            pc, shown = frame.return_address or 0, frame.call_site or 0
        return calls

    def _frame_at(self, level: int) -> Frame:
        return next(islice(self.tracer.frame, level, None))

    @property
    def selected_call(self) -> Call:
        return self.backtrace(1, self.selected)[0]

    @property
    def selected_address(self) -> int:
        """Of the next instruction, or in a caller, of its call."""
        return self._frame_at(self.selected - 1).call_site or 0 if self.selected else self.pc

    def describe(self, address: int) -> str:
        """`cells+9 (B2)`, `flood+8`, or the bare address."""
        name, symbolic = self.plugin.name_of(self.machine, address), self.image.symbolic(address)
        return f"{symbolic} ({name})" if name else symbolic

    # Its console.

    def console_text(self, limit: int = 1 << 16, *, echo: bool = False) -> str:
        """The last `limit` bytes that it has printed by now. Escape them before showing them."""
        output = self.machine.streams.output[-limit:]
        if self.image.dialect == "komodo":
            return window_text(output)
        return (self.console.echoed(limit) if echo else output).decode("utf-8", "surrogateescape")

    def type_line(self, line: str) -> None:
        """Queue a line of input. Raises InputError if the plugin refuses it."""
        line = self.plugin.check_line(self.machine, line)
        self.type_keys(line.encode("utf-8", "surrogateescape") + b"\n")

    def type_keys(self, keys: bytes) -> None:
        """Queue input as it is. No bytes at all are the end of the input."""
        self.machine.streams.feed(as_keys(keys) if self.image.dialect == "komodo" else keys)

    def discard_future(self) -> None:
        self.console.forget_unread_input()
        self._note_edit()

    # Expressions.

    def compile(self, text: str, pc: int | None = None) -> Compiled:
        """For the selected call; or with `pc`, for whichever call is live when it gets there."""
        scope = Scope(self.machine, self.selected_address if pc is None else pc, self.values)
        if self.selected and pc is None:
            callee = self._frame_at(self.selected - 1)
            scope = scope._replace(callers=(*callee.registers, callee.return_address or 0))
        return compile_expression(text, scope)

    def evaluate(self, text: str) -> Value:
        compiled = self.compile(text)
        return Value(compiled.evaluate(self.machine), compiled.type)

    def address(self, text: str) -> int:
        return self.evaluate(text).number & 0xFFFFFFFF

    def places(self, text: str) -> list[Place]:
        """What the plugin makes of `square b1`, say; nothing if the text is not for it."""
        keyword, _, name = " ".join(text.split()).partition(" ")
        if keyword in self.plugin.keywords and name[:1].isalnum():
            return self.plugin.places(self.machine, keyword, name)
        return []

    def assign(self, target: Compiled, number: int) -> None:
        if target.register is not None:
            self._set_register(target.register, number & 0xFFFFFFFF)
        elif target.address is not None:
            size = target.type.size
            data = (number & (1 << 8 * size) - 1).to_bytes(size, "little")
            self._set_memory(target.address(self.machine), data)
        else:
            raise InputError(
                "only a register or memory can be set: the word at a label is `*label`"
            )
        self._note_edit()

    def _set_register(self, register: int, number: int) -> None:
        if self.selected:
            raise InputError("a caller's registers cannot be set: `frame 0` selects the live ones")
        if register == CPSR:
            number = number & _FLAG_BITS | self.machine.cpu.register(CPSR) & ~_FLAG_BITS
        elif register == PC:
            if number % 4:
                raise InputError(f"pc must be a multiple of 4, and {number:#x} is not")
            self.machine.status = None
        self.machine.cpu.set_register(register, number)

    def _set_memory(self, address: int, data: bytes) -> None:
        read_memory(self.machine, address, len(data))
        spans = (self.image.span_at(address + offset) for offset in range(len(data)))
        is_code = any(span and span.is_code for span in spans)
        if is_code or self.machine.memory.extent(address, writing=True) < len(data):
            where = self.image.symbolic(address)
            raise InputError(f"{where} is code or read-only: edit the source, and `reload`")
        self.machine.memory.write(address, data)

    def enter(self, routine: str, arguments: Sequence[int]) -> None:
        """Call a routine from here. The program ends when that returns."""
        self._instruction(routine, self.machine.address(routine))
        self.selected = 0
        sp = self.address("$sp")
        if len(arguments) > 4 and sp:
            self._set_memory(sp - 4 * (len(arguments) - 4) & -8, bytes(4 * (len(arguments) - 4)))
        self.machine.enter(routine, *(argument & 0xFFFFFFFF for argument in arguments))
        self.tracer.calls.frame = self.tracer.calls.outermost()
        self.tracer.checks.restore(None)
        self._note_edit()

    def _note_edit(self) -> None:
        self.tracer.note_edit()
        self.console.forget_future()
        self.outcome = Outcome()

    # Breakpoints and watchpoints.

    def add_point(
        self, text: str, condition: str = "", *, watch: bool = False, temporary: bool = False
    ) -> Point:
        point = Point(self._last_number + 1, text, condition_text=condition, temporary=temporary)
        if watch:
            point.watched = self._watched(text)
        else:
            point.line = self.line_named(text)
        self._place(point)
        self._last_number, self.points[point.number] = point.number, point
        self.refresh_points()
        return point

    def line_named(self, text: str) -> Location | None:
        current = self.image.location_at(self.selected_address) or Location(self.image.path)
        return None if text.startswith("*") else locations.parse_line(self.image, text, current)

    def addresses_named(self, text: str) -> list[int]:
        """The instructions at a LABEL, LINE, FILE:LINE or *ADDRESS."""
        if line := self.line_named(text):
            return locations.instructions_at(self.image, line)[1]
        address = self.image.labels.get(text)  # which may have a register's name
        if address is None:
            address = self.address(text.removeprefix("*"))
        return [self._instruction(text, address)]

    def _place(self, point: Point) -> None:
        if point.watched:
            point.watched = self._watched(point.text)
        elif point.line:
            point.line, addresses = locations.instructions_at(self.image, point.line)
            point.text, point.addresses = str(point.line), tuple(addresses)
        else:
            point.addresses = tuple(self.addresses_named(point.text))
        self.set_condition(point, point.condition_text)

    def _instruction(self, text: str, address: int) -> int:
        if address not in self.tracer.calls.code:
            advice = ": `watch` stops when data changes" if self.image.span_at(address) else ""
            raise InputError(f"there is no instruction at {quoted(text)}{advice}")
        return address

    def _watched(self, text: str) -> tuple[tuple[str, Compiled], ...]:
        if places := self.places(text):
            return tuple(
                (name, memory_at(self.machine, address, Type(size, signed=size == 4)))
                for name, address, size in places
            )
        compiled = self.compile(text, self.pc)
        if compiled.reads == ():
            raise InputError(
                f"{quoted(text)} never changes: the word there is {quoted('*' + text)}"
            )
        return ((text, compiled),)

    def set_condition(self, point: Point, text: str) -> None:
        pc = point.addresses[0] if point.addresses else self.pc
        point.condition = self.compile(text, pc).evaluate if text else None
        point.condition_text = text

    def delete_points(self, points: Iterable[Point]) -> None:
        for point in list(points):
            self.points.pop(point.number, None)
        self.refresh_points()

    def refresh_points(self) -> None:
        """After a point has been switched on or off."""
        self.motion.use_points(self.points.values())
