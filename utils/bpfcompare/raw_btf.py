"""Changes the types of an object's .BTF in place."""

import struct

from bpfkernel.elf import Elf, Strings

INT, PTR, ARRAY, STRUCT, UNION, ENUM = range(1, 7)
FUNC, FUNC_PROTO, VAR, DATASEC = range(12, 16)
DECL_TAG, ENUM64 = 17, 19

# The words that follow a type's first three, by kind: once, and per entry.
_TAILS = {INT: (1, 0), ARRAY: (3, 0), STRUCT: (0, 3), UNION: (0, 3),
          ENUM: (0, 2), FUNC_PROTO: (0, 2), VAR: (1, 0), DATASEC: (0, 3),
          DECL_TAG: (1, 0), ENUM64: (0, 3)}
_HEADER = "HBBIIIII"

Type = list[int]


def kind_of(words: Type) -> int:
    return words[1] >> 24 & 31


def erase(words: Type) -> None:
    """Makes it a pointer to void, which harms nothing and keeps its id."""
    words[:] = [0, PTR << 24, 0]


class Btf:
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
        number = self.add(b"unsigned int", INT, 4, 32)
        return self.add(b"", PTR,
                        self.add(b"", ARRAY, 0, number, number, value))

    def datasec(self, name: bytes) -> Type | None:
        return next((words for words in self.types if kind_of(words) == DATASEC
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
