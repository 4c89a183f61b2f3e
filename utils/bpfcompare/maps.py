"""Rewrites the definitions of maps that libbpf refuses to open."""

import struct

from bpfkernel import elf
from bpfkernel.elf import Elf, Section, Symbol

from .raw_btf import ARRAY, DATASEC, STRUCT, VAR, Btf, erase, kind_of

# Every loader's legacy definition starts with these, in this order.
_FIELDS = (b"type", b"key_size", b"value_size", b"max_entries", b"map_flags")
_DEFINITION_SIZE = 8 * len(_FIELDS)
_PIN_BY_NAME = 1


def _refer_by_name(file: Elf, legacy: Section, maps: list[Symbol]) -> None:
    """Code reaches a static map by an offset from its section's symbol."""
    index = file.sections.index(legacy)
    by_offset = {symbol.value: file.symbols.index(symbol) for symbol in maps}
    for code, relocation in file.code_relocations():
        symbol = file.symbols[relocation.symbol]
        if symbol.type == elf.SECTION and symbol.section == index:
            immediate = slice(relocation.offset + 4, relocation.offset + 8)
            addend, = struct.unpack(file.order + "I", code[immediate])
            code[immediate] = bytes(4)
            relocation.symbol = by_offset[addend]


def _move_to_btf(file: Elf, btf: Btf, symbol: Symbol, old: bytes) -> None:
    section = file.find_or_add(b".maps", elf.WRITE | elf.ALLOC)
    values = struct.unpack_from(
        f"{file.order}{len(_FIELDS)}I",
        old[symbol.value:][:symbol.size] + bytes(4 * len(_FIELDS)))
    members = [word for index, field in enumerate(_FIELDS)
               for word in (btf.strings.add(field),
                            btf.add_number(values[index]), 64 * index)]
    definition = btf.add(b"", STRUCT, _DEFINITION_SIZE, *members,
                         count=len(_FIELDS))
    variable = btf.add(file.symbol_names.at(symbol.name), VAR, definition,
                       elf.GLOBAL)

    symbol.make_global()
    symbol.section = file.sections.index(section)
    symbol.value, symbol.size = len(file.contents[section]), _DEFINITION_SIZE
    file.contents[section] += bytes(symbol.size)
    datasec = (btf.datasec(b".maps")
               or btf.types[btf.add(b".maps", DATASEC, 0)])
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
    btf = Btf(file)
    for section in legacy:
        maps = [symbol for symbol in file.symbols_in(section)
                if symbol.type == elf.OBJECT]
        _refer_by_name(file, section, maps)
        for symbol in maps:
            _move_to_btf(file, btf, symbol, bytes(file.contents[section]))
        if datasec := btf.datasec(file.name(section)):
            erase(datasec)
        file.drop(section)
    btf.save()
    return True


def clear_foreign_pinning(file: Elf) -> bool:
    """Other loaders have more ways to pin than libbpf. Returns whether a map
    asked for one."""
    if not file.find(b".maps") or not file.find(b".BTF"):
        return False
    btf = Btf(file)
    found = False
    for variable in (btf.datasec(b".maps") or [])[3::3]:
        definition = btf.types[variable]
        # Through the variable, typedefs and qualifiers; never round a cycle.
        for _ in btf.types:
            if kind_of(definition) in (0, STRUCT):
                break
            definition = btf.types[definition[2]]
        for member in range(3, len(definition), 3):
            if btf.strings.at(definition[member]) != b"pinning":
                continue
            array = btf.types[btf.types[definition[member + 1]][2]]
            if kind_of(array) == ARRAY and array[5] > _PIN_BY_NAME:
                definition[member + 1] = btf.add_number(_PIN_BY_NAME)
                found = True
    if found:
        btf.save()
    return found
