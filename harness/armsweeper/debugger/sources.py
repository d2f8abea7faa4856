"""Whether the files on disk are still those that the program was assembled from."""

import os

from armsweeper.assembler.source import MAX_SOURCE_BYTES
from armsweeper.diagnostics import InputError
from armsweeper.files import Stamps, read_lines, stamps
from armsweeper.program.image import Sources


class SourcesOnDisk:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._paths = {name: os.path.abspath(name) for name in sources}
        self._stamps: Stamps = {}
        self._changed: list[str] = []

    def changed(self) -> list[str]:
        """The files whose text differs. They are read only when one has been saved."""
        latest = stamps(self._paths.values())
        if latest != self._stamps:
            self._stamps, self._changed = latest, list(filter(self._differs, self._paths))
        return self._changed

    def _differs(self, name: str) -> bool:
        path = self._paths[name]
        try:  # a pipe cannot be read twice, and an editor may remove a file while it saves it
            return (
                os.path.isfile(path) and read_lines(path, MAX_SOURCE_BYTES) != self._sources[name]
            )
        except InputError:
            return True


def changed_text(names: list[str]) -> str:
    first, *others = names
    if not others:
        return f"{first} has changed on disk"
    rest = others[0] if len(others) == 1 else f"{len(others)} more"
    return f"{first} and {rest} have changed on disk"
