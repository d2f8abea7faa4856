"""The program's input and output, which go back and forth in time with it."""

from collections.abc import Iterable

from armsweeper.machine import Streams


class Console:
    def __init__(self, chunks: Iterable[bytes]) -> None:
        self.streams = Streams()
        self.streams.errors = self.streams.output
        self.streams.chunks = list(chunks)
        self._transcript = bytearray()  # up to the furthest point that the program has reached
        self._settled = self._taken = 0

    def remember(self) -> None:
        """Before a checkpoint is restored: that can only cut the output short."""
        self._transcript += self.streams.output[len(self._transcript) :]

    def refill(self, length: int) -> None:
        """After one is restored, which may be from later on."""
        self.streams.output += self._transcript[len(self.streams.output) : length]

    def settle(self) -> None:
        """What has been printed so far stays printed: no check is going to take it back."""
        self._settled = len(self.streams.output)

    def forget_future(self) -> None:
        self.settle()
        del self._transcript[self._settled :]
        self._taken = min(self._taken, self._settled)

    def forget_unread_input(self) -> None:
        chunk, offset, *_ = self.streams.position
        del self.streams.chunks[chunk + (offset > 0) :]

    def take_new_output(self) -> bytes:
        """What has not been taken before, even if the program has since printed it again."""
        new = bytes(self.streams.output[self._taken : self._settled])
        self._taken += len(new)
        return new
