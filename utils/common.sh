# shellcheck shell=bash
# What the shell commands share.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")

step() { printf '\n== %s\n' "$*"; }

fail() {
  echo "${0##*/}: error: $*" >&2
  exit 2
}

# usage: configure DIRECTORY [CMAKE OPTION...]
# A directory that is already configured keeps its settings.
configure() {
  [[ -e $1/build.ninja ]] && return
  step "Configuring $1"
  cmake -S "$root" -B "$1" -G Ninja --log-level=WARNING \
    -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 "${@:2}"
}

# usage: build DIRECTORY
build() {
  step "Building $1"
  cmake --build "$1" --parallel "$(nproc)" -- -k 0
}

# Prints the comment at the top of the running script.
usage() { sed -n '2,/^[^#]/s/^# \?//p' "$0"; }
