"""Decodes the BTF sections of an ELF object of either byte order."""

import struct
from collections.abc import Iterator

from bpfkernel.host import Error
from btf.graph import (ALIASES, ENUMS, RECORDS, RELOCATION_KINDS, Entry, Graph,
                       Kind, Line, Place, Relocation, Type)

MAGIC = 0xEB9F
SLOT_SIZE = 8


class _Reader:
    def __init__(self, data: bytes, order: str, offset: int = 0) -> None:
        self.data = data
        self.order = order
        self.offset = offset

    def read(self, layout: str) -> tuple[int, ...]:
        layout = self.order + layout
        values = struct.unpack_from(layout, self.data, self.offset)
        self.offset += struct.calcsize(layout)
        return values

    def at_end(self) -> bool:
        return self.offset >= len(self.data)


def _string(table: bytes, offset: int) -> str:
    text = table[offset:table.index(0, offset)]
    return text.decode(errors="backslashreplace")


def _sections(elf: bytes, order: str) -> dict[str, bytes]:
    table, entry_size, count, names = _Reader(elf, order).read("40xQ10xHHH")
    headers = [_Reader(elf, order, table + index * entry_size).read("I20xQQ")
               for index in range(count)]
    return {_string(elf, headers[names][1] + name): elf[start:start + size]
            for name, start, size in headers}


def _parts(section: bytes, order: str) -> list[bytes]:
    """Both sections begin with the offsets and lengths of their parts."""
    header = _Reader(section, order)
    magic, header_size = header.read("H2xI")
    if magic != MAGIC:
        raise ValueError("wrong magic number")
    parts = []
    while header.offset < header_size:
        start, size = header.read("II")
        parts.append(section[header_size + start:][:size])
        if len(parts[-1]) != size:
            raise ValueError("a part reaches past its section")
    return parts


class _Decoder:
    def __init__(self, order: str, strings: bytes) -> None:
        self.order = order
        self.strings = strings
        self.by_id = {0: Type()}

    def type(self, number: int) -> Type:
        return self.by_id.setdefault(number, Type())

    def string(self, offset: int) -> str:
        return _string(self.strings, offset)

    def entry(self, owner: Type, reader: _Reader) -> Entry:
        if owner.kind == Kind.DATASEC:
            variable, _, size = reader.read("III")
            return Entry(type=self.type(variable), size=size)
        name, word = reader.read("II")
        entry = Entry(self.string(name))
        if owner.kind in ENUMS:
            bits = 64 if owner.kind == Kind.ENUM64 else 32
            entry.value = word | (reader.read("I")[0] << 32 if bits == 64
                                  else 0)
            if owner.flag and entry.value >> (bits - 1):
                entry.value -= 1 << bits
            return entry
        entry.type = self.type(word)
        if owner.kind in RECORDS:
            entry.value, = reader.read("I")
            if owner.flag:
                entry.size, entry.value = divmod(entry.value, 1 << 24)
        return entry

    def fill(self, node: Type, reader: _Reader) -> None:
        name, info, word = reader.read("III")
        node.name = self.string(name)
        node.kind = Kind(info >> 24 & 0x1F)
        node.flag = bool(info >> 31)
        count = info & 0xFFFF
        if node.kind in (*ALIASES, Kind.PTR, Kind.FUNC, Kind.FUNC_PROTO,
                         Kind.VAR, Kind.DECL_TAG):
            node.target = self.type(word)
        else:
            node.size = word

        if node.kind == Kind.FUNC:
            node.detail = count
        elif node.kind in (Kind.INT, Kind.VAR, Kind.DECL_TAG):
            node.detail, = reader.read("i")
        elif node.kind == Kind.ARRAY:
            element, _, node.size = reader.read("III")
            node.target = self.type(element)
        else:
            node.entries = [self.entry(node, reader) for _ in range(count)]

    def types(self, data: bytes) -> list[Type]:
        reader = _Reader(data, self.order)
        types: list[Type] = []
        while not reader.at_end():
            types.append(self.type(len(types) + 1))
            self.fill(types[-1], reader)
        for node in types:
            if node.kind == Kind.DECL_TAG and node.target:
                node.target.tags.append((node.detail, node.name))
            for entry in node.entries:
                if node.kind == Kind.DATASEC and entry.type:
                    entry.type.section = node.name
        return types

    def records(self, data: bytes) -> Iterator[tuple[Place, tuple[int, ...]]]:
        if not data:
            return
        reader = _Reader(data, self.order)
        record_size, = reader.read("I")
        while not reader.at_end():
            section, count = reader.read("II")
            for _ in range(count):
                words = reader.read(f"{record_size // 4}I")
                yield (Place(self.string(section), words[0] // SLOT_SIZE),
                       words[1:])

    def add_code(self, graph: Graph, parts: list[bytes]) -> None:
        functions, lines, relocations = parts
        for place, (function,) in self.records(functions):
            graph.functions[place] = self.type(function)
        for place, (path, text, position) in self.records(lines):
            graph.lines.append(Line(
                place, self.string(path), self.string(text),
                *divmod(position, 1024)))
        for place, (root, access, kind) in self.records(relocations):
            graph.relocations.append(Relocation(
                place, self.type(root), self.string(access),
                RELOCATION_KINDS[kind]))


def decode(elf: bytes) -> Graph:
    """Returns an empty graph for an object without BTF."""
    if not elf.startswith(b"\x7fELF\x02"):
        raise Error("not a 64-bit ELF object")
    order = "<" if elf[5:6] == b"\x01" else ">"
    try:
        sections = _sections(elf, order)
        if ".BTF" not in sections:
            return Graph()
        types, strings = _parts(sections[".BTF"], order)
        decoder = _Decoder(order, strings)
        graph = Graph(decoder.types(types))
        if ".BTF.ext" in sections:
            decoder.add_code(graph, _parts(sections[".BTF.ext"], order))
        if max(decoder.by_id) > len(graph.types):
            raise ValueError(f"there is no type {max(decoder.by_id)}")
        return graph
    except (struct.error, ValueError, IndexError) as error:
        raise Error(f"malformed BTF: {error}") from error
