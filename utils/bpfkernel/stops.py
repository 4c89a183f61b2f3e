"""Reads the records of where programs have stopped; see docs/stopping.md."""

import struct
from collections.abc import Iterator
from dataclasses import dataclass

from .host import Error

SECTION = ".data.bpf_stop"

_REASONS = {
    1: "a call through a pointer to no function",
    2: "an index outside a table",
    3: "a string without its end",
    4: "a string too long for its destination",
    5: "a jump through a pointer to no label",
    6: "a length beyond the object",
    7: "a failed assertion",
    8: "a call of abort",
    9: "a panic",
    10: "an access outside the packet",
    11: "an access outside its object",
    12: "an access through a null pointer",
    13: "a loop with too many rounds",
    14: "a result that the program's type does not allow",
    15: "a place that the program was assumed never to reach",
}
_VERSION_1 = struct.Struct("<IIQIHH")


@dataclass(frozen=True)
class Stop:
    count: int
    # The file, or without debug information the function and the line 0.
    name: str
    line: int
    reason: int

    def __str__(self) -> str:
        place = f"{self.name}:{self.line}" if self.line else self.name
        reason = _REASONS.get(self.reason, f"reason {self.reason}")
        return f"stopped at {place}: {reason}"


def read_stops(section: bytes) -> Iterator[Stop]:
    """The last stop in each of the files that were linked into an object."""
    while len(section) >= _VERSION_1.size:
        version, size, count, line, name, reason = (
            _VERSION_1.unpack_from(section))
        if version != 1 or size < _VERSION_1.size:
            raise Error(f"{SECTION} has a record of version {version} and "
                        f"{size} bytes, which this tool does not know")
        if count:
            text = section[_VERSION_1.size + name:size].partition(b"\0")[0]
            yield Stop(count, text.decode(errors="replace"), line, reason)
        section = section[size:]
