"""Unpacks Debian's kernel packages. Installing them would add a kernel to the
host, and need root."""

import lzma
import re
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .host import Error, note, run


def dependency(package: str, pattern: str) -> str:
    """The package's first dependency whose name matches."""
    found = re.search(rf"Depends: (\S*{pattern}\S*)",
                      run(["env", "LC_ALL=C", "apt-cache", "depends",
                           package, "apt"]))
    if not found:
        raise Error(f"apt does not know {package}. This needs Debian 12's "
                    "package lists for x86-64: run 'apt-get update'.")
    return found[1]


def unpack(packages: Iterable[str], root: Path) -> None:
    for package in packages:
        note(f"Downloading {package}")
        with tempfile.TemporaryDirectory() as scratch:
            run(["apt-get", "download", package], cwd=Path(scratch))
            run(["dpkg-deb", "--extract", *Path(scratch).iterdir(), root])


@dataclass(frozen=True)
class Kernel:
    """An unpacked linux-image package."""

    root: Path

    @property
    def image(self) -> Path:
        return next(self.root.glob("boot/vmlinuz-*"))

    @property
    def config(self) -> Path:
        return next(self.root.glob("boot/config-*"))

    @property
    def release(self) -> str:
        return self.image.name.removeprefix("vmlinuz-")

    def modules(self, names: Iterable[str]) -> list[bytes]:
        """The named modules, each after those that it needs. Those that are
        built into the kernel have no file, and are left out."""
        files = {path.name.partition(".")[0].replace("-", "_"): path
                 for path in self.root.glob("lib/modules/**/*.ko*")}
        ordered: list[bytes] = []

        def add(name: str) -> None:
            path = files.pop(name.replace("-", "_"), None)
            if not path:
                return
            module = path.read_bytes()
            if path.suffix == ".xz":
                module = lzma.decompress(module)
            for needs in re.findall(rb"\0depends=([^\0]+)", module):
                for needed in needs.decode().split(","):
                    add(needed)
            ordered.append(module)

        for name in names:
            add(name)
        return ordered
