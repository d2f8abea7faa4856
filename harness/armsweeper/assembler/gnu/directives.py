"""Directives that choose sections, define symbols or select a processor."""

import re
from collections.abc import Callable
from functools import partial

from armsweeper.assembler.checks import require, require_range
from armsweeper.assembler.errors import FatalError, LineError, did_you_mean, quoted
from armsweeper.assembler.gnu import data
from armsweeper.assembler.gnu.advice import THUMB
from armsweeper.assembler.gnu.data import arguments
from armsweeper.assembler.gnu.instructions import write_pool
from armsweeper.assembler.gnu.program import Program
from armsweeper.assembler.gnu.sections import COMMON, OUTPUTS
from armsweeper.assembler.gnu.syntax import NAME, parse, read_strings, split_commas

MAX_SUBSECTION = 8191
_WITHOUT_NOP = re.compile(r"armv[2-5].*|armv6j?|arm[2-9].*|arm10.*|arm11[35].*|strongarm.*|xscale")
_WITHOUT_MOVW = re.compile(r"armv6[kz]+|arm1176.*|mpcore.*")
_THUMB_PROCESSOR = re.compile(r"cortex-m.*|armv[678][es]?-?m.*")
_TYPE = re.compile(
    rf'(?P<name>{NAME})[\s,]+[%#"]?(?:(?P<function>function|STT_FUNC)|object|STT_OBJECT)"?'
)

# These are for a linker, a debugger or an unwinder. They change no byte of the program.
_HARMLESS = """
    .extern .weak .hidden .protected .internal .func .endfunc
    .arm .fpu .arch_extension .object_arch .eabi_attribute .gnu_attribute .file .loc .ident
    .fnstart .fnend .cantunwind .save .vsave .setfp .pad .movsp .addrsig .addrsig_sym
    .list .nolist .title .sbttl .psize .eject .print
    .cfi_sections .cfi_startproc .cfi_endproc .cfi_def_cfa .cfi_def_cfa_offset
    .cfi_def_cfa_register .cfi_adjust_cfa_offset .cfi_offset .cfi_rel_offset .cfi_register
    .cfi_restore .cfi_undefined .cfi_same_value .cfi_remember_state .cfi_restore_state
    .cfi_return_column .cfi_signal_frame .cfi_escape
"""


def _standard_section(name: str, program: Program, text: str) -> None:
    subsection = program.number(text or "0")
    require_range(subsection, 0, MAX_SUBSECTION, "a subsection's number")
    program.switch_to(program.sections.part(name, name, subsection))


def _section(program: Program, text: str) -> None:
    name, flags, kind, *_ = [item.strip('"') for item in split_commas(text)] + [""] * 3
    require(bool(name), "`.section` needs a name, such as `.rodata`")
    output = next((o for o in OUTPUTS if name == o or name.startswith(o + ".")), None)
    if output is None and "x" in flags:
        output = ".text"
    elif output is None and "w" in flags:
        output = ".bss" if kind.endswith("nobits") else ".data"
    elif output is None and name in (".init", ".fini", ".vectors"):
        output = ".text"
    elif output is None:
        output = ".rodata"
        seen = (name, 0) in program.sections.parts
        if not (flags or seen or name.startswith((".note", ".comment", ".debug", ".ARM."))):
            hint = did_you_mean(name, OUTPUTS)
            program.warn(f"the section {quoted(name)} has no flags, so it is read-only data{hint}")
    program.switch_to(program.sections.part(name, output))


def _push_section(program: Program, text: str) -> None:
    program.part_stack.append((program.part, program.previous_part))
    _section(program, text)


def _pop_section(program: Program, _text: str) -> None:
    require(bool(program.part_stack), "this `.popsection` has no `.pushsection` before it")
    program.part, program.previous_part = program.part_stack.pop()


def _symbol_name(text: str) -> str:
    require(bool(re.fullmatch(NAME, text)), f"{quoted(text)} cannot be the name of a symbol")
    return text


def assign(program: Program, name: str, text: str, *, once: bool = False) -> None:
    if name == ".":
        data.origin(program, text)
    else:
        program.symbols.assign(_symbol_name(name), parse(text), program.here(), once=once)


def equate(program: Program, name: str, text: str) -> None:
    assign(program, name, text, once=True)
    program.equated.append((parse(text), program.origin))


