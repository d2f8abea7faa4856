"""GNU as and ld must make the same bytes as we do."""

import random
from pathlib import Path

import pytest

from armsweeper.assembler import assemble
from armsweeper.assembler.mnemonics import CONDITION_SPELLINGS, SIGNATURES
from gnu_tools import gnu_sections, our_sections

GAME = Path(__file__).parents[3] / "asm" / "main.s"

# What Keystone alone gets wrong, or refuses, though it is good source.
KEYSTONE_TRAPS = {
    "conditional call": "bleq f; nop; f: blne f; bls f; bllt f; bl f(PLT)",
    "global symbols": ".global x; .word x; ldr r0, =x; x: movw r0, #:lower16:y\n"
    "movt r0, #:upper16:y; movw r1, #:lower16:y+4; .data; y: .word x",
    "dropped data": ".inst 0xe1a00000, 0xe7f000f0; .word ~0x80000000",
    "precedence and escapes": r".word 1<<3-1, '\r'",
    "later constant": "mov r0, #LATER; ldr r0, [r1, #LATER]; .equ LATER, 12",
    "sections": ".text; nop; .data; .word 1; .text; nop",
    "refused syntax": ".type f, %function; n .req r4; f: 1: ldreqb n, [r0]; subs r0, r0, #-1\n"
    'adrl r0, 1b; .size f, .-f; .ascii "größe" @ no final newline',
    "decimal": "mov r0, #10; ldr r0, [r1, #10]; svc 10",
    "literals": "ldr r0, =1; ldr r0, =-2; ldr r0, =0x1234; ldr r1, =0x1234; ldreq r2, =0xff00",
    "zero offsets": "ldr r0, =0x12345; nop; .ltorg; ldr r0, x; adr r0, x; x: ldr r0, [r1, #-0]\n"
    "ldrh r0, =0x1234; nop; .ltorg; ldrh r0, [r1, #-0]; ldr r0, [r1], #-0",
    "short multiply": ".syntax unified; mul r0, r1; sdiv r0, r1; udiv r2, r3, r4",
}

