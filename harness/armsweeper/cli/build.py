"""Assemble a program, by default the game, to a static Linux executable or a memory image."""

import argparse
import os

from armsweeper.assembler import Image, assemble
from armsweeper.cli.options import add_asm_option, load_game, with_warnings
from armsweeper.diagnostics import InputError
from armsweeper.files import write_output
from armsweeper.machine import platform_for
from armsweeper.machine.linux.platform import Linux
from armsweeper.program.elf import executable
from armsweeper.program.listing import listing, memory_image

EXAMPLE = "armsweeper build -o game\narmsweeper build mine.s -o mine.bin --format bin"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("program", nargs="?", metavar="PROGRAM", help="a source file (default: the game)")
    add("-o", "--output", required=True, metavar="FILE", help="where to write it")
    add("--format", choices=("elf", "bin"), default="elf", help="default: elf")
    add("--listing", metavar="FILE", help="also write addresses and encodings beside the source")
    add("--dialect", choices=("gnu", "komodo"), help="default: detected")
    add_asm_option(parser)


def run(options: argparse.Namespace) -> int:
    outputs = [path for path in (options.output, options.listing) if path not in (None, os.devnull)]
    if len(set(map(os.path.realpath, outputs))) < len(outputs):
        raise InputError("-o and --listing name the same file")
    if options.program is None:
        image = load_game(options)
    elif options.asm is not None:
        raise InputError("PROGRAM and --asm contradict each other: give only one")
    else:
        image = with_warnings(assemble(options.program, options.dialect))
    if options.format == "bin":
        write_output(options.output, memory_image(image), image.sources)
    else:
        write_output(options.output, _executable(image), image.sources, 0o777)
    if options.listing is not None:
        write_output(options.listing, listing(image).encode(), image.sources)
    return 0


def _executable(image: Image) -> bytes:
    platform = platform_for(image)
    if not isinstance(platform, Linux):
        raise InputError(f"a {platform.name} program does not run on Linux: use --format bin")
    return executable(image)
