"""The contents of .BTF and .BTF.ext, with references in place of ids."""

from __future__ import annotations

import enum
from dataclasses import dataclass, field

Kind = enum.IntEnum(
    "Kind", "VOID INT PTR ARRAY STRUCT UNION ENUM FWD TYPEDEF VOLATILE CONST"
    " RESTRICT FUNC FUNC_PROTO VAR DATASEC FLOAT DECL_TAG TYPE_TAG ENUM64",
    start=0)

RECORDS = (Kind.STRUCT, Kind.UNION)
ENUMS = (Kind.ENUM, Kind.ENUM64)
QUALIFIERS = (Kind.VOLATILE, Kind.CONST, Kind.RESTRICT)
ALIASES = (*QUALIFIERS, Kind.TYPEDEF, Kind.TYPE_TAG)

LINKAGES = ("static", "global", "extern")
RELOCATION_KINDS = (
    "byte_offset", "byte_size", "field_exists", "signed", "lshift", "rshift",
    "local_type_id", "target_type_id", "type_exists", "type_size",
    "enumerator_exists", "enumerator_value", "type_matches")


@dataclass(eq=False)
class Entry:
    """A member, an enumerator, a parameter or a place in a section."""

    name: str = ""
    type: Type | None = None
    value: int = 0  # A member's offset in bits, or an enumerator's value.
    size: int = 0  # A bit-field's width, or a variable's size in bytes.


@dataclass(eq=False)
class Type:
    kind: Kind = Kind.VOID
    name: str = ""
    flag: bool = False
    size: int = 0  # In bytes; for an array, in elements.
    detail: int = 0  # An encoding, a linkage or a tag's component.
    target: Type | None = None
    entries: list[Entry] = field(default_factory=list)
    tags: list[tuple[int, str]] = field(default_factory=list)
    section: str = ""  # The DATASEC that lists it.


@dataclass(frozen=True)
class Place:
    section: str
    slot: int


@dataclass
class Line:
    place: Place
    path: str
    text: str
    line: int
    column: int


@dataclass
class Relocation:
    place: Place
    root: Type
    access: str
    kind: str


@dataclass
class Graph:
    types: list[Type] = field(default_factory=list)  # In the order of ids.
    functions: dict[Place, Type] = field(default_factory=dict)
    lines: list[Line] = field(default_factory=list)
    relocations: list[Relocation] = field(default_factory=list)
