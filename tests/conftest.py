import gc
import os
import pathlib
import shutil
import signal

import pytest
from hypothesis import settings

from armsweeper.game.best_times import times_path
from armsweeper.game.engine import Engine
from armsweeper.game.source import builtin_folder
from armsweeper.system import WINDOWS
from game_edits import replace_code
from own_commands import make_copy

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Hundreds of tests start the command, which would compile itself each time.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# A background job ignores Ctrl-C, and one under nohup a hang-up. So would the commands under test.
signal.signal(signal.SIGINT, signal.default_int_handler)
if not WINDOWS:
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


def pytest_configure(config):
    config.addinivalue_line("markers", "posix: is about POSIX itself, so Windows skips it")


def pytest_collection_finish():
    """Looking for garbage again and again among the imported modules took a fifth of the time."""
    gc.freeze()
    gc.set_threshold(10_000)


def pytest_runtest_setup(item):
    if WINDOWS and item.get_closest_marker("posix"):
        pytest.skip("it is about POSIX")


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """Keep the tests out of the user's cache and best times."""
    for name in ("XDG_CACHE_HOME", "XDG_DATA_HOME"):
        os.environ[name] = str(tmp_path_factory.mktemp(name.lower()))
    os.environ["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = os.environ["XDG_DATA_HOME"]


@pytest.fixture(scope="session")
def engine(private_folders):
    return Engine()


@pytest.fixture
def edited_game(tmp_path):
    """Gives a function that makes a copy of asm/ with one piece of code replaced."""

    def edit(file, old, new):
        folder = tmp_path / "asm"
        if not folder.exists():
            shutil.copytree(builtin_folder(), folder)
        replace_code(folder / file, old, new)
        return folder

    return edit


@pytest.fixture
def samples():
    """Files as released versions wrote them. They must always open, so never edit one."""
    return pathlib.Path(__file__).parent / "game" / "samples"


@pytest.fixture
def times_file(tmp_path, monkeypatch):
    """Where this test's best times go."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(tmp_path / "data"))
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
        path.write_text(path.read_text().replace("give_hint", "give_advice"))
    replace_code(folder / "moves.s", "toggle_flag:", "toggle_flag:\n mov r1, #0\n ldr r1, [r1]")
    replace_code(folder / "moves.s", "chord_square:", "chord_square:\n b chord_square")
    return str(folder)


@pytest.fixture(scope="session")
def own_commands(tmp_path_factory):
    """The folder of a copy that has commands and symbols of its own. Tests must not edit it."""
    return make_copy(tmp_path_factory.mktemp("own") / "copy")
