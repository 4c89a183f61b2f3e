"""The objects that a function's statements can name."""

from dataclasses import dataclass, field

from ..scalars import Scalar


@dataclass(frozen=True)
class Place:
    """An integer lvalue."""

    text: str
    type: Scalar


@dataclass(frozen=True)
class Array:
    name: str
    element: Scalar
    # A power of two, so that a mask makes an index safe.
    length: int
    # In bytes.
    alignment: int


@dataclass(frozen=True)
class Record:
    """A struct type."""

    name: str
    # Paths from the struct to its integers.
    members: tuple[Place, ...]

    def __str__(self) -> str:
        return self.name

    def members_of(self, instance: str) -> list[Place]:
        return [Place(f"{instance}.{member.text}", member.type)
                for member in self.members]


@dataclass(frozen=True)
class Instance:
    text: str
    record: Record


@dataclass(frozen=True)
class Callee:
    name: str
    result: Scalar | Record
    parameters: tuple[Scalar, ...]
    # A last parameter, by value or by address.
    record: Record | None
    by_address: bool


@dataclass
class Storage:
    """Objects in memory."""

    scalars: list[Place] = field(default_factory=list)
    arrays: list[Array] = field(default_factory=list)
    instances: list[Instance] = field(default_factory=list)

    def __add__(self, other: "Storage") -> "Storage":
        return Storage(self.scalars + other.scalars,
                       self.arrays + other.arrays,
                       self.instances + other.instances)

    def places(self) -> list[Place]:
        """All but the elements of arrays."""
        return self.scalars + [
            member for instance in self.instances
            for member in instance.record.members_of(instance.text)]


@dataclass
class Scope:
    # Locals whose address is never taken.
    variables: list[Place]
    writable: Storage
    constant: Storage
    # Those of the writable arrays that atomic operations may use.
    shared: list[Array]
    callees: list[Callee]
    # Of the enclosing loops; read only.
    counters: list[Place] = field(default_factory=list)
