"""Rewrites the definitions of maps that libbpf refuses to open."""

import struct

from . import elf
from .elf import Elf, Section, Strings, Symbol

_INT, _PTR, _ARRAY, _STRUCT, _VAR, _DATASEC = 1, 2, 3, 4, 14, 15
# The words that follow a type's first three, by kind: once, and per entry.
_TAILS = {_INT: (1, 0), _ARRAY: (3, 0), _STRUCT: (0, 3), 5: (0, 3), 6: (0, 2),
          13: (0, 2), _VAR: (1, 0), _DATASEC: (0, 3), 17: (1, 0), 19: (0, 3)}
_HEADER = "HBBIIIII"

# Every loader's legacy definition starts with these, in this order.
_FIELDS = (b"type", b"key_size", b"value_size", b"max_entries", b"map_flags")
_DEFINITION_SIZE = 8 * len(_FIELDS)
_PIN_BY_NAME = 1

Type = list[int]


def _kind(words: Type) -> int:
    return words[1] >> 24 & 31


class _Btf:
    """An object's types as their words, so that they keep their ids."""

    def __init__(self, file: Elf) -> None:
        self._file = file
        self._section = file.find_or_add(b".BTF")
        self.types: list[Type] = [[0, 0, 0]]
        self.strings = Strings(bytearray(1))
        data = file.contents[self._section]
        if not data:
            return
        *_, header, start, size, text, text_size = struct.unpack_from(
            file.order + _HEADER, data)
        self.strings = Strings(data[header + text:][:text_size])
        words = struct.unpack_from(f"{file.order}{size // 4}I", data,
                                   header + start)
        index = 0
        while index < len(words):
            once, each = _TAILS.get(words[index + 1] >> 24 & 31, (0, 0))
            end = index + 3 + once + each * (words[index + 1] & 0xFFFF)
            self.types.append(list(words[index:end]))
            index = end

    def add(self, name: bytes, kind: int, *words: int, count: int = 0) -> int:
        self.types.append([self.strings.add(name) if name else 0,
                           kind << 24 | count, *words])
        return len(self.types) - 1

    def add_number(self, value: int) -> int:
        """A definition has it as the length of an array that it points to."""
        number = self.add(b"unsigned int", _INT, 4, 32)
        return self.add(b"", _PTR,
                        self.add(b"", _ARRAY, 0, number, number, value))

    def datasec(self, name: bytes) -> Type | None:
        return next((words for words in self.types if _kind(words) == _DATASEC
                     and self.strings.at(words[0]) == name), None)

    def save(self) -> None:
        order = self._file.order
        types = b"".join(struct.pack(f"{order}{len(words)}I", *words)
                         for words in self.types[1:])
        header = struct.pack(order + _HEADER, 0xEB9F, 1, 0,
                             struct.calcsize(order + _HEADER), 0, len(types),
                             len(types), len(self.strings.data))
        self._file.contents[self._section][:] = (header + types
                                                 + self.strings.data)
        # They no longer fit, and libbpf finds variables by their names.
        self._file.drop_relocations(self._section)


def _refer_by_name(file: Elf, legacy: Section, maps: list[Symbol]) -> None:
    """Code reaches a static map by an offset from its section's symbol."""
    index = file.sections.index(legacy)
    by_offset = {symbol.value: file.symbols.index(symbol) for symbol in maps}
    layout = struct.Struct(file.order + "QQ")
    for section in file.sections:
        if not section.flags & elf.EXECUTE:
            continue
        code = file.contents[section]
        for table in map(file.contents.__getitem__,
                         file.relocations_of(section)):
            for place in range(0, len(table), layout.size):
                offset, info = layout.unpack_from(table, place)
                symbol = file.symbols[info >> 32]
                if symbol.type == elf.SECTION and symbol.section == index:
                    addend, = struct.unpack_from(file.order + "I", code,
                                                 offset + 4)
                    code[offset + 4:offset + 8] = bytes(4)
                    layout.pack_into(
                        table, place, offset,
                        by_offset[addend] << 32 | info & 0xFFFFFFFF)


def _move_to_btf(file: Elf, btf: _Btf, symbol: Symbol, old: bytes) -> None:
    section = file.find_or_add(b".maps", elf.WRITE | elf.ALLOC)
    values = struct.unpack_from(
        f"{file.order}{len(_FIELDS)}I",
        old[symbol.value:][:symbol.size] + bytes(4 * len(_FIELDS)))
    members = [word for index, field in enumerate(_FIELDS)
               for word in (btf.strings.add(field),
                            btf.add_number(values[index]), 64 * index)]
    definition = btf.add(b"", _STRUCT, _DEFINITION_SIZE, *members,
                         count=len(_FIELDS))
    variable = btf.add(file.symbol_names.at(symbol.name), _VAR, definition,
                       elf.GLOBAL)

    symbol.make_global()
    symbol.section = file.sections.index(section)
    symbol.value, symbol.size = len(file.contents[section]), _DEFINITION_SIZE
    file.contents[section] += bytes(symbol.size)
    datasec = (btf.datasec(b".maps")
               or btf.types[btf.add(b".maps", _DATASEC, 0)])
    datasec[1] += 1
    # A compiler leaves the size at zero, and a linker does not.
    datasec[2] = datasec[2] and len(file.contents[section])
    datasec += [variable, symbol.value, symbol.size]


def convert_legacy_maps(file: Elf) -> bool:
    """Turns the structs of "maps" sections into definitions in BTF. Returns
    whether there were any."""
    legacy = [section for section in file.sections
              if file.name(section).partition(b"/")[0] == b"maps"]
    if not legacy:
        return False
    btf = _Btf(file)
    for section in legacy:
        maps = [symbol for symbol in file.symbols_in(section)
                if symbol.type == elf.OBJECT]
        _refer_by_name(file, section, maps)
        for symbol in maps:
            _move_to_btf(file, btf, symbol, bytes(file.contents[section]))
        if datasec := btf.datasec(file.name(section)):
            datasec[:] = [0, _PTR << 24, 0]
        file.drop(section)
    btf.save()
    return True


def clear_foreign_pinning(file: Elf) -> bool:
    """Other loaders have more ways to pin than libbpf. Returns whether a map
    asked for one."""
    if not file.find(b".maps") or not file.find(b".BTF"):
        return False
    btf = _Btf(file)
    found = False
    for variable in (btf.datasec(b".maps") or [])[3::3]:
        definition = btf.types[variable]
        # Through the variable, typedefs and qualifiers; never round a cycle.
        for _ in btf.types:
            if _kind(definition) in (0, _STRUCT):
                break
            definition = btf.types[definition[2]]
        for member in range(3, len(definition), 3):
            if btf.strings.at(definition[member]) != b"pinning":
                continue
            array = btf.types[btf.types[definition[member + 1]][2]]
            if _kind(array) == _ARRAY and array[5] > _PIN_BY_NAME:
                definition[member + 1] = btf.add_number(_PIN_BY_NAME)
                found = True
    if found:
        btf.save()
    return found
