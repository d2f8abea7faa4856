import pathlib
import shutil

import pytest

from armsweeper.game.best_times import times_path
from armsweeper.game.engine import Engine
from armsweeper.game.source import builtin_folder


@pytest.fixture(scope="session")
def engine(private_folders):
    return Engine()


@pytest.fixture
def samples():
    """Files as released versions wrote them. They must always open, so never edit one."""
    return pathlib.Path(__file__).parent / "samples"


@pytest.fixture(autouse=True)
def times_file(tmp_path, monkeypatch):
    """Where this test's best times go."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setattr(
        "platformdirs.user_data_dir", lambda *_, **__: f"{tmp_path}/data/armsweeper"
    )
    for name in ("NO_COLOR", "COLORFGBG"):
        monkeypatch.delenv(name, raising=False)
    path = pathlib.Path(times_path())
    path.parent.mkdir(parents=True)
    return path


@pytest.fixture(scope="session")
def broken_copy(tmp_path_factory):
    """A copy of the game in which a flag faults, a chord never ends, and there is no hint."""
    folder = tmp_path_factory.mktemp("broken") / "asm"
    shutil.copytree(builtin_folder(), folder)
    for path in folder.rglob("*.s"):
        text = path.read_text().replace("give_hint", "give_advice")
        text = text.replace("\ntoggle_flag:\n", "\ntoggle_flag:\n mov r1, #0\n ldr r1, [r1]\n")
        path.write_text(text.replace("\nchord_square:\n", "\nchord_square:\n b chord_square\n"))
    return str(folder)
