"""C's integer types, and the constants at which code generators go wrong."""

import random
from dataclasses import dataclass


@dataclass(frozen=True)
class Scalar:
    bits: int
    signed: bool

    def __str__(self) -> str:
        return f"{'s' if self.signed else 'u'}{self.bits}"

    @property
    def size(self) -> int:
        return self.bits // 8

    @property
    def wrapping(self) -> "Scalar":
        """The type in which arithmetic on this one cannot overflow."""
        return Scalar(max(self.bits, 32), False)

    def literal(self, value: int) -> str:
        value %= 1 << self.bits
        return f"({self}){value if value < 10 else hex(value)}"


SCALARS = tuple(Scalar(bits, signed) for bits in (8, 16, 32, 64)
                for signed in (False, True))
U8, S8, U16, S16, U32, S32, U64, S64 = SCALARS


def edge_value(rng: random.Random, bits: int) -> int:
    """Mostly a small number, or one near the limit of some width."""
    kind = rng.random()
    if kind < 0.25:
        return rng.randint(-4, 16)
    if kind < 0.6:
        limit = rng.choice([n for n in (7, 8, 15, 16, 31, 32, 63, 64)
                            if n <= bits][-4:])
        return rng.choice((1, 1, -1)) * (1 << limit) + rng.randint(-2, 1)
    if kind < 0.75:
        return ((1 << rng.randint(1, bits)) - 1) << rng.randrange(bits)
    return rng.getrandbits(rng.choice((8, bits // 2, bits)))
