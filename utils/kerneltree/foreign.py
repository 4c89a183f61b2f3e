"""Makes the tools that build a newer Debian release's kernel modules run on
this one. They need that release's compiler, pahole and C library."""

import shlex
from pathlib import Path

from bpfkernel.apt import suite

_LIBRARIES = "usr/lib/x86_64-linux-gnu"
_EXECUTABLES = ("usr/bin/*", "usr/libexec/gcc/*/*/cc1",
                "usr/lib/linux-kbuild-*/**/*")


def _is_executable(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def unpack_module_tools(release: str, compiler: str, root: Path) -> None:
    """`compiler` is as in "gcc-14". The commands come to be in usr/bin."""
    with suite(release) as apt:
        compiler += "-x86-64-linux-gnu"
        apt.unpack([compiler, "pahole", "libc6",
                    apt.dependency(compiler, "^cpp-"),
                    *apt.dependencies("pahole", "^lib(bpf|dw|elf)")], root)
    libraries = root / _LIBRARIES
    for path in [path for pattern in _EXECUTABLES
                 for path in root.glob(pattern) if _is_executable(path)]:
        real = path.rename(path.with_name(f"{path.name}.elf"))
        loader = shlex.join([f"{libraries}/ld-linux-x86-64.so.2",
                             "--library-path", str(libraries)])
        path.write_text(f'#!/bin/sh\nexec {loader} --argv0 "$0" '
                        f'{shlex.quote(str(real))} "$@"\n', encoding="utf-8")
        path.chmod(0o755)