PROGRAMS = {
    "comments": "# one\nnop // two\nnop /* three\nfour */ @ five ; nop\nx: # six\n"
    ".byte '@', ';', '\"', ' ', ',', 'a; .ascii \"@;/*//\"; .align; mov /* in */ r0, #1",
    "letter case": "Start: MOV R0, #0XfF; LdrB r1, [SP, A2, LSL #2]; .WORD Start; BX LR",
    "old mnemonics": "addeqs r0, r1, r2; ldmeqfd sp!, {r0, r1}; stmneia r0, {r1}; swi 0\n"
    "ldrnesh r0, [r1]; strhi r0, [r1]; strhih r0, [r1]; ldrhs r0, [r1]; mov r0, r1, asl #2",
    "shorthands": ".syntax unified; add r0, r1; add r0, #1; add r0, 1; lsl r0, #2; lsr r0, r1\n"
    "neg r0, r1; rrxs r0, r1; lsr r0, r1, #0; mov r0, r1, ror #0; asr r0, r1, #32; mov r0, $1\n"
    "ldrd r0, [r2]; mov r0, #4, 2; add r0, r1, #1, 30; ldr r0, [r1]!; it eq; moveq r0, #1; bkpt",
    "opposites": "mov r0, #-1; mvn r0, #-256; and r0, r0, #~1; bic r0, r0, #~7; cmp r0, #-1\n"
    "cmn r0, #-4; adc r0, r0, #-2; sub r0, r0, #-8; mov r0, #0x1234; add r0, pc, #0xf0000000",
    "one register": "push {r4}; pop {pc}; pushne {lr}; stmfd sp!, {r4}; ldmfd sp!, {r4}\n"
    "push {sp}; ldm r0, {r1-r3}^; pop {r4, r5-r7, pc}; stm r0!, {r0, r1}",
    "numeric labels": "1: b 1f; b 1b; 1: b 1b; 10: .word 1b, 10b, 1f; 1: b .",
    "expressions": ".word 1+2*3, 1|2+4, 6&3*2, -7/2, -7%2, 1<2, 2==2+1, 1&&2, 0||0, !5, 5!3\n"
    ".word 010, 0b11, -8>>60, 1<>2, 1+1==2&&3, 'a'+1, '\\n', '\\\\', '\\'', '\\0', ., .+4, 5^1",
    "constants": ".word i; .set i, 1; .word i; i = i + 1; .word i; .equiv j, k*2; .equ k, 4\n"
    ".word j; here = .; .word here; z == 9; .word z",
    "integers": ".data; .byte 1, -1, 255; .hword 2; .short -2; .2byte 3; .word 4; .long 5\n"
    ".int 6; .4byte 7; .quad -1, 0x123456789a; .8byte 8; .word",
    "reals": ".data; .float 1.5, -2e-3, 3, 0f1.25; .single .1; .double 3.141592653589793",
    "strings": r'.data; .ascii "a\tb\x41\101\0\\\"", "c"; .asciz "d", "e"; .string "f" "g"',
    "space": ".data; .space 3; .skip 2, 7; .zero 1; .fill 2, 2, 0x1234; .fill 3; .fill 1, 8, -1\n"
    ".space N; x: .word x; .org 64, 1; . = . + 4; .equ N, 5",
    "alignment": "nop; .byte 1; .align 4; nop; .balign 8, 0xff; nop; .p2align 5,,4; .byte 1\n"
    ".data; .byte 1; .align; .byte 2; .even; .balignw 8, 0x1234; .byte 1, 2, 3, 4\n"
    ".balignl 16, 0x12345678; .byte 1; .align 0; .byte 1; .p2align 3",
    "padded end": "nop; .byte 1",
    "layout": ".bss; .balign 16; b: .space 9; .data; d: .byte 1; .section .rodata; r: .byte 2\n"
    '.section .text.startup,"ax",%progbits; s: .word b, d, r, s, t; .text; t: nop\n'
    ".pushsection .data; .byte 3; .popsection; nop; .data 1; .byte 5; .data; .byte 4\n"
    ".previous; .byte 6",
    "common": ".word a, b, c, d; .bss; .byte 0; .lcomm a, 5; .local b; .comm b, 4, 4\n"
    ".lcomm c, 40; .comm d, 12, 4; .space 2",
    "pools": '.data; m: .ascii "abc"; len = . - m; .align 2; far = . - m; .text\n'
    "ldr r0, =len; ldr r0, =far; ldr r0, =later; ldr r0, =later; ldr r0, =m; ldr r1, =m+0\n"
    "ldr r0, =m+4; ldr r0, =4+m; ldr r0, =1f; ldr r0, =1f; 1: ldr r0, =1b; .byte 1; .pool\n"
    "ldr r0, =m; ldr r0, =#4; later = 3",
    "addresses": "a: adr r0, a; adr r0, b; adrl r1, b; adrl r1, c; adreql r1, c; ldrb r0, a\n"
    "b: ldrd r0, r1, a; vldr d0, b; str r0, b; .space 5000; c: adrl r2, a",
    "aliases": "n .req r4; m .req n; add n, m, N; push {n-r6}; ldr r0, [n, -m]; .unreq n\n"
    "n .req r5; mov r0, r1, lsl n; x .req s3; vmov x, n",
    "macros": ".macro put reg, value=7, more:vararg\nl\\@: mov \\reg, #\\value\n"
    ".ifnb \\more\n.word \\more\n.endif\n.endm\n"
    "put r0; PUT r1 2; put value=3, reg=r2; put r3, 1 + 2, 4, 5; put r4,,6; put r5, (1 + 2)\n"
    '.purgem put; .macro put c:req s; b\\c\\()q .; .ascii "\\s"; .endm; put e, "a, b"',
    "recursion": ".macro down n; .ifeq \\n; .exitm; .endif; .word \\n; down \\n-1; .endm; down 3",
    "repetition": ".rept 2; .irp r, r0, r1; mov \\r, #0; .endr; .endr; .rept 0; nop; .endr\n"
    ".irpc d, 123; .word \\d; .endr",
    "conditions": "A = 1; .if A == 2; .byte 1; .elseif A; .byte 2; .else; .byte 3; .endif\n"
    ".ifdef B; .if NO; junk; .endif; .else; .byte 4; .endif; .ifndef B; .byte 5; .endif\n"
    ".ifc a,a; .byte 6; .endif; .ifnc a,a; .byte 7; .endif; .ifb; .byte 8; .endif\n"
    '.ifgt 1; .byte 9; .endif; .ifle 1; .byte 10; .endif; .ifeqs "a","a"; .byte 11; .endif',
    "old processor": ".arch armv6; nop; .align 4; nop",
    "compiler output": '.arch armv7-a; .fpu vfpv3-d16; .eabi_attribute 28, 1; .file "a.c"\n'
    '.section .rodata.str1.4,"aMS",%progbits,1; .align 2; .LC0: .ascii "hey\\000"\n'
    ".text; .align 2; .globl main; .syntax unified; .arm; .func main; main: .cfi_startproc\n"
    "ldr r0, .L3; .LPIC0: add r0, pc, r0; bx lr; .L3: .word .LC0-(.LPIC0+8); .cfi_endproc\n"
    '.endfunc; .ident "GCC"; .section .note.GNU-stack,"",%progbits\n.end\njunk',
    "floating point": ".syntax unified; vmov.f32 s0, #1.5; vmov.f64 d0, #-0.125; vmov r0, r1, d2\n"
    "vmov d2, r0, r1; vmov.f32 s0, s1; vmov s0, s1; vmov.f64 d0, d17; vcmp.f32 s0, #0\n"
    "vcmpe.f64 d0, #0.0; vcvt.f64.f32 d0, s1; vcvt.s32.f64 s0, d1; vcvtne.f32.u32 s0, s0\n"
    "vldr.64 d0, [r0, #-8]; vstr s1, [sp]; vpush {s16}; vadd.f64 d0, d1; vmov.f32 s0, r0\n"
    "vmov.f32 s0, #1.0e+1; vmov.f32 s0, #2; vcvt.f32.s32 s0, s0, #16; vmov s0, s1, r0, r1",
    "old floating point": "fadds s0, s1, s2; fmuldeq d0, d1, d2; flds s0, [r0]; fstd d0, [r0, #8]\n"
    "fmsr s0, r0; fmrrd r0, r1, d0; fsitod d0, s1; ftosizs s0, s1; fcvtds d0, s0; fmstat\n"
    "fcmpes s0, s1; fmrx r0, fpscr; fmxr fpscr, r0; fstmfdd sp!, {d8}; fcpys s0, s1",
    "floating literals": "vldr s0, =0x40490fdb; vldr s1, =0x3f800000; vldreq s2, =0xc1f80000\n"
    "vldr s3, =0; ldr r0, =0x40490fdb; vldr.32 s4, =later; vldr.f32 s5, =-1; later = 0x3f800000",
    "rare spellings": "cpy r0, r1; cpyne r0, r1; fcmpzs s0; fcmpezdeq d1; ftosis s0, s1\n"
    "ftouid s0, d1; .dc.b 1, 2; .dc.w 3; .dc 4, 5; .dc.l 6",
    "equated": ".eqv N, 4; .eqv M, N*2+K; K = 1; mov r0, #M; ldr r0, =N; .word M; .space N",
    "wide alignment": "nop; .align 8; nop; .data; .byte 1; .balign; .p2align; .byte 2",
    "loose punctuation": "ldr r1, =[n]; n: .word [1+2]*3; ldr r0, [r1, +#4]; ldr r2, [r1], +#4\n"
    "push {r4}+{r5}; ldr r0, #n; same:\nsame: nop; .if 1; nop; .endc",
    "hash comments": 'a: # one; two\nnop; # three; four\n/* five */ # six "\nmov r0, /* 7 */ #8',
    "odd escapes": r'.ascii "\8\19\x\xg\e"; .word 0x1ffffffffffffffff',
    "labels named as registers": "a1: .word 1; ldr r0, a1; adr r0, a1; s1: vldr s0, s1; b a1",
    "accepted with a warning": "ldr r0, =0x512345607; mov r0, #0x100000001; .word 1,,2,\n"
    ".word 7/0, 7%0, 1+; ldr r0, [r0], #4; str r1, [r1, r0]!; ldrd r0, r1, [r1], #8; pop {sp}\n"
    "ldm r0!, {r0, r1}; pop {r4, sp, pc}; .fill -1; .fill 1, 9, 1; .space -1; .endm; .endr\n"
    'a .req r0; a .req r1; mov a, #1; .popsection; .asciz "a\nb"\n.bss; .space 4, 1\n/* open',
    "rare instructions": "ssat16 r0, #16, r1; usat16 r0, #15, r1; pldw [r0, #4]; mrs r0, cpsr_all\n"
    "vmov.32 d0[1], r0; vmov r0, d3[0]; vcvtb.f16.f32 s0, s1; vcvtt.f32.f16 s0, s1\n"
    ".type f, %function; f: blx f",
    "rare floating point": "fconsts s0, #112; fconstd d0, #0; fconstseq s1, #0xbf; fmstateq\n"
    "vmov.f32 s0, #.5; vmov s0, #1.0; vmov.f32 s0, #0x3f800000; fmdhr d0, r1; fmrdl r0, d0\n"
    "fmsrr {s0, s1}, r0, r1; fnmacs s0, s1, s2; fmscs s0, s1, s2; fnmscd d0, d1, d2\n"
    "fnmuls s0, s1, s2; fldmeas r0!, {s0}; vadd.f s0, s1, s2; vldr s0, =x; x: nop",
    "odd reals": ".float nan, -nan, snan, infinity, 16777217, 16777219, 8388608.5, 8388609.5\n"
    ".float 16777217.0, 1e-45, 1e-46, -0.0, 0f:40490fdb, - 1.5, 1e\n"
    ".double nan, -inf, 9007199254740993, 1e23, 5e-324",
    "rare directives": ".subsection 1; nop; .subsection 0; .rep 2; mov r0, #1; .endr; .data\n"
    '.fill 4,,0xff; .uleb128 300, 64; .sleb128 -300; .string16 "a"; .ds.w 2; .dcb.b 2, 7\n'
    ".struct 4; a: .space 4; b: .word 0; c: .data; .word a, b, c; .weak none; .word none",
    "system": "mrs r0, apsr; mrs r1, spsr; msr cpsr, r0; msr cpsr_c, #0xd3; msr APSR_nzcvq, r0\n"
    "msr spsr_cxsf, r1; dmb; dsb ish; cpsid if; movs pc, lr; subs pc, lr, #4; uxtb r0, r1, ror #8",
}


