import os
import shutil

import pytest
from hypothesis import settings

from armsweeper.game.engine import Engine
from armsweeper.game.source import builtin_folder

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Hundreds of tests start the command, which would compile itself each time.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(scope="session", autouse=True)
def private_folders(tmp_path_factory):
    """Keep the tests out of the user's cache and best times."""
    for name in ("XDG_CACHE_HOME", "XDG_DATA_HOME"):
        os.environ[name] = str(tmp_path_factory.mktemp(name.lower()))


@pytest.fixture(scope="session")
def engine(private_folders):
    return Engine()


@pytest.fixture
def edited_game(tmp_path):
    """Gives a function that makes a copy of asm/ with one piece of one file replaced."""

    def edit(file, old, new):
        folder = tmp_path / "asm"
        if not folder.exists():
            shutil.copytree(builtin_folder(), folder)
        text = (folder / file).read_text()
        assert text.count(old) == 1, f"{old!r} should stand once in {file}"
        (folder / file).write_text(text.replace(old, new))
        return folder

    return edit
