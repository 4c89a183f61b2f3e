"""Takes a kernel's BTF out of its boot image."""

import os
import struct
from pathlib import Path

from .host import Error, cache_directory, cached, digest, run

# By the first bytes of what they unpack.
_UNPACKERS = {b"\x02\x21\x4c\x18": ("lz4", ".lz4"),
              b"\x28\xb5\x2f\xfd": ("zstd", ".zst"),
              b"\xfd7zX": ("xz", ".xz")}
# Of x86's boot protocol: the sectors of setup code, and where after them the
# packed kernel lies.
_BOOT_HEADER = struct.Struct("<497xB86xII")
_SECTOR = 512
# The unpacked size follows the packed data.
_TRAILER = 4


def kernel_btf(image: Path) -> Path:
    """A file with what the running kernel has in /sys/kernel/btf/vmlinux."""

    def extract(directory: Path) -> None:
        data = image.read_bytes()
        sectors, offset, size = _BOOT_HEADER.unpack_from(data)
        start = (sectors + 1) * _SECTOR + offset
        packed = data[start:start + size - _TRAILER]
        if packed[:4] not in _UNPACKERS:
            raise Error(f"{image} is packed in an unknown way")
        tool, suffix = _UNPACKERS[packed[:4]]
        archive = directory / f"vmlinux{suffix}"
        archive.write_bytes(packed)
        # Without -m, lz4 writes to its standard output.
        run([tool, "-d", *["-m"] * (tool == "lz4"), archive])
        run(["objcopy", "-O", "binary", "-j", ".BTF", "vmlinux", "btf"],
            directory)
        archive.unlink(missing_ok=True)
        (directory / "vmlinux").unlink()

    home = cache_directory() / "btf" / digest([os.fsencode(image)])
    return cached(home, extract, str(image.stat().st_mtime_ns)) / "btf"