def assert_same(path, folder):
    assert our_sections(assemble(str(path))) == gnu_sections(path, folder)


def assert_same_text(text, folder):
    path = folder / "program.s"
    path.write_text(text, encoding="utf-8")
    assert_same(path, folder)


@pytest.mark.parametrize("name", KEYSTONE_TRAPS)
def test_source_that_keystone_gets_wrong(name, tmp_path):
    assert_same_text(KEYSTONE_TRAPS[name], tmp_path)


@pytest.mark.parametrize("name", PROGRAMS)
def test_syntax_and_directives(name, tmp_path):
    assert_same_text(PROGRAMS[name] + "\n", tmp_path)


def test_deprecated_forms_draw_no_warning_from_keystone(tmp_path, capfd):
    source = "push {fp, ip, lr, pc}; ldm r0!, {r1, sp}; pop {lr, pc}; stm r0, {sp}^\n"
    source += "ldm sp!, {r0, lr, pc}^; mcr p15, 0, r0, cr7, cr5, 4; mcr p15, 0, r0, c7, c10, 5\n"
    assert_same_text(source, tmp_path)
    assert capfd.readouterr() == ("", "")


def test_includes(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "a.s").write_text('nop\n.include "parts/b.s"\n')
    (tmp_path / "parts" / "b.s").write_text('.incbin "blob", 1, 4\n')
    (tmp_path / "blob").write_bytes(bytes(range(8)))
    assert_same_text('.include "parts/a.s"\n.include "parts/b.s"\n', tmp_path)


