# Sourced by play and check: creates .venv, and reinstalls into it when pyproject.toml changes.
root=$(cd "$(dirname "$0")/.." && pwd)
python="$root/.venv/bin/python"
required_version=$(cat "$root/.python-version")

is_supported_python() {
    "$1" -c "import sys; sys.exit(sys.version_info < tuple(map(int, '$required_version'.split('.'))))" 2>/dev/null
}

# Prints the first supported interpreter: $PYTHON if it is set, otherwise python3 or python3.N.
find_python() {
    for candidate in "${PYTHON:-python3}" "${PYTHON:-python$required_version}"; do
        is_supported_python "$candidate" && echo "$candidate" && return
    done
    found=$("${PYTHON:-python3}" --version 2>/dev/null || echo "not installed")
    echo "Synapse City needs Python $required_version or later, but ${PYTHON:-python3} is $found." >&2
    echo "Install it with \`uv python install $required_version\` or from https://www.python.org/downloads/," >&2
    echo "then run this again. PYTHON=/path/to/python selects an interpreter that is not on PATH." >&2
    return 1
}

# Replaces a .venv that is missing, incomplete or made by an older Python.
create_environment() {
    is_supported_python "$python" && [ -e "$root/.venv/bin/pip" ] && return
    interpreter=$(find_python)
    "$interpreter" -m venv --clear "$root/.venv"
}

install_project() {
    stamp="$root/.venv/installed-$1"
    cmp -s "$root/pyproject.toml" "$stamp" && return
    echo "Installing Synapse City into .venv (once)..." >&2
    "$python" -m pip install --quiet --disable-pip-version-check --only-binary :all: --editable "$root[$1]" >&2
    "$python" -m compileall -q "$root/synapse2d" >&2
    cp "$root/pyproject.toml" "$stamp"
}

# Installs the named Debian packages that are missing. It does nothing on other systems.
install_packages() {
    command -v apt-get >/dev/null || return 0
    dpkg -s "$@" >/dev/null 2>&1 && return
    echo "Installing $*..." >&2
    sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    $sudo apt-get update -qq >&2
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

opengl="libgl1 libegl1 libglu1-mesa libgl1-mesa-dri libfontconfig1"
create_environment
