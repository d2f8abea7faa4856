"""Running without counting instructions, which is twice as fast, where there is no limit."""

import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from armsweeper.machine.interrupts import gate
from armsweeper.machine.machine import Machine
from armsweeper.machine.platform import Stop


@contextmanager
def racing(machine: Machine) -> Iterator[None]:
    """In here `run` ignores its limit, and `steps` stands still. Only for the main thread."""
    bell, ear = socket.socketpair()
    bell.setblocking(False)

    def listen() -> None:
        """No slice ends to let Python's handler run, but each signal is also written here."""
        while ear.recv(1):
            while gate.closed:
                machine.cpu.abandon()
                time.sleep(0.001)

    listener = threading.Thread(target=listen, daemon=True)
    listener.start()
    previous = signal.set_wakeup_fd(bell.fileno())
    machine.cpu.set_counting(False)
    try:
        yield
    finally:
        signal.set_wakeup_fd(previous)
        bell.close()
        listener.join()
        ear.close()
        machine.cpu.set_counting(True)


def counted_twin(machine: Machine) -> Machine:
    """After a fault in a race: the same run again with a count, which `diagnose` needs."""
    twin = machine.clone(machine.origin)
    stop = twin.run()
    assert stop is Stop.FAULT
    return twin
