"""Says why a kernel rejected a program, and at which line of its source."""

import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass

import btf
from btf.graph import Line

from . import elf
from .elf import Elf, Symbol
from .host import Error, tail
from .protocol import EXPLANATION, Program

_SLOT = 8
_CALL, _LOAD_64 = 0x85, 0x18
_PATH_LINES = 80


@dataclass(frozen=True)
class _Function:
    section: int
    slots: range


class _Code:
    """An object's functions. Raises as Elf does."""

    def __init__(self, data: bytes) -> None:
        self.file = file = Elf(data)
        self.functions = {
            symbol: _Function(symbol.section, range(
                symbol.value // _SLOT, (symbol.value + symbol.size) // _SLOT))
            for symbol in file.symbols if symbol.type == elf.FUNC}
        self._symbols: dict[tuple[int, int], Symbol] = {
            (table.info, offset // _SLOT): file.symbols[info >> 32]
            for table in file.sections if table.type == elf.REL
            and file.sections[table.info].flags & elf.EXECUTE
            for offset, info in struct.iter_unpack(file.order + "QQ",
                                                   file.contents[table])}

    def _targets(self, function: _Function) -> Iterator[tuple[int, int]]:
        """The sections and slots that it calls, or takes the address of."""
        code = self.file.contents[self.file.sections[function.section]]
        for slot in function.slots:
            opcode, registers, constant = struct.unpack_from(
                self.file.order + "BB2xi", code, slot * _SLOT)
            symbol = self._symbols.get((function.section, slot))
            # A helper's call names no register. Guests are little endian.
            if opcode == _CALL and registers == 0x10:
                yield ((symbol.section, symbol.value // _SLOT + constant + 1)
                       if symbol else (function.section, slot + constant + 1))
            elif opcode == _LOAD_64 and symbol:
                yield symbol.section, (symbol.value + constant) // _SLOT

    def linked(self, program: str) -> list[_Function]:
        """In libbpf's order: each follows when a walk in depth first meets
        it."""
        starts = {(function.section, function.slots.start): function
                  for function in self.functions.values()}
        order: list[_Function] = []

        def add(function: _Function) -> None:
            order.append(function)
            for target in self._targets(function):
                if target in starts and starts[target] not in order:
                    add(starts[target])

        for symbol, function in self.functions.items():
            if self.file.symbol_names.at(symbol.name) == program.encode():
                add(function)
        return order


def source_line(data: bytes, program: str, index: int) -> Line | None:
    """Of an instruction, by the verifier's number for it. The log of an older
    kernel has no line numbers, and that of a newer one no folders."""
    try:
        code, lines = _Code(data), btf.decode(data).lines
        for function in code.linked(program):
            if index < len(function.slots):
                section = code.file.name(code.file.sections[function.section])
                # Code that the compiler merged has the line 0.
                before = {line.place.slot: line for line in lines if line.line
                          and line.place.section.encode() == section
                          and line.place.slot in function.slots[:index + 1]}
                return before[max(before)] if before else None
            index -= len(function.slots)
    except (Error, struct.error, ValueError, LookupError):
        # libbpf has read the object, so the rejection stands without a line.
        pass
    return None


def _instruction(program: Program, path: str) -> int | None:
    """The last of the path. What is found before the walk has no path."""
    found = (re.findall(r"^(\d+): \([\da-f]{2}\) ", path, re.M)
             or re.findall(r"\binsn (\d+)", program.reason)[:1])
    return int(found[-1]) if found else None


def headline(data: bytes, program: Program, log: str) -> str:
    """FILE:LINE: REASON, and below it what the newest kernels add. `log` has
    the path. Without a line, the program's name stands for the place."""
    path, _, explanation = log.partition(EXPLANATION)
    index = _instruction(program, path)
    line = None if index is None else source_line(data, program.name, index)
    place = f"{line.path}:{line.line}" if line else program.name
    paragraphs = re.findall(r"^(?:Reason|Suggestion):\n((?:  .*\n)+)",
                            explanation, re.M)
    return "".join([f"{place}: {program.reason}\n", *paragraphs]).rstrip()


def end_of_path(log: str) -> str:
    """A long explanation does not crowd the path out."""
    path, heading, explanation = log.partition(EXPLANATION)
    return f"{tail(path, _PATH_LINES)}\n{heading}{explanation}".rstrip()
