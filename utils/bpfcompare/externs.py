"""Stands in for the functions that an application links in before loading."""

import struct
from collections.abc import Set

from bpfkernel.elf import Elf

from .raw_btf import DATASEC, FUNC, Btf, Type, erase, kind_of

_EXTERN_LINKAGE = 2
_CALL = 0x85
# Every type of program may call it, and the verifier cannot know its result.
_GET_PRANDOM_U32 = 7


def _declarations(btf: Btf) -> dict[bytes, Type]:
    """The kernel's own functions are in a section, and these are not."""
    placed = {number for words in btf.types if kind_of(words) == DATASEC
              for number in words[3::3]}
    return {btf.strings.at(words[0]): words
            for number, words in enumerate(btf.types)
            if kind_of(words) == FUNC and words[1] & 0xFFFF == _EXTERN_LINKAGE
            and number not in placed}


def undefined_functions(file: Elf) -> set[bytes]:
    return set(_declarations(Btf(file))) if file.find(b".BTF") else set()


def replace_calls(file: Elf, names: Set[bytes]) -> bool:
    """Makes them call a helper. Returns whether there were any."""
    if not names:
        return False
    symbols = {index: symbol for index, symbol in enumerate(file.symbols)
               if file.symbol_names.at(symbol.name) in names}
    for code, relocation in file.code_relocations():
        if relocation.symbol in symbols and code[relocation.offset] == _CALL:
            struct.pack_into(file.order + "B3xI", code, relocation.offset,
                             _CALL, _GET_PRANDOM_U32)
            relocation.dropped = True
    # libbpf wants a definition for each that is global.
    for symbol in symbols.values():
        symbol.info = 0
    btf = Btf(file)
    for name, words in _declarations(btf).items():
        if name in names:
            erase(words)
    btf.save()
    return True
