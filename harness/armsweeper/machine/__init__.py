"""An Image in, a running ARM out."""

from armsweeper.machine.machine import GuestError, Machine, Snapshot
from armsweeper.machine.streams import Streams
from armsweeper.machine.system import Stop

__all__ = ["GuestError", "Machine", "Snapshot", "Stop", "Streams"]
