"""Writes the archive that becomes a guest's root file system."""

import stat
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath


def _entry(name: str, mode: int, data: bytes) -> bytes:
    """One member of a cpio archive in the "newc" format."""
    path = name.encode() + b"\0"
    fields = [0, mode, 0, 0, 1, 0, len(data), 0, 0, 0, 0, len(path), 0]
    header = b"070701" + b"".join(b"%08x" % field for field in fields) + path
    return b"".join(part + bytes(-len(part) % 4) for part in (header, data))


def module_files(modules: Sequence[bytes]) -> dict[str, bytes]:
    """Names modules so that loading them in sorted order keeps this order."""
    return {f"modules/{index:03}.ko": module
            for index, module in enumerate(modules)}


def write_initramfs(path: Path, files: Mapping[str, bytes]) -> None:
    directories = {str(parent) for name in files
                   for parent in PurePosixPath(name).parents}
    with path.open("wb") as archive:
        for name in sorted(directories):
            archive.write(_entry(name, stat.S_IFDIR | 0o755, b""))
        for name, data in files.items():
            archive.write(_entry(name, stat.S_IFREG | 0o755, data))
        archive.write(_entry("TRAILER!!!", 0, b""))
