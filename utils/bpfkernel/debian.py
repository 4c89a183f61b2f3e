"""Debian's kernels: which there are, how users name them, and their files."""

import lzma
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .apt import suite
from .host import Error, cache_directory, cached

NEWEST = "newest"

# The Debian release that has each, if not the host's, and its metapackage up
# to the flavour.
_ORIGINS = {"5.10": ("bullseye", "linux-image"),
            "6.1": (None, "linux-image"),
            "6.12": (None, "linux-image-6.12"),
            NEWEST: ("trixie-backports", "linux-image")}

# The oldest comes first.
KERNELS = tuple(_ORIGINS)

Version = tuple[int, int]


def version(text: str) -> Version:
    """Reads X.Y."""
    major, minor = text.split(".")
    return int(major), int(minor)


@dataclass(frozen=True)
class Kernel:
    """The unpacked packages of a kernel. Newer ones have all files beside the
    modules, and none in /boot."""

    root: Path

    @property
    def _home(self) -> Path:
        return [*self.root.glob("lib/modules/*"),
                *self.root.glob("usr/lib/modules/*")][0]

    def _file(self, name: str) -> Path:
        return next(self.root.glob(f"boot/{name}-*"), self._home / name)

    @property
    def image(self) -> Path:
        return self._file("vmlinuz")

    @property
    def config(self) -> Path:
        return self._file("config")

    @property
    def release(self) -> str:
        return self._home.name

    @property
    def number(self) -> str:
        """As in "6.12"."""
        return ".".join(re.findall(r"\d+", self.release)[:2])

    def modules(self, names: Iterable[str]) -> list[bytes]:
        """The named modules, each after those that it needs. Those that are
        built into the kernel have no file, and are left out."""
        files = {path.name.partition(".")[0].replace("-", "_"): path
                 for path in self._home.glob("**/*.ko*")}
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


def origin(name: str) -> tuple[str | None, str]:
    """The suite and the metapackage, up to its flavour, of one of KERNELS."""
    return _ORIGINS[name]


def debian_kernel(name: str) -> Kernel:
    """The small "cloud" flavour of a kernel. The first call downloads it."""
    name = kernel_name(name)

    def download(root: Path) -> None:
        release, metapackage = origin(name)
        with suite(release) as apt:
            apt.unpack(apt.kernel_packages(f"{metapackage}-cloud-amd64"), root)

    return Kernel(cached(cache_directory() / f"linux-image-{name}", download))


def kernel_number(name: str) -> str:
    """X.Y, for one of KERNELS. Only the newest's takes a download."""
    return debian_kernel(name).number if name == NEWEST else name


def kernel_name(text: str) -> str:
    """The one of KERNELS that a user means. The newest is also called "new",
    or by its number."""
    if text in KERNELS:
        return text
    if text == "new" or (re.fullmatch(r"\d+\.\d+", text)
                         and version(text) > version(KERNELS[-2])
                         and text == kernel_number(NEWEST)):
        return NEWEST
    raise Error(f"no kernel '{text}'; there are {', '.join(KERNELS)}")


def choose_kernels(names: Iterable[str] | None = None,
                   oldest: Version | None = None) -> list[str]:
    """Those of KERNELS that a user asks for, without the ones before `oldest`.
    A name may be "all", or a list with commas. The default is $BPF_KERNELS or
    else Debian 12's own two, and the newest if all of those are too old."""

    def recent(name: str) -> bool:
        return not oldest or version(kernel_number(name)) >= oldest

    asked = ",".join(names or [os.environ.get("BPF_KERNELS") or "6.12,6.1"])
    chosen = dict.fromkeys(
        name for word in asked.split(",")
        for name in (KERNELS if word == "all" else [kernel_name(word)]))
    left = list(filter(recent, chosen))
    if not left and not names:
        left = list(filter(recent, [NEWEST]))
    if not left and oldest:
        raise Error("none of the kernels is as new as %d.%d" % oldest)
    return left