def test_the_example_of_every_instruction(tmp_path):
    def types(name):
        if name in ("vcvtb", "vcvtt"):
            return ".f16.f32"
        return ".s32.f32" if "cvt" in name else ".f32" * (SIGNATURES[name].family == "float")

    lines = [
        f"{name}{types(name)} {syntax.example}".replace("lsl", "asr" if name == "pkhtb" else "lsl")
        for name, syntax in SIGNATURES.items()
        if not name.startswith("swp")  # GNU as refuses it for ARMv7
    ]
    assert_same_text(".syntax unified\nlabel:\n" + "\n".join(lines) + "\n", tmp_path)


def random_instruction(rng):
    def pick(words):
        return rng.choice(words.split())

    d, n, m, s = (f"r{number}" for number in rng.sample(range(15), 4))
    cond, flags, sign = rng.choice([*CONDITION_SPELLINGS]), rng.choice(("", "s")), rng.choice("+-")
    byte, rotation = rng.randrange(256), rng.randrange(0, 32, 2)
    immediate = (byte >> rotation | byte << (32 - rotation)) & 0xFFFF_FFFF
    shift = f"{pick('lsl lsr asr ror')} #{rng.randrange(32)}"
    shifted = (f"{m}, {shift}", f"{m}, {pick('lsl lsr asr ror')} {s}", f"{m}, rrx")
    operand = rng.choice((f"#{immediate}", m, *shifted))
    registers = ", ".join(sorted((d, m, s), key=lambda name: int(name[1:])))

    def address(*offsets):
        offset = rng.choice(offsets)
        return rng.choice((f"[{n}]", f"[{n}, {offset}]", f"[{n}, {offset}]!", f"[{n}], {offset}"))

    wide = address(f"#{sign}{rng.randrange(4096)}", sign + m, f"{sign}{m}, {shift}")
    return rng.choice(
        (
            f"{pick('and eor sub rsb add adc sbc rsc orr bic')}{flags}{cond} {d}, {n}, {operand}",
            f"{pick('mov mvn')}{flags}{cond} {d}, {operand}",
            f"{pick('tst teq cmp cmn')}{cond} {d}, {operand}",
            f"{pick('add sub')}{flags}{cond} {d}, {pick(n + ' pc')}, #-{byte}",
            f"{pick('lsl lsr asr ror')}{flags}{cond} {d}, {n}, {pick(f'{m} #{byte % 32}')}",
            f"{pick('mla umull umlal smull smlal')}{flags}{cond} {d}, {n}, {m}, {s}",
            f"{pick('mov movw movt')}{cond} {d}, #{rng.randrange(1 << 16)}",
            f"{pick('ldr str ldrb strb')}{cond} {d}, {wide}",
            f"{pick('ldrh strh ldrsb ldrsh')}{cond} {d}, {address(f'#{sign}{byte}', sign + m)}",
            f"{pick('ldm stm')}{pick('ia ib da db fd fa ed ea')}{cond} {n}!, {{{registers}}}",
            f"{pick('b bl')}{cond} .{sign}{4 * rng.randrange(1 << 20)}",
            f"{pick('bfi ubfx sbfx')}{cond} {d}, {n}, #{byte % 16}, #{1 + byte // 16}",
            f"ldr{cond} {d}, ={rng.choice((immediate, immediate ^ 0xFFFF_FFFF, byte * 257))}",
        )
    )


@pytest.mark.parametrize("seed", range(2))
def test_random_instructions(seed, tmp_path):
    rng = random.Random(seed)
    blocks = ("\n".join(random_instruction(rng) for _ in range(500)) for _ in range(5))
    assert_same_text(".syntax unified\n" + "\n.ltorg\n".join(blocks) + "\n", tmp_path)


def test_the_game(tmp_path):
    assert_same(GAME, tmp_path)
