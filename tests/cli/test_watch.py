import os

import pytest

from armsweeper.cli.watch import watch
from armsweeper.diagnostics import InputError


def test_each_kind_of_save_runs_it_again_even_after_an_error(tmp_path, capsys):
    source, draft, seen = tmp_path / "a.s", tmp_path / "draft", []
    source.write_text("first")

    def run_once():
        seen.append(source.read_text() if source.exists() else None)
        match seen[-1]:
            case "first":
                source.unlink()
            case None:
                source.write_text("second")
                raise InputError("it is gone")
            case "second":
                draft.write_text("third!")
                os.replace(draft, source)
            case _:
                raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        watch(run_once, lambda: [str(source)])
    assert seen == ["first", None, "second", "third!"]
    assert "it is gone" in capsys.readouterr().err
