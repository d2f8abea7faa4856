#!/bin/sh
# Make .venv hold an editable install of this checkout. Silent and quick when it already does.
# Usage, from the top of the checkout: [PYTHON=...] [KEYSTONE=source] set-up.sh [EXTRA]
set -eu
exec </dev/null >&2 # standard input and output belong to the game

extra=${1:-}
python=.venv/bin/python
stamps=.venv/stamps

fail() {
    echo "error: $*"
    exit 1
}

is_recent() {
    "$1" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

choose_python() {
    if [ -n "${PYTHON:-}" ]; then
        is_recent "$PYTHON" || fail "$PYTHON is not Python 3.11 or later"
        return
    fi
    # macOS keeps an old python3 ahead of the newer ones that its users install.
    for PYTHON in python3 python3.14 python3.13 python3.12 python3.11; do
        if is_recent "$PYTHON"; then return; fi
    done
    fail "armsweeper needs Python 3.11 or later, and found $(python3 -V 2>/dev/null || echo none)." \
        "Install one; if it is not on PATH, name it: make play PYTHON=/path/to/python"
}

create_venv() {
    choose_python
    "$PYTHON" -c 'import ensurepip, venv' 2>/dev/null ||
        fail "$PYTHON cannot make virtual environments." \
            "On Debian, Ubuntu and Raspberry Pi OS: sudo apt install python3-venv"
    echo "Creating .venv with $("$PYTHON" -V)"
    "$PYTHON" -m venv --clear .venv
    mkdir "$stamps"
    pwd -P >"$stamps/intact"
}

# Stamps hold text, not times: neither a checkout's new dates nor a skewed clock misleads them.
stamp_says() {
    [ -f "$stamps/$1" ] && [ "$(cat "$stamps/$1")" = "$2" ]
}

# A pip that fails tidies up, but one that is killed leaves half a package that passes for whole.
# So .venv counts as broken for as long as pip runs.
pip_install() {
    rm "$stamps/intact"
    status=0
    "$python" -m pip install --quiet --disable-pip-version-check "$@" || status=$?
    [ "$status" -lt 128 ] || exit "$status"
    pwd -P >"$stamps/intact"
    return "$status"
}

trap 'exit 130' INT

case ${KEYSTONE:-} in
'') compile= ;;
source) compile=--compile ;;
*) fail "KEYSTONE=$KEYSTONE is unknown: write KEYSTONE=source, or leave it out" ;;
esac
requirements=$(cksum <pyproject.toml)

# A .venv does not survive a move of the checkout, or the removal of its interpreter.
{ [ -x "$python" ] && stamp_says intact "$(pwd -P)"; } || create_venv
if ! stamp_says "project$extra" "$requirements"; then
    echo "Installing armsweeper${extra:+"'s $extra tools"} into .venv"
    pip_install --editable ".${extra:+[$extra]}"
    echo "$requirements" | tee "$stamps/project" >"$stamps/project$extra"
fi
if ! stamp_says "keystone$compile" works; then
    "$python" -m armsweeper setup $compile ${JOBS:+--jobs "$JOBS"} >/dev/null
    echo works | tee "$stamps/keystone" >"$stamps/keystone$compile"
fi
