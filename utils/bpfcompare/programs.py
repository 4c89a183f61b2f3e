"""What a kernel made of the same program from stock and from us."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from .figure import Figure, Sample
from .verifier import Answer, Verified

# One instruction more or less moves the ratio of a smaller program too much.
FEWEST_SLOTS = 50

SIZES = {"slots": "slots", "processed": "verifier instructions",
         "jit_bytes": "JIT bytes", "stack_depth": "stack bytes"}

_ABSENT = Verified("absent", "libbpf found no such program")


@dataclass(frozen=True)
class ProgramPair:
    object: str
    name: str
    stock: Verified
    ours: Verified

    def __str__(self) -> str:
        return f"{self.object}/{self.name}" if self.name else self.object

    @property
    def lost(self) -> bool:
        return self.stock.accepted and not self.ours.accepted

    @property
    def gained(self) -> bool:
        return self.ours.accepted and not self.stock.accepted

    def is_measured(self, fewest_slots: int = FEWEST_SLOTS) -> bool:
        return (self.stock.accepted and self.ours.accepted
                and self.stock.slots >= fewest_slots)


def pair_programs(name: str, stock: Answer, ours: Answer) -> list[ProgramPair]:
    """What went wrong with the whole object on both sides is a pair without a
    name."""
    programs = [program for program in stock | ours
                if program or (program in stock and program in ours)]
    return [ProgramPair(name, program,
                        stock.get(program, stock.get("", _ABSENT)),
                        ours.get(program, ours.get("", _ABSENT)))
            for program in programs]


def size_figures(programs: Sequence[ProgramPair],
                 prefix: str = "") -> list[Figure]:
    return [Figure(prefix + title,
                   [Sample(str(pair), getattr(pair.stock, field),
                           getattr(pair.ours, field)) for pair in programs])
            for field, title in SIZES.items()]


def count_accepted(programs: Iterable[ProgramPair]) -> str:
    named = [pair for pair in programs if pair.name]
    return (f"of {len(named)} programs, the kernel accepts "
            f"{sum(pair.stock.accepted for pair in named)} from stock and "
            f"{sum(pair.ours.accepted for pair in named)} from us")
