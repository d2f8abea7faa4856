"""The call stack, kept by watching calls and returns go by.

Hand-written assembly has no frame tables, and a damaged stack cannot be walked. So a hook looks at
how each block of instructions ends.
"""

import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from armsweeper.debugger.encodings import NOPS, Flow, flow, is_conditional, link_value, word_at
from armsweeper.machine import Machine
from armsweeper.machine.cpu import LR, PC, SP
from armsweeper.machine.platform import HOST_RETURN
from armsweeper.program.routines import routines_of

# Calls in a row that use no stack. Past this many they are jumps written as `bl`, and not kept.
MAX_STACKLESS = 1000

Registers = tuple[int, ...]  # r0 to lr
_PACKED = struct.Struct("15I")  # a fifth of the size of a tuple, which counts in deep recursion


@dataclass(slots=True, eq=False, repr=False)
class Frame:
    """One call. It never changes, so to keep the innermost frame is to keep the whole stack."""

    parent: "Frame | None"
    entry: int
    return_address: int | None  # None for the program itself, which nothing called
    step: int  # the instructions before its first one: the call is the last of them
    sp: int
    packed_registers: bytes
    depth: int = 0
    stackless: int = 0

    @property
    def registers(self) -> Registers:
        """As they were on entry."""
        return _PACKED.unpack(self.packed_registers)

    @property
    def call_site(self) -> int | None:
        return self.return_address - 4 if self.parent and self.return_address else None

    def __iter__(self) -> Iterator["Frame"]:
        """This frame and its callers, innermost first."""
        frame: Frame | None = self
        while frame is not None:
            yield frame
            frame = frame.parent


@dataclass(slots=True, frozen=True)
class _Exit:
    """The last instruction of a block, where that may be a call or a return."""

    address: int
    next: int
    flow: Flow
    conditional: bool


