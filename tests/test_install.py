"""Each way of installing, tried in a new environment. Run by `make test-install`."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from judges import judge

pytestmark = pytest.mark.install

CHECKOUT = Path(__file__).parents[1]
PROMPT = "Enter square to reveal: "
MAKE_SETTINGS = {"ARGS", "KEYSTONE", "MAKEFLAGS", "MAKELEVEL", "MFLAGS", "PYTHON"}


def run(*command, cwd, check=True, keys="", **variables):
    environment = {name: value for name, value in os.environ.items() if name not in MAKE_SETTINGS}
    environment |= variables
    result = subprocess.run(
        command, cwd=cwd, env=environment, input=keys, capture_output=True, text=True
    )
    assert not (check and result.returncode), result.stderr
    return result


def install(folder, *arguments):
    """The `armsweeper` command of a new virtual environment."""
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    run(folder / "venv/bin/python", "-m", "pip", "install", "--no-compile", *arguments, cwd=folder)
    return folder / "venv/bin/armsweeper"


def play(command, check=True):
    return run(command, "play", "--plain", "--seed", "1", cwd="/", keys="d4\n", check=check)


def make_play(source, *settings, python=sys.executable, check=True):
    command = [judge("make"), "play", f"PYTHON={python}", "ARGS=--plain --seed 1", *settings]
    return run(*command, cwd=source, keys="d4\n", check=check)


def assert_one_move_played(result):
    before, after, _ = result.stdout.split(PROMPT)
    assert before.count("*") == 64
    assert 0 < after.count("*") < 64


@pytest.fixture
def source(tmp_path):
    """The checkout as it stands, less what git ignores, in a path with a space."""
    copy = tmp_path / "my copy"
    names = run(judge("git"), "ls-files", "-zco", "--exclude-standard", cwd=CHECKOUT).stdout
    for name in names.split("\0"):
        if (CHECKOUT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(CHECKOUT / name, copy / name)
    return copy


def test_a_wheel_plays_without_the_checkout(source, tmp_path):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", source, cwd=tmp_path)
    shutil.rmtree(source)
    (wheel,) = tmp_path.glob("armsweeper-*.whl")
    assert_one_move_played(play(install(tmp_path, wheel)))


def test_an_install_from_a_git_url_plays_without_the_checkout(source, tmp_path):
    repository = source.rename(tmp_path / "repository")
    git = [judge("git"), "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    run(*git, "init", cwd=repository)
    run(*git, "add", ".", cwd=repository)
    run(*git, "commit", "--no-gpg-sign", "--message", "Everything", cwd=repository)
    command = install(tmp_path, f"git+{repository.as_uri()}")
    shutil.rmtree(repository)
    assert_one_move_played(play(command))


def install_as_a_tool(installer, source, folder):
    """The `armsweeper` command, from pipx or uv."""
    program = install(folder, installer).with_name(installer)
    tools, commands = str(folder / "tools"), str(folder / "bin")
    places = {"PIPX_HOME": tools, "UV_TOOL_DIR": tools, "PIPX_MAN_DIR": tools}
    places |= {"PIPX_BIN_DIR": commands, "UV_TOOL_BIN_DIR": commands, "UV_LINK_MODE": "copy"}
    words = ["tool", "install"] if installer == "uv" else ["install"]
    run(program, *words, "--python", sys.executable, source, cwd=folder, **places)
    return folder / "bin/armsweeper"


def remove_keystone(folder, pattern):
    (packages,) = {path.parent for path in folder.glob("**/site-packages/unicorn")}
    for path in list(packages.glob(pattern)):
        shutil.rmtree(path) if path.is_dir() else path.unlink()


@pytest.mark.parametrize("installer", ["pip", "pipx", "uv"])
def test_setup_mends_a_missing_keystone_and_one_without_its_library(installer, source, tmp_path):
    if installer == "pip":
        command = install(tmp_path, source)
    else:
        command = install_as_a_tool(installer, source, tmp_path)
    for lost in ("keystone*", "keystone/libkeystone*"):
        remove_keystone(tmp_path, lost)
        result = play(command, check=False)
        assert result.returncode == 2
        assert "`armsweeper setup`" in result.stderr
        run(command, "setup", cwd="/")
        assert_one_move_played(play(command))


def test_setup_compiles_keystone_or_names_the_compiler(source, tmp_path):
    command = install(tmp_path, source)
    remove_keystone(tmp_path, "keystone*")
    result = run(command, "setup", "--compile", cwd="/", check=False, CXX="no-such-compiler")
    assert result.returncode == 2
    assert "needs a C++ compiler" in result.stderr
    run(command, "setup", "--compile", cwd="/")
    assert_one_move_played(play(command))


def test_make_play_sets_up_once_and_follows_edits_to_the_assembly(source):
    assert_one_move_played(make_play(source))
    assert not list(source.glob(".venv/**/armsweeper/asm"))

    with (source / "asm/main.s").open("a") as main:
        main.write("frobnicate r0\n")
    result = make_play(source, check=False)
    assert "frobnicate" in result.stderr
    assert "Installing" not in result.stderr


def test_make_play_recovers_from_a_killed_pip(source):
    run(sys.executable, "-m", "venv", "--without-pip", ".venv", cwd=source)
    (site_packages,) = source.glob(".venv/lib/*/site-packages")
    half_installed = site_packages / "unicorn-2.1.4.dist-info"
    half_installed.mkdir()
    (half_installed / "METADATA").write_text("Name: unicorn\nVersion: 2.1.4\n")
    assert_one_move_played(make_play(source))


@pytest.mark.parametrize(
    ("failing_code", "advice"),
    [("version_info", "Python 3.11 or later"), ("ensurepip", "apt install python3-venv")],
)
def test_make_play_explains_an_unfit_python(source, tmp_path, failing_code, advice):
    python = tmp_path / "unfit python"
    python.write_text(f'#!/bin/sh\ncase "$2" in *{failing_code}*) exit 1 ;; esac\n')
    python.chmod(0o755)
    result = make_play(source, python=python, check=False)
    assert result.returncode != 0
    assert advice in result.stderr
    assert not (source / ".venv").exists()


def test_make_play_refuses_an_unknown_way_to_get_keystone(source):
    assert "write KEYSTONE=source" in make_play(source, "KEYSTONE=yes", check=False).stderr
