# Sourced by the other scripts: goes to the top of the checkout and makes sure that `uv` runs.
cd "$(dirname "$0")/.."
PATH="$PATH:$PWD/.tools/bin"
# A distribution's own Python is optimised, and answers a click a tenth sooner than one that pyenv has compiled.
export UV_PYTHON_SEARCH_PATH="/usr/bin:$PATH"
if ! uv --version >/dev/null 2>&1; then
    echo "Installing uv into .tools" >&2
    python3 -m venv .tools
    .tools/bin/python -m pip install --quiet uv
    PATH="$PWD/.tools/bin:$PATH"
fi

# Installs Debian packages, where this user can.
install_packages() {
    command -v apt-get >/dev/null && [ "$(id -u)" = 0 ] &&
        apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}
