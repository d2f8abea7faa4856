"""What `gcc -S -marm` writes must assemble, link and give the result that gcc's own build does."""

import subprocess
from pathlib import Path

import pytest

from commands import armsweeper
from judges import judge

SOURCES = sorted((Path(__file__).parent / "c").glob("*.c"))
QUICK = "-O2 -g -fPIC"
OPTIONS = [
    f"{level} {debugging} {addresses}"
    for level in ("-O0", "-O2")
    for debugging in ("-g0", "-g")
    for addresses in ("-fno-pic", "-fPIE", "-fPIC")
]
OPTIONS += ["-O2 -fcommon -DCOMMON -funwind-tables", "-Os -g3 -ffunction-sections -fdata-sections"]


def run(program, *words, folder):
    return subprocess.run([judge(program), *words], cwd=folder, check=False).returncode


@pytest.mark.parametrize(
    "options", [o if o == QUICK else pytest.param(o, marks=pytest.mark.slow) for o in OPTIONS]
)
def test_compiled_c(options, tmp_path):
    gcc, files = "arm-linux-gnueabihf-gcc", ["main.s", "other.s"]
    assert run(gcc, "-S", "-marm", *options.split(), *SOURCES, folder=tmp_path) == 0
    assert run(gcc, "-static", *files, "-o", "theirs", folder=tmp_path) == 0
    expected = run("qemu-arm", "theirs", folder=tmp_path)
    result = armsweeper("run", *files, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (expected, "")
    assert armsweeper("build", *files, "-o", "ours", cwd=tmp_path).returncode == 0
    assert run("qemu-arm", "ours", folder=tmp_path) == expected
