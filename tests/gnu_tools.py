"""Building a source file with GNU as and ld, in the memory layout that our assembler uses."""

import subprocess
from pathlib import Path

from elftools.elf.elffile import ELFFile

from judges import judge

SECTIONS = (".text", ".rodata", ".data", ".bss")
LINKER_SCRIPT = """
SECTIONS {
    . = 0x10000;
    .text : { *(.text.startup) *(.text .text.*) }
    . = ALIGN(0x1000);
    .rodata : { *(.rodata .rodata.*) }
    . = ALIGN(0x1000) + 0x1000;
    .data : { *(.data .data.*) }
    .bss : { *(.bss .bss.*) *(COMMON) }
    /DISCARD/ : { *(.ARM.exidx*) *(.eh_frame) }
}
"""


def gnu_build(source, folder):
    """Assemble and link a file or a list of files. The executable's path is returned."""
    sources, folder = source if isinstance(source, list) else [source], Path(folder)
    script, executable = folder / "gnu.ld", folder / "gnu.elf"
    script.write_text(LINKER_SCRIPT)
    objects = [folder / f"gnu{index}.o" for index in range(len(sources))]
    for path, obj in zip(sources, objects, strict=True):
        _run("as", "-march=armv7ve", "-mfpu=vfpv4", "-I", Path(path).parent, "-o", obj, path)
    _run("ld", "-T", script, "-z", "max-page-size=4096", "-o", executable, *objects)
    return executable


def gnu_sections(source, folder):
    """What GNU makes of `source`, in the form of `our_sections`."""
    with gnu_build(source, folder).open("rb") as file:
        return {
            section.name: (section["sh_addr"], section.data())
            for section in ELFFile(file).iter_sections()
            if section.name in SECTIONS and section["sh_size"]
        }


def our_sections(image):
    """The address and the bytes of each section, by name."""
    return {s.name: (s.address, s.data.ljust(s.size, b"\0")) for s in image.sections}


def _run(tool, *arguments):
    command = [judge(f"arm-linux-gnueabihf-{tool}"), *arguments]
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    assert result.returncode == 0, result.stderr
