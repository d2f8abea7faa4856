"""Text as people save it, and files written in one step."""

import codecs
import os

import pytest

from armsweeper.assembler import assemble_text
from armsweeper.diagnostics import InputError
from armsweeper.files import decode_lines, write_atomically

TEXT = "é\f1\r\n\r2\n3"


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        codecs.BOM_UTF16_LE + TEXT.encode("utf-16-le"),
        codecs.BOM_UTF16_BE + f"{TEXT}\r\n".encode("utf-16-be"),
    ],
)
def test_every_encoding_gives_the_same_lines(data):
    assert decode_lines(data, "f") == ["é\f1", "", "2", "3"]


def test_bytes_that_are_not_utf_8_survive():
    (line,) = decode_lines(b"caf\xe9", "f")
    assert line.encode("utf-8", "surrogateescape") == b"caf\xe9"


@pytest.mark.parametrize("damage", [b"a", b"\x00\xd8a\x00"])
def test_damaged_utf_16_is_named(damage):
    with pytest.raises(InputError, match="f: error: its UTF-16 is damaged"):
        decode_lines("text".encode("utf-16") + damage, "f")


def test_half_a_character_in_a_string_is_named():
    with pytest.raises(InputError, match=r"program.s:2: error: \\ud800 is not a character"):
        assemble_text("nop\n@ \ud800")


@pytest.mark.posix
def test_a_replaced_file_has_its_mode_and_leaves_no_draft(tmp_path):
    path = tmp_path / "out"
    path.write_text("old")
    usual = os.umask(0o027)
    try:
        write_atomically(str(path), b"new", 0o777)
    finally:
        os.umask(usual)
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o750)
    assert os.listdir(tmp_path) == ["out"]
