"""The versions of libbpf that the agent can be linked with."""

from pathlib import Path

from .apt import suite
from .host import Command, cache_directory, cached, note, run

# Debian 12's, and the one in Debian's unstable release.
LIBBPFS = ("system", "current")


def _build_current(root: Path) -> None:
    # Debian's binary needs a newer C library than the host has.
    with suite("sid", sources=True) as apt:
        apt.unpack_source("libbpf", root)
    note("Building libbpf")
    (root / "bpf").symlink_to("src")
    run(["cc", "-O1", "-c", "-Iinclude", "-Iinclude/uapi",
         *root.glob("src/*.c")], cwd=root)


def libbpf_flags(name: str) -> Command:
    """What compiles and links a program with one of LIBBPFS."""
    if name == "system":
        return ("-lbpf",)
    root = cached(cache_directory() / "libbpf-current", _build_current)
    return [f"-I{root}", f"-I{root}/include/uapi", *sorted(root.glob("*.o"))]


def libelf_flags() -> Command:
    """For a static link. After Debian 12, libelf needs zstd too."""
    zstd = Path(run(["cc", "-print-file-name=libzstd.a"]).strip())
    return ["-lelf", "-lz", *([zstd] if zstd.is_absolute() else [])]
