#!/bin/sh
# Compile a wheel of Keystone, which publishes none for ARM computers.
# Usage, from the top of the checkout: [JOBS=N] build-keystone.sh REQUIREMENT DIRECTORY
set -eu

requirement=$1
wheels=$2
python=.venv/bin/python

# CMake's makefiles need a path without spaces, which the checkout may not have.
scratch=$(mktemp -d "${TMPDIR:-/tmp}/keystone.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
trap 'exit 130' HUP INT TERM

"$python" -m venv "$scratch/tools"
python=$scratch/tools/bin/python

# This comes first so that a network fault is reported as one. CMake 4 refuses Keystone's files.
"$python" -m pip install --quiet --disable-pip-version-check 'cmake<4' wheel

if ! "${CXX:-c++}" --version >/dev/null 2>&1; then
    echo "error: Keystone has to be compiled here, and that needs a C++ compiler." \
        "On macOS: xcode-select --install. On Debian, Ubuntu and Raspberry Pi OS:" \
        "sudo apt install build-essential" >&2
    exit 1
fi

# Keystone's build takes no options, so it gets a cmake that adds ours. Left alone it would pick
# any python2.7 on PATH, even a dead shim, compile every architecture, and run eight compilers at
# once, whatever the computer.
mkdir "$scratch/bin"
cat >"$scratch/bin/cmake" <<'END'
#!/bin/sh
"$REAL_CMAKE" "$@" -DPYTHON_EXECUTABLE="$BUILD_PYTHON" -DLLVM_TARGETS_TO_BUILD=ARM &&
    "$REAL_CMAKE" --build . --parallel "$JOBS"
END
chmod +x "$scratch/bin/cmake"

REAL_CMAKE=$("$python" -c 'import cmake; print(cmake.CMAKE_BIN_DIR)')/cmake
BUILD_PYTHON=$python
JOBS=${JOBS:-$(getconf _NPROCESSORS_ONLN)}
CXXFLAGS="${CXXFLAGS:-} -include stdint.h" # newer C++ libraries no longer bring it in by the way
export REAL_CMAKE BUILD_PYTHON JOBS CXXFLAGS
unset MAKEFLAGS MFLAGS # the variables given to our make are not meant for Keystone's

echo "Compiling Keystone. This takes a few minutes, once." >&2
PATH=$scratch/bin:$PATH "$python" -m pip wheel --quiet --disable-pip-version-check --use-pep517 \
    --no-cache-dir --no-deps --no-binary keystone-engine --wheel-dir "$wheels" "$requirement"

# On ARM Linux the wheel calls itself manylinux1_aarch64, a platform that pip does not know.
"$python" -m wheel tags --remove --platform-tag any "$wheels"/*.whl >/dev/null
