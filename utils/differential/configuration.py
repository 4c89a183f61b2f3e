"""The ways to compile a program."""

import itertools
import random
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from .program import Runner

CPUS = ("v1", "v2", "v3", "v4")
LEVELS = ("O0", "O1", "O2", "O3", "Os")
BYTE_ORDERS = ("little", "big")

# Options that change the code, each with the CPUs for which it is tried.
_VARIATIONS = (
    (("-g",), CPUS),
    (("-fPIC",), CPUS),
    (("-Xclang", "-target-feature", "-Xclang", "+alu32"), ("v1", "v2")),
    (("-mllvm", "-bpf-min-jump-table-entries=4"), ("v4",)),
    (("-mllvm", "-bpf-expand-memcpy-in-order"), CPUS),
    (("-mllvm", "-bpf-min-kernel=6.12"), CPUS),
)
_VARIATION_CHANCE = 0.2


@dataclass(frozen=True)
class Configuration:
    cpu: str
    level: str
    byte_order: str
    flags: tuple[str, ...] = ()

    @property
    def triple(self) -> str:
        return "bpfeb" if self.byte_order == "big" else "bpfel"

    def __str__(self) -> str:
        """As difftest's own options."""
        words = ["--cpu", self.cpu, "--opt", self.level,
                 "--endian", self.byte_order]
        if self.flags:
            words.append("--cflags=" + shlex.join(self.flags))
        return shlex.join(words)


@dataclass(frozen=True)
class Matrix:
    cpus: Sequence[str]
    levels: Sequence[str]
    byte_orders: Sequence[str]
    flags: tuple[str, ...]

    def all(self, runner: Runner) -> list[Configuration]:
        orders = ["little"] if runner is Runner.KERNEL else self.byte_orders
        return [Configuration(*choice, self.flags) for choice in
                itertools.product(self.cpus, self.levels, orders)]

    def spread(self, runner: Runner,
               rng: random.Random) -> Iterator[Configuration]:
        """Every configuration in a random order, again and again."""
        configurations = self.all(runner)
        while True:
            rng.shuffle(configurations)
            for chosen in configurations:
                vary = runner is Runner.INTERPRETER and not self.flags
                yield _varied(chosen, rng) if vary else chosen


def _varied(plain: Configuration, rng: random.Random) -> Configuration:
    return replace(plain, flags=tuple(
        flag for flags, cpus in _VARIATIONS
        if plain.cpu in cpus and rng.random() < _VARIATION_CHANCE
        for flag in flags))
