"""An Image in, a running ARM out."""

from armsweeper.machine.machine import GuestError, Machine, Snapshot
from armsweeper.machine.platform import Stop
from armsweeper.machine.streams import Streams

__all__ = ["GuestError", "Machine", "Snapshot", "Stop", "Streams"]
