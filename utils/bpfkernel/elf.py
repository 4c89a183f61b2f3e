"""Reads, changes and writes relocatable 64-bit ELF objects."""

import struct
from collections.abc import Iterator
from dataclasses import astuple, dataclass

MAGIC = b"\x7fELF"
PROGBITS, SYMTAB, NOBITS, REL = 1, 2, 8, 9
WRITE, ALLOC, EXECUTE = 1, 2, 4
LOCAL, GLOBAL = 0, 1
OBJECT, FUNC, SECTION = 1, 2, 3

_BPF_MACHINE = 247
_HEADER_SIZE = 64
_SECTION_LAYOUT, _SYMBOL_LAYOUT = "IIQQQQIIQQ", "IBBHQQ"


def _byte_order(data: bytes) -> str:
    return ">" if data[5:6] == b"\2" else "<"


def is_for_bpf(data: bytes) -> bool:
    """Raises struct.error if the header is cut short."""
    machine, = struct.unpack_from(_byte_order(data) + "18xH", data)
    return bool(machine == _BPF_MACHINE)


class Strings:
    """A table of strings that end in a null byte, as ELF and BTF have."""

    def __init__(self, data: bytearray) -> None:
        self.data = data

    def at(self, offset: int) -> bytes:
        return bytes(self.data[offset:self.data.index(0, offset)])

    def add(self, text: bytes) -> int:
        self.data += text + b"\0"
        return len(self.data) - len(text) - 1


@dataclass(eq=False)
class Section:
    name: int = 0
    type: int = 0
    flags: int = 0
    address: int = 0
    offset: int = 0
    size: int = 0
    link: int = 0
    info: int = 0
    alignment: int = 0
    entry_size: int = 0


@dataclass(eq=False)
class Symbol:
    name: int
    info: int
    other: int
    section: int
    value: int
    size: int

    @property
    def type(self) -> int:
        return self.info & 15

    @property
    def binding(self) -> int:
        return self.info >> 4

    def make_global(self) -> None:
        self.info = GLOBAL << 4 | self.type


@dataclass
class Relocation:
    offset: int
    symbol: int
    type: int
    # Set to take it out of the object.
    dropped: bool = False


class Elf:
    """Raises struct.error, ValueError or IndexError for a damaged object."""

    def __init__(self, data: bytes) -> None:
        self.order = _byte_order(data)
        self._header = bytearray(data[:_HEADER_SIZE])
        table, count, names = struct.unpack_from(self.order + "40xQ12xHH",
                                                 data)
        layout = struct.Struct(self.order + _SECTION_LAYOUT)
        self.sections = [
            Section(*layout.unpack_from(data, table + index * layout.size))
            for index in range(count)]
        self.contents: dict[Section, bytearray] = {}
        for section in self.sections:
            size = 0 if section.type == NOBITS else section.size
            if section.offset + size > len(data):
                raise ValueError("a section reaches past the end")
            self.contents[section] = bytearray(
                data[section.offset:section.offset + size])
        self._names = Strings(self.contents[self.sections[names]])
        self._symtab, = (section for section in self.sections
                         if section.type == SYMTAB)
        self.symbol_names = Strings(
            self.contents[self.sections[self._symtab.link]])
        self.symbols = [Symbol(*fields) for fields in struct.iter_unpack(
            self.order + _SYMBOL_LAYOUT, self.contents[self._symtab])]

    def name(self, section: Section) -> bytes:
        return self._names.at(section.name)

    def find(self, name: bytes) -> Section | None:
        return next((section for section in self.sections
                     if self.name(section) == name), None)

    def find_or_add(self, name: bytes, flags: int = 0) -> Section:
        section = self.find(name)
        if not section:
            section = Section(self._names.add(name), PROGBITS, flags,
                              alignment=8)
            self.sections.append(section)
            self.contents[section] = bytearray()
        return section

    def symbols_in(self, section: Section) -> list[Symbol]:
        index = self.sections.index(section)
        return [symbol for symbol in self.symbols if symbol.section == index]

    def relocations_of(self, section: Section) -> list[Section]:
        index = self.sections.index(section)
        return [other for other in self.sections
                if other.type == REL and other.info == index]

    def code_relocations(self) -> Iterator[tuple[bytearray, Relocation]]:
        """Each with its section's code. The caller may change both."""
        layout = struct.Struct(self.order + "QQ")
        for section in self.sections:
            if not section.flags & EXECUTE:
                continue
            for table in self.relocations_of(section):
                kept = bytearray()
                for offset, info in layout.iter_unpack(self.contents[table]):
                    entry = Relocation(offset, *divmod(info, 1 << 32))
                    yield self.contents[section], entry
                    if not entry.dropped:
                        kept += layout.pack(entry.offset,
                                            entry.symbol << 32 | entry.type)
                self.contents[table] = kept

    def drop_relocations(self, section: Section) -> None:
        for relocations in self.relocations_of(section):
            self.drop(relocations)

    def drop(self, section: Section) -> None:
        """Leaves an empty one that loaders pass over, so that the others keep
        their numbers."""
        self.drop_relocations(section)
        section.name = self._names.add(b".debug_dropped")
        section.type, section.flags, section.info = PROGBITS, 0, 0
        self.contents[section].clear()

    def encode(self) -> bytes:
        self.contents[self._symtab][:] = b"".join(
            struct.pack(self.order + _SYMBOL_LAYOUT, *astuple(symbol))
            for symbol in self.symbols)
        data = self._header.copy()
        for section in self.sections[1:]:
            section.offset = len(data)
            if section.type != NOBITS:
                section.size = len(self.contents[section])
            data += self.contents[section]
            data += bytes(-len(data) % 8)
        struct.pack_into(self.order + "Q", data, 40, len(data))
        struct.pack_into(self.order + "H", data, 60, len(self.sections))
        for section in self.sections:
            data += struct.pack(self.order + _SECTION_LAYOUT,
                                *astuple(section))
        return bytes(data)
