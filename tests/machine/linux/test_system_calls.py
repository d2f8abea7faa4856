import pytest

from commands import armsweeper


@pytest.mark.parametrize("options", [(), ("--check",)])
@pytest.mark.parametrize(
    ("number", "status", "said"),
    [
        (5, -38, "`open` (r7 = 5) is not supported here, so r0 gets -38 (ENOSYS)"),
        (20, 1000, "`getpid` (r7 = 20) is not supported here, so r0 gets a made-up 1000"),
        (64, -38, "on 32-bit ARM, `write` is number 4"),
        (0, -38, "put the number of the call in r7 first"),
    ],
)
def test_an_unsupported_call_gets_one_warning(number, status, said, options, tmp_path):
    (tmp_path / "a.s").write_text(f"_start: mov r7, #{number}\nsvc 0\nsvc 0\nmov r7, #1\nsvc 0")
    result = armsweeper("run", *options, "a.s", cwd=tmp_path)
    assert result.returncode == status & 0xFF
    assert result.stderr.startswith("a.s:2: warning: ") and said in result.stderr
    assert result.stderr.count("warning") == 1
