"""Assembling a program: read the statements, lay out the sections, then fill in the bytes."""

import re

from armsweeper.assembler import encoder
from armsweeper.assembler.checks import require_range
from armsweeper.assembler.encoder import PlainInstruction
from armsweeper.assembler.errors import FatalError, LineError
from armsweeper.assembler.gnu.advice import unknown_operation
from armsweeper.assembler.gnu.directives import DIRECTIVES, assign, equate
from armsweeper.assembler.gnu.expander import CONDITIONALS, Expander
from armsweeper.assembler.gnu.instructions import (
    add_instruction,
    warn_of_backslash_zero,
    write_pool,
)
from armsweeper.assembler.gnu.program import Item, Program, not_zero_in_bss
from armsweeper.assembler.gnu.syntax import Statement, parse, split_statement
from armsweeper.assembler.source import SourceReader
from armsweeper.isa.words import MASK
from armsweeper.program.image import Image, Span, Symbol, code_ranges

MAX_PASSES = 4
_REQ = re.compile(r"\.req\b\s*(.*)", re.IGNORECASE)


def build(reader: SourceReader) -> Image:
    program = _lay_out(reader)
    _fill_in(program)
    _check_equated(program)
    symbols, constants = _final_symbols(program)
    program.problems.check()
    spans = sorted(
        Span(item.place.dot.absolute, item.size, item.is_code, *item.place.origin[:2])
        for item in program.items
    )
    entry = symbols.get("_start") or symbols.get("main")
    return Image(
        dialect="gnu",
        sections=program.sections.merged(),
        code=code_ranges(spans),
        entry=entry.address if entry else None,
        declared=list(symbols.values()),
        constants=constants,
        spans=spans,
        aliases=program.aliases.ranges([item.place for item in program.items if item.is_code]),
        sources=reader.sources,
        warnings=program.problems.warnings,
        imports=program.symbols.imports,
    )


def _lay_out(reader: SourceReader) -> Program:
    """One pass is enough, unless a size is defined below the line that uses it."""
    sizes: list[int] = []
    for _ in range(MAX_PASSES):
        program = Program(reader, sizes)
        _read(program)
        sizes = []
        unsettled = None
        for expression, place, guess in program.guessed:
            try:
                sizes.append(program.symbols.number(expression, place))
            except LineError as error:
                program.problems.report(place.origin, error)
                sizes.append(guess)
            if sizes[-1] != guess:
                unsettled = place
        if unsettled is None:
            return program
    assert unsettled is not None
    message = "this size depends on addresses that it moves, and never settles"
    program.problems.report(unsettled.origin, FatalError(message))
    return program


def _read(program: Program) -> None:
    expander = Expander(program)
    try:
        expander.open_file(program.reader.path)
        for statement in expander.statements():
            program.origin = statement.origin
            try:
                _execute(program, expander, statement)
            except LineError as error:
                program.problems.report(statement.origin, error)
        _close_sections(program)
    except FatalError as error:
        program.problems.report(program.origin, error)
    program.sections.place()
    program.symbols.complete = True


def _execute(program: Program, expander: Expander, statement: Statement) -> None:
    labels, word, rest = split_statement(statement.text)
    name = word.lower()
    if not expander.skipping:
        for label in labels:
            try:
                program.symbols.define_label(label, program.here())
            except LineError as error:
                program.problems.report(statement.origin, error)
    if name in CONDITIONALS:
        expander.conditional(name, rest)
        return
    if expander.skipping or (not word and rest[:1] in "#"):  # `#` starts a comment after a label
        return
    warn_of_backslash_zero(program, rest)
    if word and rest.startswith("=") and name not in expander.macros:
        define = equate if rest.startswith("==") else assign
        define(program, word, rest.removeprefix("=").removeprefix("="))
    elif word and name not in DIRECTIVES and (alias := _REQ.match(rest)):
        program.aliases.define(word, alias[1], program.here())
    elif name in expander.directives:
        expander.directives[name](rest)
    elif name in DIRECTIVES:
        DIRECTIVES[name](program, rest)
    elif name in expander.macros:
        expander.call(expander.macros[name], rest)
    elif not add_instruction(program, word, rest):
        known = [*DIRECTIVES, *CONDITIONALS, *expander.directives, *expander.macros]
        raise unknown_operation(word, rest, statement, known)


def _close_sections(program: Program) -> None:
    for part in list(program.sections.parts.values()):
        program.part = part
        write_pool(program)
        if part.output == ".text":  # GNU as ends code on a whole word
            program.align(min(part.alignment, 4))


def _fill_in(program: Program) -> None:
    instructions: list[tuple[Item, PlainInstruction]] = []
    for item in program.items:
        if item.make is None:
            continue
        try:
            made = item.make()
            if isinstance(made, PlainInstruction):
                instructions.append((item, made))
            else:
                _patch(item, made)
        except LineError as error:
            program.problems.report(item.place.origin, error)
    words = encoder.encode_all(instruction for _, instruction in instructions)
    for item, instruction in instructions:
        if instruction in words:
            _patch(item, words[instruction])
        else:
            program.problems.report(item.place.origin, encoder.refusal(instruction))


def _patch(item: Item, data: bytes) -> None:
    offset, part = item.place.dot.number, item.place.dot.part
    assert part is not None
    if part.output != ".bss":
        part.data[offset : offset + item.size] = data
    elif any(data):
        raise not_zero_in_bss()


def _check_equated(program: Program) -> None:
    """GNU as evaluates a `.eqv` at each use. We do it once, so its value must not change."""
    for expression, origin in program.equated:
        if program.symbols.varies(expression):
            message = (
                "`.eqv` and `==` are supported only for a value that cannot change; use `.equ`"
            )
            program.problems.report(origin, LineError(message))


def _final_symbols(program: Program) -> tuple[dict[str, Symbol], dict[str, int]]:
    symbols, constants = {}, {}
    for name, definitions in program.symbols.definitions.items():
        if name.isdigit():
            continue
        last = definitions[-1]
        try:
            value = program.symbols.resolve(last)
        except LineError as error:
            program.problems.report(last.place.origin, error)
            continue
        if value.part is None:
            constants[name] = value.number
        else:
            symbols[name] = Symbol(
                name,
                value.absolute,
                program.reader.path,
                name in program.global_names,
                program.kinds.get(name, "label"),
                _stated_size(program, name),
            )
    return symbols, constants


def _stated_size(program: Program, name: str) -> int:
    """A wrong `.size` changes no byte of the program, so it is only worth a warning."""
    if name not in program.sizes:
        return 0
    text, place = program.sizes[name]
    try:
        size = program.symbols.number(parse(text), place)
        require_range(size, 0, MASK, "a size")
    except LineError as error:
        program.problems.warn(place.origin, f"this `.size` is ignored: {error}")
        return 0
    return size
