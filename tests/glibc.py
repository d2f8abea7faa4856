"""Running one assembly file twice: here, and linked with the real glibc under qemu-arm."""

import subprocess

from commands import armsweeper
from judges import judge


def compile_c(source, folder, *options):
    assembly = folder / f"{source.stem}.s"
    _gcc("-S", "-marm", "-w", *options, "-o", assembly, source)
    return assembly


def under_qemu(assembly, folder, data=b""):
    executable = folder / assembly.stem
    _gcc("-static", "-o", executable, assembly)
    command = [judge("qemu-arm"), executable]
    return subprocess.run(command, input=data, capture_output=True, timeout=60)


def assert_same_as_glibc(assembly, folder, data=b"", options=()):
    theirs = under_qemu(assembly, folder, data)
    ours = armsweeper("run", *options, assembly, input=data)
    assert theirs.returncode >= 0
    assert ours.returncode == theirs.returncode, ours.stderr
    pairs = zip(ours.stdout.split(b"\n"), theirs.stdout.split(b"\n"), strict=False)
    assert [pair for pair in pairs if pair[0] != pair[1]][:20] == []
    assert ours.stdout == theirs.stdout != b""
    return ours, theirs


def _gcc(*arguments):
    command = [judge("arm-linux-gnueabihf-gcc"), *arguments]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
