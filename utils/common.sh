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

# Runs Debian's cargo. With rustup on PATH, aya would ask that for its nightly.
# aya-ebpf uses an unstable feature.
debian_cargo() {
  # Unless PATH places it, cargo looks in its own folder first, for rustup's clippy.
  PATH=/usr/bin:/bin:${CARGO_HOME:-$HOME/.cargo}/bin RUSTC_BOOTSTRAP=aya_ebpf cargo "$@"
}

# usage: install_clients DIRECTORY [go] [rust] [zig]
# Puts what those languages need, beyond Debian's packages, in DIRECTORY/bin.
install_clients() {
  mkdir -p "$1/bin"
  local language
  for language in "${@:2}"; do
    step "Setting up $language"
    case $language in
    go)
      go list -C "$root/clang/examples/go" -m >/dev/null ||
        fail "the Go example needs Go 1.25 or later on PATH"
      ;;
    rust)
      "$root/utils/install-packages" rust
      # Its work is done by LLVM, so it is as quick without optimisation.
      LLVM_PREFIX=/usr/lib/llvm-22 debian_cargo install --quiet --debug --locked \
        --root "$1" bpf-linker@0.13.0 --no-default-features --features llvm-22
      ;;
    zig)
      [[ -e $1/bin/zig ]] && continue
      "$root/utils/install-packages" zig
      /usr/bin/python3 -m pip install --quiet --target "$1/zig" ziglang==0.17.1
      ln -s ../zig/ziglang/zig "$1/bin/zig"
      ;;
    esac
  done
}
