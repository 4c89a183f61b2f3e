"""What a generator of test programs provides."""

import enum
import random
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

_COMMON_PRELUDE = Path(__file__).with_name("prelude.h")
_GENERATORS = Path(__file__).with_name("generators")


def headers(*names: str) -> str:
    """The text of some files in the generators' folder."""
    return "\n".join((_GENERATORS / name).read_text(encoding="utf-8")
                     for name in names)


class Runner(enum.Enum):
    """Where a program runs, which decides the form of its entry point."""

    # u64 NAME(void), in bpf-run.
    INTERPRETER = enum.auto()
    # PROGRAM(NAME), on 64 bytes of packet in each kernel.
    KERNEL = enum.auto()


@dataclass(frozen=True)
class Program:
    # Programs share a file, so each name at file scope starts with NAME.
    source: str
    # Whether the native result holds for a target of the other byte order.
    any_byte_order: bool = True


@dataclass(frozen=True)
class Generator:
    name: str
    # Makes a program whose entry point has the given name.
    generate: Callable[[str, random.Random], Program]
    # C that goes once into each file, after prelude.h.
    prelude: str = ""
    runner: Runner = Runner.INTERPRETER
    # Percent of a run that names no generator.
    share: int = 0
    # The most programs in one file.
    batch_size: int = 10
    # Unless set, a program that loops for ever or has undefined behaviour is
    # skipped, and is no fault of the generator's.
    always_valid: bool = True
    # What the compiler needs for these programs, in every configuration.
    flags: tuple[str, ...] = ()
    # Whether only a rejection that stock does not share is a failure.
    against_stock: bool = False

    def entry(self, seed: int) -> str:
        return f"test{seed}"

    def program(self, seed: int) -> Program:
        return self.generate(self.entry(seed), random.Random(seed))

    def file(self, programs: Iterable[Program]) -> str:
        return "\n".join([_COMMON_PRELUDE.read_text(encoding="utf-8"),
                          self.prelude, *(p.source for p in programs)])
