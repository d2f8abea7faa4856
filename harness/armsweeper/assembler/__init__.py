"""Source text in, an Image out."""

from armsweeper.assembler import cache
from armsweeper.assembler.source import MAX_SOURCE_BYTES, SourceReader
from armsweeper.diagnostics import Diagnostic, InputError, Location
from armsweeper.files import read_bytes
from armsweeper.program.image import Dialect, Image

__all__ = ["Dialect", "Image", "assemble", "assemble_text"]


def assemble(path: str, dialect: Dialect | None = None) -> Image:
    """Assemble a file, or fetch its image from the cache. Raises InputError."""
    data = read_bytes(path, MAX_SOURCE_BYTES)
    image = cache.load(path, data, dialect)
    if image is None:
        reader = SourceReader(path, data)
        image = _build(reader, dialect)
        cache.store(image, reader.inputs, dialect)
    return image


def assemble_text(text: str, name: str = "program.s", dialect: Dialect | None = None) -> Image:
    """Assemble text as if it were the file `name`, without the cache. Raises InputError."""
    try:
        data = text.encode("utf-8", "surrogateescape")
    except UnicodeEncodeError as error:
        location = Location(name, text.count("\n", 0, error.start) + 1)
        raise InputError(Diagnostic(f"{text[error.start]} is not a character", location)) from None
    return _build(SourceReader(name, data), dialect)


def _build(reader: SourceReader, dialect: Dialect | None) -> Image:
    # Imported late: a warm start needs no front end.
    from armsweeper.assembler.dialects import detect

    if (dialect or detect(reader.path, reader.sources[reader.path])) == "komodo":
        from armsweeper.assembler.komodo.build import build
    else:
        from armsweeper.assembler.gnu.build import build
    return build(reader)