class CallStack:
    """Listeners run inside a probe, just after the instruction."""

    def __init__(self, machine: Machine) -> None:
        self._machine, self._cpu = machine, machine.cpu
        self._read_registers = machine.cpu.register_reader(*range(PC))
        self._exits: dict[int, _Exit | None] = {}  # by the address at which the block ends
        self._pending: _Exit | None = None
        self._due = 0  # the step at which the pending exit will have run
        self.on_call: list[Callable[[Frame], object]] = []
        # These are given the frame, the address of the return instruction, and the registers.
        self.on_return: list[Callable[[Frame, int, Registers], object]] = []
        self.on_wrong_return: list[Callable[[Frame, int, int], object]] = []  # or its target
        self.on_next_block: Callable[[], object] | None = None  # called once
        self.on_data: Callable[[int], object] | None = None  # a block starts outside `code`
        self.code = runnable_addresses(machine)
        self.frame = self.outermost()
        self._probe = machine.probes.blocks(self._on_block)

    def close(self) -> None:
        self._probe.close()

    def outermost(self) -> Frame:
        """A frame for the code that is about to run."""
        registers = self._read_registers()
        return_address = HOST_RETURN if registers[LR] == HOST_RETURN else None
        pc, packed = self._cpu.register(PC), _PACKED.pack(*registers)
        return Frame(None, pc, return_address, self._cpu.steps, registers[SP], packed)

    def settle(self) -> None:
        """After each run: it may have ended inside a block, or on a jump to nowhere."""
        exit, self._pending = self._pending, None
        if exit is not None and self._cpu.steps == self._due:
            self._follow(exit, self._cpu.register(PC))

    def _on_block(self, address: int, size: int) -> None:
        exit = self._pending
        if exit is not None and self._cpu.steps_begun == self._due:
            self._follow(exit, address)
        try:
            exit = self._pending = self._exits[address + size]
        except KeyError:
            exit = self._pending = self._exits[address + size] = self._decode(address + size - 4)
        if exit is not None:
            self._due = self._cpu.steps_begun + (size >> 2)
        if self.on_data is not None and address not in self.code:
            self.on_data(address)
        if self.on_next_block is not None:
            action, self.on_next_block = self.on_next_block, None
            action()

    def _decode(self, address: int) -> _Exit | None:
        memory = self._machine.memory
        word = word_at(memory, address)
        kind = flow(word)
        if kind is Flow.NEXT or address not in self.code:
            return None
        if link_value(memory, address - 4) == address + 4:
            kind = Flow.CALL
        if kind is Flow.BRANCH:
            return None
        return _Exit(address, address + 4, kind, is_conditional(word))

    def _follow(self, exit: _Exit, target: int) -> None:
        if target == exit.next and exit.conditional:
            return
        frame, registers = self.frame, self._read_registers()
        if exit.flow is Flow.CALL:
            self._enter(exit, target, registers)
            return
        if exit.flow is Flow.JUMP:
            # In recursion a jump may land on the return address without being the return.
            recursive = frame.parent is not None and frame.parent.entry == frame.entry
            if target != frame.return_address or (recursive and registers[SP] < frame.sp):
                return
        elif target != frame.return_address:
            left = self._frame_left(target)
            if left is None:
                if target not in self._jump_targets:
                    for on_wrong_return in self.on_wrong_return:
                        on_wrong_return(frame, exit.address, target)
                return
            frame = left
        self.frame = frame.parent or frame
        for on_return in self.on_return:
            on_return(frame, exit.address, registers)

    def _enter(self, exit: _Exit, target: int, registers: Registers) -> None:
        caller, sp = self.frame, registers[SP]
        if caller.stackless == MAX_STACKLESS and sp == caller.sp and caller.parent:
            caller = caller.parent
        stackless = caller.stackless + 1 if sp == caller.sp else 0
        packed = _PACKED.pack(*registers)
        frame = Frame(caller, target, exit.next, self._due, sp, packed, caller.depth + 1, stackless)
        self.frame = frame
        for on_call in self.on_call:
            on_call(frame)

    def _frame_left(self, target: int) -> Frame | None:
        """The frame that an unusual return ends: one under a `bl` that was only a jump, say."""
        routines = routines_of(self._machine.image)
        for frame in self.frame:
            if frame.return_address == target or self._skips_arguments(frame, target):
                return frame
            routine = routines.at(frame.entry)
            if routine and routine.start == frame.entry and routine.may_change is not None:
                break  # its header says that it is a real routine, which nothing may skip
        return None

    def _skips_arguments(self, frame: Frame, target: int) -> bool:
        """A routine may take data that follows the call, and return to just after that."""
        start = frame.return_address
        if start is None or target <= start or target not in self.code:
            return False
        return not any(address in self.code for address in range(start, target, 4))

    @cached_property
    def _jump_targets(self) -> set[int]:
        """Where a return that matches no call is taken as meant. A stale lr is never here."""
        memory, labels = self._machine.memory, self._machine.image.labels.values()
        after_calls = {at + 4 for at in self.code if flow(word_at(memory, at)) is Flow.CALL}
        links = {link_value(memory, address) for address in self.code}
        return self.code & (set(labels) - after_calls - {0} | links)


def runnable_addresses(machine: Machine) -> set[int]:
    """Those of the instructions, and of the padding that an alignment puts between two."""
    code = {HOST_RETURN}
    end = None
    for span in machine.image.spans:
        if span.is_code:
            code.update(range(span.address, span.address + span.size, 4))
            if end is not None and end != span.address and _is_padding(machine, end, span.address):
                code.update(range(end, span.address, 4))
            end = span.address + span.size
    return code


def _is_padding(machine: Machine, start: int, end: int) -> bool:
    if end - start > machine.memory.extent(start):
        return False
    return all(
        word_at(machine.memory, at) in NOPS
        or (word_at(machine.memory, at) == 0 and machine.image.span_at(at) is None)
        for at in range(start, end, 4)
    )
