# shellcheck shell=bash
# What the shell commands share: Debian's packages, and the build.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")

step() { printf '\n== %s\n' "$*"; }

fail() {
  echo "${0##*/}: error: $*" >&2
  exit 2
}

# usage: install_packages LIST...
# Installs what is missing of the lists in utils/packages.
install_packages() {
  command -v apt-get >/dev/null ||
    fail "this needs Debian 12; docs/installing.md covers other systems"
  local package missing=() sudo=()
  while read -r package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done < <(cd "$root/utils/packages" && grep -hv '^#' "$@" | sort -u)
  # The guests' kernels are downloaded later, from apt's lists.
  if ((${#missing[@]} == 0)) &&
    apt-cache show linux-image-6.12-cloud-amd64 >/dev/null 2>&1; then
    return
  fi

  step "Installing packages: ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null ||
      fail "run as root: apt-get update && apt-get install ${missing[*]}"
    sudo=(sudo)
  fi
  # One broken source must not stop us: the installation is the test.
  "${sudo[@]}" apt-get update -qq || true
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -q \
    --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}" ||
    fail "apt could not install the packages"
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
  cmake --build "$1" --parallel "$(nproc)"
}

# Prints the comment at the top of the running script.
usage() { sed -n '2,/^[^#]/s/^# \?//p' "$0"; }
