"""Images kept on disk, so that a warm start loads neither Keystone nor a front end.

An entry holds the very bytes of its sources, and counts only while they are all unchanged.
Whatever goes wrong here, the program is simply assembled again.
"""

import contextlib
import marshal
import os
import sys
import zlib
from importlib.machinery import PathFinder
from typing import Any

from armsweeper.assembler.source import read_if_file
from armsweeper.diagnostics import Diagnostic, InputError, Location
from armsweeper.files import MEBIBYTE, read_bytes, write_atomically
from armsweeper.program.image import Alias, Dialect, Image, Section, Span

MAX_ENTRIES = 64
MAX_ENTRY_BYTES = 4 * MEBIBYTE


def load(path: str, data: bytes, dialect: Dialect | None) -> Image | None:
    with contextlib.suppress(OSError, InputError, ValueError, EOFError, TypeError):
        entry = read_bytes(_entry_path(path, dialect), MAX_ENTRY_BYTES)
        checksum, payload = entry[:4], entry[4:]
        if checksum != _checksum(payload):
            return None
        maker, inputs, packed = marshal.loads(payload)
        if (
            maker == _maker(path, dialect)
            and inputs.pop(path) == data
            and all(read_if_file(name) == content for name, content in inputs.items())
        ):
            return _unpack(packed)
    return None


def store(image: Image, inputs: dict[str, bytes | None], dialect: Dialect | None) -> None:
    with contextlib.suppress(OSError, InputError, ValueError):
        payload = marshal.dumps((_maker(image.path, dialect), inputs, _pack(image)))
        entry = _checksum(payload) + payload
        if len(entry) <= MAX_ENTRY_BYTES:
            os.makedirs(folder(), mode=0o700, exist_ok=True)
            write_atomically(_entry_path(image.path, dialect), entry, 0o600)
            _drop_oldest()


def folder() -> str:
    if sys.platform == "linux":
        # The answer that platformdirs gives; importing it takes longer than all the rest.
        base = os.environ.get("XDG_CACHE_HOME", "").strip() or os.path.expanduser("~/.cache")
        path = os.path.join(base, "armsweeper")
    else:
        from platformdirs import user_cache_dir

        path = user_cache_dir("armsweeper", appauthor=False)
    if not os.path.isabs(path):
        raise FileNotFoundError("there is no home folder")
    return os.path.join(path, "images")


def _checksum(data: bytes) -> bytes:
    return zlib.crc32(data).to_bytes(4)  # hashlib would cost milliseconds to import


def _entry_path(path: str, dialect: Dialect | None) -> str:
    key = ascii((os.path.abspath(path), path, dialect, __file__))
    return os.path.join(folder(), _checksum(key.encode()).hex())


def _maker(path: str, dialect: Dialect | None) -> tuple[Any, ...]:
    """All but the sources that decides an image."""
    return path, dialect, sys.version, _own_code(), _keystone_files()


def _own_code() -> dict[str, bytes]:
    here = os.path.dirname(__file__)
    paths = [os.path.join(here, os.pardir, name) for name in ("diagnostics.py", "files.py")]
    for parent, folders, names in os.walk(here):
        folders[:] = [name for name in folders if name != "__pycache__"]
        paths += [os.path.join(parent, name) for name in names if name.endswith(".py")]
    checksums = {}
    for path in paths:
        with open(path, "rb") as file:
            checksums[path] = _checksum(file.read())
    return checksums


def _keystone_files() -> dict[str, tuple[int, int]]:
    """Stands for Keystone's version, which is slow to ask for; it tells builds apart as well."""
    spec = PathFinder.find_spec("keystone")
    if spec is None or spec.origin is None:
        return {}
    with os.scandir(os.path.dirname(spec.origin)) as entries:
        return {e.name: (e.stat().st_size, e.stat().st_mtime_ns) for e in entries if e.is_file()}


def _drop_oldest() -> None:
    with os.scandir(folder()) as entries:
        newest_first = sorted(entries, key=lambda entry: -entry.stat().st_mtime_ns)
    for entry in newest_first[MAX_ENTRIES:]:
        os.unlink(entry.path)


def _plain(value: object) -> object:
    """Marshal takes no named tuples."""
    return tuple(map(_plain, value)) if isinstance(value, tuple | list) else value


def _pack(image: Image) -> tuple[Any, ...]:
    records = _plain([image.sections, image.spans, image.aliases, image.warnings])
    return image.dialect, image.labels, image.constants, image.sources, records


def _unpack(packed: Any) -> Image:
    dialect, labels, constants, sources, (sections, spans, aliases, warnings) = packed
    location = Location._make
    return Image(
        dialect=dialect,
        sections=list(map(Section._make, sections)),
        labels=labels,
        constants=constants,
        spans=[
            Span(address, size, is_code, location(where), callers and tuple(map(location, callers)))
            for address, size, is_code, where, callers in spans
        ],
        aliases=list(map(Alias._make, aliases)),
        sources=sources,
        warnings=list(map(_unpack_diagnostic, warnings)),
    )


def _unpack_diagnostic(packed: Any) -> Diagnostic:
    message, where, source, severity, notes = packed
    location = Location._make(where) if where else None
    return Diagnostic(message, location, source, severity, tuple(map(_unpack_diagnostic, notes)))
