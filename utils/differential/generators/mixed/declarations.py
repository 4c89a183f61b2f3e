"""Random types, and objects of them."""

import itertools
import random

from ..scalars import SCALARS, U8, Scalar, edge_value
from .scope import Array, Instance, Place, Record, Storage


class Declarations:
    """Each method appends C to the lines it is given."""

    def __init__(self, prefix: str, rng: random.Random) -> None:
        self._prefix = prefix
        self._rng = rng
        self._numbers = itertools.count()
        # A program that favours a few types has more to merge and to share.
        self._types = [*rng.choices(SCALARS, k=3) * 3, *SCALARS]
        self._records: list[Record] = []

    def name(self, kind: str, local: bool = False) -> str:
        name = f"{kind}{next(self._numbers)}"
        return name if local else f"{self._prefix}_{name}"

    def scalar(self) -> Scalar:
        return self._rng.choice(self._types)

    def any_record(self) -> Record | None:
        return self._rng.choice(self._records) if self._records else None

    def record(self, lines: list[str]) -> None:
        rng = self._rng
        fields, members = [], list[Place]()
        for index in range(rng.randint(2, 5)):
            name, scalar, kind = f"f{index}", self.scalar(), rng.random()
            if kind < 0.15:
                fields.append(f"{scalar} {name}:{rng.randint(1, scalar.bits)}")
                members.append(Place(name, scalar))
            elif kind < 0.25:
                length = rng.randint(2, 3)
                fields.append(f"{scalar} {name}[{length}]")
                members += [Place(f"{name}[{i}]", scalar)
                            for i in range(length)]
            elif kind < 0.35 and (inner := self.any_record()):
                fields.append(f"{inner.name} {name}")
                members += inner.members_of(name)
            else:
                fields.append(f"{scalar} {name}")
                members.append(Place(name, scalar))
        record = Record(f"struct {self.name('record')}", tuple(members))
        layout = rng.choice(("", "", " __attribute__((packed))",
                             " __attribute__((packed, aligned(4)))"))
        lines.append(f"{record.name} {{ {'; '.join(fields)}; }}{layout};")
        self._records.append(record)

    def add_object(self, lines: list[str], storage: Storage, specifiers: str,
                   local: bool = False) -> None:
        """Declares an integer, an array or a struct, and initialises it."""
        kind = self._rng.random()
        record = self.any_record()
        if kind < 0.35 and record:
            name = self.name("r", local)
            values = ", ".join(f".{member.text} = {self._value(member.type)}"
                               for member in record.members
                               if self._rng.random() < 0.8)
            lines.append(f"{specifiers}{record.name} {name} = {{{values}}};")
            storage.instances.append(Instance(name, record))
        elif kind < 0.7:
            element = self._rng.choice((U8, self.scalar()))
            storage.arrays.append(self.array(lines, specifiers, element,
                                             local))
        else:
            place = Place(self.name("m", local), self.scalar())
            lines.append(f"{specifiers}{place.type} {place.text} = "
                         f"{self._value(place.type)};")
            storage.scalars.append(place)

    def array(self, lines: list[str], specifiers: str, element: Scalar,
              local: bool = False, alignment: int = 0) -> Array:
        rng = self._rng
        length = rng.choice((8, 16, 32) if element.bits == 8 else (2, 4, 8))
        array = Array(self.name("a", local), element, length, alignment or max(
            element.size, rng.choice((1, 2, 4, 8, 8))))
        given = rng.choice((0, rng.randrange(length), length, length))
        values = ", ".join(self._value(element) for _ in range(given))
        lines.append(f"{specifiers}_Alignas({array.alignment}) {element} "
                     f"{array.name}[{length}] = {{{values}}};")
        return array

    def _value(self, scalar: Scalar) -> str:
        if self._rng.random() < 0.2:
            return "0"
        return scalar.literal(edge_value(self._rng, scalar.bits))