def _set(program: Program, text: str, *, once: bool = False) -> None:
    assign(program, *arguments(text, 2, ".equ NAME, VALUE"), once=once)


def _common(program: Program, text: str, *, local: bool) -> None:
    name, size_text, alignment_text = arguments(text, 2, ".comm NAME, SIZE, ALIGNMENT")
    size = program.number(size_text)
    require(size >= 0, f"a size cannot be negative, and this one is {size}")
    if alignment_text:
        alignment = data.byte_alignment(program.number(alignment_text) or 1)
    elif local:
        alignment = min(8, 1 << max(size.bit_length() - 1, 0))
    else:
        alignment = 1 if name in program.local_names else min(16, 1 << (size - 1).bit_length())
    current = program.part
    if local or name in program.local_names:
        after_all_others = MAX_SUBSECTION + len(program.sections.parts)
        program.part = program.sections.part(".bss", ".bss", after_all_others)
    else:
        program.part = program.sections.part(COMMON, ".bss")
    try:
        program.align(alignment)
        program.symbols.define_label(_symbol_name(name), program.here())
        program.emit(b"\0", size)
    finally:
        program.part = current


def _global(program: Program, text: str) -> None:
    program.global_names.update(name.strip() for name in text.split(","))


def _type(program: Program, text: str) -> None:
    if match := _TYPE.fullmatch(text):
        program.kinds[match["name"]] = "function" if match["function"] else "object"


def _size(program: Program, text: str) -> None:
    name, _, size = text.partition(",")
    program.sizes[name.strip()] = size.strip(), program.here()


def _processor(program: Program, text: str) -> None:
    name = text.lower().partition("+")[0]
    if _THUMB_PROCESSOR.fullmatch(name):
        raise FatalError(f"{quoted(text)} runs only Thumb. {THUMB}")
    program.has_nop = not _WITHOUT_NOP.fullmatch(name)
    program.has_movw = not (_WITHOUT_NOP.fullmatch(name) or _WITHOUT_MOVW.fullmatch(name))
    program.has_movw |= "t2" in name


def _syntax(_program: Program, text: str) -> None:
    require(text.lower() in ("unified", "divided"), "`.syntax` is `unified` or `divided`")


def _thumb(_program: Program, _text: str) -> None:
    raise FatalError(f"{THUMB}; remove this line, or give gcc `-marm`")


def _code(program: Program, text: str) -> None:
    if text == "16":
        _thumb(program, text)
    require(text == "32", "`.code` takes 32, for ARM instructions")


def _message(text: str, default: str) -> str:
    return b"".join(read_strings(text)).decode("utf-8", "replace") if text else default


def _error(_program: Program, text: str) -> None:
    raise LineError(_message(text, "the source asks for an error here"))


DIRECTIVES: dict[str, Callable[[Program, str], None]] = {
    **data.DIRECTIVES,
    **dict.fromkeys(_HARMLESS.split(), lambda _program, _text: None),
    **{name: partial(_standard_section, name) for name in (".text", ".data", ".bss")},
    ".section": _section,
    ".pushsection": _push_section,
    ".popsection": _pop_section,
    ".previous": lambda program, _: program.switch_to(program.previous_part),
    **dict.fromkeys((".equ", ".set"), _set),
    ".equiv": partial(_set, once=True),
    ".eqv": lambda program, text: equate(program, *arguments(text, 2, ".eqv NAME, VALUE")),
    ".comm": partial(_common, local=False),
    ".lcomm": partial(_common, local=True),
    **dict.fromkeys((".global", ".globl"), _global),
    ".type": _type,
    ".size": _size,
    ".local": lambda program, text: program.local_names.update(split_commas(text)),
    ".unreq": lambda program, text: program.aliases.remove(text, program.here()),
    **dict.fromkeys((".ltorg", ".pool"), lambda program, _: write_pool(program)),
    **dict.fromkeys((".cpu", ".arch"), _processor),
    ".syntax": _syntax,
    ".code": _code,
    **dict.fromkeys((".thumb", ".thumb_func", ".force_thumb", ".thumb_set"), _thumb),
    **dict.fromkeys((".error", ".err"), _error),
    ".warning": lambda program, text: program.warn(_message(text, "the source asks for a warning")),
}
