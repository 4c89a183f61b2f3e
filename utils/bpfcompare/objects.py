"""Makes an application's object one that libbpf opens. The rest of a loader's
help is given in the guest, by bpfkernel/agent/Help.c."""

import contextlib
import struct
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from pathlib import Path

from bpfkernel import Error, elf
from bpfkernel.elf import Elf

from .externs import replace_calls, undefined_functions
from .maps import clear_foreign_pinning, convert_legacy_maps

_BITCODE_MAGIC = b"BC\xc0\xde"


@dataclass(frozen=True)
class Prepared:
    data: bytes
    programs: int
    # What was done to it, in words for the user.
    help: list[str]


@contextlib.contextmanager
def _reading(path: Path) -> Iterator[bytes]:
    try:
        yield path.read_bytes()
    except (struct.error, ValueError, LookupError, OverflowError):
        raise Error(f"{path} is a damaged object") from None


def is_bpf_object(path: Path) -> bool:
    """False for the host's objects, which a build folder has too."""
    with _reading(path) as data:
        if data.startswith(_BITCODE_MAGIC):
            return False
        if not data.startswith(elf.MAGIC):
            raise Error(f"{path} is not an ELF object")
        return elf.is_for_bpf(data)


def _prepare(path: Path, undefined: Set[bytes]) -> Prepared:
    with _reading(path) as data:
        file = Elf(data)
        # DWARF is most of an object, and means nothing to the kernel.
        for section in file.sections:
            if file.name(section).startswith(b".debug_"):
                file.drop(section)

        programs = [symbol for section in file.sections
                    if section.flags & elf.EXECUTE
                    and file.name(section) != b".text"
                    for symbol in file.symbols_in(section)
                    if symbol.type == elf.FUNC]
        static = [symbol for symbol in programs if symbol.binding == elf.LOCAL]
        for symbol in static:
            symbol.make_global()
        done = {"static programs are made global": bool(static),
                "legacy maps are converted": convert_legacy_maps(file),
                "maps are not pinned": clear_foreign_pinning(file),
                "undefined functions return an unknown number":
                    replace_calls(file, undefined)}
        return Prepared(file.encode(), len(programs),
                        [words for words in done if done[words]])


def prepare(builds: Sequence[Path]) -> list[Prepared]:
    """Takes the builds of one source. A function that only one of them leaves
    undefined is that compiler's doing, and gets no stand-in."""
    undefined = []
    for path in builds:
        with _reading(path) as data:
            undefined.append(undefined_functions(Elf(data)))
    return [_prepare(path, set.intersection(*undefined)) for path in builds]
